"""A light display on standard error, in place of Inspect's."""

import gc
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from inspect_nemoproofs.core.secrets import redact
from inspect_nemoproofs.core.terminal import printable

_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_LINES_IN_A_FILE = 10
_WARNINGS_OF_ONE_KIND = 3
# Inspect retries a prover for ever, and says so below the level of a warning.
_REPEATED_RETRY = re.compile(r" retry ([3-9]|\d\d+) \(retrying in")


def say(text: str) -> None:
    _console.print(printable(redact(text)))


@contextmanager
def progress() -> Iterator[Callable[[str, int], Callable[[], None]]]:
    """Yields a function that adds a bar, given its label and length, and returns its step."""
    label = TextColumn("{task.description}", markup=False)
    bars = Progress(
        *(label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()),
        console=_console,
        refresh_per_second=1,
        disable=not _console.is_terminal,
    )

    def add(name: str, total: int) -> Callable[[], None]:
        bar, done = bars.add_task(printable(name), total=total), 0

        def step() -> None:
            nonlocal done
            done += 1
            bars.advance(bar)
            if bars.disable and done % max(100, total // _LINES_IN_A_FILE) == 0:
                say(f"{name}: {done:,} of {total:,}")

        return step

    with bars:
        yield add


class _Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.DEBUG + 1)
        self._shown: dict[tuple[str, int], int] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno < logging.WARNING and not _REPEATED_RETRY.search(str(record.msg)):
            return
        kind = (record.pathname, record.lineno)
        self._shown[kind] = count = self._shown.get(kind, 0) + 1
        # After the first few, ever more rarely: a lasting fault stays in sight.
        if count <= _WARNINGS_OF_ONE_KIND or count.bit_count() == 1:
            more = f" ({count:,} like this so far)" if count > _WARNINGS_OF_ONE_KIND else ""
            say(f"Warning: {' '.join(record.getMessage().split())[:500]}{more}")


@contextmanager
def long_job() -> Iterator[None]:
    """Show warnings, and stop the collector from walking the same live objects over and over."""
    loggers = [logging.getLogger(name) for name in ("inspect_ai", "inspect_nemoproofs")]
    handler, thresholds = _Warnings(), gc.get_threshold()
    for logger in loggers:
        logger.addHandler(handler)
    gc.freeze()
    # Finished samples are freed only by a full collection, so those must not be too rare.
    gc.set_threshold(50_000, 2, 2)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()
        for logger in loggers:
            logger.removeHandler(handler)
