"""Learn which letters a font's symbols stand for, from a book's words and a word list."""

from collections import Counter, defaultdict
from itertools import product
from math import prod

import numpy as np

from wordtide.clean.speller import Kind, Speller, strip_accents, trigram_counts

Votes = dict[tuple[str, str], float]
Table = dict[str, str]
"""For each symbol seen, the letters that it may stand for, likeliest first."""

MAX_SYMBOLS = 48
MAX_READINGS = 4_096
MAX_FIXED = 200
LONGEST_COMMON = 6
COMMON_WEIGHT = 30


class Decoder(dict[str, str]):
    """Reads words through a table. Several letters may share a symbol, so the word list chooses."""

    def __init__(self, table: Table, speller: Speller) -> None:
        self.table, self.speller = table, speller
        self.likeliest = str.maketrans({seen: letters[0] for seen, letters in table.items()})
        self.changing = {seen for seen, letters in table.items() if letters != seen}
        self._doubtful = {seen for seen, letters in table.items() if len(letters) > 1}

    def __missing__(self, word: str) -> str:
        reading = self[word] = self._read(word)
        return reading

    def _read(self, word: str) -> str:
        best = word.translate(self.likeliest)
        speller = self.speller
        if self._doubtful.isdisjoint(word) or (len(word) > LONGEST_COMMON and best in speller.words):
            return best
        choices = list(map(self.table.get, word, word))
        if prod(map(len, choices)) <= MAX_READINGS:
            readings = list(map("".join, product(*map(str.lower, choices))))
            for listed in (speller.language.common_words, speller.words, speller.unaccented):
                if found := next(filter(listed.__contains__, readings), None):
                    return _cased_like(best, found)
            older = not speller.older_letters.isdisjoint(word)
            if older and (found := next(filter(speller.lists, readings), None)):
                return _cased_like(best, found)
        return _cased_like(best, self._guess([letters.lower() for letters in choices]))

    def _guess(self, choices: list[str]) -> str:
        """Read an unlisted word as far as some listed word begins so, and the rest by its runs of letters."""
        speller, stems = self.speller, [""]
        for letters in choices:
            longer = [stem + new for stem in stems for new in letters if speller.begins(stem + new)]
            if not longer:
                break
            stems = longer
        # The last letters of a stem, and a short one, match by chance.
        stem = stems[0][:-1] if len(stems[0]) > 5 else ""
        spelling = f"  {stem}{''.join(letters[0] for letters in choices[len(stem) :])}  "
        for place, letters in enumerate(choices[len(stem) :], 2 + len(stem)):
            if len(letters) > 1:
                new = speller.likeliest(letters, spelling[place - 2 : place + 3])
                spelling = spelling[:place] + new + spelling[place + 1 :]
        return spelling[2:-2]


def _cased_like(model: str, word: str) -> str:
    if model.islower():
        return word
    return "".join([new.upper() if old.isupper() else new for old, new in zip(model, word, strict=False)])


def learn_small_letters(words: list[str], speller: Speller) -> Decoder:
    return Decoder(_match_trigrams(words, speller), speller)


def refine(decoder: Decoder, words: list[str]) -> Decoder:
    # Most words that are nearly right are only unlisted, so a letter needs more than a stray vote.
    return Decoder(_table(_votes(decoder, words), least=2, floor=0.02), decoder.speller)


def learn_capitals(decoder: Decoder, words: list[str]) -> Decoder:
    """Add the capitals to a table of small letters. A font swaps them in a way of their own."""
    capitals = strip_accents(decoder.speller.alphabet).upper()

    def extended(votes: Votes) -> Decoder:
        table = _table(votes, least=2.2, floor=0.15)
        # A capital that no other symbol shows may still show itself.
        shown = "".join(table.values())
        table |= {
            seen: letters + seen for seen, letters in table.items() if seen in capitals and seen not in shown
        }
        return Decoder(table | decoder.table, decoder.speller)

    votes = _initial_votes(decoder, [word for word in words if word[0] not in decoder.table])
    # Some capitals hardly ever begin a word.
    shouted = [word for word in words if len(word) > 3 and word.isupper()]
    for (symbol, letter), count in _votes(extended(votes), shouted[:: 1 + len(shouted) // 150]).items():
        votes[symbol, letter.upper()] += count
    return extended(votes)


def _votes(decoder: Decoder, words: list[str]) -> Votes:
    """Count the letters of known readings, and of readings that one change makes known."""
    speller = decoder.speller
    known = [word for word in words if speller.lists(decoder[word]) and len(decoder[word]) == len(word)]
    pairs = zip("".join(known), "".join(map(decoder.__getitem__, known)), strict=True)
    votes: Votes = defaultdict(float, Counter(pairs))
    unknown = [word for word in words if len(word) > 3 and not speller.lists(decoder[word])]
    for word in unknown[:MAX_FIXED]:
        listed = (speller.unaccented if word.isupper() else None) or speller.words
        reading = decoder[word].lower()
        # Another ending is more often an unlisted form than a swap.
        fixes = [
            (place, new)
            for place in range(len(word) - 2)
            for new in _fillers(reading[:place], reading[place + 1 :], speller.alphabet, listed)
        ]
        for place, new in fixes:
            votes[word[place], new] += 1 / len(fixes)
    return votes


def _initial_votes(decoder: Decoder, words: list[str]) -> Votes:
    """Share out each capitalised word among the initials that would make it known."""
    speller = decoder.speller
    options = defaultdict(list)
    for word in words:
        rest = decoder[word[1:]]
        if (plain := word[1:].translate(decoder.likeliest)) in speller.common_endings:
            rest = plain
        if not rest.islower():
            continue
        fits = _fillers("", rest, speller.alphabet, speller.words)
        if (own := word[0].lower()) not in fits and speller[own + rest] == Kind.KNOWN:
            # Right but for its accents: it needs no other initial.
            fits = [own]
        common = speller.language.common_words
        if fits:
            options[word[0]].append(
                {new.upper(): COMMON_WEIGHT if new + rest in common else 1 for new in fits}
            )
    votes: Votes = defaultdict(float)
    for symbol, cases in options.items():
        odds = {letter: 1.0 + (letter == symbol) for case in cases for letter in case}
        for _ in range(6):
            counts = dict.fromkeys(odds, 1e-9)
            for case in cases:
                total = sum([odds[letter] * weight for letter, weight in case.items()])
                for letter, weight in case.items():
                    counts[letter] += odds[letter] * weight / total * min(weight, 2)
            odds = counts
        # A symbol that is no letter of the language must stand for one, so less evidence will do.
        trust = 1 if strip_accents(symbol).lower() in speller.alphabet else 2
        votes.update(((symbol, letter), trust * count) for letter, count in odds.items())
    return votes


def _fillers(before: str, after: str, alphabet: str, listed: frozenset[str]) -> list[str]:
    return [new for new in alphabet[1:] if f"{before}{new}{after}" in listed]


def _match_trigrams(words: list[str], speller: Speller) -> Table:
    """Find by expectation maximisation how the word list's runs of letters best give the book's."""
    symbols = " " + "".join(symbol for symbol, _ in Counter("".join(words)).most_common(MAX_SYMBOLS))
    seen = trigram_counts(words, symbols)
    true = speller.trigrams / speller.trigrams.sum() + np.float32(1e-8)
    # shown[t, s] is the chance that letter t is shown as symbol s. Only the space is certain.
    shown = np.array([[1 + 3 * (t == s) for s in symbols] for t in speller.alphabet], np.float32)
    shown[0, 1:] = shown[1:, 0] = 0
    # Pairs of letters are far cheaper than triples, and come close.
    true_pairs, seen_pairs = true.sum(0), seen.sum(0)
    true_pairs[0], seen_pairs[0] = true[0].sum(1), seen[0].sum(1)
    for _ in range(60):
        shown /= shown.sum(1, keepdims=True)
        ratio = seen_pairs / (shown.T @ true_pairs @ shown + 1e-12)
        shown = shown * (true_pairs @ shown @ ratio.T + true_pairs.T @ shown @ ratio) + 1e-6
    shown += 0.01 * shown.sum(1, keepdims=True) / len(symbols)
    shown[0, 1:] = shown[1:, 0] = 0
    for _ in range(25):
        shown /= shown.sum(1, keepdims=True)
        last = true @ shown
        last_two = (shown.T @ last).reshape(len(true), -1)
        ratio = seen.reshape(len(symbols), -1) / (shown.T @ last_two + 1e-12)
        back = (shown @ ratio).reshape(len(true), len(symbols), len(symbols))
        middle = (last @ back.transpose(0, 2, 1)).sum(0)
        final = true.reshape(-1, len(true)).T @ (shown @ back).reshape(-1, len(symbols))
        shown = shown * (last_two @ ratio.T + middle + final) + 1e-6
    counts = {
        (symbols[s], speller.alphabet[t]): float(shown[t, s]) for t, s in np.argwhere(shown > 1) if s and t
    }
    return _table(counts, least=1.5, floor=0.15)


def _table(votes: Votes, *, least: float, floor: float) -> Table:
    """A font shows each letter in one way, so a way that accounts for little of a letter is noise."""
    of_symbol: dict[str, float] = defaultdict(float)
    of_letter: dict[str, float] = defaultdict(float)
    for (symbol, letter), count in votes.items():
        of_symbol[symbol] += count
        of_letter[letter] += count
    table: Table = {}
    for (symbol, letter), count in sorted(votes.items(), key=lambda item: -item[1]):
        usual = count >= (0.3 if symbol in table else 0.0 if symbol == letter else 0.1) * of_letter[letter]
        if usual and count >= max(least, floor * of_symbol[symbol]):
            table[symbol] = table.get(symbol, "") + letter
    return table
