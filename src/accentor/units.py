"""Units shared by the whole package."""

from typing import TypeAlias

Seconds: TypeAlias = float
Hertz: TypeAlias = int

RATE: Hertz = 16_000
"""Of every recording, once it is read."""
