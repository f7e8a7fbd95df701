"""The words of advice on values and sets of labels. They quote no expected value."""

import json
import re
from collections.abc import Sequence
from typing import Any

from poncif.analysis.classification.advice import Advice
from poncif.analysis.prompt_text import Language
from poncif.scoring.fields import flatten
from poncif.scoring.result import Result

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# The closing line keeps the English word, which the reader of answers knows best.
_PHRASES: dict[Language, dict[str, str]] = {
    "en": {
        "list": 'Answer with each of these labels that applies, and no other, or "none": {0}.',
        "add": "Include {0}, even beside other labels, when …",
        "drop": "Leave out {0} when …",
        "shape": "Answer with this JSON only: {1}",
        "format": 'In "{0}", give the value alone, written as {1}',
        "absent": 'Set "{0}" to null when the input does not give it.',
        "define": '"{0}" is …',
        "conclude": 'Reason first if you need to. End with a line "Answer:" and the answer alone.',
    },
    "fr": {
        "list": 'Réponds par toutes les étiquettes qui conviennent, ou "none", parmi : {0}.',
        "add": "Indique {0}, même avec d'autres étiquettes, quand …",
        "drop": "N'indique pas {0} quand …",
        "shape": "Réponds uniquement par ce JSON : {1}",
        "format": 'Dans "{0}", donne la valeur seule, sous la forme {1}',
        "absent": 'Mets null dans "{0}" quand le texte ne le donne pas.',
        "define": '"{0}" désigne …',
        "conclude": 'Raisonne au besoin. Termine par une ligne "Answer:" et la réponse seule.',
    },
    "es": {
        "list": 'Responde con todas las etiquetas que correspondan, o "none", de entre: {0}.',
        "add": "Incluye {0}, aun junto a otras etiquetas, cuando …",
        "drop": "No incluyas {0} cuando …",
        "shape": "Responde solo con este JSON: {1}",
        "format": 'En "{0}", da solo el valor, con la forma {1}',
        "absent": 'Pon null en "{0}" cuando el texto no lo indique.',
        "define": '"{0}" es …',
        "conclude": 'Razona si hace falta. Termina con una línea "Answer:" y solo la respuesta.',
    },
    "de": {
        "list": 'Antworte mit allen zutreffenden Labels aus dieser Liste, oder "none": {0}.',
        "add": "Nenne {0}, auch neben anderen Labels, wenn …",
        "drop": "Nenne {0} nicht, wenn …",
        "shape": "Antworte nur mit diesem JSON: {1}",
        "format": 'Gib in "{0}" nur den Wert an, in der Form {1}',
        "absent": 'Setze "{0}" auf null, wenn der Text es nicht nennt.',
        "define": '"{0}" ist …',
        "conclude": 'Überlege bei Bedarf. Ende mit einer Zeile "Answer:" und nur der Antwort.',
    },
    "it": {
        "list": 'Rispondi con tutte le etichette adatte, o "none", tra queste: {0}.',
        "add": "Includi {0}, anche insieme ad altre etichette, quando …",
        "drop": "Non includere {0} quando …",
        "shape": "Rispondi solo con questo JSON: {1}",
        "format": 'In "{0}", indica solo il valore, nella forma {1}',
        "absent": 'Metti null in "{0}" quando il testo non lo indica.',
        "define": '"{0}" è …',
        "conclude": 'Ragiona se serve. Termina con una riga "Answer:" e la sola risposta.',
    },
    "pt": {
        "list": 'Responda com todas as etiquetas que se apliquem, ou "none", entre estas: {0}.',
        "add": "Inclua {0}, mesmo com outras etiquetas, quando …",
        "drop": "Não inclua {0} quando …",
        "shape": "Responda apenas com este JSON: {1}",
        "format": 'Em "{0}", dê apenas o valor, no formato {1}',
        "absent": 'Ponha null em "{0}" quando o texto não o indicar.',
        "define": '"{0}" é …',
        "conclude": 'Raciocine se precisar. Termine com uma linha "Answer:" e apenas a resposta.',
    },
}


def answer_advice(advice: Advice, language: Language, results: Sequence[Result]) -> str | None:
    """One line for the prompt; None for a classifier's advice."""
    if (phrase := _PHRASES[language].get(advice.kind)) is None:
        return None
    wanted = [flatten(r.case.wanted) for r in results if isinstance(r.case.wanted, dict)]
    forms = {name: _form_of([each.get(name) for each in wanted]) for name in advice.labels}
    if advice.kind == "shape":
        form = json.dumps(_nested(forms), ensure_ascii=False)
    else:
        form = next((each for each in forms.values() if isinstance(each, str)), "…")
    return phrase.format(", ".join(advice.labels), form)


def _form_of(values: list[Any]) -> Any:
    given = [value for value in values if value not in (None, "")]
    if given and all(_ISO_DATE.fullmatch(str(value)) for value in given):
        return "YYYY-MM-DD"
    return ["…"] if any(isinstance(value, list) for value in given) else "…"


def _nested(forms: dict[str, Any]) -> dict[str, Any]:
    """`{"to": {"city": …}}`, for the field `to.city`."""
    inner: dict[str, dict[str, Any]] = {}
    for name, form in forms.items():
        parent, _, rest = name.partition(".")
        inner.setdefault(parent, {})
        if rest:
            inner[parent][rest] = form
    return {name: _nested(more) if more else forms.get(name, "…") for name, more in inner.items()}
