"""Scoring stored replies, with each verdict kept as it arrives."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

import anyio
import inspect_ai
from inspect_ai.event import ModelEvent
from inspect_ai.log import EvalLog, EvalSample, condense_sample, resolve_sample_attachments
from inspect_ai.model import GenerateConfig, ModelOutput, get_model
from inspect_ai.scorer import Score, Scorer, Target, includes
from inspect_ai.solver import TaskState

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.core.hashing import sha256_of_json
from inspect_nemoproofs.models.limits import (
    HIGH_CONCURRENCY,
    USUAL_CONNECTIONS,
    allow_many_connections,
    can_raise_concurrency,
)
from inspect_nemoproofs.models.roles import JUDGE_ROLE, as_judge
from inspect_nemoproofs.models.specs import TRANSPORT_SETTINGS, ModelSpec
from inspect_nemoproofs.runs.archive import Attempt, Stored
from inspect_nemoproofs.runs.copies import Standard
from inspect_nemoproofs.runs.journal import Journal
from inspect_nemoproofs.runs.logs import BLANK_SAMPLE, usage_by_model
from inspect_nemoproofs.runs.progress import progress
from inspect_nemoproofs.tasks.watch import JudgeWatch

# Inspect's own limit in batch mode.
_AT_ONCE_IN_BATCHES = 10_000


@dataclass(frozen=True)
class Backlog:
    """Replies that await a score, and where their scores go."""

    label: str
    header: EvalLog
    scorer: Scorer
    standard: Standard
    journal: Journal
    copies: Sequence[Stored]
    # If given, the other attempts' scores are being replaced, even if they are this judge's own.
    retried: Container[Attempt] | None = None


class Bench:
    """The judges, set up for one event loop."""

    def __init__(self, specs: Sequence[ModelSpec], config: GenerateConfig) -> None:
        transport = {n: v for n in TRANSPORT_SETTINGS if (v := getattr(config, n)) is not None}
        self.models = [spec.build(judge=True) for spec in specs]
        self._no_prover = get_model("none/none", config=GenerateConfig(**transport), memoize=False)
        for model in self.models:
            model.config = model.config.model_copy(update=transport)
        self._at_once = USUAL_CONNECTIONS
        if config.batch:
            self._at_once = _AT_ONCE_IN_BATCHES
        elif can_raise_concurrency(self.models):
            self._at_once = HIGH_CONCURRENCY.max
            for model in self.models:
                model.config.adaptive_connections = HIGH_CONCURRENCY
        limits = [model.config.max_connections for model in self.models]
        self._at_once = min(filter(None, limits), default=self._at_once)
        self.judges = [as_judge(model, self._no_prover.config) for model in self.models]
        self.watch = JudgeWatch(self.judges)

    def clear(self, backlogs: Sequence[Backlog]) -> None:
        """Score them all, unless `watch` stops the work. Requests in flight always finish."""
        _drop_hidden_bars(backlogs[0].header)
        anyio.run(self._clear, backlogs)

    async def _clear(self, backlogs: Sequence[Backlog]) -> None:
        backlogs = [backlog for backlog in backlogs if backlog.copies]
        for prover in sorted({backlog.header.eval.model for backlog in backlogs}):
            await self.watch.check_before_paying(prover)
        allow_many_connections()
        with progress() as add_bar:
            steps = [add_bar(f"Judging {b.label}", len(b.copies)) for b in backlogs]
            jobs = [(c, b, step) for b, step in zip(backlogs, steps, strict=True) for c in b.copies]
            # Replies that defeat the judge time after time must not hold up the rest.
            queue = iter(sorted(jobs, key=lambda job: _spent_on_judging(job[0])))

            async def work() -> None:
                for copy, backlog, step in queue:
                    if not await self.watch.may_go_on():
                        return
                    try:
                        await self._score_and_keep(copy, backlog)
                    except UserError as error:
                        self.watch.stopped_because = str(error)
                    step()

            async with anyio.create_task_group() as group:
                for _ in range(min(self._at_once, len(jobs))):
                    group.start_soon(work)

    async def _score_and_keep(self, copy: Stored, backlog: Backlog) -> None:
        sample = resolve_sample_attachments(copy.load(), "full")
        replaced = backlog.retried is not None and copy.attempt not in backlog.retried
        if replaced or not backlog.standard.admits(copy):
            _forget_judge_usage(sample)
        output, replied = sample.output, backlog.standard.has_reply(copy)
        if not replied:
            sample.output = ModelOutput()
        score = await self.score(sample, backlog.header, backlog.standard.scorer, backlog.scorer)
        sample.output = output
        if replied:
            sample.error = None
        await backlog.journal.keep(condense_sample(sample), sha256_of_json(copy.attempt))
        await self.watch.note(score.metadata or {})
        self.watch.stopped_because = self.watch.stopped_because or backlog.journal.failure

    async def score(self, sample: EvalSample, header: EvalLog, name: str, scorer: Scorer) -> Score:
        """Score a sample in place, as `inspect score` would, and keep what the scorer stores."""

        @wraps(scorer)
        async def storing(state: TaskState, target: Target) -> Score | None:
            score = await scorer(state, target)
            sample.store = dict(state.store.items())
            return score

        roles: dict[str, Any] = {JUDGE_ROLE: self.models} if self.models else {}
        # Without the log's roles, none of their keys is needed, or sent anywhere.
        spec = header.eval.model_copy(update={"model_roles": None})
        log = EvalLog(eval=spec, plan=header.plan, samples=[sample])
        others = sample.scores or {}
        await inspect_ai.score_async(
            log,
            {name: storing},
            model=self._no_prover,
            model_roles=roles,
            action="overwrite",
            display="none",
            copy=False,
        )
        sample.scores = others | (sample.scores or {})
        return sample.scores[name]


def _drop_hidden_bars(header: EvalLog) -> None:
    """Switch Inspect to its "log" display, which only a call of `score` can do.

    Under "none" each step lays out a hidden bar for every sample in flight: most of the CPU time.
    """
    blank = BLANK_SAMPLE.model_copy(deep=True)
    log = EvalLog(eval=header.eval.model_copy(update={"model_roles": None}), samples=[blank])
    inspect_ai.score(log, includes(), model="none", action="overwrite", display="log")


def _spent_on_judging(copy: Stored) -> int:
    usage: Mapping[str, int] = copy.summary.get("role_usage", {}).get(JUDGE_ROLE, {})
    return usage.get("total_tokens", 0)


def _forget_judge_usage(sample: EvalSample) -> None:
    """The log that holds the old verdict accounts for what it cost."""
    if not sample.role_usage.pop(JUDGE_ROLE, None):
        return
    events = [event for event in sample.events if isinstance(event, ModelEvent)]
    sample.model_usage = usage_by_model(event for event in events if event.role != JUDGE_ROLE) | {
        name: usage
        for name, usage in sample.model_usage.items()
        if name == sample.output.model and all(event.model != name for event in events)
    }
