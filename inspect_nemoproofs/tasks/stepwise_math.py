"""Generated problems, solved in moves with a calculator."""

from collections import defaultdict
from dataclasses import asdict
from itertools import islice

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser
from inspect_ai.scorer import Score, Scorer, Target, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from inspect_nemoproofs.core.arguments import check_choice, check_count
from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.core.hashing import sha256, sha256_of_json
from inspect_nemoproofs.core.records import Outcome
from inspect_nemoproofs.envs.stepwise import MAX_SEED, TASKS, Episode, Instance, deck, instructions
from inspect_nemoproofs.models.replies import reply_of, stop_reason_of
from inspect_nemoproofs.tasks.assembly import assemble
from inspect_nemoproofs.tasks.errors import plain_errors
from inspect_nemoproofs.tasks.metrics import headline
from inspect_nemoproofs.tasks.scores import UNFINISHED_EXPLANATIONS, make_score

VERSION = 1
MAX_INSTANCES = 10_000

_EPISODE = "episode"
_BROKEN_OFF = "**Not scored.** A failed request or a limit broke off the episode."
_HEADINGS = {
    None: "**Correct.**",
    "wrong_answer": "**Wrong: reward 0.**",
    "not_a_number": "**Malformed: reward 0.** The submission is not a number.",
    "out_of_moves": "**Wrong: reward 0.** The moves ran out.",
}


@task
def stepwise_math(
    tasks: str | list[str] | None = None, instances: int = 20, seed: int = 0, shard: str = "1/1"
) -> Task:
    """Counting, modular arithmetic, sequences and probability, with an exact calculator.

    Args:
        tasks: Task ids such as `counting-medium`. The default is all eight.
        instances: Episodes for each task in each epoch.
        seed: Runs with the same seed and `instances` ask the same questions.
        shard: `i/n`, for one of n disjoint parts.
    """
    with plain_errors():
        chosen = _chosen(tasks)
        check_count("instances", instances, 1, MAX_INSTANCES)
        check_count("seed", seed, 0, MAX_SEED)
        # A sample's input is the same in every epoch, so it cannot be the question.
        samples = [
            Sample(
                f"{TASKS[task_id].description}. Each epoch draws its own question.",
                id=f"{task_id}-s{seed}-{index}",
                metadata={"task_id": task_id, "index": index},
            )
            for index in range(instances)
            for task_id in chosen
        ]
        first_epoch = [[i.question for i in islice(deck(t, seed), instances)] for t in chosen]
        dataset = {"name": "stepwise", "problems": len(samples), "revision": None}
        return assemble(
            samples,
            version=VERSION,
            record={
                "dataset": dataset | {"sha256": sha256_of_json(first_epoch)},
                "prover_prompt_sha256": sha256(instructions()),
            },
            setup=deal_question(instances, seed),
            solver=play_moves(),
            scorer=exact_value(),
            shard=shard,
            columns={"moves": "Moves"},
        )


@solver
def deal_question(instances: int, seed: int) -> Solver:
    """Ask this sample and epoch's question, and keep it in the sample's metadata.

    Args:
        instances: How many of a task's questions one epoch uses.
        seed: Orders the questions.
    """
    decks = {task_id: deck(task_id, seed) for task_id in TASKS}
    dealt: dict[str, list[Instance]] = defaultdict(list)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        task_id = state.metadata["task_id"]
        position = (state.epoch - 1) * instances + state.metadata["index"]
        while len(dealt[task_id]) <= position:
            dealt[task_id].append(next(decks[task_id]))
        instance = dealt[task_id][position]
        episode = Episode(instance.question, instance.answer)
        state.metadata |= {"question": instance.question, "answer": instance.answer}
        state.store.set(_EPISODE, asdict(episode))
        state.user_prompt.text = episode.prompt
        return state

    return solve


@solver
def play_moves() -> Solver:
    """Generate moves until the episode ends, and answer each in a user message."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        episode = Episode(**state.store.get(_EPISODE))
        while not episode.done:
            state = await generate(state, tool_calls="none")
            answer = episode.hear(reply_of(state.output))
            # Before the message, whose arrival can trip a limit.
            state.store.set(_EPISODE, asdict(episode))
            state.messages.append(ChatMessageUser(content=answer))
        return state

    return solve


@scorer(metrics=[headline()])
def exact_value() -> Scorer:
    """Compare the stored episode's submission with its answer."""

    async def score(state: TaskState, target: Target) -> Score:
        # A sample can be cancelled before its question is dealt.
        stored = state.store.get(_EPISODE)
        episode = Episode(**stored) if stored else Episode("", "")
        details = episode.details()
        details["stop_reason"] = stop_reason_of(state.output)
        moves = None if details["reward"] is None else episode.moves
        explanations = UNFINISHED_EXPLANATIONS | {Outcome.NO_REPLY: _BROKEN_OFF}
        heading = explanations.get(details["outcome"]) or _HEADINGS[details["reason"]]
        explanation = f"{heading}\n\n`{episode.question}`\n\nThe answer is {episode.answer}."
        result = make_score(details, explanation, {"moves": moves})
        return result.model_copy(update={"answer": episode.submission})

    return score


def _chosen(tasks: object) -> list[str]:
    if tasks is None:
        return list(TASKS)
    names = tasks if isinstance(tasks, list | tuple) else str(tasks).split(",")
    if not names:
        raise UserError("tasks is empty. Name at least one, or leave it out for all eight.")
    for name in names:
        check_choice("tasks", name, TASKS)
    return [task_id for task_id in TASKS if task_id in names]
