"""The main task: write an olympiad proof, and say how good it is."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample

from inspect_nemoproofs.core.hashing import sha256, sha256_of_json
from inspect_nemoproofs.models.roles import PROOF_JUDGE
from inspect_nemoproofs.sources.catalogue import default_prompts, load_problems
from inspect_nemoproofs.sources.problems import ProblemSet
from inspect_nemoproofs.sources.prompts import proof_template
from inspect_nemoproofs.sources.requests import request_of
from inspect_nemoproofs.sources.rows import Row
from inspect_nemoproofs.tasks.assembly import assemble
from inspect_nemoproofs.tasks.errors import plain_errors
from inspect_nemoproofs.tasks.proof_scorer import proof_judge, resolve_grading
from inspect_nemoproofs.tasks.solvers import pose, single_reply

VERSION = 1
VIEWER_COLUMNS = {"self_score": "Self-score", "gap": "Gap"}


@task
def nemoproofs(
    dataset: str = "nemotron",
    prompts: str | None = None,
    verdict: str = "anchored",
    votes: int = 1,
    vote_rule: str = "median",
    alpha: float = 1.0,
    beta: float = 0.0,
    shard: str = "1/1",
) -> Task:
    """Olympiad proofs with a self-evaluation, graded by a judge that has no reference.

    Args:
        dataset: `nemotron`, `starter`, `imo_bench`, or a JSONL, JSON, CSV or Parquet file.
        prompts: `upstream` or `builtin`. The default is `upstream`, except for the starter set.
        verdict: `anchored`, or `final_box` for a judge that skips the closing phrase.
        votes: The size of the panel.
        vote_rule: `median` or `min`.
        alpha: The weight of the verdict.
        beta: The weight of the meta-verified self-evaluation.
        shard: `i/n`, for one of n disjoint parts.
    """
    with plain_errors():
        problems = load_problems(dataset)
        prompts = default_prompts(dataset) if prompts is None else prompts
        rules, grading = resolve_grading(prompts, verdict, votes, vote_rule, alpha, beta, False)
        template = problems.prover_template or proof_template("prover", prompts)
        return assemble(
            [Sample(p.statement, id=p.id, metadata=p.metadata) for p in problems.problems],
            version=VERSION,
            record={
                "dataset": problems.record(),
                "prompts": prompts,
                "prover_prompt_sha256": prover_prompt_hash(problems, template),
                **row_settings(problems),
                "verifier_prompt_sha256": sha256(rules.verifier_template),
                "grading": grading,
            },
            setup=pose(template),
            solver=single_reply(),
            sampling=problems.prover_settings,
            scorer=proof_judge(prompts, verdict, votes, vote_rule, alpha, beta),
            default_judge=PROOF_JUDGE,
            votes=votes,
            shard=shard,
            columns=VIEWER_COLUMNS,
        )


def prover_prompt_hash(problems: ProblemSet, template: str) -> str:
    """The template's hash, unless some row's own request says something else."""
    departures: list[Any] = []
    for problem in problems.problems:
        request = request_of(Row(problem.id, problem.metadata))
        if request and request.messages != (("user", template.format(problem=problem.statement)),):
            departures.append((problem.id, request.messages))
    return sha256_of_json([template, sorted(departures)]) if departures else sha256(template)


def row_settings(problems: ProblemSet) -> dict[str, str]:
    """A hash of the sampling settings that rows ask for, which no other part of a header shows."""
    requests = ((p.id, request_of(Row(p.id, p.metadata))) for p in problems.problems)
    settings = {name: r.settings for name, r in requests if r and r.settings}
    return {"row_settings_sha256": sha256_of_json(settings)} if settings else {}
