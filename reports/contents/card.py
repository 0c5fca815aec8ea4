"""What an actor's card shows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cgap.base.sql import Row
from cgap.base.words import count
from cgap.hanabi.game import AGENT
from cgap.reports.charts.rows import dots, stacks
from cgap.reports.charts.squares import curves
from cgap.reports.contents import findings, shared_gap
from cgap.reports.contents.columns import (
    CALIBRATION_COLUMNS,
    CUE_COLUMNS,
    CUES,
    GAMES,
    PLAYS,
    PREDICTED,
    actor,
    cue,
    how_to_read_dots,
    risk_band,
)
from cgap.reports.contents.proxy import PREDICTION
from cgap.reports.figure import Figure
from cgap.reports.lines import Column, Line
from cgap.reports.names import in_words
from cgap.reports.numbers import PERCENT, POINTS, SCORE

SCORE_COLUMN = Column("mean_score", "Score", SCORE, "score_")
OWN_GAP = Column("gap", "Its own gap", POINTS, "")
PARTNERS_GAP = Column("partners_gap", "Its partners' gap", POINTS, "partners_", kind="partner_kind")
CEILING = Column("ceiling_share", "Share of the ceiling", PERCENT)
STRIKEOUTS = Column("strikeout_rate", "Strike-outs", PERCENT)
_THAT_PARTNERS_GAP = replace(PARTNERS_GAP, header="That partner's gap")
_MORE = (Column("mean_score_lenient", "Lenient score", SCORE), STRIKEOUTS)


def cut_short_notices(summary: Sequence[Row]) -> list[str]:
    return [
        f"{row['company']}, {row['n_truncated']:,} of "
        f"{count(row['n_games'] + row['n_truncated'], 'game')} did not finish. The gaps cover "
        "their moves. The scores leave them out, and so may be biased."
        for row in summary
        if row["n_truncated"]
    ]


def _entrant(row: Row) -> str:
    is_study = row["dataset"] == "hanabidata" and not row["is_own"]
    if row["is_own"] and row.get("company") == "people":
        return f"{actor(row)} in {row['dataset']}"
    return actor(row) + " in HanabiData" * is_study


def _partner(row: Row) -> str:
    if row["partner"] != row["actor"]:
        return in_words(row["partner"])
    return "itself" if row["actor_kind"] == AGENT else "each other"


def _calibration(whose: str) -> findings.TitleWriter:
    def title(lines: Sequence[Line], columns: Sequence[Column]) -> str:
        group = lines[0].heading
        first = [line._replace(heading="") for line in lines if line.heading == group]
        told = findings.calibration(first, columns).replace("The", whose, 1)
        return f"{told}: {group}" if group else told

    return title


_BESIDE = Figure("", "", "", "", _entrant, (), dots)
SUMMARY = replace(
    _BESIDE,
    label=lambda row: row["company"],
    columns=(
        SCORE_COLUMN,
        STRIKEOUTS,
        replace(OWN_GAP, header="Own gap"),
        replace(PARTNERS_GAP, header="Partners' gap", kind="actor_kind"),
        GAMES,
    ),
    heading=lambda *_: "",
)
# By the key of their rows in the card's numbers.
FIGURES = {
    "prediction": PREDICTION,
    "with_people": replace(
        _BESIDE,
        name="with-people",
        title="With people",
        how_to_read="People's gap with it is what they read from its hints beyond their content.",
        columns=(SCORE_COLUMN, replace(PARTNERS_GAP, header="People's gap"), *_MORE, GAMES),
    ),
    "with_trained": replace(
        _BESIDE,
        name="with-trained-agents",
        title="With strong strangers",
        how_to_read=shared_gap.HOW_TO_READ,
        label=_partner,
        columns=(
            SCORE_COLUMN,
            OWN_GAP,
            CEILING,
            _THAT_PARTNERS_GAP,
            STRIKEOUTS,
            GAMES,
        ),
    ),
    "with_itself": replace(
        _BESIDE,
        name="with-itself",
        title="With itself",
        how_to_read="A gap here is what it reads from its own copy's hints beyond their content.",
        columns=(SCORE_COLUMN, OWN_GAP, CEILING, *_MORE, GAMES),
    ),
    "with_others": replace(
        _BESIDE,
        name="with-others",
        title="With other agents",
        how_to_read="Its own gap is what it reads from strangers. The rows add what they read from "
        "it.",
        columns=(SCORE_COLUMN, OWN_GAP, PARTNERS_GAP, *_MORE),
    ),
    "partners": replace(
        _BESIDE,
        name="with-each-partner",
        title="With each partner",
        how_to_read="A gap belongs to a pair: one side offers, and the other takes. The rows have "
        "both sides.",
        label=_partner,
        columns=(
            SCORE_COLUMN,
            _THAT_PARTNERS_GAP,
            OWN_GAP,
            STRIKEOUTS,
            GAMES,
        ),
    ),
    "signals": replace(
        _BESIDE,
        name="hints-and-discards",
        title="Its hints and discards",
        how_to_read="The signal is how much more often the card that its hint points at is "
        "playable than the hint says. The discard gap is how much less often it discards a last "
        "copy.",
        columns=(
            Column("signal", "Hint signal", POINTS, "signal_"),
            Column("gap", "Discard gap", POINTS, ""),
        ),
    ),
    "calibration": replace(
        _BESIDE,
        name="calibration",
        title=_calibration("Its"),
        how_to_read="Clearly below the diagonal, it knows more than the hints say. "
        + how_to_read_dots("plays"),
        label=lambda _: "",
        columns=CALIBRATION_COLUMNS,
        chart=curves(PREDICTED, count=PLAYS, has_diagonal=True),
        part=risk_band,
    ),
    "cues": replace(
        _BESIDE,
        name="cues",
        title="Which plays carry its gap",
        how_to_read="Over all partners. The parts add up to the gap.",
        label=actor,
        columns=CUE_COLUMNS,
        chart=stacks("cue", CUES),
        part=cue,
    ),
}


def _for_people(key: str, **words: Any) -> tuple[str, Figure]:
    figure = replace(FIGURES[key], **words)
    columns = [replace(one, header=one.header.replace("Its ", "Their ")) for one in figure.columns]
    return key, replace(figure, columns=columns)


# In place of those figures, on a card for people.
FOR_PEOPLE = dict(
    [
        _for_people(
            "with_itself",
            title="With each other",
            how_to_read="A gap here is what they read from each other beyond the hints.",
        ),
        _for_people(
            "with_others",
            title="With other players",
            how_to_read="Their own gap is what they read from those partners. The rows add what "
            "the partners read from them.",
        ),
        _for_people(
            "partners", columns=(SCORE_COLUMN, OWN_GAP, _THAT_PARTNERS_GAP, STRIKEOUTS, GAMES)
        ),
        _for_people(
            "signals",
            title="Their hints and discards",
            how_to_read="The signal is how much more often the card that a hint points at is "
            "playable than the hint says. The discard gap is how much less often they discard a "
            "last copy.",
        ),
        _for_people(
            "calibration",
            title=_calibration("Their"),
            how_to_read="Clearly below the diagonal, they know more than the hints say. "
            + how_to_read_dots("plays"),
        ),
        _for_people("cues", title="Which plays carry their gap"),
    ]
)
