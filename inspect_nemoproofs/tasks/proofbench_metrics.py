"""ProofBench's own figures. As in the headline, problems weigh equally and epochs are unreduced."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from inspect_ai.scorer import Metric, SampleScore, Value, metric

from inspect_nemoproofs.core.records import Outcome
from inspect_nemoproofs.core.repeats import majority, pass_at_k
from inspect_nemoproofs.core.statistics import estimate_by_problem, mean
from inspect_nemoproofs.envs.proofbench.answers import Match
from inspect_nemoproofs.tasks.metrics import Columns, defined

# The marks that the judge's prompt offers.
REPORTED_POINTS = (0, 1, 6, 7)
GROUPINGS = ("category", "level")

Details = Mapping[str, Any]


@metric(scores="unreduced")
def proofbench_rates() -> Metric:
    """Matching final answers and the judge's marks; under `skills`, upstream's other rates too."""

    def compute(scores: list[SampleScore]) -> Value:
        def rate(read: Callable[[Details], float | None]) -> float:
            values = ((attempt.sample_id, read(_details(attempt))) for attempt in scores)
            return estimate_by_problem([(p, v) for p, v in values if v is not None]).mean

        def rate_of(key: str) -> float:
            return rate(lambda details: details.get(key))

        def rate_of_points(points: int) -> float:
            return rate(lambda d: None if d.get("reward") is None else d["judge_points"] == points)

        def undecided(details: Details) -> bool | None:
            replied = details.get("outcome", Outcome.NO_REPLY) != Outcome.NO_REPLY
            return Match(details["symbolic_match"]).correct is None if replied else None

        upstream = ("any_correct", "judge_correct", "no_judge_score") if _is_skills(scores) else ()
        return defined(
            {
                **{key: rate_of(key) for key in (*upstream, "symbolic_correct")},
                "symbolic_undecided": rate(undecided) or math.nan,
                **{f"judge_score_{points}": rate_of_points(points) for points in REPORTED_POINTS},
            }
        )

    return compute


@metric(scores="unreduced")
def repeated_attempts() -> Metric:
    """pass@1, pass@k and, under `skills`, majority@k. Every problem has k scored attempts."""

    def compute(scores: list[SampleScore]) -> Value:
        columns = Columns(scores)
        passes: dict[Hashable, list[float]] = defaultdict(list)
        answers: dict[Hashable, list[tuple[Hashable, float]]] = defaultdict(list)
        for attempt, (problem, passed) in zip(scores, columns["passed"], strict=True):
            passes[problem].append(passed)
            answers[problem].append((_details(attempt).get("extracted_answer"), passed))
        figures = {"pass@1": estimate_by_problem(columns["passed"]).mean}
        k = min((sum(not math.isnan(v) for v in each) for each in passes.values()), default=0)
        if k > 1:
            figures[f"pass@{k}"] = mean(pass_at_k(each, k) for each in passes.values())
            if _is_skills(scores) and all(len(each) == k for each in answers.values()):
                figures[f"majority@{k}"] = mean(map(majority, answers.values()))
        return defined(figures)

    return compute


@metric(scores="unreduced")
def breakdown() -> Metric:
    """The pass rate of each category and level."""

    def compute(scores: list[SampleScore]) -> Value:
        figures = {}
        for grouping in GROUPINGS:
            groups: dict[str, list[SampleScore]] = defaultdict(list)
            for attempt in scores:
                if name := (attempt.sample_metadata or {}).get(grouping):
                    groups[name].append(attempt)
            for name in sorted(groups):
                passes = Columns(groups[name])["passed"]
                figures[f"pass_rate/{name}"] = estimate_by_problem(passes).mean
        return defined(figures)

    return compute


def _details(attempt: SampleScore) -> Details:
    return attempt.score.metadata or {}


def _is_skills(scores: Iterable[SampleScore]) -> bool:
    return any(_details(attempt).get("protocol") == "skills" for attempt in scores)
