"""Which converter a batch uses, as plain values that can be sent to another machine."""

from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from accentor.conversion import Converter
from accentor.files import digest
from accentor.options import DEFAULT_RECOGNIZER, Accent, Device, Timing, Voice


@dataclass(frozen=True)
class Choices:
    voice: str = Voice.KEEP
    accent: Accent = Accent.US
    timing: Timing | None = None
    recognizer: str = DEFAULT_RECOGNIZER
    trained: tuple[Path, ...] = ()
    device: Device = Device.AUTO
    models: Path | None = None

    def load(self, jobs: int, cores: int | None = None) -> Converter:
        """Each kind is slow to import, and only one is needed."""
        if self.trained:
            from accentor.trained import load_converter

            return load_converter(*self.trained, models=self.models, jobs=jobs, cores=cores)
        from accentor.builtin import BuiltinConverter

        options = {name: value for name, value in vars(self).items() if name != "trained"}
        return BuiltinConverter(**options, jobs=jobs, cores=cores)

    @property
    def fingerprint(self) -> str:
        """It changes with anything that would change the outputs."""
        voice = self.voice.lower() if self._names_a_voice else digest(Path(self.voice))
        values = voice, self.accent, self.timing, self.recognizer, *map(digest, self.trained)
        return " ".join(map(str, (version("accentor"), *values)))

    def absolute(self) -> "Choices":
        """For a process that runs in another folder."""
        checkpoint = Path(self.recognizer)
        return replace(
            self,
            voice=self.voice if self._names_a_voice else str(Path(self.voice).absolute()),
            recognizer=str(checkpoint.absolute()) if checkpoint.is_dir() else self.recognizer,
            trained=tuple(path.absolute() for path in self.trained),
            models=self.models and self.models.absolute(),
        )

    @property
    def _names_a_voice(self) -> bool:
        return self.voice.lower() in list(Voice)
