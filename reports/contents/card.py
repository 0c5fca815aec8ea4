"""What an actor's card shows."""

from collections.abc import Sequence
from dataclasses import replace

from cgap.base.sql import Row
from cgap.base.words import count
from cgap.reports.charts.rows import dots, stacks
from cgap.reports.charts.squares import curves
from cgap.reports.contents import findings, shared_gap
from cgap.reports.contents.columns import (
    CALIBRATION_COLUMNS,
    CUE_COLUMNS,
    CUES,
    GAMES,
    PREDICTED,
    actor,
    cue,
    risk_band,
)
from cgap.reports.contents.proxy import PREDICTION
from cgap.reports.figure import Figure
from cgap.reports.lines import Column
from cgap.reports.names import Names, in_words, unusual
from cgap.reports.numbers import PERCENT, POINTS, SCORE

SCORE_COLUMN = Column("mean_score", "Score", SCORE, "score_")
OWN_GAP = Column("gap", "Its own gap", POINTS, "")
PARTNERS_GAP = Column("partners_gap", "Its partners' gap", POINTS, "partners_", kind="partner_kind")
CEILING = Column("ceiling_share", "Share of the ceiling", PERCENT)
STRIKEOUTS = Column("strikeout_rate", "Strike-outs", PERCENT)
_MORE = (Column("mean_score_lenient", "Lenient score", SCORE), STRIKEOUTS)


def cut_short_notices(summary: Sequence[Row]) -> list[str]:
    return [
        f"{row['company']}, {row['n_truncated']:,} of "
        f"{count(row['n_games'] + row['n_truncated'], 'game')} did not finish. The gaps cover "
        "their moves. The scores leave them out, and so may be biased."
        for row in summary
        if row["n_truncated"]
    ]


def _table(_names: Names, row: Row) -> str:
    return ", ".join(unusual(row))


def _entrant(row: Row) -> str:
    is_study = row["dataset"] == "hanabidata" and not row["is_own"]
    return actor(row) + " in HanabiData" * is_study


def _partner(row: Row) -> str:
    return "itself" if row["partner"] == row["actor"] else in_words(row["partner"])


_BESIDE = Figure("", "", "", "", _entrant, (), dots, heading=_table)
SUMMARY = replace(
    _BESIDE,
    label=lambda row: row["company"],
    columns=(replace(PARTNERS_GAP, kind="actor_kind"), OWN_GAP, SCORE_COLUMN, GAMES),
    heading=lambda *_: "",
)
# By the key of their rows in the card's numbers.
FIGURES = {
    "prediction": PREDICTION,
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
            replace(PARTNERS_GAP, header="That partner's gap"),
            STRIKEOUTS,
            GAMES,
        ),
    ),
    "with_people": replace(
        _BESIDE,
        name="with-people",
        title="With people",
        how_to_read="People's gap with it says how well they can read its hints.",
        columns=(SCORE_COLUMN, replace(PARTNERS_GAP, header="People's gap"), *_MORE, GAMES),
    ),
    "with_itself": replace(
        _BESIDE,
        name="with-itself",
        title="With itself",
        how_to_read="A gap here is a convention that it shares with its own copy.",
        columns=(SCORE_COLUMN, OWN_GAP, CEILING, *_MORE, GAMES),
    ),
    "with_others": replace(
        _BESIDE,
        name="with-others",
        title="With other agents",
        how_to_read="Its own gap is what it reads from strangers. Theirs is what they read from "
        "it.",
        columns=(OWN_GAP, PARTNERS_GAP, replace(SCORE_COLUMN, interval=None), *_MORE),
    ),
    "partners": replace(
        _BESIDE,
        name="with-each-partner",
        title="With each partner",
        how_to_read="A gap belongs to a pair: one side offers, and the other takes.",
        label=_partner,
        columns=(
            OWN_GAP,
            replace(PARTNERS_GAP, header="That partner's gap"),
            replace(SCORE_COLUMN, interval=None),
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
        title=lambda *shown: findings.calibration(*shown).replace("The plays", "Its plays"),
        how_to_read="Below the diagonal, it knows more than the hints say.",
        label=lambda _: "",
        columns=CALIBRATION_COLUMNS,
        chart=curves(PREDICTED, has_diagonal=True),
        part=risk_band,
    ),
    "cues": replace(
        _BESIDE,
        name="cues",
        title="Which plays carry its gap",
        how_to_read="Over all its games. The parts add up to the gap.",
        label=actor,
        columns=CUE_COLUMNS,
        chart=stacks("cue", CUES),
        part=cue,
    ),
}
