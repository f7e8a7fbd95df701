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
    r"|now|desormais|alors"
)
_FORCED = "(?:i|je|j|forced|faut|fallait|on doit) "
_KINDS = (
    rf"{ANSWER_NOUNS}|{INPUT_NOUNS}|issue|problem|probleme|souci|request|demande|report|inquiry"
    r"|matter|case|cas|type|related|tone|ton|one|feedback|content|contenu|stars?|etoiles?|topic"
    r"|option|news|level|niveau|document|comment|commentaire|bucket|queue|team|equipe|rubrique"
    r"|section|service|department"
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

_VERBS = (
    r"is|was|has|does|did|would|could|can|cannot|might|may|should|will|\w+n t|seems|remains"
    r"|est|etait|etant|serait|aurait|semble|parait|reste|peut|pourrait|ne|n|me"
)
_UNFIT = (
    r"unlikely|wrong|incorrect\w*|ruled out|exclu\w*|ecarte\w*|rejected|mistake|erreur|improbable"
    r"|(?:less|moins|peu) \w+|not applicable|too \w+|trop \w+|stretch|misleading|premature\w*"
    r"|excessi\w+|exagere\w*|abusif|unfair|second\w*|distant|a (?:exclure|ecarter)"
)
_AT_FIRST = (
    r"at first|previously|originally|on the surface|a premiere vue|au premier abord"
    r"|d abord|au depart|au debut|initial\w*|en apparence"
)
_THE_CASE = (
    rf"it|this|that|c|ce|il|elle|(?:the|this|ce|cet|cette|le|la|l) (?:overall )?(?:{_KINDS})"
)

# What follows a label.
HAS_A_VERB = re.compile(rf"(?:only |also |just )?(?:{_VERBS}|[a-z]{{3,}}(?<![usoa])s (?:\w+|§)) ")
IS_UNREAL = re.compile(r"(?:would|serait|aurait) ")
BUT_FOR = re.compile(r"(?:without|with|but for|except|were|had|sans|avec) ")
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
    r"|(?:n|ne) (?:\w+ ){1,2}(?:pas|guere) "
    r"|(?:[:–(] |(?:, )?(?:is|was|seems|can be|would be|being|est|serait|semble|etait|etant) )"
    rf"(?:still |also |clearly )?(?:an? |une? )?(?:{_UNFIT}) "
    r"|(?:would|could) (?:only |also )?(?:imply|require|mean|apply|need|be for) "
    r"|(?:means|is for|(?:is|being|est|etant) reserve\w*|refers to|covers|designe|signifie"
    r"|supposerait|impliquerait) )"
)
AFFIRMED_AFTER = re.compile(
    r"(?:[:?–(|] )+(?:yes|oui|true|vrai) |(?:[:–|] )?✓"
    rf"|(?:(?:{_KINDS}|[)\]]) )?(?:(?:is|seems|would be|remains|est|semble|me semble|me parait"
    rf"|serait|reste) (?:(?:{_ARTICLES}|{_DEGREES}|{_KINDS}|my|ma|mon|to be|etre) ){{0,5}}"
    rf"(?:best|better|closer|right|correct\w*|closest|likely|appropri\w+|fitting|bonne?|meilleure?"
    rf"|adaptee?|pertinente?|probable|safer|safest|the one|what i|{ANSWER_NOUNS}"
    r"|(?:more|most|plus) \w+(?= (?:[.,;\n]|fit |here |ici )))"
    r"|fits|wins|applies|prevails|dominates|takes pr\w+|convient|correspond|l emporte|s impose"
    r"|(?:pre)?domine|prime|prevaut|(?:remains|does|can)(?= [.\n])) "
)
SCORE_AFTER = re.compile(r"(?:[:(–|] )*(?:\w+ : |a |at )?(\d+(?:[.,]\d+)?) (?![.)] §)(?:$|\W)")
TENTATIVE_AFTER = re.compile(
    r"(?:is|est|reste|remains|serait|seems) (?:\w+ ){0,2}(?:also|aussi|possible|plausible|tempting"
    r"|envisageable|tentant) |(?:could|might|may|pourrait|peut) |(?:too|aussi|as well) "
)
AT_FIRST_AFTER = re.compile(rf"(?:{_AT_FIRST}) ")
ANSWERED_YES = re.compile(r"\? (?:yes|oui) ")
OF_SOMETHING = re.compile(r"(?:de|d|of) ")
FOLLOWS_A_SMALL_WORD = re.compile(
    rf"$|\W|(?:{_LINKING_WORDS}|stars?|etoiles?|out|sur|to|fits|seems|would|category|label) "
)

# What stands before a label.
BARE = re.compile(
    rf"(?:(?:\d+ \)|[–(\[\]✓]|{_ARTICLES}|{_DEGREES}|option|code|level|niveau|sans doute) )*"
)
BEFORE_A_SUBJECT = re.compile(rf"(?:(?:the|la|le|l|an?|une?) (?:(?:{ANSWER_NOUNS}) )?)?")
KEY = re.compile(rf"([^:]*): (?:[–(\[] |\n )*(?:it s |it is |c est )?{_FILLER}$")
CHOOSES = re.compile(
    r"(?<!\S)(?:(?:classif\w+|categori[sz]\w+|label\w+|label|tag\w*|mark\w*|rate\w*|file[ds]?|put"
    r"|route\w*|handle\w*|treat\w*|trait\w+|class\w+|rang\w+|etiquet\w+|qualifi\w+|mettrais|mets"
    r"|consider\w*|counts?) "
    r"(?:\w+ ){0,5}?(?:as|under|in|into|en|comme|dans|sous)"
    r"|choose|chose|prefer\w*|meant?|voulais dire|pick|select|say"
    r"|(?:go|going|went|stick|sticking) (?:with|for)|opt for|(?:settl|decid)\w+ on"
    r"|lean\w* (?:to|towards?)|(?:belongs?|falls?|fits?|goes) (?:to|in|into|under)"
    r"|(?:give|rate|call|makes?|label|mark) (?:it|this|that)|leaves|(?:le|la) juge"
    r"|(?:give|rate|score|grade) (?:this|that|the) \w+|earns?|deserves?|merits?|scores|merite|vaut"
    r"|assign|choisi\w*|retiens|retenir|dirais"
    r"|reponds|(?:opte|penche|tranche|vote|va)\w* pour|pars sur|releve|appartient a|attribue|donne"
    r"|(?:pense|crois|dirais|semble) que"
    rf"|(?:{ANSWER_NOUNS}|fit|match|guess|pick|call|vote|note|score) (?:\w+ ){{0,5}}?"
    r"(?:is|be|remains|est|serait|reste)"
    rf"|boxed) {_FILLER}$"
)
AFTER_ITS_NOUN = re.compile(rf"(?<!\S)(?:{ANSWER_NOUNS}) {_FILLER}$")
STANDS_LAST = re.compile(rf"(?<!§ )(?:,|(?<=\w )–) (?:(?:{_DEGREES}) )?$")
REPLACES = re.compile(
    r"(?<!\S)(?:chang|switch|upgrad|downgrad|revis|correct|reclass|re?mplac|replac|corrig|pass"
    r"|retrograd|abaiss|relev|rais|lower|mov|bump)\w* "
    r"(?:\w+ ){0,4}§ (?:to|with|a|en|par) $"
)
NAMES_THE_CASE = re.compile(
    rf"(?:(?:{_CONSEQUENCES}) )?(?:{_THE_CASE}) (?:is|s|est|s agit|(?:should|must|has to) be) "
    rf"{_FILLER}"
)
STATES = re.compile(
    r"(?<!\S)(?:is|(?:it|that|there) s|are|be|remains|seems|looks|sounds|appears|reads|like|est"
    r"|sont|etre|agit|reste"
    r"|semble|parait|concerns|concerne|describes|decrit|reports|signale|expresses|exprime|indicates"
    r"|indique|means|(?:points?|maps?|corresponds?) to|correspond a|conveys|shows|feels|revele"
    r"|think|believe|see|detect|sense|vois|detecte|should|autrement dit"
    rf"|is about|s about|{_CONTRASTS}|just|juste|plutot|rather) {_FILLER}$"
)
# Whatever the verb: `I'd triage this as`, `je l'orienterais vers`, `I'd lean`.
JUDGES = re.compile(
    rf"(?<!\S)(?:(?:i (?:d |would |ll |will )?\w+ (?:it|this)|(?:je (?:le|la|l|lui)|j en) \w+)"
    rf"(?: (?:{_PREPOSITIONS}))?|\w+ (?:it|this|this one) (?:to|as|under)"
    r"|i (?:d|would)(?: \w+)?|(?:i|je|j) (?:\w+ ){1,5}(?:as|comme)(?: etant)?)"
    rf" {_FILLER}$"
)
STATES_IF_LAST = re.compile(
    rf"(?<!\S)(?:, {_FILLER}|(?:is|s|est|agit d) (?:an?|une?) (?:\w+ ){{1,3}})$"
)
IMPERSONAL = re.compile(r"(?<!\S)(?:(?:it|that) (?:is|s)|(?:il|c) est) $")
INFINITIVE_AFTER = re.compile(r"(?:to (?!the |an? |me |us |this |that )|de |d |que (?!§))\w+ \w")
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
    r"|(?:\w+n t|not|cannot|hard to) (?:\w+ ){0,4}anything (?:but|other than)|no surprise that"
    r"|(?:nothing|rien de) (?:more|plus|less) (?:than|qu\w*)|rien d autre qu\w*"
)
NEGATES = re.compile(
    r"(?<!\S)(?:not|\w+n t|cannot|no|non|never|neither|nor|nothing|none|without|hardly|pas|ni"
    r"|jamais|aucune?|rien|sans|nullement|guere|(?:n|ne) (?:\w+ ){1,2}plus) (?:\S+ ){0,8}$"
)
DENIES = re.compile(
    rf"(?<!\S)(?:not|\w+n t|no|non|pas|nothing|rien|aucune?) (?:(?:{_ARTICLES}|{_DEGREES}|be|is|it"
    r"|this|that|s|think|seem|look|appear|like|to|at all|tout|considered|etre|semble|pense|que|ce"
    r"|soit|caractere|believe|consider|call|say|find|as|crois|considere|dirais|comme"
    rf"|cet|cette|{_KINDS}) ){{0,6}}$"
    r"|(?<!\S)(?:n est plus|no longer|(?:pense|crois) pas que (?:\w+ ){1,4}soit) $"
)
SETS_ASIDE = re.compile(
    r"(?<!\S)(?:than|instead of|as opposed to|unlike|far from|short of|anything but|rul\w+ out"
    r"|exclud\w+"
    r"|eliminat\w+|avoid\w*|little (?:in common|to do)|evit\w+|beyond|au dela"
    r"|(?:prime|prevaut|emporte) sur|prefer\w* § (?:a|to)"
    rf"|(?:{_UNFIT}) (?:to|de|d) \w+(?: this| it| that)?"
    r"|(?:mistaken|confused) (?:for|with)|close to|similar to|(?:plutot|plus|mieux|davantage) qu\w*"
    r"|plus \w+ (?:qu|que)"
    r"|au lieu|contrairement a\w*|loin|tout sauf|ecart\w+|exclu\w*|elimin\w+|proche"
    rf"|§ (?:(?:{_KINDS}) )?(?:over|qu|que)|(?:disguised|phrased|worded|framed) as|deguisee? en"
    rf"|sous forme|✗|\[ \]) (?:(?:{_PREPOSITIONS}|etre|being|trying) ){{0,2}}{_FILLER}$"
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
    r"(?<!\S)(?<!even )(?<!meme )(?:if|whether|unless|otherwise|si|s il|sinon"
    r"|for example|par exemple|(?<!pas )(?<!pour )(?:au)?tant(?= (?:l[aes]* )?$)"
    r"|(?:i|je) (?:\w+ )?(?:doubt|doute)|(?:check|verify|confirm|verifier|confirmer) (?:that"
    r"|qu\w*)) "
    rf"(?!{_FORCED})(?:(?!, (?:so|donc|hence|d ou|but|mais) )[^:;])*$"
)
_SPEAKERS = (
    "user|customer|author|writer|sender|reporter|client|cliente|utilisateur|auteur|expediteur"
)
HEARSAY = _any(
    rf"(?:{_SPEAKERS}) (?:says|claims|insists|thinks|believes|dit|affirme|pretend|pense|croit) "
    rf"(?:that |que |qu )?(?:{_THE_CASE}) (?:is|s|est|s agit)"
    rf"|(?:according to|selon|d apres) (?:the|le|la|l) (?:{_SPEAKERS})"
)
PURPOSE = re.compile(
    rf"(?:(?:for \w+ |in order )?to (?:be|count|qualify)|pour (?:etre|parler|qu\w* \w+ soit)) "
    rf"(?:as )?{_FILLER}"
)
WOULD_BE = re.compile(rf"(?<!\S)(?:would be|would have been|serait|aurait ete) {_FILLER}$")
CARRIES_ON = re.compile(rf"(?<!\S)(?:and|et) (?:(?:{_ARTICLES}) )?$")
AT_FIRST = _any(
    rf"{_AT_FIRST}|first (?:thought|instinct|guess|impression)"
    r"|premiere? (?:idee|reflexe|impression)"
    r"|tempt\w+|tent\w+ de|i said|j ai dit|was (?:going|about) to|j allais"
    r"|i (?:d|would) have (?!to )\w+"
    r"|j aurais|i first|i d (?:normally|usually)"
)
SEEMS = _any(
    r"seems?|looks?|sounds?|appears?|resembles?|suggests?|mentions?|starts?|opens?|begins?"
    r"|semble\w*|ressembl\w+|parait|dirait|l air|evoque|mentionne|commence"
)
TENTATIVE = _any(
    r"could|might|may|maybe|perhaps|possibly|also|alternatively|arguably|pourrai\w+|peut"
    r"|aussi|egalement|eventuellement|or(?! rather| more \w+ly)|ou(?! plutot| plus \w+ment)|either"
    r"|soit"
)

# Anywhere.
CONTRAST = _any(_CONTRASTS)
TURN = _any(f"{_CONTRASTS}|{_CONSEQUENCES}")
FRESH_START = _any(f"{_CONTRASTS}|{_CONSEQUENCES}|;|:|now|desormais|maintenant|(?<=§ ),")
SPEAKS_FOR_ITSELF = re.compile(r"(?:i|je|j) ")
QUALIFIES = re.compile(rf"(?<!\S)(?:{_KINDS}) $")
CONVERSES = _any("i|me|you|your|je|j|moi|vous|votre|vos")
EXCUSES_ITSELF = _any(
    r"please(?! let)|sorry|desolee?|navree?|veuillez|(?:could|can) you|pou\w+ vous"
    r"|i (?:\w+ ){0,2}(?:\w+n t|cannot|not|refuse)|je (?:ne|n|refuse)|on my end"
)
JOINS = re.compile(
    rf"(?:(?:{_KINDS}) )?(?:\( [^()§]{{0,60}}\) )?(?:[,(.] )?"
    r"(?P<link>(?:(?:or|ou|and|et|nor|ni|soit|vs|versus|voire|to|as well as|ainsi que"
    r"|aussi bien que|unless it (?:is|s)|a moins que ce (?:ne )?soit|[,;/|&+]) )+)(?:\. )?"
    rf"(?:(?:{_ARTICLES}|maybe|perhaps|possibly|just|also|else|partly|half|peut etre|bien|alors"
    r"|aussi"
    r"|eventuellement|en|as|comme|mi|meme|even|sinon) ){0,4}(?:(?<=, )\w+ \w+ , )?"
)
CORRECTS = re.compile(
    r"(?:^|(?<=[.,;:!?–(\n] ))(?:(?:but|mais|so|donc|oh|ah|hmm|euh|enfin|no|non) (?:, )?){0,4}"
    r"(?:wait|(?:hold|hang) on|actually|sorry|oops|correction|scratch that|i meant?|my mistake"
    r"|make that"
    r"|on (?:second thoughts?|reflection|closer \w+)|let me (?:re\w+|correct)|re ?reading"
    r"|i (?:was wrong|take that back|stand corrected)|attend(?:s|ez)|pardon|oups|en fait|en realite"
    r"|rectificati\w+|je (?:me )?(?:corrige|rectifie|reprends|ravise)|je (?:voulais|veux) dire"
    r"|en relisant"
    r"|(?:a la|apres) (?:reflexion|relecture)|tout compte fait|reflexion faite|au temps pour moi"
    r"|a bien y \w+|finalement|(?:edit|update|erratum|erreur) (?=:)|my bad|apologies|desolee?"
    r"|or rather"
    r"|ou plus \w+ment|or more \w+ly|that (?:was|s|is) (?:a mistake|wrong)|en y regardant"
    r"|ou plutot|i (?:misread|missed|overlooked|misunderstood|changed? my mind|spoke too)"
    r"|j (?:ai|avais) mal \w+|je me suis trompee?|je n avais pas vu|je change (?:d avis|ma)"
    r"|(?:thinking|looking) (?:about it|again|closer)|(?:upon|after) (?:further )?re\w+"
    r"|(?:no|non) , (?:\w+ ){1,3}[,:–] (?=§ (?:$|[.!\n]))"
    r"|enfin (?:, )?non"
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
