import csv
import json

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.sources import tables
from inspect_nemoproofs.sources.catalogue import load_problems

ROWS = [
    {"id": "7", "problem": 'Show that a, b; "c" \\le é.\nThen conclude.', "level": "easy"},
    {"id": "b", "problem": "Find x.", "level": "hard"},
]
QUOTED = '"Show that a, b; ""c"" \\le é.\nThen conclude."'
CSV = f"id,problem,level\n7,{QUOTED},easy\nb,Find x.,hard\n"
JSONL = "".join(json.dumps(row) + "\n" for row in ROWS)


def load(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_problems(str(path)).problems


def as_rows(problems):
    return [{"id": p.id, "problem": p.statement, **p.metadata} for p in problems]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("a.CSV", "\ufeff" + CSV.replace("\n", "\r\n")),
        (
            "a.csv",
            f"sep=;\nMine;;\n\n ID ;Question;level;\n7;{QUOTED};easy;\n;;;\nb;Find x. ;hard;",
        ),
        ("a.tsv", f"Problem\nProblem ID\tPROBLEM\tlevel\n7\t{QUOTED}\teasy\nb\tFind x.\thard\n"),
        ("a.jsonl", "\ufeff\n" + JSONL.replace('"7"', "7.0").replace("\n", "\r\n\n")),
        ("a.json", JSONL),
        ("a.jsonl", json.dumps(ROWS, indent=2)),
        ("a.json", json.dumps(ROWS, indent=2)),
        ("a.json", json.dumps({"title": "Mine", "problems": ROWS})),
    ],
    ids=range(9),
)
def test_files_as_people_save_them(tmp_path, name, content):
    assert as_rows(load(tmp_path, name, content)) == ROWS


def test_parquet(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), tmp_path / "a.parquet")
    assert as_rows(load_problems(str(tmp_path / "a.parquet")).problems) == ROWS


def test_a_lone_column_is_not_split_at_its_commas(tmp_path):
    problems = load(tmp_path, "a.csv", "problem\nLet a, b be real.\nFind x.\n")
    assert [problem.statement for problem in problems] == ["Let a, b be real.", "Find x."]


def test_an_id_left_out_follows_the_statement_and_not_the_row(tmp_path):
    forward = load(tmp_path, "a.csv", "problem\nOne.\nTwo.\n")
    backward = load(tmp_path, "b.jsonl", '{"question": "Two."}\n{"question": "One."}')
    assert forward == backward[::-1]
    assert forward[0].id != forward[1].id


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,problem\n1,A\n2, \n", "row 3: 'problem' or 'question' is empty"),
        ("a.jsonl", '{"problem": "A"}\n{"problem": ""}', "row 2: .* is empty"),
        ("a.csv", "id,problem\n1,A\n1,B\n", "row 3: the id '1' is repeated from row 2"),
        ("a.csv", "problem\nA\nA\n", "row 3: this statement is repeated"),
        ("a.csv", "id,problem\n1,Let a, b be real\n", "row 2: there are more cells"),
        ("a.csv", 'id,problem\n1,"Open\n2,B\n', "row 2: not valid CSV"),
        ("a.csv", "id,text\n1,A\n", "no header row with a 'problem' or 'question'"),
        ("a.csv", "problem,Problem\nA,B\n", "are one column"),
        ("a.csv", "problem\n", "has no rows"),
        ("a.csv", "problem\né\n".encode("cp1252"), "not UTF-8"),
        ("a.jsonl", '{"text": "A"}', "found 'text'"),
        ("a.jsonl", '{"problem": 5}', "must be text"),
        ("a.jsonl", '{"problem": "A"}\n{"problem": "\\sum"}', "line 2: not valid JSON"),
        ("a.jsonl", '{"problem": "A", "problem": "B"}', "same key twice"),
        ("a.jsonl", '{"problem": "A", "responses_create_params": {}}', "row 1: responses_create"),
        ("a.jsonl", json.dumps({"problem": "x" * 100_001}), "over 100,000 characters"),
        ("a.jsonl", '{"problem": "\\frac12"}', "row 1: .* each backslash twice"),
        ("a.json", '["A"]', "must be an object"),
        ("a.json", "[" * 100_000, "recursion"),
        ("a.parquet", "not parquet", "not a readable Parquet"),
        ("a.xlsx", "", "End its name in"),
    ],
    ids=range(21),
)
def test_bad_input_names_the_place(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        load(tmp_path, name, content)


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 1)
    with pytest.raises(UserError, match="Split it"):
        load(tmp_path, "a.csv", CSV)


statements = st.text(',;\t|"\n\\{ xé', min_size=1).map(lambda text: f"<{text}>")


@given(st.lists(statements, min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_any_written_csv_reads_back(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "problem"), *enumerate(texts)])
    assert [problem.statement for problem in load_problems(str(path)).problems] == texts
