"""A comparison as tables of finished text, which the terminal and the page both show."""

from collections.abc import Iterator

from inspect_nemoproofs.core.difficulty import (
    DIFFICULTIES,
    LEAST_SCORED_ATTEMPTS,
    TOO_HARD_UP_TO,
    TRIVIAL_FROM,
)
from inspect_nemoproofs.envs.proofs.verdict import SCALE
from inspect_nemoproofs.report.grids import Cell, Grid, estimate_cell, grid_of
from inspect_nemoproofs.report.wording import (
    NOT_AVAILABLE,
    decimal,
    dollars,
    p_value,
    percent,
    points,
    span,
    whole,
)
from inspect_nemoproofs.results.comparison import Section
from inspect_nemoproofs.results.reviews import Review
from inspect_nemoproofs.results.sampling import AtK
from inspect_nemoproofs.results.second_opinions import Agreement
from inspect_nemoproofs.results.sensitivity import ranks
from inspect_nemoproofs.results.summary import Rates, Summary


def _rate_cells(rates: Rates, any_unscored: bool) -> dict[str, str | Cell]:
    cells: dict[str, str | Cell] = {
        "Pass rate": estimate_cell(rates.pass_rate, rates.pass_rate_ci),
        "Mean reward": estimate_cell(rates.mean_reward, rates.mean_reward_ci, decimal),
        "Problems": whole(rates.problems),
        "Attempts": whole(rates.attempts),
    }
    if any_unscored:
        bounds = f"({span(rates.pass_rate_bounds)})" if rates.unscored else ""
        cells["Unscored (bounds)"] = Cell(whole(rates.unscored), bounds)
    return cells


def notices(section: Section) -> Iterator[str]:
    """What must be read before the figures."""
    if replayed := [model.name for model in section.models if model.replay]:
        yield f"This is a replay. These results are scripted: {', '.join(replayed)}."
    for model in section.models:
        if records := model.beats_best_known:
            where = ", ".join(f"{r['problem']} (epoch {r['epoch']})" for r in records)
            yield f"{model.name} beats the best known value on {where}. Check before you claim it."


def grids(section: Section) -> dict[str, Grid]:
    """By name and in reading order, without those that would be empty."""
    found = {
        "ranking": _ranking(section.models),
        "pairs": _pairs(section),
        "review": _review(section.models),
        "outcomes": _outcomes(section.models),
        "sampling": _sampling(section.models),
        "calibration": _calibration(section.models),
        "claims": _claims(section.models),
        "sensitivity": _sensitivity(section),
        "spending": _spending(section.models),
        "difficulty": _difficulty(section),
        **{grid.title: grid for grid in _breakdowns(section)},
    }
    return {name: grid for name, grid in found.items() if grid.rows}


def _ranking(models: list[Summary]) -> Grid:
    any_unscored = any(model.unscored for model in models)
    places = ranks([model.pass_rate for model in models])
    any_reviewed = any(model.review for model in models)
    rows: list[dict[str, str | Cell]] = []
    for place, model in zip(places, models, strict=True):
        cells = _rate_cells(model, any_unscored)
        rates = {"Pass rate": cells.pop("Pass rate")}
        if any_reviewed:
            rates["Corrected"] = _corrected(model.review)
            del cells["Attempts"]  # To fit a terminal. The outcomes add up to it.
        rows.append({"#": str(place or "-"), "Model": model.name, **rates, **cells})
    captions = ["Brackets hold 95% intervals, with the problem as the unit."]
    if any_reviewed:
        captions.append(
            "Corrected: the pass rate by the imported marks, estimated from a sample. Places and "
            "all other figures go by the judge."
        )
    if any_unscored:
        captions.append(
            "Rates leave out unscored attempts. The bounds are the pass rate if all of those "
            "failed, and if all passed."
        )
    return grid_of("Ranking", rows, captions, labels=2)


def _corrected(review: Review | None) -> Cell:
    if review is None:
        return Cell(NOT_AVAILABLE)
    return estimate_cell(review.corrected_pass_rate, review.corrected_pass_rate_ci)


def _review(models: list[Summary]) -> Grid:
    reviews = {model.name: model.review for model in models if model.review}
    rows: list[dict[str, str | Cell]] = [
        {
            "Model": "" if place else name,
            "Verdict": stratum.verdict,
            "Proofs": whole(stratum.attempts),
            "Marked": whole(stratum.marked),
            "Marked as a pass": whole(stratum.passed),
        }
        for name, review in reviews.items()
        for place, stratum in enumerate(review.strata)
    ]
    captions = [
        f"For {name}, these are the verdicts by {review.sampled_by} that the sample was drawn "
        "from, not this section's. The proofs are the same, so the corrected rate holds."
        for name, review in reviews.items()
        if review.rejudged
    ]
    return grid_of("Verdicts against imported marks", rows, captions, labels=2)


def _pairs(section: Section) -> Grid:
    rows: list[dict[str, str | Cell]] = [
        {
            "A": pair.a,
            "B": pair.b,
            "Shared problems": whole(pair.problems),
            "A − B, points": estimate_cell(pair.difference, pair.ci, points),
            "p (Holm)": p_value(pair.p_value),
        }
        for pair in section.pairs
    ]
    return grid_of("Pairs", rows, [pair.conclusion for pair in section.pairs], labels=2)


def outcomes_seen(models: list[Summary]) -> list[str]:
    return [name for name in models[0].outcomes if any(model.outcomes[name] for model in models)]


def _outcomes(models: list[Summary]) -> Grid:
    seen = outcomes_seen(models)
    rows: list[dict[str, str | Cell]] = [
        {"Model": m.name, **{o.replace("_", " ").capitalize(): whole(m.outcomes[o]) for o in seen}}
        for m in models
    ]
    captions = [
        f"Malformed, {model.name}: "
        + ", ".join(f"{count:,} {reason}" for reason, count in model.malformed_reasons.items())
        for model in models
        if model.malformed_reasons
    ]
    return grid_of("Outcomes", rows, captions)


def _sampling(models: list[Summary]) -> Grid:
    rows: list[dict[str, str | Cell]] = []
    captions = ["pass@k is the chance that any of k attempts passes."]
    # The JSON and the plot have the sizes in between.
    sizes = {model.pass_at_k[-1].k for model in models} | {1, 2, 4, 16, 64}
    most = max(model.pass_at_k[-1].k for model in models)

    def cells(model: Summary, curve: list[AtK]) -> Iterator[tuple[str, Cell]]:
        yield from ((f"k={k}", Cell(NOT_AVAILABLE)) for k in sorted(sizes) if k <= most)
        for point in curve:
            if point.k in sizes:
                cell = estimate_cell(point.rate, point.ci)
                if 0 < point.problems < model.scored_problems:
                    cell = Cell(cell.text, f"{cell.detail} n={point.problems:,}")
                yield f"k={point.k}", cell

    for model in models:
        if most > 1:
            rows.append({"Model": model.name, "": "pass@k", **dict(cells(model, model.pass_at_k))})
            if model.calibration:
                picked = dict(cells(model, model.calibration.best_of_k))
                rows.append({"Model": "", "": "self-pick", **picked})
    if any(row[""] == "self-pick" for row in rows):
        captions.append("Self-pick is the pass rate of the one with the highest self-score.")
    if any(isinstance(c, Cell) and "n=" in c.detail for row in rows for c in row.values()):
        captions.append("n counts the problems with k scored attempts, where some have fewer.")
    return grid_of("Several attempts", rows, [" ".join(captions)], labels=2)


def _calibration(models: list[Summary]) -> Grid:
    rows: list[dict[str, str | Cell]] = []
    for model in models:
        if figures := model.calibration:
            measures = {
                "Gap": (figures.gap, decimal),
                "Overclaim": (figures.overclaim_rate, percent),
                "Underclaim": (figures.underclaim_rate, percent),
                "Brier": (figures.brier, decimal),
                "AUROC": (figures.auroc, decimal),
            }
            own = {name: estimate_cell(m.value, m.ci, show) for name, (m, show) in measures.items()}
            base = {n: Cell("", show(m.always_claiming_1)) for n, (m, show) in measures.items()}
            rows += [{"Model": model.name, **own}, {"Model": Cell("", "always claiming 1"), **base}]
    caption = (
        "Over judged attempts. Overclaim: the share of self-scores of 1 that were judged lower. "
        "Underclaim: the share of lower self-scores that were judged 1. For AUROC higher is "
        "better, and for the rest lower."
    )
    return grid_of("Calibration", rows, [caption])


def _claims(models: list[Summary]) -> Grid:
    rows: list[dict[str, str | Cell]] = [
        {
            "Model": "" if claim.self_score else model.name,
            "Self-score": f"{claim.self_score:g}",
            **{f"Judged {v:g}": whole(count) for v, count in zip(SCALE, counts, strict=True)},
            "Pass rate": estimate_cell(claim.pass_rate, claim.ci),
        }
        for model in models
        if model.calibration
        for claim, counts in zip(model.calibration.claims, model.calibration.table, strict=True)
    ]
    return grid_of("Self-score against verdict", rows)


def _sensitivity(section: Section) -> Grid:
    rows: list[dict[str, str | Cell]] = [
        {
            "Model": model.name,
            "As scored": percent(model.pass_rate),
            **{v.rule.capitalize(): percent(v.pass_rates[model.name]) for v in section.sensitivity},
        }
        for model in section.models
    ]
    captions = [
        f"The ranking {verb} {' and '.join(rules)}."
        for verb, holds in [("survives", True), ("does not survive", False)]
        if (rules := [v.rule for v in section.sensitivity if v.ranking_holds is holds])
    ]
    moves = len(rows) > 1 or len(set(list(rows[0].values())[1:])) > 1
    return grid_of("Pass rate under other rules", rows if moves else [], captions)


def _spending(models: list[Summary]) -> Grid:
    rows: list[dict[str, str | Cell]] = [
        {
            "Model": model.name,
            "Prover tokens": whole(model.prover.tokens),
            "Per attempt": whole(model.prover.tokens_per_attempt),
            "Prover cost": dollars(model.prover.cost),
            "Judge tokens": whole(model.judge.tokens),
            "Judge cost": dollars(model.judge.cost),
        }
        for model in models
    ]
    known = [name for name in rows[0] if any(row[name] != NOT_AVAILABLE for row in rows)]
    return grid_of("Spending", [{name: row[name] for name in known} for row in rows if known[1:]])


def _difficulty(section: Section) -> Grid:
    rows: list[dict[str, str | Cell]] = [
        {
            "Model": found.model,
            "Tasks": whole(found.tasks),
            **{d.replace("_", " ").capitalize(): percent(found.shares[d]) for d in DIFFICULTIES},
        }
        for found in section.difficulty
    ]
    caption = (
        f"Trivial: a mean reward of {TRIVIAL_FROM} or more. Too hard: {TOO_HARD_UP_TO} or less. "
        f"A task counts if it has at least {LEAST_SCORED_ATTEMPTS} scored attempts (--epochs)."
    )
    return grid_of("Difficulty", rows, [caption])


def _breakdowns(section: Section) -> Iterator[Grid]:
    any_unscored = any(model.unscored for model in section.models)
    several = len(section.models) > 1
    for breakdown in section.breakdowns:
        rows = []
        for before, group in zip([None, *breakdown.groups], breakdown.groups, strict=False):
            value = "" if before and before.value == group.value else group.value
            cells = _rate_cells(group, any_unscored)
            del cells["Attempts"]
            rows.append({"": value, **({"Model": group.model} if several else {}), **cells})
        yield grid_of(f"By {breakdown.column}", rows, labels=1 + several)


def agreement_grid(found: Agreement) -> Grid:
    rows: list[dict[str, str | Cell]] = [
        {"": f"A: {label}", **{f"B: {b}": whole(n) for b, n in zip(found.labels, row, strict=True)}}
        for label, row in zip(found.labels, found.table, strict=True)
    ]
    captions = [
        f"A is {found.a}, and B is {found.b}.",
        f"They agree on {percent(found.agreement)} of {found.proofs:,} proofs "
        f"({span(found.agreement_ci)}). Cohen's kappa: {decimal(found.kappa)}.",
    ]
    replay = " (replay)" if found.replay else ""
    return grid_of(f"Two judges on the same proofs by {found.model}{replay}", rows, captions)
