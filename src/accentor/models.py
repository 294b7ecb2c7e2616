"""Finds pretrained models, downloads them once, and keeps the forms that Accentor runs."""

import hashlib
import logging
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime
from platformdirs import user_cache_path

from accentor.errors import ModelError
from accentor.files import discard_drafts, staged

LAYOUT_VERSION = 4  # raise it when a build function changes, so that old builds are not reused

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checkpoint:
    name: str
    """A Hugging Face name, or a folder that holds `files`."""
    files: tuple[str, ...]
    form: str = ""
    """Tells apart what different build functions make of the same files."""


@dataclass(frozen=True)
class ModelStore:
    folder: Path | None = None
    """Holds checkpoints as `<folder>/<Hugging Face name>/`. With it, nothing is downloaded."""

    @classmethod
    def at(cls, folder: Path | str | None) -> "ModelStore":
        return cls(Path(folder) if folder else None)

    def prepare(self, checkpoint: Checkpoint, build: Callable[[Path, Path], None]) -> Path:
        """The folder that `build(source, destination)` made of the checkpoint, on first use."""
        local = self._find_local(checkpoint)
        built = _cache() / _build_name(checkpoint, local)
        if built.exists():
            return built
        source = local or _download(checkpoint)
        logger.info("Preparing %s (first use only)", checkpoint.name)
        try:
            with staged(built) as draft:
                build(source, draft)
        except Exception as error:  # four libraries read these files, each with its own errors
            if isinstance(error, OSError):
                cause = f"{checkpoint.name}: cannot be prepared in {built.parent}"
            elif local:
                cause = f"{local}: damaged, or another kind of model"
            else:  # a snapshot holds only links into this folder
                cause = f"{source.parents[1]}: unusable; delete it to have it fetched afresh"
            if not built.exists():  # else another process built it meanwhile
                raise ModelError(f"{cause}: {_line(error)}") from error
        discard_drafts([built])
        return built

    def _find_local(self, checkpoint: Checkpoint) -> Path | None:
        if Path(checkpoint.name).is_dir():
            local = Path(checkpoint.name)
        elif self.folder:
            local = self.folder / checkpoint.name
        else:
            return None
        for file in checkpoint.files:
            if not (local / file).is_file():
                raise ModelError(f"{local / file}: this model file is missing")
        return local


def open_graph(path: Path, threads: int) -> Any:
    """An ONNX Runtime session on the CPU."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # every input has another length
    _share_arena()
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # cores are shared
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise damaged(path.parent, error) from error


@cache
def _share_arena() -> None:
    """An arena saves a tenth of the time but never shrinks, so all graphs take turns in one."""
    memory = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


def damaged(built: Path, error: Exception) -> ModelError:
    return ModelError(f"{built}: cannot be loaded; delete it to have it rebuilt: {_line(error)}")


def _cache() -> Path:
    return Path(os.environ.get("ACCENTOR_CACHE") or user_cache_path("accentor"))


def _build_name(checkpoint: Checkpoint, local: Path | None) -> str:
    identity: list[object] = [LAYOUT_VERSION, checkpoint.files, checkpoint.name, checkpoint.form]
    if local:
        files = [(local / file).resolve() for file in checkpoint.files]
        identity += [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    label = re.sub(r"[^\w.]+", "-", Path(checkpoint.name).name)
    return f"{label}-{hashlib.sha256(repr(identity).encode()).hexdigest()[:12]}"


def _download(checkpoint: Checkpoint) -> Path:
    from huggingface_hub import hf_hub_download  # slow to import, and needed only once

    logger.info("Fetching %s from Hugging Face (first use only)", checkpoint.name)
    try:
        paths = [Path(hf_hub_download(checkpoint.name, file)) for file in checkpoint.files]
    except Exception as error:  # from the hub, its HTTP client or the disk
        raise ModelError(
            f"{checkpoint.name}: not a folder, and cannot be downloaded: {_line(error)}"
        ) from error
    return paths[0].parents[checkpoint.files[0].count("/")]


def _line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
