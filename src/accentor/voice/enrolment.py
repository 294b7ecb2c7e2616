"""Picks and hears the speech that a saved voice is learned from."""

from collections.abc import Iterable

from accentor.audio import RATE, Recording
from accentor.dsp.level import decibels, frame_power
from accentor.errors import AudioError, NoSpeechError
from accentor.listen.letters import FRAME_SAMPLES
from accentor.listen.listener import Listener
from accentor.listen.segments import chunks
from accentor.progress import Progress, silent
from accentor.units import Seconds
from accentor.voice.learning import ENOUGH_SPEECH, sample_passages, spread_out
from accentor.voice.passage import Passage

MIN_SPEECH: Seconds = 12.0  # of words alone, which is what a hesitant speaker fits in 30 s
MAX_MINUTES = 60


def hear_passages(
    recordings: Iterable[Recording], listener: Listener, progress: Progress = silent
) -> list[Passage]:
    """Sentences from all over the recordings. Listening stops once there are enough."""
    names, excerpts, duration = [], [], 0.0
    for recording in recordings:
        if (duration := duration + recording.duration) > 60 * MAX_MINUTES:
            raise AudioError(
                recording.name, f"past the limit of {MAX_MINUTES} minutes for one voice; give less"
            )
        names.append(recording.name)
        excerpts += _excerpts(recording)

    passages: list[Passage] = []
    seconds = 0.0
    for index, excerpt in enumerate(spread_out(excerpts), start=1):
        try:
            passages += sample_passages(excerpt, listener.listen(excerpt))
        except NoSpeechError:
            continue
        seconds = sum(passage.seconds for passage in passages)
        progress(min(max(index / len(excerpts), seconds / ENOUGH_SPEECH), 1))
        if seconds >= ENOUGH_SPEECH:
            break
    if seconds < MIN_SPEECH:
        others = f" and {len(names) - 1} more" if len(names) > 1 else ""
        raise NoSpeechError(
            "".join(names[:1]) + others or "no recording",
            f"too little English speech to learn a voice ({seconds:.0f} s of words); "
            "give at least 30 seconds of talk",
        )
    return passages


def _excerpts(recording: Recording) -> list[Recording]:
    if len(recording.samples) < RATE // 2:
        return []
    levels = decibels(frame_power(recording.samples, FRAME_SAMPLES))
    return [
        Recording(recording.samples[first * FRAME_SAMPLES : last * FRAME_SAMPLES], recording.name)
        for first, last in chunks(levels)
    ]
