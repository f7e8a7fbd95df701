"""Writes a piece of advice into the prompt, as words for its author to edit."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from poncif.analysis.classification.advice import Advice
from poncif.analysis.classification.examples import choose_examples
from poncif.analysis.classification.instructions import Instructions
from poncif.analysis.cliches.vocabulary import is_content_word
from poncif.analysis.prompt_text import Language, body_start, language_of
from poncif.rewriting.answer_advice import answer_advice
from poncif.rewriting.examples import add_example_turns
from poncif.rewriting.insertion import as_literal, insert_block
from poncif.scoring.result import Result
from poncif.text import fold, printable

_ROOM_TO_REASON = 300
_MAX_TOKENS = re.compile(r"^(max_tokens *: *)(\d{1,9})\b", re.MULTILINE)
_CONTENT_WORD = re.compile(r"[^\W\d_]{5,}")
_TYPICAL_WORDS = 4
_TYPICAL_SHARE = 0.8


@dataclass(frozen=True, slots=True)
class _Phrases:
    one_label: str
    examples: str
    rule: str
    typical: str
    reason_in_json: str
    reason_instead: str
    colon: str = ":"


_PHRASES: dict[Language, _Phrases] = {
    "en": _Phrases(
        "Answer with only one of these labels: {}.",
        "Examples:",
        "When both {0} and {1} seem to apply, choose {0} if …",
        "often mentions",
        'Start the JSON with a "reasoning" field of one or two sentences.',
        "Give your reasoning in one or two sentences first. Use this JSON and no other format:",
    ),
    "fr": _Phrases(
        "Réponds uniquement par une de ces étiquettes : {}.",
        "Exemples :",
        "Quand {0} et {1} semblent convenir tous les deux, choisis {0} si …",
        "mentionne souvent",
        'Commence le JSON par un champ "reasoning" d\'une ou deux phrases.',
        "Donne d'abord ton raisonnement en une ou deux phrases. Utilise ce JSON, et lui seul :",
        " :",
    ),
    "es": _Phrases(
        "Responde solo con una de estas etiquetas: {}.",
        "Ejemplos:",
        "Cuando {0} y {1} parezcan válidas a la vez, elige {0} si …",
        "suele mencionar",
        'Empieza el JSON con un campo "reasoning" de una o dos frases.',
        "Da primero tu razonamiento en una o dos frases. Usa este JSON y ningún otro formato:",
    ),
    "de": _Phrases(
        "Antworte nur mit einem dieser Labels: {}.",
        "Beispiele:",
        "Wenn sowohl {0} als auch {1} zu passen scheinen, wähle {0}, falls …",
        "erwähnt oft",
        'Beginne das JSON mit einem Feld "reasoning" aus ein oder zwei Sätzen.',
        "Gib zuerst deine Begründung in ein oder zwei Sätzen. Verwende nur dieses JSON:",
    ),
    "it": _Phrases(
        "Rispondi solo con una di queste etichette: {}.",
        "Esempi:",
        "Quando sia {0} sia {1} sembrano adatte, scegli {0} se …",
        "cita spesso",
        'Inizia il JSON con un campo "reasoning" di una o due frasi.',
        "Dai prima il tuo ragionamento in una o due frasi. Usa questo JSON e nessun altro formato:",
    ),
    "pt": _Phrases(
        "Responda apenas com uma destas etiquetas: {}.",
        "Exemplos:",
        "Quando tanto {0} como {1} parecerem servir, escolha {0} se …",
        "costuma mencionar",
        'Comece o JSON com um campo "reasoning" de uma ou duas frases.',
        "Dê primeiro o seu raciocínio em uma ou duas frases. Use este JSON e nenhum outro formato:",
    ),
}


def apply_advice(advice: Advice, source: str, results: Sequence[Result]) -> str:
    """The whole prompt file with the advice in it; `source` itself when it has no wording."""
    if not advice.insertable:
        return source
    language = language_of(source)
    phrases = _PHRASES[language]
    prompt = Instructions(source, advice.labels)
    if words := answer_advice(advice, language, results):
        lines = [words]
    elif advice.kind == "extraction":
        lines = [phrases.one_label.format(", ".join(advice.labels))]
    elif advice.kind == "examples":
        examples = _examples(advice.labels, results)
        labels = {label for result in results for label in result.case.expected}
        is_chat = any(result.case.conversation for result in results)
        if examples and not is_chat and (turned := add_example_turns(source, examples, labels)):
            return turned
        lines = [f'- "{text}" → {label}' for text, label in examples]
        lines = [phrases.examples, *lines] if lines else []
    elif advice.kind == "definitions":
        lines = _definitions(advice.labels, results, prompt, phrases)
    else:
        source = _with_room_to_reason(source)
        shape = '{"reasoning": "…", "label": "…"}'
        lines = (
            [phrases.reason_in_json] if prompt.asks_for_json else [phrases.reason_instead, shape]
        )
    block = "\n".join(as_literal(" ".join(printable(line).split())) for line in lines)
    return insert_block(source, block) if block else source


def _examples(labels: Sequence[str], results: Sequence[Result]) -> list[tuple[str, str]]:
    """Texts with their labels. A conversation is given whole: its last turn may say little."""
    return [
        (printable(case.inputs.get(case.conversation, case.text)).strip(), label)
        for label in labels
        for case in choose_examples(label, results)
    ]


def _definitions(
    labels: Sequence[str], results: Sequence[Result], prompt: Instructions, phrases: _Phrases
) -> list[str]:
    lines = []
    for label in labels:
        if not prompt.defines(label):
            words = ", ".join(_typical_words(label, results))
            lines.append(
                f"- {label}{phrases.colon} …" + f" ({phrases.typical} {words})" * bool(words)
            )
    return [*lines, phrases.rule.format(*labels)]


def _typical_words(label: str, results: Sequence[Result]) -> list[str]:
    """Words that recur in this class and hardly in any other: a start for its definition."""
    own: Counter[str] = Counter()
    everywhere: Counter[str] = Counter()
    for text, expected in {(r.case.text, r.case.expected): None for r in results}:
        words = list(dict.fromkeys(_CONTENT_WORD.findall(text.lower())))
        everywhere.update(words)
        own.update(words if label in expected else ())
    typical = [
        word
        for word, count in own.most_common()
        if count >= max(2, _TYPICAL_SHARE * everywhere[word]) and is_content_word(fold(word))
    ]
    return typical[:_TYPICAL_WORDS]


def _with_room_to_reason(source: str) -> str:
    """A limit that was set for a bare label would cut every reason off."""
    start = body_start(source)
    settings = _MAX_TOKENS.sub(lambda m: f"{m[1]}{max(int(m[2]), _ROOM_TO_REASON)}", source[:start])
    return settings + source[start:]
