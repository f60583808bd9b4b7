"""What a provider can take: tokens in one reply, and requests at once."""

import os
import re
import sys
from collections.abc import Iterable
from contextvars import ContextVar

from inspect_ai.model import Model, ModelAPI, ModelName, get_model_info
from inspect_ai.util import AdaptiveConcurrency

from inspect_nemoproofs.envs.judging.vote import FIRST_BUDGET_TOKENS

# The most that Inspect's own adaptive limit reaches.
USUAL_CONNECTIONS = 100
# Fixed, because `backoff.Window` does the adapting. More would take a full-size run past 1 GB.
HIGH_CONCURRENCY = AdaptiveConcurrency(min=600, start=600, max=600)
# Longer than any queue that a run can build.
LIFTED_TIMEOUT_SECONDS = 7 * 24 * 3600
# Enough for the pools of several provers and judges, and as many as macOS grants.
OPEN_FILES = 10_240

_HOSTED_PROVIDERS = ("openai", "anthropic", "google")
_CLOSED_MODEL = re.compile(r"gpt-[3-9]|o[1-9](-|$)|claude-|gemini-")
_lifted_caps: ContextVar[dict[ModelAPI, int]] = ContextVar("nemoproofs_lifted_caps")


def is_hosted(model: Model) -> bool:
    """Whether its maker serves it, and so answers overload with 429 instead of queueing.

    Any server can sit behind a base URL, but a model with closed weights is only ever relayed.
    """
    provider = ModelName(model).api
    variables = (f"{provider.upper()}_BASE_URL", "INSPECT_EVAL_MODEL_BASE_URL")
    redirected = model.api.base_url or any(map(os.environ.get, variables))
    if provider in _HOSTED_PROVIDERS and not redirected:
        return True
    return bool(_CLOSED_MODEL.match(model.name.rpartition("/")[2]))


def can_raise_concurrency(models: Iterable[Model]) -> bool:
    """A server that queues in silence would let our own queue run out the read timeout.

    A timeout that the user has set on a request would also run while it waits for its turn.
    """
    return all(
        model.config.adaptive_connections is None
        and not (model.config.attempt_timeout or model.config.stream_idle_timeout)
        and (is_hosted(model) or _never_times_out(model))
        for model in models
        if ModelName(model).api != "none"
    )


def _never_times_out(model: Model) -> bool:
    return bool((model.model_args.get("client_timeout") or 0) >= LIFTED_TIMEOUT_SECONDS)


def needs_lifted_timeout(model: Model) -> bool:
    """Whether it may queue requests in silence, behind a read timeout that nobody has chosen."""
    chosen = {"client_timeout", "timeout"} & set(model.model_args)
    compatible = any(
        kind.__name__ in ("OpenAIAPI", "OpenAICompatibleAPI") for kind in type(model.api).__mro__
    )
    return compatible and not chosen and not is_hosted(model)


def allow_many_connections() -> None:
    """Each connection is an open file. Most shells allow 1,024 or 256, and Inspect leaves that."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def default_token_cap(model: Model) -> int | None:
    """The cap that Inspect's provider applies when nobody sets one: 2,048 for several."""
    return model.api.max_tokens_for_config(model.config) or model.api.max_tokens()


def output_limit(model: Model) -> int | None:
    """The longest reply that the model can give, if known."""
    if not is_hosted(model) and default_token_cap(model) is None:
        return None  # A server of one's own sets its own context length.
    info = get_model_info(model)
    return info.output_tokens if info else None


def lift_default_cap(model: Model) -> int | None:
    """Raise the provider's default cap for the rest of this async context, and return it.

    Only the default moves, so a `max_tokens` set anywhere else still wins.
    """
    cap = default_token_cap(model)
    if cap is None:
        return None
    api = model.api
    if "max_tokens_for_config" not in vars(api):
        providers_own = api.max_tokens_for_config
        api.max_tokens_for_config = lambda config: (  # type: ignore[method-assign]
            _lifted_caps.get({}).get(api) or providers_own(config)
        )
    lifted = max(cap, output_limit(model) or FIRST_BUDGET_TOKENS)
    _lifted_caps.set({api: lifted})
    return lifted
