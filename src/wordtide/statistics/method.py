"""Every value that tunes the test of change. docs/method.md says why each was chosen, and how much it matters."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class View:
    """One way to read the words around a use."""

    window: int
    reach: float
    """A word counts half when this many stand between it and the use."""
    common: float
    """A word that makes up this share of the text counts half."""
    whiten: float
    """From 0, which keeps the spread of the vectors, to 1, which makes it the same in every direction."""
    edge: int
    """Extra dimensions for the word just before the use, and as many for the word just after."""
    crosses: bool
    """Whether the window runs past the ends of sentences where the periods put those differently."""


@dataclass(frozen=True, kw_only=True)
class Method:
    subject: View = View(window=20, reach=5, common=0.0001, whiten=0.5, edge=0, crosses=False)
    """What a use is about. It gives the size of a change."""
    wording: View = View(window=5, reach=2, common=0.003, whiten=1, edge=32, crosses=True)
    """Exactly what company a use keeps, and in what order. Authors differ less in this, so it gives the test."""
    sentence_ratio: float = 1.15
    """The periods put the ends of sentences differently if the mean length of one differs by this much."""
    edge_weight: float = 1.5
    habitual: float = 0.1
    """A word that stands by this share of the uses counts half, so that a set phrase is not a new meaning."""

    repeat: int = 7
    """Uses that share a run of this many words are one piece of evidence."""

    fewest_units: int = 3
    """On each side. With fewer, one book decides."""
    ample_units: int = 30
    """A word with fewer on both sides together gets a smaller part of the false discovery rate."""
    most_units: int = 100
    promising: float = 0.2
    most_units_again: int = 250
    """A word whose p is `promising` on `most_units` is tested again on so many."""
    read_for_a_unit: int = 8
    """Over all the periods of a series, this many times `most_units` are read, from which the sides are drawn."""
    uses_of_a_unit: int = 16
    """How many uses speak for one unit in the test."""
    uses_of_a_side: int = 400
    """About how many uses are read on each side for the size."""

    faint: float = 0.005
    """Added to the squared length of a word's mean context, which can be near zero."""
    steadying: float = 0.05
    """Over the number of units, this joins the divisor of the score, which few units can leave near zero."""
    narrow: float = 0.05
    """A move counts half if the sides still have this much company in common, as a product of mean contexts."""
    background_uses: int = 10_000
    """How many uses of any word show a period's general subject matter."""
    trifle: float = 0.01
    least_cosine: float = 0.1
    """A finding's score is at least `trifle`, and its plain cosine distance at least this."""
    least_distance: float = 0.012
    """The least squared move in the test's own view. A very common word's tiny move is sure, and large for it."""
    wording_in_order: float = 0.25
    uses_in_order: float = 0.05
    """Beside the cosine distance, these weigh the test's own move and the log of the uses in the order of findings."""

    variation: float = 0.4
    """Drift differs from word to word. Its standard deviation is taken as this share of its typical size."""
    least_drift: float = 0.025
    """Drift is never taken as less than this share of the squared length of a word's mean context."""
    ridge: float = 0.3
    furthest: float = 2.0
    """A word is excused at most this many times the move that is predicted for it."""
    band: int = 300
    """How many words it takes to learn a pattern of drift."""
    most_bands: int = 6
    fewest_peers: int = 20
    most_peers: int = 40_000
    """Drift is learnt from so many words: half are the commonest, and half are spread over the rest."""

    rarer: float = 20
    """How many times rarer a new or lost word must be on its scarce side."""
    established: int = 20
    """A word that this many units use on its scarce side is not absent there, however much it grew."""
    familiar: float = 0.25
    """A unit knows a word if it uses it at this share of its overall rate."""

    main_form: float = 0.75
    """A word's forms are also tested together, unless one has more than this share of their uses."""

    most_searched: int = 20_000
    """How many of a word's uses are searched for phrases, names and passages."""
    phrase_reach: int = 7
    """How many words on each side of a use can belong to its phrase."""
    spelt_words: int = 200_000
    """Other spellings, forms and halves of a word are looked for among so many of the commonest words."""
    suspect_share: float = 0.15
    """A phrase, name or passage is suspected if it makes up this share of a word's uses on a side."""
    left_if_lost: float = 0.6
    mostly: float = 0.4
    """A suspect accounts for a finding that fails without it, if it is `mostly` there or leaves so much of the move."""
    left_if_found: float = 0.3
    """A suspect that leaves no more than this of the move accounts for it, even if the rest is a finding."""
    length_ratio: float = 2
    """From here on, the length of the sides' texts is a suspect."""
    resemblance: float = 1.5
    """Rows belong together if they resemble each other this many times more than others do."""
    same_company: float = 0.65
    """From this cosine of their mean contexts, two words that are spelt nearly alike are one."""
    confusion_words: int = 4
    """So many such words show that the text confuses two letters."""
    like_company: float = 0.25
    """The least cosine of two words that differ only by those confusions."""
    misread_share: float = 0.02
    """A word is an artefact if this share of its uses must be misreadings of another word."""
    nearly: float = 0.02
    most_nearly: int = 25
    """An encoder also reads up to so many words that are no findings, but whose p is `nearly` enough."""
    most_read: int = 100
    """How many words an encoder reads in all."""

    most_followed: int = 100_000
    """How many uses of a word a timeline or an axis reads."""
    timeline_peers: int = 1000
    """How many other words a timeline measures to learn the drift."""
    peer_uses: int = 30
    turn_level: float = 0.01
    """The largest p of a change point, after paying for the search."""


METHOD = Method()
