"""Batches of like lengths, in an order that the seed and the step alone decide."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from accentor.vtn.examples import Example, load
from accentor.vtn.features import SUBSAMPLING
from accentor.vtn.network import FRAMES_PER_STEP, Batch

LENGTH_JITTER = 0.1  # so that an example has other companions in each epoch


def draw(examples: Sequence[Example], size: int, seed: int, number: int) -> list[Example]:
    """The batch of that number. An epoch has each example once."""
    count = -(-len(examples) // size)
    epoch, place = divmod(number, count)
    random = np.random.default_rng([seed, epoch])
    lengths = np.array([len(example.pointers) for example in examples])
    order = np.argsort(lengths * random.uniform(1, 1 + LENGTH_JITTER, len(lengths)))
    return [
        examples[i] for i in np.array_split(order, count)[random.permutation(count)[place]].tolist()
    ]


def collate(examples: Sequence[Example], device: torch.device) -> Batch:
    rows = []
    for example in examples:
        if isinstance(example.source, bytes):
            source, places = torch.tensor(list(example.source)), len(example.source)
        else:
            source = torch.from_numpy(load(example.source))
            places = len(source) // SUBSAMPLING
        steps = len(example.pointers) - 1
        mels = load(example.mels)[: FRAMES_PER_STEP * steps]
        rows.append(
            map(torch.as_tensor, (source, places, example.speaker, mels, example.pointers, steps))
        )
    columns = (
        pad_sequence(list(column), batch_first=True) if column[0].ndim else torch.stack(column)
        for column in zip(*rows, strict=True)
    )
    return Batch(*(column.to(device) for column in columns))
