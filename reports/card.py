"""An actor's card: a verdict, and its measures among those of named references."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from markupsafe import Markup

from cgap.analysis.conventions.summaries import CardConventions
from cgap.base.definitions import GRAIN
from cgap.base.sql import Row
from cgap.hanabi.game import AGENT
from cgap.reports.contents import shared_gap
from cgap.reports.contents.card import (
    FIGURES,
    FOR_PEOPLE,
    OWN_GAP,
    PARTNERS_GAP,
    SCORE_COLUMN,
    cut_short_notices,
)
from cgap.reports.contents.conventions import card_sections
from cgap.reports.contents.probes import what_conventions_rest_on
from cgap.reports.contents.proxy import prediction_figure
from cgap.reports.contents.verdict import (
    company_name,
    forecast,
    is_about_people,
    leads_with_prediction,
    measured,
    own_rows,
    table_name,
)
from cgap.reports.figure import FilledFigure
from cgap.reports.names import Names, in_words, mark_of
from cgap.reports.pages import render

_GAP = ("gap", "ci_low", "ci_high")
_OWN = (*_GAP, "ceiling_share")
_PARTNERS_GAP = ("partners_gap", "partners_ci_low", "partners_ci_high")
_SUMMARY = (
    "company", "is_predicted", "dataset", "n_players", "setting", "actor_kind", "n_games",
    "mean_score", "score_ci_low", "score_ci_high", "mean_score_lenient", "strikeout_rate",
    *_OWN, *_PARTNERS_GAP, "unit", "n_truncated",
)  # fmt: skip
# These have a row for each setting, and no other column that tells those apart.
_BY_SETTING = ("partners", "signals", "calibration", "cues")


def render_card(numbers: Row, conventions_found: CardConventions | None) -> str:
    return render(
        "card.html",
        numbers=numbers,
        name=in_words(numbers["actor"]),
        is_about_people=is_about_people(numbers),
        notices=notices(numbers),
        verdict=verdict(numbers),
        summary=summary_rows(numbers),
        columns={"score": SCORE_COLUMN, "own": OWN_GAP, "partners": PARTNERS_GAP},
        figures=list(_figures(numbers)),
        sections=_sections(numbers, conventions_found),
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
    # A weak prediction is called so where it is made, and does not open the card.
    on_prediction = (numbers["trust_in_prediction"] or {}).get("warnings", ())
    warnings = [warning for warning in numbers["warnings"] if warning not in on_prediction]
    return [*warnings, *cut_short, *numbers["fallback_notes"]]


def verdict(numbers: Row) -> list[str]:
    rest = (forecast, _findings) if leads_with_prediction(numbers) else (_findings, forecast)
    parts = (_with_people, _sharing, *rest)
    return [sentence for part in parts for sentence in part(numbers)]


def summary_rows(numbers: Row) -> list[Row]:
    """One for each kind of partner and table. In the prediction, people are the partners."""
    predicted = [
        row
        | _as_partners(row)
        | {name: played[name] for name in (*_OWN, "strikeout_rate", "actor_kind")}
        | {"company": "With people, predicted"}
        for row in numbers["prediction"]
        if row["is_own"]
        for played in numbers["with_proxy"]
    ]
    real = [
        row
        | (_as_partners(row) if row["company"] == "itself" else {})
        | {"company": company_name(row, numbers)}
        for row in own_rows(numbers)
    ]
    rows = predicted + real if leads_with_prediction(numbers) else real + predicted
    return [{name: row.get(name) for name in _SUMMARY} for row in rows]


def _as_partners(row: Row) -> Row:
    return dict(zip(_PARTNERS_GAP, map(row.get, _GAP), strict=True))


def _with_people(numbers: Row) -> Iterator[str]:
    return measured(numbers, "people")


def _sharing(numbers: Row) -> Iterator[str]:
    if numbers["shared_gap"]:
        yield from shared_gap.sentences(numbers["shared_gap"], numbers["with_trained"])


def _probed(numbers: Row) -> Iterator[str]:
    if numbers.get("probes"):
        yield from what_conventions_rest_on(numbers["probes"])


def _findings(numbers: Row) -> Iterator[str]:
    yield from measured(numbers, "itself")
    yield from _probed(numbers)
    yield from measured(numbers, "others")


def _sections(numbers: Row, conventions_found: CardConventions | None) -> dict[str, Markup]:
    """They are about one group of games, which their titles name if the card has several."""
    if conventions_found is None:
        return {}
    key = conventions_found.conventions.sample.key
    group = _group_name(key, numbers, is_by_setting=True)
    whose = "Their " if is_about_people(numbers) else "Its "
    return {
        title.replace("Its ", whose) + f" ({group})" * bool(group): html
        for title, html in card_sections(conventions_found, _is_pooled(key, numbers)).items()
    }


def _is_pooled(key: Row, numbers: Row) -> bool:
    """Whether an agent's group of games holds both self-play and play with other agents."""
    rows = (row for row in own_rows(numbers) if all(row[name] == key[name] for name in GRAIN))
    return key["actor_kind"] == AGENT and {row["company"] for row in rows} >= {"itself", "others"}


def _group_name(row: Row, numbers: Row, is_by_setting: bool) -> str:
    settings = {own["setting"] for own in own_rows(numbers) if own["dataset"] == numbers["dataset"]}
    setting = [mark_of(row).meaning] * (is_by_setting and len(settings) > 1)
    return ", ".join([*table_name(row, numbers), *setting])


def _figures(numbers: Row) -> Iterator[FilledFigure]:
    has_risk = any(row["p_bin"] or row["mean_p"] for row in numbers["calibration"])
    keys = list(FIGURES)
    keys.remove("prediction")
    keys.insert(0 if leads_with_prediction(numbers) else keys.index("signals"), "prediction")
    for key in keys:
        if numbers[key] and (has_risk or key not in ("calibration", "cues")):
            yield _laid_out(numbers, key)


def _laid_out(numbers: Row, key: str) -> FilledFigure:
    def heading(_names: Names, row: Row) -> str:
        return _group_name(row, numbers, key in _BY_SETTING)

    figure = (FIGURES | FOR_PEOPLE if is_about_people(numbers) else FIGURES)[key]
    if key == "prediction":
        figure = prediction_figure(numbers["with_proxy"][0])
    else:
        figure = replace(figure, heading=heading)
    first = figure.columns[0].name
    rows: Sequence[Row] = [
        row | {"partner_kind": _partner_kind(row)} if "setting" in row else row
        for row in numbers[key]
    ]
    if "is_own" in rows[0]:
        rows = sorted(rows, key=lambda row: -(row[first] or 0))
    query = numbers["queries"][key]
    return FilledFigure(replace(figure, code=query), query, rows, hidden=("partner_kind",))


def _partner_kind(row: Row) -> str:
    is_person = row.get("partner") == "human" or row.get("company") == "people"
    return "human" if is_person else "agent"
