"""The closed word classes of a few languages. `a/b` are forms of one word, or stand-ins."""

from typing import NamedTuple


class FunctionWords(NamedTuple):
    language: str
    """Its code in `wordfreq`."""
    indefinite: str
    """The articles that bring in something new."""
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
        "en",
        "a/an",
        "the this/these those my your his her its our their 's some each",
        "of to in on for with at by from and or as into about over up out off after under without",
        "is/are/was/were be been am have/has/had do does did not no i you he she it we they me"
        " him us them that there will one all so if can which who when than very",
        "but because though/although while whether yet however why how what where here may might"
        " could would should must just/merely only even too more most less bit/little really"
        " quite rather never always ever still also like someone/somebody something nothing"
        " everything every any such much almost maybe/perhaps sometimes until then now let"
        " yourself enough herself/himself/myself/themselves/itself",
        ("s", "ing", "ed", "e"),
    ),
    FunctionWords(
        "fr",
        "un/une",
        "le/la/les mon/ma/mes ton/ta/tes son/sa/ses notre/nos votre/vos leur/leurs cet/cette/ces",
        "de/du/des a/au/aux en dans sur pour par avec et ou sous chez vers entre depuis apres"
        " avant pendant sans",
        "est/sont/etait/etaient etre ete suis es sommes etes ai as avons avez ont avait ne pas je"
        " tu il elle on nous vous ils elles me te se lui moi toi y ce ca que qui si tout/tous"
        " toute/toutes plus tres",
        "mais car parce donc pourtant cependant pourquoi comment quand comme dont voici voila"
        " peut/peuvent pourrait/pourraient/aurait/auraient serait doit faut trop peu bien"
        " assez plutot vraiment juste seulement seul/seule/seuls meme jamais toujours encore deja"
        " aussi rien quelque/quelques aucun/aucune chaque presque parfois non ni alors moins",
        ("s", "ent", "ant", "z", "r", "e", "e"),
    ),
    FunctionWords(
        "es",
        "un/una/unos/unas",
        "el/la/los/las mi/mis tu/tus su/sus este/esta/estos/estas ese/esa"
        " nuestro/nuestra/nuestros/nuestras",
        "de/del a/al en con por para y o sobre entre desde hasta sin",
        "es/son/era/eran/fue ser estan estaba ha/han he hay no yo me te se le les lo nos que si"
        " todo/toda/todos/todas muy",
        "pero sino porque aunque donde como cuando quien mientras puede/pueden podria mas"
        " menos poco tan solo tambien nunca siempre ya nada algo alguien cada casi ni aqui",
        ("s", "r", "a", "o"),
    ),
    FunctionWords(
        "de",
        "ein/eine/einen/einem/einer/eines",
        "der/die/das/den/dem/des mein/meine dein/deine/deinen"
        " ihre/ihren/ihrem seine unser/unsere diese/dieser/dieses/diesem",
        "in/im/ins von/vom zu/zum/zur an/am auf mit für/fürs aus bei nach über um und oder als"
        " vor ohne",
        "ist/sind/war/waren sein hat/haben/hatte habe wird/werden nicht ich du er sie es wir ihr"
        " man sich mich dich mir dir uns dass so wenn kein/keine alle sehr",
        "aber sondern weil obwohl doch ob warum wie was wo wer hier kann/können könnte sollte"
        " muss nur auch mehr etwas bisschen wirklich nie immer noch schon nichts jeder",
        ("n", "e"),
    ),
    FunctionWords(
        "it",
        "un/una/uno",
        "il/lo/la/le/i/gli mio/mia tuo/tua suo/sua nostro/nostra questo/questa",
        "di/de/del/dello/della/dei/delle/dell/degli a/al/allo/alla/ai/alle/all/agli"
        " in/nel/nello/nella/nei/nelle/nell/negli da/dal/dallo/dalla/dai/dalle/dall/dagli"
        " su/sul/sullo/sulla/sui/sulle/sull/sugli con per tra e/ed o senza",
        "sono/era/erano essere ha/hanno ho non io mi ti si ci vi che se tutto/tutta/tutti molto",
        "ma perché anche dove come quando chi mentre può potrebbe più meno poco po troppo"
        " solo mai sempre ancora già niente qualcosa ogni quasi ecco davvero",
        ("a", "e", "o", "i"),
    ),
    FunctionWords(
        "pt",
        "um/uma",
        "o/a/os/as meu/minha seu/sua/seus/suas nosso/nossa este/esta esse/essa",
        "de/do/da/dos/das em/no/na/nos/nas ao/aos com por/pelo/pela para e ou sobre entre até sem",
        "são era/eram foi ser tem há não eu você ele ela me te se lhe que todo/toda/todos muito",
        "mas porque embora onde como quando quem enquanto pode poderia mais menos pouco tão"
        " só apenas também nunca sempre ainda já nada algo alguém cada quase nem aqui",
        ("s", "r", "a", "o"),
    ),
    FunctionWords(
        "nl",
        "een",
        "de/het mijn jouw uw onze hun deze/dit",
        "van in op met voor aan bij naar uit door om over tot en of als te zonder",
        "is/zijn/was/waren heeft/hebben wordt/worden niet geen ik je jij u hij ze we wij er zich"
        " dat die dan",
        "maar omdat hoewel want waarom hoe wat waar wie hier kan/kunnen zou moet alleen ook heel"
        " erg meer beetje echt nooit altijd nog al niets iets elke",
    ),
    FunctionWords(
        "ro",
        "un/o",
        "unei/unui acest/această meu/mea nostru/noastră",
        "de la în/într/din pe cu pentru și sau prin despre după fără al/ale",
        "a/au/am este/sunt/era/erau fost nu se să că care ce ne mi îți te tot/toate foarte",
        "dar însă deși unde cum când poate/putea ar mai prea puțin destul doar chiar nici"
        " mereu niciodată nimic ceva fiecare aici",
    ),
    FunctionWords(
        "pl",
        "",
        "ten/ta/te twój/twoja/twoje nasz/nasza/nasze",
        "w/we na z/ze do od po za dla o przy przez i oraz lub bez",
        "nie się to jest/są/był/była/było że czy ja ty my cię ci który/która/które",
        "ale lecz bo choć dlaczego jak gdzie kiedy może można tylko bardzo więcej także też nawet"
        " nigdy zawsze już jeszcze każdy",
    ),
    FunctionWords(
        "sv",
        "en/ett",
        "den din/ditt/dina vår/vårt/våra denna/detta",
        "i och på av för med till från om eller utan",
        "är/var har/hade att det som inte jag du vi de sig dig oss så",
        "men eftersom varför hur vad där när här kan skulle bara också mycket mer lite aldrig"
        " alltid redan varje",
    ),
    FunctionWords(
        "tr",
        "bir",
        "bu şu",
        "ve ile için veya olarak",
        "da/de mi/mı/mu/mü ben sen biz siz var yok olan ki",
        "ama ancak fakat çünkü neden nasıl değil sadece çok daha biraz gibi kadar hiç her bile hem",
    ),
    FunctionWords(
        "ru",
        "",
        "этот/эта/эти ваш/ваша/ваши наш/наша/наши твой/твоя свой/свои",
        "в/во на с/со к по из от до за для о у и или а при без",
        "не я ты он она мы вы они это что был/была/было/были все его их вас вам если очень",
        "но потому хотя почему как где когда кто может можно только просто более также"
        " даже никогда всегда уже ещё каждый",
    ),
    FunctionWords(
        "zh",
        "一",
        "这 那 个",
        "的 在 和 与 了 到 从 对 为 地 得 里 上 中",
        "是 有 不 我 你 您 他 她 它 们 也 都 就 会 要 可 以 能 很",
        "但 却 仅 更 而 让 最 如 虽 只 还 太",
    ),
    FunctionWords(
        "ja",
        "",
        "こ そ",
        "の に は を が と で も へ や",
        "ま す し た て い る な っ れ あ り ん か ら だ う く き お ご",
        "",
    ),
)
