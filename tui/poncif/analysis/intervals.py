"""The distributions that the standard library lacks: Wilson's, Student's and Fisher's."""

import functools
import math
from statistics import NormalDist

Z_95 = 1.959963984540054
_EXACT_UP_TO = 40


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


def log_ways(count: int, among: int) -> float:
    """The logarithm of how many ways there are to choose `count`."""
    return math.lgamma(among + 1) - math.lgamma(count + 1) - math.lgamma(among - count + 1)


def fisher_tail(before: int, after: int, size: int) -> float:
    """The chance of `after` successes or fewer, if two draws of `size` had the same rate."""
    total = before + after
    whole = log_ways(total, 2 * size)
    counts = range(max(0, total - size), after + 1)
    return sum(math.exp(log_ways(n, size) + log_ways(total - n, size) - whole) for n in counts)
