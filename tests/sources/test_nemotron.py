import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner
from inspect_ai.solver import SolverSpec

from inspect_nemoproofs.cli import main
from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.core.hashing import sha256
from inspect_nemoproofs.sources import nemotron
from inspect_nemoproofs.sources.catalogue import load_problems
from tests.support.proofs import PROVER, read_jsonl, write_jsonl
from tests.support.web import COMMIT, file_server, hub_files


def prompt(problem):
    return f"Prove it, then write \\boxed{{...}} {{problem}}.\r\n\n{problem}\nGo. "


def release(count=12):
    problems = [f" Claim {{{n}}} é\u2028holds.\n" for n in range(count - 1)] + ["Prove it"]
    return [
        {
            "uuid": f"u{n}",
            "problem": problem,
            "responses_create_params": {"input": [{"role": "user", "content": prompt(problem)}]},
        }
        for n, problem in enumerate(problems)
    ]


def build(tmp_path, rows, *options):
    source = write_jsonl(tmp_path / "release.jsonl", rows)
    return CliRunner().invoke(main, ["build", "nemotron", "--source", str(source), *options])


def test_the_prompt_is_the_releases_own_byte_for_byte(tmp_path, endpoint, evaluate):
    assert build(tmp_path, release()).exit_code == 0
    evaluate(args={"dataset": "nemotron"})

    sent = [call.messages for call in endpoint.calls_to("prover")]
    assert sorted(sent) == sorted([("user", prompt(row["problem"]))] for row in release())


def test_the_task_file_and_manifest(tmp_path):
    output = tmp_path / "out" / "tasks.jsonl"
    build(tmp_path, release(), "--output", str(output))
    manifest = json.loads((output.parent / "tasks.manifest.json").read_text())

    assert list(read_jsonl(output)[0]) == ["task_id", "split", "source", "license", "problem"]
    assert (manifest["rows"], manifest["tasks_sha256"]) == (12, sha256(output.read_bytes()))
    assert load_problems(str(output)).prover_template == manifest["prover_template"]
    assert not nemotron.cached_path().exists()


def test_the_order_depends_on_the_ids_alone(tmp_path):
    def order(rows):
        build(tmp_path, rows)
        return [problem.id for problem in load_problems("nemotron").problems]

    rows = release()
    whole = order(rows)
    assert whole[:4] == ["u6", "u8", "u9", "u10"]
    random.Random(0).shuffle(rows)
    assert order(rows) == whole
    assert order(rows[:6]) == [i for i in whole if i in {row["uuid"] for row in rows[:6]}]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"responses_create_params": {"input": "Other words."}}, "row 1: the responses_create"),
        ({"problem": "Another problem."}, "row 1: the responses_create_params of 'u0'"),
        ({"uuid": "u1"}, "row 2: the id 'u1' is repeated"),
    ],
)
def test_a_bad_row_is_named_and_the_old_build_is_kept(tmp_path, change, message):
    build(tmp_path, release(3))
    rows = release()
    result = build(tmp_path, [rows[0] | change, *rows[1:]])

    assert result.exit_code == 1
    assert message in result.output
    assert len(load_problems("nemotron").problems) == 3


def test_a_missing_column_is_named(tmp_path):
    assert "missing column 'uuid'" in build(tmp_path, [{"problem": "A"}]).output


def test_a_damaged_build_is_never_used(tmp_path):
    build(tmp_path, release())
    nemotron.cached_path().write_text("")
    with pytest.raises(UserError, match="nemoproofs build nemotron"):
        load_problems("nemotron")


def test_the_real_layout_yields_upstreams_template(tmp_path, shared):
    import yaml

    rows = read_jsonl(shared / "samples" / "gym_proof_problems.jsonl")
    build(tmp_path, [row | {"uuid": f"u{n}"} for n, row in enumerate(rows)])

    template = yaml.safe_load((shared / "upstream" / "prover.yaml").read_text())["user"]
    assert load_problems("nemotron").prover_template == template


def test_datagen_does_the_same_build(tmp_path):
    build(tmp_path, release())
    script = Path(__file__).parents[2] / "datagen" / "build.py"
    options = ["--source", tmp_path / "release.jsonl", "--output", tmp_path / "data"]
    subprocess.run([sys.executable, script, *options], check=True)

    built = tmp_path / "data" / nemotron.TASK_FILE
    assert built.read_bytes() == nemotron.cached_path().read_bytes()


@pytest.fixture
def hub_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    monkeypatch.setenv("HF_UPDATE_DOWNLOAD_COUNTS", "0")
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")


def test_two_first_uses_build_from_the_hub_once(tmp_path, endpoint, shell, monkeypatch, hub_home):
    content = write_jsonl(tmp_path / "train.jsonl", release()).read_bytes()
    with file_server(hub_files(nemotron.RELEASE.repo, "train.jsonl", content)) as (address, asked):
        monkeypatch.setenv("HF_ENDPOINT", address)
        task = ["inspect_nemoproofs/nemoproofs", "-T", "prompts=builtin", "--limit", 2]
        command = ("inspect", "eval", *task, "--model", PROVER, "--no-score")
        with ThreadPoolExecutor() as pool:
            both = list(pool.map(lambda _: shell(*command), range(2)))

    assert [done.returncode for done in both] == [0, 0], both
    assert len(endpoint.calls_to("prover")) == 4
    assert asked.count(f"/api/datasets/{nemotron.RELEASE.repo}") == 1
    cached = load_problems("nemotron")
    assert (len(cached.problems), cached.revision) == (12, COMMIT)


def test_an_unreachable_hub_says_how_to_go_on(shell, monkeypatch, closed_port, hub_home):
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed_port}")
    done = shell("nemoproofs", "build", "nemotron")

    assert done.returncode == 1
    assert all(part in done.stderr for part in (nemotron.RELEASE.repo, "--source", "starter"))
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("solver", [None, "inspect_nemoproofs/proof_search"])
def test_the_releases_sampling_settings_reach_any_solver(tmp_path, endpoint, evaluate, solver):
    rows = release(2)
    for row in rows:
        row["responses_create_params"] |= {"temperature": 0.3, "top_p": 0.9}
        row["responses_create_params"]["input"][0]["content"] += "## Self Evaluation"
    build(tmp_path, rows)
    spec = SolverSpec(solver, {"proofs": 1, "rounds": 0}, {"proofs": 1, "rounds": 0})
    evaluate(args={"dataset": "nemotron"}, limit=1, top_p=0.5, solver=spec if solver else None)

    asked = endpoint.calls_to("prover")[0].body
    assert (asked["temperature"], asked["top_p"]) == (0.3, 0.5)
