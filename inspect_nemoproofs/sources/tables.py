"""Reading rows from JSONL, JSON, CSV and Parquet files, as people really save them."""

import csv
import json
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from inspect_nemoproofs.core.errors import UserError
from inspect_nemoproofs.sources.rows import Row, column_key, is_blank

MAX_FILE_BYTES = 8 * 1024**3
MAX_ROWS = 1_000_000
MAX_CELL_CHARS = 64 * 1024**2
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30


def read_rows(path: Path, key_columns: Sequence[str]) -> Iterator[Row]:
    """The rows that are not blank. A CSV's header is the row that names one of `key_columns`."""
    reader = READERS.get(path.suffix.lower())
    if not path.is_file():
        raise UserError(f"There is no file {path}. Check the path.")
    if reader is None:
        raise UserError(f"Cannot tell the format of {path}. End its name in {', '.join(READERS)}.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_FILE_BYTES // 1024**3} GiB. Split it.")
    count = 0
    try:
        for position, values in reader(path, key_columns):
            if not isinstance(values, dict):
                raise UserError(f"{path}, {position}: each row must be an object with named keys.")
            if all(map(is_blank, values.values())) and not _is_explicit(path, values):
                continue
            count += 1
            if count > MAX_ROWS:
                raise UserError(f"{path} is over the limit of {MAX_ROWS:,} rows. Split it.")
            yield Row(f"{path}, {position}", values)
    except UnicodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror or error}.") from error
    if not count:
        raise UserError(f"{path} has no rows. Add at least one.")


def _is_explicit(path: Path, values: dict[str, Any]) -> bool:
    """A program that wrote `{"problem": ""}` lost a statement. A spreadsheet row is just blank."""
    return READERS[path.suffix.lower()] is not _csv_rows and any(
        isinstance(value, str) for value in values.values()
    )


def _open(path: Path) -> TextIO:
    return path.open(encoding="utf-8-sig")


def _parse_json(text: str, path: Path, first_line: int) -> Any:
    def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(values := dict(pairs)) < len(pairs):
            raise ValueError("an object has the same key twice")
        return values

    try:
        return json.loads(text, object_pairs_hook=unique_keys)
    except json.JSONDecodeError as error:
        raise UserError(
            f"{path}, line {first_line + error.lineno - 1}: not valid JSON ({error.msg}, column "
            f"{error.colno}). Mend it; a LaTeX backslash must be written twice, and a .jsonl "
            "file has one whole object a line."
        ) from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}, from line {first_line}: {error}. Mend it.") from error


def _jsonl_rows(path: Path, key_columns: Sequence[str]) -> Iterator[tuple[str, Any]]:
    with _open(path) as lines:
        if next(filter(str.strip, lines), "").startswith("["):
            yield from _json_rows(path, key_columns)
            return
        lines.seek(0)
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield f"row {number}", _parse_json(line.rstrip(), path, number)


def _json_rows(path: Path, key_columns: Sequence[str]) -> Iterator[tuple[str, Any]]:
    with _open(path) as file:
        first_lines = list(islice(filter(str.strip, file), 2))
        # pandas and `datasets` write JSON Lines under this ending too.
        if len(first_lines) == 2 and all(line.startswith("{") for line in first_lines):
            yield from _jsonl_rows(path, key_columns)
            return
        file.seek(0)
        document = _parse_json(file.read(), path, 1)
    if isinstance(document, dict) and not Row("", document).has(key_columns):
        lists = [value for value in document.values() if isinstance(value, list)]
        document = lists[0] if len(lists) == 1 else document
    for number, values in enumerate(document if isinstance(document, list) else [document], 1):
        yield f"row {number}", values


def _parquet_rows(path: Path, _key_columns: Sequence[str]) -> Iterator[tuple[str, Any]]:
    import pyarrow
    import pyarrow.parquet

    try:
        batches = pyarrow.parquet.ParquetFile(path).iter_batches(batch_size=1024)
        for number, values in enumerate((row for b in batches for row in b.to_pylist()), 1):
            yield f"row {number}", values
    except pyarrow.ArrowException as error:
        raise UserError(f"{path} is not a readable Parquet file. Export it again.") from error


def _csv_rows(path: Path, key_columns: Sequence[str]) -> Iterator[tuple[str, Any]]:
    csv.field_size_limit(MAX_CELL_CHARS)
    separator, header_number, header = _find_header(path, key_columns)
    names = [name for name in header if name]
    if len(set(names)) < len(names):
        raise UserError(f"{path}, row {header_number}: two columns have one name. Rename one.")
    number = 0
    with _open(path) as file:
        rows = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for number, cells in enumerate(rows, 1):
                cells = [cell.strip() for cell in cells]
                if number <= header_number or cells == header:
                    continue
                if any(cells[_width(header) :]):
                    raise UserError(
                        f"{path}, row {number}: there are more cells than the header has columns. "
                        f"Put double quotes around text that holds {separator!r}."
                    )
                cells += [""] * (len(header) - len(cells))
                yield f"row {number}", {n: c for n, c in zip(header, cells, strict=False) if n}
        except csv.Error as error:
            raise UserError(
                f"{path}, row {number + 1}: not valid CSV ({error}). Close each opening double "
                "quote, and write a double quote inside quoted text twice."
            ) from error


def _width(header: list[str]) -> int:
    return max(index for index, name in enumerate(header, 1) if name)


def _find_header(path: Path, key_columns: Sequence[str]) -> tuple[str, int, list[str]]:
    """The separator, row number and cells of the widest early row that names a key column."""
    keys = set(map(column_key, key_columns))
    candidates = []
    for separator in _SEPARATORS:
        with _open(path) as file:
            reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
            try:
                rows = [[c.strip() for c in row] for row in islice(reader, _ROWS_ABOVE_HEADER)]
            except csv.Error:
                continue
        for number, row in enumerate(rows, 1):
            if any(len(cell) < 100 and column_key(cell) in keys for cell in row):
                # A lone column shows no separator, so prefer one that splits nothing below it.
                fits = not any(any(below[_width(row) :]) for below in rows[number:])
                candidates.append(((sum(map(bool, row)), fits), (separator, number, row)))
    if not candidates:
        wanted = " or ".join(map(repr, key_columns))
        raise UserError(f"{path} has no header row with a {wanted} column. Add or rename one.")
    return max(candidates, key=lambda candidate: candidate[0])[1]


READERS: dict[str, Callable[[Path, Sequence[str]], Iterator[tuple[str, Any]]]] = {
    ".jsonl": _jsonl_rows,
    ".ndjson": _jsonl_rows,
    ".json": _json_rows,
    ".csv": _csv_rows,
    ".tsv": _csv_rows,
    ".parquet": _parquet_rows,
}
