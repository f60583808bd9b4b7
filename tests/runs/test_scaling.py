import json
from contextlib import ExitStack

import pytest

from inspect_nemoproofs.runs import locks
from inspect_nemoproofs.runs.places import Place
from tests.support.batches import BatchEndpoint
from tests.support.commands import asked, invoke, logs_in, run_arguments
from tests.support.logs import outcomes
from tests.support.proofs import claim_number, proof, verdict

QUICK_BATCHES = "{tick: 0.02, send_delay: 0.05}"


def test_prover_and_judge_both_use_the_batch_api(tmp_path, monkeypatch):
    with BatchEndpoint() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "openai-key-0123456789")
        server.models = {"gpt-4o": proof(), "gpt-6-sol": verdict(1), "gpt-4.1": verdict(0)}
        arguments = run_arguments(tmp_path, 3, models=["openai/gpt-4o"], judge="openai/gpt-6-sol")
        invoke(*arguments, "--batch", QUICK_BATCHES)
        [log] = logs_in(tmp_path / "logs")
        again = ("--all", "--judge", "openai/gpt-4.1", "--output", tmp_path / "new" / "log.eval")
        invoke("rejudge", log.location, *again, "--batch", QUICK_BATCHES)

    assert server.calls == []
    batched = sorted((call.model, claim_number(call.prompt)) for call in server.batched)
    assert batched == [(model, n) for model in sorted(server.models) for n in range(3)]
    assert set(outcomes(log).values()) == {"correct"}
    assert set(outcomes(logs_in(tmp_path / "new")[0]).values()) == {"wrong"}


@pytest.fixture(scope="module")
def s3_address():
    server = pytest.importorskip("moto.server").ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield "http://{}:{}".format(*server.get_host_and_port())
    server.stop()


@pytest.fixture
def bucket(s3_address, monkeypatch, tmp_path, request):
    for name, value in {
        "AWS_ENDPOINT_URL": s3_address,
        "AWS_ACCESS_KEY_ID": "not-a-real-id",
        "AWS_SECRET_ACCESS_KEY": "not-a-real-key",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(tmp_path / "none"),
        "AWS_SHARED_CREDENTIALS_FILE": str(tmp_path / "none"),
    }.items():
        monkeypatch.setenv(name, value)
    for name in ("AWS_PROFILE", "AWS_ENDPOINT_URL_S3", "AWS_SESSION_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    place = Place.of(f"s3://{request.node.name.replace('_', '-')[:20].strip('-')}")
    place.fs.mkdir(place.path)
    return place


def test_shards_on_s3_resume_and_join(endpoint, run, bucket, tmp_path, monkeypatch, comparing):
    log_dir, report = bucket / "logs", tmp_path / "report.json"
    # A cluster's shared cache cannot be written to.
    (tmp_path / "file").touch()
    monkeypatch.setenv("NEMOPROOFS_CACHE", str(tmp_path / "file" / "cache"))
    endpoint.models["judge"] = "hmm"
    run("-T", "shard=1/2", problems=6, log_dir=log_dir, status=1)
    endpoint.models["judge"] = verdict(1)
    for shard in ("1/2", "2/2"):
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / f"machine{shard[0]}"))
        run("-T", f"shard={shard}", problems=6, log_dir=log_dir)

    assert asked(endpoint, "prover") == list(range(6))
    assert [name.rpartition("-")[2] for name in bucket.fs.find(log_dir.path)] == [
        "1of2.eval",
        "2of2.eval",
    ]
    assert "Missing shards" not in invoke("compare", log_dir, "--json", report)
    [model] = json.loads(report.read_text())["models"]
    assert (model["attempts"], model["pass_rate"]) == (6, 1)


def test_another_split_reuses_the_shards(endpoint, run):
    run("-T", "shard=1/2", problems=4)
    run(problems=4)
    assert asked(endpoint, "prover") == [0, 1, 2, 3]


def test_a_lease_holds_while_renewed_and_lapses_after(bucket, tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "RENEW_SECONDS", 0.05)
    work = bucket / "work"
    with ExitStack() as first_machine:
        first_machine.enter_context(locks.claim(work))
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "second machine"))
        with pytest.raises(locks.Busy), locks.claim(work):
            pass

    monkeypatch.setattr(locks, "LAPSE_SECONDS", 0.1)
    lease = bucket / "work.lease"
    lease.write(b"a machine that was killed")
    with locks.claim(work):
        assert b"killed" not in lease.read()
    assert not lease.exists()
