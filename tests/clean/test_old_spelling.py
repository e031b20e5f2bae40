"""Old and informal writing is used as it stands: it is not garbled, not foreign and not repaired."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide.clean.speller import speller_for
from wordtide.corpus.corpus import Corpus
from wordtide.languages import language_for

# All invented, in the manner of each period.
WRITINGS = {
    "Middle English": (
        "en",
        "Þe kniȝt rood þurȝ þe wode al þat niȝt, and þouȝte on þe ladyes wordes þat sche hadde seyd vnto hym. "
        "Whanne þe sonne was vp, he sauȝ a ȝong scheepherde sittynge bisyde þe watir wiþ hise houndis. "
        "Þanne axide he whiþer þe weie ȝede, and þe child answeride þat he wiste nouȝt þerof. "
        "Ȝit schulde no man haue wondir þouȝ hys herte weren heuy, for he hadde neiþer eten ne drunke. "
        "Ech wiȝt þat dwelliþ in þilke cuntree knowiþ wel ynouȝ hou myche sorwe þer haþ ben siþen.",
    ),
    "Scots": (
        "en",
        "I wisnae gaun oot the nicht, but ma auld freen cam chappin at the door an widnae tak naw. "
        "We gaed doon the brae thegither, an aw the weans were greetin ower a wee deid speug. "
        "Dinnae fash yersel, quo he, for whit's fur ye'll no go by ye, an the kirk is aye open. "
        "It wis gey dreich an cauld, sae we bided ben the hoose wi a muckle dram until the morn. "
        "Naebody kens whaur the siller went, an I doot we'll ever hear ocht mair aboot it noo.",
    ),
    "tweets": (
        "en",
        "omgggg 😂😂 dat wuz sooo gr8 lmaooo @xX_jay_Xx u kno wat i mean bruhhh #tbt #nofilter. "
        "ngl tbh idk wtf he b doin rn smh fr fr no cap 💀 imma hmu l8r k thx byeee~. "
        "yasss qweeen ur fit iz 🔥🔥 ilysm bby xoxo pls dm meee rn ffs. "
        "cant evn rn, dis ppl r cray af n im jus chillin w my bff lolol brb gtg ttyl. "
        "wyd 2nite?? nvm lmk whn ur thr cuz im sooo ded hahahaha jk jk 🙃 #mood. "
        "ugh srsly y tf iz da bus l8 agn, fml, gna b mad l8 4 wrk n my boss iz gonna flipppp.",
    ),
    "pre-reform Russian": (
        "ru",
        "Зимою мы ѣздили къ дѣду въ имѣніе, гдѣ на рѣкѣ стояла ветхая мельница и бѣлѣлъ снѣгъ. "
        "Онъ встрѣчалъ насъ въ сѣняхъ со свѣчою и всегда спрашивалъ о здоровьѣ тетушки Ѳеодосіи. "
        "Послѣ обѣда сосѣди пѣли пѣсни, а дѣвушки смѣялись и глядѣли въ замерзшія окна. "
        "Мнѣ хотѣлось вѣрить, что эти свѣтлыя мгновенія не имѣютъ конца и что всѣ мы безсмертны. "
        "Лѣсъ темнѣлъ, вѣтеръ шумѣлъ въ вѣтвяхъ, и гдѣ-то далеко звенѣлъ колокольчикъ уѣзднаго лѣкаря.",
    ),
    "old Swedish": (
        "sv",
        "Thet hafwer sigh tildragit, at en gammul qwinna ifrå Upsala kom gåendes til wår stadh om afftonen. "
        "Hon sadhe, at hennes man war dödh vthi krijget och at ingen wille gifwa henne någhot brödh. "
        "Efter hvad vi hafva hört, blef hon af presten väl emottagen och fick sofva der öfver natten. "
        "Hwar och en som thetta läser, skal weta huru swårt thet är at lefwa vthan hws och hem. "
        "Derföre hafva ständerna beslutit, att hvarje socken skall gifva sina fattiga hvad de behöfva.",
    ),
    "early German": (
        "de",
        "Es ist auff eyn zeyt eyn armer Bawer gewest, der hette nit mehr dann zwo Küh vnd eyn kleyn Hauß. "
        "Da kam seyn Nachbawr zu jhm vnd sprach, er solt jhm vmb Gottes willen etwas leyhen. "
        "Der Bawer aber wolt es nit thun, dieweyl er selbs keyn Gelt vnd vil Kinder hette. "
        "Darumb seyndt sie beyde vor den Rath gangen, auff daß jhnen eyn Vrtheyl gesprochen wurd. "
        "Vnd also hat sich der Streyt geendet, wie man noch heut inn vnserm Dorff erzehlen thut.",
    ),
    "Katharevousa": (
        "el",
        "Ἡ κυβέρνησις ἀπεφάσισε χθὲς ὅπως ἀνεγερθῇ ἐν τῇ πόλει ἡμῶν νέον διδακτήριον διὰ τοὺς παῖδας. "
        "Οἱ κάτοικοι, οἵτινες ἀπὸ πολλοῦ ἀνέμενον τὴν εἴδησιν ταύτην, συνῆλθον εἰς τὴν πλατεῖαν. "
        "Ὁ δήμαρχος ἐξεφώνησε λόγον περὶ τῆς ἀξίας τῶν γραμμάτων καὶ ηὐχαρίστησε τοὺς δωρητάς. "
        "Αἱ ἐργασίαι θέλουσιν ἀρχίσει ἅμα τῇ λήξει τοῦ χειμῶνος, ἐφ᾽ ὅσον ἐπαρκέσωσι τὰ χρήματα. "
        "Οὐδεὶς ἀμφιβάλλει ὅτι τὸ ἔργον ἔσται ὠφελιμώτατον εἰς ἅπασαν τὴν ἐπαρχίαν καὶ τὰς πέριξ κώμας.",
    ),
}
# Regular differences from today's spelling, which are what a search for swapped letters could take for one.
RESPELLINGS = {
    "en": [("th", "þ"), ("gh", "ȝ"), ("i", "y"), ("v", "u"), ("w", "ƿ"), ("c", "k"), ("s", "z"), ("ae", "æ")],
    "ru": [("е", "ѣ"), ("и", "і"), ("ф", "ѳ"), ("я", "ѧ"), ("у", "ꙋ"), (r"(?<=[бвдклмнрст])\b", "ъ")],
    "el": [("ω", "ο"), ("ώ", "ό"), ("η", "ι"), ("ή", "ί")],
    "hy": [("ե", "է"), ("ո", "օ"), ("վ", "ւ"), (r"(?<=ա)\b", "յ")],
}


@pytest.mark.parametrize("name", WRITINGS)
def test_it_is_used_whole_as_a_text_and_as_short_rows(study, name):
    code, text = WRITINGS[name]
    texts = [text, *re.split(r"(?<=\.) ", text)]
    study.add([{"id": str(n), "text": each} for n, each in enumerate(texts)], language=code)
    corpus = Corpus(study.folder)
    assert corpus.catalogue.select("verdict", "language", "repairs").unique().rows() == [
        ("sound", code, None)
    ]
    assert [study.text(str(n)) for n in range(len(texts))] == texts
    assert corpus.marks.table.filter(mark="foreign").is_empty()


@pytest.mark.parametrize("code", RESPELLINGS)
@settings(max_examples=8)
@given(data=st.data())
def test_no_repair_alters_a_regular_old_spelling(cleaned, code, data):
    speller = speller_for(language_for(code))
    chance = random.Random(data.draw(st.integers(0, 1000)))
    common = sorted(
        word for word in speller.language.common_words or speller.stop_words if word in speller.words
    )
    listed = [word for word in speller._in_order[:-1:97] if set(word) <= set(speller.alphabet[1:])]
    text = ".\n".join(" ".join(chance.choice((common, listed)[n % 2]) for n in range(10)) for _ in range(150))
    for modern, old in data.draw(st.lists(st.sampled_from(RESPELLINGS[code]), min_size=1, unique=True)):
        text = re.sub(modern, old, text)
    result = cleaned(text, code)
    assert (result.verdict, result.repairs, result.text) == ("sound", (), text)


def test_a_cipher_that_is_not_undone_is_still_garbled(cleaned, prose):
    cipher = str.maketrans("etaoinshrdlu", "qXzjkvwx}gfb")
    assert cleaned(prose("en", 40).translate(cipher), repair=False).verdict == "garbled"
