"""Training data: which recording is paired with which, and their features, cached on disk."""

import hashlib
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import fft
from scipy.ndimage import gaussian_filter1d
from scipy.signal import resample_poly

from accentor.arrays import Floats
from accentor.cores import Lanes, spread
from accentor.corpus import Entry
from accentor.corpus.sentences import Readings, plain_words
from accentor.dsp.alignment import align
from accentor.errors import AudioError, NoSpeechError, TextError, UsageError
from accentor.files import write_file
from accentor.listen.tokens import has_other_script, tokenise
from accentor.models import ModelStore
from accentor.options import Accent, Timing
from accentor.progress import Progress
from accentor.script import Script, Word
from accentor.speak import piper
from accentor.speak.anonymous import AnonymousSpeaker
from accentor.units import RATE
from accentor.vtn.features import SUBSAMPLING, Ear, log_mels, trimmed
from accentor.vtn.network import FRAMES_PER_STEP
from accentor.vtn.presets import Architecture
from accentor.vtn.speakers import speaker_describer

MAX_SECONDS = 30
CACHE_VERSION = 1  # raise it when the features change
SMOOTHING_STEPS = 1.5

Sound = Entry | str
"""A recording, or a text for our synthesiser to say."""


@dataclass(frozen=True)
class Example:
    """Its arrays are read when they are needed, so that a corpus need not fit in memory."""

    source: Path | bytes
    """Features, or a text."""
    mels: Path
    pointers: Floats  # [steps + 1]
    speaker: Floats


def pair_up(sources: Sequence[Entry], targets: Sequence[Entry]) -> list[tuple[Entry, Sound]]:
    """Each source with the target's reading of its sentence. Without targets, with its text."""
    if not targets:
        for entry in sources:
            if not tokenise(entry.text or "") or has_other_script(entry.text or ""):
                raise TextError(entry.path, "it needs an English text, or give --target")
        return [(entry, entry.text or "") for entry in sources]
    readings = Readings(targets)
    if not (pairs := [(entry, own[0]) for entry in sources if (own := readings.of(entry))]):
        raise UsageError("--target reads none of the source's sentences, by text or by file name")
    return list(pairs)


class Library:
    def __init__(self, folder: Path, size: Architecture, store: ModelStore) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # features can be made to speak
        self._folder, self._size, self._store = folder, size, store
        self._ear, self._describe = Ear(size, store, threads=1), speaker_describer(size)

    def pairs(self, pairs: Sequence[tuple[Sound, Sound]], progress: Progress) -> list[Example]:
        sounds = list(dict.fromkeys(sound for pair in pairs for sound in pair))
        files = dict(zip(sounds, spread(self._prepare, sounds, progress), strict=True))
        groups: dict[object, list[Floats]] = {}
        for sound in sounds:
            groups.setdefault(_speaker(sound), []).append(load(files[sound][2]))
        speakers = {name: np.mean(vectors, axis=0) for name, vectors in groups.items()}

        def example(pair: tuple[Sound, Sound]) -> Example:
            (source, *_), (target, mels, _) = files[pair[0]], files[pair[1]]
            steps = len(load(mels)) // FRAMES_PER_STEP
            pointers = self._pointers(load(source), load(target), steps)
            return Example(source, mels, pointers, speakers[_speaker(pair[0])])

        return spread(example, pairs)

    def _prepare(self, sound: Sound) -> list[Path]:
        """The encoder's input, the mels and the d-vector, named after the sound itself."""
        samples = sound.read().samples if isinstance(sound, Entry) else None
        identity = sound.encode() if isinstance(sound, str) else np.asarray(samples).tobytes()
        stem = f"{hashlib.sha256(identity).hexdigest()[:24]}-{CACHE_VERSION}"
        makers: dict[str, Callable[[Floats], Floats]] = {
            "wav2vec2" if self._size.pretrained_input else "centred": self._ear.hear,
            "mels": log_mels,
            "speaker" if self._size.d_vectors else "nobody": self._describe,
        }
        paths = [self._folder / f"{stem}-{kind}.npy" for kind in makers]
        if all(path.exists() for path in paths):
            return paths
        name = sound.path if isinstance(sound, Entry) else sound
        if not len(speech := trimmed(self._say(str(name)) if samples is None else samples)):
            raise NoSpeechError(name, "no speech found")
        if len(speech) > MAX_SECONDS * RATE:
            raise AudioError(name, f"past the limit of {MAX_SECONDS} s for training; split it")
        for path, make in zip(paths, makers.values(), strict=True):
            if not path.exists():
                np.save(file := io.BytesIO(), make(speech).astype(np.float16))
                write_file(path, file.getvalue())
        return paths

    @cached_property
    def _synthesiser(self) -> AnonymousSpeaker:
        return AnonymousSpeaker(Accent.US, Timing.NATIVE, self._store, Lanes(cores=1))

    def _say(self, text: str) -> Floats:
        said = [" ".join(token.readings[0]) + token.mark for token in tokenise(text)]
        script = Script(tuple(Word(word, 0, 0) for word in " ".join(said).split()), 1)
        return np.asarray(resample_poly(self._synthesiser.speak(script), RATE, piper.RATE))

    def _pointers(self, source: Floats, target: Floats, steps: int) -> Floats:
        """The source's place at each step of the target, by aligning the two in time."""
        if not self._size.pretrained_input:  # the outline of a spectrum, without the pitch
            source, target = (fft.dct(mels)[:, :13] for mels in (source, target))
        unit = [x / (np.linalg.norm(x, axis=1, keepdims=True) + 1e-9) for x in (target, source)]
        rows, columns = align(1 - unit[0] @ unit[1].T).T
        frames = np.bincount(rows, columns) / np.bincount(rows)
        places = np.interp(np.linspace(0, len(target) - 1, steps + 1), range(len(target)), frames)
        smooth = gaussian_filter1d(places / SUBSAMPLING, SMOOTHING_STEPS, mode="nearest")
        return np.asarray(smooth, np.float32)


def as_text(example: Example, sound: Sound) -> Example | None:
    """The same target from its words, which are taken to pass evenly. None without words."""
    text = plain_words((sound.text or "") if isinstance(sound, Entry) else sound).encode()
    pointers = np.linspace(0, len(text), len(example.pointers), dtype=np.float32)
    return Example(text, example.mels, pointers, example.speaker) if text else None


def load(path: Path) -> Floats:
    return np.asarray(np.load(path), np.float32)


def _speaker(sound: Sound) -> object:
    return (sound.speaker or sound) if isinstance(sound, Entry) else None
