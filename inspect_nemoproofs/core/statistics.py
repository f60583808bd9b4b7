"""The estimates that both the log's headline and the reports print.

Attempts at one problem are not independent, so the problem is the unit: each has equal weight,
however many of its attempts were scored.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple


class Estimate(NamedTuple):
    mean: float
    stderr: float


def mean(values: Iterable[float]) -> float:
    """The mean of the values that are not NaN, and NaN if there are none."""
    known = [value for value in values if not math.isnan(value)]
    return math.fsum(known) / len(known) if known else math.nan


def problem_means(attempts: Iterable[tuple[Hashable, float]]) -> dict[Hashable, float]:
    """Each problem's mean. NaN marks an unscored attempt; a wholly unscored problem is left out."""
    means: dict[Hashable, float] = {}
    # Inspect asks for this every second of a run, so a problem with one attempt gets no list.
    repeats: dict[Hashable, list[float]] = defaultdict(list)
    for problem, value in attempts:
        if math.isnan(value):
            continue
        if problem in means:
            repeats[problem].append(value)
        else:
            means[problem] = float(value)
    for problem, more in repeats.items():
        means[problem] = math.fsum([means[problem], *more]) / (len(more) + 1)
    return means


def estimate(values: Sequence[float]) -> Estimate:
    """The mean of independent values. One value has no standard error."""
    centre, count = mean(values), len(values)
    if count < 2:
        return Estimate(centre, math.nan)
    variance = math.fsum([(value - centre) ** 2 for value in values]) / (count - 1)
    return Estimate(centre, math.sqrt(variance / count))


def estimate_by_problem(attempts: Iterable[tuple[Hashable, float]]) -> Estimate:
    return estimate(list(problem_means(attempts).values()))


def bounds_by_problem(attempts: Sequence[tuple[Hashable, float]]) -> tuple[float, float]:
    """The rate if every unscored attempt failed, and if every one passed."""

    def rate(fill: float) -> float:
        filled = ((problem, fill if math.isnan(value) else value) for problem, value in attempts)
        return mean(problem_means(filled).values())

    return rate(0.0), rate(1.0)


def overclaim_rate(claims: Iterable[tuple[float, float]]) -> float:
    """Among judged (self-score, verdict) pairs that claim 1, the share judged below 1."""
    return mean(float(verdict < 1) for self_score, verdict in claims if self_score == 1)
