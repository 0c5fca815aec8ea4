"""The difference between two sides, within each group that both have."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb

from cgap.analysis.estimates import LEFT_OUT_NOTE, Inference, estimates, move_roles
from cgap.analysis.naming import KINDS, group_label
from cgap.analysis.ordering import in_label_order, levels_of
from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.relations import find_column
from cgap.base.attrition import needs_bounds
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.measures import Measure
from cgap.base.sql import Row, create_view, equal_to, identifier, named, rows_of, select
from cgap.hanabi.game import HUMAN, UNLABELLED
from cgap.stats.intervals import p_value

_MOST_NAMED = 3
# A game that was cut short has no score, but is needed for the bounds on its side's score.
_IS_PLAYED = "coalesce(left_out_as, 'truncated') = 'truncated'"


@dataclass(frozen=True)
class Side:
    # As the user gave it, and as a condition on moves.
    name: str
    condition: str


@dataclass(frozen=True)
class Comparison:
    """`summary` has one row; `strata` has the terms that its `mix` and `within` add up."""

    summary: Row
    strata: list[Row]
    measure: Measure


@dataclass(frozen=True)
class Contrast:
    """Two sides among the view `moves`, which `selection` chose."""

    moves: str
    selection: Selection
    sides: tuple[Side, Side]
    strata: str | None = None


def compare_sides(
    connection: duckdb.DuckDBPyConnection, contrast: Contrast, inference: Inference
) -> tuple[list[Comparison], list[str]]:
    """A comparison for each pair of matching groups, and notes on what could not be compared."""
    groups = [_groups(connection, contrast, side) for side in contrast.sides]
    pairs = _pair_up(*groups)
    notes = [
        f"not compared, since only {side.name} has it: {group_label(group)}"
        for place, side in enumerate(contrast.sides)
        for group in groups[place]
        if not any(pair[place] == group for pair in pairs)
    ]
    found = [_compare(connection, contrast, pair, inference) for pair in pairs]
    bounded = (one.summary for one in found if one.summary.get("bound_low") is not None)
    return found, [*notes, *map(_why_bounds, bounded)]


def _why_bounds(summary: Row) -> str:
    return (
        f"no p-value for {summary['compared_in']}: games were cut short too unevenly or too often "
        "to compare the finished ones. However they would have ended, the difference in these "
        f"games lies between {summary['bound_low']:+.1f} and {summary['bound_high']:+.1f}. The "
        "interval is around these bounds."
    )


def _groups(connection: duckdb.DuckDBPyConnection, contrast: Contrast, side: Side) -> list[Row]:
    grain, where = contrast.selection.kept_apart, [side.condition, _IS_PLAYED]
    listing = select(contrast.moves, named(grain) or {"pooled": "1"}, where, is_distinct=True)
    found = rows_of(connection, f"{listing} order by all")
    if not found:
        raise CgapError(
            f"no {contrast.selection.measure.plural} match {side.name}. {LEFT_OUT_NOTE}"
        )
    groups = [{name: row[name] for name in grain} for row in found]
    return sorted(groups, key=lambda group: group.get("actor_kind") != HUMAN)


def _pair_up(a: list[Row], b: list[Row]) -> list[tuple[Row, Row]]:
    """Pair equal groups. If there are none, ignore the columns on which the sides never agree."""
    if shared := [(group, group) for group in a if group in b]:
        return shared
    alike = [name for name in a[0] if {g[name] for g in a} & {g[name] for g in b}]
    pairs = [(one, other) for one in a for other in b if all(one[c] == other[c] for c in alike)]
    if pairs and len(pairs) == len({id(one) for one, _ in pairs}) == len({id(o) for _, o in pairs}):
        return pairs
    spanned = "; ".join(map(group_label, a if len(a) > 1 else b))
    raise CgapError(
        f"a side spans several groups that are analysed separately ({spanned}). Choose one with "
        "--where, or combine them with --pool."
    )


def _compare(
    connection: duckdb.DuckDBPyConnection,
    contrast: Contrast,
    groups: tuple[Row, Row],
    inference: Inference,
) -> Comparison:
    measure = contrast.selection.measure
    _select_sides(connection, contrast, groups, inference)
    a, b = rows_of(connection, query_text("side_counts"))
    if a["n"] and b["n"]:
        found = _difference(connection, measure, inference)
        strata = _strata(connection, contrast)
    else:
        found, strata = {"estimate": None, "note": "no game of one side finished"}, []
    if measure.bounds and (a["n_truncated"] or b["n_truncated"]):
        found |= _allowing_for_truncated(connection, measure, inference, (a, b), found["note"])
    summary = {
        "a": contrast.sides[0].name,
        "b": contrast.sides[1].name,
        "compared_in": "; ".join(dict.fromkeys(map(group_label, groups))),
        "compares": _description(measure, a["actors"], b["actors"]),
        "n_a": a["n"],
        "n_b": b["n"],
        "mean_a": a["mean"],
        "mean_b": b["mean"],
        "difference": found["estimate"],
        **{name: found.get(name) for name in ("bound_low", "bound_high") if measure.bounds},
        **{name: found.get(name) for name in ("ci_low", "ci_high", "p_value", "n_clusters")},
        **{
            part: sum(row[part] for row in strata) if strata else None for part in ("mix", "within")
        },
        **{
            f"{count}_{letter}": side[count]
            for count in ("n_truncated", "n_screened")
            for letter, side in (("a", a), ("b", b))
        },
        "note": found["note"],
    }
    summary, *strata = (
        {name.replace("mean_", f"{measure.estimate_column}_"): value for name, value in row.items()}
        for row in (summary, *strata)
    )
    return Comparison(summary, strata, measure)


def _strata(connection: duckdb.DuckDBPyConnection, contrast: Contrast) -> list[Row]:
    rows = rows_of(connection, query_text("kitagawa"))
    own = levels_of(contrast.strata or "", contrast.selection.levels)
    return in_label_order(rows, ["stratum"], {"stratum": own})


def _difference(
    connection: duckdb.DuckDBPyConnection, measure: Measure, inference: Inference
) -> Row:
    (found,) = estimates(connection, measure, inference)
    if found["se"] is not None and "p_value" not in found:
        found["p_value"] = p_value(found["estimate"], found["se"], found["freedom"])
    return found


def _allowing_for_truncated(
    connection: duckdb.DuckDBPyConnection,
    measure: Measure,
    inference: Inference,
    sides: tuple[Row, Row],
    note: str,
) -> Row:
    """The fields to change in a difference of finished games, given that others were cut short.

    The bounds are Manski's: those games end as badly as they can on one side, and as well as they
    can on the other. The interval spans the confidence intervals of both bounds.
    """

    def over_all_games(value: str) -> Row:
        changed = f"({value})::double as value, nullif(left_out_as, 'truncated') as left_out_as"
        create_view(connection, "selection", f"select * replace ({changed}) from cgap_sides")
        return _difference(connection, measure, inference)

    counts = [(side["n_truncated"], side["n_truncated"] + side["n"]) for side in sides]
    cut = " against ".join(f"{n:,} of {n_all:,}" for n, n_all in counts) + " games cut short"
    unevenness = over_all_games("left_out_as is not null").get("p_value")
    if not needs_bounds([n / n_all for n, n_all in counts], unevenness):
        return {"note": f"{note}; of finished games; {cut}"}
    low = over_all_games("if(side > 0, lowest, highest)")
    high = over_all_games("if(side > 0, highest, lowest)")
    return {
        "bound_low": low["estimate"],
        "bound_high": high["estimate"],
        "ci_low": low["ci_low"],
        "ci_high": high["ci_high"],
        "p_value": None,
        "n_clusters": low["n_clusters"],
        "note": f"{low['note']}; bounds only; {cut}",
    }


def _select_sides(
    connection: duckdb.DuckDBPyConnection,
    contrast: Contrast,
    groups: tuple[Row, Row],
    inference: Inference,
) -> None:
    moves, measure = contrast.moves, contrast.selection.measure
    stratum = find_column(connection, moves, contrast.strata or measure.strata)
    roles = move_roles(connection, moves, measure, inference)
    roles |= {"labels": "0", "stratum": identifier(stratum), "actor": "actor"}
    if measure.bounds:
        roles["lowest"], roles["highest"] = measure.bounds
    if is_distinct := measure.is_per_game:
        # A game counts once on a side, however many of its seats are there.
        roles["actor"] = "null::text"
    sides = (
        select(
            moves,
            roles | {"side": sign},
            [side.condition, equal_to(group)],
            is_distinct=is_distinct,
        )
        for sign, side, group in zip(("1", "-1"), contrast.sides, groups, strict=True)
    )
    both = create_view(connection, "cgap_sides", " union all ".join(sides))
    create_view(connection, "selection", select(both))


def _description(measure: Measure, *actors: Sequence[str]) -> str:
    if measure.is_per_game:
        return f"the {measure.title}s of each side's games"
    a, b = (
        ", ".join(KINDS[name] if name in (HUMAN, UNLABELLED) else name for name in names)
        if len(names) <= _MOST_NAMED
        else f"{len(names)} actors"
        for names in actors
    )
    return f"{measure.plural} made by {a}" + ("" if a == b else f" with those made by {b}")
