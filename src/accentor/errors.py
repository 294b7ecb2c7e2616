"""Failures that a user can act on. Each message is one line and names its cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class AccentorError(Exception):
    """Base of every error that Accentor raises on purpose."""


class UsageError(AccentorError):
    """The options contradict each other or the inputs."""


class ModelError(AccentorError):
    """A model could not be found, downloaded or loaded."""


class ClusterError(AccentorError):
    """A cluster cannot be reached."""


class FileError(AccentorError):
    """One file cannot be used. The rest of a batch can go on."""

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"

    def detached(self) -> "FileError":
        """For keeping: a copy with no traceback, which would hold the recording in memory."""
        return type(self)(self.path, self.cause)


class AudioError(FileError):
    """A recording is missing, empty, corrupt or past a limit."""


class NoSpeechError(FileError):
    """A recording holds no English speech."""


class TextError(FileError):
    """The text given for a recording is not what the recording says."""


class ManifestError(FileError):
    """A manifest, or another table or text, cannot be read without guessing."""


class VoiceError(FileError):
    """A voice file cannot be used."""


class TrainedModelError(FileError):
    """The file of a trained converter or phone recogniser cannot be used."""


class StudyError(FileError):
    """A study, or the file that describes one, cannot be used."""


class OutputError(FileError):
    """An output cannot be written."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the imports of packages that only an extra installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModelError(f"{error.name} is missing; pip install 'accentor[{extra}]'") from error
