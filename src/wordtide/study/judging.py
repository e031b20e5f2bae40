"""Study's method for the user's own verdicts."""

from os import PathLike

import polars as pl

from wordtide.corpus.judgements import Judgement, judgements, record
from wordtide.corpus.opening import existing
from wordtide.corpus.queries import Asked
from wordtide.errors import SettingError, some_of
from wordtide.present.result import Result
from wordtide.present.rows import Row
from wordtide.read.lists import names_a_file
from wordtide.study.base import Location, StudyBase, Word, queries


class JudgementRow(Row):
    word: str
    judged: str | None
    note: str | None


class JudgingMethods(StudyBase):
    def judge(
        self, word: Word | Location | None = None, verdict: str | None = None, note: str | None = None
    ) -> Result[JudgementRow]:
        """Record your own verdict on a word, which `changes` then shows as `judged`. With no word, list them all.

        Parameters
        ----------
        word : a word; or, with no verdict or note, the file of a filled-in `review` sheet
        verdict : any text, such as "real" or "not real". An empty one takes the verdict back
        note : your reasons. An earlier note stays unless another, or an empty one, is given

        >>> study.judge("mouse", verdict="real", note="From the animal to the device.")
        """
        folder, is_stated = existing(self.folder), verdict is not None or note is not None
        if word is None:
            if is_stated:
                raise SettingError("No word was given to judge. Name one.")
            table = judgements(folder)
            return Result("judgements", table, [] if len(table) else ["No word has been judged yet."])
        if is_stated:
            given = {
                queries(word if not isinstance(word, PathLike) else str(word))[0]: Judgement(verdict, note)
            }
        elif isinstance(word, PathLike) or (isinstance(word, str) and names_a_file(word)):
            from wordtide.read.tables.verdicts import read_verdicts

            given = {typed: Judgement(*parts) for typed, *parts in read_verdicts(word)}
        else:
            raise SettingError(f'Say what you make of "{word}" with --verdict, such as real or "not real".')
        known = set(judgements(folder)["word"])
        by_word = {self._one_word(typed, known): judgement for typed, judgement in given.items()}
        record(folder, by_word)
        return Result("judgements", judgements(folder).filter(pl.col("word").is_in(list(by_word))))

    def _one_word(self, typed: Asked, known: set[str]) -> str:
        """A word that was judged once can be judged again after it has left the texts."""
        if str(typed) in known:
            return str(typed)
        words, _ = self.inquiry.texts.words([typed])
        if len(words) > 1:
            raise SettingError(
                f'"{typed}" matches several words, such as {some_of(words)}. Judge one at a time.'
            )
        return words[0]
