"""The `proof_search` solver: a translation between `envs.search` and Inspect."""

import logging
from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, suppress
from copy import copy

import click
from inspect_ai.log import transcript
from inspect_ai.model import (
    ChatMessage,
    ChatMessageUser,
    GenerateConfig,
    ModelOutput,
    get_model,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import LimitExceededError, sample_limits, span

from inspect_nemoproofs.core.arguments import check_count
from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.core.records import Ending, Reply
from inspect_nemoproofs.envs.judging import Judge
from inspect_nemoproofs.envs.proofs.gate import SELF_EVALUATION_HEADER
from inspect_nemoproofs.envs.search import Counts, Layout, Search, Stop
from inspect_nemoproofs.models.judge import ModelJudge
from inspect_nemoproofs.models.replies import reply_of
from inspect_nemoproofs.models.roles import VERIFIER_ROLE, bound_to
from inspect_nemoproofs.sources.prompts import proof_rules
from inspect_nemoproofs.tasks.errors import plain_errors
from inspect_nemoproofs.tasks.header import PACKAGE
from inspect_nemoproofs.tasks.panels import SEARCH_KEY
from inspect_nemoproofs.tasks.solvers import own_sampling

logger = logging.getLogger(__name__)

NEEDS_A_PROOF_TASK = (
    "proof_search needs a task that grades a whole proof: nemoproofs, or imo_proofbench with "
    "protocol=proof. Choose one of them, or leave out --solver."
)
_STOPS = {
    Stop.ACCEPTED: "A proof was accepted.",
    Stop.ROUNDS: "No proof was accepted in the last round.",
    Stop.BUDGET: "The budget ran out.",
    Stop.PROVER_FAILED: "Every request to the prover in this round failed.",
    Stop.VERIFIER_FAILED: "The verifier gave too few judgments to accept or refine a proof.",
    Stop.INTERRUPTED: "The search was interrupted.",
}


@solver
def proof_search(
    proofs: int = 4,
    judgments: int = 4,
    critiques: int = 2,
    rounds: int = 2,
    keep: int = 2,
    revisions: int = 1,
    token_budget: int | None = None,
    prompts: str = "builtin",
    verdict: str = "anchored",
) -> Solver:
    """Sample proofs, have the `verifier` role judge them, and refine the best.

    Args:
        proofs: How many proofs to sample at first.
        judgments: How many judgments, all 1, accept a proof.
        critiques: How many critiques to collect for a faulted proof, and to refine it with.
        rounds: How many rounds of refining may follow the first sampling.
        keep: How many of the best proofs each round refines.
        revisions: How many new proofs each of those gets in a round.
        token_budget: Start no request once an attempt has used this many tokens in all.
        prompts: The verifier's prompt, `builtin` or `upstream`.
        verdict: `anchored`, or `final_box` for a verifier that skips the closing phrase.
    """
    with plain_errors():
        _refuse_other_tasks()
        counts = Counts(proofs, judgments, critiques, rounds, keep, revisions)
        if token_budget is not None:
            check_count("token_budget", token_budget, 1, 10**12)
        rules = proof_rules(prompts, verdict)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        layout, host = _layout_of(state), _InspectHost(state, token_budget)
        search = Search(state.input_text, layout, counts, rules, _verifiers(), host)
        with host.limits_checked_between_requests():
            try:
                await search.run()
            finally:
                # Also on a time limit or an interrupt, which cancel the search.
                _submit(search, host, state)
        if host.error and reply_of(state.output).ending is Ending.MISSING:
            raise host.error
        return state

    return solve


class _InspectHost:
    def __init__(self, state: TaskState, token_budget: int | None) -> None:
        self._state, self._token_budget = state, token_budget
        self._token_limit, self._cost_limit = state.token_limit, state.cost_limit
        self._prompt = list(state.messages)
        self.exchanges: dict[int, tuple[list[ChatMessage], ModelOutput]] = {}
        self.error: Exception | None = None

    async def prove(self, number: int, addition: str) -> Reply:
        messages = self._prompt
        if addition:
            messages = [
                *messages[:-1],
                ChatMessageUser(content=f"{messages[-1].text}\n\n{addition}"),
            ]
        try:
            # A cache would give every request of a round the same proof.
            output = await get_model().generate(messages, config=self._config(number), cache=False)
        except LimitExceededError:
            raise
        except Exception as error:
            self.error = error
            return Reply("", Ending.MISSING)
        self.exchanges[number] = (messages, output)
        return reply_of(output)

    def _config(self, number: int) -> GenerateConfig:
        own = get_model().config
        config = GenerateConfig(**own_sampling(self._state))
        if own.seed is not None:  # So would one seed.
            config.seed = own.seed + number - 1
        return config

    def out_of_budget(self) -> bool:
        meters = [
            (self._state.token_usage, self._token_budget),
            (sample_limits().token.usage, self._token_limit),
            (self._state.cost_usage, self._cost_limit),
        ]
        return any(limit is not None and used >= limit for used, limit in meters)

    @contextmanager
    def limits_checked_between_requests(self) -> Iterator[None]:
        """Inspect checks its limits once a reply is paid for, and then throws the reply away."""
        state = self._state
        state.token_limit = state.cost_limit = None
        try:
            yield
        finally:
            # Setting a limit that has been passed records that in the transcript, and raises.
            with suppress(LimitExceededError):
                state.token_limit = self._token_limit
            with suppress(LimitExceededError):
                state.cost_limit = self._cost_limit

    def section(self, title: str) -> AbstractAsyncContextManager[None]:
        return span(title, type="search")

    def note(self, text: str) -> None:
        transcript().info(text, source=SEARCH_KEY)


def _refuse_other_tasks() -> None:
    """Only a command line names the task in time for one message and a failing exit status."""
    command = click.get_current_context(silent=True)
    for name in (command.params.get("tasks") or ()) if command else ():
        package, _, task = name.partition("/")
        if package == PACKAGE and task not in ("nemoproofs", "imo_proofbench") and "." not in task:
            raise UserError(NEEDS_A_PROOF_TASK)


def _layout_of(state: TaskState) -> Layout:
    if any(SELF_EVALUATION_HEADER in message.text for message in state.messages):
        return Layout.HEADERS
    if state.metadata.get("protocol") == "proof":
        return Layout.BARE
    raise UserError(NEEDS_A_PROOF_TASK)


def _verifiers() -> list[Judge]:
    prover = get_model()
    models = bound_to(VERIFIER_ROLE)
    if not models:
        stand_in = copy(prover)
        # With the prover's seed, every judgment of a proof would be the same one.
        stand_in.config = prover.config.model_copy(update={"seed": None})
        models = [get_model(role=VERIFIER_ROLE, default=stand_in)]
    return [ModelJudge(model, run=prover.config) for model in models]


def _submit(search: Search, host: _InspectHost, state: TaskState) -> None:
    state.store.set(SEARCH_KEY, search.summary())
    if search.stop is Stop.VERIFIER_FAILED:
        logger.warning(
            f"{state.sample_id}: the search ended early, because its verifier failed "
            f"({search.verifier_error}). The best proof so far is submitted."
        )
    if not host.exchanges:
        return
    best = search.best
    number = best.number if best else _first_to_grade(host)
    messages, output = host.exchanges[number]
    if best and search.layout is Layout.BARE:
        usage, output = output.usage, ModelOutput.from_content(output.model, best.proof)
        output.usage = usage
    state.output, state.messages = output, [*messages, *(c.message for c in output.choices[:1])]
    what = f"proof {number}" if best else f"reply {number}, since none holds a well-formed proof"
    host.note(f"{_STOPS[search.stop]} **Submitting {what}.**")


def _first_to_grade(host: _InspectHost) -> int:
    """A finished reply if there is one, and a failed request only if there is nothing else."""
    endings = {number: reply_of(output).ending for number, (_, output) in host.exchanges.items()}
    return min(endings, key=lambda number: (list(Ending).index(endings[number]), number))
