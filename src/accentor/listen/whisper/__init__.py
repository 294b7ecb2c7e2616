"""The first opinion: Whisper knows English and its accents, but tidies and invents."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tokenizers import Tokenizer

from accentor.arrays import Floats
from accentor.cores import Lanes
from accentor.dsp.mel import mel_power
from accentor.errors import ModelError
from accentor.listen.whisper.cpu import CpuWhisper
from accentor.listen.whisper.draft import Draft
from accentor.models import Checkpoint, ModelStore
from accentor.options import Device
from accentor.units import RATE, Seconds

if TYPE_CHECKING:
    from accentor.listen.whisper.cuda import CudaWhisper

FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
ENGLISH_VOCABULARY = 51_864  # the multilingual ones are larger
FULL_WINDOW: Seconds = 30
SHORT_WINDOW: Seconds = 10
TRAILING_SILENCE: Seconds = 1  # without it Whisper does not know that the speech has ended
TOKENS_PER_SECOND = 8  # twice fast speech; it bounds the cost of a decoder that loops
MAX_SKIPPED_WORDS = 4
_WORD_START = "Ġ"  # how the vocabulary writes a leading space
_SHORT_WORDS = frozenset(
    "a i am an as at be by do go he if in is it me my no of oh on or so to up us we".split()
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Guess:
    text: str
    log_prob: float


class Whisper:
    def __init__(self, name: str, store: ModelStore, device: Device, lanes: Lanes) -> None:
        self._engine: CpuWhisper | CudaWhisper
        folder, self._engine = _on_gpu(name, store, device, lanes) or _on_cpu(name, store, lanes)
        config = json.loads((folder / "whisper.json").read_bytes())
        self._bands, self._end = config["num_mel_bins"], config["eos_token_id"]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        multilingual = config["vocab_size"] > ENGLISH_VOCABULARY
        # Naming the language and the task keeps a multilingual Whisper from translating.
        task = ["<|en|>", "<|transcribe|>"] if multilingual else []
        prompt = ["<|startoftranscript|>", *task, "<|notimestamps|>"]
        self._prompt = tuple(self._tokenizer.encode("".join(prompt), add_special_tokens=False).ids)
        # Only the English checkpoints are known to lose nothing on a short window.
        self._window = FULL_WINDOW if multilingual else SHORT_WINDOW

    def is_word(self, word: str) -> bool:
        """Whether a word is common enough to have a token of its own."""
        stem, _, clitic = word.lower().partition("'")
        if clitic not in ("", "s", "t", "m", "re", "ve", "ll", "d"):
            return False
        if len(stem) < 3:  # every short string has a token
            return stem in _SHORT_WORDS
        return self._tokenizer.token_to_id(_WORD_START + stem) is not None

    def transcribe(self, samples: Floats, spelled: Sequence[str]) -> list[Guess]:
        """The likeliest transcripts of up to 29 s of speech, best first.

        `spelled` is another recogniser's words: a draft, and a measure of how much was said.
        """
        seconds = len(samples) / RATE
        window = max(self._window, round(seconds + TRAILING_SILENCE, 1))
        found = self._engine.search(
            _features(samples, window, self._bands),
            self._prompt,
            self._end,
            8 + round(TOKENS_PER_SECOND * seconds),
            Draft(spelled, self._tokenizer, self._end),
        )
        guesses = [Guess(self._tokenizer.decode(tokens), log_prob) for log_prob, tokens, _ in found]
        # Skipping a clause saves the cost of all its words, and so can seem the likeliest.
        enough = min(max(len(guess.text.split()) for guess in guesses), len(spelled))
        return [guess for guess in guesses if len(guess.text.split()) >= enough - MAX_SKIPPED_WORDS]


def prepare_whisper(name: str, store: ModelStore, device: Device) -> Path:
    """The folder of a checkpoint in the form that runs on `device`."""
    return store.prepare(Checkpoint(name, FILES, device), partial(_build, device=device))


def _features(samples: Floats, window: Seconds, bands: int) -> Floats:
    """Whisper's log-mel features [bands, frames], at one level however quiet the recording."""
    padded = np.zeros(round(window * RATE), np.float32)
    padded[: len(samples)] = (samples - samples.mean()) * (0.1 / (samples.std() + 1e-9))
    logs = np.log10(np.maximum(mel_power(padded, RATE, bands=bands, window=400, hop=160), 1e-10))
    features: Floats = (np.maximum(logs, logs.max() - 8) + 4) / 4
    return features


def _on_cpu(name: str, store: ModelStore, lanes: Lanes) -> tuple[Path, CpuWhisper]:
    folder = prepare_whisper(name, store, Device.CPU)
    return folder, CpuWhisper(folder, lanes.threads)


def _on_gpu(
    name: str, store: ModelStore, device: Device, lanes: Lanes
) -> "tuple[Path, CudaWhisper] | None":
    if device is Device.CPU:
        return None
    from accentor.listen.whisper.cuda import CudaWhisper, has_gpu  # slow to import

    if not has_gpu():
        if device is Device.CUDA:
            raise ModelError("CUDA cannot be used: no GPU with a working driver was found")
        return None
    folder = prepare_whisper(name, store, Device.CUDA)
    try:
        return folder, CudaWhisper(folder, lanes.jobs)
    except (RuntimeError, ValueError) as error:
        if device is Device.CUDA:
            raise ModelError(f"CUDA cannot be used: {error}") from error
        logger.warning("Using the CPU, since CUDA cannot be used: %s", error)
        return None


def _build(checkpoint: Path, destination: Path, device: Device) -> None:
    from accentor.listen.layers import Weights  # these are slow to import
    from accentor.listen.whisper import graph, spec

    config = json.loads((checkpoint / "config.json").read_bytes())
    config |= json.loads((checkpoint / "generation_config.json").read_bytes())
    tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    config["eos_token_id"] = tokenizer.token_to_id("<|endoftext|>")  # fine-tuning may change these
    config["suppress_tokens"] = config.get("suppress_tokens") or []
    destination.mkdir()
    (destination / "whisper.json").write_text(json.dumps(config))
    tokenizer.save(str(destination / "tokenizer.json"))
    save = spec.save_spec if device is Device.CUDA else graph.save_graphs
    save(Weights(checkpoint / "model.safetensors", "model."), config, destination)
