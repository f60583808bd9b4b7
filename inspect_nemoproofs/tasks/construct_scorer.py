"""The scorer of the construct and optimize tasks: `grade_attempt` as an Inspect score."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from inspect_ai.scorer import Score, Scorer, Target, scorer
from inspect_ai.solver import TaskState

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.core.records import Outcome
from inspect_nemoproofs.envs.construct import Details
from inspect_nemoproofs.envs.construct.attempt import grade_attempt
from inspect_nemoproofs.envs.construct.outside import grade_outside
from inspect_nemoproofs.models.replies import reply_of, stop_reason_of
from inspect_nemoproofs.sources.constructions import DESCRIBING_COLUMNS
from inspect_nemoproofs.sources.published_constructions import (
    TRUST_VARIABLE,
    PublishedSet,
    published_for_scoring,
)
from inspect_nemoproofs.tasks.construct_metrics import (
    records_beaten,
    reward_by_group,
    task_difficulty,
)
from inspect_nemoproofs.tasks.errors import plain_errors
from inspect_nemoproofs.tasks.metrics import headline
from inspect_nemoproofs.tasks.scores import UNFINISHED_EXPLANATIONS, make_score

# Raised whenever a prompt, an instance, a checker or a best known value changes.
VERSION = 1
OWN_GRADING = f"checker=builtin version={VERSION}"


def published_grading(published: PublishedSet) -> str:
    return f"checker=published code={published.code_sha256[:12]} version={VERSION}"


@scorer(metrics=[headline(), records_beaten(), task_difficulty(), reward_by_group()])
def exact_checker() -> Scorer:
    """Check the JSON object at the end of a reply against its sample's instance."""

    async def score(state: TaskState, target: Target) -> Score:
        reply, sample = reply_of(state.output), state.metadata
        with plain_errors():
            if not {*DESCRIBING_COLUMNS} <= sample.keys():
                raise UserError("exact_checker scores only math_construct and math_optimize logs.")
            if sample.get("published"):
                published = published_for_scoring(sample["subset"])
                row = published.tasks.get(str(state.sample_id))
                if row is None or row["prompt"] != state.input_text:
                    raise UserError(
                        f"{published.folder} does not have the task {state.sample_id} as it was "
                        f"posed. Set {TRUST_VARIABLE} to the copy that the run used."
                    )
                details = await grade_attempt(row, reply, partial(grade_outside, published.folder))
                # Their grader does not say, so neither does an attempt that never reached it.
                details.pop("beats_best_known", None)
                details["grading"] = published_grading(published)
            else:
                details = await grade_attempt(sample, reply) | {"grading": OWN_GRADING}
        details["stop_reason"] = stop_reason_of(state.output)
        columns = {}
        if "beats_best_known" in details:
            columns = {"objective": details["objective"]}
        return make_score(details, _explain(details, sample), columns)

    return score


def _explain(details: Details, sample: Mapping[str, Any]) -> str:
    outcome = Outcome(details["outcome"])
    if outcome in UNFINISHED_EXPLANATIONS:
        return UNFINISHED_EXPLANATIONS[outcome]
    # The message can quote the model, whose words must not become Markdown.
    message = f"`{' '.join(details['message'].replace('`', ' ').split())}`"
    if outcome is Outcome.CHECKER_FAILED:
        return f"**Not scored: the checker failed.** {message} `inspect score` checks it again."
    if not details["valid"]:
        title = "Malformed" if outcome is Outcome.MALFORMED else "Invalid"
        return f"**{title}: reward 0.** {message}"
    sentences = [f"**Valid: reward {details['reward']}.**"]
    if details.get("beats_best_known"):
        sentences.insert(0, "**This beats the best known value.**")
    if details.get("objective") is not None:
        sentences.append(f"The objective is {details['objective']:.15g}.")
        sentences.append(
            f"When the task was posed, the baseline was {sample['baseline']:.15g} "
            f"and the best known value {sample['best_known']:.15g}."
        )
        if sample["best_known_uncertain"]:
            sentences.append("That value has no cited source, so better ones may be known.")
    return " ".join(sentences)
