"""Run the benchmarks, and print each ratio as a row of a Markdown table."""

import json
import os
import platform
import subprocess
from functools import partial

import click

from benchmarks import checkers, commands, compare_speed, evaluation, rate_limits
from benchmarks.processes import command_line

# The slowest reply in a hundred takes about three times the mean.
LONG_TAIL = 0.5


def reward_server(scale):
    # In a process of its own, so that this one stays small.
    code = (
        "import json; from benchmarks.reward_server import measure as m; print(json.dumps(m({})))"
    )
    figures = json.loads(
        subprocess.check_output(command_line("python", "-c", code.format(round(2_000 * scale))))
    )
    for name in ("plain", "nemoproofs"):
        rate, cpu = (figures[name][key] for key in ("requests_per_second", "cpu_ms_per_request"))
        ratio = rate / figures["plain"]["requests_per_second"]
        yield (
            f"{name} /verify",
            f"{rate:,.0f} a second, {cpu:.2f} ms CPU each",
            f"{ratio:.1f}x as fast",
        )


SECTIONS = {
    "wall": partial(evaluation.wall_time, sigma=0),
    "tail": partial(evaluation.wall_time, sigma=LONG_TAIL),
    "job": partial(evaluation.whole_job, sigma=LONG_TAIL),
    "limits": rate_limits.against_limits,
    "full": evaluation.full_size,
    "start": evaluation.start_up,
    "compare": compare_speed.comparing,
    "server": reward_server,
    "commands": commands.every_command,
    "checkers": checkers.checking,
}


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option("--scale", default=1.0, type=click.FloatRange(0.02, 10), help="Of sizes and delays.")
@click.option("--rows-only", is_flag=True, hidden=True)
def main(sections, scale, rows_only):
    """Measure these SECTIONS, or all of them, against a simulated provider on loopback."""
    if rows_only:
        for row in SECTIONS[sections[0]](scale):
            click.echo(f"| {' | '.join(row)} |")
        return
    click.echo(
        f"Simulated provider; no model is called. {os.cpu_count()} cores, {platform.machine()}, "
        f"Python {platform.python_version()}.\n\n| Work | Measured | Ratio |\n|---|---|---|"
    )
    # A child's peak memory starts from its parent's, so each section gets a fresh process.
    for name in sections or SECTIONS:
        arguments = ("-m", "benchmarks", name, "--scale", scale, "--rows-only")
        subprocess.run(command_line("python", *arguments), check=True)


main()
