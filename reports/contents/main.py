"""The report's numbered figures."""

from collections.abc import Sequence
from dataclasses import replace

from cgap.base.measures import DISCARD
from cgap.base.sql import Row
from cgap.reports.charts.rows import dots, stacks
from cgap.reports.charts.squares import curves
from cgap.reports.contents import findings
from cgap.reports.contents.columns import (
    CALIBRATION_COLUMNS,
    CUE_COLUMNS,
    CUES,
    DISCARD_COLUMNS,
    GAMES,
    GAP_COLUMNS,
    HINTS,
    PLAYS,
    PREDICTED,
    actor,
    cue,
    hints_on_card,
    how_to_read_dots,
    movers,
    risk_band,
)
from cgap.reports.examples import ExampleRule, largest_of_each_label, same
from cgap.reports.figure import Figure
from cgap.reports.lines import Column, Line
from cgap.reports.names import in_words
from cgap.reports.numbers import PERCENT, POINTS, SCORE


def _focus_and_largest(lines: Sequence[Line], column: Column) -> list[Line]:
    """For each actor, its plays of a hint's focus and the kind that has most of its gap."""
    largest = largest_of_each_label(lambda row: abs(row[column.name]))(lines, column)
    return [line for line in lines if line in largest or line.row["cue"] == "focus"]


def _sender(row: Row) -> str:
    is_mixed = row["setting"] == "human-ai" and row["n_players"] > 2
    return f"{actor(row)} to {in_words(row['partner_kind'])}" if is_mixed else actor(row)


WHO = (
    Figure(
        "partners",
        findings.spread("People's gap", ""),
        "A gap also grows with bolder play, which shows in the rows as a higher predicted failure "
        "rate. The command cgap compare tests whether two gaps differ.",
        "from gap_by_partner\nwhere {chosen} and setting = 'human-ai' and actor_kind = 'human'",
        lambda row: f"with {in_words(row['partner'])}",
        GAP_COLUMNS,
        dots,
        examples=ExampleRule(values=same("partner")),
    ),
    Figure(
        "agents",
        findings.spread("The agents' own gap"),
        "An agent that plays only cards that it is sure of has a gap of exactly zero.",
        "from gap_by_actor where {chosen} and actor_kind = 'agent'",
        actor,
        GAP_COLUMNS,
        dots,
        examples=ExampleRule(values=same("actor")),
    ),
)
WHERE = (
    Figure(
        "calibration",
        findings.calibration,
        "On the diagonal, plays fail as often as the hints predict. Clearly below it, the players "
        f"know more than the hints say. {how_to_read_dots('plays')}",
        "from calibration where {chosen}",
        movers,
        CALIBRATION_COLUMNS,
        curves(PREDICTED, count=PLAYS, has_diagonal=True),
        part=risk_band,
        most_drawn=6,
        examples=ExampleRule(
            values=same("p_bin"),
            rank=largest_of_each_label(lambda row: row["n_plays"] * (0 < row["p_bin"] < 0.9)),
            most=3,
        ),
    ),
    Figure(
        "hints-on-the-card",
        findings.hint_count,
        "A card that hints have identified leaves nothing to gain.",
        "from gap_by_hint_count\n"
        "where {chosen} and (setting != 'human-ai' or actor_kind = 'human')",
        hints_on_card,
        GAP_COLUMNS,
        dots,
        examples=ExampleRule(values=same("hint_count")),
    ),
    Figure(
        "cues",
        findings.cue,
        "Each gap, split by what pointed at the played card. A hint's focus is the newest card "
        "that it touches for the first time. The parts add up to the gap. Actors whose parts are "
        "all under 0.1 points are left out.",
        "from gap_by_cue where {chosen}\n"
        "qualify max(abs(gap_share)) over (partition by dataset, actor) >= 0.001\n"
        "order by all",
        actor,
        CUE_COLUMNS,
        stacks("cue", CUES),
        part=cue,
        examples=ExampleRule(values=same("actor", "cue"), rank=_focus_and_largest),
    ),
)
SIGNALS = (
    Figure(
        "signal",
        findings.uptake,
        "The signal is how much more often a hint's focus is playable than the hint's content "
        "says. A signal beside a gap of zero is an offer that nobody takes.",
        "from signal_and_uptake where {chosen}",
        _sender,
        (
            Column("signal", "Signal of its hints", POINTS, "signal_"),
            Column("partners_gap", "Gap of its partners", POINTS, "", kind="partner_kind"),
            HINTS,
        ),
        dots,
        examples=ExampleRule("hint", same("actor", "partner_kind")),
    ),
    Figure(
        "discards",
        findings.spread(f"The {DISCARD.title}"),
        f"{DISCARD.how_to_read} A convention for saving cards has that effect.",
        "from discard_gap_by_actor where {chosen}",
        actor,
        DISCARD_COLUMNS,
        dots,
        examples=ExampleRule("discard", same("actor"), most=4),
    ),
)
SCORES = (
    Figure(
        "scores",
        findings.spread("The score"),
        "A game that loses its third life is a strike-out, and scores 0; the lenient score keeps "
        "its stacks. All of these belong to the team, whoever lost the lives.",
        "from team_results where {chosen}",
        lambda row: in_words(row["team"]),
        (
            Column("mean_score", "Score", SCORE, "score_"),
            Column("strikeout_rate", "Strike-outs", PERCENT, ""),
            Column("mean_score_lenient", "Lenient score", SCORE),
            GAMES,
        ),
        dots,
        examples=ExampleRule("game", same("team"), most=4),
    ),
    Figure(
        "cross-play",
        findings.cross_play,
        "A pair's score is over its games in either seating. The diagonal is self-play.",
        """with mixing as (
    from cross_play where {chosen} and n_players = 2
    qualify count(distinct partner) over (partition by dataset, variant, hand_size, actor) > 1
)
from mixing
qualify count(distinct actor) over (partition by dataset, variant, hand_size) > 1
order by all""",
        lambda row: f"{row['actor']} with {row['partner']}",
        (Column("mean_score", "Score", SCORE, "score_"), Column("gap", "Gap", POINTS, ""), GAMES),
        matrix=("actor", "partner"),
        topic="cross-play",
        examples=ExampleRule("game", same("actor", "partner"), most=2),
    ),
)
CONTROL = replace(
    WHO[1],
    name="controls",
    title=findings.spread("In agents built to have a known gap, it"),
    how_to_read="Each rung of the ladder trusts one convention more than the last, so its gap must "
    "rise. The partner of flawed never looks at the cards, so flawed's true gap is zero.",
)

SECTIONS = {
    "Who has a gap": WHO,
    "Where it lies": WHERE,
    "What hints and discards tell": SIGNALS,
    "Scores": SCORES,
}
