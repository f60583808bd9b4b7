"""The fault run: `python -m benchmarks.faults PROBLEMS`, from the root of the checkout.

Synthetic problems go through `nemoproofs run` against a scripted loopback endpoint, once cleanly
and once with failing requests, a judge outage and two kills. No model is called.
"""

import argparse
import asyncio
import os
import random
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import count, cycle
from pathlib import Path

from click.testing import CliRunner
from inspect_ai.log import read_eval_log, read_eval_log_sample_summaries

from inspect_nemoproofs.cli import main as nemoproofs
from tests.support.commands import run_arguments, start
from tests.support.endpoint import Drop, Endpoint, Fail, Say
from tests.support.proofs import claim_number, proof, verdict

FAILING_SHARE = 0.1
PROVER_FAULTS = {"429": Fail(429), "500": Fail(500), "dropped": Drop()}
JUDGE_FAULTS = PROVER_FAULTS | {
    "cut off": Say(verdict(1), finish="length"),
    "unreadable": Say("It looks fine to me."),
}
# The share of the problems that have reached the judge when each disaster strikes.
DISASTERS = [(0.25, "kill"), (0.5, "outage"), (0.75, "kill")]
MOST_COMMANDS = 12
PROOF_TEXT = "Hence the sum is positive. " * 300
VERDICT_TEXT = "This step holds. " * 235


@dataclass
class Report:
    commands: int = 0
    kills: int = 0
    generations: int = 0
    faults: Counter = field(default_factory=Counter)
    complaints: list = field(default_factory=list)


class Providers:
    """A prover and a judge whose right answers depend on the problem alone."""

    def __init__(self, endpoint, problems, faulty):
        self.report = Report()
        self.process = None
        self.down = False
        self._problems, self._faulty = problems, faulty
        self._disasters = list(DISASTERS) if faulty else []
        self._dice = random.Random(0)
        self._requests = {"prover": count(1), "judge": count(1)}
        self._faults = {"prover": cycle(PROVER_FAULTS), "judge": cycle(reversed(JUDGE_FAULTS))}
        self._reached_judge = set()
        endpoint.models = {"prover": self._prove, "judge": self._judge}
        endpoint.probe = lambda call: Fail(503) if self.down else "OK"

    @property
    def kill_is_next(self):
        return bool(self._disasters) and self._disasters[0][1] == "kill"

    def _fault(self, role):
        if self._faulty and next(self._requests[role]) % round(1 / FAILING_SHARE) == 0:
            name = next(self._faults[role])
            self.report.faults[name] += 1
            return JUDGE_FAULTS[name]
        return None

    async def _prove(self, call):
        number = claim_number(call.prompt)
        if number in self._reached_judge:
            self.report.complaints.append(f"p{number} was generated again after it was judged")
        await asyncio.sleep(self._dice.expovariate(20))
        if fault := self._fault("prover"):
            return fault
        self.report.generations += 1
        if number % 17 == 5:
            return Say(PROOF_TEXT, finish="length")
        return PROOF_TEXT if number % 13 == 7 else proof(PROOF_TEXT, (1, 0.5)[number % 2])

    async def _judge(self, call):
        number = claim_number(call.prompt)
        self._reached_judge.add(number)
        due = self._disasters and len(self._reached_judge) >= self._disasters[0][0] * self._problems
        if due and not self.down:
            if self._disasters.pop(0)[1] == "kill":
                self.process.kill()
                self.report.kills += 1
            else:
                self.down = True
        if self.down:
            self.report.faults["outage"] += 1
            return Fail(503)
        await asyncio.sleep(self._dice.expovariate(20))
        return self._fault("judge") or verdict((1, 0, 0.5)[number % 3], VERDICT_TEXT)


def complete_run(problems, folder, few_processes, faulty):
    """Repeat the command until it succeeds. Returns the report, and each problem's scores."""
    folder.mkdir()
    # Disasters need problems that are not yet started, so a small run takes few at a time.
    pace = ["--max-connections", problems // 10] if problems < 4000 else []
    with Endpoint(keep_calls=False) as endpoint:
        providers = Providers(endpoint, problems, faulty)
        report = providers.report
        routes = {"LOCAL_BASE_URL": endpoint.url, "LOCAL_API_KEY": "loopback"}
        environment = os.environ | routes | {"XDG_DATA_HOME": str(folder / "data")}
        arguments = list(map(str, [*run_arguments(folder, problems), *pace]))
        for report.commands in range(1, MOST_COMMANDS + 1):
            providers.down = False
            if few_processes and not providers.kill_is_next:
                result = CliRunner().invoke(nemoproofs, arguments, env=environment)
                status, output = result.exit_code, result.output
            else:
                with start(*arguments, env=environment, cwd=folder) as process:
                    providers.process = process
                    output, status = process.communicate()[0], process.returncode
            if status == 0:
                break
        else:
            report.complaints.append(f"the run never succeeded: {output[-2000:]}")

    results = {}
    for path in (folder / "logs").rglob("*.eval"):
        if (status := read_eval_log(path, header_only=True).status) != "success":
            report.complaints.append(f"{path.name} is left with status {status}")
        for sample in read_eval_log_sample_summaries(path):
            values = [str(score.value) for score in (sample.scores or {}).values()]
            results.setdefault(sample.id, []).extend(values)
    return report, results


def fault_run(problems, folder, few_processes=False):
    """With `few_processes`, a command that will not be killed runs in this process."""
    clean, expected = complete_run(problems, folder / "clean", few_processes, faulty=False)
    report, found = complete_run(problems, folder / "faulty", few_processes, faulty=True)
    report.complaints += clean.complaints
    for name in (f"p{number}" for number in range(problems)):
        if len(found.get(name, [])) != 1 or found[name] != expected.get(name):
            report.complaints.append(f"{name} has {found.get(name)}, not {expected.get(name)}")
    if report.kills != 2 or not report.faults["outage"]:
        report.complaints.append("the run ended before both kills and the outage")
    return report


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=int, nargs="?", default=9597)
    problems, began = parser.parse_args().problems, time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        report = fault_run(problems, Path(folder))
    print(f"Simulated providers, {problems:,} problems, {time.monotonic() - began:.0f} s.")
    print(f"Commands: {report.commands}. Kills: {report.kills}. Faults: {dict(report.faults)}.")
    print(f"Replies sent by the prover: {report.generations:,}.")
    if report.complaints:
        raise SystemExit("\n".join(["FAILED", *report.complaints[:20]]))
    print("Each problem has one result, the clean run's. No judged proof was generated again.")


if __name__ == "__main__":
    main()
