"""Any of Inspect's models as a judge."""

import json
from functools import cached_property

from inspect_ai.model import (
    ChatMessage,
    ChatMessageSystem,
    ChatMessageUser,
    GenerateConfig,
    Model,
    ModelOutput,
)
from inspect_ai.util import LimitExceededError

from inspect_nemoproofs.core.secrets import redact
from inspect_nemoproofs.envs.judging import JudgeError, JudgeReply, JudgeRequest
from inspect_nemoproofs.envs.judging.vote import FIRST_BUDGET_TOKENS
from inspect_nemoproofs.models.backoff import back_off_from
from inspect_nemoproofs.models.limits import default_token_cap, output_limit
from inspect_nemoproofs.models.redaction import redact_errors_of
from inspect_nemoproofs.models.replies import reply_of, stop_reason_of

# Inspect retries for ever, which would hide an outage. These give up on server errors after
# about half a minute, and on rate limits after 25 minutes or more.
TRANSIENT_RETRIES = 3
ALL_RETRIES = 9

_SETTINGS_THAT_MOVE_VERDICTS = {
    "effort",
    "extra_body",
    "max_tokens",
    "reasoning_effort",
    "reasoning_tokens",
    "seed",
    "system_message",
    "temperature",
    "top_k",
    "top_p",
}
_MAX_ERROR_CHARS = 500


def config_of(settings: str, base: GenerateConfig) -> GenerateConfig:
    """`base`, changed to have the `ModelJudge.settings` that a score records."""
    chosen = dict.fromkeys(_SETTINGS_THAT_MOVE_VERDICTS)
    while settings := settings.strip():
        name, _, settings = settings.partition("=")
        chosen[name], end = json.JSONDecoder().raw_decode(settings)
        settings = settings[end:]
    return base.model_copy(update=chosen)


class ModelJudge:
    def __init__(self, model: Model, name: str | None = None, run: GenerateConfig | None = None):
        """The judge shares the batch mode and retry limit of `run`, the prover's settings."""
        self.model = model
        self.name = name or str(model)
        self._run = run or GenerateConfig()
        redact_errors_of(model)
        back_off_from(model)

    @cached_property
    def settings(self) -> str:
        """The settings that can move a verdict, as logs record and compare them."""
        chosen = self.model.config.model_dump(
            include=_SETTINGS_THAT_MOVE_VERDICTS, exclude_none=True
        )
        return " ".join(f"{k}={json.dumps(v, sort_keys=True)}" for k, v in sorted(chosen.items()))

    async def __call__(self, request: JudgeRequest) -> JudgeReply:
        messages: list[ChatMessage] = [ChatMessageUser(content=request.user)]
        if request.system:
            messages.insert(0, ChatMessageSystem(content=request.system))
        config = self._config.model_copy(update={"max_tokens": self._budget(request)})
        output = await self._send(messages, config)
        usage = output.usage.model_dump(exclude_none=True) if output.usage else {}
        return JudgeReply(
            text=output.completion,
            ending=reply_of(output).ending,
            finish_reason=stop_reason_of(output) or "unknown",
            usage={name: count for name, count in usage.items() if name.endswith("_tokens")},
        )

    async def probe(self) -> str:
        """Send one tiny request with the real settings. Returns the answering model's name."""
        config = GenerateConfig(
            max_tokens=self._first_budget, batch=False, max_transient_retries=1, max_retries=4
        )
        return (await self._send([ChatMessageUser(content="Reply with OK.")], config)).model

    async def _send(self, messages: list[ChatMessage], config: GenerateConfig) -> ModelOutput:
        try:
            # A cache would merge a panel's votes, and replay a cut-off reply to its retry.
            return await self.model.generate(messages, config=config, cache=False)
        except LimitExceededError:
            raise
        except Exception as error:
            raise JudgeError(self._describe(error)) from None

    def _budget(self, request: JudgeRequest) -> int | None:
        budget = request.budget(self._first_budget)
        if budget and self._output_limit:
            return min(budget, max(self._output_limit, self._first_budget or 0))
        return budget

    def _describe(self, error: BaseException) -> str:
        # Inspect wraps the provider's error, in a retry error or in one that quotes the request.
        while error.__cause__ and type(error).__module__.startswith(("inspect_ai", "tenacity")):
            error = error.__cause__
        text = redact(f"{type(error).__name__}: {error}", [self.model.api.api_key])
        return " ".join(text.split())[:_MAX_ERROR_CHARS]

    @cached_property
    def _config(self) -> GenerateConfig:
        own = self.model.config
        config = GenerateConfig(batch=self._run.batch if own.batch is None else own.batch)
        if own.max_retries is None and self._run.max_retries is None:
            config.max_retries = ALL_RETRIES
            if not config.batch:  # Inspect refuses the two together.
                chosen = (own.max_transient_retries, self._run.max_transient_retries)
                config.max_transient_retries = next(
                    (count for count in chosen if count is not None), TRANSIENT_RETRIES
                )
        return config

    @cached_property
    def _output_limit(self) -> int | None:
        return output_limit(self.model)

    @cached_property
    def _first_budget(self) -> int | None:
        if self.model.config.max_tokens:
            return self.model.config.max_tokens
        cap = default_token_cap(self.model)
        if self._output_limit is None and cap is None:
            return None  # A fixed budget might not fit the server's context.
        budget = max(FIRST_BUDGET_TOKENS, cap or 0)
        return min(budget, self._output_limit or budget)
