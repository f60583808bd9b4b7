"""What several attempts at one problem are worth together."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache

# How many scored attempts there are of each (rank, passed).
Tally = frozenset[tuple[tuple[float, float], int]]


@cache
def top_ranked_passes(tally: Tally, k: int) -> float:
    """The chance that the top-ranked of k attempts passes, over every choice of k.

    Ties go to chance. It is undefined (NaN) with fewer than k attempts.
    """
    counts = Counter(dict(tally))
    if not (subsets := math.comb(counts.total(), k)):
        return math.nan
    chance, below = 0.0, 0
    for rank in sorted({rank for rank, _ in counts}):
        size = counts[rank, 0.0] + counts[rank, 1.0]
        topped_by_rank = math.comb(below + size, k) - math.comb(below, k)
        chance += topped_by_rank / subsets * counts[rank, 1.0] / size
        below += size
    return min(chance, 1.0)


def pass_at_k(passes: Sequence[float], k: int) -> float:
    """The chance that k attempts hold a pass, unbiased. NaN marks an unscored attempt."""
    scored = [float(value >= 1) for value in passes if not math.isnan(value)]
    # A perfect picker ranks each attempt by whether it passes.
    return top_ranked_passes(frozenset(Counter(zip(scored, scored, strict=True)).items()), k)


def majority(attempts: Sequence[tuple[Hashable, float]]) -> float:
    """The grade of the commonest (answer, grade), averaged over ties. NaN if one is unscored."""
    if not attempts or any(math.isnan(grade) for _, grade in attempts):
        return math.nan
    counts = Counter(attempts)
    most = max(counts.values())
    tied = [grade for (_, grade), count in counts.items() if count == most]
    return sum(tied) / len(tied)
