"""IMO-ProofBench: 60 problems, marked against a reference solution and grading guidelines."""

import click
from inspect_ai import Task, task
from inspect_ai.dataset import Sample

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.core.hashing import sha256
from inspect_nemoproofs.sources import proofbench
from inspect_nemoproofs.tasks.assembly import assemble
from inspect_nemoproofs.tasks.errors import plain_errors
from inspect_nemoproofs.tasks.proof_search import NEEDS_A_PROOF_TASK
from inspect_nemoproofs.tasks.proofbench_scorer import (
    PROOFBENCH_JUDGE,
    SKILLS_LABEL,
    proofbench_judge,
    resolve_grading,
)
from inspect_nemoproofs.tasks.solvers import pose, single_reply

VERSION = 1
VIEWER_COLUMNS = {"points": "Points", "symbolic_correct": "Answer matches"}


@task
def imo_proofbench(
    subset: str = "all",
    protocol: str = "proof",
    votes: int = 1,
    vote_rule: str = "median",
    shard: str = "1/1",
) -> Task:
    """Olympiad proofs, marked out of 7 by a judge that has a reference. 6 or more passes.

    Args:
        subset: `all`, `basic` or `advanced`.
        protocol: `proof`, or `skills` for NeMo Skills' final-answer grading.
        votes: The size of the panel.
        vote_rule: `median` or `min`.
        shard: `i/n`, for one of n disjoint parts.
    """
    with plain_errors():
        rules, grading = resolve_grading(protocol, votes, vote_rule)
        if protocol == "skills" and _search_was_asked_for():
            raise UserError(NEEDS_A_PROOF_TASK)
        problems = proofbench.load(subset)
        template = proofbench.prover_template(protocol)
        return assemble(
            [
                Sample(p.statement, id=p.id, metadata={"protocol": protocol, **p.metadata})
                for p in problems.problems
            ],
            version=VERSION,
            record={
                "dataset": problems.record(),
                "protocol": protocol,
                "prover_prompt_sha256": sha256(template),
                "verifier_prompt_sha256": sha256(rules.judge_template),
                "grading": grading,
                **({"label": SKILLS_LABEL} if protocol == "skills" else {}),
            },
            setup=pose(template),
            solver=single_reply(),
            scorer=proofbench_judge(protocol, votes, vote_rule),
            display_name=f"imo_proofbench ({SKILLS_LABEL})" if protocol == "skills" else None,
            default_judge=PROOFBENCH_JUDGE,
            votes=votes,
            shard=shard,
            columns=VIEWER_COLUMNS,
        )


def _search_was_asked_for() -> bool:
    """The solver refuses too, but only sample by sample, and `inspect` then exits with 0."""
    command = click.get_current_context(silent=True)
    return bool(command and str(command.params.get("solver")).endswith("proof_search"))
