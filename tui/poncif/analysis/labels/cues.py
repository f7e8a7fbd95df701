"""The French and English words that give a named label its part in an answer.

Patterns apply to a passage's outline: folded tokens, each followed by one space, with `§` for
a label, no markup and no apostrophes (`isn t`, `c est`). Those that end in `$` look at what
stands before a label; those used with `match` look at what follows it.
"""

import re

from poncif.analysis.labels.keys import ANSWER_NOUNS, INPUT_NOUNS


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{words})(?!\S)")


_ARTICLES = "a|an|the|un|une|le|la|l|les|du|de|d|des"
_DEGREES = (
    r"\w{3,}ly|\w{4,}ement|vraiment|very|quite|rather|more|most|just|still|indeed|overall|tres|bien"
    r"|plutot|assez|juste|simple|clear|vrai|vraie|real|genuine|classic|donc|therefore|thus|plus"
)
_FORCED = "(?:i|je|j|forced|faut|fallait|on doit) "
_KINDS = (
    rf"{ANSWER_NOUNS}|{INPUT_NOUNS}|issue|problem|probleme|souci|request|demande|report|inquiry"
    r"|matter|case|cas|type|related|tone|ton|one|feedback|content|contenu|stars?|etoiles?|topic"
    r"|option|news|bucket|queue|team|equipe|rubrique|section|service|department"
)
_FILLER = rf"(?:(?:{_ARTICLES}|{_DEGREES}|{_KINDS}|of) ){{0,5}}"
_PREPOSITIONS = "to|for|as|in|with|like|about|under|pour|en|dans|comme|vers|de|d"
_CAUSES = r"because|since|as|given|due|car|parce|puisqu\w*|vu|cause"
_CONTRASTS = "but|however|yet|mais|cependant|pourtant|toutefois|neanmoins|en revanche"
_CONSEQUENCES = (
    "so|therefore|thus|hence|overall|ultimately|on balance|in the end|all in all|in short"
    "|donc|ainsi|d ou|par consequent|au final|finalement|globalement|bref|dans l ensemble"
)
_CONCESSIONS = "although|though|while|whilst|despite|even if|bien qu\\w*|meme s[i]?|malgre|certes"
_LINKING_WORDS = (
    rf"{_CAUSES}|{_CONTRASTS}|{_CONSEQUENCES}|{_CONCESSIONS}|and|or|nor|not|et|ou|ni|pas|here|ici"
    r"|rather|plutot|instead|with|avec|sans|for|pour|is|est|it|this|that|ce|c|il|elle|i|je|then"
)

# What follows a label.
ENDS_CLAUSE = re.compile(rf"(?:(?:{_KINDS}) )?(?:$|[^\w§]|(?:{_LINKING_WORDS}|out of|sur \d+) )")
NAMES_THE_ANSWER = re.compile(rf"(?:{ANSWER_NOUNS}) ")
ENDS_SENTENCE = re.compile(rf"(?:(?:{_KINDS}|it is) )?(?:[)\]✓] )*(?:$|[.!\n|])")
OPENS_A_GLOSS = re.compile(rf"(?:(?:{_KINDS}) )?(?:[:,;–(\[)\]]|(?:{_CAUSES}|it|i|il|je|c) )")
ON_CONDITION = re.compile(
    rf"(?:(?:{_KINDS}) )?(?:only |que |seulement )?(?:if|si|s il) (?!{_FORCED})"
)
ENDS_NOUN_PHRASE = re.compile(
    rf"(?:{_KINDS}|{_ARTICLES}|{_DEGREES}|in|on|of|to|about|from|at|by|when|which|where|regarding"
    r"|towards?|\w{3,}ing|dans|sur|en|au|qui|que|lors|envers|concernant|liee?|than) "
)
DENIED_AFTER = re.compile(
    r"(?:[:?–(|] )+(?:no|non|nope|false|faux|not really|not at all|pas vraiment|pas du tout) "
    r"(?:$|\W)|(?:[:–|] )?✗"
)
REJECTED_AFTER = re.compile(
    rf"(?:(?:{_KINDS}) )?(?:(?:does|do|is|would|can|did)(?: not|n t) |cannot "
    r"|n est pas |ne (?:s )?\w+ pas "
    r"|(?:[:–(] |(?:is|was|seems|can be|would be|being|est|serait|semble|etait|etant) )"
    r"(?:an? |une? )?(?:unlikely|wrong|incorrect\w*|ruled out|exclu\w*|ecarte\w*|rejected|mistake"
    r"|erreur|improbable|peu probable|less likely|moins probable|not applicable|too \w+|trop \w+) "
    r"|(?:would|could) (?:only |also )?(?:imply|require|mean|apply|need|be for) "
    r"|(?:means|is for|(?:is|being|est|etant) reserve\w*|refers to|covers|designe|signifie"
    r"|supposerait|impliquerait) )"
)
AFFIRMED_AFTER = re.compile(
    r"(?:[:?–(|] )+(?:yes|oui|true|vrai) |(?:[:–|] )?✓"
    rf"|(?:(?:{_KINDS}|[)\]]) )?(?:(?:is|seems|would be|remains|est|semble|me semble|me parait"
    rf"|serait|reste) (?:(?:{_ARTICLES}|{_DEGREES}|{_KINDS}|my|ma|mon|to be|etre) ){{0,5}}"
    rf"(?:best|better|right|correct\w*|closest|likely|appropri\w+|fitting|bonne?|meilleure?"
    rf"|adaptee?|pertinente?|probable|{ANSWER_NOUNS})"
    r"|fits|wins|applies|prevails|dominates|convient|correspond|l emporte|s impose|domine) "
)
SCORE_AFTER = re.compile(r"(?:[:(–|] )*(?:\w+ : |a |at )?(\d+(?:[.,]\d+)?) (?![.)] §)(?:$|\W)")
TENTATIVE_AFTER = re.compile(
    r"(?:is|est|reste|remains|serait|seems) (?:\w+ ){0,2}(?:also|aussi|possible|plausible|tempting"
    r"|envisageable|tentant) |(?:could|might|may|pourrait|peut) |(?:too|aussi|as well) "
)
AT_FIRST_AFTER = re.compile(r"(?:at first|on the surface|a premiere vue|en apparence|au debut) ")
ANSWERED_YES = re.compile(r"\? (?:yes|oui) ")
OF_SOMETHING = re.compile(r"(?:de|d|of) ")
FOLLOWS_A_SMALL_WORD = re.compile(
    rf"$|\W|(?:{_LINKING_WORDS}|stars?|etoiles?|out|sur|to|fits|seems|would|category|label) "
)

# What stands before a label.
BARE = re.compile(
    rf"(?:(?:\d+ \)|[–(\[\]✓]|{_ARTICLES}|{_DEGREES}|option|code|level|niveau|sans doute) )*"
)
BEFORE_A_SUBJECT = re.compile(rf"(?:(?:the|la|le|l) (?:{ANSWER_NOUNS}) )?")
KEY = re.compile(rf"([^:]*): (?:[–(\[] |\n )*(?:it s |it is |c est )?{_FILLER}$")
CHOOSES = re.compile(
    r"(?<!\S)(?:(?:classif\w+|categori[sz]\w+|label\w+|label|tag\w*|mark\w*|rate\w*|file[ds]?|put"
    r"|route\w*|class\w+|rang\w+|etiquet\w+|qualifi\w+|mettrais|mets|consider\w*|counts?) "
    r"(?:\w+ ){0,5}?(?:as|under|in|into|en|comme|dans|sous)"
    r"|choose|chose|meant?|voulais dire|pick|select|say"
    r"|(?:go|going|went|stick|sticking) (?:with|for)|opt for|settle on"
    r"|lean\w* (?:to|towards?)|(?:belongs?|falls?|fits?|goes) (?:to|in|into|under)"
    r"|(?:give|rate|call|make|label|mark) (?:it|this|that)|assign|choisi\w*|retiens|retenir|dirais"
    r"|reponds|(?:opte|penche|tranche|vote)\w* pour|pars sur|releve|appartient a|attribue|donne"
    r"|(?:pense|crois|dirais) que"
    rf"|(?:{ANSWER_NOUNS}|fit|match|guess|pick|call|vote|note|score) (?:\w+ ){{0,5}}?"
    r"(?:is|be|remains|est|serait|reste)"
    rf"|boxed) {_FILLER}$"
)
AFTER_ITS_NOUN = re.compile(rf"(?<!\S)(?:{ANSWER_NOUNS}) {_FILLER}$")
STANDS_LAST = re.compile(rf"(?<!§ ), (?:(?:{_DEGREES}) )?$")
REPLACES = re.compile(
    r"(?<!\S)(?:chang|switch|upgrad|downgrad|revis|correct|reclass|re?mplac|replac|corrig|pass)\w* "
    r"(?:\w+ ){0,4}§ (?:to|with|a|en|par) $"
)
STATES = re.compile(
    r"(?<!\S)(?:is|s|are|be|remains|seems|looks|sounds|appears|reads|like|est|sont|etre|agit|reste"
    r"|semble|parait|concerns|concerne|describes|decrit|reports|signale|expresses|exprime|indicates"
    r"|indique|means|(?:points?|maps?|corresponds?) to|correspond a|conveys|shows|feels|revele"
    rf"|is about|s about|{_CONTRASTS}|just|juste|plutot|rather) {_FILLER}$"
)
STATES_IF_LAST = re.compile(
    rf"(?<!\S)(?:, {_FILLER}|(?:is|s|est|agit d) (?:an?|une?) (?:\w+ ){{1,3}})$"
)
IMPERSONAL = re.compile(r"(?<!\S)(?:it is|it s|il est) $")
INFINITIVE_AFTER = re.compile(r"(?:to (?!the |an? |me |us |this |that )|de |d )\w+ \w")
ENDS_A_TITLE = re.compile(r"\w+ (?:$|[.,;:\n])")
REPORTS = re.compile(
    r"(?<!\S)(?:writes|wrote|says|shouts|uses|contains|words?|terms?|keywords?|ecrit|dit|emploie"
    r"|utilise|contient|mots?|termes?|mentions?|mentionne) (?:like |comme )?$"
)
CONCLUDES = re.compile(
    rf"(?<!\S)(?:{_CONSEQUENCES}|making it|makes it|which makes this) (?:, )?(?:\w+ ){{0,4}}$"
)
SMALL_WORD_BEFORE = re.compile(
    r"(?<!\S)(?:en|in|the|this|that|your|their|his|her|each|any|some|no|on|la|l|cette|votre|ta|sa"
    r"|(?<!demande )d|des|les|aucun|aucune|bonne|good|great|hors de|pas|without|tough|hard|tricky"
    r"|difficult|interesting|excellente?|fair) $"
)
DEFINITE = re.compile(r"(?<!\S)(?:the|le|la|l|les) $")
AS_A_PLAIN_WORD = re.compile(r"(?<!\S)(?:i|we|will|ll|your|our|votre|vos|notre) $|^to be $")
INDEFINITE = re.compile(rf"(?<!\S)(?:an?|une?) (?:(?:{_DEGREES}) )?$")
ASKS = re.compile(rf"(?<!\S)(?:asks|asking|has|poses?|posing|makes|fait) {_FILLER}$")
GLOSSES_A_DENIAL = re.compile(
    r"(?<!\S)(?:not|\w+n t|nor|than|pas|non|ni|qu) (?:d )?(?:an?|une?) (?:\w+ ){1,4}\( $"
)
CLAUSE_BREAK = _any(
    rf"[,;:–()\[\]]|{_CONTRASTS}|because|since|due|car|parce|puisqu\w*|cause|so|therefore|thus"
    r"|hence|which|making|and|et|d ou|ce qui|(?<!pas )(?<!not )(?<!n t )(?:just|juste|simply)"
    r"|(?<!est )(?<!agit )donc"
)
NOT_NEGATIONS = _any(
    r"(?:no|without(?: a| any)?|sans(?: aucune?)?|aucune?|pas de|nul) (?:doubt|doute|question"
    r"|hesit\w+|conteste|ambigu\w+)|not only|pas seulement|(?:\w+n t|not) be more|on ne peut plus"
    r"|(?:nothing|rien de) (?:more|plus|less) (?:than|qu\w*)|rien d autre qu\w*"
)
NEGATES = re.compile(
    r"(?<!\S)(?:not|\w+n t|cannot|no|non|never|neither|nor|nothing|none|without|hardly|pas|ni"
    r"|jamais|aucune?|rien|sans|nullement|guere|(?:n|ne) (?:\w+ ){1,2}plus) (?:\S+ ){0,8}$"
)
DENIES = re.compile(
    rf"(?<!\S)(?:not|\w+n t|no|non|pas|nothing|rien|aucune?) (?:(?:{_ARTICLES}|{_DEGREES}|be|is|it"
    r"|this|that|s|think|seem|look|appear|like|to|at all|tout|considered|etre|semble|pense|que|ce"
    r"|soit|caractere|believe|consider|call|say|find|as|crois|considere|dirais|comme) ){0,6}$"
)
SETS_ASIDE = re.compile(
    r"(?<!\S)(?:than|instead of|as opposed to|unlike|far from|anything but|rul\w+ out|exclud\w+"
    r"|eliminat\w+|(?:mistaken|confused) (?:for|with)|close to|similar to|(?:plutot|plus) qu\w*"
    r"|au lieu|contrairement a\w*|loin|tout sauf|ecart\w+|exclu\w*|elimin\w+|proche"
    rf"|§ (?:(?:{_KINDS}) )?(?:over|qu|que)|(?:disguised|phrased|worded|framed) as|deguisee? en"
    rf"|sous forme|✗|\[ \]) (?:(?:{_PREPOSITIONS}|etre|being) ){{0,2}}{_FILLER}$"
)
_LESSER = rf"(?<!\S)(?:less|moins|so much|pas tant) (?:(?:{_PREPOSITIONS}) )?{_FILLER}"
LESSER = re.compile(rf"{_LESSER}$")
GREATER = re.compile(
    rf"{_LESSER}§ (?:(?:{_KINDS}) )?(?:than|as|que?|(?:and |, )more) "
    rf"(?:(?:{_PREPOSITIONS}) )?{_FILLER}$"
)
CONCEDES = re.compile(
    rf"(?<!\S)(?:{_CONCESSIONS}) (?:\w+ )?(?:(?!(?:this|it) (?:is|s) |c est |mais )[^,;:\s]+ )*$"
)
SUPPOSES = re.compile(
    r"(?<!\S)(?<!even )(?<!meme )(?:if|whether|unless|otherwise|si|s il|sinon) "
    rf"(?!{_FORCED})(?:(?!, (?:so|donc|hence|d ou|but|mais) )[^:;])*$"
)
AT_FIRST = _any(
    r"at first|initially|first (?:thought|instinct|guess|impression)|on the surface|tempt\w+"
    r"|a premiere vue|au premier abord|d abord|au depart|en apparence|tent\w+ de|i said|j ai dit"
    r"|was going to|j allais"
)
SEEMS = _any(
    r"seems?|looks?|sounds?|appears?|resembles?|suggests?|mentions?|starts?|opens?|begins?"
    r"|semble\w*|ressembl\w+|parait|dirait|l air|evoque|mentionne|commence"
)
TENTATIVE = _any(
    r"could|might|may|maybe|perhaps|possibly|also|alternatively|arguably|pourrai\w+|peut"
    r"|aussi|egalement|eventuellement|or(?! rather)|ou(?! plutot)|either|soit"
)

# Anywhere.
CONTRAST = _any(_CONTRASTS)
TURN = _any(f"{_CONTRASTS}|{_CONSEQUENCES}")
JOINS = re.compile(
    rf"(?:(?:{_KINDS}) )?(?:\( [^()§]{{0,60}}\) )?(?:[,(.] )?"
    r"(?P<link>(?:(?:or|ou|and|et|nor|ni|soit|vs|versus|voire|to|as well as|ainsi que"
    r"|aussi bien que|[,/|&+]) )+)(?:\. )?"
    rf"(?:(?:{_ARTICLES}|maybe|perhaps|possibly|also|else|partly|half|peut etre|bien|alors|aussi"
    r"|eventuellement|en|as|comme|mi) ){0,4}"
)
CORRECTS = re.compile(
    r"(?:^|(?<=[.,;:!?–(\n] ))(?:(?:but|mais|so|donc|oh|ah|hmm|euh|enfin|no|non) (?:, )?){0,4}"
    r"(?:wait|hold on|actually|sorry|oops|correction|scratch that|i meant?|my mistake|make that"
    r"|on (?:second thoughts?|reflection|closer \w+)|let me (?:re\w+|correct)|re ?reading"
    r"|i (?:was wrong|take that back|stand corrected)|attend(?:s|ez)|pardon|oups|en fait|en realite"
    r"|rectificati\w+|je (?:me )?(?:corrige|rectifie|reprends|ravise)|je voulais dire|en relisant"
    r"|(?:a la|apres) (?:reflexion|relecture)|tout compte fait|reflexion faite|au temps pour moi"
    r"|a bien y \w+|finalement|(?:edit|update|erratum) (?=:)|my bad|apologies|desolee?|or rather"
    r"|ou plutot|i (?:misread|missed|overlooked|misunderstood|changed? my mind|spoke too)"
    r"|j (?:ai|avais) mal \w+|je me suis trompee?|je n avais pas vu|je change (?:d avis|ma)"
    r"|(?:thinking|looking) (?:about it|again|closer)|(?:upon|after) (?:further )?re\w+"
    r"|(?:no|non|enfin) [,:.–] (?=§ (?:$|[.!\n])|plutot|rather|c est|it s|it is)) ?"
)
UNDECIDED = _any(
    r"(?:can t|cannot|can not|unable to|not able to|impossible (?:to|de|a|d)|hard to|difficult to"
    r"|difficile (?:de|a)|ne (?:peux|sais|saurais|parviens|suis) pas|n arrive pas|won t) "
    r"(?:\w+ ){0,3}?(?:decide|choose|tell|say|determine|classify|categori[sz]e|label|help|assess"
    r"|answer|trancher|choisir|dire|determiner|classer|categoriser|decider|repondre|aider)"
    r"|(?:need|needs|provide|besoin de|faudrait|faut) (?:more|plus|davantage)|not enough \w+"
    r"|none of (?:the|these)|aucune (?:des|de ces)|please (?:provide|send|share|paste)"
    r"|too \w+ to (?:classify|tell|say|decide)|trop \w+ pour (?:etre )?(?:class|tranch|dire)\w*"
    r"|merci de|veuillez|it depends|(?:ca|cela) depend|i don t know|je ne sais pas"
)
NEXT_CASE = re.compile(rf"\n (?:{INPUT_NOUNS}|q) (?:\d+ )?: ")
