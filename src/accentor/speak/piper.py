"""A Piper voice, cut in two so that the caller sets how long each sound lasts."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from accentor.arrays import Floats, Integers
from accentor.models import Checkpoint, ModelStore, open_graph

RATE = 22_050
FRAME_SAMPLES = 256
FRAME_SECONDS = FRAME_SAMPLES / RATE
NOISE_SCALE = 0.6  # with less the voice sounds buzzy, and is no clearer

# Inputs and outputs of the two halves, by their names in Piper's exported graphs.
_HALVES = {
    "text.onnx": (
        ["input", "input_lengths", "scales"],
        ["/Mul_1_output_0", "/enc_p/Split_output_0", "/enc_p/Split_output_1"],
    ),
    "sound.onnx": (["/Add_output_0", "/Cast_2_output_0"], ["output"]),
}


@dataclass(frozen=True)
class Sounds:
    """A sentence before timing."""

    frames: Floats  # [tokens], the voice's own durations
    means: Floats  # [channels, tokens]
    deviations: Floats  # [channels, tokens]


class Piper:
    def __init__(self, voice: str, store: ModelStore, threads: int) -> None:
        """`voice` is a name in rhasspy/piper-voices, such as "en_US-ljspeech-medium"."""
        file = f"en/{voice.replace('-', '/')}/{voice}.onnx"
        checkpoint = Checkpoint("rhasspy/piper-voices", (file, f"{file}.json"))
        folder = store.prepare(checkpoint, partial(_build, file))
        self._ids = json.loads((folder / "voice.json").read_bytes())["phoneme_id_map"]
        self._text, self._sound = (open_graph(folder / half, threads) for half in _HALVES)

    def encode(self, symbols: Sequence[str]) -> Sounds:
        tokens = [token for symbol in ("^", *symbols) for token in (symbol, "_")] + ["$"]
        ids = [self._ids.get(token, self._ids["_"])[0] for token in tokens]
        scales = np.array([0, 1, 0], np.float32)  # noise, length, and noise in durations
        inputs = (np.array([ids], np.int64), np.array([len(ids)], np.int64), scales)
        frames, means, log_deviations = self._text.run(
            None, dict(zip(_HALVES["text.onnx"][0], inputs, strict=True))
        )
        return Sounds(np.ceil(frames[0, 0]), means[0], np.exp(log_deviations[0]))

    def render(self, sounds: Sounds, frames: Integers) -> Floats:
        """Samples, with token `i` lasting `frames[i]`. The same input gives the same sound."""
        means = np.repeat(sounds.means, frames, axis=1)
        noise = np.random.default_rng(0).standard_normal(means.shape[::-1], np.float32).T
        latent = means + NOISE_SCALE * noise * np.repeat(sounds.deviations, frames, axis=1)
        inputs = (latent[None], np.ones((1, 1, latent.shape[1]), np.float32))
        samples: Floats = self._sound.run(
            None, dict(zip(_HALVES["sound.onnx"][0], inputs, strict=True))
        )[0]
        return samples.ravel()


def first_token(symbol: int) -> int:
    """Tokens are "^", each symbol between paddings, and "$". A sound starts in the padding."""
    return 2 * symbol + 1


def tokens_of(symbols: str) -> str:
    """The symbol that each token belongs to; a stop's burst lies in the padding after it."""
    return "".join(2 * symbol for symbol in "^" + symbols) + "$"


def _build(file: str, checkpoint: Path, destination: Path) -> None:
    import onnx  # slow to import

    from accentor.graphs import extract

    model = onnx.load(checkpoint / file)
    destination.mkdir()
    for half, (inputs, outputs) in _HALVES.items():
        onnx.save(extract(model, inputs, outputs), destination / half)
    shutil.copyfile(checkpoint / f"{file}.json", destination / "voice.json")
