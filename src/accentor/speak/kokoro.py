"""Kokoro, cut in three so that the caller sets each sound's length, the pitch and the timbre."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from accentor.arrays import Floats, Integers
from accentor.models import Checkpoint, ModelStore, open_graph

RATE = 24_000
STEP_SAMPLES = 300  # the unit of pitch and energy
STEPS_PER_FRAME = 2
FRAME_SAMPLES = STEPS_PER_FRAME * STEP_SAMPLES  # the unit of durations
FRAME_SECONDS = FRAME_SAMPLES / RATE
MAX_TOKENS = 512

GRAPH_FILE, VOCABULARY_FILE, STYLES_FILE = "onnx/model.onnx", "tokenizer.json", "styles.npz"
CHECKPOINT = Checkpoint("onnx-community/Kokoro-82M-v1.0-ONNX", (GRAPH_FILE, VOCABULARY_FILE))
_PITCH, _ENERGY = "/encoder/F0_proj/Conv_output_0", "/encoder/N_proj/Conv_output_0"
_PROSODY, TIMBRE = "/encoder/Slice_output_0", "/decoder/Slice_output_0"
# Inputs and outputs of the three parts, by their names in the exported graph.
PARTS = {
    "text.onnx": (
        ["input_ids", _PROSODY],
        [
            "/encoder/predictor/ReduceSum_output_0",
            "/encoder/Transpose_output_0",
            "/encoder/text_encoder/Transpose_2_output_0",
        ],
    ),
    "melody.onnx": (["/encoder/MatMul_output_0", _PROSODY], [_PITCH, _ENERGY]),
    "sound.onnx": (["/encoder/MatMul_1_output_0", _PITCH, _ENERGY, TIMBRE], ["waveform"]),
}


@dataclass(frozen=True)
class Sounds:
    """A sentence before timing. Its tokens are the symbols, with a silence at either end."""

    ids: Integers  # [tokens]
    frames: Floats  # [tokens], native durations
    phrasing: Floats  # [channels, tokens]
    phones: Floats  # [channels, tokens]


class Kokoro:
    def __init__(self, store: ModelStore, threads: int) -> None:
        folder = store.prepare(CHECKPOINT, _build)
        self._ids = json.loads((folder / VOCABULARY_FILE).read_bytes())["model"]["vocab"]
        self._parts = {name: open_graph(folder / name, threads) for name in PARTS}
        with np.load(folder / STYLES_FILE) as styles:
            self.prosody: Floats = styles["prosody"]
            self.mean_timbre: Floats = styles["mean_timbre"]
            self.timbre_axes: Floats = styles["timbre_axes"]  # [axes, 128], one deviation long

    def encode(self, symbols: str) -> Sounds:
        ids = np.array([0, *(self._ids.get(symbol, self._ids["ə"]) for symbol in symbols), 0])
        parts = np.array_split(ids.astype(np.int64), -(-len(ids) // MAX_TOKENS))
        outputs = zip(*(self._run("text.onnx", part, self.prosody) for part in parts), strict=True)
        frames, phrasing, phones = (np.concatenate(output, axis=-1) for output in outputs)
        return Sounds(ids, np.maximum(frames, 1), phrasing, phones)

    def intone(self, sounds: Sounds, frames: Integers) -> tuple[Floats, Floats]:
        """Each step's pitch in Hz, near 0 if unvoiced, and energy; token `i` lasts `frames[i]`."""
        phrasing = sounds.phrasing.repeat(frames, axis=1)
        pitch, energy = self._run("melody.onnx", phrasing, self.prosody)
        return pitch[0], energy[0]

    def render(
        self, sounds: Sounds, frames: Integers, pitch: Floats, energy: Floats, timbre: Floats
    ) -> Floats:
        phones = sounds.phones.repeat(frames, axis=1)
        return self._run("sound.onnx", phones, pitch[None], energy[None], timbre)[0]

    def _run(self, part: str, *inputs: Floats | Integers) -> list[Floats]:
        batch = {name: value[None] for name, value in zip(PARTS[part][0], inputs, strict=True)}
        return [output[0] for output in self._parts[part].run(None, batch)]


def _build(checkpoint: Path, destination: Path) -> None:
    from accentor.speak.kokoro_graph import build_kokoro  # ONNX is slow to import

    build_kokoro(checkpoint, destination)
