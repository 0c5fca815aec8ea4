"""What the report shows, in order."""

from cgap.base.definitions import query_text
from cgap.base.sql import Row
from cgap.reports.charts.lines import ORDERED_COLOURS, dots, paired_dots, stacks
from cgap.reports.charts.squares import curves, matrices
from cgap.reports.figure import Figure, Section
from cgap.reports.pages import PERCENT, PLAIN, POINTS
from cgap.stats import significance

CUES = (
    "focus",
    "just_touched",
    "touched_earlier",
    "newest_untouched",
    "other_untouched",
    "known_safe",
)
_HUMAN_AI = "games of people with agents"
_HUMAN_HUMAN = "games among people whose names are known"
_CHECKED = "select place, figure, printed, ours_as_printed, verdict, reason\nfrom paper_check"
_REPLAYED = "replayed games"


def _movers(row: Row) -> str:
    return {"human": "humans", "agent": "agents"}.get(row["actor_kind"], "unlabelled seats")


def _with_partner(row: Row) -> str:
    return (
        f"{_movers(row)} with {row['partner']}"
        if row["setting"] == "human-ai"
        else f"with {row['partner']}"
    )


def _with_kind_of_partner(row: Row) -> str:
    is_mixed = row["setting"] == "human-ai" and row["n_players"] > 2
    return f"{row['actor']} to {row['partner_kind']}s" if is_mixed else str(row["actor"])


HEADLINE = Figure(
    "The gap in each dataset",
    "Right of zero, plays succeed more often than the hints alone allow.",
    "from gap_and_paper",
    dots(_movers, "gap", "gap", POINTS, reference="published"),
    has_examples=True,
)
LOGISTIC = Figure(
    "Logistic models",
    "A curve near the top left means that failures can be foretold. M1 has the posterior alone. "
    "M2 adds hints on the card, lives, tokens and cards in the deck (the paper does not list its "
    "own terms). M3 adds the partner or pair type. In-sample, on at most 5,000 games a group.",
    query_text("logistic_cells"),
    curves(
        "false_positive_rate",
        "true_positive_rate",
        ("successes flagged", "failures flagged"),
        series="model",
    ),
)

SECTIONS = (
    Section(
        "Who has a gap",
        "The gap belongs to a pair: one side offers, the other takes.",
        [
            Figure(
                "By subject",
                "Pair types among people, people with each agent, and each agent's own "
                "plays. An agent that plays only safe cards sits at exactly zero. In the ladder, "
                "trust in a convention rises from rung 0 to 4, and flawed's partner ignores the "
                "cards, so its true gap is zero.",
                "from gap_by_subject",
                dots("subject", "gap", "gap", POINTS),
                has_examples=True,
            ),
            Figure(
                "By partner",
                "The gap that others reach with each partner. Where the mean posterior "
                "is alike, a difference is the partner's doing, not bolder play.",
                "from gap_by_partner",
                dots(_with_partner, "gap", "gap", POINTS),
                has_examples=True,
            ),
            Figure(
                "Share of the ceiling",
                "The gap cannot exceed the mean posterior. 100% means that no "
                "play failed. Subjects that take almost no risk are left out.",
                "from ceiling_by_subject where mean_p >= 0.01",
                dots("subject", "ceiling_share", "gap over mean posterior", PERCENT),
                PERCENT,
                needs="plays with some risk",
            ),
            Figure(
                "The paper's intervals",
                "People's gap, with the paper's bootstrap from 10,000 resamples. Plays and games "
                "are not independent, so those intervals are too narrow.",
                "from paper_intervals",
                needs="the dataset hanabidata or hanab-live",
            ),
            Figure(
                "Groups that one person dominates",
                "Groups in which one person made over a quarter of "
                "the plays, and their gap without the two busiest. No partner means all partners.",
                "from dominant_players",
                needs="a group of people that one of them dominates",
            ),
        ],
    ),
    Section(
        "Where the gap lies",
        "Conventions matter where the literal hints say least.",
        [
            Figure(
                "By hints on the card",
                "Two hints usually identify a card, which leaves nothing to gain.",
                "from gap_by_hint_count",
                dots(
                    lambda r: f"{_movers(r)}, {r['hint_count']} hints".replace("1 hints", "1 hint"),
                    "gap",
                    "gap",
                    POINTS,
                ),
            ),
            Figure(
                "By partner and hints on the card",
                "People's plays only. Shows at how many hints the agents differ as partners.",
                "from gap_by_partner_and_hint_count\nwhere setting = 'human-ai' and actor_kind = "
                "'human'",
                dots(lambda r: f"{r['partner']}, {r['hint_count']}", "gap", "gap", POINTS),
                needs=_HUMAN_AI,
            ),
            Figure(
                "By lives left",
                "A smaller gap on the last life points to desperate plays.",
                "from gap_by_lives",
                dots(lambda r: f"{_movers(r)}, {r['lives']} left", "gap", "gap", POINTS),
            ),
            Figure(
                "By cue",
                "Each actor's gap, split by what pointed at the played card; the parts add up to "
                "the gap. The focus is the newest card that a hint just given touched first. "
                "Exploratory.",
                "from gap_by_cue",
                stacks("actor", "cue", CUES, "gap_share", "part of the gap", POINTS),
                needs=_REPLAYED,
                has_examples=True,
            ),
            Figure(
                "Calibration",
                "On the diagonal, plays fail as often as the hints predict. Below it, "
                "players know more than the hints say.",
                "from calibration",
                curves("mean_p", "loss_rate", ("predicted to fail", "failed")),
                PERCENT,
            ),
            LOGISTIC,
            Figure(
                "Joint against per-card posterior",
                "What ignoring the rest of the hand would add to the "
                "gap. The rows give both Brier scores (lower is better) and AUCs.",
                "from posterior_comparison",
                dots(_movers, "difference", "per-card minus joint gap", POINTS),
            ),
        ],
    ),
    Section(
        "Agents as partners",
        "An agent can be safe itself and still cost its partner lives.",
        [
            Figure(
                "Player Loss and Partner Loss",
                "How often an actor's own plays fail, and how often those "
                "of its partners do. Self-play has no Partner Loss.",
                "from actor_loss",
                dots("actor", "loss_rate", "plays that fail", PERCENT, series="measure"),
                PERCENT,
            ),
            Figure(
                "Partner Loss with agents and with humans",
                "The paper sets Eger's agents beside rule agents that only share their names. The "
                "dataset eger-agents has the same algorithms on both sides.",
                "from partner_loss_across_settings",
                dots("actor", "loss_rate", "Partner Loss", PERCENT),
                PERCENT,
                needs=_HUMAN_AI,
            ),
            Figure(
                "Full without its reading of hints",
                "Each in self-play. eger-full-literal gives hints as Full does, but takes those "
                "it gets literally. It then plays only safe cards, so the whole gap is the "
                "reading's. The rows have the scores.",
                "from cross_play\nwhere actor = partner and actor in ('eger-full', "
                "'eger-full-literal')",
                dots("actor", "gap", "gap", POINTS),
                needs="the dataset eger-agents",
            ),
            Figure(
                "Cross-play",
                "Rows act and columns partner. Darker is more risk at play time, or a higher "
                "score.",
                "from cross_play",
                matrices(
                    ("mean_p", "mean posterior (%)", PERCENT), ("mean_score", "mean score", PLAIN)
                ),
                needs="games among agents",
            ),
            Figure(
                "What actors know when they play",
                "A high safe share marks an actor that waits for certainty.",
                "from play_time_statistics",
            ),
        ],
    ),
    Section(
        "Hints and discards",
        "The posterior can judge any move. The signal and the discard gap are exploratory, and "
        "not in the paper.",
        [
            Figure(
                "Hint quality",
                "Disambiguation is the share of candidate identities that a hint removes, "
                "over the whole hand (the paper's numbers) or the touched cards (its words). "
                "Playability is the share of touched cards that could be played.",
                "from hint_quality",
                dots("actor", "estimate", "share", PERCENT, series="measure"),
                PERCENT,
                needs=_REPLAYED,
            ),
            Figure(
                "The receiver's next move",
                "What follows each sender's hints.",
                "from hint_responses",
                stacks(
                    "actor",
                    "response",
                    ("successful play", "failed play", "discard", "hint"),
                    "share",
                    "share of hints",
                    PERCENT,
                ),
                PERCENT,
                needs=_REPLAYED,
            ),
            Figure(
                "Hint profiles",
                "The paper expects agents with low playability to cost human partners more lives.",
                "from hint_profile",
                unit=PERCENT,
                needs="replayed games with agents",
            ),
            Figure(
                "What hints offer, and what partners take",
                "The signal is how much more often a hint's focus is playable than the hint's "
                "content says. A signal beside a gap of zero is an offer that nobody takes.",
                "from signal_and_uptake",
                paired_dots(
                    _with_kind_of_partner,
                    "signal or gap",
                    its_signal=("signal", "signal_"),
                    gap_of_its_partners=("partners_gap", ""),
                ),
                needs=_REPLAYED,
            ),
            Figure(
                "Simulated signal and human gap",
                "Each agent's signal in games among agents, beside the gap that people reached "
                "with it. Three points prove little: they fall in the same order by chance one "
                "time in six.",
                "from simulated_signal_and_human_gap",
                paired_dots(
                    "actor",
                    "signal or gap",
                    simulated_signal=("signal", "signal_"),
                    gap_of_people_with_it=("partners_gap", ""),
                ),
                needs="an agent that played both with people and with agents",
            ),
            Figure(
                "The discard gap",
                "Right of zero, discards hit the last needed copy of a card less often than "
                "the hints alone predict. That is what conventions for saving cards look like.",
                "from discard_gap_by_actor",
                dots("actor", "gap", "discard gap", POINTS),
                needs=_REPLAYED,
            ),
            Figure(
                "The discard gap by partner",
                "The same, by who was there to warn.",
                "from discard_gap_by_partner",
                dots(_with_partner, "gap", "discard gap", POINTS),
                needs=_REPLAYED,
            ),
        ],
    ),
    Section(
        "Failures",
        "How lives are lost, and what follows.",
        [
            Figure(
                "Failure categories",
                "Desperate: on the last life. Blind: no hint, posterior over 0.5. With a hint, a "
                "convention failure is over 0.5, a misread from 0.1, and a calculated risk from "
                "0.01. In brackets, the number of losses.",
                "from failure_categories",
                stacks(
                    lambda r: f"{r['subject']} ({r['n_all_losses']:,})".replace(
                        "humans with", "with"
                    ),
                    "category",
                    (
                        "convention failure",
                        "misread hint",
                        "calculated risk",
                        "desperate",
                        "blind",
                        "other",
                    ),
                    "share",
                    "share of losses",
                    PERCENT,
                ),
                PERCENT,
                needs="failed plays",
            ),
            Figure(
                "After a loss",
                "A person's gap in the five turns after a loss, minus that in the five before. "
                "Unpaired gives the paper's numbers; paired follows its words.",
                "from cascade_after_loss",
                dots(
                    lambda r: f"with {r['partner']}",
                    "gap_change",
                    "change in the gap",
                    POINTS,
                    series="reading",
                ),
                needs="failed plays by people",
            ),
        ],
    ),
    Section(
        "People",
        "Skill, taste and learning.",
        [
            Figure(
                "By skill",
                "Experts average 22 points or more, and beginners under 15. Skill comes from the "
                "same games as the gap, so part of any slope is built in.",
                "from gap_by_pair_type",
                dots("pair_type", "gap", "gap", POINTS),
                needs=_HUMAN_HUMAN,
            ),
            Figure(
                "Within participants",
                "The same person's gap with one agent minus that with another, so that who "
                "chose which agent cannot explain it. The rows have sign and Wilcoxon tests.",
                "from participant_contrasts",
                dots(
                    lambda r: f"{r['partner']} − {r['other_partner']}".replace("eger-", ""),
                    "gap_difference",
                    "difference in the gap",
                    POINTS,
                    series=lambda r: f"{r['min_games']}+ games with each",
                ),
                compute=significance.participant_tests,
                needs="people who played with two agents",
            ),
            Figure(
                "Ratings of the agent",
                "People's gap in the game after which they rated their agent, from 1 (low) to 5.",
                "from gap_by_rating",
                dots(lambda r: f"{r['question']} {r['rating']}", "gap", "gap", POINTS),
                needs="surveys",
            ),
            Figure(
                "Rating against gap",
                "Kendall's tau over rated games. It pools the agents, which differ in both.",
                "from rated_games",
                compute=significance.rating_tests,
                needs="surveys",
            ),
            Figure(
                "Convention learning",
                "The change in a person's gap per game, as a fraction, from a hierarchical "
                "model. Trust it only with an R-hat near 1 and few divergences.",
                "from learning_fits",
                unit=None,
                needs="a fit by the command cgap learn",
            ),
        ],
    ),
    Section(
        "Scores",
        "Scores depend on who is in a dataset and on how a strike-out counts. The gap depends on "
        "neither rule.",
        [
            Figure(
                "Mean score",
                "Strict scoring gives a strike-out 0; lenient scoring keeps its stacks. "
                "Among agents, a game counts under its first mover.",
                "from score_by_team\nwhere measure in ('strict', 'lenient', 'when surviving')",
                dots("team", "estimate", "points", PLAIN, series="measure"),
                PLAIN,
                needs="completed games",
            ),
            Figure(
                "Strike-outs",
                "The share of games that lose their third life.",
                "from score_by_team where measure = 'strike-out rate'",
                dots("team", "estimate", "games", PERCENT),
                PERCENT,
                needs="completed games",
            ),
            Figure(
                "Scores of whole datasets",
                "All teams together. The strike-out rate is a fraction.",
                "from score_summary",
                unit=PLAIN,
                needs="completed games",
                is_folded=True,
            ),
            Figure(
                "Distribution of scores",
                "A block at 0 that lenient scoring spreads out comes from the rule, not from the "
                "teams.",
                "select dataset, n_players, variant, setting, scoring,\n"
                "    case when band_top > 20 then '21+' else score_band end as band,\n"
                "    sum(n_games)::bigint as n_games, sum(share) as share\nfrom "
                "score_distribution\ngroup by all\norder by all",
                stacks(
                    "scoring",
                    "band",
                    ("0", "1–5", "6–10", "11–15", "16–20", "21+"),
                    "share",
                    "share of games",
                    PERCENT,
                    ORDERED_COLOURS,
                ),
                PERCENT,
                needs="completed games",
            ),
            Figure(
                "Distribution by team",
                "Shares are of all the dataset's games.",
                "from score_distribution",
                needs="completed games",
                is_folded=True,
            ),
        ],
    ),
    Section(
        "Significance tests",
        "The paper's tests. Only the first respects that plays come in games and from people.",
        [
            Figure(
                "Partners, with clustered errors",
                "The difference in people's loss rate between two agents. z player is one "
                "regression, clustered on people; the paper's z treats the two arms as different "
                "people. For a study of your own, cite cgap compare.",
                query_text("partner_cells"),
                compute=significance.partner_tests,
                needs=_HUMAN_AI,
            ),
            Figure(
                "Any difference",
                "ANOVA, Welch's ANOVA and, for rates, chi-squared. For 2 to 12 subjects.",
                "from group_moments",
                unit=PLAIN,
                compute=significance.omnibus_tests,
                needs="subjects to compare",
                is_folded=True,
            ),
            Figure(
                "Pairs",
                "Welch's t, the two-proportion z with separate and pooled errors, and Tukey's p, "
                "which allows for the number of pairs.",
                "from group_moments",
                unit=PLAIN,
                compute=significance.pairwise_tests,
                needs="subjects to compare",
                is_folded=True,
            ),
        ],
    ),
    Section(
        "The paper, checked",
        "Each published figure beside the one measured here.",
        [
            Figure(
                "Verdicts",
                "A match holds to the printed digits. Within noise is for figures that are "
                "simulated or resampled.",
                "from (select dataset, verdict from paper_check)\n"
                "pivot (count(*) for verdict in ('match', 'within_noise', 'explained', 'differs', "
                "'no_data'))\n"
                "order by match desc, dataset",
                unit=None,
            ),
            Figure(
                "Figures that need a word",
                "Those that neither match nor are within noise.",
                f"{_CHECKED}\nwhere verdict in ('explained', 'differs')",
                unit=None,
                needs="such a figure",
            ),
            Figure(
                "Every published figure",
                "In the paper's order.",
                _CHECKED,
                unit=None,
                is_folded=True,
                most_rows=1000,
            ),
            Figure(
                "Where words and numbers differ",
                "Each computed both ways. Rates and gaps are fractions here.",
                "from paper_readings",
                unit=None,
                needs="the dataset hanabidata or ah2ac2",
            ),
        ],
    ),
    Section(
        "The data",
        "What was loaded, and what the figures leave out.",
        [
            Figure(
                "Datasets",
                "Truncated games stay in the tables and out of the figures.",
                "from datasets",
                needs="a dataset",
            ),
            Figure(
                "The bot screen",
                "What each step removes. A known bot removes its whole game; the other steps "
                "remove one account's moves. The timing step needs fetched histories.",
                "from bot_screen_funnel",
                needs="screened games of people",
            ),
        ],
    ),
)
