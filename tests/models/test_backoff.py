import asyncio
from types import SimpleNamespace

import anyio
import pytest
from inspect_ai.model import get_model

from inspect_nemoproofs.models import backoff
from inspect_nemoproofs.models.backoff import FIRST_SIZE, Window, back_off_from
from inspect_nemoproofs.models.judge import ALL_RETRIES
from inspect_nemoproofs.models.limits import LIFTED_TIMEOUT_SECONDS
from inspect_nemoproofs.tasks import guard
from tests.support.endpoint import Limited
from tests.support.logs import outcomes
from tests.support.proofs import JUDGE, PROVER, proof, verdict


def slow(text, seconds):
    async def answer(call):
        await asyncio.sleep(seconds)
        return text

    return answer


@pytest.fixture
def raised(evaluate):
    """Evaluate with the concurrency raised, and with no retries by the SDK."""
    arguments = {"client_timeout": LIFTED_TIMEOUT_SECONDS, "max_retries": 0}

    def run(**options):
        judge = get_model(JUDGE, memoize=False, **arguments)
        return evaluate(judge=judge, model_args=arguments, **options)

    return run


@pytest.mark.parametrize("role", ["prover", "judge"])
def test_a_provider_that_answers_429_is_backed_off_from(endpoint, raised, role):
    # Here Inspect retries at once, so without the window refusals would use up every retry.
    text = {"prover": proof(), "judge": verdict(1)}[role]
    endpoint.models[role] = limited = Limited(slow(text, 0.4), most=6)
    log = raised(problems=60, max_retries=ALL_RETRIES)

    assert list(outcomes(log).values()) == ["correct"] * 60
    assert 0 < limited.refusals < 60


def test_a_provider_that_never_refuses_gets_more_than_inspects_limit(endpoint, raised):
    async def prover(call):
        with anyio.move_on_after(30):
            while endpoint.peak_in_flight < 110:
                await asyncio.sleep(0.05)
        return "No proof."

    endpoint.models["prover"] = prover
    raised(problems=110)
    assert endpoint.peak_in_flight == 110


@pytest.mark.parametrize("limit", ["max_connections", "max_samples"])
def test_a_users_own_limit_wins(endpoint, raised, limit):
    endpoint.models["prover"] = limited = Limited(slow(proof(), 0.3), most=3)
    log = raised(problems=9, **{limit: 3})

    assert (limited.refusals, endpoint.peak_in_flight >= 3) == (0, True)
    assert list(outcomes(log).values()) == ["correct"] * 9


def test_samples_with_a_time_limit_wait_before_their_clock_starts(endpoint, raised, monkeypatch):
    monkeypatch.setattr(guard, "USUAL_CONNECTIONS", 1)
    monkeypatch.setattr(guard, "PACE_SECONDS", 0.1)
    one_at_a_time = asyncio.Lock()

    async def queueing_prover(call):
        async with one_at_a_time:
            return await slow(proof(), 0.5)(call)

    endpoint.models["prover"] = queueing_prover
    assert list(outcomes(raised(problems=12, time_limit=4)).values()) == ["correct"] * 12


def test_a_model_has_one_window(endpoint):
    model = get_model(PROVER, memoize=False)
    assert back_off_from(model) is back_off_from(model)


@pytest.fixture
def clock(monkeypatch):
    now = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(backoff, "time", SimpleNamespace(monotonic=lambda: now.seconds))
    return now


def fill(window):
    """How many requests are in flight once the window lets no more in."""

    async def enter():
        with anyio.move_on_after(0.05):
            while True:
                await window.room()
                window.in_flight += 1

    anyio.run(enter)
    return window.in_flight


def test_a_full_window_doubles_each_second(clock):
    window = Window()
    assert [fill(window) for clock.seconds in (0, 0.5, 1, 2)] == [
        FIRST_SIZE * times for times in (2, 2, 4, 8)
    ]


def test_a_step_waits_for_the_refusals_of_the_last(clock):
    window = Window()
    window.in_flight = 11
    window.refused(after_seconds=5)
    window.in_flight -= 1
    assert [fill(window) for clock.seconds in (9, 10, 19, 20, 30)] == [10, 11, 11, 13, 17]


def test_refusals_lengthen_the_pause_up_to_a_minute_and_replies_shorten_it(clock):
    window = Window()
    window.in_flight = 1
    for _ in range(500):
        window.refused(after_seconds=0)
    assert [fill(window) for clock.seconds in (59, 60)] == [1, 2]

    window.refused(after_seconds=0)
    for _ in range(500):
        window.answered()
    clock.seconds += 1
    window.in_flight = 0
    assert fill(window) == 2
