"""The Hugging Face path, on a tiny model with random weights."""

import json
import string

import invented
import numpy as np
import polars as pl
import pytest

from wordtide import Study
from wordtide.analysis.changes.columns import CUT, NEARLY
from wordtide.analysis.changes.second_reading import read_again
from wordtide.analysis.senses import eight_bit
from wordtide.analysis.senses.contextual import CONTEXT, MARKS, NEIGHBOURS, USE, WINDOW, ContextualEncoder
from wordtide.analysis.senses.encoders import study_model
from wordtide.analysis.senses.meaning import READINGS, USES_READ, second_reading
from wordtide.errors import InputError

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

QUOTES = [
    ("The ", "mouse", " ran."),
    ("", "Mouse", ", café's owl"),
    ("A mouse saw a ", "mouse", ""),
    ("The ", "mouse", " ran."),
]


def tiny_model(folder, added=()):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "cat", "mou", "##se", ".", ","]
    pieces += [word for topic in invented.TOPICS.values() for word in topic.split() if word != "cat"]
    pieces += [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    tokenizer = transformers.BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)})
    tokenizer.add_tokens(list(added))
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 4}
    config = transformers.BertConfig(vocab_size=len(tokenizer), initializer_range=0.1, **sizes)
    model = transformers.BertModel(config).eval()
    # Untrained, a word's vector would say where it stands, and little of its company.
    model.embeddings.position_embeddings.weight.data *= 0.1
    model.embeddings.token_type_embeddings.weight.data *= 0
    model.encoder.layer[0].attention.self.query.weight.data *= 0.1
    model.encoder.layer[0].attention.output.dense.weight.data *= 5
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder), tokenizer, model


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("tiny"))


def unit(tensor):
    return (tensor / tensor.norm()).detach().numpy()


@pytest.fixture
def unrounded(monkeypatch):
    monkeypatch.setattr(eight_bit, "is_fast", lambda: False)


def test_batches_give_what_one_sentence_at_a_time_gives(tiny, unrounded):
    folder, tokenizer, model = tiny
    vectors = ContextualEncoder(folder, "cpu").encode(QUOTES)
    for vector, quote in zip(vectors, QUOTES, strict=True):
        states = model(**tokenizer("".join(quote), return_tensors="pt"), output_hidden_states=True)
        first = 1 + len(tokenizer.tokenize(quote[0]))
        midway, last = (states.hidden_states[layer][0] for layer in (3, 4))
        use = (midway + last)[first : first + 2].mean(0) / 2 + CONTEXT * last[1:-1].mean(0)
        assert vector[USE] == pytest.approx(unit(use), abs=1e-4)
        assert vector[NEIGHBOURS] == pytest.approx(unit(last[first - 1] + last[first + 2]), abs=1e-4)


@pytest.mark.skipif(not eight_bit.is_fast(), reason="needs an x86 processor")
def test_eight_bits_keep_small_dimensions_beside_a_huge_one():
    torch.manual_seed(0)
    layer = torch.nn.Linear(64, 32)
    layer.weight.data[:, 0] /= 300
    sample, states = torch.randn(2, 40, 64) * torch.tensor([300.0] + [1.0] * 63) + 5
    exact = layer(states)
    eight_bit.convert(torch.nn.Sequential(layer), {"input": sample})
    with torch.inference_mode():
        rounded, alone = layer(states), layer(states[:1])
    assert 0 < (rounded - exact).std() < 0.03 * exact.std(0).mean()
    assert torch.equal(rounded[:1], alone)


def test_the_word_is_found_in_a_sentence_longer_than_the_model_reads(tiny):
    long, short = [("the cat " * n, "mouse", " the cat" * n) for n in (5000, WINDOW // 2)]
    vectors = ContextualEncoder(tiny[0]).encode([long, short, ("", "mouse", "")])[:, USE]
    assert vectors[0] @ vectors[1] == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[2] < 0.99


def test_a_model_that_knows_the_marks_gets_them_and_is_read_whole(tmp_path, unrounded):
    folder, tokenizer, model = tiny_model(tmp_path, MARKS)
    states = model(**tokenizer("The <t> mouse </t> ran.", return_tensors="pt")).last_hidden_state
    vector = ContextualEncoder(folder, "cpu").encode(QUOTES)[0, USE]
    assert vector == pytest.approx(unit(states[0].mean(0)), abs=1e-4)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_the_gpu_is_chosen_and_agrees_with_the_cpu(tiny, unrounded):
    chosen, cpu = ContextualEncoder(tiny[0]), ContextualEncoder(tiny[0], "cpu")
    quotes = [("the cat " * n, "mouse", " ran" * (n % 7)) for n in range(40)]
    assert chosen.device == "cuda"
    assert np.abs(chosen.encode(quotes) - cpu.encode(quotes)).max() < 1e-4


def test_code_that_comes_with_a_model_is_not_run(tmp_path):
    tiny_model(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    with pytest.raises(InputError, match="never runs"):
        ContextualEncoder(str(tmp_path)).encode(QUOTES)
    assert not (tmp_path / "ran").exists()


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot be loaded.*folder that holds one"):
        ContextualEncoder(str(tmp_path)).encode(QUOTES)


def test_a_study_reads_each_use_once(own_mice, tiny, monkeypatch):
    shares = own_mice.senses("mouse", model=tiny[0])
    assert sum(shares["uses"]) == min(500, sum(own_mice.frequency("mouse")["count"]))
    apd = own_mice.changes(words=["mouse"], measure="apd", model=tiny[0])[0]
    monkeypatch.delattr(ContextualEncoder, "encode")
    assert 0 < own_mice.changes(words=["mouse"], measure="prototype", model=tiny[0])[0].score < apd.score


def test_the_studys_own_encoder_finds_a_sense_that_the_model_misses(own_mice, tiny, monkeypatch):
    def blind(_, quotes):
        return np.random.default_rng(len(quotes[0][0])).normal(size=(len(quotes), 2, 64)).astype(np.float32)

    monkeypatch.setattr(ContextualEncoder, "encode", blind)
    assert "gained" in own_mice.senses("mouse", model=tiny[0])["trend"]


def read(study, words, model, *selections):
    inquiry = study.inquiry
    return second_reading(inquiry, words, inquiry.periods.to_train(selections), model=model)


def test_the_second_reading_finds_the_moved_word(own_mice, tiny):
    words = ["violin", "mouse", "tanker", "judge", "anchor"]
    table = read(own_mice, words, tiny[0])
    assert table["word"].to_list() == words
    assert table.row(2) == ("tanker", None, None, None, 0, USES_READ)
    assert table.row(1)[-2:] == (USES_READ // 2,) * 2
    assert table.filter(pl.col("p") < 0.01)["word"].to_list() == ["mouse"]
    assert read(own_mice, [], tiny[0]).schema == table.schema


def test_a_reading_depends_on_neither_the_other_words_nor_the_cores(mice, own_mice, tiny):
    alone = read(Study(mice.folder, jobs=1), ["judge"], tiny[0])
    assert read(Study(own_mice.folder, jobs=3), ["mouse", "judge", "barn"], tiny[0])[1].equals(alone)


def test_a_study_remembers_only_a_model_that_works(own_mice, tiny, tmp_path):
    assert study_model(own_mice.inquiry, None) is None
    own_mice.senses("mouse", model=tiny[0])
    with pytest.raises(InputError, match="cannot be loaded"):
        own_mice.senses("mouse", model=str(tmp_path))
    own_mice.add([{"id": "zoo", "year": 1901, "text": "The zebra ate the hay in the barn near the field."}])
    own_mice.train(periods=invented.PERIODS, **invented.QUICK)
    assert study_model(Study(own_mice.folder).inquiry, None) == tiny[0]
    study_model(own_mice.inquiry, "none")
    assert study_model(own_mice.inquiry, None) is None


def test_changes_with_a_model_tells_sense_from_topic_and_remembers_it(tiny, own_mice, monkeypatch):
    assert own_mice.changes()["meaning"] == [None] * 3
    monkeypatch.setattr("wordtide.analysis.senses.meaning.SENSE", 0.05)
    found = own_mice.changes(model=tiny[0], top=3)
    read = second_reading(own_mice.inquiry, ["mouse"], own_mice.periods(), model=tiny[0])
    assert (found[0].word, found[0].why, found[0].meaning) == ("mouse", "sense", read["meaning"][0])
    assert found[1].meaning is None
    assert Study(own_mice.folder).changes(words=["owl"])[0].meaning < found[0].meaning
    assert "read the 1 leading" in own_mice.methods(found)
    assert own_mice.changes(model="none")[0].why == "usage"


def test_the_encoder_orders_the_findings_and_promotes_only_what_its_own_test_bears_out(mice, monkeypatch):
    readings = {"mild": (0.1, 1e-6, "topic"), "deep": (0.5, 1e-6, "sense"), "deeper": (0.6, 1e-6, "sense")}
    readings |= {"near": (0.4, 1e-6, "sense"), "lucky": (0.9, 0.01, "sense")}
    words = [*readings, *map(str, range(100))]
    table = pl.DataFrame({"word": words}).with_columns(
        pl.col("word").is_in(["near", "lucky"]).alias(NEARLY),
        pl.lit(1).alias(CUT),
        why=pl.when(pl.int_range(pl.len()) < 3).then(pl.lit("usage")),
        changed=pl.int_range(pl.len()) < 3,
        **{
            name: pl.lit(value)
            for name, value in {"kind": "word", "score": 0.5, "q": 0.5, "because": ""}.items()
        },
        meaning=None,
    )

    def reading(_, asked, *__, **___):
        return pl.DataFrame([(word, *readings[word], 16, 16) for word in asked], READINGS, orient="row")

    monkeypatch.setattr("wordtide.analysis.changes.second_reading.second_reading", reading)
    read, (fact,) = read_again(mice.inquiry, table, mice.periods(), model="stand-in", unit=None)
    assert read.head(5).select("word", "why", "changed").rows() == [
        *[("deeper", "sense", True), ("deep", "sense", True), ("near", "sense", True)],
        *[("mild", "topic", True), ("lucky", None, False)],
    ]
    assert (fact.read, fact.promoted) == (5, 1)
