"""What cgap can measure. Each measure is declared here, once, with its own words.

The choices and help of `--measure`, the columns and notes of `gap` and `compare`, and the labels of
their charts and tables all follow from `MEASURES`. The command line imports this file as it starts,
so it must import nothing slow.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from cgap.base.errors import CgapError


class Quantity(NamedTuple):
    # Its value in one row, as a SQL expression.
    sql: str
    # What its mean is called: as a column of a result, and in a table or chart.
    column: str
    header: str


@dataclass(frozen=True, kw_only=True)
class Measure:
    """A mean over rows: of predicted minus observed, which is a gap, or else of observed alone."""

    # The value of `--measure` that selects it.
    name: str
    # Its name in a sentence, as in "the hint signal is 5 points".
    title: str
    # What one row is. Its plural adds an s.
    noun: str
    # The query in sql/queries/selection/ that has the rows. They gain the columns of `games`.
    rows: str
    # A SQL condition on the rows that count. Those whose value is NULL never do.
    where: str = "true"
    predicted: Quantity | None = None
    observed: Quantity
    # The column over which `compare` splits a difference, unless the user names another.
    strata: str
    # What a positive gap means, for a figure's caption.
    how_to_read: str = ""
    # The value belongs to a whole game, and counts once however many of its seats are chosen.
    is_per_game: bool = False
    # For such a value: SQL for the least and the most that it could be, had the game finished.
    bounds: tuple[str, str] | None = None

    @property
    def value(self) -> str:
        """The SQL expression whose mean is the estimate."""
        if self.predicted:
            return f"gap_of(({self.predicted.sql}), ({self.observed.sql}))"
        return f"({self.observed.sql})::double"

    @property
    def estimate_column(self) -> str:
        return "gap" if self.predicted else self.observed.column

    @property
    def plural(self) -> str:
        return f"{self.noun}s"

    @property
    def count_column(self) -> str:
        return f"n_{self.plural.replace(' ', '_')}"


PLAY = Measure(
    name="play",
    title="gap",
    noun="play",
    rows="play_rows",
    predicted=Quantity("p_loss", "mean_p", "Predicted to fail"),
    observed=Quantity("is_loss", "loss_rate", "Failed"),
    strata="hint_count",
    how_to_read="Right of zero, plays succeed more often than the hints alone allow.",
)
DISCARD = Measure(
    name="discard",
    title="discard gap",
    noun="discard",
    rows="discard_rows",
    predicted=Quantity("p_critical", "mean_p", "Predicted critical"),
    observed=Quantity("is_critical", "critical_rate", "Were critical"),
    strata="n_hints",
    how_to_read="Right of zero, discards hit the last needed copy of a card less often than the "
    "hints alone predict.",
)
HINT = Measure(
    name="hint",
    title="hint signal",
    noun="hint",
    rows="hint_rows",
    where="focus_slot is not null",
    predicted=Quantity("p_focus_unplayable", "mean_p", "Predicted unplayable"),
    observed=Quantity("is_focus_unplayable", "unplayable_rate", "Were unplayable"),
    strata="n_touched",
    how_to_read="Right of zero, a hint's focus is playable more often than its content says.",
)
SCORE = Measure(
    name="score",
    title="strict score",
    noun="game",
    rows="seat_rows",
    observed=Quantity("score", "score", "Score"),
    strata="end_reason",
    is_per_game=True,
    bounds=(
        "score_bound(end_reason, score, variant, -1)",
        "score_bound(end_reason, score, variant, 1)",
    ),
)
LENIENT_SCORE = replace(
    SCORE,
    name="lenient_score",
    title="lenient score",
    observed=Quantity("score_lenient", "lenient_score", "Lenient score"),
    # Cards on the stacks are never lost.
    bounds=("score_lenient", "score_bound(end_reason, score_lenient, variant, 1)"),
)
MEASURES = {measure.name: measure for measure in (PLAY, DISCARD, HINT, SCORE, LENIENT_SCORE)}


def measure_named(name: str) -> Measure:
    if name not in MEASURES:
        raise CgapError(f"--measure is one of {', '.join(MEASURES)}, not {name!r}")
    return MEASURES[name]
