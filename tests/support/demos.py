"""Two small model-written projects, with the answers that a scripted model gives them."""

import json
import re

from support.cli import make_project
from support.messages_server import Reply

ROAST_FRONT = """
fields:
  standard: text
  score: number 1..10
targets:
  - standard.length.mean < 150
  - score.variance > 2.0
  - fallback_rate < 5%
"""
ROAST_BODY = """Roast this photo in French: {{text}}
Aim for a line that a stranger would screenshot.
Example: T'as la tête de quelqu'un qui trie ses chaussettes.
Answer in JSON: {"standard": "…", "score": 0}"""
EXAMPLE_LINE = 14

# The photo, what stands out in it, and what its sitter seems to do.
_PHOTOS = [
    ("selfie in a lift", "la coupe", "négocie au marché aux puces"),
    ("wedding suit", "le costume", "applaudit à l'atterrissage"),
    ("beach at noon", "le bronzage", "confond crème solaire et beurre"),
    ("gym mirror", "la posture", "soulève surtout son téléphone"),
    ("office party", "le sourire", "répond à tous par erreur"),
    ("fishing trip", "le chapeau", "raconte trois fois la même truite"),
    ("karaoke night", "la chemise", "choisit toujours huit minutes de ballade"),
    ("ski slope", "le bonnet", "descend la piste verte en pleurant"),
    ("barbecue", "le tablier", "sert les merguez crues et brûlées"),
    ("graduation", "le regard", "a révisé dans le couloir"),
    ("new car", "la moustache", "donne un prénom à sa berline"),
    ("festival", "la barbe", "perd sa tente dès vendredi"),
    ("passport booth", "la frange", "fait peur aux douaniers"),
    ("yoga class", "le legging", "ronfle pendant la relaxation"),
    ("birthday cake", "le pull", "compte les bougies à la baisse"),
    ("city bike", "le casque", "sonne pour doubler des pigeons"),
    ("museum", "l'écharpe", "admire longuement l'extincteur"),
    ("kitchen", "le peignoir", "rate des pâtes au beurre"),
    ("hiking", "le short", "cherche du réseau au sommet"),
    ("tennis club", "le bandeau", "accuse sa raquette depuis 2009"),
]
_FREE = [
    "Même le flash a détourné les yeux.",
    "Ce cadrage mérite un procès, avec témoins.",
    "Le décor fait tout le travail, et il démissionne.",
    "Voilà pourquoi les appareils ont un bouton corbeille.",
    "On signale un accident de garde-robe sur la ligne 4.",
    "Ta mère a encadré le mur, finalement.",
    "Aucun filtre n'a accepté le dossier.",
    "Rendez cette veste au canapé, il a froid.",
    "Belle lumière, dommage qu'elle éclaire.",
    "Le miroir a posé un congé sans solde.",
]
COPIED = 12


def _roast(line, score):
    return json.dumps({"standard": line, "score": score}, ensure_ascii=False)


def roast_project(folder, server, front=ROAST_FRONT):
    """12 of 20 answers copy the example. Once that is banned, 10 share another opening."""
    server.replies = []
    for at, (photo, detail, habit) in enumerate(_PHOTOS):
        free = _FREE[at % len(_FREE)]
        copied = f"T'as {detail} de quelqu'un qui {habit}." if at < COPIED else free
        bred = f"C'est la photo officielle où {detail} {habit}." if at >= len(_FREE) else free
        server.replies += [
            Reply(rf"(?is): {photo}\n.*(banned|interdit)", _roast(bred, 3 + at % 6)),
            Reply(rf": {photo}\n", _roast(copied, 5 + at % 3)),
        ]
    cases = [{"id": photo.split()[0], "text": photo} for photo, _, _ in _PHOTOS]
    return make_project(folder, cases, server, body=ROAST_BODY, front=front)


# The ticket, its label, and the answer.
_TICKETS = [
    ("The app crashes when I open settings", "BUG", "BUG"),
    ("Export gives an empty file", "BUG", "**BUG**"),
    ("Login loops back to the first page", "BUG", "This is a BUG."),
    ("Search ignores accents", "BUG", "FEATURE"),
    ("Could you add a dark theme?", "FEATURE", "QUESTION"),
    ("Is there any chance of a calendar view?", "FEATURE", "QUESTION"),
    ("Can we get bulk editing?", "FEATURE", "Final answer: QUESTION"),
    ("Please support Dutch", "FEATURE", "FEATURE"),
    ("How do I invite a colleague?", "QUESTION", "QUESTION"),
    ("Where are archived projects?", "QUESTION", "question"),
    ("What does the grey dot mean?", "QUESTION", "I cannot tell."),
    ("I was charged twice in May", "BILLING", "BILLING"),
    ("Send me last year's invoices", "BILLING", '{"label": "BILLING"}'),
    ("My card expired", "BILLING", "BILLING"),
]


def tickets_project(folder, server):
    """9 of 14 are right, and three feature requests are taken for questions."""
    server.replies = [Reply(f"Ticket: {re.escape(text)}$", said) for text, _, said in _TICKETS]
    cases = [{"text": text, "expected": label} for text, label, _ in _TICKETS]
    body = "Classify as BUG, FEATURE, QUESTION or BILLING.\n\nTicket: {{text}}"
    return make_project(folder, cases, server, body=body, front="targets:\n  - accuracy > 80%")
