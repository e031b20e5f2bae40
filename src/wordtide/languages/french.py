"""French, with the spellings that the Academy gave up between 1740 and 1835."""

from wordtide.languages.definition import LATIN_CAPITALS, Language, words

FRENCH = Language(
    code="fr",
    name="French",
    aliases=words("fra fre français francais"),
    folding=(("æ", "ae"),),
    elides=True,
    whole_words=("(?:[Aa]ujourd|AUJOURD)['’ʼ´`](?:hui|HUI)",),
    unaccented_capitals=LATIN_CAPITALS,
    spelt_numbers="(deux|trois|quatre|cinq|six|sept|huit|dix|onze|douze|treize|quatorze|quinze|seize|vingts?"
    r"|trente|quarante|cinquante|soixante|cents?|mille)(-(et|une?|neuf|deux|trois|quatre|cinq|six|sept|huit"
    r"|dix|[a-z]+ze|vingts?|cents?|mille))*|millions?|milliards?|[a-z-]+ième|[ivx]{2,}e",
    old_spellings=(
        ("oi(s|t|ent)$", "ai${1}"),
        ("(conn|par|^f|^aff)o([iî])", "${1}a${2}"),
        ("oise(s?)$", "aise${1}"),
        ("([ae])ns$", "${1}nts"),
        ("^tems$", "temps"),
        ("^sç", "s"),
        ("y($|[^aeiouéè])", "i${1}"),
        ("oix$", "ois"),
        ("ez$", "és"),
        ("^estoit$|^estait$", "était"),
        ("es(tre|mes?|tes?)$", "ê${1}"),
        ("^es([ctp])", "é${1}"),
        ("ost", "ôt"),
        ("ége(s?)$", "ège${1}"),
        ("poë", "poè"),
    ),
    obsolete_spellings="^(roy|loy|foy|moy|toy|luy|ny|icy|estre|mesme|tems|loix|enfans|parens)$|^sç|^foibl",
    abbreviations=words(
        "mm mme mlle mgr dr st ste art chap cf p pp vol éd av apr env fig janv févr sept oct nov déc"
    ),
    imprint_places=(
        "Paris",
        "Lyon",
        "Bruxelles",
        "Genève",
        "Lausanne",
        "Rouen",
        "Toulouse",
        "Bordeaux",
        "Montréal",
    ),
    conjunctions=words("et ou"),
    content_words=words("état droite force gens personne personnes parole valeur nouveau nouveaux public"),
)
