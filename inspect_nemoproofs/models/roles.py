"""Which models judge, and which key goes to which host."""

import os
import re
from collections.abc import Collection
from copy import copy
from typing import Any

from inspect_ai.model import GenerateConfig, Model, get_model, model_roles

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.core.secrets import environment_secrets, redact
from inspect_nemoproofs.models.judge import ModelJudge

JUDGE_ROLE = "grader"
# Judges the candidates of a proof search, and never a submission.
VERIFIER_ROLE = "verifier"
PROOF_JUDGE = "openai/gpt-6-sol"
# With no summary asked for, Inspect sends no extra request to see whether it may have one.
_PROOF_JUDGE_CONFIG = GenerateConfig(reasoning_effort="medium", reasoning_summary="none")
_CHAT_VARIABLES = ("CHAT_API_KEY", "CHAT_BASE_URL")
# This provider reads the two variables itself, so a log never pairs their URL with another key.
_PROOF_JUDGE_VIA_CHAT = "openai-api/chat/gpt-6-sol"


def judge_model(name: str, **model_args: Any) -> Model:
    """The model that `--judge NAME` or a default judge stands for."""
    if name == PROOF_JUDGE and _chat_route_is_set():
        name, model_args = _PROOF_JUDGE_VIA_CHAT, {"responses_api": True, **model_args}
    try:
        return get_model(name, memoize=False, **model_args)
    except Exception as error:  # Inspect's error type for a missing key or SDK is private.
        raise UserError(
            f"The judge {name} cannot be set up ({one_line(error)}). Mend that, or choose another "
            f"judge: --model-role {JUDGE_ROLE}=MODEL for `inspect`, --judge MODEL for `nemoproofs`."
        ) from None


def one_line(error: object) -> str:
    """One of Inspect's messages, without its markup or any key."""
    return " ".join(re.sub(r"\[/?\w+\]", "", redact(str(error))).split()).rstrip(".")


def judge_name(model_name: str) -> str:
    """What `judge_model` takes, and scores record, for the model that a header names."""
    return PROOF_JUDGE if model_name == _PROOF_JUDGE_VIA_CHAT else model_name


def as_judge(model: Model, run: GenerateConfig | None = None) -> ModelJudge:
    """The default judge has one name and one set of defaults, however it is reached."""
    if judge_name(str(model)) != PROOF_JUDGE:
        return ModelJudge(model, run=run)
    model = copy(model)
    model.config = _PROOF_JUDGE_CONFIG.merge(model.config)
    return ModelJudge(model, PROOF_JUDGE, run)


def bound_to(role: str) -> list[Model]:
    bound = model_roles().get(role, [])
    return bound if isinstance(bound, list) else [bound]


def all_bound() -> list[Model]:
    return [model for role in model_roles() for model in bound_to(role)]


class Judges:
    """The `grader` role of the current run, or else the default: never the model under test."""

    def __init__(self, default: str) -> None:
        self.default = default
        self._made_from: list[Model] = []
        self._judges: list[ModelJudge] = []

    def current(self) -> list[ModelJudge]:
        models = [get_model(), *bound_to(JUDGE_ROLE)]
        if list(map(id, models)) != list(map(id, self._made_from)):
            prover, *bound = models
            chosen = bound or [get_model(role=JUDGE_ROLE, default=judge_model(self.default))]
            self._judges = [as_judge(model, prover.config) for model in chosen]
            self._made_from = models
        return self._judges


def urls_with_own_key(judges: list[ModelJudge]) -> list[str]:
    """The endpoints whose key was given in the role. A log keeps such a URL, but not its key."""
    apis = [judge.model.api for judge in judges]
    known = environment_secrets()
    return [
        public_url(a.base_url) for a in apis if a.base_url and a.api_key and a.api_key not in known
    ]


def check_key_routes(judges: list[ModelJudge], had_own_key: Collection[str]) -> None:
    """Refuse to send the environment's key to an endpoint that was given another one."""
    for judge in judges:
        url = judge.model.api.base_url
        if not url or public_url(url) not in had_own_key or urls_with_own_key([judge]):
            continue
        if not any(name.endswith("_BASE_URL") and os.environ[name] == url for name in os.environ):
            raise UserError(
                f"The judge at {public_url(url)} had a key of its own, which logs do not keep, and "
                "would now be sent a key from your environment. Name the judge again with its "
                "key, or as openai-api/NAME/MODEL with NAME_API_KEY and NAME_BASE_URL set."
            )


def public_url(url: str) -> str:
    """Without the parts that can hold a password or a token."""
    return re.sub(r"(?<=//)[^/]*@|\?.*", "", url)


def _chat_route_is_set() -> bool:
    missing = [name for name in _CHAT_VARIABLES if not os.environ.get(name)]
    if len(missing) == 1:
        raise UserError(
            f"{missing[0]} is not set. Set both {' and '.join(_CHAT_VARIABLES)} to route the "
            "judge, or neither: with one alone, a key would go to another party's host."
        )
    return not missing
