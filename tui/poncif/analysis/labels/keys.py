"""What a field's name says of its value: in JSON, in a tag, or before a colon."""

import re
from enum import IntEnum
from functools import lru_cache

from poncif.text import fold


class Role(IntEnum):
    """Ordered, so that the highest role present holds the answer."""

    ASIDE = 0
    REASONING = 1
    LAST_RESORT = 2
    """Probably the input, or an answer filed under reasoning."""
    UNKNOWN = 3
    ANSWER = 4
    FINAL = 5


ANSWER_NOUNS = (
    "label|etiquette|libelle|category|categorie|categoria|class|classe|classification|classement"
    "|answer|reponse|verdict|intent|intention|sentiment|prediction|decision|choice|choix|result"
    "|resultat|output|sortie|priority|priorite|rating|polarity|polarite|tonalite|emotion"
)
INPUT_NOUNS = (
    "ticket|input|entree|text|texte|message|review|avis|query|email|mail|subject|objet|user"
    "|utilisateur|customer|client|example|exemple|quote|citation"
)
_ANSWER = re.compile(rf"\b(?:{ANSWER_NOUNS})\b")
_FINAL = re.compile(
    r"\b(?:final\w*|definiti[fv]\w*|conclusion|correct(?:ed|ion)|corrigee?|revised|revisee?"
    r"|updated|overall)\b"
)
_ASIDE = re.compile(
    r"\b(?:alternati\w+|second\w*|deuxieme|runner|other|autres?|options?|possib\w+|candidat\w+"
    r"|allowed|available|disponibles?|reject\w*|rejet\w*|exclu\w*|ecart\w*|ruled|considered"
    r"|initial\w*|first|premiere?|previous|precedente?|draft|brouillon|not|wrong|sub ?categor\w+"
    r"|sous|confidence|confiance|certainty|id|index|count|keywords?|mots|hypothes\w+"
    r"|related|voisine?s?|proches?)\b"
)
_REASONING = re.compile(
    r"\b(?:reason\w*|raison\w*|think\w*|thoughts?|reflexion|reflection|rationale|analys[ei]s?"
    r"|expla\w+|explications?|justifications?|why|pourquoi|scratch ?pad|evidence|comment\w*)\b"
)
_INPUT = re.compile(rf"(?:original )?(?:{INPUT_NOUNS})(?: text)?")
_HEADLINE = re.compile(
    r"(?:\w+ (?=level|type))?(?:type|level|niveau|topic|theme|sujet|matiere|rubrique|genre|section"
    r"|action|winner|gagnant|severity|gravite|risk|risque|status|statut|grade|value|valeur|mood"
    r"|stance|department|team|service|motif|language)"
)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")


@lru_cache(maxsize=512)
def role_of(name: str) -> Role:
    words = _words(name)
    if _REASONING.search(words):
        return Role.REASONING
    if _ASIDE.search(words):
        return Role.ASIDE
    if _FINAL.search(words):
        return Role.FINAL
    return Role.ANSWER if _ANSWER.search(words) else Role.UNKNOWN


def names_input(name: str) -> bool:
    """Whether the field repeats what the model was given."""
    return bool(_INPUT.fullmatch(_words(name)))


def is_headline(name: str) -> bool:
    """Whether the name, too common to mark an answer, settles a tie between fields."""
    return bool(_HEADLINE.fullmatch(_words(name)))


def _words(name: str) -> str:
    return fold(_WORD_BREAK.sub(" ", name)).strip()
