"""Transformer blocks whose keys and values can be kept from step to step."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from accentor.vtn.presets import Architecture


@dataclass
class Cache:
    """One decoder block's keys and values, each [2, batch, heads, steps, width // heads]."""

    own: Tensor | None = None
    memory: Tensor | None = None
    attention: Tensor | None = None
    """[batch, steps, places]: where it last looked, over all heads."""


class Attention(nn.Module):
    def __init__(self, size: Architecture) -> None:
        super().__init__()
        self.heads = size.heads
        self.query, self.out = nn.Linear(size.width, size.width), nn.Linear(size.width, size.width)
        self.key_and_value = nn.Linear(size.width, 2 * size.width)

    def offer(self, values: Tensor) -> Tensor:
        return self._split(self.key_and_value(values).unflatten(-1, (2, -1)).permute(2, 0, 1, 3))

    def forward(self, values: Tensor, offered: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """`bias` [batch, steps, places] adds to the scores. Also gives the weights."""
        queries = self._split(self.query(values))
        scores = (queries * queries.shape[-1] ** -0.5) @ offered[0].mT + bias[:, None]
        weights = scores.softmax(-1)
        return self.out((weights @ offered[1]).transpose(1, 2).flatten(2)), weights

    def _split(self, values: Tensor) -> Tensor:
        return torch.unflatten(values, -1, (self.heads, -1)).transpose(-2, -3)


class Block(nn.Module):
    """Normalises before each part. A decoder's block also attends to the encoder's memory."""

    def __init__(self, size: Architecture, *, decoder: bool = False) -> None:
        super().__init__()
        self.dropout, self.own = size.dropout, Attention(size)
        self.cross = Attention(size) if decoder else None
        self.norms = nn.ModuleList(nn.LayerNorm(size.width) for _ in range(2 + decoder))
        self.feed_forward = nn.Sequential(
            nn.Linear(size.width, size.feed_forward),
            nn.ReLU(),
            nn.Linear(size.feed_forward, size.width),
        )

    def forward(
        self,
        values: Tensor,
        bias: Tensor,
        cache: Cache,
        memory: Tensor | None = None,
        memory_bias: Tensor | None = None,
    ) -> Tensor:
        offered = self.own.offer(normal := self.norms[0](values))
        cache.own = offered if cache.own is None else torch.cat([cache.own, offered], -2)
        values = values + self._drop(self.own(normal, cache.own, bias)[0])
        if self.cross and memory is not None:
            cache.memory = self.cross.offer(memory) if cache.memory is None else cache.memory
            found, weights = self.cross(self.norms[2](values), cache.memory, memory_bias)
            values, cache.attention = values + self._drop(found), weights.detach().mean(1)
        return values + self._drop(self.feed_forward(self.norms[1](values)))

    def _drop(self, values: Tensor) -> Tensor:
        return functional.dropout(values, self.dropout, self.training)


def sinusoids(first: int, count: int, like: Tensor) -> Tensor:
    """[count, width]: the positions from `first` on."""
    rates = 1e4 ** -torch.linspace(0, 1, like.shape[-1] // 2, device=like.device)
    angles = torch.arange(first, first + count, device=like.device)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], 1)
