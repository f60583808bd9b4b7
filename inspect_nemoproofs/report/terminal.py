"""A comparison in the terminal. Names may wrap to fit its width, but a figure is never cut."""

from collections.abc import Iterator
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from inspect_nemoproofs.core.terminal import printable
from inspect_nemoproofs.report.comparison_grids import agreement_grid, grids, notices
from inspect_nemoproofs.report.grids import Cell, Grid
from inspect_nemoproofs.results.comparison import Comparison

_GAP = 2
_NARROWEST_NAME = 17


class _Column(NamedTuple):
    heading: Text
    cells: list[Text]
    width: int


def show(comparison: Comparison, console: Console) -> None:
    for section in comparison.sections:
        console.print(_text(section.title, "bold underline"))
        for notice in notices(section):
            console.print(_text(notice, "yellow"))
        for grid in grids(section).values():
            show_grid(grid, console)
        console.print(_text("\nMethods", "bold"), _text(section.methods + "\n", "dim"), sep="\n")
    for agreement in comparison.agreements:
        show_grid(agreement_grid(agreement), console)
        console.print()
    for note in comparison.notes:
        # Left to the terminal to wrap, so that a path or a command can be copied whole.
        console.print(_text(f"Note: {note}", "yellow"), soft_wrap=True)


def show_grid(grid: Grid, console: Console) -> None:
    console.print(_text(f"\n{grid.title}", "bold"))
    columns = _columns(grid, stacked=False)
    if _span(columns) > console.width + _GAP:
        columns = _columns(grid, stacked=True)
    names, figures = columns[: grid.labels], columns[grid.labels :]
    room = console.width + _GAP
    for number, part in enumerate(_parts(figures, room - _span(_capped(names, _NARROWEST_NAME)))):
        console.line(bool(number))
        caps = range(console.width, _NARROWEST_NAME, -1)
        cap = next((c for c in caps if _span(_capped(names, c) + part) <= room), _NARROWEST_NAME)
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        for column in _capped(names, cap):
            table.add_column(column.heading, width=column.width, overflow="fold")
        for column in part:
            table.add_column(column.heading, width=column.width, overflow="fold", justify="right")
        for row in zip(*(column.cells for column in names + part), strict=True):
            table.add_row(*row)
        console.print(table)
    for caption in grid.captions:
        console.print(_text(caption, "dim"))


def _columns(grid: Grid, stacked: bool) -> list[_Column]:
    """When stacked, intervals go under their figures and headings may wrap."""
    columns = []
    for heading, *cells in zip(grid.headings, *grid.rows, strict=True):
        texts = [_cell(cell, "\n" if stacked else " ") for cell in cells]
        title = _text(heading)
        lines = [line for text in texts for line in text.split()]
        width = max(line.cell_len for line in [*lines, *title.split(" " if stacked else "\n")])
        columns.append(_Column(title, texts, max(width, 1)))
    return columns


def _parts(figures: list[_Column], room: int) -> Iterator[list[_Column]]:
    """Columns that do not fit go on in another table."""
    part: list[_Column] = []
    for column in figures:
        if part and _span([*part, column]) > room:
            yield part
            part = []
        part.append(column)
    yield part


def _span(columns: list[_Column]) -> int:
    return sum(column.width + _GAP for column in columns)


def _capped(columns: list[_Column], width: int) -> list[_Column]:
    return [column._replace(width=min(column.width, width)) for column in columns]


def _cell(cell: Cell, separator: str) -> Text:
    parts = [_text(cell.text), _text(cell.detail, "dim")]
    return Text(separator).join(part for part in parts if part)


def _text(text: str, style: str = "") -> Text:
    """`Text` is never read as markup."""
    return Text(printable(text), style)
