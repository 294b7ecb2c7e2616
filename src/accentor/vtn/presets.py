"""The sizes of the network, and of its training."""

from dataclasses import dataclass

from accentor.options import Size


@dataclass(frozen=True)
class Architecture:
    pretrained_input: bool
    """Whether the encoder hears frozen wav2vec2 features, in place of mel frames."""
    width: int
    feed_forward: int
    encoder_blocks: int
    decoder_blocks: int
    prenet: int
    postnet: int
    dropout: float
    heads: int = 4
    d_vectors: bool = False


@dataclass(frozen=True)
class Recipe:
    architecture: Architecture
    steps: int
    learning_rate: float
    batch: int = 16


RECIPES = {
    Size.SMALL: Recipe(Architecture(True, 192, 512, 2, 3, 64, 96, 0.0), 3000, 2e-3, batch=8),
    Size.BASE: Recipe(Architecture(False, 384, 1536, 6, 6, 256, 256, 0.1), 50_000, 8e-5),
}
