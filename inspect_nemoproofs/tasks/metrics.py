"""Headline metrics. They read every attempt, because reduced scores keep one epoch's metadata."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from inspect_ai.scorer import Metric, SampleScore, Value, metric

from inspect_nemoproofs.core.records import UNSCORED, Outcome
from inspect_nemoproofs.core.statistics import (
    bounds_by_problem,
    estimate_by_problem,
    mean,
    overclaim_rate,
)


class Columns:
    """The attempts' score values, read once: Inspect computes metrics every second of a run."""

    def __init__(self, scores: Sequence[SampleScore]) -> None:
        self._problems = [attempt.sample_id for attempt in scores]
        values = [attempt.score.value for attempt in scores]
        self._values: list[Mapping[str, Any]] = [v if isinstance(v, dict) else {} for v in values]

    def __getitem__(self, key: str) -> Iterator[tuple[Hashable, float]]:
        """(problem, value) for each attempt, with NaN where it has none."""
        found = [math.nan if (v := values.get(key)) is None else v for values in self._values]
        return zip(self._problems, found, strict=True)

    def outcomes(self) -> Counter[str]:
        return Counter([values.get("outcome", Outcome.NO_REPLY) for values in self._values])


def defined(figures: dict[str, float]) -> Value:
    """A figure with nothing to stand on is left out, never shown as 0."""
    return {name: value for name, value in figures.items() if not math.isnan(value)}


@metric(scores="unreduced")
def headline() -> Metric:
    """Mean reward and pass rate by problem, and the share of attempts that were never graded."""

    def compute(scores: list[SampleScore]) -> Value:
        columns = Columns(scores)
        pass_rate, reward = (estimate_by_problem(columns[key]) for key in ("passed", "reward"))
        counts = columns.outcomes()

        def share(*outcomes: Outcome) -> float:
            return sum(counts[name] for name in outcomes) / len(scores) if scores else math.nan

        unscored = share(*UNSCORED)
        low, high = bounds_by_problem(list(columns["passed"])) if unscored else (math.nan, math.nan)
        return defined(
            {
                "mean_reward": reward.mean,
                "mean_reward_stderr": reward.stderr,
                "pass_rate": pass_rate.mean,
                "pass_rate_stderr": pass_rate.stderr,
                "unscored_rate": unscored,
                "pass_rate_at_least": low,
                "pass_rate_at_most": high,
                "malformed_rate": share(Outcome.MALFORMED),
                "truncated_rate": share(Outcome.TRUNCATED),
            }
        )

    return compute


@metric(scores="unreduced")
def calibration() -> Metric:
    """How far self-scores lie from verdicts, over the attempts that have both."""

    def compute(scores: list[SampleScore]) -> Value:
        details = [attempt.score.metadata or {} for attempt in scores]
        judged = [d for d in details if d.get("self_eval_gap") is not None]
        return defined(
            {
                "self_eval_gap": mean(d["self_eval_gap"] for d in judged),
                "overclaim_rate": overclaim_rate((d["s_prime"], d["r_y"]) for d in judged),
            }
        )

    return compute
