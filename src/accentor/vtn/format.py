"""The files of the network. Light to import, so that they are known without PyTorch."""

from accentor.errors import TrainedModelError
from accentor.tensor_file import Format

FORMAT = Format("accentor-vtn", 1, "VTN converter", "train vtn", TrainedModelError, 500)
CHECKPOINT = Format(
    "accentor-vtn-checkpoint", 1, "checkpoint", "train vtn", TrainedModelError, 1500
)
