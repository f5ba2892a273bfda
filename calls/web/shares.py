"""A share, and how far it can be trusted."""

import math
from typing import NamedTuple

Z = 1.96  # for 95%


class Share(NamedTuple):
    right: int
    of: int

    @property
    def value(self) -> float:
        return self.right / self.of if self.of else 0

    @property
    def bounds(self) -> tuple[float, float]:
        """Wilson's, which stay sound for small counts and for shares near 0 or 1."""
        middle = self.right + Z**2 / 2
        spread = Z * math.sqrt(self.right * (1 - self.value) + Z**2 / 4)
        return max(0, (middle - spread) / (self.of + Z**2)), min(1, (middle + spread) / (self.of + Z**2))
