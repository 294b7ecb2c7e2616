"""Whisper on CTranslate2, which can use a GPU. There a token at a time is fast enough."""

from pathlib import Path

import ctranslate2
import numpy as np

from accentor.arrays import Floats
from accentor.listen.whisper.beam import BEAMS, Guesser, Hypothesis, Tokens


def has_gpu() -> bool:
    return bool(ctranslate2.get_cuda_device_count())


class CudaWhisper:
    def __init__(self, folder: Path, jobs: int, device: str = "cuda") -> None:
        """Raises `RuntimeError` or `ValueError` if the GPU cannot be used."""
        self._model = ctranslate2.models.Whisper(
            str(folder), device, compute_type="auto", inter_threads=jobs
        )
        # cuBLAS loads at the first product, so only a run shows that the GPU is usable.
        silence = np.zeros((1, self._model.n_mels, 100), np.float32)
        self._model.encode(ctranslate2.StorageView.from_array(silence))

    def search(
        self, features: Floats, prompt: Tokens, end: int, max_tokens: int, guess: Guesser
    ) -> list[Hypothesis]:
        (result,) = self._model.generate(
            ctranslate2.StorageView.from_array(features[None]),
            [list(prompt)],
            beam_size=BEAMS,
            num_hypotheses=BEAMS,
            max_length=2 * max_tokens,  # CTranslate2 halves it
            return_scores=True,
        )
        found = zip(result.scores, result.sequences_ids, strict=True)
        return sorted(
            (Hypothesis(mean * max(len(ids), 1), tuple(ids)) for mean, ids in found), reverse=True
        )
