"""A scripted model server on loopback: Chat Completions, Responses and Anthropic Messages."""

import asyncio
import inspect
import json
import threading
from dataclasses import dataclass

from aiohttp import web

PROBE = "Reply with OK."


@dataclass
class Call:
    api: str
    body: dict
    key: str

    @property
    def model(self):
        return self.body["model"]

    @property
    def messages(self):
        """(role, text) pairs, spelt the same for every API."""
        items = self.body.get("messages") or self.body["input"]
        if isinstance(items, str):
            items = [{"role": "user", "content": items}]
        if "system" in self.body:
            items = [{"role": "system", "content": self.body["system"]}, *items]
        return [(i["role"].replace("developer", "system"), _text(i["content"])) for i in items]

    @property
    def prompt(self):
        return self.messages[-1][1]

    @property
    def budget(self):
        names = ("max_tokens", "max_completion_tokens", "max_output_tokens")
        return next((self.body[name] for name in names if self.body.get(name)), None)

    @property
    def is_probe(self):
        return self.prompt in (PROBE, "Please say 'hello, world'")


@dataclass
class Say:
    text: str
    # stop, length or content_filter.
    finish: str = "stop"
    served_by: str | None = None


@dataclass
class Fail:
    status: int
    message: str = "scripted failure"
    code: str | None = None
    retry_at_once: bool = True


class Drop:
    """Close the connection without an answer."""


class Endpoint:
    """`models[name]` is text, a `Say`, `Fail` or `Drop`, or a function (or coroutine) of the call.

    `calls` keeps the requests in order of arrival. Probes get `probe` and are kept apart.
    """

    def __init__(self, keep_calls=True):
        self.models = {}
        self.probe = "OK"
        self.calls = []
        self.probes = []
        self.in_flight = self.peak_in_flight = 0
        self._keep_calls = keep_calls
        self.app = web.Application(client_max_size=2**27)
        for path, api in [
            ("chat/completions", "chat"),
            ("responses", "responses"),
            ("messages", "anthropic"),
        ]:
            self.app.router.add_post(f"/v1/{path}", self._handler(api))

    def calls_to(self, model):
        return [call for call in self.calls if call.model == model]

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._runner = web.AppRunner(
            self.app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True
        )
        self._wait(self._runner.setup())
        self._wait(web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096).start())
        self.origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self.origin}/v1"
        return self

    def __exit__(self, *_):
        self._wait(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _wait(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def _handler(self, api):
        async def handle(request):
            key = request.headers.get("x-api-key") or request.headers.get("Authorization", "")
            call = Call(api, await request.json(), key.removeprefix("Bearer "))
            self.in_flight += 1
            self.peak_in_flight = max(self.peak_in_flight, self.in_flight)
            try:
                return _respond(request, call, await self._script(call))
            finally:
                self.in_flight -= 1

        return handle

    async def _script(self, call):
        if self._keep_calls:
            (self.probes if call.is_probe else self.calls).append(call)
        unknown = Fail(404, f"no model {call.model}")
        step = self.probe if call.is_probe else self.models.get(call.model, unknown)
        step = step(call) if callable(step) else step
        step = await step if inspect.isawaitable(step) else step
        return Say(step) if isinstance(step, str) else step


def in_turn(*steps):
    """Give these answers in order, and then the last one again."""
    remaining = list(steps)
    return lambda call: remaining.pop(0) if len(remaining) > 1 else remaining[0]


class Limited:
    """Answers with the coroutine `step`, and with `refusal` while `most` requests are in it."""

    def __init__(self, step, most, refusal=None):
        self.most, self.refusals = most, 0
        self._step, self._refusal, self._serving = step, refusal or Fail(429), 0

    def admits(self):
        return self._serving < self.most

    async def __call__(self, call):
        if not self.admits():
            self.refusals += 1
            return self._refusal
        self._serving += 1
        try:
            return await self._step(call)
        finally:
            self._serving -= 1


def _text(content):
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def _respond(request, call, step):
    if isinstance(step, Drop):
        request.transport.abort()
        return web.Response()
    if isinstance(step, Fail):
        error = {"message": step.message, "type": "scripted", "code": step.code}
        # The SDKs wait this long before their own retries.
        headers = {"retry-after-ms": "1"} if step.retry_at_once else {}
        return web.json_response({"error": error}, status=step.status, headers=headers)
    body = render(call, step)
    if call.api == "anthropic" and call.body.get("stream"):
        return web.Response(text=_anthropic_stream(body), content_type="text/event-stream")
    return web.json_response(body)


def render(call, say):
    """The JSON body that answers a call."""
    sent, said = len(call.prompt) // 4 + 1, len(say.text) // 4 + 1
    head = {"id": "reply-1", "model": say.served_by or call.model}
    if call.api == "chat":
        message = {"role": "assistant", "content": say.text}
        return head | {
            "object": "chat.completion",
            "created": 0,
            "choices": [{"index": 0, "message": message, "finish_reason": say.finish}],
            "usage": {
                "prompt_tokens": sent,
                "completion_tokens": said,
                "total_tokens": sent + said,
            },
        }
    usage = {"input_tokens": sent, "output_tokens": said}
    if call.api == "anthropic":
        reasons = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}
        return head | {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "text", "text": say.text}],
            "stop_reason": reasons[say.finish],
            "usage": usage,
        }
    cut = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(say.finish)
    content = [{"type": "output_text", "text": say.text, "annotations": []}]
    message = {"id": "msg_1", "type": "message", "role": "assistant", "status": "completed"}
    return head | {
        "object": "response",
        "created_at": 0,
        "status": "incomplete" if cut else "completed",
        "incomplete_details": {"reason": cut} if cut else None,
        "output": [message | {"content": content}],
        "parallel_tool_calls": False,
        "tool_choice": "auto",
        "tools": [],
        "usage": usage
        | {
            "total_tokens": sent + said,
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        },
    }


def _anthropic_stream(body):
    delta = {"type": "text_delta", "text": body["content"][0]["text"]}
    events = {
        "message_start": {"message": body | {"content": [], "stop_reason": None}},
        "content_block_start": {"index": 0, "content_block": {"type": "text", "text": ""}},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": body["stop_reason"]}, "usage": body["usage"]},
        "message_stop": {},
    }
    return "".join(
        f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n"
        for kind, data in events.items()
    )
