"""What a question to a study can draw on. A function that needs only one of the parts takes that part."""

from dataclasses import replace
from functools import partial

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.periods import Periods
from wordtide.corpus.texts import Texts
from wordtide.embed.models import Models
from wordtide.jobs import Executor
from wordtide.jobs.sharing import Mapper, map_jobs
from wordtide.settings import Plan
from wordtide.statistics.method import METHOD


class Inquiry:
    def __init__(self, corpus: Corpus, plan: Plan, executor: Executor) -> None:
        self.corpus, self.plan, self.executor = corpus, plan, executor
        self.texts = Texts(corpus, plan)
        self.periods = Periods(self.texts)
        self.models = Models(self.texts, executor)
        # Each result names its own periods. Every other setting is in every key.
        self.results = corpus.cache.given(replace(plan, periods=(), every=None), METHOD)

    def mapper(self, description: str) -> Mapper:
        """Like `map`, on all the cores or on the cluster."""
        return partial(map_jobs, self.executor, self.corpus.folder, description)
