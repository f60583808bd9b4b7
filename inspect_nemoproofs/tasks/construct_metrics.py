"""Metrics of the construct and optimize tasks."""

import math
from collections import Counter, defaultdict
from typing import Any

from inspect_ai.scorer import Metric, SampleScore, Value, metric

from inspect_nemoproofs.core.difficulty import LEAST_SCORED_ATTEMPTS, difficulty_shares
from inspect_nemoproofs.core.statistics import estimate_by_problem, problem_means
from inspect_nemoproofs.tasks.metrics import Columns, defined

# Inspect prints a line for every figure. `nemoproofs compare` lists any number of groups.
MOST_GROUPS = 12


@metric(scores="unreduced")
def records_beaten() -> Metric:
    """The number of attempts that beat a best known value, where the checker can tell."""

    def compute(scores: list[SampleScore]) -> Value:
        flags = [(attempt.score.metadata or {}).get("beats_best_known") for attempt in scores]
        known = [flag for flag in flags if flag is not None]
        return {"beats_best_known": sum(known)} if known else {}

    return compute


@metric(scores="unreduced")
def task_difficulty() -> Metric:
    """The shares that are trivial, trainable and too hard, among tasks scored more than once."""

    def compute(scores: list[SampleScore]) -> Value:
        rewards = list(Columns(scores)["reward"])
        scored = Counter(task for task, reward in rewards if not math.isnan(reward))
        repeated = (pair for pair in rewards if scored[pair[0]] >= LEAST_SCORED_ATTEMPTS)
        shares = difficulty_shares(problem_means(repeated).values())
        return defined({f"{name}_share": share for name, share in shares.items()})

    return compute


@metric(scores="unreduced")
def reward_by_group() -> Metric:
    """Mean reward by level, domain and family, for each of those that has a few groups."""

    def compute(scores: list[SampleScore]) -> Value:
        figures = {}
        for key in ("level", "domain", "family"):
            groups: dict[Any, list[SampleScore]] = defaultdict(list)
            for attempt in scores:
                groups[(attempt.sample_metadata or {}).get(key)].append(attempt)
            if 1 < len(groups) <= MOST_GROUPS:
                for name in sorted(groups.keys() - {None}):
                    reward = estimate_by_problem(Columns(groups[name])["reward"]).mean
                    figures[f"reward_{key}_{name}".replace(" ", "_")] = reward
        return defined(figures)

    return compute
