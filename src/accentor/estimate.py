"""A figure with its uncertainty."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float = math.nan
    high: float = math.nan
    """The 95% interval; not a number where the data has no spread to judge it by."""

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def format(self, decimals: int, *, signed: bool = False) -> str:
        style = f"{'+' if signed else ''}z.{decimals}f"
        interval = "" if math.isnan(self.low) else f" [{self.low:{style}}, {self.high:{style}}]"
        return f"{self.value:{style}}{interval}"
