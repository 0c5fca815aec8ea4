"""The card's answer to whether strangers share an agent's gap."""

from collections.abc import Iterator, Sequence

from cgap.analysis.outcomes import outcome_in_words
from cgap.analysis.shared_gap import (
    GAP_TO_KEEP,
    NO_GAP,
    PRIVATE,
    RECKLESS,
    SCORE_TO_KEEP,
    SHARED,
    SMALL_GAP,
)
from cgap.base.sql import Row
from cgap.base.words import listing
from cgap.reports.contents.columns import GAP
from cgap.reports.numbers import PERCENT, number

HOW_TO_READ = (
    "offbelief-1 takes hints literally, offbelief-5 has conventions that build on that, and "
    "selfplay-a has a code from self-play. Its gap holds with a partner if it keeps "
    f"{SCORE_TO_KEEP:.0%} of its score and {GAP_TO_KEEP:.0%} of its own gap there."
)


def sentences(judged: Row, rows: Sequence[Row]) -> Iterator[str]:
    """judged: what `judge_gap` made of the rows."""
    alone = next(row for row in rows if row["partner"] == row["actor"])
    verdict, partners = judged["verdict"], judged["partners"]
    if not alone["n_plays"]:
        yield "It has no gap to share: with itself it never plays a card."
        return
    gap = f"{GAP.told(alone)} points with itself"
    if (share := alone["ceiling_share"]) is not None and share > 0 and verdict != NO_GAP:
        gap += f", which is {_percent(share)} of the ceiling"
    if verdict == NO_GAP:
        yield f"It has {'almost no' if alone['gap'] > 1e-9 else 'no'} gap to share: {gap}."
    elif verdict == RECKLESS:
        yield (
            f"Its gap is no sign of a convention that works. It is {gap}, but there it "
            f"{outcome_in_words(alone)}."
        )
    elif not partners:
        yield f"These games leave open whether it has a gap over {100 * SMALL_GAP:g} points: {gap}."
    else:
        yield f"It has a gap of {gap}. {_headline(verdict, partners)}"
        yield " ".join(_kept(partner, place == 0) for place, partner in enumerate(partners))


def _headline(verdict: str, partners: Sequence[Row]) -> str:
    def named(wanted: str) -> list[str]:
        return [partner["partner"] for partner in partners if partner["verdict"] == wanted]

    sharing, failing = named(SHARED), named(PRIVATE)
    if verdict == PRIVATE:
        return "Its gap is a private code: it holds with none of these strong partners."
    if verdict == SHARED:
        but = f", but not with {' or '.join(failing)}" if failing else ""
        return f"Its gap is shared with {listing(sharing)}{but}."
    if not named(verdict):
        return "These games leave open who shares its gap: no other partner was trained like it."
    return f"These games leave open whether its gap holds with {' or '.join(named(verdict))}."


def _kept(partner: Row, is_first: bool) -> str:
    score, gap = (_percent(max(0, partner[name])) for name in ("score_kept", "gap_kept"))
    if is_first:
        return f"With {partner['partner']} it has {score} of its score and {gap} of its gap."
    return f"With {partner['partner']}, {score} and {gap}."


def _percent(share: float) -> str:
    return number(share, PERCENT, 0)
