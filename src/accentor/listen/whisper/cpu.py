"""Whisper on ONNX Runtime, where the letters heard can speed up its beam search."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from accentor.arrays import Floats, Integers
from accentor.listen.whisper.beam import Guesser, Hypothesis, Prospects, Tokens, search
from accentor.models import open_graph

ENCODER_FILE, DECODER_FILE = "encoder.onnx", "decoder.onnx"
HIDDEN = -1e4  # added to an attention score


class CpuWhisper:
    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = open_graph(folder / ENCODER_FILE, threads)
        self._decoder = open_graph(folder / DECODER_FILE, threads)
        self._sound = [output.name for output in self._encoder.get_outputs()]
        self._past = [value for value in self._decoder.get_inputs() if "past" in value.name]

    def search(
        self, features: Floats, prompt: Tokens, end: int, max_tokens: int, guess: Guesser
    ) -> list[Hypothesis]:
        sound = dict(zip(self._sound, self._encoder.run(None, {"features": features}), strict=True))
        memories: dict[Tokens, Floats] = {}  # the last token's keys and values, [2 * layers, width]

        def decode(sequences: Sequence[Tokens]) -> Sequence[Prospects]:
            opening = [] if memories else [prompt[:length] for length in range(1, len(prompt))]
            new = [*opening, *(prompt + tokens for tokens in sequences)]
            ids, log_probs = self._decode(new, memories, sound)
            rows = list(zip(ids.tolist(), log_probs.tolist(), strict=True))[len(opening) :]
            return [list(zip(*row, strict=True)) for row in rows]

        return search(decode, guess, end, max_tokens)

    def _decode(
        self, new: Sequence[Tokens], memories: dict[Tokens, Floats], sound: dict[str, Floats]
    ) -> tuple[Integers, Floats]:
        """One pass over the last token of each sequence, which adds to `memories`."""
        lineages = [[tokens[:length] for length in range(1, len(tokens) + 1)] for tokens in new]
        old = list(dict.fromkeys(t for lineage in lineages for t in lineage if t in memories))
        columns = {tokens: column for column, tokens in enumerate([*old, *new])}
        mask = np.full((len(new), len(columns)), HIDDEN, np.float32)
        for row, lineage in zip(mask, lineages, strict=True):
            row[[columns[tokens] for tokens in lineage]] = 0
        past = np.empty((len(self._past), len(old), self._past[0].shape[1]), np.float32)
        for column, tokens in enumerate(old):
            past[:, column] = memories[tokens]
        inputs = {
            "tokens": np.array([tokens[-1] for tokens in new], np.int64),
            "positions": np.array([len(tokens) - 1 for tokens in new], np.int64),
            "mask": mask[None, None],
            **{value.name: part for value, part in zip(self._past, past, strict=True)},
        }
        ids, log_probs, made = self._decoder.run(None, inputs | sound)
        memories.update(zip(new, made.reshape(len(new), len(self._past), -1), strict=True))
        return ids, log_probs
