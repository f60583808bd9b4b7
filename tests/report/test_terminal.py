import io

import pytest
from rich.console import Console

from inspect_nemoproofs.report.comparison_grids import grids
from inspect_nemoproofs.report.terminal import show
from inspect_nemoproofs.report.wording import dollars, percent, points
from inspect_nemoproofs.results import compare
from tests.support.synthetic_logs import attempt, results, write_log

EVERY_OUTCOME = [1, 0.5, 0, "malformed", "truncated", "refused", "judge_failed", "no_reply", None]


def printed(comparison, width=120):
    console = Console(file=io.StringIO(), width=width)
    show(comparison, console)
    return console.file.getvalue()


@pytest.mark.parametrize("width", [60, 80, 120])
def test_no_figure_is_cut_or_lost_at_any_width(tmp_path, width):
    for number, name in enumerate(["provider/" + "very-long-model-name-" * 3, "模型/b"]):
        samples = results(*EVERY_OUTCOME) + results(*[number] * 9, epoch=2, claim=0.5)
        write_log(tmp_path / f"{number}.eval", samples, name)
    comparison = compare(tmp_path)
    text = printed(comparison, width)
    assert max(len(line) for line in text.partition("Note:")[0].splitlines()) <= width
    for grid in grids(comparison.sections[0]).values():
        for cell in (cell for row in grid.rows for cell in row[grid.labels :]):
            assert cell.text in text and cell.detail in text
    assert "…" not in text and "nan" not in text.lower()


def test_markup_and_escape_codes_stay_text(tmp_path):
    hostile = "[/b]:smile:\x1b[2J"
    details = {"beats_best_known": True, "reason": hostile}
    samples = [attempt(hostile, "malformed", metadata={"kind": hostile}, details=details)]
    write_log(tmp_path / "a.eval", samples, hostile, record={"label": hostile, "shard": "1/2"})
    text = printed(compare(tmp_path, by="kind"), 200)
    assert "\x1b" not in text
    assert r"[/b]:smile:\x1b[2J beats the best known value on [/b]:smile:\x1b[2J (epoch 1)" in text


def test_a_run_with_no_score_shows_no_rate(tmp_path):
    text = printed(compare(write_log(tmp_path / "a.eval", results("judge_failed"))))
    [row] = [line.split() for line in text.splitlines() if line.startswith("-")]
    assert row == ["-", "lab/a", "n/a", "n/a", "1", "1", "1", "(0.0%", "to", "100.0%)"]


def test_a_scripted_judge_makes_a_replay(tmp_path):
    write_log(tmp_path / "a.eval", results(1), judge="replay/judge")
    assert "This is a replay" in printed(compare(tmp_path)).splitlines()[1]


def test_rounding_never_makes_something_look_like_nothing():
    assert [percent(rate) for rate in (0, 1e-4, 0.9999, 1)] == ["0.0%", "<0.1%", ">99.9%", "100.0%"]
    assert (dollars(0.001), points(-1e-9)) == ("<$0.01", "+0.0")
