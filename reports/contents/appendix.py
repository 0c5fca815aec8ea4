"""The report's tables: the rest of the views, and the check against the paper."""

from collections.abc import Callable
from operator import itemgetter

from cgap.base.sql import Row
from cgap.reports.contents.columns import (
    DISCARD_COLUMNS,
    FAILED,
    GAMES,
    GAP_COLUMNS,
    HINTS,
    PLAYS,
    PREDICTED,
    actor,
    hints_on_card,
    movers,
    with_partner,
)
from cgap.reports.figure import CUT_SHORT, Figure, anchor_of
from cgap.reports.lines import Column
from cgap.reports.names import in_words
from cgap.reports.numbers import P_VALUE, PERCENT, PLAIN, POINTS, TEXT

_SHARE = Column("share", "Share", PERCENT, "")
_LOSS = Column("loss_rate", "Failed", PERCENT, "")
_VERDICTS = {
    "match": "matches",
    "within_noise": "within noise",
    "explained": "differs for a known reason",
    "differs": "differs",
    "no_data": "needs more data, or cgap learn",
}
_MEASURES = {
    "disambiguation": "disambiguation of the hand",
    "disambiguation_touched": "disambiguation of the touched cards",
    "playability": "playability",
}
_RATED = {"intention": "seemed intentional", "like": "was liked", "skill": "seemed skilful"}


def _table(
    title: str,
    how_to_read: str,
    view: str,
    label: Callable[[Row], str],
    *columns: Column,
    where: str = "",
) -> Figure:
    code = f"from {view}\nwhere {{chosen}}" + f" and {where}" * bool(where)
    return Figure(anchor_of(title), title, how_to_read, code, label, columns)


def _joined(*names: str) -> Callable[[Row], str]:
    return lambda row: ", ".join(in_words(str(row[name])) for name in names if row[name])


def _tests(
    title: str,
    how_to_read: str,
    analysis: str,
    *columns: Column,
    label: Callable[[Row], str] = itemgetter("subject"),
) -> Figure:
    quantities = ", ".join(f"'{column.name}'" for column in columns)
    code = (
        f"from (from paper_measurements where {{chosen}} and analysis = '{analysis}')\n"
        f"pivot (any_value(value) for quantity in ({quantities}))\norder by all"
    )
    name = analysis.replace("_", "-")
    return Figure(name, title, how_to_read, code, label, columns)


GAPS = (
    _table(
        "Share of the largest possible gap",
        "The gap cannot exceed the predicted failure rate; 100% means that no play failed. "
        "Subjects that take almost no risk are left out.",
        "ceiling_by_subject", _joined("subject"),
        Column("ceiling_share", "Share", PERCENT, ""), PREDICTED, PLAYS,
        where="mean_p >= 0.01",
    ),
    _table(
        "Gap by partner", "The gap that others reach with each partner.",
        "gap_by_partner", with_partner, *GAP_COLUMNS,
    ),
    _table(
        "Gap by partner and hints on the card", "People's gap with each agent, split by hints.",
        "gap_by_partner_and_hint_count", lambda r: f"{with_partner(r)}, {hints_on_card(r)}",
        *GAP_COLUMNS, where="setting = 'human-ai' and actor_kind = 'human'",
    ),
    _table(
        "Gap by lives left",
        "Weaker teams reach the last life more often, so a difference need not be its effect.",
        "gap_by_lives",
        lambda r: f"{movers(r)}, {r['lives']} {'life' if r['lives'] == 1 else 'lives'} left",
        *GAP_COLUMNS,
    ),
    _table(
        "Groups that one person dominates",
        "One person made over a quarter of these plays.",
        "dominant_players", lambda r: with_partner(r) if r["partner"] else "people",
        Column("gap", "Gap", POINTS),
        Column("gap_without_top_two", "Without the busiest two", POINTS),
        Column("top_two_share", "Their share", PERCENT), Column("n_people", "People"),
    ),
    _table(
        "The whole hand against the card alone",
        "What the gap would gain if the hints on the rest of the hand were ignored.",
        "posterior_comparison", movers,
        Column("difference", "Added gap", POINTS, ""),
        Column("changed_share", "Plays changed", PERCENT),
        Column("auc", "AUC"), Column("auc_per_card", "AUC, card alone"),
    ),
)  # fmt: skip
PLAYERS = (
    Figure(
        "replies",
        "What the next player does after each kind of move",
        "A row is the actor's move, and a column the next player's. Each row adds up to 100%. Rows "
        "can differ because a move is answered, or because it changes the tokens left.",
        "from move_replies\nwhere {chosen}",
        lambda row: f"{row['move']}, then {row['reply']}",
        (Column("share", "Share of replies", PERCENT), Column("n", "Replies")),
        matrix=("move", "reply"),
        heading=lambda names, row: f"{names.group(row)}: {actor(row)}",
    ),
    Figure(
        "hint-habits",
        "How readily each actor hints, and what it knows of the cards that it plays",
        "The rate is over its turns with a token. The shares are of its plays, by what hints had "
        "settled about the card, directly or by elimination.",
        "from hint_habits\nwhere {chosen}",
        actor,
        (
            Column("hint_rate", "Hints when it can", PERCENT, ""),
            Column("mean_hints", "Hints on a played card"),
            Column("told_both_share", "Knew colour and rank", PERCENT),
            Column("told_colour_share", "Colour only", PERCENT),
            Column("told_rank_share", "Rank only", PERCENT),
            Column("told_neither_share", "Neither", PERCENT),
            PLAYS,
        ),
    ),
    _table(
        "Player Loss and Partner Loss",
        "How often an actor's own plays fail, and how often those of its partners do.",
        "actor_loss", _joined("actor", "measure"), _LOSS, PLAYS,
    ),
    _table(
        "What actors know when they play", "A high safe share marks one that waits for certainty.",
        "play_time_statistics", actor,
        Column("safe_share", "Safe", PERCENT), Column("risky_share", "Risk over half", PERCENT),
        Column("mean_hints", "Hints on the card"), FAILED, PLAYS,
    ),
    _table(
        "Hint quality",
        "Disambiguation is the share of candidates that a hint removes, over the whole hand or the "
        "touched cards. Playability is the share of touched cards that could be played.",
        "hint_quality", lambda r: f"{actor(r)}, {_MEASURES[r['measure']]}",
        Column("estimate", "Share", PERCENT, ""),
    ),
    _table(
        "The receiver's next move", "What follows each sender's hints.",
        "hint_responses", _joined("actor", "response"), _SHARE, HINTS,
    ),
    _table(
        "Discard gap by partner", "The discard gap that others reach with each partner.",
        "discard_gap_by_partner", with_partner, *DISCARD_COLUMNS,
    ),
    _table(
        "How lives are lost",
        "Desperate: on the last life. Blind: no hint, and a risk over 50%. With a hint, a "
        "convention failure has a risk over 50%, a misread from 10%, and a calculated risk from "
        "1%.",
        "failure_categories", _joined("subject", "category"), _SHARE, Column("n_losses", "Losses"),
        where="n_losses > 0",
    ),
    _table(
        "After a loss",
        "A person's gap in the five turns after a loss, minus that in the five before. Paired "
        "takes each loss by itself; unpaired is a difference of two means.",
        "cascade_after_loss", lambda r: f"{with_partner(r)}, {r['reading']}",
        Column("gap_change", "Change in the gap", POINTS, ""), Column("n_losses", "Losses"),
    ),
    _table(
        "Gap by skill",
        "Experts average 22 points or more, and beginners under 15. Skill comes from the same "
        "games as the gap, so part of any slope is built in.",
        "gap_by_pair_type", _joined("pair_type"), *GAP_COLUMNS,
    ),
    _table(
        "The same people with two agents", "Each person counts once, in a paired t interval.",
        "participant_contrasts",
        lambda r: f"{r['partner']} minus {r['other_partner']}, {r['min_games']}+ games with each",
        Column("gap_difference", "Difference in the gap", POINTS, ""), Column("n_people", "People"),
    ),
    _table(
        "Ratings of the agent", "People's gap in the game after which they rated it.",
        "gap_by_rating", lambda r: f"{_RATED[r['question']]}: {r['rating']} of 5", *GAP_COLUMNS,
    ),
    _table(
        "Convention learning",
        "The change in a person's gap per game, as a fraction, with its 95% density interval. "
        "Trust it only with an R-hat near 1 and few divergences.",
        "learning_fits", lambda r: f"with {in_words(r['partner'])}",
        Column("slope", "Slope"), Column("hdi_low", "From"), Column("hdi_high", "To"),
        Column("r_hat", "R-hat"), Column("n_divergences", "Divergent"),
    ),
    Figure(
        "distribution-of-scores", "Distribution of scores",
        "Strict scoring gives a strike-out 0; lenient scoring keeps its stacks.",
        "select columns(of_games(grain())), scoring, band_top, score_band,\n"
        "    sum(n_games)::bigint as n_games, sum(share) as share\n"
        "from score_distribution where {chosen}\ngroup by all\norder by all",
        lambda r: f"{r['scoring']} score {r['score_band']}",
        (Column("share", "Share", PERCENT), GAMES),
    ),
)  # fmt: skip
DATA = (
    _table(
        "Games",
        "Games that do not count stay in the tables, and out of the figures. One that was cut "
        "short counts towards gaps, and has no score.",
        "game_counts", lambda _: "games",
        Column("n_counted", "Counted"), CUT_SHORT,
        Column("n_screened", "Screened out"), Column("n_rejects", "Rejected"),
    ),
    _table(
        "The bot screen",
        "A known bot removes its whole game; the other steps remove one account's moves.",
        "bot_screen_funnel", _joined("step"),
        Column("n_plays_removed", "Plays removed"), Column("n_games_affected", "Games affected"),
        Column("n_plays_left", "Plays left"), where="n_plays_removed > 0",
    ),
)  # fmt: skip
PAPER = (
    Figure(
        "verdicts", "Verdicts",
        "A match holds to the printed digits. Within noise is for simulated or resampled figures. "
        "The paper calls a play's risk its posterior, and counts finished games only. Its "
        "figures on datasets that are not loaded are in the view paper_check, and not here.",
        "select dataset, verdict, count(*) as n from paper_check\n"
        "where {chosen}\ngroup by all\norder by all",
        lambda row: _VERDICTS[row["verdict"]], (Column("n", "Figures"),),
    ),
    _table(
        "Figures that differ from the paper's",
        "Those that neither match nor are within noise, with the reason where it is known.",
        "paper_check", _joined("place", "figure"),
        Column("printed", "Paper"), Column("ours_as_printed", "Here"),
        Column("reason", "Why", TEXT),
        where="verdict in ('explained', 'differs')",
    ),
    _table(
        "Where words and numbers differ", "Each computed both ways. Rates and gaps are fractions.",
        "paper_readings", _joined("topic", "subject"),
        Column("as_published", "As published"), Column("other_way", "Other way"),
        Column("other_reading", "Which is", TEXT),
    ),
    _table(
        "The paper's intervals",
        "Its bootstrap. Plays and games are not independent, so those intervals are too narrow.",
        "paper_intervals", lambda r: f"over {r['unit']}",
        Column("gap", "Gap", POINTS, ""), Column("n_clusters", "Units"),
    ),
    _table(
        "Partner Loss with agents and with people",
        "The paper sets Eger's agents beside rule agents that only share their names.",
        "partner_loss_across_settings", _joined("actor", "pairing"), _LOSS, PLAYS,
        where="starts_with(agent, 'eger-')\n"
        "    and dataset in ('hanabidata', 'rule-agents', 'eger-agents')",
    ),
    _table(
        "Simulated signal and people's gap",
        "Three agents prove little: they fall in the same order by chance one time in six.",
        "simulated_signal_and_human_gap", actor,
        Column("signal", "Signal among agents", POINTS, "signal_"),
        Column("partners_gap", "People's gap with it", POINTS, ""),
        where="{chosen simulated_dataset} and dataset = 'hanabidata'",
    ),
    _tests(
        "Logistic models",
        "M1 predicts a failure from the play's risk alone. M2 adds hints, lives, tokens and the "
        "deck, and M3 the partner. In-sample.",
        "logistic_models",
        Column("auc", "AUC"), Column("pseudo_r2", "Pseudo-R²"),
        Column("beta_posterior", "Coefficient"),
    ),
    _tests(
        "Partners, with clustered errors",
        "The difference in people's loss rate between two agents.",
        "partner_tests",
        Column("loss_difference", "Difference", POINTS), Column("z_game", "z, games"),
        Column("z_separate_arms", "z, the paper's"), Column("z_player", "z, people"),
        label=lambda row: " minus ".join(row["subject"].split()),
    ),
    _tests(
        "Any difference", "These take plays and games to be independent, as the paper does.",
        "omnibus_tests",
        Column("f", "F"), Column("p_anova", "p", P_VALUE), Column("eta_squared", "η²"),
        Column("chi_squared", "χ²", PLAIN),
    ),
    Figure(
        "every-published-figure", "Every figure that was checked", "In the paper's order.",
        "from paper_check\nwhere {chosen} and verdict != 'no_data'",
        _joined("place", "figure"),
        (Column("printed", "Paper"), Column("ours_as_printed", "Here"),
         Column("verdict", "Verdict", TEXT, words=_VERDICTS)),
        most_listed=1000,
    ),
)  # fmt: skip
