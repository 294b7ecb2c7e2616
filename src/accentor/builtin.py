"""The built-in converter: listen, then speak."""

from collections.abc import Iterable
from copy import copy
from functools import cache, partial
from pathlib import Path

from accentor.audio import Recording
from accentor.conversion import Conversion
from accentor.cores import Lanes
from accentor.errors import UsageError
from accentor.listen.listener import Listener
from accentor.models import ModelStore
from accentor.options import DEFAULT_RECOGNIZER, Accent, Device, Timing, Voice, parse
from accentor.profile import VoiceProfile
from accentor.progress import Progress, silent, stage
from accentor.script import Script
from accentor.speak import kokoro, piper
from accentor.speak.anonymous import AnonymousSpeaker
from accentor.speak.own_voice import speak_as
from accentor.speak.reading import Reader
from accentor.speak.sentences import Ready
from accentor.units import Seconds
from accentor.voice.enrolment import hear_passages
from accentor.voice.learning import ENOUGH_SPEECH, learn_voice, sample_passages
from accentor.voice_file import choose_voice

LISTENING_SHARE = 0.5  # of the time, when Kokoro speaks
HURRIED_SPEECH: Seconds = 8.0  # a voice is learned from no more while someone waits to hear it


class BuiltinConverter:
    """Loads its models once; keep it for many recordings. Threads may share it.

    `voice` is "keep", "anonymous", a voice file or a profile. `recognizer` is a Whisper
    checkpoint, by its Hugging Face name or its folder. `models` is a folder that holds every model
    under its Hugging Face name, so that nothing is downloaded. `jobs` pieces of sound are worked on
    at once, and share `cores` or the whole machine.
    """

    def __init__(
        self,
        *,
        voice: Voice | VoiceProfile | Path | str = Voice.KEEP,
        accent: Accent | str = Accent.US,
        timing: Timing | str | None = None,
        recognizer: str = DEFAULT_RECOGNIZER,
        models: Path | str | None = None,
        device: Device | str = Device.AUTO,
        jobs: int = 1,
        cores: int | None = None,
    ) -> None:
        store, lanes = ModelStore.at(models), Lanes(jobs, cores)
        self._lanes = lanes
        self._kokoro = cache(partial(kokoro.Kokoro, store, lanes.threads))
        self._anonymous = cache(partial(AnonymousSpeaker, store=store, lanes=lanes))
        device = parse(Device, device)
        self._choose(voice, accent, timing)
        self._listener = Listener(recognizer, store, device, lanes)

    def with_voice(
        self,
        voice: Voice | VoiceProfile | Path | str,
        accent: Accent | str = Accent.US,
        timing: Timing | str | None = None,
    ) -> "BuiltinConverter":
        """Another converter, which shares the models that either has loaded."""
        other = copy(self)
        other._choose(voice, accent, timing)
        return other

    def _choose(
        self,
        voice: Voice | VoiceProfile | Path | str,
        accent: Accent | str,
        timing: Timing | str | None,
    ) -> None:
        chosen, accent = choose_voice(voice), parse(Accent, accent)
        self._profile = chosen if isinstance(chosen, VoiceProfile) else None
        anonymous = chosen is Voice.ANONYMOUS
        timing = parse(Timing, timing or (Timing.KEEP if anonymous else Timing.NATIVE))
        self._speaker = (
            self._anonymous(accent, timing)
            if anonymous
            else Reader(self._kokoro(), accent, timing, self._lanes)
        )

    def convert(
        self,
        recording: Recording,
        text: str | None = None,
        progress: Progress = silent,
        *,
        ready: Ready | None = None,
    ) -> Conversion:
        """`ready` gets each sentence's samples and their rate, as soon as it is spoken."""
        reader = self._speaker if isinstance(self._speaker, Reader) else None
        share = LISTENING_SHARE if reader else 0.8
        script = self.listen(recording, text, stage(progress, 0, share))
        if self._profile or not reader:
            return self.speak(script, stage(progress, share, 1), ready=ready)

        passages = list(
            sample_passages(recording, script, HURRIED_SPEECH if ready else ENOUGH_SPEECH)
        )
        sampled = sum(len(passage.words) for passage in passages) / len(script.words)
        learned = share + (1 - share) * sampled
        profile, takes = learn_voice(passages, reader, stage(progress, share, learned))
        samples = speak_as(profile, script, reader, stage(progress, learned, 1), takes, ready)
        return Conversion(samples, kokoro.RATE, script)

    def listen(
        self, recording: Recording, text: str | None = None, progress: Progress = silent
    ) -> Script:
        return self._listener.listen(recording, text, progress)

    def speak(
        self,
        script: Script,
        progress: Progress = silent,
        *,
        voice: VoiceProfile | None = None,
        ready: Ready | None = None,
    ) -> Conversion:
        """A script holds no voice, so one that is kept must be given, as `enroll` makes it."""
        if isinstance(self._speaker, AnonymousSpeaker) and not voice:
            samples = self._speaker.speak(script, progress, ready)
            return Conversion(samples, piper.RATE, script, anonymous=True)
        if not (profile := voice or self._profile):
            raise UsageError("a script holds no voice to keep; call convert, or give a voice")
        return Conversion(
            speak_as(profile, script, self._reader, progress, ready=ready), kokoro.RATE, script
        )

    def enroll(self, recordings: Iterable[Recording], progress: Progress = silent) -> VoiceProfile:
        """Learn one person's voice from at least 30 seconds of their English."""
        reader = self._reader
        passages = hear_passages(recordings, self._listener, stage(progress, 0, LISTENING_SHARE))
        return learn_voice(passages, reader, stage(progress, LISTENING_SHARE, 1))[0]

    @property
    def _reader(self) -> Reader:
        if not isinstance(self._speaker, Reader):
            raise UsageError("an anonymous converter neither learns nor uses a person's voice")
        return self._speaker
