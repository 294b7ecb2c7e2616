"""One call for one job."""

from functools import lru_cache
from pathlib import Path

from accentor.audio import read_recording
from accentor.batch import count_jobs
from accentor.builtin import BuiltinConverter
from accentor.conversion import Conversion
from accentor.corpus import Inputs, read_speaker
from accentor.options import DEFAULT_RECOGNIZER, Accent, Device, Timing, Voice
from accentor.profile import VoiceProfile
from accentor.progress import Progress, silent
from accentor.voice_file import FORMAT, choose_voice, save_voice

_converter = lru_cache(maxsize=1)(BuiltinConverter)


def convert(
    path: Path | str,
    *,
    voice: Voice | VoiceProfile | Path | str = Voice.KEEP,
    accent: Accent | str = Accent.US,
    timing: Timing | str | None = None,
    text: str | None = None,
    channel: int | None = None,
    recognizer: str = DEFAULT_RECOGNIZER,
) -> Conversion:
    """Convert one file. The models stay loaded for the next call like it."""
    chosen = choose_voice(voice)  # a file may have changed since the last call
    kind = chosen if isinstance(chosen, Voice) else Voice.KEEP
    jobs = count_jobs([Path(path)])
    converter = _converter(
        voice=kind, accent=accent, timing=timing, recognizer=recognizer, jobs=jobs
    )
    if isinstance(chosen, Voice):
        return converter.convert(read_recording(path, channel), text)
    return converter.speak(converter.listen(read_recording(path, channel), text), voice=chosen)


def enroll(
    inputs: Inputs,
    out: Path | str,
    *,
    channel: int | None = None,
    recognizer: str = DEFAULT_RECOGNIZER,
    models: Path | str | None = None,
    device: Device | str = Device.AUTO,
    progress: Progress = silent,
) -> VoiceProfile:
    """Learn one person's voice from files, folders or manifests, and save it as `out`."""
    FORMAT.check_replaceable(Path(out))
    entries = read_speaker(inputs)
    converter = BuiltinConverter(recognizer=recognizer, models=models, device=device)
    profile = converter.enroll((entry.read(channel) for entry in entries), progress)
    save_voice(profile, out)
    return profile
