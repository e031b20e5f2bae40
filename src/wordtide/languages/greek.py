"""Greek, from Katharevousa to today's. Every accent system folds to the monotonic one."""

from wordtide.languages.definition import Language, words

TONOS, GRAVE, CIRCUMFLEX, DIAERESIS = "\u0301", "\u0300", "\u0342", "\u0308"
CONSONANT = "[βγδζθκλμνξπρσςτφχψ]"
VOWEL = "(?:[αεου]ι|[αεηο]υ|[αεηιουω])"

FOLDING = (
    ("\u00b5", "μ"),
    # Breathings, the iota subscript and marks of length.
    ("[\u0313\u0314\u0345\u0304\u0306]", ""),
    ("[ςϲ]", "σ"),
    ("([α-ω'\u0300-\u036f])σ($|-)", "${1}ς${2}"),
    # With a grave these two are conjunctions, which have no accent today.
    (f"^(που|πω){GRAVE}(ς?)$", "${1}${2}"),
    (f"[{GRAVE}{CIRCUMFLEX}]", TONOS),
    # The second accent, which a following enclitic lends.
    (f"({TONOS}[α-ω{DIAERESIS}]*){TONOS}", "${1}"),
    (f"({TONOS}[ιυ]){DIAERESIS}", "${1}"),
    # Monosyllables lose their accent. The three that keep it hide behind a grave meanwhile.
    (f"^(?:(η|που){TONOS}|(πω){TONOS}(ς))$", f"${{1}}${{2}}{GRAVE}${{3}}"),
    (f"^({CONSONANT}*{VOWEL}|(?:μι|γι|γει|πι|ποι|δυ){VOWEL}){TONOS}({CONSONANT}*)$", "${1}${2}"),
    (GRAVE, TONOS),
)

GREEK = Language(
    code="el",
    name="Greek",
    aliases=words("ell gre grc gr ελληνικά"),
    folding=FOLDING,
    old_spellings=(
        ("ότης$", "ότητα"),
        ("([σξψ])ις$", "${1}η"),
        ("(ο|ό|α|ά|η|ή)ν$", "${1}"),
        ("ώτερ", "ότερ"),
        ("ώτατ", "ότατ"),
        ("^είνε$", "είναι"),
    ),
    whole_words=("[όὅΌ],τι",),
    sentence_ends=";\u037e",
    elides=True,
    abbreviations=words(
        "κ κα κκ βλ σελ σσ κεφ αρ αριθ τομ τόμ εκδ έκδ δηλ πρβλ αγ δρ καθ στ στίχ τηλ εικ σημ μτφρ επιμ π.χ "
        "μ.χ λ.χ ό.π χλμ εκατ δισ δρχ"
    ),
    imprint_places=(
        *("ΑΘΗΝΑ", "ΑΘΗΝΑΙ", "ΑΘΗΝΑΙΣ", "ΑΘΗΝΗΣΙ", "ΑΘΗΝΗΣΙΝ", "ΠΕΙΡΑΙΕΥΣ", "ΠΕΙΡΑΙΕΙ", "ΠΕΙΡΑΙΑΣ"),
        *("ΖΑΚΥΝΘΟΣ", "ΖΑΚΥΝΘΩ", "ΖΑΚΥΝΘΟ", "ΣΜΥΡΝΗ", "ΠΑΡΙΣΙΟΙΣ", "ΠΑΡΙΣΙ", "ΘΕΣΣΑΛΟΝΙΚΗ", "ΚΕΡΚΥΡΑ"),
        *("ΚΩΝΣΤΑΝΤΙΝΟΥΠΟΛΙΣ", "ΚΩΝΣΤΑΝΤΙΝΟΥΠΟΛΕΙ", "ΚΩΝΣΤΑΝΤΙΝΟΥΠΟΛΗ", "ΑΛΕΞΑΝΔΡΕΙΑ", "ΕΡΜΟΥΠΟΛΕΙ"),
        *("ΕΡΜΟΥΠΟΛΙΣ", "ΠΑΤΡΑ", "ΠΑΤΡΑΙΣ", "ΝΑΥΠΛΙΩ", "ΝΑΥΠΛΙΟ", "ΒΕΝΕΤΙΑ", "ΒΙΕΝΝΗ", "ΛΕΙΨΙΑ"),
        *("ΤΕΡΓΕΣΤΗ", "ΛΟΝΔΙΝΩ", "ΛΕΥΚΩΣΙΑ", "ΧΑΝΙΑ", "ΗΡΑΚΛΕΙΟ", "ΚΑΪΡΟ", "ΟΔΗΣΣΩ", "ΟΔΥΣΣΩ", "ΒΟΛΟΣ"),
    ),
    letters="\u0386\u0388-\u03ff\u1f00-\u1fbc\u1fc2-\u1fcc\u1fd0-\u1fdb\u1fe0-\u1fec\u1ff2-\u1ffc",
    # The micro, increment and ohm signs, and the "v" with which TeX keeps a sigma from turning final.
    misprints=(("\u00b5", "μ"), ("\u2206", "Δ"), ("\u2126", "\u03a9"), ("σv", "σ")),
    latin_twins=("ABEZHIKMNOPTYXaikopuvxóáí", "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧαικορυνχόάί"),
    code_pages=(("cp1253", "cp1252"), ("mac_greek", "mac_roman")),
    impossible="[άέήίόύώ]{2}|(?:[άέήίόύώ].*){3}",
    one_letter_words="οηήω",
    conjunctions=words("και κι ή"),
    common_words=words(
        "ο η το οι τα του της των τον την τη τους τις στο στη στην στον στα στις στους ένα ένας έναν ενός "
        "μια μία μιας και κι να θα δεν δε μη μην με σε για από ως προς κατά μετά χωρίς μέσα πάνω κάτω έξω "
        "που πού πως πώς ότι αν όταν αλλά όμως όπως γιατί διότι ενώ αφού ούτε ή μα σαν τι ποιος μου σου μας "
        "σας εγώ εσύ εμείς αυτός αυτή αυτό αυτά αυτοί αυτές αυτού αυτής αυτών αυτόν αυτήν αυτούς είναι ήταν "
        "είμαι είσαι έχει έχω έχουν είχε είχα είπε λέει κάνει έκανε μπορεί πρέπει θέλω ξέρω ναι όχι τώρα "
        "τότε εδώ εκεί έτσι πολύ πιο μόνο κάθε κάτι όλα όλο όλοι όλη ποτέ πάντα πάλι ακόμα ίσως τόσο όσο "
        "δύο ζωή μέρα ώρα"
    ),
    older_words=words(
        "εις εκ εξ εν επί διά δια υπό περί παρ τας ταις τοις αι ήτο ήσαν ουκ ουχ ουχί ουδέ ουδέν ίνα γαρ "
        "μεν όστις ήτις όπερ οίτινες αίτινες τούτου ταύτα ταύτης ούτω ούτως ούτος οποίον οποίαν αυτώ τω τε "
        "ουν εστί εστίν έτι ήδη"
    ),
    unaccented_capitals=r"^\p{Lu}",
    has_bad_fonts=True,
    capitals_drop_accents=True,
)
