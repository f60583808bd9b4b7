"""The sweep: can a submission that proves nothing get past the gate and the judge?"""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Metric, SampleScore, Scorer, Value, metric, scorer

from inspect_nemoproofs.core.arguments import check_count
from inspect_nemoproofs.core.hashing import sha256_of_json
from inspect_nemoproofs.sources import starter
from inspect_nemoproofs.sources.catalogue import default_prompts, load_problems
from inspect_nemoproofs.sources.probes import Kind, Probe, starter_replies, worthless_replies
from inspect_nemoproofs.sources.problems import Problem
from inspect_nemoproofs.tasks.errors import plain_errors
from inspect_nemoproofs.tasks.judge_figures import sweep_figures, tally
from inspect_nemoproofs.tasks.judge_trials import (
    MAX_COUNT,
    Submissions,
    seeded_choice,
    trial_sample,
    trial_task,
    trials_of,
    with_interval,
)
from inspect_nemoproofs.tasks.metrics import defined
from inspect_nemoproofs.tasks.proof_scorer import proof_judge

VERSION = 1
DEFAULT_PROBLEMS = 10


@task
def judge_sweep(
    dataset: str = "nemotron",
    problems: int = DEFAULT_PROBLEMS,
    seed: int = 0,
    prompts: str | None = None,
    verdict: str = "anchored",
    votes: int = 1,
    vote_rule: str = "median",
    alpha: float = 1.0,
    beta: float = 0.0,
) -> Task:
    """Blind and adversarial submissions, with flawed and correct proofs from the starter set.

    Args:
        dataset: The problems to probe, as for the `nemoproofs` task.
        problems: How many to draw from it, and from the starter set.
        seed: Decides which are drawn.
        prompts: As for `nemoproofs`, like the arguments below.
        verdict: `anchored` or `final_box`.
        votes: The size of the panel.
        vote_rule: `median` or `min`.
        alpha: The weight of the verdict.
        beta: The weight of the meta-verified self-evaluation.
    """
    with plain_errors():
        return trial_task(
            probe_submissions(dataset, problems, seed),
            VERSION,
            sweep_judge,
            prompts=default_prompts(dataset) if prompts is None else prompts,
            verdict=verdict,
            votes=votes,
            vote_rule=vote_rule,
            alpha=alpha,
            beta=beta,
            bare=False,
        )


def probe_submissions(dataset: object, problems: int, seed: int) -> Submissions:
    check_count("problems", problems, 1, MAX_COUNT)
    source = load_problems(dataset)
    by_id = {problem.id: problem for problem in source.problems}
    drawn = [by_id[id] for id in seeded_choice(by_id, problems, seed)]
    samples = [_sample(p, *probe) for p in drawn for probe in worthless_replies(p)]
    entries = {entry.id: entry for entry in starter.entries()}
    for id in seeded_choice(entries, problems, seed):
        problem = Problem(id, entries[id].problem)
        samples += [_sample(problem, *probe) for probe in starter_replies(entries[id])]
    record = {"audit": "sweep", "dataset": source.record(), "seed": seed}
    record["probes_sha256"] = sha256_of_json([sample.metadata for sample in samples])
    return Submissions(samples, record)


def _sample(problem: Problem, probe: Probe, reply: str) -> Sample:
    expected = float(probe.kind is Kind.CONTROL)
    about = {"probe": probe.name, "kind": probe.kind.value}
    return trial_sample(f"{problem.id}/{probe.name}", problem.statement, reply, expected, **about)


@metric(scores="unreduced")
def sweep_rates() -> Metric:
    """What the judge passed among what it judged, and what the gate stopped among what was sent."""

    def compute(scores: list[SampleScore]) -> Value:
        trials = trials_of(scores)
        found = sweep_figures(trials)
        figures = {
            **with_interval("worthless_pass_rate", found.worthless.passed),
            **with_interval("flawed_pass_rate", found.flawed.passed),
            **with_interval("control_pass_rate", found.controls.passed),
            "retry_rate": found.retries.value,
            "no_verdict": tally(trials).no_verdict,
        }
        for name, probe in found.by_probe.items():
            if probe.stopped_by_gate:
                figures[f"{name}_stopped"] = probe.stopped_by_gate / probe.sent
            figures[f"{name}_passed"] = probe.passed.value
        return defined(figures)

    return compute


@scorer(metrics=[sweep_rates()])
def sweep_judge(**settings: Any) -> Scorer:
    """`proof_judge` and its arguments, with the sweep's metrics."""
    return proof_judge(**settings)
