"""Finished logs made from stored samples, with a header that is true of them."""

import tempfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from typing import Any

from inspect_ai.event import ModelEvent
from inspect_ai.log import (
    EvalError,
    EvalLog,
    EvalSample,
    EvalStats,
    RecoveryNotAvailable,
    read_eval_log,
    recompute_metrics,
    recover_eval_log,
    write_eval_log,
)
from inspect_ai.model import ModelUsage
from inspect_ai.scorer import Score

from inspect_nemoproofs.results.logs import Log
from inspect_nemoproofs.runs.archive import Archive, DamagedLog, Stored, write_archive
from inspect_nemoproofs.runs.places import Place

INTERRUPTED = "Interrupted."
BLANK_SAMPLE = EvalSample(id=1, epoch=1, input="", target="")


def record_of(header: EvalLog) -> dict[str, Any]:
    """Empty for a log of somebody else's task."""
    return as_log(header).record


def as_log(header: EvalLog) -> Log:
    return Log(header.location, header, modified=0, named=True)


def open_whole(place: Place, files: ExitStack) -> Archive:
    """A log in either format, with what Inspect's crash buffer holds for it. Nothing is changed."""
    scratch = Place.of(files.enter_context(tempfile.TemporaryDirectory())) / "whole.eval"
    if place.name.endswith(".json"):
        try:
            write_eval_log(read_eval_log(str(place)), str(scratch))
        except (ValueError, KeyError) as error:
            raise DamagedLog(place) from error
        return Archive(scratch, files)
    archive = Archive(place, files)
    if archive.header.status == "started":
        with suppress(RecoveryNotAvailable):
            recover_eval_log(str(place), str(scratch), cleanup=False)
            return Archive(scratch, files)
    return archive


def total_usage(usages: Iterable[tuple[str | None, ModelUsage | None]]) -> dict[str, ModelUsage]:
    total: dict[str, ModelUsage] = {}
    for name, usage in usages:
        if name and usage:
            total[name] = total[name] + usage if name in total else usage
    return total


def usage_by_model(events: Iterable[ModelEvent]) -> dict[str, ModelUsage]:
    return total_usage((event.model, event.output.usage) for event in events)


def write_log(
    place: Place, header: EvalLog, samples: Collection[Stored], expected: int, stopped: str | None
) -> None:
    """Write `samples`, of `expected` in all. `stopped` says why the work ended early, if it did."""
    log = header.model_copy(update={"results": None, "reductions": None, "error": None})
    log.total_samples = None if header.total_samples is None else expected
    summaries = [sample.summary for sample in samples]

    def summed(field: str) -> dict[str, ModelUsage]:
        parts = (part for summary in summaries for part in summary.get(field, {}).items())
        return total_usage((name, ModelUsage(**usage)) for name, usage in parts)

    starts = (summary["started_at"] for summary in summaries if summary.get("started_at"))
    log.stats = EvalStats(
        started_at=min(starts, default=header.eval.created),
        completed_at=datetime.now(UTC).isoformat(),
        model_usage=summed("model_usage"),
        role_usage=summed("role_usage"),
    )
    _add_results(log, samples, expected)

    finished = sum(bool(s.get("scores")) and not s.get("error") for s in summaries)
    if stopped == INTERRUPTED and finished < expected:
        log.status = "cancelled"
    elif finished < expected or stopped not in (None, INTERRUPTED):
        message = stopped or f"{expected - finished:,} of {expected:,} attempts did not finish."
        log.status = "error"
        log.error = EvalError(message=message, traceback="", traceback_ansi=message)
    else:
        log.status = "success"
    write_archive(place, log, samples)


def _add_results(log: EvalLog, samples: Collection[Stored], expected: int) -> None:
    log.samples = [_for_metrics(sample.for_metrics()) for sample in samples]
    if any(sample.scores for sample in log.samples):
        recompute_metrics(log)
        assert log.results is not None
        log.results.total_samples = expected
    # Every reader of a header loads these, and the samples hold the same text.
    for reduction in log.reductions or []:
        for score in reduction.samples:
            score.metadata = score.explanation = None
    log.samples = None


def _for_metrics(fields: Mapping[str, Any]) -> EvalSample:
    scores = {name: Score(**score) for name, score in (fields.get("scores") or {}).items()}
    kept = {name: fields[name] for name in ("id", "epoch", "metadata", "error") if name in fields}
    return BLANK_SAMPLE.model_copy(update={**kept, "scores": scores})
