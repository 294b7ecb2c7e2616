"""Voices and trained models on disk: safetensors files that name their format and its version."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load, save

from accentor.errors import FileError, OutputError
from accentor.files import write_file

Tensors: TypeAlias = dict[str, NDArray[Any]]
Shapes: TypeAlias = Mapping[str, tuple[int | str, ...]]
"""By tensor. A size that is given by a name is the same wherever that name stands."""


@dataclass(frozen=True)
class Format:
    name: str
    version: int
    noun: str
    command: str
    """The one that makes such files."""
    error: type[FileError]
    max_megabytes: int

    def encode(self, tensors: Mapping[str, ArrayLike], **tags: str) -> bytes:
        arrays = {name: np.array(value, np.float32, order="C") for name, value in tensors.items()}
        return save(arrays, {"format": self.name, "version": str(self.version), **tags})

    def save(self, path: Path, tensors: Mapping[str, ArrayLike], **tags: str) -> None:
        """Only its owner may read the file, since it may hold a person's voice."""
        self.check_replaceable(path)
        write_file(path, self.encode(tensors, **tags), private=True)

    def load(
        self, path: Path, shapes: Shapes | None = None, content: bytes | None = None
    ) -> tuple[Tensors, dict[str, str]]:
        """The tensors, and the tags. With `content`, the path only names it."""
        tensors, tags = self._read(path, content)
        finite = all(np.isfinite(tensor).all() for tensor in tensors.values())
        if not finite or (shapes and not _fits(tensors, shapes)):
            raise self.damaged(path)
        return {name: tensor.astype(np.float32) for name, tensor in tensors.items()}, tags

    def damaged(self, path: Path) -> FileError:
        return self.error(path, f"the {self.noun} is damaged; run `accentor {self.command}` again")

    def check_replaceable(self, path: Path) -> None:
        """A file is replaced only by one of its own kind."""
        if os.path.lexists(path):
            try:
                self._read(path)
            except FileError as error:
                raise OutputError(path, f"will not be replaced: {error.cause}") from error

    def _read(self, path: Path, content: bytes | None = None) -> tuple[Tensors, dict[str, str]]:
        try:
            if content is None:
                small = path.stat().st_size <= self.max_megabytes * 1e6
                content = path.read_bytes() if small and path.is_file() else b""
            tensors = load(content)
        except (SafetensorError, KeyError):  # the latter for a type that NumPy lacks
            tags: dict[str, str] = {}
        except OSError as error:
            raise self.error(path, f"cannot be read ({error.strerror or error})") from error
        else:  # the library gives the tags only of a file on disk
            header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
            tags = header.get("__metadata__") or {}
        if tags.get("format") != self.name:
            cause = f"not a whole {self.noun} file, as `accentor {self.command}` makes them"
            raise self.error(path, cause)
        if tags.get("version") != str(self.version):
            raise self.error(path, "made by a newer Accentor; upgrade to use it")
        return tensors, tags


def format_of(path: Path) -> str:
    """The format that a file names; empty for any other file."""
    try:
        if path.is_file():
            with safe_open(path, "numpy") as file:
                return str((file.metadata() or {}).get("format", ""))
    except SafetensorError:
        pass
    return ""


def _fits(tensors: Tensors, shapes: Shapes) -> bool:
    named: dict[str, int] = {}
    return tensors.keys() == shapes.keys() and all(
        tensors[name].ndim == len(shape)
        and all(
            size == (named.setdefault(wanted, size) if isinstance(wanted, str) else wanted) > 0
            for size, wanted in zip(tensors[name].shape, shape, strict=True)
        )
        for name, shape in shapes.items()
    )
