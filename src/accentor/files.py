"""Writing files so that they appear whole or not at all."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from accentor.errors import OutputError


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """Yield a hidden path to fill, as a file or a folder, that then becomes `destination`."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    draft = destination.with_name(f"{_draft_mark(destination)}-{secrets.token_hex(6)}.part")
    try:
        yield draft
        draft.replace(destination)
    finally:
        _remove(draft)


def discard_drafts(destinations: Iterable[Path]) -> None:
    """Remove what `staged` left of these when its process was killed."""
    marks: dict[Path, set[str]] = {}
    for destination in destinations:
        marks.setdefault(destination.parent, set()).add(_draft_mark(destination))
    for folder, own in marks.items():
        with suppress(OSError, ValueError):  # writing there will report it
            for draft in folder.glob(".*-*.part"):
                if draft.name.partition("-")[0] in own:
                    _remove(draft)


def _draft_mark(destination: Path) -> str:
    return "." + hashlib.sha256(ascii(destination.name).encode()).hexdigest()[:12]


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft)
    draft.unlink(missing_ok=True)


def write_file(path: Path, content: bytes, *, private: bool = False) -> None:
    """A `private` file can be read only by its owner."""

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags, 0o600 if private else 0o666)

    try:
        with staged(path) as draft, open(draft, "xb", opener=opener) as file:
            file.write(content)
    except OSError as error:
        raise OutputError(path, f"cannot be written ({error.strerror})") from error


def write_once(files: Mapping[Path, bytes], kind: str) -> None:
    """All of the files, or none if one would replace something else: that may hold edits."""
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise OutputError(path, f"another {kind} is there; move it away")
    for path, content in files.items():
        write_file(path, content)


def digest(path: Path) -> str:
    """Of a file's content. Empty if it cannot be read, which using it will report."""
    try:
        if path.is_file():  # looking into a pipe would use it up
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        pass
    return ""
