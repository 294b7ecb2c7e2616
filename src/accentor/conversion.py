"""What every converter takes and gives."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from accentor.arrays import Floats
from accentor.audio import FORMATS, Recording, encode_audio, read_header, write_audio
from accentor.errors import OutputError
from accentor.files import digest, staged
from accentor.progress import Progress, silent
from accentor.script import Script
from accentor.sidecar import read_correction, sidecar_path, to_json
from accentor.units import Hertz

SYNTHETIC_TAGS = {"comment": "Synthetic speech made by Accentor"}


@dataclass(frozen=True)
class Conversion:
    samples: Floats
    rate: Hertz
    script: Script
    anonymous: bool = False
    """Whether the voice is nobody's."""

    def encode(self) -> bytes:
        """As a WAV file."""
        return encode_audio(self.samples, self.rate, ".wav", SYNTHETIC_TAGS)

    def save(self, path: Path | str, *, corrected: bool = False, origin: str = "") -> None:
        """Write the audio, in the format that its suffix names, and `<stem>.json` beside it.

        `corrected` notes in the JSON that the text is a person's, so that later runs keep it.
        `origin` stands for all that it was made of, so that they can tell it is finished.
        """
        path = Path(path)
        check_replaceable(path)
        try:
            # The audio lands last, so whoever sees it finds its JSON too.
            with staged(path) as audio, staged(sidecar_path(path)) as sidecar:
                write_audio(audio, self.samples, self.rate, SYNTHETIC_TAGS, path.suffix.lower())
                document = to_json(
                    self.script,
                    corrected=corrected,
                    anonymous=self.anonymous,
                    seal=origin and seal(origin, audio),
                )
                sidecar.write_text(document, encoding="utf-8")
        except OSError as error:
            raise OutputError(path, f"cannot be written ({error.strerror})") from error


class Converter(Protocol):
    def convert(
        self, recording: Recording, text: str | None = None, progress: Progress = silent
    ) -> Conversion:
        """`text`, if given, is what the recording says."""
        ...


def seal(origin: str, audio: Path) -> str:
    """It covers the audio too: a run may be killed between writing that and its JSON."""
    return hashlib.sha256(ascii((origin, digest(audio))).encode()).hexdigest()[:24]


def check_replaceable(path: Path) -> None:
    """Refuse a destination where an output would destroy a recording or someone's JSON."""
    if path.suffix.lower() not in FORMATS:
        raise OutputError(path, f"an output's name must end in {', '.join(FORMATS)}")
    try:
        if path.is_dir():
            raise OutputError(path, "a folder is in the way")
    except OSError as error:
        raise OutputError(path, f"cannot be written ({error.strerror})") from error
    header = read_header(path)
    if header and not SYNTHETIC_TAGS.items() <= header.tags.items():
        raise OutputError(
            path, "a recording that Accentor did not make is there; choose another output"
        )
    read_correction(sidecar_path(path))
