"""The English and French words that give a named label its part in a sentence.

They are written as tokens: no case or accents, `c est` for `c'est`, `isn 't`, `§` for a label.
"""

from poncif.reading.tokens import Phrases

# What a field is called.
_ITSELF = "answer, reponse, verdict, label, etiquette, category, categorie, classification"
ANSWER_ITSELF = Phrases(f"{_ITSELF}, correct option, correct choice, best option, best choice")
_ANSWERS = (
    f"{_ITSELF}, libelle, categoria, class, classe, classement, intent, intention, sentiment,"
    " prediction, decision, choice, choix, result, resultat, output, sortie, priority, priorite,"
    " rating, polarity, polarite, tonalite, emotion, winner, respuesta, antwort"
)
ANSWER = Phrases(_ANSWERS)
FINAL = Phrases(
    "final, finale, definitif, definitive, conclusion, corrected, correction, corrige, corrigee,"
    " revised, revise, revisee, updated, overall, bilan"
)
_HEADLINES = (
    "type, level, niveau, topic, theme, sujet, matiere, rubrique, genre, section, action,"
    " severity, gravite, risk, risque, status, statut, grade, value, valeur, mood, stance,"
    " department, team, service, motif, language, score, note"
)
HEADLINE = Phrases(_HEADLINES)
_INPUTS = (
    "ticket, input, entree, text, texte, message, review, avis, query, email, mail, subject,"
    " objet, user, utilisateur, customer, client, example, exemple, quote, citation"
)
INPUT = Phrases(_INPUTS)
ASIDE = Phrases(
    "alternative, alternatives, second, secondary, secondaire, deuxieme, runner, other, autre,"
    " autres, options, choices, possible, possibles, possibilites, candidate, candidates,"
    " allowed, available, rejected, excluded, exclue, ecartee, ruled, considered, initial,"
    " initiale, first, premier, premiere, previous, precedente, draft, not, wrong, incorrect,"
    " sub, subcategory, sous, confidence, confiance, certainty, id, index, count, keywords, mots,"
    " tags, voisin, related, proche, proches"
)
REASONING = Phrases(
    "reason, reasons, reasoning, raison, raisonnement, thinking, thought, thoughts, reflexion,"
    " reflection, rationale, analysis, analyse, explanation, explication, justification, why,"
    " pourquoi, scratchpad, evidence, comment, comments, commentaire"
)

# How a sentence is built.
STOPS = frozenset(".!?\n|")
_BUT = "but, however, yet, mais, cependant, pourtant, toutefois, neanmoins"
_SO = (
    "so, therefore, thus, hence, overall, ultimately, on balance, in conclusion, in the end,"
    " donc, ainsi, d ou, par consequent, au final, finalement, globalement, bref"
)
_BECAUSE = "because, since, given, due, car, parce, puisque, puisqu, vu"
BUT, SO, BECAUSE = Phrases(_BUT), Phrases(_SO), Phrases(_BECAUSE)
TURN = Phrases(f"{_BUT}, {_SO}, ;, :")
NEW_CLAUSE = Phrases(
    f"{_BUT}, {_BECAUSE}, so, therefore, thus, hence, d ou, which, making, and, et"
)
MARKS = frozenset(",;:–()[]")
ARTICLE = Phrases("a, an, the, un, une, le, la, l, les, du, de, d, des, my, ma, mon")
DEFINITE = Phrases("the, this, that, his, her, their, le, la, l, les, ce, cette, son, sa, ses")
ADVERB = Phrases(
    "very, quite, rather, more, most, just, still, indeed, overall, now, therefore, thus, then,"
    " here, likely, simple, clear, real, genuine, classic, pure, solid, tres, bien, plutot,"
    " assez, juste, vrai, vraie, donc, plus, alors, ici, vraiment, desormais"
)
KIND = Phrases(
    f"{_ANSWERS}, {_HEADLINES}, {_INPUTS}, issue, problem, probleme, souci, request, demande,"
    " report, inquiry, matter, case, cas, related, tone, ton, one, feedback, content, contenu,"
    " star, stars, etoile, etoiles, option, letter, assistant, response, solution, news,"
    " document, queue, equipe, of"
)
"""Nouns that may stand beside a label and add nothing: `a billing issue`."""
IS = Phrases("is, s, are, be, remains, est, agit, sont, reste, serait")
STATES = Phrases(
    "as, under, into, like, about, seems, looks, sounds, appears, expresses, conveys, describes,"
    " indicates, reports, concerns, belongs to, belongs in, points to, corresponds to, matches,"
    " makes it, makes this, making it, leaves, goes to, comme, en, dans, vers, sous, semble,"
    " parait, releve, va pour, touche a, concerne, exprime, decrit, signale, correspond a,"
    " appartient a, porte sur"
)
SPEAKER = Phrases("i, je, j")
FIRST_PERSON = Phrases("i, me, my, we, je, j, m, moi, nous")
IT = Phrases("it, this, c, il, elle")
OWN = Phrases("me, my, m, moi")
SECOND_PERSON = Phrases("you, your, vous, votre, vos, please")
PREPOSITION = Phrases("in, on, at, of, from, with, here, about, dans, sur, a, de, ici, avec")
VERB = Phrases(
    "is, are, was, has, does, doesn, isn, did, would, wouldn, could, can, cannot, might, may,"
    " should, seems, remains, being, est, etait, etant, serait, semble, reste, peut, pourrait,"
    " ne, n"
)
OR = Phrases(
    "or, ou, and, et, nor, ni, soit, vs, versus, voire, to, as well as, aussi bien que,"
    " ainsi que, a moins que ce ne soit, /, |, &, +"
)

# What keeps a label from being the answer.
_NOT = "not, 't, cannot, no, non, pas, nothing, rien, aucun, aucune, never, jamais"
NOT = Phrases(_NOT)
DENIES = Phrases(
    f"{_NOT}, neither, nor, none, ni, without, sans, hardly, little, peu de, nicht, kein, keine,"
    " nao, scarcely, barely, nullement, guere, n est plus, lack, lacks, lacking, lacked, free of,"
    " free from, devoid, absent, absence, zero, fails to, opposite, contraire, manque, exempt,"
    " exempte, depourvu, depourvue, denue, denuee, than, instead of, as opposed to, unlike,"
    " far from, short of, anything but, less, unlikely, rule out, rules out, ruled out,"
    " ruling out, exclude, excludes, eliminate, avoid, avoids, close to, similar to, § over,"
    " davantage que, § que, § qu, beyond, au dela, pas tant, mistaken for, wrong to, plutot que,"
    " plutot qu, doubt, doute, au lieu, contrairement, loin, tout sauf, moins, exclus, exclut,"
    " exclure, ecarte, ecarter, elimine, proche, ✗"
)
ONLY_SEEMS_TO_DENY = Phrases(
    "no doubt, without doubt, without a doubt, no question, sans doute, aucun doute,"
    " pas de doute, sans hesiter, sans hesitation, not only, nothing more than, 't be more,"
    " sans conteste, no surprise"
)
UNFIT = Phrases(
    "unlikely, wrong, incorrect, false, ruled out, excluded, rejected, too, less, worse,"
    " misleading, absent, missing, lacking, out, trompeur, erreur, ecarter, exclure, faux, exclu,"
    " exclue, ecarte, ecartee, improbable, trop, moins, peu"
)
DEFINES = Phrases("means, covers, is for, refers to, requires, designe, signifie, suppose")
SUPPOSES = Phrases(
    "if, whether, unless, otherwise, suppose, assume, assuming, for example, verifier, si, s il,"
    " sinon, par exemple, at first, initially, originally, previously, on the surface,"
    " first thought, first instinct, first guess, i first, d have, aurais, aurait, tempted,"
    " tempting, a premiere vue, d abord, au depart, au debut, premiere idee, tente, tentant,"
    " claims, insists, thinks, believes, pretend, croit"
)
CONCEDES = Phrases(
    "although, though, while, despite, even if, bien que, bien qu, meme si, meme s, malgre, certes"
)
MAYBE = Phrases(
    "could, might, may, maybe, perhaps, possibly, possible, also, alternatively, either,"
    " pourrait, peut, aussi, egalement, eventuellement, soit"
)
DECLINES = Phrases(
    "i can 't, i cannot, i couldn 't, i don 't know, unable to, not able to, impossible,"
    " hard to say, hard to tell, hard to judge, difficult to, unclear, not sure, it depends,"
    " need more information, need more context, too short, i don 't understand, je ne comprends,"
    " pas en mesure, ne pas pouvoir, none of the, please provide, please share, could you,"
    " can you, sorry, je ne peux, je ne sais, je n ai pas, difficile de, depend, hesite,"
    " je refuse, as an ai, veuillez, merci de, pouvez vous, desole, desolee"
)

# What puts one forward.
FITS = Phrases(
    "better, best, right, correct, closest, closer, appropriate, accurate, suitable, preferred,"
    " superior, likely, fit, answer, choice, winner, meilleur, meilleure, bon, bonne, adapte,"
    " adaptee, approprie, appropriee, pertinent, pertinente, probable, reponse"
)
WINS = Phrases(
    "fits, wins, applies, takes precedence, suffit, prevails, dominates, it is, convient,"
    " l emporte, s impose, domine, prime"
)
CORRECTS = Phrases(
    "wait, hold on, actually, sorry, oops, correction, edit, scratch that, i mean, i meant,"
    " my mistake, make that, on second thought, on second thoughts, on reflection, or rather,"
    " i was wrong, i misread, let me reconsider, let me correct, rereading, re reading, attends,"
    " attendez, pardon, oups, en fait, rectification, je me corrige, je corrige, je rectifie,"
    " hmm, euh, oh, ah, enfin, hang on, let me double check, that was a mistake, erreur,"
    " je veux dire, je reviens, je me reprends, en realite, desole, en relisant, a la reflexion,"
    " apres reflexion, apres relecture, ou plutot, ou plus exactement"
)

TRUTHS = {True: ("true", "yes", "vrai", "oui"), False: ("false", "no", "faux", "non")}

# Labels that are also words of any text.
GRAMMAR = Phrases("yes, no, oui, non, none, other, others, autre, autres, aucun, one, maybe")
EVERYDAY = Phrases(
    "question, information, info, request, demande, help, aide, problem, probleme, issue,"
    " general, unknown, true, false, vrai, faux, ok, good, bad, high, low, medium, normal,"
    " correct, support"
)
COURTESY = Phrases(
    "sure, ok, okay, certainly, hello, hi, thanks, thank, sorry, hmm, well, understood, i, let,"
    " therefore, so, here, it, this, bien, bonjour, merci, desole, voici, voila, compris, d, je,"
    " il, ce, error"
)
