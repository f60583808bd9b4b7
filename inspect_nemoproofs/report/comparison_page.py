"""A comparison as one offline page."""

from pathlib import Path

from inspect_nemoproofs.report import charts
from inspect_nemoproofs.report.comparison_grids import agreement_grid, grids, notices, outcomes_seen
from inspect_nemoproofs.report.pages import write_page
from inspect_nemoproofs.results.comparison import Comparison
from inspect_nemoproofs.results.samples import worst_overclaims

OVERCLAIMS_SHOWN = 10


def write_comparison_page(path: Path, comparison: Comparison) -> None:
    sections = [
        {
            **vars(section),
            "notices": list(notices(section)),
            "grids": grids(section),
            "outcomes": outcomes_seen(section.models),
            "pass_at_k_chart": charts.pass_at_k_chart(section.models),
            "calibration_chart": charts.calibration_chart(section.models),
            "overclaims": worst_overclaims(section.runs, OVERCLAIMS_SHOWN),
        }
        for section in comparison.sections
    ]
    write_page(
        path,
        "comparison.html",
        sections=sections,
        agreements=list(map(agreement_grid, comparison.agreements)),
        notes=comparison.notes,
        replay=any(model.replay for model in comparison.models),
        colour=charts.colour,
        symbol=charts.symbol,
    )
