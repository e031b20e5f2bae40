"""English, with the commoner spellings of early printed books."""

from wordtide.languages.definition import Language, words

ENGLISH = Language(
    code="en",
    name="English",
    inflects=False,
    aliases=words("eng"),
    spelt_numbers=r"two|three|twelve|twelfth|third|five|fifth|eighth"
    r"|(four|six|seven|eight|nine?|ten|eleven)(th)?"
    r"|(thir|four|fif|six|seven|eigh|nine)teen(th)?|(twen|thir|for|fif|six|seven|eigh|nine)t(y|ieth)(-\w+)?"
    r"|(hundred|thousand|million|billion|trillion)(th)?",
    old_spellings=(
        ("vv", "w"),
        ("^v([^aeiouy])", "u${1}"),
        ("([aeio])u([aeio])", "${1}v${2}"),
        ("ick$", "ic"),
        ("ie$", "y"),
        ("(ful|al)l$", "${1}"),
        ("nesse$", "ness"),
        ("'d$", "ed"),
        ("^shew", "show"),
        ("xion", "ction"),
    ),
    abbreviations=words(
        "mr mrs ms messrs dr prof st rev hon gen col capt lt maj sgt gov sen rep jr sr vol ch pp fig cf viz "
        "vs e.g i.e u.s u.k u.n h.e jan feb aug sept oct nov dec"
    ),
    imprint_places=(
        *("London", "New York", "New-York", "Boston", "Philadelphia", "Chicago", "Washington", "Oxford"),
        *("Cambridge", "Edinburgh", "Glasgow", "Dublin", "Toronto"),
    ),
    conjunctions=words("and or to"),
    content_words=words(
        "area areas bill call case cases cell click computer copy face fact facts fire free goods group "
        "groups home index information interest interests invention line man member members men microsoft "
        "net number numbers order page pages place places point points problem problems research room rooms "
        "site state states system test text web website words work works world year years youth"
    ),
)
