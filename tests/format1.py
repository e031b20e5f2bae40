"""A study as format 1 lays it out, written without Wordtide's code. It must open in every later release."""

import hashlib
import json

import numpy as np
import polars as pl

FILES = {"early.txt": "Old ships sail. Ships rest.", "late.txt": "New ships fly. This was dropped."}
ROWS = [{"year": "1950-03-02", "text": "The first row."}, {"year": "1951", "text": "The second row."}]
SEGMENTS = {
    "batch/0": {"early": ["Old ships sail. ", "Ships rest."], "late": ["New ships fly."]},
    "batch/1": {"log-1": ["The first row."], "log-2": ["The second row."]},
    "batch/2": {"text-0123456789ab": ["Mice ran .\n", "A e-mail/fax"]},
    "batch/3": {"tokens": ["Do n't go-go/now"]},
}
"""Each document's sentences. The last two segments came tokenised."""
LEMMAS = {"Mice": "mouse", "ran": "run"}
INTAKE = {
    "language": "en",
    "as_is": False,
    "encoding": None,
    "repair": True,
    "ocr": True,
    "verdict": "default",
    "life_dates": "range",
}
WORDING = {
    "lemmas": False,
    "drop_stop_words": False,
    "modernise": False,
    "phrases": ["old ships"],
    "merges": [],
}
TRAINING = {
    "model": "skipgram", "dim": 8, "window": 5, "negatives": 5, "hierarchical": False, "epochs": 1, "replicates": 1,
    "min_count": 1, "sample": 0.0001, "rate": 0.05, "noise_power": 0.5, "minn": 0, "maxn": 0, "seed": 0, "threads": 1,
    "context_weight": None,
}  # fmt: skip


def digest(*parts):
    hashes = (hashlib.sha256(part if isinstance(part, bytes) else repr(part).encode()) for part in parts)
    return hashlib.sha256(b"".join(each.digest() for each in hashes)).hexdigest()[:20]


def write_inputs(folder):
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    pl.DataFrame(ROWS).write_csv(folder / "log.csv")


def write_segment(folder, documents):
    """Give each document's place."""
    sentences = [sentence for parts in documents.values() for sentence in parts]
    written = [(each if int(folder.name) > 1 else each.replace(".", "")).split() for each in sentences]
    running = [form for forms in written for form in forms]
    forms = sorted(set(running), key=lambda form: (form.lower(), form))
    tokens = np.array([forms.index(form) for form in running], np.uint32)
    counts = np.bincount(tokens)
    arrays = {
        "text": np.frombuffer("".join(sentences).encode(), np.uint8),
        "byte_starts": np.cumsum([0, *map(len, sentences)], dtype=np.uint32),
        "token_starts": np.cumsum([0, *map(len, written)], dtype=np.uint32),
        "tokens": tokens,
        "postings": np.argsort(tokens).astype(np.uint32),
        "sentence_hashes": np.arange(len(sentences), dtype=np.uint64),
    }
    folder.mkdir(parents=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    words = [None if form == "." else form.lower() for form in forms]
    lemmas = pl.Series([LEMMAS.get(form) for form in forms], dtype=pl.String)
    columns = {"form": forms, "word": words, "lemma": lemmas, "plain": words}
    pl.DataFrame(columns | {"count": counts, "first_posting": np.cumsum(counts) - counts}).write_parquet(
        folder / "forms.parquet"
    )
    ends = np.cumsum([len(parts) for parts in documents.values()]).tolist()
    return [
        {
            "id": name,
            "segment": f"batch/{folder.name}",
            "first_sentence": end - len(parts),
            "end_sentence": end,
        }
        | {"tokens": len("".join(parts).split())}
        for (name, parts), end in zip(documents.items(), ends, strict=True)
    ]


def origin(name, inputs):
    """How a document was known again."""
    if name.startswith(("text-", "tokens")):
        place = {"origin": f"memory:{name}", "version": name, "folders": [], "source": "python"}
        return place | {"own_id": name, "own_date": "1970", "from_table": True, "text_key": name}
    path = inputs.resolve() / ("log.csv" if name.startswith("log") else f"{name}.txt")
    place = {
        "origin": str(path),
        "origin_from_study": f"../inputs/{path.name}",
        "version": digest(hashlib.sha256(path.read_bytes()).hexdigest(), (False, True, True, "default")),
        "stem": path.stem,
        "folders": ["inputs"],
        "source": "inputs",
    }
    if path.name in FILES:
        return place | {"name": path.name, "from_table": False, "text_key": name}
    row = ROWS[int(name[-1]) - 1]
    own = {"own_id": name, "own_date": row["year"], "text_key": digest(row["text"].encode())}
    return place | own | {"from_table": True}


def write_catalogue(folder, places, inputs):
    text, nothing = pl.col("id"), pl.lit(None, pl.String)
    base = pl.DataFrame([place | origin(place["id"], inputs) for place in places]).with_columns(
        verdict=pl.lit("sound"), reason=nothing, register=nothing, known_words=pl.lit(None, pl.Float64),
        repairs=nothing,
    )  # fmt: skip
    facts = base.with_columns(
        cover_year=pl.lit(None, pl.Int32), translated=False, metadata=pl.lit('{"genre": "log"}'),
        language=pl.lit("en"), signature=pl.lit(bytes(256)), given_date=nothing, wanted_id=text, identity=text,
    )  # fmt: skip
    year = pl.lit(pl.Series([1900, 1990, 1950, 1951, 1970, 1970], dtype=pl.Int32))
    documents = base.select(
        "id", "tokens", "verdict", "reason", "register", "known_words", "repairs", "source",
        year=year, year_from=year, year_to=year, date_source=pl.lit("metadata"), author=nothing,
        status=pl.when(text == "log-2").then(pl.lit("set-aside")).otherwise(pl.lit("used")), genre=pl.lit("log"),
        __segment="segment", __first="first_sentence", __end="end_sentence",
    )  # fmt: skip
    folder.mkdir(parents=True)
    facts.write_parquet(folder / "facts.parquet")
    documents.write_parquet(folder / "documents.parquet")
    pl.DataFrame(schema={"segment": pl.String, "sentence": pl.Int64}).write_parquet(folder / "blurbs.parquet")


def write_study(folder):
    """The study's inputs are written beside it, in `inputs`."""
    write_inputs(inputs := folder.parent / "inputs")
    places = [
        place for name in SEGMENTS for place in write_segment(folder / "segments" / name, SEGMENTS[name])
    ]
    write_catalogue(folder / "catalogues" / "first", places, inputs)
    (folder / "tables").mkdir()
    table = {"file": ["early.txt", "late.txt"], "year": ["1900", "1990"], "author": ["Ann", "Bo"]}
    pl.DataFrame(table).write_parquet(folder / "tables" / "catalogue.parquet")
    (vectors := folder / "outside" / "vectors").mkdir(parents=True)
    np.save(vectors / "matrix.npy", np.array([[1, 0], [0.9, 0.1], [0, 1]], np.float32))
    (vectors / "words.json").write_text(json.dumps({"ngrams": None, "words": ["ships", "boats", "cats"]}))
    plan = {
        "periods": ["1900", "1990"],
        "every": None,
        "within": "all",
        "min_tokens": 1,
        "wording": WORDING,
        "training": TRAINING,
    }
    manifest = {
        "format": 1,
        "revision": "first",
        "intake": INTAKE,
        "date_column": None,
        "tables": {"/catalogue.csv": {"name": "catalogue.csv", "key": "catalogue", "date_column": ""}},
        "overruled": {"log-2": "set-aside"},
        "outside": {"reference": "vectors"},
        "plan": plan,
    }
    (folder / "wordtide.json").write_text(json.dumps(manifest))
