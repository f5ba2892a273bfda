"""A transformer encoder that is fetched, converted and loaded when it is first needed."""

import os
import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from integrations.local import hub

FILES = ("config.json", "tokenizer.json", "model.safetensors")
CONVERSION = 2  # Raise it when `convert` changes what it writes, so that older copies aren't used.
THREADS = min(os.cpu_count() or 1, 4)
BATCH_TOKENS = 1024
# Far more than a token's usual length. Cutting first keeps a huge text from being tokenised whole.
CHARACTERS_PER_TOKEN = 16

Text = str | tuple[str, str]


class Encoder:
    """One model. Any thread may call it."""

    def __init__(self, repo: str, max_tokens: int) -> None:
        self.repo = repo
        self.max_tokens = max_tokens
        self._lock = threading.Lock()
        self._loaded: tuple[Tokenizer, onnxruntime.InferenceSession] | None = None

    def load(self) -> tuple[Tokenizer, onnxruntime.InferenceSession]:
        with self._lock:
            if self._loaded is None:
                self._loaded = self._open(hub.fetch(self.repo, FILES))
            return self._loaded

    def run(self, texts: Sequence[Text]) -> list[np.ndarray]:
        """Each of the model's outputs, with a row for each text or pair. There must be at least one."""
        tokenizer, session = self.load()
        tokens = [tokenizer.encode(*self._tidy(text)).ids for text in texts]
        order = sorted(range(len(tokens)), key=lambda index: len(tokens[index]))
        results = [session.run(None, _padded(batch)) for batch in _batches([tokens[i] for i in order])]
        return [np.concatenate(parts)[np.argsort(order)] for parts in zip(*results, strict=True)]

    def _tidy(self, text: Text) -> tuple[str, str | None]:
        limit = self.max_tokens * CHARACTERS_PER_TOKEN

        def cut(part: str) -> str:
            # JSON can carry half of a surrogate pair, which the tokenizer refuses.
            return part[:limit].encode(errors="replace").decode()

        return (cut(text), None) if isinstance(text, str) else (cut(text[0]), cut(text[1]))

    def _open(self, folder: Path) -> tuple[Tokenizer, onnxruntime.InferenceSession]:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = THREADS
        # Idle threads would otherwise spin on the cores that carry audio.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        converted = hub.cache_folder() / "converted" / f"{self.repo.replace('/', '--')}.{CONVERSION}.onnx"
        try:
            if not converted.is_file():
                _write_converted(folder, converted)
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            session = onnxruntime.InferenceSession(converted, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # The libraries that read these files raise bare exceptions.
            raise hub.ModelUnavailable(
                f"Couldn't load the model {self.repo}: {error}. "
                f"If a file is damaged, replace {folder} and delete {converted}."
            ) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.max_tokens)
        return tokenizer, session


def _write_converted(folder: Path, target: Path) -> None:
    """Renames a whole file into place, so that processes that race each write the same thing."""
    from integrations.local.convert import convert  # `onnx` is slow to import, and needed only once.

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch) / target.name
        draft.write_bytes(convert(folder).SerializeToString())
        draft.replace(target)


def _batches(shortest_first: list[list[int]]) -> Iterator[list[list[int]]]:
    batch: list[list[int]] = []
    for tokens in shortest_first:
        too_big = (len(batch) + 1) * len(tokens) > BATCH_TOKENS
        if batch and (too_big or len(tokens) > 1.25 * len(batch[0])):  # Padding costs as much as words.
            yield batch
            batch = []
        batch.append(tokens)
    yield batch


def _padded(batch: list[list[int]]) -> dict[str, np.ndarray]:
    ids = np.zeros((len(batch), len(batch[-1])), np.int64)
    mask = np.zeros(ids.shape, np.float32)
    for row, tokens in enumerate(batch):
        ids[row, : len(tokens)] = tokens
        mask[row, : len(tokens)] = 1
    return {"ids": ids, "mask": mask}
