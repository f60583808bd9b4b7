"""Models as a command line or a log names them, before they are set up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from inspect_ai.model import GenerateConfig, Model, get_model
from pydantic import ValidationError

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.models.limits import LIFTED_TIMEOUT_SECONDS, needs_lifted_timeout
from inspect_nemoproofs.models.roles import judge_model, one_line

# Settings for how requests travel. None of them can change a reply.
TRANSPORT_SETTINGS = {
    "adaptive_connections",
    "attempt_timeout",
    "batch",
    "max_connections",
    "max_retries",
    "max_transient_retries",
    "stream_idle_timeout",
    "timeout",
}


def generate_config(settings: Mapping[str, Any]) -> GenerateConfig:
    if unknown := sorted(set(settings) - set(GenerateConfig.model_fields)):
        raise UserError(f"{', '.join(unknown)} is not a setting of Inspect's GenerateConfig.")
    try:
        return GenerateConfig(**settings)
    except ValidationError as error:
        first = error.errors()[0]
        name = "".join(map(str, first["loc"][:1]))
        raise UserError(f"The setting {name} is not valid: {first['msg']}.") from None


@dataclass(frozen=True)
class ModelSpec:
    """A model's client belongs to one event loop, so each stage of a run sets up its own."""

    name: str
    config: GenerateConfig = field(default_factory=GenerateConfig)
    args: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, value: object) -> "ModelSpec":
        """From a name, or from Inspect's `{model: NAME, temperature: 0, model_args: {...}}`."""
        settings = dict(value) if isinstance(value, dict) else {"model": value}
        name, args = settings.pop("model", None), settings.pop("model_args", {})
        if not isinstance(name, str) or not isinstance(args, dict):
            raise UserError(
                "A model is written as provider/name, or with its settings as "
                "'{model: provider/name, temperature: 0, model_args: {name: value}}'."
            )
        return cls(name.strip(), generate_config(settings), args)

    def build(self, *, judge: bool = False) -> Model:
        set_up = judge_model if judge else _any_model
        model = set_up(self.name, config=self.config.model_copy(), **self.args)
        if not needs_lifted_timeout(model):
            return model
        args = {**self.args, "client_timeout": LIFTED_TIMEOUT_SECONDS}
        return set_up(self.name, config=self.config.model_copy(), **args)


def _any_model(name: str, **options: Any) -> Model:
    try:
        return get_model(name, **{**options, "memoize": False})
    except Exception as error:
        raise UserError(f"The model {name} cannot be set up ({one_line(error)}).") from None
