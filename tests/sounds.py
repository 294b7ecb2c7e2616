"""Makes test recordings, with a voice that Accentor never outputs."""

from functools import cache

import av
import numpy as np
from piper import SynthesisConfig
from planted import piper_voice

from accentor import Recording
from accentor.dsp.pitch import track_pitch
from accentor.script import bare
from accentor.units import RATE

STORY = (
    "My neighbour keeps three goats behind her house. Every morning she carries water up the hill. "
    "The youngest one follows her to the gate and waits there until noon. "
    "Last winter it snowed for a week, and nobody could reach the village. "
    "We shared what we had, and the children thought it was a holiday."
)


@cache
def spoken(text, voice="ljspeech"):
    """Samples at 16 kHz, the same on every run."""
    config = SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=1.15)
    chunks = list(piper_voice(voice).synthesize(text, config))
    samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
    return 0.5 * resample(samples, chunks[0].sample_rate, RATE)


def resample(samples, rate, new_rate):
    length = round(len(samples) * new_rate / rate)
    return (np.fft.irfft(np.fft.rfft(samples), length) * new_rate / rate).astype(np.float32)


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def noise(seconds, level=0.1):
    return level * np.random.default_rng(0).standard_normal(round(seconds * RATE), np.float32)


def tone(seconds, hertz=440, rate=RATE):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(
        np.float32
    )


def recording(*parts):
    return Recording(np.concatenate(parts), "test.wav")


def as_recording(conversion):
    return Recording(resample(conversion.samples, conversion.rate, RATE))


def median_pitch(samples):
    pitch = track_pitch(samples, RATE, 160)
    return np.median(pitch[pitch > 0])


def words_of(script):
    return " ".join(bare(word.text) for word in script.words)


def write(path, samples, rate=RATE, muxer="wav", codec="pcm_s16le", tags=None, video=False):
    """Encode samples [n] or [channels, n]."""
    samples = np.atleast_2d(samples).astype(np.float32)
    layout = {1: "mono", 2: "stereo", 6: "5.1"}[len(samples)]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file, av.open(file, "w", muxer) as container:
        container.metadata.update(tags or {})
        picture = container.add_stream("mpeg4", rate=1, width=32, height=32) if video else None
        stream = container.add_stream(codec, rate=rate, layout=layout)
        if picture:
            frame = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))
            container.mux([*picture.encode(frame), *picture.encode(None)])
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", layout)
        frame.sample_rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path
