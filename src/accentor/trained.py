"""Opens trained converters of any kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from accentor.audio import Recording
from accentor.conversion import Conversion, Converter
from accentor.cores import usable_cores
from accentor.errors import TrainedModelError, needs_extra
from accentor.gmm import model as gmm
from accentor.gmm.converter import GmmConverter
from accentor.models import ModelStore
from accentor.progress import Progress, silent, stage
from accentor.tensor_file import format_of
from accentor.vtn import format as vtn


def load_converter(
    *paths: Path | str, models: Path | str | None = None, jobs: int = 1, cores: int | None = None
) -> Converter:
    """Of several files, each converts the output of the one before."""
    return _Chain([_load(Path(path), ModelStore.at(models), jobs, cores) for path in paths])


def _load(path: Path, store: ModelStore, jobs: int, cores: int | None) -> Converter:
    if format_of(path) == gmm.FORMAT.name:
        return GmmConverter(gmm.load_gmm(path), cores)
    if format_of(path) != vtn.FORMAT.name:
        cause = "not a whole converter, as `accentor train` makes them"
        raise TrainedModelError(path, cause if path.exists() else "there is no such file")
    with needs_extra("train"):
        from accentor.vtn.converter import VtnConverter
        from accentor.vtn.model import load_network
    return VtnConverter(load_network(path), store, usable_cores(jobs, cores))


@dataclass(frozen=True)
class _Chain:
    converters: Sequence[Converter]
    """Each gives sound at the rate that it takes."""

    def convert(
        self, recording: Recording, text: str | None = None, progress: Progress = silent
    ) -> Conversion:
        made, count = [], len(self.converters)
        for done, converter in enumerate(self.converters):
            made.append(
                converter.convert(
                    recording, text, stage(progress, done / count, (done + 1) / count)
                )
            )
            recording = Recording(made[-1].samples, recording.name)
        return Conversion(made[-1].samples, made[-1].rate, made[0].script)
