"""The network. A pointer into the source, which only moves forward, constrains its attention.

The decoder predicts how far the pointer moves, and stops when it has passed the end. So it can
neither skip a word nor repeat its ending, and the output's length is bounded.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from accentor.vtn.blocks import Block, Cache, sinusoids
from accentor.vtn.features import BANDS, PRETRAINED_WIDTH, SPEAKER_WIDTH, SUBSAMPLING
from accentor.vtn.presets import Architecture

FRAMES_PER_STEP = 2
SPEECH_REACH, TEXT_REACH = 2.0, 6.0  # the deviation of the attention's window, in places
MIN_MOVE, MAX_MOVE = 0.25, 4.0  # in places, for each step
MASKED = -1e4
POSTNET_LAYERS, KERNEL, PRENET_DROPOUT = 5, 5, 0.5
D_VECTOR_WIDTH = 256


class Batch(NamedTuple):
    source: Tensor  # [batch, frames, features], or [batch, bytes] of text
    places: Tensor  # [batch]: how much of the memory is not padding
    speaker: Tensor  # [batch, D_VECTOR_WIDTH]
    mels: Tensor  # [batch, FRAMES_PER_STEP * steps, BANDS]
    pointers: Tensor  # [batch, steps + 1]
    steps: Tensor  # [batch]


class Network(nn.Module):
    mel_scale: Tensor  # [mean and deviation, BANDS]
    speaker_axes: Tensor  # [1 + SPEAKER_WIDTH, D_VECTOR_WIDTH]: the mean, then the principal axes

    def __init__(self, size: Architecture) -> None:
        super().__init__()
        self.size, width = size, size.width
        self.register_buffer("mel_scale", torch.ones(2, BANDS))
        self.register_buffer("speaker_axes", torch.zeros(1 + SPEAKER_WIDTH, D_VECTOR_WIDTH))
        inputs = PRETRAINED_WIDTH if size.pretrained_input else BANDS
        self.speech_encoder = nn.ModuleDict(
            {
                "front": nn.Linear(inputs + SPEAKER_WIDTH * size.d_vectors, width),
                "subsample": nn.Conv1d(
                    width, width, 2 * SUBSAMPLING, SUBSAMPLING, SUBSAMPLING // 2
                ),
                "stack": _Encoder(size),
            }
        )
        self.text_encoder = nn.ModuleDict(
            {"front": nn.Embedding(256, width), "stack": _Encoder(size)}
        )
        self.prenet = nn.Sequential(
            *(nn.Linear(BANDS, size.prenet), nn.ReLU(), nn.Dropout(PRENET_DROPOUT)),
            *(nn.Linear(size.prenet, size.prenet), nn.ReLU(), nn.Dropout(PRENET_DROPOUT)),
            nn.Linear(size.prenet, width),
        )
        self.position_scale = nn.Parameter(torch.tensor(0.1))
        self.blocks = nn.ModuleList(Block(size, decoder=True) for _ in range(size.decoder_blocks))
        self.head = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, FRAMES_PER_STEP * BANDS + 1)
        )
        channels = [BANDS, *[size.postnet] * (POSTNET_LAYERS - 1), BANDS]
        self.postnet = nn.ModuleList(
            nn.Conv1d(channels[i], channels[i + 1], KERNEL, padding="same")
            for i in range(POSTNET_LAYERS)
        )

    def forward(self, batch: Batch) -> Tensor:
        """The losses of the decoder's frames, the postnet's frames, and the pointer's moves."""
        target = (batch.mels - self.mel_scale[0]) / self.mel_scale[1]
        memory = self.encode(batch.source, batch.places, batch.speaker)
        previous = functional.pad(target[:, FRAMES_PER_STEP - 1 :: FRAMES_PER_STEP], (0, 0, 1, -1))
        reach = SPEECH_REACH if batch.source.is_floating_point() else TEXT_REACH
        caches = [Cache() for _ in self.blocks]
        mels, moves = self.decode(
            previous, batch.pointers[:, :-1], memory, batch.places, reach, caches
        )
        real = torch.arange(moves.shape[1], device=moves.device) < batch.steps[:, None]
        frames = real.repeat_interleave(FRAMES_PER_STEP, 1)
        errors = [
            (made - target).abs()[frames] for made in (mels, self.polish(mels * frames[..., None]))
        ]
        wrong = (moves - batch.pointers.diff().clamp(max=MAX_MOVE))[real] ** 2
        return torch.stack([errors[0].mean(), errors[1].mean(), wrong.mean()])

    def encode(self, source: Tensor, places: Tensor, speaker: Tensor) -> Tensor:
        """[batch, places, width]"""
        if not source.is_floating_point():
            memory: Tensor = self.text_encoder["stack"](self.text_encoder["front"](source), places)
            return memory
        if self.size.d_vectors:
            reduced = (speaker - self.speaker_axes[0]) @ self.speaker_axes[1:].T
            source = torch.cat([source, reduced[:, None].expand(-1, source.shape[1], -1)], 2)
        frames = self.speech_encoder["front"](source).relu()
        subsampled: Tensor = self.speech_encoder["stack"](
            self.speech_encoder["subsample"](frames.mT).mT, places
        )
        return subsampled

    def decode(
        self,
        previous: Tensor,
        pointers: Tensor,
        memory: Tensor,
        places: Tensor,
        reach: float,
        caches: list[Cache],
    ) -> tuple[Tensor, Tensor]:
        """The frames and moves of the steps that follow those in `caches`."""
        done, count = 0 if caches[0].own is None else caches[0].own.shape[-2], previous.shape[1]
        offsets = torch.arange(memory.shape[1], device=memory.device) - pointers[..., None]
        padding = padding_bias(places, memory.shape[1])
        values = self.prenet(previous) + (padding + _window(offsets, 0.5)).softmax(-1) @ memory
        values = values + self.position_scale * sinusoids(done, count, values)
        future = torch.full((1, count, done + count), MASKED, device=memory.device).triu(done + 1)
        for block, cache in zip(self.blocks, caches, strict=True):
            values = block(values, future, cache, memory, padding + _window(offsets, reach))
        made = self.head(values).float()
        return made[..., :-1].reshape(len(made), -1, BANDS), functional.softplus(made[..., -1])

    def polish(self, mels: Tensor) -> Tensor:
        change = self.postnet[0](mels.mT)
        for layer in self.postnet[1:]:
            change = layer(change.tanh())
        polished: Tensor = mels + change.mT
        return polished

    @torch.no_grad()
    def generate(self, source: Tensor, speaker: Tensor) -> tuple[Tensor, Tensor]:
        """Log mels [frames, BANDS] for one source, and the attention [steps, places]."""
        places = torch.tensor([len(source) // SUBSAMPLING], device=source.device)
        memory = self.encode(source[None], places, speaker[None])
        caches, made, looks = [Cache() for _ in self.blocks], [], []
        previous, pointer = memory.new_zeros(1, 1, BANDS), memory.new_zeros(1, 1)
        while pointer < places - 0.5:
            mels, move = self.decode(previous, pointer, memory, places, SPEECH_REACH, caches)
            previous, pointer = mels[:, -1:], pointer + move.clamp(MIN_MOVE, MAX_MOVE)
            made.append(mels)
            looks += [look[0] for look in [caches[-1].attention] if look is not None]
        return self.polish(torch.cat(made, 1))[0] * self.mel_scale[1] + self.mel_scale[
            0
        ], torch.cat(looks)


class _Encoder(nn.Module):
    def __init__(self, size: Architecture) -> None:
        super().__init__()
        self.position_scale, self.norm = nn.Parameter(torch.tensor(0.1)), nn.LayerNorm(size.width)
        self.blocks = nn.ModuleList(Block(size) for _ in range(size.encoder_blocks))

    def forward(self, values: Tensor, places: Tensor) -> Tensor:
        values = values + self.position_scale * sinusoids(0, values.shape[1], values)
        for block in self.blocks:
            values = block(values, padding_bias(places, values.shape[1]), Cache())
        memory: Tensor = self.norm(values)
        return memory


def _window(offsets: Tensor, reach: float) -> Tensor:
    """The log of a Gaussian, with a floor: tiny numbers are slow."""
    return (-((offsets / reach) ** 2) / 2).clamp(min=-30)


def padding_bias(places: Tensor, longest: int) -> Tensor:
    """[batch, 1, longest]"""
    return MASKED * (torch.arange(longest, device=places.device) >= places[:, None, None])
