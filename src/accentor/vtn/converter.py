"""Converts with a trained network."""

import numpy as np
import torch

from accentor.audio import Recording
from accentor.conversion import Conversion
from accentor.dsp.level import frame_power
from accentor.dsp.pieces import pieces
from accentor.dsp.pitch import track_pitch
from accentor.errors import NoSpeechError
from accentor.models import ModelStore
from accentor.progress import Progress, silent
from accentor.script import Script
from accentor.units import RATE
from accentor.vtn.features import HOP, Ear, trimmed
from accentor.vtn.griffin_lim import vocode
from accentor.vtn.network import Network
from accentor.vtn.speakers import speaker_describer

MAX_DESCRIBED_SAMPLES = 60 * RATE
ROOM_POWER = 1e-3  # of the loud frames'


class VtnConverter:
    def __init__(self, network: Network, store: ModelStore, threads: int = 1) -> None:
        torch.set_num_threads(1)  # a step's products are too small to share
        self._network, self._describe = network.eval(), speaker_describer(network.size)
        self._ear = Ear(network.size, store, threads)

    def convert(
        self, recording: Recording, text: str | None = None, progress: Progress = silent
    ) -> Conversion:
        """It needs no text, and its script has no words. Long input is cut at its pauses."""
        speaker = torch.from_numpy(self._describe(recording.samples[:MAX_DESCRIBED_SAMPLES]))
        room = ROOM_POWER * np.percentile(frame_power(np.pad(recording.samples, (0, HOP)), HOP), 99)
        parts, made = pieces(recording.samples), []
        for done, part in enumerate(parts, start=1):
            speech = trimmed(part)
            if len(speech) and part.var() > room and track_pitch(speech, RATE, 2 * HOP).any():
                source = torch.from_numpy(self._ear.hear(speech))
                made.append(vocode(self._network.generate(source, speaker)[0]))
            progress(done / len(parts))
        if not made:
            raise NoSpeechError(recording.name, "no speech found")
        return Conversion(np.concatenate(made), RATE, Script((), recording.duration))
