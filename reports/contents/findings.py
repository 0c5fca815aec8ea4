"""Titles that state what a figure's own rows show."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from cgap.analysis.naming import questions_in, unusual
from cgap.analysis.shared_gap import SMALL_GAP
from cgap.base.margins import ROUNDING, is_clearly_above
from cgap.base.sql import Row
from cgap.base.words import count, listing
from cgap.reports.contents.columns import CUES, GAP, hints_on_card
from cgap.reports.lines import Column, Line
from cgap.reports.names import MISSING, mark_of
from cgap.reports.numbers import PERCENT, POINTS, SCORE, number

TitleWriter = Callable[[Sequence[Line], Sequence[Column]], str]


def _value(line: Line, column: Column, among: Sequence[Line] = ()) -> str:
    """With the decimals that it has in a chart of the lines `among`."""
    return column.texts(line.row, column.decimals(one.row for one in among or [line]))[0]


def table_of(line: Line) -> str:
    """What about its games is not the standard game for two."""
    parts = unusual(line.row) if "dataset" in line.row else []
    return f" ({', '.join(parts)})" if parts else ""


def _where(line: Line, lines: Sequence[Line]) -> str:
    """Its label, and its group too if that is needed to find it."""
    is_alone = sum(other.label == line.label for other in lines) == 1
    return line.label + table_of(line) if is_alone else f"{line.label} in {line.heading}"


def _leading(lines: Sequence[Line]) -> list[Line]:
    """The first group's first kind of actor. A report puts the user's own people there."""
    first = lines[0].heading, lines[0].row.get("actor_kind")
    return [line for line in lines if (line.heading, line.row.get("actor_kind")) == first]


def _subject(line: Line) -> str:
    return f"In {line.heading}, the" if line.heading else "The"


def _do_overlap(low: Line, high: Line, column: Column) -> bool:
    top, bottom = column.ends(low.row)[1], column.ends(high.row)[0]
    return top is not None and bottom is not None and top >= bottom


def _may_be_zero(row: Row, column: Column) -> bool:
    low, high = column.ends(row)
    if low is None:
        return bool(abs(row[column.name]) < ROUNDING)
    return bool(low <= ROUNDING and high >= -ROUNDING)


def spread(subject: str, link: str = "for ") -> TitleWriter:
    """The two ends of the first column."""

    def title(lines: Sequence[Line], columns: Sequence[Column]) -> str:
        column = columns[0]
        known = [line for line in lines if line.row[column.name] is not None]
        if not known:
            return f"{subject} is not defined here"
        low, high = (end(known, key=lambda line: line.row[column.name]) for end in (min, max))
        unit = " points" * (column.unit == POINTS)
        is_partial = column.unit == SCORE and any(line.row.get("n_truncated") for line in lines)
        what = subject + " of finished games" * is_partial
        least, most = (_value(end, column, known) for end in (low, high))
        if least == most:
            whom = link + _where(low, known) if len(known) == 1 else "throughout"
            return f"{what} is {least}{unit} {whom}"
        return (
            f"{what} runs from {least}{unit} {link}{_where(low, known)} "
            f"to {most} {link}{_where(high, known)}"
        ) + ", but their intervals overlap" * _do_overlap(low, high, column)

    return title


def _no_interval(row: Row) -> str:
    if questions_in([row]):
        return "with no interval until cgap is told who is who"
    is_too_few = "too few" in row.get("note", "too few")
    return "from too few for an interval" if is_too_few else "with no interval"


def how_often(line: Line, baseline: str = "the hints alone predict") -> str:
    gap, (low, high) = line.row["gap"], GAP.ends(line.row)
    if low is None:
        return f"have a gap of {GAP.told(line.row)} points, {_no_interval(line.row)}"
    if _may_be_zero(line.row, GAP):
        if max(-low, high) > SMALL_GAP:
            return f"have a gap of {GAP.told(line.row)} points, which may be chance"
        return f"fail about as often as {baseline}: a gap of {GAP.told(line.row)} points"
    way = "less" if gap > 0 else "more"
    return f"fail {way} often than {baseline}: a gap of {GAP.told(line.row)} points"


def arms(subject: str) -> TitleWriter:
    """The first column in each of the leading groups, or its two ends if they are many."""

    def title(lines: Sequence[Line], columns: Sequence[Column]) -> str:
        column = columns[0]
        leading = [line for line in _leading(lines) if line.row[column.name] is not None]
        leading = [line for line in leading if MISSING not in line.label] or leading
        # The groups themselves may be settings or table sizes.
        kinds, tables = {mark_of(line.row).meaning for line in leading}, set(map(table_of, leading))
        whose = subject + (f" of {kinds.pop()}" if len(kinds) == 1 else "")
        whose += tables.pop() if len(tables) == 1 else ""
        if not 1 < len(leading) <= 4:
            return spread(whose)(leading, columns)
        values = [
            f"{_value(line, column, lines)}{' points' * (line is leading[0])} for {line.label}"
            for line in leading
        ]
        return f"{whose} is {listing(values)}"

    return title


def difference(subject: str) -> TitleWriter:
    def title(lines: Sequence[Line], columns: Sequence[Column]) -> str:
        group = f" ({lines[0].label})" * (len(lines) > 1)
        return f"{subject} of {lines[0].heading} {_difference(lines[0].row, columns[0])}{group}"

    return title


def _difference(row: Row, column: Column) -> str:
    if row.get("bound_low") is not None:
        low, high = (number(row[end], column.unit) for end in ("bound_low", "bound_high"))
        return (
            f"lies between {low} and {high}, depending on how the games that were cut short "
            "would have ended"
        )
    told = f"is {column.told(row)}{' points' * (column.unit == POINTS)}"
    if row["p_value"] is None:
        return f"{told}, {_no_interval(row)}" if row["ci_low"] is None else told
    return f"{told}, {'more than chance explains' if row['p_value'] < 0.05 else 'within chance'}"


def calibration(lines: Sequence[Line], _columns: Sequence[Column]) -> str:
    leading = _leading(lines)
    risky = [line for line in leading if line.row["p_bin"] > 0] or leading
    row = max(risky, key=lambda line: line.size).row
    predicted, failed = (number(row[name], PERCENT, 0) for name in ("mean_p", "loss_rate"))
    whose = f" by {leading[0].label}" if leading[0].label else ""
    return (
        f"{_subject(leading[0])} plays{whose} at a risk near {predicted} fail {failed} of the time "
        f"({count(row['n_plays'], 'play')})"
    )


def hint_count(lines: Sequence[Line], _columns: Sequence[Column]) -> str:
    top, *others = sorted(_leading(lines), key=lambda line: -line.row["gap"])
    if top.row["gap"] < ROUNDING:
        return f"{_subject(top)} gap is not positive with any number of hints on a card"
    cards, gap = f"on cards with {hints_on_card(top.row)}", f"{_value(top, GAP)} points"
    close = [line for line in others if not is_clearly_above(top.row, line.row, "gap")]
    if others and not close:
        return f"{_subject(top)} gap is largest {cards}: {gap}"
    told = f"{_subject(top)} gap is {gap} {cards}"
    if not close:
        return told
    rest = [hints_on_card(line.row) for line in close]
    smaller = [hints_on_card(line.row) for line in others if line not in close]
    clear = f"clearly larger than with {smaller[0]}, but " if smaller else ""
    return f"{told}, which is {clear}not clearly larger than with {listing(rest, 'or')}"


def cue(lines: Sequence[Line], columns: Sequence[Column]) -> str:
    """Of the actor with the largest gap in the leading group."""
    by_actor = defaultdict(list)
    for line in _leading(lines):
        by_actor[line.label].append(line)
    first = max(by_actor.values(), key=lambda own: abs(sum(line.row["gap_share"] for line in own)))
    whose = f"{first[0].label} in {first[0].heading}" if first[0].heading else first[0].label
    if not (clear := [line for line in first if not _may_be_zero(line.row, columns[0])]):
        return f"No kind of play clearly gives {whose} a gap"
    top = max(clear, key=lambda line: abs(line.row["gap_share"]))
    part, whole = top.row["gap_share"], sum(line.row["gap_share"] for line in first)
    kind = f"on one kind of card: {CUES[top.row['cue']][0]}"
    if part * whole <= 0 or abs(part) > abs(whole) + ROUNDING:
        return (
            f"The gap of {whose} is {number(whole, POINTS)} points, from parts that offset each "
            f"other, with {_value(top, columns[0])} {kind}"
        )
    return f"Of the {number(whole, POINTS)} points of {whose}, {_value(top, columns[0])} are {kind}"


def uptake(lines: Sequence[Line], columns: Sequence[Column]) -> str:
    """Of the sender whose signal is furthest above zero at the low end of its interval."""
    signal, gap = columns[:2]
    clear = [line for line in lines if (line.row["signal_ci_low"] or 0) > ROUNDING]
    if not clear:
        return "No hint signal is clearly above zero"
    top = max(clear, key=lambda line: line.row["signal_ci_low"])
    return (
        f"The hint signal is {_value(top, signal)} points from {_where(top, lines)}, "
        f"whose partners reach a gap of {_value(top, gap)}"
    )


def cross_play(lines: Sequence[Line], columns: Sequence[Column]) -> str:
    return spread(f"In {lines[0].heading}, the score")(lines, columns)
