"""An actor's card: its measures among those of reference agents and of people."""

from cgap.base.definitions import GRAIN, query_text
from cgap.base.sql import Row
from cgap.reports.charts.lines import dots, paired_dots
from cgap.reports.charts.squares import curves
from cgap.reports.charts.strips import strip
from cgap.reports.figure import Figure, lay_out
from cgap.reports.pages import PERCENT, PLAIN, POINTS, render

MEASURES = {
    "score": (PLAIN, "mean strict score"),
    "own gap": (POINTS, "on its own plays"),
    "partners' gap": (POINTS, "on its partners' plays"),
    "Player Loss": (PERCENT, "its plays that fail"),
    "Partner Loss": (PERCENT, "its partners' plays that fail"),
    "share of the ceiling": (PERCENT, "own gap over mean posterior"),
    "playability": (PERCENT, "touched cards that are playable"),
    "disambiguation": (PERCENT, "candidates that a hint removes"),
    "hint signal": (POINTS, "what its choice of hints adds"),
    "discard gap": (POINTS, "critical cards that it spares"),
}
_FIGURES = {
    "partners": Figure(
        "With each partner",
        "Its gap with each partner, and that partner's gap with it.",
        query_text("card_partners"),
        paired_dots(
            "partner", "gap", own_gap=("gap", ""), gap_of_the_partner=("partners_gap", "partners_")
        ),
    ),
    "calibration": Figure(
        "Calibration",
        "Below the diagonal, it knows more than the hints say.",
        query_text("card_calibration"),
        curves("mean_p", "loss_rate", ("predicted to fail", "failed")),
        PERCENT,
    ),
    "cues": Figure(
        "By cue",
        "Which plays carry its gap. The parts add up to it.",
        query_text("card_cues"),
        dots(lambda row: row["cue"].replace("_", " "), "gap_share", "part of the gap", POINTS),
    ),
}


def render_card(numbers: Row) -> str:
    groups: dict[tuple[object, ...], list[Row]] = {}
    for measure, (scale, meaning) in MEASURES.items():
        marks = [row for row in numbers["references"] if row["measure"] == measure]
        for own in (row for row in numbers["measures"] if row["measure"] == measure):
            others = [row for row in marks if row["n_players"] == own["n_players"]]
            placed = own | {"scale": scale, "meaning": meaning, "strip": strip(own, others, scale)}
            groups.setdefault(tuple(own[name] for name in GRAIN), []).append(placed)
    references = Figure(
        "Reference values",
        f"The marks in the strips above. Agents played {numbers['reference_panel']} on its usual "
        "decks; people played their own partners. Rates and gaps are fractions here.",
        "from actor_summary",
        unit=None,
        is_folded=True,
    )
    return render(
        "card.html",
        numbers=numbers,
        groups=list(groups.values()),
        figures=[lay_out(figure, numbers[part]) for part, figure in _FIGURES.items()],
        references=lay_out(references, numbers["references"]),
    )
