"""Made-up prose with words that can be misspelt: twelve subjects, each with words of falling frequency."""

import random

GLUE = ["the", "of", "and", "in", "to"]


class Prose:
    def __init__(self):
        rng = random.Random(0)
        syllables = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
        words = list(dict.fromkeys("".join(rng.choices(syllables, k=4)) for _ in range(500)))
        self.topics = [words[start : start + 30] for start in range(0, 360, 30)]

    def text(self, rng, sentences=100, topic=None, taste=False):
        """With `taste`, the writer has favourite words."""
        weights = [rng.random() ** 6 if taste else 1 / (rank + 5) for rank in range(30)]
        lines = []
        for _ in range(sentences):
            subject = rng.choice(self.topics) if topic is None else self.topics[topic]
            words = rng.choices(subject, weights, k=7) + rng.choices(GLUE, k=4)
            rng.shuffle(words)
            lines.append(" ".join(words).capitalize() + ".")
        return " ".join(lines)
