"""Agreement: does the judge pass the proofs that people passed, and only those?"""

import re
from typing import Any

from inspect_ai import Task, task
from inspect_ai.scorer import Metric, SampleScore, Scorer, Value, metric, scorer

from inspect_nemoproofs.core.arguments import check_count
from inspect_nemoproofs.envs.proofs.verdict import SCALE
from inspect_nemoproofs.sources.catalogue import default_prompts
from inspect_nemoproofs.sources.graded_sets import load_graded
from inspect_nemoproofs.sources.marks import (
    DEFAULT_PASS_MARK,
    describe_mapping,
    parse_pass_mark,
    verdict_of,
)
from inspect_nemoproofs.tasks.errors import plain_errors
from inspect_nemoproofs.tasks.judge_figures import agreement_by_author, agreement_figures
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
# More would bury the headline. The audit's report lists them all.
MAX_AUTHORS_IN_METRICS = 12


@task
def judge_agreement(
    dataset: str = "deepseek",
    proofs: int | None = None,
    seed: int = 0,
    scale: float | None = None,
    pass_mark: str = DEFAULT_PASS_MARK,
    prompts: str | None = None,
    verdict: str = "anchored",
    votes: int = 1,
    vote_rule: str = "median",
    alpha: float = 1.0,
    beta: float = 0.0,
) -> Task:
    """The judge's verdicts on proofs that already have a mark.

    Args:
        dataset: `deepseek`, `gradingbench`, `proofbench`, `imo_bench`, `starter`, or a file.
        proofs: How many to draw. The default is all.
        seed: Decides which are drawn.
        scale: The full mark in your file, if the file does not say.
        pass_mark: The least share of the marks that counts as a pass.
        prompts: As for `nemoproofs`, like the arguments below.
        verdict: `anchored` or `final_box`.
        votes: The size of the panel.
        vote_rule: `median` or `min`.
        alpha: The weight of the verdict.
        beta: Must be 0: these proofs have no self-evaluation.
    """
    with plain_errors():
        return trial_task(
            graded_submissions(dataset, proofs, seed, scale, pass_mark),
            VERSION,
            agreement_judge,
            prompts=default_prompts(dataset) if prompts is None else prompts,
            verdict=verdict,
            votes=votes,
            vote_rule=vote_rule,
            alpha=alpha,
            beta=beta,
            bare=True,
        )


def graded_submissions(
    dataset: object, proofs: int | None, seed: int, scale: object, pass_mark: object
) -> Submissions:
    if proofs is not None:
        check_count("proofs", proofs, 1, MAX_COUNT)
    least = parse_pass_mark(pass_mark)
    source = load_graded(dataset, scale)
    marked = source.marked()
    samples = []
    for id in seeded_choice(marked, proofs, seed):
        row = marked[id]
        assert row.mark and row.mark.share is not None
        expected = verdict_of(row.mark.share, least)
        about = {"mark": str(row.mark), "author": row.author, "position": row.position}
        samples.append(trial_sample(id, row.problem, row.proof, expected, **about))
    record = {"audit": "agreement", "dataset": source.record(), "seed": seed}
    record["marks"] = describe_mapping([row.mark for row in marked.values() if row.mark], least)
    return Submissions(samples, record)


@metric(scores="unreduced")
def agreement_rates() -> Metric:
    """The judge's two error rates, kappa and the confusion table, over the proofs it judged."""

    def compute(scores: list[SampleScore]) -> Value:
        trials = trials_of(scores)
        found = agreement_figures(trials)
        figures = {
            **with_interval("false_pass_rate", found.false_pass),
            **with_interval("false_fail_rate", found.false_fail),
            "kappa": found.kappa,
            "kappa_low": found.kappa_ci[0],
            "kappa_high": found.kappa_ci[1],
            "retry_rate": found.retries.value,
            "no_verdict": found.tally.no_verdict,
            "stopped_by_gate": found.tally.stopped_by_gate,
        }
        for mark, row in zip(SCALE, found.confusion, strict=True):
            for given, count in zip(SCALE, row, strict=True):
                figures[f"marked_{mark:g}_judged_{given:g}"] = count
        authors = {trial.sample["author"] for trial in trials}
        # Inspect reads a metric's name as terminal markup.
        names = {author: re.sub(r"[^\w./-]+", "_", author) for author in authors}
        if 1 < len(authors) == len(set(names.values())) <= MAX_AUTHORS_IN_METRICS:
            for author, own in agreement_by_author(trials).items():
                figures[f"false_pass_rate_on_{names[author]}"] = own.false_pass.value
                figures[f"false_fail_rate_on_{names[author]}"] = own.false_fail.value
        return defined(figures)

    return compute


@scorer(metrics=[agreement_rates()])
def agreement_judge(**settings: Any) -> Scorer:
    """`proof_judge` and its arguments, with the metrics of agreement."""
    return proof_judge(**settings)
