"""Conventions as the terminal, the report and the card show them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from textwrap import fill

import pyarrow as pa
from markupsafe import Markup, escape

from cgap.analysis.conventions.agreement import BORNE_OUT, MISREAD, UNCLEAR
from cgap.analysis.conventions.discovery import Conventions, Finding
from cgap.analysis.conventions.evidence import READS, SAYS
from cgap.analysis.conventions.gap_share import GapShare
from cgap.analysis.conventions.sample import QUICK_GAMES
from cgap.analysis.conventions.summaries import LEADING_RULES, CardConventions
from cgap.analysis.conventions.wording import with_numbers
from cgap.base.definitions import GRAIN
from cgap.base.shell import command
from cgap.base.sql import Row
from cgap.base.words import count
from cgap.hanabi.game import HUMAN
from cgap.reports.charts.rows import dots
from cgap.reports.figure import Figure
from cgap.reports.lines import Column
from cgap.reports.names import Names, in_words, mark_of
from cgap.reports.numbers import PERCENT
from cgap.reports.pages import render
from cgap.reports.results import Result
from cgap.reports.viewer import legend_of

_SIDES = {SAYS: "What its hints say", READS: "How it reads"}
_SIDES_OF_PEOPLE = {SAYS: "What their hints say", READS: "How they read"}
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


def _sides(key: Row) -> dict[str, str]:
    return _SIDES_OF_PEOPLE if key["actor_kind"] == HUMAN else _SIDES


def _heading(row: Row) -> str:
    if "sender" not in row:
        return f"{title_of(row)}. {_sides(row)[row['side']]}"
    sender = title_of(row | {"actor": row["sender"]})
    return f"Readings of {in_words(row['actor'])}, against the hints of {sender}"


def _evidence(row: Row) -> str:
    """What stands behind a rule's number."""
    parts = [count(row["n"], "card")]
    if row["ci_low"] is not None:
        parts.append(f"95% interval {row['ci_low']:.0%} to {row['ci_high']:.0%} over {row['unit']}")
    if row["side"] == SAYS:
        points = round(100 * row["random_hint_excess"])
        change = f"{'adds' if points > 0 else 'takes off'} {count(abs(points), 'point')}"
        parts.append(f"a random hint in its place {change if points else 'adds nothing'}")
    if "verdict" in row:
        parts.append(row["verdict"])
    return "; ".join(parts)


_RULES = Figure(
    "conventions", "", "", "", lambda row: row["rule"],
    (Column("actual", "How often it holds", PERCENT, ""),), dots,
    heading=lambda _, row: _heading(row),
)  # fmt: skip


class RuleList(Result):
    """A Result that prints as sentences. `leads` are the notes that come before the rules."""

    def __init__(self, rows: Sequence[Row], notes: Sequence[str], leads: Sequence[str]) -> None:
        super().__init__(rows, _RULES, [*leads, *notes])
        self._leads = leads
        if not rows:
            self.rows = pa.table({name: [] for name in _COLUMNS})

    def __repr__(self) -> str:
        parts = [fill(lead, 100) for lead in self._leads]
        for heading, rows in groupby(self.rows.to_pylist(), _heading):
            lines = (
                fill(f"{n}. {with_numbers(row)} ({_evidence(row)})", 100, subsequent_indent="   ")
                for n, row in enumerate(rows, 1)
            )
            parts.append("\n".join([heading, *lines]))
        return "\n\n".join([*parts, *(fill(note, 100) for note in self.notes[len(self._leads) :])])

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


@dataclass(frozen=True)
class _Block:
    heading: str
    findings: Sequence[Finding]
    note: str = ""
    command: str = ""
    # What is said before the rules.
    lead: str = ""
    has_pictures: bool = True
    about_command: str = ""


def _command(key: Row, **options: Sequence[str]) -> str:
    return command("conventions", dataset=[key["dataset"]], actor=[key["actor"]], **options)


def _section(blocks: Sequence[_Block], explains_pictures: bool = True) -> Markup:
    page = render(
        "rules.html",
        explains_pictures=explains_pictures,
        blocks=blocks,
        sentence=with_numbers,
        evidence=_evidence,
        legend_of=legend_of,
    )
    return Markup(page)


def _lead_and_note(found: Conventions, share: GapShare) -> tuple[str, str]:
    if share.is_unexplained:
        return share.sentence, found.note
    return "", f"{found.note} {share.sentence}".rstrip()


def report_section(
    leaders: Sequence[tuple[Conventions, GapShare]], names: Names, is_narrowed: bool = False
) -> Markup:
    """The leading rules of each dataset. Empty if there is no game with hints.

    is_narrowed: the report has only some games, or says who is who. `cgap conventions` cannot.
    """
    about = "For all games of the dataset, and so with other numbers:" * is_narrowed
    options = {"games": [str(QUICK_GAMES)], "side": [SAYS], "most": [str(LEADING_RULES)]}
    blocks = []
    for found, share in leaders:
        key, (lead, note) = found.sample.key, _lead_and_note(found, share)
        heading = f"{names.group(key)}: hints from {in_words(key['actor'])}"
        rules = found.leading(LEADING_RULES)
        blocks.append(
            _Block(heading, rules, note, _command(key, **options), lead, about_command=about)
        )
    return _section(blocks) if blocks else Markup()


def card_sections(for_card: CardConventions | None, is_pooled: bool = False) -> dict[str, Markup]:
    """By their titles. is_pooled: the games are both self-play and play with others."""
    if for_card is None:
        return {}
    found, key = for_card.conventions, for_card.conventions.sample.key
    lead, note = _lead_and_note(found, for_card.gap_share)
    note += " Its games with itself and with others are taken together here." * is_pooled
    blocks = [
        _Block("", [], lead=lead),
        *(_Block(title, found.on(on)[:3]) for on, title in _sides(key).items() if found.on(on)),
        _Block("", [], note, _command(key)),
    ]
    sections = {"Its conventions": _section(blocks)}
    if any(finding.row["n"] for finding in for_card.for_people):
        sections["Where people will misread it"] = _section(
            _misreading_blocks(for_card.for_people, key), explains_pictures=not found.findings
        )
    return sections


def _misreading_blocks(readings: Sequence[Finding], key: Row) -> list[_Block]:
    misread, borne_out, unclear = (
        [one for one in readings if one.row["verdict"] == verdict]
        for verdict in (MISREAD, BORNE_OUT, UNCLEAR)
    )
    ways = f"the {len(readings)} ways in which {readings[0].row['actor']} read hints"
    lower = "clearly less often after its hints than after their own"
    if len(unclear) == len(readings):
        lead = f"These games cannot settle any of {ways}."
    elif misread:
        lead = f"Of {ways}, {len(misread)} {'holds' if len(misread) == 1 else 'hold'} {lower}."
    else:
        lead = f"None of {ways} holds {lower}."
    note = (
        "An unclear reading is not counted as a failure. It rests on too few games, on cards whose "
        "literal chances differ, or on people at a table of another size."
    )
    others = {"Readings that its hints bear out": borne_out, "Unclear": unclear}
    return [
        _Block("", misread, lead=lead),
        *(_Block(title, own, has_pictures=False) for title, own in others.items() if own),
        _Block("", [], note if unclear else "", _command(key, against=["people"])),
    ]
