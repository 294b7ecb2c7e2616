"""The JSON file beside each output, and the corrections that a user types into it."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from accentor.errors import OutputError
from accentor.script import Script, Word
from accentor.units import Seconds

FORMAT, VERSION = "accentor-script", 1


@dataclass(frozen=True)
class Correction:
    text: str
    duration: Seconds
    """Of the recording that it was made for."""
    spoken: bool
    """Whether the audio beside it says this text yet."""

    def fits(self, duration: Seconds) -> bool:
        return abs(duration - self.duration) < 0.01


def sidecar_path(audio: Path) -> Path:
    return audio.with_suffix(".json")


def to_json(script: Script, *, corrected: bool, anonymous: bool, seal: str = "") -> str:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "synthetic": True,
        "anonymous": anonymous,
        "text": script.text,
        "needs_review": script.needs_review,
        "corrected": corrected,
        "checksum": _checksum(script.text),
        "seal": seal,
        "duration": round(script.duration, 3),
        "unclear": [{"start": start, "end": end} for start, end in script.unclear],
        "words": [
            {"text": word.text, "start": word.start, "end": word.end, "uncertain": word.uncertain}
            for word in script.words
        ],
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def read_correction(path: Path) -> Correction | None:
    """What a user has changed in a sidecar, now or earlier. Refuses a file that is no sidecar."""
    try:
        if not path.exists():
            return None
        document = json.loads(path.read_bytes())
        if document["format"] != FORMAT:
            raise KeyError(FORMAT)
        if document["version"] > VERSION:
            raise OutputError(path, "written by a newer Accentor; upgrade, or move it away")
        texts = {document["text"], " ".join(word["text"] for word in document["words"])}
        edited = {
            " ".join(text.split()) for text in texts if _checksum(text) != document["checksum"]
        }
        if len(edited) > 1:
            raise OutputError(path, "'text' and 'words' were edited differently; edit only one")
        if edited or document["corrected"]:
            return Correction(min(edited or texts), float(document["duration"]), spoken=not edited)
    except ValueError as error:
        raise OutputError(path, f"not valid JSON ({error}); mend it or move it away") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise OutputError(
            path, "not Accentor's, so it will not be replaced; move it away"
        ) from error
    except OSError as error:
        raise OutputError(path, f"cannot be read ({error.strerror})") from error
    return None


def read_script(path: Path, seal: str | None = None) -> Script | None:
    """None unless there is a whole sidecar at `path`, with that seal if one is given."""
    document = _peek(path)
    try:
        if seal is None or document["seal"] == seal:
            words = tuple(Word(**word) for word in document["words"])
            unclear = tuple((span["start"], span["end"]) for span in document["unclear"])
            return Script(words, document["duration"], document["needs_review"], unclear)
    except (KeyError, TypeError):
        pass
    return None


def is_anonymous(path: Path) -> bool:
    """Whether there is a sidecar at `path` that belongs to an anonymous output."""
    document = _peek(path)
    return bool(document and document.get("anonymous", True))


def count_uncertain(path: Path) -> tuple[int, int]:
    """All words, and the uncertain ones. Another system's output has no sidecar, and so none."""
    words = _peek(path).get("words", [])
    return len(words), sum(bool(word.get("uncertain")) for word in words)


def _peek(path: Path) -> dict[str, Any]:
    try:
        document = json.loads(path.read_bytes())
        return dict(document) if document["format"] == FORMAT else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}  # reading its correction reports the fault


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
