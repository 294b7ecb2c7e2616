"""A trained network's file."""

import json
from dataclasses import asdict
from pathlib import Path

import torch

from accentor.tensor_file import Tensors
from accentor.vtn.format import FORMAT
from accentor.vtn.network import Network
from accentor.vtn.presets import RECIPES, Architecture


def save_network(network: Network, path: Path) -> None:
    FORMAT.save(path, weights_of(network), architecture=json.dumps(asdict(network.size)))


def load_network(path: Path) -> Network:
    tensors, tags = FORMAT.load(path)
    try:
        size = Architecture(**json.loads(tags["architecture"]))
        largest = [asdict(recipe.architecture) for recipe in RECIPES.values()]
        if any(
            value > 4 * max(1, *(each[name] for each in largest))
            for name, value in asdict(size).items()
        ):
            raise FORMAT.damaged(path)
        network = Network(size)
        network.load_state_dict({name: torch.from_numpy(value) for name, value in tensors.items()})
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise FORMAT.damaged(path) from error
    return network.eval()


def weights_of(network: Network) -> Tensors:
    return {name: value.cpu().numpy() for name, value in network.state_dict().items()}
