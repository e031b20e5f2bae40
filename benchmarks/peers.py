"""Train one model with gensim or fastText, as a process of its own. trainer.py runs this.

python benchmarks/peers.py gensim|fasttext TOKENS.txt OUT.vec SETTINGS_JSON

It prints the CPU seconds used up to the end of training: writing the vectors is not counted.
"""

import json
import sys
import time
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace


def write_tokens(stream, path):
    """Wordtide's own tokens, a sentence to a line, for a peer to read."""
    tokens = [stream.words[number] for number in stream.ids.tolist()]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(tokens[a:b]) + "\n" for a, b in pairwise(stream.sentence_starts) if a < b)


def gensim(tokens, settings):
    from gensim.models import Word2Vec

    model = Word2Vec(
        corpus_file=tokens,
        sg=int(settings.model == "skipgram"),
        hs=int(settings.hierarchical),
        negative=settings.negatives,
        vector_size=settings.dim,
        window=settings.window,
        epochs=settings.epochs,
        min_count=settings.min_count,
        sample=settings.sample,
        # gensim keeps its own rate for skip-gram, and word2vec's for CBOW.
        alpha=0.025 if settings.model == "skipgram" else 0.05,
        seed=settings.seed,
        workers=1,
    )
    return model.wv.index_to_key, model.wv


def fasttext(tokens, settings):
    from fasttext import train_unsupervised

    model = train_unsupervised(
        tokens,
        model=settings.model,
        loss="hs" if settings.hierarchical else "ns",
        neg=settings.negatives,
        dim=settings.dim,
        ws=settings.window,
        epoch=settings.epochs,
        minCount=settings.min_count,
        t=settings.sample or 1,
        lr=settings.rate,
        minn=settings.minn,
        maxn=settings.maxn,
        thread=1,
        verbose=0,
    )
    return model.words, model


if __name__ == "__main__":
    peer, tokens, out, settings = sys.argv[1:]
    trainer = {"gensim": gensim, "fasttext": fasttext}[peer]
    words, vectors = trainer(tokens, SimpleNamespace(**json.loads(settings)))
    print(time.process_time())
    with Path(out).open("w", encoding="utf-8") as file:
        file.writelines(f"{word} {' '.join(map(str, vectors[word]))}\n" for word in words)
