"""The report's account of how it was made: a paragraph for a paper, and the commands that repeat it."""

import platform
import shlex
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import polars as pl

from wordtide import __version__
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.vectors import neighbours
from wordtide.corpus.periods import Period
from wordtide.corpus.spans import span_label
from wordtide.embed.models import adapted
from wordtide.facts import Control, Note, SecondReading, Unit, facts_in, written
from wordtide.options import flags
from wordtide.present.terminal import cell
from wordtide.settings import LEVEL, Training
from wordtide.statistics.method import METHOD

_MODELS = {"skipgram": "skip-gram", "cbow": "continuous bag-of-words", "ppmi": "PPMI-SVD"}
_MOST_PERIODS_NAMED = 6


def paragraph(inquiry: Inquiry, periods: Sequence[Period], notes: Sequence[Note]) -> str:
    corpus, plan = inquiry.corpus, inquiry.plan
    libraries = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "Numba", "Polars"))
    documents = pl.concat(period.documents for period in periods).unique("id")
    aside, outside = len(corpus.catalogue) - len(corpus.used), len(corpus.used) - len(documents)
    sentences = [
        f"We analysed {len(documents):,} documents ({documents['tokens'].sum():,} tokens) with Wordtide",
        f"{__version__} (Python {platform.python_version()}, {libraries}; seed {plan.training.seed}).",
        f"A further {aside:,} were set aside." if aside else "",
        f"Another {outside:,} lay outside the comparison." if outside else "",
        _compared(periods),
        *written(facts_in(notes, Control)),
        _wording(inquiry),
        _vectors(plan.training, periods),
        _neighbours(plan.training, periods),
        "Reprinted passages were read once, and notices and long passages in other languages not at all.",
        "To measure change, each use of a word was represented by the weighted mean vector of the words",
        "around it, taken from one model of the pooled text, and uses were averaged within each unit.",
        f"Uses that share a run of {METHOD.repeat} words counted once.",
        *written(facts_in(notes, Unit)),
        "The size of a change is the distance between the two sides' mean contexts, corrected for sampling",
        "noise and given with a 95% interval, which lies above zero for every finding.",
        "Periods were compared by the two-sample statistic of Chen and Qin (2010), against both its",
        "distribution over reassignments of the units and an empirical null (Efron 2004) for the drift of",
        f"the whole vocabulary, at a false-discovery rate of {LEVEL:.0%} (Benjamini and Hochberg 1995),",
        "with less weight for words that few use.",
        "Each finding was tested again without the uses that a passage, another language, a spelling, the",
        "length of the texts, a phrase or a name might account for. The first four make it an artefact.",
        *written(facts_in(notes, SecondReading)),
    ]
    return " ".join(filter(None, sentences))


def _compared(periods: Sequence[Period]) -> str:
    if len(periods) > _MOST_PERIODS_NAMED:
        named = f"{len(periods)} periods from {periods[0].label} to {periods[-1].label}"
    else:
        *others, last = (f"{p.label} ({len(p.documents):,} documents, {p.tokens:,} tokens)" for p in periods)
        named = f"{', '.join(others)} and {last}"
    return f"We compared {named}" + (", testing each word where it turned most." if len(periods) > 2 else ".")


def _wording(inquiry: Inquiry) -> str:
    wording, as_is = inquiry.plan.wording, inquiry.corpus.manifest.intake.as_is
    steps = {
        "taken as already tokenised": as_is,
        "tokenised and lower-cased": not as_is,
        "lemmatised": wording.lemmas,
        "modernised in spelling": wording.modernise,
        "cleared of stop words": wording.drop_stop_words,
        f"searched for {len(wording.phrases):,} phrases to treat as words": wording.phrases,
        f"normalised by {len(wording.merges):,} merges of spellings": wording.merges,
    }
    return f"The text was {', then '.join(step for step, taken in steps.items() if taken)}."


def _vectors(training: Training, periods: Sequence[Period]) -> str:
    def extent(setting: str) -> str:
        values = sorted({getattr(adapted(training, period.tokens), setting) for period in periods})
        return str(values[0]) if len(values) == 1 else f"{values[0]} to {values[-1]}"

    settings = [
        f"{training.dim} dimensions",
        f"window {training.window}",
        f"minimum count {training.min_count}",
    ]
    if training.model != "ppmi":
        if training.hierarchical:
            settings.append("hierarchical softmax")
        if training.negatives:
            settings.append(f"{training.negatives} negative samples")
        if training.maxn:
            settings.append(f"character n-grams of {training.minn} to {training.maxn}")
        settings += [f"subsampling {training.sample:g}", f"learning rate {training.rate:g}"]
        settings += [f"epochs: {extent('epochs')}", f"independent runs: {extent('replicates')}"]
    return f"We trained {_MODELS[training.model]} vectors for each period ({', '.join(settings)})."


def _neighbours(training: Training, periods: Sequence[Period]) -> str:
    actual = adapted(training, periods[0].tokens)
    text = "Neighbours are ranked by cosine similarity"
    if actual.context_weight and training.model != "ppmi":
        text = f"Each word's output vector was added to its vector with a weight of {actual.context_weight:g}. {text}"
    if actual.replicates != 1:
        text += (
            f", averaged over the runs, among the words with {neighbours.STEADY_USES} uses or more in the period "
            f"(and at least its {neighbours.FEWEST_CANDIDATES:,} commonest)"
        )
    return f"{text}."


def commands(
    inquiry: Inquiry, selections: Sequence[str], unit: str | None, controls: Sequence[str]
) -> list[str]:
    """Words in capitals stand for the reader's own files, whose paths a report never holds."""
    manifest, plan = inquiry.corpus.manifest, inquiry.plan
    tables = [f"TABLE{number}" for number in range(1, len(manifest.tables) + 1)]
    adding = [part for table in (["TABLE"] if len(tables) == 1 else tables) for part in ("--metadata", table)]
    adding += ["--date-column", manifest.date_column] if manifest.date_column else []
    adding += ["--text-column", manifest.text_column] if manifest.text_column else []
    training = flags(plan)
    if plan.wording.phrases:
        training += ["--phrases", "PHRASES"]
    if plan.wording.merges:
        training += ["--merge", "MERGES"]
    if plan.periods:
        training += ["--periods", *plan.periods]
    # With =, an id may start with a dash.
    verdicts = [
        f"--{'use' if status == 'used' else 'set-aside'}={name}"
        for name, status in manifest.overruled.items()
    ]
    verdicts += [f"--redate={name}={date}" for name, date in manifest.redated.items()]
    comparing = [*selections, "--unit", unit] if unit else selections
    controlling = [part for column in controls for part in ("--control", column)]
    model = "MODEL" if Path(manifest.encoder or "").is_absolute() else manifest.encoder
    encoder = ["--model", model] if model else []
    lines = [
        *(["add", "STUDY", *texts, *adding, *flags(manifest.intake)] for texts in _inputs(inquiry)),
        *([["documents", "STUDY", *verdicts]] if verdicts else []),
        ["train", "STUDY", *training],
        ["changes", "STUDY", *comparing, *controlling, *encoder],
        ["report", "STUDY", *comparing, *controlling],
    ]
    return [shlex.join(["wordtide", *line]) for line in lines]


def options(inquiry: Inquiry) -> list[tuple[str, str, str]]:
    """The command, name and value of every option that the study remembers, also where it is the default."""
    manifest, plan = inquiry.corpus.manifest, inquiry.plan
    adding = vars(manifest.intake) | {
        "metadata": tuple(table["name"] for table in manifest.tables.values()),
        "text_column": manifest.text_column,
        "date_column": manifest.date_column,
    }
    training = vars(plan) | vars(plan.wording) | vars(plan.training)
    training["merge"] = tuple(f"{variant} → {word}" for variant, word in training.pop("merges"))
    del training["wording"], training["training"]
    given = {"add": adding, "train": training, "changes": {"model": manifest.encoder}}
    return [
        (command, "--" + name.replace("_", "-"), _value(value))
        for command, values in given.items()
        for name, value in values.items()
    ]


def _value(value: object) -> str:
    if value is None or value == ():
        return "not given"
    if isinstance(value, tuple):
        return ", ".join(value)
    return cell(value) if isinstance(value, bool) else str(value)


def _inputs(inquiry: Inquiry) -> list[list[str]]:
    """Texts that were dated with --date need an `add` for each date."""
    catalogue = inquiry.corpus.catalogue
    dated = catalogue.filter(date_source="option").select("year_from", "year_to")
    dates = [span_label(*span) for span in sorted(dated.unique().rows())]
    inputs = [[f"TEXTS_{date}", "--date", date] for date in dates]
    return [["TEXTS"], *inputs] if len(dated) < len(catalogue) else inputs
