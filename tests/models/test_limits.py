import pytest
from inspect_ai.model import GenerateConfig, get_model

from inspect_nemoproofs.models.limits import LIFTED_TIMEOUT_SECONDS, can_raise_concurrency
from tests.support.endpoint import Say, in_turn
from tests.support.logs import details
from tests.support.proofs import JUDGE, proof, verdict


@pytest.fixture
def together(endpoint, monkeypatch):
    """A provider that Inspect caps at 2,048 tokens."""
    monkeypatch.setenv("TOGETHER_API_KEY", "together-key")
    monkeypatch.setenv("TOGETHER_BASE_URL", endpoint.url)
    return "together/prover"


@pytest.mark.parametrize(("options", "sent"), [({}, 32_000), ({"max_tokens": 2048}, 2048)])
def test_a_providers_hidden_cap_is_lifted_but_not_the_users(
    endpoint, evaluate, together, options, sent
):
    evaluate(model=together, **options)
    assert endpoint.calls_to("prover")[0].budget == sent


def test_a_prover_with_no_cap_gets_none_and_a_known_one_gets_its_limit(endpoint, evaluate):
    endpoint.models["claude-sonnet-4-5"] = proof()
    evaluate()
    evaluate(model="anthropic/claude-sonnet-4-5")

    assert endpoint.calls_to("prover")[0].budget is None
    assert endpoint.calls_to("claude-sonnet-4-5")[0].budget == 64_000


@pytest.mark.parametrize(
    ("judge", "max_tokens", "budgets"),
    [
        ("openai/gpt-6-sol", None, [32_000, 64_000]),
        ("openai/gpt-4o", None, [16_384, 16_384]),
        (JUDGE, None, [None, 32_000]),
        (JUDGE, 500, [500, 1000]),
    ],
)
def test_a_cut_off_verdict_is_retried_with_more_room(
    endpoint, evaluate, judge, max_tokens, budgets
):
    name = judge.rpartition("/")[2]
    endpoint.models[name] = in_turn(Say(verdict(1), "length"), verdict(0))
    model = get_model(judge, config=GenerateConfig(max_tokens=max_tokens), memoize=False)
    found = details(evaluate(judge=model))["p0"]

    assert [call.budget for call in endpoint.calls_to(name)] == budgets
    assert (found["outcome"], found["judge_attempts"]) == ("wrong", 2)


@pytest.mark.parametrize(
    ("name", "arguments", "raised"),
    [
        ("openai/gpt-5.2", {}, True),
        ("anthropic/claude-sonnet-4-5", {}, True),
        ("openai/Qwen/Qwen3-8B", {}, False),
        ("openai-api/local/gpt-oss-120b", {}, False),
        ("openai-api/local/prover", {"client_timeout": 3600}, False),
        ("openai-api/local/prover", {"client_timeout": LIFTED_TIMEOUT_SECONDS}, True),
        ("openai/gpt-5.2", {"config": GenerateConfig(adaptive_connections=5)}, False),
        ("openai/gpt-5.2", {"config": GenerateConfig(attempt_timeout=900)}, False),
    ],
)
def test_concurrency_rises_only_where_a_queue_cannot_time_out(endpoint, name, arguments, raised):
    assert can_raise_concurrency([get_model(name, memoize=False, **arguments)]) is raised
