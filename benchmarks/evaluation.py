"""The proof task against the plain task. Each function yields rows for the table."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.processes import command_line, cost_of
from benchmarks.simulation import FULL_SIZE, simulation

WAYS = {"plain": "plain task", "eval": "inspect eval", "run": "nemoproofs run"}
REPEATS = 5


def wall_time(scale, sigma):
    """1,000 problems, with a prover and a judge that take 20 s and 10 s on average."""
    problems, seconds = round(1_000 * scale), {}
    with simulation(problems) as world:
        world.set_latency(scale, sigma)
        latency = "long-tailed latency" if sigma else "even latency"
        for way, name in WAYS.items():
            world.endpoint.peak_in_flight = 0
            cost, _ = world.evaluate(way, problems)
            seconds[way] = cost.seconds
            yield (
                f"{name}, {problems:,} problems, {latency}",
                f"{cost.seconds:.0f} s, {world.endpoint.peak_in_flight} requests at once, "
                f"{cost.peak_mb:,.0f} MB",
                f"{seconds['plain'] / cost.seconds:.2f}x as fast",
            )
        slowest = max(sum(world.delays(number)) for number in range(problems))
        best = f"{seconds['plain'] / slowest:.2f}x at best"
        yield f"the slowest single problem, {latency}", f"{slowest:.0f} s", best


def whole_job(scale, sigma):
    """Every problem, with those delays. The three run at once, each with a provider of its own."""
    problems = round(FULL_SIZE * scale)

    def measure(way):
        with simulation(problems) as world:
            world.set_latency(scale, sigma)
            return world.evaluate(way, problems)[0]

    with ThreadPoolExecutor() as pool:
        costs = dict(zip(WAYS, pool.map(measure, WAYS), strict=True))
    for way, name in WAYS.items():
        yield (
            f"{name}, {problems:,} problems, long-tailed latency",
            f"{costs[way].seconds:.0f} s, {costs[way].peak_mb:,.0f} MB",
            f"{costs['plain'].seconds / costs[way].seconds:.2f}x as fast",
        )


def full_size(scale):
    """CPU, memory and log size with no latency. Then the verdicts that one log lacks are got."""
    problems, failures = round(FULL_SIZE * scale), round(100 * scale)
    costs, sizes, logs = {}, {}, {}
    with simulation(problems) as world:
        for way, name in WAYS.items():
            world.unreadable = range(failures if way == "eval" else 0)
            costs[way], logs[way] = world.evaluate(way, problems)
            sizes[way] = logs[way].stat().st_size / 1e6
            yield (
                f"{name}, {problems:,} problems",
                f"{1000 * costs[way].cpu_seconds / problems:.1f} ms CPU a sample, "
                f"{costs[way].peak_mb:,.0f} MB, {sizes[way]:.0f} MB log",
                f"{costs[way].cpu_seconds / costs['plain'].cpu_seconds:.2f} of the CPU, "
                f"{sizes[way] / sizes['plain']:.2f} of the log",
            )
        yield from _rejudging(world, logs["eval"], f"{failures} of {problems:,} unscored")


def _rejudging(world, log, size):
    overwrite = ("--action", "overwrite", "--output-file", "scored.eval", "--display", "plain")
    commands = {
        "inspect score": ["inspect", "score", log, *overwrite],
        "nemoproofs rejudge": ["nemoproofs", "rejudge", log, "--output", "rejudged.eval"],
    }
    seconds = {}
    for name, command in commands.items():
        world.verdicts = 0
        cost = world.cost_of(*command)
        seconds[name] = cost.seconds
        yield (
            f"{name}, {size}",
            f"{cost.seconds:.1f} s, {world.verdicts:,} judge calls, {cost.peak_mb:,.0f} MB",
            f"{seconds['inspect score'] / cost.seconds:.1f}x as fast",
        )


def start_up(scale):
    """Time to the first proof request with the whole set cached, and what installing us costs."""
    with simulation(round(FULL_SIZE * scale)) as world:
        world.prover_seconds = 3600
        # Taking turns spreads any drift in the machine's speed over all three.
        rounds = [{way: _until_first_request(world, way) for way in WAYS} for _ in range(REPEATS)]
    seconds = {way: median(times[way] for times in rounds) for way in WAYS}
    for way, name in WAYS.items():
        ratio = seconds[way] / seconds["plain"]
        yield (
            f"{name}, start to first proof request",
            f"{seconds[way]:.2f} s",
            f"{ratio:.2f} as long",
        )

    timed_import = (
        "import time, inspect_ai; started = time.perf_counter(); "
        "import inspect_nemoproofs._registry; print(time.perf_counter() - started)"
    )
    command = command_line("python", "-c", timed_import)
    imports = [float(subprocess.check_output(command)) for _ in range(REPEATS)]
    yield "our entry point, in any Inspect run", f"{median(imports):.3f} s", ""
    helps = [cost_of("nemoproofs", "--help").seconds for _ in range(REPEATS)]
    yield "nemoproofs --help", f"{median(helps):.3f} s", ""


def _until_first_request(world, way):
    world.first_request, started = None, time.perf_counter()
    command = command_line(*world.arguments(way, f"logs-{started}"))
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=world.env, cwd=world.folder, **silent) as process:
        while world.first_request is None:
            if process.poll() is not None:
                raise RuntimeError(f"{command} ended before any request")
            time.sleep(0.02)
        process.kill()
    time.sleep(0.5)  # Requests that the dead process had sent must not count for the next.
    return world.first_request - started
