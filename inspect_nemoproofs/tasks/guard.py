"""Stopping a run that would pay for replies which cannot be scored."""

import math
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import anyio
from inspect_ai.dataset import Sample
from inspect_ai.log import EvalSpec
from inspect_ai.model import get_model
from inspect_ai.scorer import SampleScore
from inspect_ai.util import EarlyStop
from pydantic import JsonValue

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.core.records import Outcome
from inspect_nemoproofs.envs.judging import Panel
from inspect_nemoproofs.models.backoff import Window, back_off_from
from inspect_nemoproofs.models.judge import ModelJudge
from inspect_nemoproofs.models.limits import (
    USUAL_CONNECTIONS,
    allow_many_connections,
    lift_default_cap,
)
from inspect_nemoproofs.models.redaction import redact_errors_of
from inspect_nemoproofs.models.replay import check_replay_knows
from inspect_nemoproofs.models.roles import (
    VERIFIER_ROLE,
    Judges,
    all_bound,
    bound_to,
    check_key_routes,
)
from inspect_nemoproofs.tasks.errors import failing_the_command
from inspect_nemoproofs.tasks.header import RECORD_KEY, complete_header
from inspect_nemoproofs.tasks.watch import JudgeWatch, probe_or_stop

# Failures come back sooner than proofs, so the prover is measured by the first samples to start.
FIRST_REQUESTS = 20
# Samples start one at a time, so a busy event loop finishes work before it takes on more. Hundreds
# that start together are all set up before any request is sent, and cost more CPU time and memory.
PACE_SECONDS = 0.004

Attempt = tuple[str | int, int]


class RunStopped(UserError):
    """The run ended early, with everything generated so far in its log."""

    def __init__(self, cause: str, skipped: int) -> None:
        super().__init__(
            f"{cause} The run stopped with {skipped} attempts not started. Every reply so far is "
            "in the log. Once that is mended, run `inspect eval-retry LOG` for the rest and then "
            "`nemoproofs rejudge RETRIED_LOG --output NEW_LOG` for the missing verdicts."
        )
        self.cause = cause


@dataclass
class _Run:
    watch: JudgeWatch
    prover: Window
    most_at_once: float
    # The attempts that this run started, with their order. A retry also reports reused ones.
    started: dict[Attempt, int] = field(default_factory=dict)
    failed_first_requests: int = 0
    turnstile: anyio.Lock = field(default_factory=anyio.Lock)
    skipped: int = 0


# One task object can serve several models at once, each in a context of its own.
_run: ContextVar[_Run] = ContextVar("nemoproofs_run")


class RunGuard:
    """Inspect's `EarlyStopping` protocol. Samples in flight always finish and are kept."""

    def __init__(self, record: dict[str, Any], judges: Judges | None, votes: int) -> None:
        self._record, self._judges, self.votes = record, judges, votes

    @property
    def default_judge(self) -> str | None:
        return self._judges.default if self._judges else None

    async def start_task(self, task: EvalSpec, samples: list[Sample], epochs: int) -> str:
        with failing_the_command():
            watch = await self._prepare(task, samples)
        # A sample's clock runs while a server queues its request.
        timed = task.config.time_limit or task.config.working_limit
        _run.set(_Run(watch, back_off_from(get_model()), USUAL_CONNECTIONS if timed else math.inf))
        return "nemoproofs"

    async def _prepare(self, task: EvalSpec, samples: list[Sample]) -> JudgeWatch:
        prover = get_model()
        for model in (prover, *all_bound()):
            redact_errors_of(model)
            back_off_from(model)
        judges = self._judges.current() if self._judges else []
        Panel(judges, self.votes)  # Refuses more judges than votes.
        names = [str(prover), *(judge.name for judge in judges)]
        check_replay_knows(names, (sample.input for sample in samples))
        earlier = (task.metadata or {}).get(RECORD_KEY, {})
        check_key_routes(judges, earlier.get("judge_urls_with_own_key", []))
        record = self._record | {"default_max_tokens": lift_default_cap(prover)}
        complete_header(task, record, prover, judges)
        allow_many_connections()
        watch = JudgeWatch(judges)
        await watch.check_before_paying(str(prover))
        for verifier in bound_to(VERIFIER_ROLE):
            await probe_or_stop(ModelJudge(verifier), VERIFIER_ROLE)
        return watch

    async def schedule_sample(self, id: str | int, epoch: int) -> EarlyStop | None:
        run = _run.get()
        async with run.turnstile:
            if not run.watch.stopped_because:
                await anyio.sleep(PACE_SECONDS)
                await run.prover.room(run.most_at_once)
        if not await run.watch.may_go_on():
            run.skipped += 1
            return EarlyStop(id=id, epoch=epoch, reason="run stopped")
        run.started.setdefault((id, epoch), len(run.started))
        return None

    async def complete_sample(
        self, id: str | int, epoch: int, scores: dict[str, SampleScore]
    ) -> None:
        run = _run.get()
        if (id, epoch) not in run.started or not scores or run.watch.stopped_because:
            return
        details = next(iter(scores.values())).score.metadata or {}
        await run.watch.note(details)
        if details.get("outcome") == Outcome.NO_REPLY and run.started[id, epoch] < FIRST_REQUESTS:
            run.failed_first_requests += 1
            if run.failed_first_requests == FIRST_REQUESTS:
                run.watch.stopped_because = (
                    f"The first {FIRST_REQUESTS} requests to the model under test all failed; "
                    "the samples in the log have the errors."
                )

    async def complete_task(self) -> dict[str, JsonValue]:
        run = _run.get()
        if run.watch.stopped_because:
            raise RunStopped(run.watch.stopped_because, run.skipped)
        return {}
