"""An actor's card: a verdict, and its measures among those of named references."""

from collections.abc import Iterator, Sequence

from cgap.analysis.card import COMPANIES
from cgap.analysis.conventions.summaries import CardConventions
from cgap.base.attrition import needs_bounds
from cgap.base.sql import Row
from cgap.hanabi.game import AGENT
from cgap.reports.contents import shared_gap
from cgap.reports.contents.card import (
    FIGURES,
    OWN_GAP,
    PARTNERS_GAP,
    SCORE_COLUMN,
    cut_short_notices,
)
from cgap.reports.contents.conventions import card_sections
from cgap.reports.contents.probes import what_conventions_rest_on
from cgap.reports.contents.proxy import PREDICTED_GAP, PREDICTED_LOSS, PREDICTED_SCORE
from cgap.reports.figure import FilledFigure
from cgap.reports.lines import Column
from cgap.reports.names import in_words, unusual
from cgap.reports.pages import render

_WITH = {"people": "With people", "itself": "With itself", "others": "With others"}
_GAP = ("gap", "ci_low", "ci_high")
_OWN = (*_GAP, "ceiling_share")
_PARTNERS_GAP = ("partners_gap", "partners_ci_low", "partners_ci_high")
_SUMMARY = (
    "company", "is_predicted", "dataset", "n_players", "setting", "actor_kind", "n_games",
    "mean_score", "score_ci_low", "score_ci_high", "mean_score_lenient", "strikeout_rate",
    *_OWN, *_PARTNERS_GAP, "unit", "n_truncated",
)  # fmt: skip


def render_card(numbers: Row, conventions_found: CardConventions | None) -> str:
    return render(
        "card.html",
        numbers=numbers,
        name=in_words(numbers["actor"]),
        notices=notices(numbers),
        verdict=verdict(numbers),
        summary=summary_rows(numbers),
        columns={"score": SCORE_COLUMN, "own": OWN_GAP, "partners": PARTNERS_GAP},
        figures=list(_figures(numbers)),
        sections=card_sections(conventions_found),
    )


def encoding_warning(found: Row) -> str:
    shape = "one more column" if found["better"] == "jaxmarl" else "one column fewer"
    return (
        f'Its encoding is probably wrong. It has encoding="{found["declared"]}", and scores '
        f"{found['declared_score']:.1f} with itself. Given the observation of "
        f'"{found["better"]}", it scores {found["better_score"]:.1f} on the same '
        f'{found["n_games"]} decks. All else here is from "{found["declared"]}": set '
        f'encoding="{found["better"]}", which gives `legal` {shape}, and evaluate it again.'
    )


def notices(numbers: Row) -> list[str]:
    cut_short = cut_short_notices(summary_rows(numbers))
    return [*numbers["warnings"], *cut_short, *numbers["fallback_notes"]]


def verdict(numbers: Row) -> list[str]:
    return [
        sentence for part in (_sharing, _probed, _forecast, _findings) for sentence in part(numbers)
    ]


def summary_rows(numbers: Row) -> list[Row]:
    """One for each company that it kept. In the prediction, people are the partners."""
    predicted = (
        {name: row[name] for name in _SUMMARY if name in row and name not in _OWN}
        | dict(zip(_PARTNERS_GAP, map(row.get, _GAP), strict=True))
        | {"company": "With people, predicted"}
        for row in numbers["prediction"]
        if row["is_own"]
    )
    measured = (
        row | {"company": ", ".join([_WITH[company], *unusual(row)])}
        for company in COMPANIES
        for row in numbers[f"with_{company}"]
        if row["is_own"]
    )
    return [{name: row.get(name) for name in _SUMMARY} for row in (*predicted, *measured)]


def _sharing(numbers: Row) -> Iterator[str]:
    if numbers["shared_gap"]:
        yield from shared_gap.sentences(numbers["shared_gap"], numbers["with_trained"])


def _probed(numbers: Row) -> Iterator[str]:
    if numbers.get("probes"):
        yield from what_conventions_rest_on(numbers["probes"])


def _forecast(numbers: Row) -> Iterator[str]:
    tables = [row for name in COMPANIES for row in numbers[f"with_{name}"] if row["is_own"]]
    if own := next((row for row in numbers["prediction"] if row["is_own"]), None):
        n_agents = numbers["trust_in_prediction"]["n_agents_validated"]
        ranges = f"The ranges include the proxy's error on {n_agents} agents that it had not seen."
        yield (
            f"People are predicted to reach a gap of {PREDICTED_GAP.told(own)} points with it, "
            f"to fail in {PREDICTED_LOSS.told(own)} of their plays, "
            f"and to score {PREDICTED_SCORE.told(own)}. "
            + (ranges if own["ci_low"] is not None else "That is from too few games for a range.")
        )
    elif any(row["actor_kind"] != AGENT for row in tables):
        return
    elif any(row["n_players"] > 2 for row in tables):
        yield "There is no validated proxy for people at tables of 3 to 5 players."
    elif not any(row["company"] == "people" for row in tables):
        yield "There is no prediction for people: it has no games with human-proxy here."


def _figures(numbers: Row) -> Iterator[FilledFigure]:
    has_risk = any(row["p_bin"] or row["mean_p"] for row in numbers["calibration"])
    for key in FIGURES:
        if numbers[key] and (has_risk or key not in ("calibration", "cues")):
            yield _laid_out(numbers, key)


def _laid_out(numbers: Row, key: str) -> FilledFigure:
    figure = FIGURES[key]
    first = figure.columns[0].name
    rows = [
        row | {"partner_kind": _partner_kind(row)} if "setting" in row else row
        for row in numbers[key]
    ]
    if "is_own" in rows[0]:
        rows = sorted(rows, key=lambda row: -(row[first] or 0))
    return FilledFigure(figure, numbers["queries"][key], rows, hidden=("partner_kind",))


def _partner_kind(row: Row) -> str:
    is_person = row.get("partner") == "human" or row.get("company") == "people"
    return "human" if is_person else "agent"


def _findings(numbers: Row) -> Iterator[str]:
    """A sentence or two for each company that it kept, at the table where it played most."""
    for company in COMPANIES:
        rows = numbers[f"with_{company}"]
        if not (
            own := max((r for r in rows if r["is_own"]), key=lambda r: r["n_games"], default=None)
        ):
            continue
        rivals = [
            row
            for row in rows
            if not row["is_own"]
            and unusual(row) == unusual(own)
            and (row["dataset"] == "hanabidata") == (company == "people")
            and (company != "others" or numbers["panel"] == numbers["reference_panel"])
        ]
        text = f"{_WITH[company]} it scores {SCORE_COLUMN.texts(own)[0]}{_place(own, rivals)}."
        text = text if own["n_games"] else f"{_WITH[company]} it finished no game."
        if company != "people":
            text += _reading(
                own, OWN_GAP, "It reads", "its own" if company == "itself" else "their"
            )
        if company != "itself":
            text += _reading(own, PARTNERS_GAP, "They read", "its")
        yield text


def _place(own: Row, rivals: Sequence[Row]) -> str:
    if not rivals or needs_bounds([own["n_truncated"] / (own["n_games"] + own["n_truncated"]), 0]):
        return ""
    n_below = sum(row["mean_score"] < own["mean_score"] for row in rivals)
    return f", ahead of {n_below} of the {len(rivals)} reference agents"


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
        players = "Its partners'" if column is PARTNERS_GAP else "Its"
        return f" {players} plays fail more often than {whose} hints predict: {told}."
    return f" {who} no more from {whose} hints than they say, as far as these games show."
