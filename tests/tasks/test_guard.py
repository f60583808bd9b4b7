import asyncio

from inspect_ai import eval, eval_retry
from inspect_ai.log import read_eval_log

from inspect_nemoproofs.tasks import guard, watch
from tests.support.endpoint import Fail, Say
from tests.support.logs import outcomes
from tests.support.proofs import PROVER, claim_number, proof, verdict


def test_a_rejected_judge_key_stops_the_run_before_any_proof(endpoint, evaluate):
    endpoint.probe = Fail(401, "Incorrect API key")
    log = evaluate(problems=3)

    assert log.status == "error"
    assert "Incorrect API key" in log.error.message
    assert endpoint.calls == []


def test_a_rejected_judge_key_fails_the_inspect_command(endpoint, shell):
    endpoint.probe = Fail(401, "Incorrect API key")
    arguments = ("eval", "inspect_nemoproofs/nemoproofs", "-T", "dataset=starter")
    done = shell("inspect", *arguments, "--model", PROVER)

    assert done.returncode == 1
    assert "Incorrect API key" in done.stderr.splitlines()[-1]
    assert endpoint.calls == []


def test_a_missing_judge_key_is_one_message_and_a_failing_status(endpoint, shell, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    arguments = ("eval", "inspect_nemoproofs/nemoproofs", "-T", "dataset=starter")
    done = shell("inspect", *arguments, "--model", PROVER)

    assert done.returncode == 1
    assert "OPENAI_API_KEY" in done.stderr
    assert "Traceback" not in done.stdout + done.stderr
    assert endpoint.calls == []


def test_a_server_that_answers_for_the_judge_with_the_prover_is_refused(endpoint, evaluate):
    endpoint.probe = Say("OK", served_by="prover")
    log = evaluate(judge=None)

    assert "the model under test" in log.error.message
    assert endpoint.calls == []


def test_an_outage_keeps_proofs_in_flight_and_starts_no_more(endpoint, evaluate):
    async def prover(call):
        if claim_number(call.prompt) == 1:
            while len(endpoint.probes) < 2:  # Still generating when the outage is found.
                await asyncio.sleep(0.01)
        return proof()

    def judge(call):
        endpoint.probe = Fail(503)
        return Fail(503)

    endpoint.models = {"prover": prover, "judge": judge}
    log = evaluate(problems=6, max_samples=2)

    assert log.status == "error"
    assert "is down" in log.error.message
    assert "nemoproofs rejudge" in log.error.message
    assert outcomes(log) == {"p0": "judge_failed", "p1": "judge_failed"}
    assert [sample.output.completion for sample in log.samples] == [proof()] * 2

    endpoint.probe, endpoint.models["judge"] = "OK", verdict(1)
    [retried] = eval_retry(log.location)
    assert list(outcomes(read_eval_log(retried.location)).values()) == [
        *["judge_failed"] * 2,
        *["correct"] * 4,
    ]
    assert sorted(claim_number(c.prompt) for c in endpoint.calls_to("prover")) == list(range(6))


def test_one_proofs_failing_request_stops_nothing(endpoint, evaluate):
    endpoint.models["judge"] = lambda c: Fail(400) if claim_number(c.prompt) == 0 else verdict(1)
    log = evaluate(problems=3, max_samples=1, retry_on_error=2)

    assert log.status == "success"
    assert list(outcomes(log).values()) == ["judge_failed", "correct", "correct"]
    assert len(endpoint.calls_to("prover")) == 3


def test_a_judge_that_never_gives_a_verdict_stops_the_run(endpoint, evaluate, monkeypatch):
    monkeypatch.setattr(watch, "FAILED_VERDICTS_IN_A_ROW", 2)
    endpoint.models["judge"] = "hmm"
    log = evaluate(problems=5, max_samples=1)

    assert "2 times in a row" in log.error.message
    assert len(log.samples) == 2


def test_a_prover_that_never_answers_stops_the_run(endpoint, evaluate, monkeypatch):
    monkeypatch.setattr(guard, "FIRST_REQUESTS", 2)
    endpoint.models["prover"] = Fail(401)
    log = evaluate(problems=5, max_samples=1)

    assert "model under test all failed" in log.error.message
    assert list(outcomes(log).values()) == ["no_reply"] * 2


def test_a_search_verifier_is_tested_before_any_proof_too(endpoint):
    endpoint.probe = lambda call: Fail(401) if call.model == "checker" else "OK"
    [log] = eval(
        "inspect_nemoproofs/nemoproofs",
        task_args={"dataset": "starter"},
        model="replay/careful",
        model_roles={"grader": "replay/judge", "verifier": "openai-api/local/checker"},
    )
    assert "The verifier openai-api/local/checker did not answer" in log.error.message
    assert not log.samples
