"""The tasks whose answer is a mathematical object, graded by a checker and not by a judge."""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.core.hashing import sha256
from inspect_nemoproofs.sources.constructions import interleaved, load_own, problem_of
from inspect_nemoproofs.sources.problems import ProblemSet
from inspect_nemoproofs.sources.published_constructions import REPO, TRUST_VARIABLE, open_published
from inspect_nemoproofs.tasks.assembly import assemble
from inspect_nemoproofs.tasks.construct_scorer import (
    OWN_GRADING,
    VERSION,
    exact_checker,
    published_grading,
)
from inspect_nemoproofs.tasks.errors import plain_errors
from inspect_nemoproofs.tasks.solvers import single_reply

# A row's prompt is sent as it stands.
_TEMPLATE = "{problem}"


@task
def math_construct(
    families: str | list[str] | None = None,
    levels: int | list[int] | None = None,
    shard: str = "1/1",
    published: bool = False,
) -> Task:
    """Give any object that meets the conditions. It earns 1 if valid, and otherwise 0.

    Args:
        families: The families to run. The default is all.
        levels: The levels to run. The default is all.
        shard: `i/n`, for one of n disjoint parts.
        published: Run the published set in place of our own families. This executes its
            `grade.py`, so `NEMOPROOFS_PUBLISHED` must name the commit or folder that you trust.
    """
    return _checked_task("construct", families, levels, shard, published)


@task
def math_optimize(
    families: str | list[str] | None = None,
    levels: int | list[int] | None = None,
    shard: str = "1/1",
    published: bool = False,
) -> Task:
    """Give the best valid object. It earns from 0.1 at a baseline to 1 at the best known value.

    The arguments are those of `math_construct`.
    """
    return _checked_task("optimize", families, levels, shard, published)


def _checked_task(
    subset: str, families: object, levels: object, shard: object, published: object
) -> Task:
    with plain_errors():
        if not isinstance(published, bool):
            raise UserError(
                f"published={published} is not valid. Write published=true, and set "
                f"{TRUST_VARIABLE} to the commit or folder."
            )
        load = _load_published if published else _load_own
        problems, record = load(subset, families, levels)
        has_objective = subset == "optimize" and not published
        return assemble(
            [Sample(p.statement, id=p.id, metadata=p.metadata) for p in problems.problems],
            version=VERSION,
            record={
                "dataset": problems.record(),
                "prover_prompt_sha256": sha256(_TEMPLATE),
                **record,
            },
            solver=single_reply(),
            scorer=exact_checker(),
            shard=shard,
            columns={"objective": "Objective"} if has_objective else None,
        )


def _load_own(subset: str, families: object, levels: object) -> tuple[ProblemSet, dict[str, str]]:
    return load_own(subset, families, levels), {"grading": OWN_GRADING}


def _load_published(
    subset: str, families: object, levels: object
) -> tuple[ProblemSet, dict[str, str]]:
    published = open_published(subset)
    chosen = published.chosen(families, levels)
    published.check_grader(chosen)
    problems = [problem_of(row, published=True) for row in interleaved(chosen)]
    return (
        ProblemSet(f"{REPO}/{subset}", problems, revision=published.revision),
        {"grading": published_grading(published), "label": "the published set's own grader"},
    )
