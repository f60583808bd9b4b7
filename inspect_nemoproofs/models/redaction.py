"""Taking keys out of a provider's errors before Inspect can write them to a log."""

from functools import wraps
from typing import Any

from inspect_ai.model import Model

from inspect_nemoproofs.core.secrets import redact

_MARK = "redacts_keys"


def redact_errors_of(model: Model) -> None:
    """Errors are edited in place, because Inspect decides on retries by their type."""
    api, send = model.api, model.api.generate
    if hasattr(send, _MARK):
        return

    def clean(value: Any) -> Any:
        if isinstance(value, str):
            return redact(value, [api.api_key])
        if isinstance(value, dict):
            return {key: clean(item) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(map(clean, value))
        return value

    def clean_error(error: BaseException) -> None:
        error.args = clean(error.args)
        vars(error).update(clean(vars(error)))
        if cause := error.__cause__ or error.__context__:
            clean_error(cause)

    @wraps(send)
    async def generate(*args: Any, **kwargs: Any) -> Any:
        try:
            result = await send(*args, **kwargs)
        except Exception as error:
            clean_error(error)
            raise
        if isinstance(result, tuple) and isinstance(result[0], Exception):
            clean_error(result[0])
            result[1].response = clean(result[1].response)
        return result

    setattr(generate, _MARK, True)
    api.generate = generate  # type: ignore[method-assign]
