"""Picks and hears the speech that a saved voice is learned from."""

from collections.abc import Iterable

from accentor.audio import Recording
from accentor.dsp.pieces import pieces, spread_out
from accentor.errors import AudioError, NoSpeechError
from accentor.listen.listener import Listener
from accentor.progress import Progress, silent
from accentor.units import RATE, Seconds
from accentor.voice.learning import ENOUGH_SPEECH, sample_passages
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
    return [Recording(piece, recording.name) for piece in pieces(recording.samples)]
