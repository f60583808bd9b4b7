"""Sending a provider as many requests at once as it takes, and no more.

Inspect's adaptive limit cannot start high. A refused request keeps its slot while it waits ever
longer, the limit meanwhile falls to its floor, and it regains 5% for each round of replies.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import anyio
from inspect_ai.model import GenerateConfig, Model, RetryDecision

from inspect_nemoproofs.models.limits import HIGH_CONCURRENCY

FIRST_SIZE = 32
SHORTEST_STEP_SECONDS = 1.0
# Providers count their limits by the minute, so a longer wait would leave some unused.
LONGEST_PAUSE_SECONDS = 60.0


class Window:
    """A refusal shrinks it to the requests in flight. While full, it grows by doubling steps.

    Growth goes by the clock and not by replies, because a reply can take a quarter of an hour.
    """

    def __init__(self) -> None:
        self.size = self._step = FIRST_SIZE
        self.in_flight = 0
        self._step_seconds = SHORTEST_STEP_SECONDS
        self._pause_seconds = 0.0
        self._grown_at = self._refused_at = -math.inf
        self._queue, self._freed = anyio.Lock(fast_acquire=True), anyio.Event()

    async def room(self, at_most: float = math.inf) -> None:
        """Wait, in order of arrival, until one more request may go."""
        async with self._queue:
            while self.in_flight >= min(self.size, at_most):
                wait = self._until_growth() if self.size < at_most else math.inf
                if wait > 0:
                    self._freed = anyio.Event()
                    with anyio.move_on_after(wait):
                        await self._freed.wait()
                else:
                    self.size, self._step = self.size + self._step, 2 * self._step
                    self._grown_at = time.monotonic()

    def _until_growth(self) -> float:
        # After a step, there must be time for its refusals to come back.
        settled = max(self._grown_at, self._refused_at) + self._step_seconds
        return max(settled, self._refused_at + self._pause_seconds) - time.monotonic()

    @contextmanager
    def slot(self) -> Iterator[None]:
        self.in_flight += 1
        try:
            yield
        finally:
            self.in_flight -= 1
            self._freed.set()

    def answered(self) -> None:
        self._pause_seconds *= 0.98

    def refused(self, after_seconds: float) -> None:
        """`after_seconds` includes the SDK's own retries. The request still has its slot."""
        self.size, self._step = max(1, min(self.size, self.in_flight - 1)), 1
        self._refused_at = time.monotonic()
        self._step_seconds = _within_bounds(2 * after_seconds)
        self._pause_seconds = _within_bounds(self._pause_seconds + SHORTEST_STEP_SECONDS)


def _within_bounds(seconds: float) -> float:
    return min(max(seconds, SHORTEST_STEP_SECONDS), LONGEST_PAUSE_SECONDS)


def back_off_from(model: Model) -> Window:
    """Put the model's requests through its window, wherever our limit replaces Inspect's."""
    api, send = model.api, model.api.generate
    if known := getattr(send, "window", None):
        assert isinstance(known, Window)
        return known
    window = Window()

    @wraps(send)
    async def generate(input: Any, tools: Any, tool_choice: Any, config: GenerateConfig) -> Any:
        if not _has_our_limit(config):
            return await send(input, tools, tool_choice, config)
        await window.room()
        with window.slot():
            sent_at = time.monotonic()
            try:
                result = await send(input, tools, tool_choice, config)
            except Exception as error:
                decision = api.should_retry(error)
                if isinstance(decision, RetryDecision) and decision.kind == "rate_limit":
                    window.refused(time.monotonic() - sent_at)
                raise
            window.answered()
            return result

    vars(generate)["window"] = window
    api.generate = generate  # type: ignore[method-assign]
    return window


def _has_our_limit(config: GenerateConfig) -> bool:
    overridden = config.max_connections or config.batch
    return config.adaptive_connections == HIGH_CONCURRENCY and not overridden
