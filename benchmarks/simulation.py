"""A simulated provider and a synthetic problem set. No model is called."""

import asyncio
import os
import random
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.processes import cost_of
from inspect_nemoproofs.core.hashing import shuffled_position
from inspect_nemoproofs.envs.proofs.texts import prompt_text
from inspect_nemoproofs.sources.starter import entries
from tests.support.endpoint import Endpoint
from tests.support.proofs import claim_number, proof, verdict, write_jsonl

FULL_SIZE = 9_597
PROVER, JUDGE = "openai/gpt-5.2", "openai/gpt-6-sol"
PROOF_CHARS, VERDICT_CHARS, PROBLEM_CHARS, PROVER_PROMPT_CHARS = 8_000, 4_000, 300, 4_300
PLAIN_TASK = Path(__file__).with_name("plain_task.py")
_WORDS = " ".join(entry.correct_proof for entry in entries()).replace("\\boxed", "").split()


def filler(length, seed):
    """Mathematical words in random order, which compress no better than a real proof."""
    return " ".join(random.Random(seed).choices(_WORDS, k=length // 4))[:length]


class Simulation:
    """The same problem gets the same reply after the same delay, whoever asks."""

    def __init__(self, endpoint, folder, problems):
        self.endpoint, self.folder = endpoint, folder
        self.prover_seconds = self.judge_seconds = self.latency_sigma = 0
        # The problems whose verdicts have no score.
        self.unreadable = range(0)
        self.first_request = None
        self.proofs = self.verdicts = 0
        endpoint.models = {"gpt-5.2": self._prove, "gpt-6-sol": self._judge}
        outside = ("_API_KEY", "_BASE_URL")
        self.env = {name: v for name, v in os.environ.items() if not name.endswith(outside)} | {
            "OPENAI_BASE_URL": endpoint.url,
            "OPENAI_API_KEY": "simulated",
            "NEMOPROOFS_CACHE": str(folder / "cache"),
            "XDG_DATA_HOME": str(folder / "data"),
        }
        self._write_problems(problems)

    def set_latency(self, scale, sigma=0):
        """At a scale of 1, the prover takes 20 s on average and the judge 10 s."""
        self.prover_seconds, self.judge_seconds, self.latency_sigma = 20 * scale, 10 * scale, sigma

    def cost_of(self, program, *arguments, **options):
        return cost_of(program, *arguments, env=self.env, cwd=self.folder, **options)

    def arguments(self, way, log_dir):
        """The command for the `plain` task, for ours under `eval`, or for `run`."""
        ours = ["-T", "prompts=builtin", "--model", PROVER, "--log-dir", log_dir]
        shown = ["--model-role", f"grader={JUDGE}", "--display", "plain"]
        plain = ["-T", f"dataset={self.folder}/plain.jsonl", "-T", f"template={self.folder}/judge"]
        return {
            "plain": ["inspect", "eval", "plain_task.py", *plain, *ours[2:], *shown],
            "eval": ["inspect", "eval", "inspect_nemoproofs/nemoproofs", *ours, *shown],
            "run": ["nemoproofs", "run", *ours, "--judge", JUDGE],
        }[way]

    def evaluate(self, way, limit):
        """Returns the cost and the log."""
        log_dir = Path(tempfile.mkdtemp(dir=self.folder))
        self.proofs = 0
        cost = self.cost_of(*self.arguments(way, log_dir), "--limit", limit)
        if self.proofs != limit:
            raise RuntimeError(f"{way} asked for {self.proofs} proofs, not {limit}")
        return cost, max(log_dir.glob("*.eval"), key=lambda path: path.stat().st_size)

    def delays(self, number):
        """The seconds that this problem's proof and verdict take: log-normal about their means."""
        means, sigma = (
            {"proof": self.prover_seconds, "verdict": self.judge_seconds},
            self.latency_sigma,
        )
        return [
            mean * random.Random(f"{kind} {number}").lognormvariate(-(sigma**2) / 2, sigma)
            for kind, mean in means.items()
        ]

    def _write_problems(self, count):
        own = prompt_text("prover")
        padding = (
            filler(PROVER_PROMPT_CHARS - len(own), "prompt").replace("{", "(").replace("}", ")")
        )
        statements = [f"Prove claim <{n}>. {filler(PROBLEM_CHARS, n)}" for n in range(count)]
        rows = [
            (f"p{n}", s, f"{padding}\n{own}".format(problem=s)) for n, s in enumerate(statements)
        ]
        release = [
            {"uuid": i, "problem": s, "responses_create_params": {"input": p}} for i, s, p in rows
        ]
        write_jsonl(self.folder / "release.jsonl", release)
        self.cost_of("nemoproofs", "build", "nemotron", "--source", "release.jsonl")
        rows.sort(key=lambda row: shuffled_position(row[0]))
        plain = [{"id": i, "input": p, "metadata": {"problem": s}} for i, s, p in rows]
        write_jsonl(self.folder / "plain.jsonl", plain)
        (self.folder / "judge").write_text(prompt_text("verifier"), encoding="utf-8")
        (self.folder / PLAIN_TASK.name).write_bytes(PLAIN_TASK.read_bytes())

    async def _prove(self, call):
        self.first_request = self.first_request or time.perf_counter()
        self.proofs += 1
        number = claim_number(call.prompt)
        await asyncio.sleep(self.delays(number)[0])
        dice = random.Random(f"proof text {number}")
        return proof(filler(PROOF_CHARS, dice.random()), dice.choice([0, 0.5, 1, 1]))

    async def _judge(self, call):
        self.verdicts += 1
        number = claim_number(call.prompt)
        await asyncio.sleep(self.delays(number)[1])
        dice = random.Random(f"verdict text {number}")
        reasoning = filler(VERDICT_CHARS, dice.random())
        return (
            reasoning if number in self.unreadable else verdict(dice.choice([0, 0.5, 1]), reasoning)
        )


@contextmanager
def simulation(problems):
    with Endpoint(keep_calls=False) as endpoint, tempfile.TemporaryDirectory() as folder:
        yield Simulation(endpoint, Path(folder), problems)
