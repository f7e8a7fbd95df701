"""Student's t distribution, which the standard library lacks."""

import functools
import math
from statistics import NormalDist

_EXACT_UP_TO = 40


@functools.lru_cache(maxsize=512)
def critical_t(confidence: float, freedom: int) -> float:
    """How many standard errors a two-sided interval reaches on each side."""
    if freedom > _EXACT_UP_TO:
        z = critical_z(confidence)
        first, second = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96
        return z + first / freedom + second / freedom**2
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _mass_within(angle, freedom) < confidence else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def critical_z(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def _mass_within(angle: float, freedom: int) -> float:
    """P(|T| < √freedom · tan(angle)): a finite series for whole degrees of freedom."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if odd else series
