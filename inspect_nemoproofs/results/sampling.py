"""What k attempts at a problem would achieve, averaged over every choice of k of those made."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

import pandas as pd

from inspect_nemoproofs.core.intervals import Interval, mean_interval
from inspect_nemoproofs.core.repeats import top_ranked_passes
from inspect_nemoproofs.core.statistics import mean

_EVERY_K_UP_TO = 8
# A reply with no usable self-score is picked last.
_NO_CLAIM = -1.0


@dataclass(frozen=True)
class AtK:
    k: int
    # Those with at least k scored attempts. The rest have no unbiased estimate.
    problems: int
    rate: float
    ci: Interval


def pass_at_k(table: pd.DataFrame) -> list[AtK]:
    """The chance that any of k attempts passes, which is the best of k for a perfect picker."""
    return _curve(table, table["passed"])


def best_of_k(table: pd.DataFrame) -> list[AtK]:
    """The chance that the attempt with the highest self-score passes. Ties go to chance."""
    return _curve(table, table["self_score"].where(table["verdict"].notna()).fillna(_NO_CLAIM))


def _curve(table: pd.DataFrame, ranks: "pd.Series[float]") -> list[AtK]:
    counts: dict[str, Counter[tuple[float, float]]] = defaultdict(Counter)
    for problem, rank, passed in zip(
        table["problem"].tolist(), ranks, table["passed"], strict=True
    ):
        if not math.isnan(passed):
            counts[problem][rank, passed] += 1
    tallies = [(count.total(), frozenset(count.items())) for count in counts.values()]
    most = int(table["problem"].value_counts().max())
    curve = []
    for k in range(1, most + 1):
        if k <= _EVERY_K_UP_TO or k.bit_count() == 1 or k == most:
            rates = [top_ranked_passes(tally, k) for size, tally in tallies if size >= k]
            curve.append(AtK(k, len(rates), mean(rates), mean_interval(rates)))
    return curve
