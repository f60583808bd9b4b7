"""A table of finished text, which the terminal and a page can both show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from inspect_nemoproofs.core.intervals import Interval
from inspect_nemoproofs.report.wording import NOT_AVAILABLE, percent

Show = Callable[[float], str]


class Cell(NamedTuple):
    text: str
    detail: str = ""


@dataclass(frozen=True)
class Grid:
    title: str
    headings: list[str]
    rows: list[list[Cell]]
    captions: list[str] = field(default_factory=list)
    # How many of the first columns hold names rather than figures.
    labels: int = 1


def grid_of(
    title: str, rows: Sequence[dict[str, str | Cell]], captions: Sequence[str] = (), labels: int = 1
) -> Grid:
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    found = [[row.get(heading, NOT_AVAILABLE) for heading in headings] for row in rows]
    cells = [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in found]
    return Grid(title, headings, cells, list(captions), labels)


def estimate_cell(value: float, interval: Interval, show: Show = percent) -> Cell:
    if show(value) == NOT_AVAILABLE:
        return Cell(NOT_AVAILABLE)
    return Cell(show(value), f"[{', '.join(show(end).rstrip('%') for end in interval)}]")
