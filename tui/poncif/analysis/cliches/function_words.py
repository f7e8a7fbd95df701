"""The closed word classes of a few languages. `a/b` are forms of one word."""

from typing import NamedTuple


class FunctionWords(NamedTuple):
    determiners: str
    links: str
    """Prepositions, `and` and `or`."""
    grammar: str
    """Pronouns, auxiliaries and negation."""
    marked: str
    """Rarer ones, which carry a tone: modals, question words, degree and contrast."""
    endings: tuple[str, ...] = ()
    """Inflections that are cut, in this order, from other words."""


FUNCTION_WORDS = (
    FunctionWords(
        "the a/an this/these those my your his her its our their 's some each",
        "of to in on for with at by from and or as into about over up out off after under",
        "is/are/was/were be been am have/has/had do does did not no i you he she it we they me"
        " him us them that there will one all so if can which who when than",
        "but because though although while whether yet however why how what where here may might"
        " could would should must just only even very too more most less bit little really quite"
        " rather never always ever still also like someone something nothing everything every any"
        " such much almost maybe perhaps sometimes without until then now let yourself enough",
        ("s",),
    ),
    FunctionWords(
        "le/la/les un/une mon/ma/mes ton/ta/tes son/sa/ses notre/nos votre/vos leur/leurs"
        " cet/cette/ces",
        "de/du/des a/au/aux en dans sur pour par avec et ou sous chez vers entre depuis apres"
        " avant pendant",
        "est/sont/etait/etaient etre ete suis es sommes etes ai as avons avez ont avait ne pas je"
        " tu il elle on nous vous ils elles me te se lui moi toi y ce ca que qui si tout/tous"
        " toute/toutes plus",
        "mais car parce donc pourtant cependant pourquoi comment quand comme dont voici voila"
        " peut/peuvent pourrait/pourraient/aurait/auraient serait doit faut tres trop peu bien"
        " assez plutot vraiment juste seulement seul/seule/seuls meme jamais toujours encore deja"
        " aussi rien quelque/quelques aucun/aucune chaque presque parfois sans non ni alors moins",
        ("s", "e"),
    ),
    FunctionWords(
        "el/la/los/las un/una/unos/unas mi/mis tu/tus su/sus este/esta/estos/estas ese/esa"
        " nuestro/nuestra/nuestros/nuestras",
        "de/del a/al en con por para y o sobre entre desde hasta",
        "es/son/era/eran/fue ser estan estaba ha/han he hay no yo me te se le les lo nos que si"
        " todo/toda/todos/todas",
        "pero sino porque aunque donde como cuando quien mientras puede/pueden podria muy mas"
        " menos poco tan solo tambien nunca siempre ya nada algo alguien cada casi sin ni aqui",
        ("s", "a", "o"),
    ),
    FunctionWords(
        "der/die/das/den/dem/des ein/eine/einen/einem/einer/eines mein/meine dein/deine/deinen"
        " ihre/ihren/ihrem seine unser/unsere diese/dieser/dieses/diesem",
        "in/im von/vom zu/zum/zur an/am auf mit für aus bei nach über um und oder als vor",
        "ist/sind/war/waren sein hat/haben/hatte habe wird/werden nicht ich du er sie es wir ihr"
        " man sich mich dich mir dir uns dass so wenn kein/keine alle",
        "aber sondern weil obwohl doch ob warum wie was wo wer hier kann/können könnte sollte"
        " muss nur auch sehr mehr etwas bisschen wirklich nie immer noch schon nichts jeder ohne",
        ("n", "e"),
    ),
    FunctionWords(
        "il/lo/la/le/i/gli un/una/uno mio/mia tuo/tua suo/sua nostro/nostra questo/questa",
        "di/de/del/della/dei/delle/dell/degli a/al/alla/ai/alle/all in/nel/nella/nelle/nell"
        " da/dal/dalla su/sul/sulla/sulle con per tra e ed o",
        "sono era/erano essere ha/hanno ho non io mi ti si ci vi che se tutto/tutta/tutti",
        "ma perché anche dove come quando chi mentre può potrebbe molto più meno poco po troppo"
        " solo mai sempre ancora già niente qualcosa ogni quasi senza ecco davvero",
        ("a", "e", "i", "o"),
    ),
    FunctionWords(
        "o/a/os/as um/uma meu/minha seu/sua/seus/suas nosso/nossa este/esta esse/essa",
        "de/do/da/dos/das em/no/na/nos/nas ao/aos com por/pelo/pela para e ou sobre entre até",
        "são era/eram foi ser tem há não eu você ele ela me te se lhe que todo/toda/todos",
        "mas porque embora onde como quando quem enquanto pode poderia muito mais menos pouco tão"
        " só apenas também nunca sempre ainda já nada algo alguém cada quase sem nem aqui",
        ("s", "a", "o"),
    ),
    FunctionWords(
        "de/het een mijn jouw uw onze hun deze/dit",
        "van in op met voor aan bij naar uit door om over tot en of als te",
        "is/zijn/was/waren heeft/hebben wordt/worden niet geen ik je jij u hij ze we wij er zich"
        " dat die dan",
        "maar omdat hoewel want waarom hoe wat waar wie hier kan/kunnen zou moet alleen ook heel"
        " erg meer beetje echt nooit altijd nog al niets iets elke zonder",
    ),
    FunctionWords(
        "этот/эта/эти ваш/ваша/ваши наш/наша/наши твой/твоя свой/свои",
        "в/во на с/со к по из от до за для о у и или а при",
        "не я ты он она мы вы они это что был/была/было/были все его их вас вам если",
        "но потому хотя почему как где когда кто может можно только просто очень более также"
        " даже никогда всегда уже ещё каждый без",
    ),
    FunctionWords(
        "这 那 一 个",
        "的 在 和 与 了 到 从 对 为 地 得 里 上 中",
        "是 有 不 我 你 您 他 她 它 们 也 都 就 会 要 可 以 能 很",
        "但 却 仅 更 而 让 最 如 虽 只 还 太",
    ),
    FunctionWords(
        "こ そ",
        "の に は を が と で も へ や",
        "ま す し た て い る な っ れ あ り ん か ら だ う く き お ご",
        "",
    ),
)
