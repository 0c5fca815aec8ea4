"""Conventions as the terminal, the report and the card show them."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from textwrap import fill

import pyarrow as pa
from markupsafe import Markup

from cgap.analysis.conventions.discovery import Conventions, Finding
from cgap.analysis.conventions.evidence import PLAYABLE, READS, SAYS
from cgap.analysis.conventions.sample import QUICK_GAMES
from cgap.analysis.conventions.summaries import LEADING_RULES, CardConventions
from cgap.analysis.conventions.wording import with_numbers
from cgap.base.definitions import GRAIN
from cgap.base.sql import Row
from cgap.base.words import count
from cgap.reports.charts.rows import dots
from cgap.reports.figure import Figure
from cgap.reports.lines import Column
from cgap.reports.names import Names, in_words, mark_of
from cgap.reports.numbers import PERCENT
from cgap.reports.pages import render
from cgap.reports.results import Result
from cgap.reports.viewer import legend_of

_SIDES = {SAYS: "What its hints say", READS: "How it reads"}
_COLUMNS = (
    *GRAIN,
    "actor",
    "side",
    "claim",
    "rule",
    "n",
    "literal",
    "actual",
    "ci_low",
    "ci_high",
    "bits",
)


def title_of(row: Row) -> str:
    partner = f" with {in_words(row['partner'])}" if row.get("partner") else ""
    return f"{in_words(row['actor'])}{partner} in {Names().dataset(row)} ({mark_of(row).meaning})"


def _heading(row: Row) -> str:
    if "sender" not in row:
        return f"{title_of(row)}. {_SIDES[row['side']]}"
    sender = title_of(row | {"actor": row["sender"]})
    return f"Readings of {in_words(row['actor'])}, against the hints of {sender}"


def _evidence(row: Row) -> str:
    """What stands behind a rule's number."""
    parts = [count(row["n"], "card")]
    if row["ci_low"] is not None:
        parts.append(f"95% interval {row['ci_low']:.0%} to {row['ci_high']:.0%} over {row['unit']}")
    if "sender" not in row:
        parts.append(f"{row['bits']:.2g} bits a {'hint' if row['side'] == SAYS else 'turn'}")
    return "; ".join(parts)


_RULES = Figure(
    "conventions", "", "", "", lambda row: row["rule"],
    (Column("actual", "How often it holds", PERCENT, ""),), dots,
    heading=lambda _, row: _heading(row),
)  # fmt: skip


class RuleList(Result):
    """A Result that prints as sentences."""

    def __init__(self, rows: Sequence[Row], notes: Sequence[str]) -> None:
        super().__init__(rows, _RULES, notes)
        if not rows:
            self.rows = pa.table({name: [] for name in _COLUMNS})

    def __repr__(self) -> str:
        parts = []
        for heading, rows in groupby(self.rows.to_pylist(), _heading):
            lines = (
                fill(f"{n}. {with_numbers(row)} ({_evidence(row)})", 100, subsequent_indent="   ")
                for n, row in enumerate(rows, 1)
            )
            parts.append("\n".join([heading, *lines]))
        return "\n\n".join([*parts, *(fill(note, 100) for note in self.notes)])


@dataclass(frozen=True)
class _Block:
    heading: str
    findings: Sequence[Finding]
    note: str = ""
    command: str = ""


def _command(key: Row, *options: str) -> str:
    chosen = ("--dataset", key["dataset"], "--actor", key["actor"])
    return shlex.join(["cgap", "conventions", *chosen, *options])


def _section(blocks: Sequence[_Block]) -> Markup:
    page = render(
        "rules.html", blocks=blocks, sentence=with_numbers, evidence=_evidence, legend_of=legend_of
    )
    return Markup(page)


def report_section(leaders: Sequence[Conventions], names: Names) -> Markup:
    """The leading rules of each dataset. Empty if there is no game with hints."""
    blocks = [
        _Block(
            f"{names.group(one.sample.key)}: hints from {in_words(one.sample.key['actor'])}",
            one.findings,
            one.note,
            _command(
                one.sample.key,
                *f"--games {QUICK_GAMES} --side {SAYS} --most {LEADING_RULES}".split(),
            ),
        )
        for one in leaders
    ]
    return _section(blocks) if blocks else Markup()


def card_sections(conventions_found: CardConventions | None) -> dict[str, Markup]:
    """By their titles."""
    if conventions_found is None:
        return {}
    found, key = conventions_found.conventions, conventions_found.conventions.sample.key
    blocks = [_Block(title, found.on(side)[:3]) for side, title in _SIDES.items() if found.on(side)]
    sections = {"Its conventions": _section([*blocks, _Block("", [], found.note, _command(key))])}
    if tried := [one for one in conventions_found.for_people if one.row["ci_low"] is not None]:
        misread = [one for one in tried if _is_misread(one.row)]
        note = (
            f"Its hints bear out {len(tried) - len(misread)} of the {len(tried)} ways in which "
            f"{tried[0].row['actor']} read hints. A reading fails where the card is no more often "
            "as people take it than the hints alone say, or is unplayable over a fifth of the time."
        )
        block = _Block("", misread, note, _command(key, "--against", "people"))
        sections["Where people will misread it"] = _section([block])
    return sections


def _is_misread(row: Row) -> bool:
    is_risky = row["claim"] == PLAYABLE and row["actual"] < 0.8
    return bool(is_risky or row["ci_low"] <= row["literal"])
