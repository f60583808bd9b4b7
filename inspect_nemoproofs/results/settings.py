"""The settings that make one run of a model differ from another, and names that show them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from inspect_ai.model import GenerateConfig

from inspect_nemoproofs.core.hashing import sha256
from inspect_nemoproofs.core.secrets import redact
from inspect_nemoproofs.models.roles import JUDGE_ROLE
from inspect_nemoproofs.models.specs import TRANSPORT_SETTINGS
from inspect_nemoproofs.results.conditions import SHORT_HASH
from inspect_nemoproofs.results.logs import Log

Settings = Mapping[str, str]

# These decide how and where a request travels, not what the model answers. Anything that is not
# listed keeps two runs apart, which is the safe mistake.
_OPERATIONAL = {
    *TRANSPORT_SETTINGS,
    *("cache", "cache_prompt", "extra_headers", "logprobs", "prompt_logprobs"),
    *("reasoning_summary", "top_logprobs"),
    *("api_key", "api_key_var", "background", "base_url", "batch_size", "client_timeout"),
    *("default_headers", "default_query", "device", "host", "http_client", "memoize", "port"),
    *("organization", "project", "responses_store", "service_tier", "stream", "streaming"),
}
_SAMPLE_LIMITS = {
    *("cost_limit", "message_limit", "time_limit", "token_limit", "token_limit_type"),
    *("turn_limit", "working_limit"),
}
# The prompt that this solver builds is compared by its hash.
_PROMPT_SOLVER = "pose"
_LONGEST_SHOWN = 48


def settings_of(log: Log) -> Settings:
    spec, plan = log.header.eval, log.header.plan
    steps = [(step.solver.rpartition("/")[2], step.params) for step in plan.steps]
    steps = [(name, params) for name, params in steps if name != _PROMPT_SOLVER]
    settings = _model_settings(spec.model_generate_config.merge(plan.config), spec.model_args)
    settings |= spec.config.model_dump(include=_SAMPLE_LIMITS)
    settings["solver"] = "+".join(name for name, _ in steps) or None
    # Replies made elsewhere have no settings on record, so only their content tells them apart.
    settings["replies"] = log.record.get("replies_sha256", "")[:SHORT_HASH] or None
    settings["row_settings"] = log.record.get("row_settings_sha256", "")[:SHORT_HASH] or None
    for name, params in steps:
        settings |= {f"{name}.{key}": value for key, value in params.items()}
    for role, bound in (spec.model_roles or {}).items():
        if role != JUDGE_ROLE:
            for seat, model in enumerate(bound if isinstance(bound, list) else [bound]):
                name = f"{role}{seat + 1 if seat else ''}"
                own = _model_settings(model.config, model.args)
                settings |= {name: model.model} | {f"{name}.{k}": v for k, v in own.items()}
    return {key: _text(value) for key, value in sorted(settings.items()) if value not in (None, {})}


def _model_settings(config: GenerateConfig, arguments: Mapping[str, Any]) -> dict[str, Any]:
    chosen = {**arguments, **config.model_dump(exclude_none=True)}
    return {name: value for name, value in chosen.items() if name not in _OPERATIONAL}


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return redact(value if isinstance(value, str) else json.dumps(value, sort_keys=True))


def shortened(text: str) -> str:
    """Short enough for a name, and still different for different texts."""
    if len(text) <= _LONGEST_SHOWN and "\n" not in text:
        return text
    return f"{' '.join(text.split())[:24]}…{sha256(text)[:6]}"


def distinguishing_name(prover: str, own: Settings, all_runs: Sequence[Settings]) -> str:
    """The prover's name, with each setting in which its runs differ."""
    shown = []
    for key in sorted({key for run in all_runs for key in run}):
        # A solver's or a role's parameter only tells apart the runs that have that solver or role.
        owner = key.rpartition(".")[0]
        rivals = [run for run in all_runs if not owner or _has(run, owner)]
        if own in rivals and len({run.get(key) for run in rivals}) > 1:
            shown.append(f"{key}={shortened(own.get(key, 'default'))}")
    return f"{prover} ({', '.join(shown)})" if shown else prover


def _has(settings: Settings, owner: str) -> bool:
    solvers = settings.get("solver", "").split("+")
    return owner in settings or owner in solvers or "." in owner
