"""An actor's card: a verdict, and its measures among those of named references."""

from collections.abc import Iterator, Sequence

from cgap.analysis.card import COMPANIES
from cgap.base.sql import Row
from cgap.reports.contents.card import FIGURES, OWN_GAP, PARTNERS_GAP, SCORE_COLUMN
from cgap.reports.figure import LaidOut
from cgap.reports.lines import Column
from cgap.reports.names import in_words, unusual
from cgap.reports.pages import render

_WITH = {"people": "With people", "itself": "With itself", "others": "With others"}


def render_card(numbers: Row) -> str:
    own = [row for name in COMPANIES for row in numbers[f"with_{name}"] if row["is_own"]]
    return render(
        "card.html",
        numbers=numbers,
        name=in_words(numbers["actor"]),
        verdict=list(_verdict(numbers)),
        summary=[(", ".join([_WITH[row["company"]], *unusual(row)]), row) for row in own],
        columns={"score": SCORE_COLUMN, "own": OWN_GAP, "partners": PARTNERS_GAP},
        figures=list(_figures(numbers)),
    )


def card_chart(numbers: Row) -> LaidOut:
    """Its gap with each partner, and each partner's with it."""
    return _laid_out(numbers, "partners")


def _figures(numbers: Row) -> Iterator[LaidOut]:
    has_risk = any(row["p_bin"] or row["mean_p"] for row in numbers["calibration"])
    for key in FIGURES:
        if numbers[key] and (has_risk or key not in ("calibration", "cues")):
            yield _laid_out(numbers, key)


def _laid_out(numbers: Row, key: str) -> LaidOut:
    figure = FIGURES[key]
    first = figure.columns[0].name
    rows = [
        row | {"partner_kind": _partner_kind(row)} if "setting" in row else row
        for row in numbers[key]
    ]
    if "is_own" in rows[0]:
        rows = sorted(rows, key=lambda row: -(row[first] or 0))
    return LaidOut(figure, numbers["queries"][key], rows, hidden=("partner_kind",))


def _partner_kind(row: Row) -> str:
    is_person = row.get("partner") == "human" or row.get("company") == "people"
    return "human" if is_person else "agent"


def _verdict(numbers: Row) -> Iterator[str]:
    """A sentence or two for each company that it kept, at the table where it played most."""
    for company in COMPANIES:
        rows = numbers[f"with_{company}"]
        if not (
            own := max((r for r in rows if r["is_own"]), key=lambda r: r["n_games"], default=None)
        ):
            continue
        rivals = [row for row in rows if not row["is_own"] and unusual(row) == unusual(own)]
        text = f"{_WITH[company]} it scores {SCORE_COLUMN.texts(own)[0]}{_place(own, rivals)}."
        if company != "people":
            text += _reading(
                own, OWN_GAP, "It reads", "its own" if company == "itself" else "their"
            )
        if company != "itself":
            text += _reading(own, PARTNERS_GAP, "They read", "its")
        yield text


def _place(own: Row, rivals: Sequence[Row]) -> str:
    if not rivals:
        return ""
    n_below = sum(row["mean_score"] < own["mean_score"] for row in rivals)
    return f", more than {n_below} of {len(rivals)} references"


def _reading(row: Row, column: Column, who: str, whose: str) -> str:
    gap, (low, high) = row[column.name], column.ends(row)
    if gap is None:
        return ""
    told = f"a gap of {column.texts(row)[0]} points"
    if low is None:
        return f" {who} {whose} hints with {told}, from too few games for an interval."
    if low > 1e-9:
        return f" {who} more from {whose} hints than they say: {told}."
    if high < -1e-9:
        return f" {who} {whose} hints worse than literally: {told}."
    return f" {who} no more from {whose} hints than they say, as far as these games show."
