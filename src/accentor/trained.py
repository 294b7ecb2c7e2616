"""Opens a trained converter of any kind."""

from pathlib import Path

from accentor.conversion import Converter
from accentor.gmm.converter import GmmConverter
from accentor.gmm.model import load_gmm


def load_converter(path: Path | str) -> Converter:
    return GmmConverter(load_gmm(Path(path)))
