"""The proof task against the plain task, where a provider answers 429 past its limit."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.evaluation import WAYS
from benchmarks.simulation import JUDGE, PROVER, simulation
from inspect_nemoproofs.core.records import UNSCORED
from tests.support.endpoint import Fail, Limited

# The SDK then waits as it would for a real provider, before each of its own retries.
REFUSAL = Fail(429, retry_at_once=False)


class PerMinute(Limited):
    """A bucket that holds a minute's requests, and refills evenly."""

    def __init__(self, step, most, refusal, minute):
        super().__init__(step, most, refusal)
        self._left, self._filled_at, self._minute = most, time.monotonic(), minute

    def admits(self):
        now = time.monotonic()
        self._left = min(self.most, self._left + self.most * (now - self._filled_at) / self._minute)
        self._filled_at, admitted = now, self._left >= 1
        self._left -= admitted
        return admitted


def against_limits(scale):
    """Both tasks run at the same time, each with a provider of its own."""
    providers = {
        "a prover that takes 50 at once": (PROVER, partial(Limited, most=50)),
        "a judge that takes 20 at once": (JUDGE, partial(Limited, most=20)),
        "a prover that takes 200 a minute": (
            PROVER,
            partial(PerMinute, most=200, minute=60 * scale),
        ),
    }
    for provider, (model, limit) in providers.items():
        with ThreadPoolExecutor() as pool:
            plain, ours = pool.map(partial(_measure, scale, model, limit), ("plain", "eval"))
        for way, (seconds, refusals, unscored) in {"plain": plain, "eval": ours}.items():
            yield (
                f"{WAYS[way]}, {provider}",
                f"{seconds:.0f} s, {refusals:,} answers of 429, {unscored} unscored",
                f"{plain[0] / seconds:.2f}x as fast",
            )


def _measure(scale, model, limit, way):
    # Imported late, so that the other sections' processes start from a small parent.
    from inspect_ai.log import read_eval_log_sample_summaries

    problems, name = round(600 * scale), model.partition("/")[2]
    with simulation(problems) as world:
        world.set_latency(scale / 2)
        models = world.endpoint.models
        models[name] = limited = limit(models[name], refusal=REFUSAL)
        cost, log = world.evaluate(way, problems)
        summaries = read_eval_log_sample_summaries(log)
    details = [score.metadata or {} for s in summaries for score in (s.scores or {}).values()]
    scored = sum(each.get("outcome") not in UNSCORED for each in details)
    return cost.seconds, limited.refusals, problems - scored
