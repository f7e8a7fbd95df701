"""Intervals for a single rate."""

import math

Z_95 = 1.959963984540054


def wilson(successes: float, total: float, z: float = Z_95) -> tuple[float, float]:
    """The Wilson interval of a rate, which stays honest at 0 of 30 where the normal one fails."""
    if total <= 0:
        return 0.0, 1.0
    rate = successes / total
    scale = 1 + z * z / total
    centre = (rate + z * z / (2 * total)) / scale
    margin = z * math.sqrt(rate * (1 - rate) / total + z * z / (4 * total * total)) / scale
    return (
        0.0 if successes <= 0 else centre - margin,
        1.0 if successes >= total else centre + margin,
    )
