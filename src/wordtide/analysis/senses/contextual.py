"""Uses as vectors from a Hugging Face encoder."""

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wordtide.analysis.senses import eight_bit
from wordtide.analysis.senses.predictor import unit
from wordtide.errors import InputError, require
from wordtide.progress import task
from wordtide.statistics.arrays import Matrix

Quote = tuple[str, str, str]
"""A sentence, cut into what comes before the word, the word, and what comes after."""

AUTO, RECOMMENDED = "auto", "FacebookAI/xlm-roberta-base"
MARKS = ("<t>", "</t>")
"""XL-LEXEME was trained with these around the word, and describes it by the mean of the whole sentence."""
WINDOW, MARKED_WINDOW = 26, 126
"""The most word pieces that are read, with the word as near their middle as its sentence allows."""
DEPTH, MIDWAY = 11 / 12, 8 / 11
"""The last layer that is run, and how far up to it the word is also read. Later ones serve the model's training."""
CONTEXT = 0.75
"""The weight of the whole window's mean in a use's vector, where the word's own pieces weigh 1."""
USE, NEIGHBOURS = 0, 1
"""The two vectors of a quote: of the use, and of the pieces just before and after the word."""
_LONGEST_PIECE = 30
_PIECES_IN_A_BATCH = {"cpu": 448, "cuda": 16384, "mps": 4096}
_LENGTH_STEP = 4
_SAMPLE = (
    "In 1848 the old bank stood by the river, and nobody asked why. "
    "Die Zeitung erschien täglich. Мы долго ждали письма. 他们明天回家。"
)


class _Input(NamedTuple):
    ids: tuple[int, ...]
    first: int
    end: int
    """The word's pieces run from `first` up to `end`."""

    def padded_length(self) -> int:
        """It depends on this input alone, so that its batch cannot alter even the rounding of its vector."""
        return len(self.ids) + -len(self.ids) % _LENGTH_STEP


class ContextualEncoder:
    """The model is loaded only when something has to be encoded. Any number of threads may share it."""

    def __init__(self, name: str, device: str | None = None) -> None:
        name = RECOMMENDED if name == AUTO else name
        folder = Path(name).expanduser()
        self.name, self._device = (str(folder.resolve()) if folder.is_dir() else name), device
        if not folder.is_dir() and (folder.is_absolute() or name.startswith(".")):
            raise self._unusable("there is no such folder")
        files = sorted(folder.glob("*.*")) if folder.is_dir() else []
        self.key = (self.name, [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])
        self._turn = threading.Lock()

    def encode(self, quotes: Sequence[Quote]) -> Matrix:
        """Each quote's unit vectors, `USE` and `NEIGHBOURS`, worked out on one core. Repeats are read once."""
        torch = require("torch", extra="contextual")
        vectors: dict[_Input, Matrix] = {}
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            with self._turn:
                inputs, model = self._inputs(quotes), self._model
            with torch.inference_mode():
                for batch in self._batches(inputs):
                    vectors.update(zip(batch, self._read(model, batch), strict=True))
        finally:
            torch.set_num_threads(threads)
        return np.array([vectors[given] for given in inputs], np.float32)

    def check(self) -> None:
        """Fail now if the model cannot be loaded."""
        self.encode([("", "1", "")])

    @cached_property
    def device(self) -> str:
        torch = require("torch", extra="contextual")
        found = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
        return self._device or found

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizer = self._load("AutoTokenizer")
        if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
            raise self._unusable("it has no tokenizer.json, which is needed to find the word in its sentence")
        return tokenizer

    @cached_property
    def _marked(self) -> bool:
        return "xl-lexeme" in self.name.lower() or set(MARKS) <= set(self._tokenizer.get_added_vocab())

    @cached_property
    def _model(self) -> Any:
        config = self._load("AutoConfig")
        if config.is_encoder_decoder:
            raise self._unusable("it is an encoder-decoder model")
        if not self._marked:
            config.num_hidden_layers = max(1, round(DEPTH * config.num_hidden_layers))
        with task(f"Loading {self.name}", None):
            model = self._load("AutoModel", config=config, dtype="float32").to(self.device).eval()
            if self.device == "cpu" and eight_bit.is_fast():
                eight_bit.convert(model, self._tokenizer(_SAMPLE, return_tensors="pt"))
        return model

    def _load(self, kind: str, **options: Any) -> Any:
        transformers = require("transformers", extra="contextual")
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            return getattr(transformers, kind).from_pretrained(self.name, trust_remote_code=False, **options)
        except Exception as error:  # The hub, the weights and the tokenizer each have errors of their own.
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            if "custom code" in cause:
                cause = "it needs code of its own, which Wordtide never runs"
            raise self._unusable(cause) from error

    def _unusable(self, cause: str) -> InputError:
        return InputError(
            f'The model "{self.name}" cannot be loaded: {cause}. Give the name of an encoder on Hugging '
            f"Face, such as {RECOMMENDED}, or a folder that holds one."
        )

    def _inputs(self, quotes: Sequence[Quote]) -> list[_Input]:
        """Tokenise, find the word by its characters, and keep the pieces around it."""
        window = MARKED_WINDOW if self._marked else WINDOW
        letters = window * _LONGEST_PIECE
        cut = [
            (left[-letters:], f" {word} ".join(MARKS) if self._marked else word, right[:letters])
            for left, word, right in quotes
        ]
        encoded = self._tokenizer(["".join(parts) for parts in cut], return_offsets_mapping=True)
        inputs = []
        for (left, word, _), pieces in zip(cut, encoded.encodings, strict=True):
            ids, offsets = pieces.ids, pieces.offsets
            text = [at for at, sequence in enumerate(pieces.sequence_ids) if sequence == 0]
            own = [at for at in text if offsets[at][0] < len(left + word) and offsets[at][1] > len(left)]
            if not own:
                raise InputError(
                    f'The model "{self.name}" cannot read "{word}". Choose one for its language.'
                )
            first, end = own[0], min(own[-1] + 1, own[0] + window)
            start = max(text[0], min((first + end - window) // 2, text[-1] + 1 - window))
            stop = min(text[-1] + 1, start + window)
            kept = (*ids[: text[0]], *ids[start:stop], *ids[text[-1] + 1 :])
            shift = start - text[0]
            inputs.append(_Input(kept, first - shift, end - shift))
        return inputs

    def _batches(self, inputs: list[_Input]) -> Iterator[list[_Input]]:
        distinct = sorted(dict.fromkeys(inputs), key=_Input.padded_length)
        for length, group in groupby(distinct, _Input.padded_length):
            alike, size = list(group), _PIECES_IN_A_BATCH[self.device] // length
            for start in range(0, len(alike), size):
                yield alike[start : start + size]

    def _read(self, model: Any, batch: list[_Input]) -> Matrix:
        torch = require("torch", extra="contextual")
        ids = np.full((len(batch), batch[0].padded_length()), self._tokenizer.pad_token_id or 0)
        read = np.zeros_like(ids)
        for row, given in enumerate(batch):
            ids[row, : len(given.ids)], read[row, : len(given.ids)] = given.ids, 1
        pieces, mask = (torch.from_numpy(array).to(self.device) for array in (ids, read))
        layers = model(input_ids=pieces, attention_mask=mask, output_hidden_states=True).hidden_states
        last, midway = (layers[at].cpu().numpy() for at in (-1, round(MIDWAY * (len(layers) - 1))))
        return unit(np.array([self._pooled(*use) for use in zip(batch, last, midway, strict=True)]))

    def _pooled(self, given: _Input, last: Matrix, midway: Matrix) -> tuple[Matrix, Matrix]:
        last = last[: len(given.ids)]
        if self._marked:
            # Such a model spreads the word's sense over the whole sentence, so the neighbours tell nothing else.
            return last.mean(0), np.zeros_like(last[0])
        own = slice(given.first, given.end)
        word = (last[own].mean(0) + midway[own].mean(0)) / 2
        inside = last[1:-1] if len(last) > 2 else last
        return word + CONTEXT * inside.mean(0), last.take([given.first - 1, given.end], 0, mode="clip").mean(
            0
        )
