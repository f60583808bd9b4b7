"""Bad input as the `inspect` command should report it: in one line, with a failing status."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from inspect_nemoproofs.core.errors import UserError


class TaskError(UserError, click.ClickException):
    """A `UserError` that the `inspect` command prints with no traceback."""


@contextmanager
def plain_errors() -> Iterator[None]:
    """For the making of a task, a solver or a scorer."""
    try:
        yield
    except UserError as error:
        raise TaskError(str(error)) from error


@contextmanager
def failing_the_command() -> Iterator[None]:
    """For the start of a run, whose errors `inspect eval` would only log, and then exit with 0."""
    try:
        yield
    except UserError as error:
        command, failure = click.get_current_context(silent=True), TaskError(str(error))

        def fail() -> None:
            raise failure

        # `eval-set` tries again, and has a status of its own.
        if command and command.info_name in ("eval", "eval-retry"):
            command.call_on_close(fail)
        raise
