"""A Piper voice, cut in three so that the caller sets how long each sound lasts."""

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

VOCODER_FILE = "vocoder.onnx"
VOCODER_REACH = 16  # frames on either side that shape a sample
MIN_PIECE = 4 * VOCODER_REACH
# Inputs and outputs of the parts before the vocoder, by their names in Piper's exported graphs.
PARTS = {
    "text.onnx": (
        ["input", "input_lengths", "scales"],
        ["/Mul_1_output_0", "/enc_p/Split_output_0", "/enc_p/Split_output_1"],
    ),
    "flow.onnx": (["/Add_output_0", "/Cast_2_output_0"], ["/Mul_7_output_0"]),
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
        self._parts = {name: open_graph(folder / name, threads) for name in (*PARTS, VOCODER_FILE)}
        self._threads = threads

    def encode(self, symbols: Sequence[str]) -> Sounds:
        tokens = [token for symbol in ("^", *symbols) for token in (symbol, "_")] + ["$"]
        ids = [self._ids.get(token, self._ids["_"])[0] for token in tokens]
        scales = np.array([0, 1, 0], np.float32)  # noise, length, and noise in durations
        frames, means, log_deviations = self._run(
            "text.onnx", np.array([ids], np.int64), np.array([len(ids)], np.int64), scales
        )
        return Sounds(np.ceil(frames[0, 0]), means[0], np.exp(log_deviations[0]))

    def render(self, sounds: Sounds, frames: Integers) -> Floats:
        """Samples, with token `i` lasting `frames[i]`. The same input gives the same sound."""
        means = np.repeat(sounds.means, frames, axis=1)
        noise = np.random.default_rng(0).standard_normal(means.shape[::-1], np.float32).T
        latent = means + NOISE_SCALE * noise * np.repeat(sounds.deviations, frames, axis=1)
        mask = np.ones((1, 1, latent.shape[1]), np.float32)
        return self._vocode(self._run("flow.onnx", latent[None], mask)[0][0])

    def _vocode(self, latent: Floats) -> Floats:
        """latent [channels, frames] -> samples. Threads can share it only as overlapping pieces."""
        frames = latent.shape[1]
        count = max(min(self._threads, frames // MIN_PIECE), 1)
        cuts = np.arange(count + 1) * frames // count
        length = min(-(-frames // count) + VOCODER_REACH * min(count - 1, 2), frames)
        starts = (cuts[:-1] - VOCODER_REACH).clip(0, frames - length)
        batch = np.array([latent[:, start : start + length] for start in starts])
        (pieces,) = self._parts[VOCODER_FILE].run(None, {"latent": batch})
        kept = FRAME_SAMPLES * np.c_[cuts[:-1] - starts, cuts[1:] - starts]
        return np.concatenate([piece[a:b] for piece, (a, b) in zip(pieces, kept, strict=True)])

    def _run(self, part: str, *inputs: Floats | Integers) -> list[Floats]:
        return list(self._parts[part].run(None, dict(zip(PARTS[part][0], inputs, strict=True))))


def first_token(symbol: int) -> int:
    """Tokens are "^", each symbol between paddings, and "$". A sound starts in the padding."""
    return 2 * symbol + 1


def tokens_of(symbols: str) -> str:
    """The symbol that each token belongs to; a stop's burst lies in the padding after it."""
    return "".join(2 * symbol for symbol in "^" + symbols) + "$"


def _build(file: str, checkpoint: Path, destination: Path) -> None:
    from accentor.speak.piper_graph import build_piper  # ONNX is slow to import

    destination.mkdir()
    build_piper(checkpoint / file, destination)
    shutil.copyfile(checkpoint / f"{file}.json", destination / "voice.json")
