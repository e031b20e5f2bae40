"""The names of the months, in lower case and without accents."""

from functools import lru_cache

_NAMES = (
    "january januari januarius januarii ianuarius ianuarii janner janvier enero gennaio janeiro "
    "ιανουαριου ιανουαριος января январь stycznia styczen ledna leden tammikuuta",
    "february februari februarius februarii fevrier febrero febbraio fevereiro "
    "φεβρουαριου φεβρουαριος февраля февраль lutego luty unora helmikuuta",
    "march marz maerz mars marts maart mrt martius martii marzo marco "
    "μαρτιου μαρτιος марта marca marzec brezna brezen maaliskuuta",
    "april aprilis aprile avril abril απριλιου απριλιος апреля апрель kwietnia kwiecien dubna duben huhtikuuta",
    "may maji maius maii mei mayo maggio maio μαιου μαιος мая маи maja kvetna kveten toukokuuta",
    "june junius junii iunius iunii juin junio giugno junho "
    "ιουνιου ιουνιος июня июнь czerwca czerwiec cervna cerven kesakuuta",
    "july julius julii iulius iulii juillet julio luglio julho "
    "ιουλιου ιουλιος июля июль lipca lipiec cervence cervenec heinakuuta",
    "august augusti augustus aout agosto αυγουστου αυγουστος августа sierpnia sierpien srpna srpen elokuuta",
    "september septembris septembre septiembre settembre setembro "
    "σεπτεμβριου σεπτεμβριος сентября сентябрь wrzesnia wrzesien zari syyskuuta",
    "october oktober octobris octobre octubre ottobre outubro "
    "οκτωβριου οκτωβριος октября октябрь pazdziernika rijna rijen lokakuuta",
    "november novembris novembre noviembre novembro νοεμβριου νοεμβριος ноября ноябрь listopada listopadu marraskuuta",
    "december dezember desember decembris decembre diciembre dicembre dezembro "
    "δεκεμβριου δεκεμβριος декабря декабрь grudnia grudzien prosince prosinec joulukuuta",
)
_MONTHS = {name: number for number, names in enumerate(_NAMES, 1) for name in names.split()}


@lru_cache(maxsize=4096)
def month_named(word: str) -> int | None:
    """By its name, or by three or more of its first letters where they fit no other month."""
    if word in _MONTHS or word == "mar":
        return _MONTHS.get(word, 3)
    fitting = {number for name, number in _MONTHS.items() if name.startswith(word)}
    return fitting.pop() if len(fitting) == 1 and len(word) >= 3 else None
