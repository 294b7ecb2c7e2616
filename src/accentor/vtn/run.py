"""A training run's folder: its checkpoint, and its TensorBoard log."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch.optim import Optimizer
from torch.utils.tensorboard import SummaryWriter

from accentor.errors import OutputError
from accentor.units import RATE
from accentor.vtn.batches import collate
from accentor.vtn.examples import Example
from accentor.vtn.format import CHECKPOINT
from accentor.vtn.griffin_lim import vocode
from accentor.vtn.model import weights_of
from accentor.vtn.network import Network

LOSSES = ("decoder", "postnet", "pointer")
SHOWN_EXAMPLES = 2


def save_checkpoint(
    path: Path, network: Network, optimiser: Optimizer, step: int, job: str
) -> None:
    moments = {
        f"optimiser/{index}/{name}": value.cpu().numpy()
        for index, state in optimiser.state_dict()["state"].items()
        for name, value in state.items()
    }
    CHECKPOINT.save(path, weights_of(network) | moments, step=str(step), job=job)


def resume(path: Path, network: Network, optimiser: Optimizer, job: str) -> int:
    """The number of steps that are done. `job` stands for the data and the settings."""
    if not path.exists():
        return 0
    arrays, tags = CHECKPOINT.load(path)
    if tags["job"] != job:
        raise OutputError(path.parent, "holds a run with other data or settings; move it away")
    tensors = {name: torch.from_numpy(value) for name, value in arrays.items()}
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key in [key for key in tensors if key.startswith("optimiser/")]:
        _, index, name = key.split("/")
        state.setdefault(int(index), {})[name] = tensors.pop(key)
    network.load_state_dict(tensors)
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return int(tags["step"])


class Log:
    def __init__(self, folder: Path, first_step: int) -> None:
        self._writer = SummaryWriter(str(folder), purge_step=first_step + 1)

    def losses(self, stage: str, losses: torch.Tensor, step: int) -> None:
        for name, loss in zip(LOSSES, losses.tolist(), strict=True):
            self._writer.add_scalar(f"{stage}/{name}", loss, step)

    @torch.no_grad()
    def validate(self, network: Network, examples: Sequence[Example], step: int) -> None:
        network.eval()
        batches = [collate([example], network.mel_scale.device) for example in examples]
        self.losses("validation", torch.stack([network(batch) for batch in batches]).mean(0), step)
        for number, batch in enumerate(batches[:SHOWN_EXAMPLES]):
            mels, attention = network.generate(batch.source[0], batch.speaker[0])
            self._writer.add_audio(f"output/{number}", vocode(mels), step, RATE)
            for name, picture in (("mels", mels), ("attention", attention)):
                shades = (picture - picture.min()) / (picture.max() - picture.min() + 1e-9)
                self._writer.add_image(f"{name}/{number}", shades.T.flip(0)[None], step)
        self._writer.flush()
        network.train()

    def close(self) -> None:
        self._writer.close()
