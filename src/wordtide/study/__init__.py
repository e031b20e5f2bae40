"""Study, the one public object."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, Unpack

from wordtide.analysis.changes.ranking import DEFAULT_MEASURE, Listing, changes
from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.vectors.export import in_one_space
from wordtide.analysis.vectors.training import train_periods
from wordtide.arguments import public, public_methods
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.opening import editing, existing
from wordtide.corpus.periods import Period
from wordtide.corpus.queries import Asked, Term
from wordtide.embed.vectors import Vectors
from wordtide.options import AddOptions, AnalyseOptions, TrainOptions, plan_from
from wordtide.present.destination import file_to_write
from wordtide.present.result import Result
from wordtide.present.rows import ChangeRow, PeriodRow
from wordtide.read.lists import listed, paired, words_or_file
from wordtide.settings import Kind, Why
from wordtide.study.base import (
    Count,
    Location,
    Selection,
    Selections,
    Words,
    chosen,
    flat,
    labels,
    queries,
)
from wordtide.study.controls import ControlMethods
from wordtide.study.following import FollowingMethods
from wordtide.study.judging import JudgingMethods
from wordtide.study.overlap import asking_again
from wordtide.study.papers import PaperMethods
from wordtide.study.senses import SenseMethods
from wordtide.study.texts import TextMethods
from wordtide.study.viewing import ViewingMethods
from wordtide.study.words import WordMethods

__all__ = ["Period", "Study", "Term"]


@public_methods
@asking_again
class Study(
    TextMethods,
    WordMethods,
    FollowingMethods,
    ControlMethods,
    PaperMethods,
    SenseMethods,
    JudgingMethods,
    ViewingMethods,
):
    """A folder of dated texts, and of everything worked out from them. `add` creates it.

    A selection is years ("1980-1999", "1946-", "1990s", 1885 or (1900, 1948)), a group ("party=Labour"),
    "all", or several of those joined by commas. A wrong argument raises a `WordtideError`.

    Parameters
    ----------
    folder : where the study is kept
    jobs : how many cores to use, all by default. It never changes a result
    cluster : the address of a Dask scheduler whose workers see the same folders

    >>> study = Study("speeches")
    """

    @classmethod
    @public
    def demo(cls, folder: Location = "wordtide-demo", *, jobs: int | None = None) -> "Study":
        """A study of the State of the Union addresses, 1790-1899 against 1946 on, made in `folder` on `jobs` cores.

        >>> Study.demo().changes()
        """
        from wordtide.corpus import demo

        study = cls(folder, jobs=jobs)
        study.add(demo.addresses(), language="en")
        study._train(None, {"periods": demo.PERIODS}, with_pooled=True)
        return study

    def train(self, *, recipe: str | None = None, **options: Unpack[TrainOptions]) -> Result[PeriodRow]:
        """Train each period's vectors, and remember the periods and settings for later calls.

        Parameters
        ----------
        recipe : a named set of settings: "barzokas", "tahmasebi" or "default"
        periods : selections, or `every`: a number of years, "quarter", "month" or "week". Chosen unless given
        options : such as `lemmas`, `dim` and `seed`. `wordtide train --help` describes them all

        >>> study.train(periods=[(1900, 1949), (1950, 1999)])
        """
        return self._train(recipe, dict(options), with_pooled=False)

    def _train(self, recipe: str | None, options: dict[str, Any], *, with_pooled: bool) -> Result[PeriodRow]:
        if "periods" in options:
            options["periods"] = tuple(dict.fromkeys(labels(options["periods"])))
        if "within" in options:
            options["within"] = ",".join(labels(options["within"]))
        if "phrases" in options:
            options["phrases"] = tuple(listed(options["phrases"]))
        if "merge" in options:
            options["merges"] = tuple(paired(options["merge"]))
        with editing(existing(self.folder)) as manifest:
            plan = plan_from(manifest.plan, recipe, options)
            answer = train_periods(
                Inquiry(Corpus(self.folder, manifest), plan, self.executor), with_pooled=with_pooled
            )
            replace(manifest, plan=plan).save(self.folder)
        return Result("periods", *answer)

    def changes(
        self,
        *selections: Selections,
        periods: Selections = None,
        top: Count | None = None,
        all: bool = False,
        kind: Kind | None = None,
        why: Why | None = None,
        words: Location | Words | None = None,
        measure: str = DEFAULT_MEASURE,
        unit: str | None = None,
        control: str | Iterable[str] | None = None,
        model: Location | None = None,
        neighbours: bool = True,
    ) -> Result[ChangeRow]:
        """The words that changed. By default, the leading findings under each head.

        Parameters
        ----------
        selections, periods : the periods or groups to compare; the study's periods by default
        top : list this many words of one kind, changed or not
        all : list every scored word
        kind : "word", "name", "number", "new" or "lost"
        why : list only the words that moved for this reason, such as "phrase" or "spelling"
        words : list these words, or those in this file
        measure : "default" has a test. "procrustes", "local" and "second-order" compare the periods' vectors,
            and "apd", "prototype" and "jsd" single uses
        unit : the column whose values each get one vote; by default the author, else the document
        control : columns, or "decade", of which each side is given the same mix, so that like meets like
        model : "auto", or a Hugging Face encoder by name or folder. It tells sense from topic and fills `meaning`.
            The study remembers it, until "none" is given
        neighbours : add the neighbours gained and lost, for which each period is trained

        >>> study.changes((1900, 1948), (1950, 1998), top=10)
        """
        listing = Listing(
            top=top, all=all, kind=kind, why=why, words=_listed_words(words), neighbours=neighbours
        )
        return Result(
            "changes",
            *changes(
                self.inquiry,
                chosen(*selections) + chosen(periods),
                listing,
                measure=measure,
                unit=unit,
                controls=flat([control]),
                model=str(model) if model else None,
            ),
        )

    def vectors(self, period: Selection, aligned: bool = False) -> Vectors:
        """A period's vectors: `.words`, commonest first, and `.matrix`, a NumPy array with a row for each.

        Parameters
        ----------
        period : any selection. It is trained if need be
        aligned : turn them into the space of the study's last period, so that periods can be compared

        >>> study.vectors("1900-1949", aligned=True).matrix.shape
        """
        inquiry = self.inquiry
        series = [inquiry.periods.trainable(chosen(period)[0])]
        if aligned:
            planned = inquiry.periods.ample
            names = [each.imported or each.key for each in planned]
            own = series[0].imported or series[0].key
            series = planned[names.index(own) :] if own in names else [*series, planned[-1]]
        vectors = deque(in_one_space(inquiry.models, series), maxlen=1)[0]
        return replace(vectors, words=list(vectors.words), matrix=vectors.matrix.copy())

    def export(self, period: Selection, path: Location) -> None:
        """Write the vectors of a `period` to a `path` that ends in .vec, for word2vec's text, or in .bin.

        >>> study.export("1950-1999", "late.vec")
        """
        from wordtide.embed.files import ENDINGS, write_vectors

        target = file_to_write(path, ENDINGS)
        write_vectors(self.vectors(period), target)

    def analyse(
        self, *inputs: Any, recipe: str | None = None, **options: Unpack[AnalyseOptions]
    ) -> Result[ChangeRow]:
        """Add the `inputs`, train, find the changes and write the report. `recipe` and `options` are as for those.

        >>> Study("again").analyse("texts", language="en", periods=["1900-1949", "1950-"], epochs=1)
        """
        given: dict[str, Any] = dict(options)
        adding, training = (
            {k: v for k, v in given.items() if k in known.__annotations__}
            for known in (AddOptions, TrainOptions)
        )
        notes = (
            self.add(*inputs, recipe=recipe, **adding).facts
            + self._train(recipe, training, with_pooled=True).facts
        )
        found = self.changes()
        return Result(
            found.kind, found.frame, [*notes, *found.facts, f"The report is {self.report(senses=False)}"]
        )


def _listed_words(words: Any) -> Sequence[Asked] | None:
    """The words in a file, those typed, or terms that are already resolved."""
    if words is None:
        return None
    if isinstance(words, str | PathLike):
        return words_or_file(words)
    asked = queries(words)
    return [word for each in asked for word in ([each] if isinstance(each, Term) else words_or_file([each]))]
