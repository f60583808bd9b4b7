"""The failure handling, limits, header and viewer layout that all our tasks share."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import click
from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import GenerateConfig, Model, get_model
from inspect_ai.scorer import Scorer
from inspect_ai.solver import Solver
from inspect_ai.util import registry_info
from inspect_ai.viewer import TaskSamplesColumn, TaskSamplesView, ViewerConfig

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.core.hashing import shard_filter
from inspect_nemoproofs.core.records import UNSCORED, Outcome
from inspect_nemoproofs.models.limits import HIGH_CONCURRENCY, can_raise_concurrency
from inspect_nemoproofs.models.roles import Judges, all_bound
from inspect_nemoproofs.tasks.guard import RunGuard
from inspect_nemoproofs.tasks.header import LOG_FORMAT, RECORD_KEY, with_models


def assemble(
    samples: Sequence[Sample],
    *,
    version: int,
    record: dict[str, Any],
    solver: Solver,
    scorer: Scorer,
    setup: Solver | None = None,
    sampling: Mapping[str, Any] | None = None,
    display_name: str | None = None,
    default_judge: str | None = None,
    votes: int = 1,
    shard: object = "1/1",
    columns: Mapping[str, str] | None = None,
) -> Task:
    """Build a task.

    Args:
        samples: Every sample of every shard. Each needs an id.
        version: Raised whenever a change can move scores.
        record: For the header: `dataset` (name, problems, sha256) and `prover_prompt_sha256`,
            and whatever else makes runs comparable.
        solver: The default solver.
        scorer: One of our registered scorers, whose scores come from `make_score`.
        setup: Runs first, even under another solver.
        sampling: The data set's own generation settings. The run's take precedence.
        display_name: For the viewer, if the task's name alone would mislead.
        default_judge: The judge when the `grader` role is unset; None for a task with no judge.
        votes: The size of the panel.
        shard: `i/n`.
        columns: The score's further values to list in the viewer, with their labels.
    """
    in_shard = shard_filter(shard)
    chosen = [sample for sample in samples if in_shard(str(sample.id))]
    if not chosen:
        raise UserError(f"shard={shard} has none of the {len(samples)} problems. Use fewer shards.")
    scorer_name = registry_info(scorer).name.rpartition("/")[2]
    record = {"format": LOG_FORMAT, **record, "scorer": scorer_name}
    record["shard"] = "".join(str(shard).split())
    command = click.get_current_context(silent=True)
    scoring = not (command and command.params.get("no_score"))
    judges = Judges(default_judge) if default_judge and scoring else None
    config, known = _fit_to_models(record, judges)
    return Task(
        dataset=MemoryDataset(chosen, name=record["dataset"]["name"]),
        setup=setup,
        solver=solver,
        scorer=scorer,
        config=config.merge(GenerateConfig(**(sampling or {}))),
        # A failed generation is recorded as unscored, and cancels no other.
        continue_on_fail=True,
        score_on_error=True,
        early_stopping=RunGuard(record, judges, votes),
        version=version,
        display_name=display_name,
        tags=[record["label"]] if "label" in record else None,
        metadata={RECORD_KEY: known},
        viewer=_viewer(scorer_name, {"outcome": "Outcome", "reward": "Reward", **(columns or {})}),
    )


def _fit_to_models(
    record: dict[str, Any], judges: Judges | None
) -> tuple[GenerateConfig, dict[str, Any]]:
    """Inspect builds a named task once for each model. One built by hand knows no model yet."""
    prover = None
    with suppress(ValueError):
        prover = get_model()
    if prover is None:
        return GenerateConfig(), record
    try:
        panel = judges.current() if judges else []
    except UserError:
        # A script may yet bind the role. On a command line it is final, so fail with a status.
        if click.get_current_context(silent=True):
            raise
        return GenerateConfig(), record
    models: list[Model] = [prover, *(judge.model for judge in panel), *all_bound()]
    config = GenerateConfig(
        adaptive_connections=HIGH_CONCURRENCY if can_raise_concurrency(models) else None
    )
    return config, with_models(record, prover, panel)


def _viewer(scorer_name: str, labels: Mapping[str, str]) -> ViewerConfig:
    scores = [TaskSamplesColumn.score(scorer_name, key) for key in labels]
    view = TaskSamplesView(
        name="Attempts",
        columns=[
            *(TaskSamplesColumn(id=name) for name in ("sampleId", "epoch", "input")),
            *scores,
            TaskSamplesColumn.score(scorer_name, "passed", visible=False),
            *(TaskSamplesColumn(id=name, visible=False) for name in ("target", "answer")),
        ],
        score_labels=dict(labels),
        score_color_scales={
            "outcome": {
                **dict.fromkeys(Outcome, "muted"),
                **dict.fromkeys(UNSCORED, "warn"),
                Outcome.CORRECT: "good",
                Outcome.PARTIAL: "info",
                Outcome.WRONG: "bad",
            }
        },
        color_scales_enabled=True,
    )
    return ViewerConfig(task_samples_view=view)
