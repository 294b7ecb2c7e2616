"""Recordings and their scripts to a voice profile."""

from collections.abc import Iterator, Sequence

import numpy as np

from accentor.audio import Recording
from accentor.dsp.pieces import spread_out
from accentor.profile import Manner, VoiceProfile
from accentor.progress import Progress, silent
from accentor.script import Script
from accentor.speak.intonation import NATIVE_SPREAD, pitch_range
from accentor.speak.reading import USUAL_PITCH, Phrase, Reader, Take
from accentor.speak.sentences import Sentence, sentences
from accentor.units import Seconds
from accentor.voice.colouring import fit_colour
from accentor.voice.passage import Passage, measure
from accentor.voice.timbre import fit_timbre

ENOUGH_SPEECH: Seconds = 120.0
PACES = (0.9, 1.3)  # slower than this no longer sounds native


def sample_passages(
    recording: Recording, script: Script, enough: Seconds = ENOUGH_SPEECH
) -> Iterator[Passage]:
    seconds = 0.0
    for words in spread_out(list(sentences(script.words))):
        yield (passage := measure(recording, words))
        if (seconds := seconds + passage.seconds) >= enough:
            return


def learn_voice(
    passages: Sequence[Passage], reader: Reader, progress: Progress = silent
) -> tuple[VoiceProfile, dict[Sentence, Take]]:
    """The profile, and the takes that were made for it, which saying the same words can reuse."""
    phrases = list(reader.lanes.map(reader.phrase, (passage.words for passage in passages)))
    manner = _manner(passages, phrases)
    readings = [reader.read(phrase, manner) for phrase in phrases]
    timbre, takes = fit_timbre(passages, readings), []
    for take in reader.lanes.map(lambda reading: reader.voice(reading, timbre), readings):
        takes.append(take)
        progress(len(takes) / len(readings))
    profile = VoiceProfile(manner, timbre, fit_colour(passages, takes))
    return profile, {take.reading.phrase.words: take for take in takes}


def _manner(passages: Sequence[Passage], phrases: Sequence[Phrase]) -> Manner:
    pitch = np.concatenate([passage.pitch for passage in passages])
    median, spread = pitch_range(pitch) if pitch.any() else (USUAL_PITCH, NATIVE_SPREAD)
    pace = sum(p.seconds for p in passages) / sum(phrase.native_seconds for phrase in phrases)
    return Manner(median, spread, float(np.clip(pace, *PACES)))
