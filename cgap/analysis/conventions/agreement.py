"""Test one actor's readings (its rules for responding to hints) on another actor's hints."""

import json
from collections.abc import Sequence
from math import hypot
from pathlib import Path

import duckdb

from cgap.analysis.conventions.discovery import Finding
from cgap.analysis.conventions.evidence import NOT_CRITICAL, PLAYABLE, READS, facts_about
from cgap.analysis.conventions.examples import examples_at
from cgap.analysis.conventions.means import Means, rates
from cgap.analysis.conventions.sample import Sample
from cgap.analysis.conventions.wording import PEOPLE
from cgap.base.sql import Row
from cgap.hanabi.conventions.cards import AFTER_HINT
from cgap.hanabi.conventions.conditions import from_sql
from cgap.hanabi.game import STANDARD_VARIANT
from cgap.stats.intervals import p_value
from cgap.stats.rules import LEAST_EFFECT, Rule

# Written by `make people-rules`.
PEOPLES_RULES = Path(__file__).with_name("people.json")
MISREAD, BORNE_OUT, UNCLEAR = "misread", "borne out", "unclear"
# A reading is borne out only if a shortfall of `_MARGIN` is ruled out.
_LEVEL, _MARGIN = 0.05, 0.1


def peoples_readings(table: Row) -> list[Row]:
    """How people read hints in the public corpus whose games are most like those of `table`."""
    if table["variant"] != STANDARD_VARIANT:
        return []
    corpora = json.loads(PEOPLES_RULES.read_text(encoding="utf-8"))
    nearest = min(corpora, key=lambda corpus: abs(corpus["n_players"] - table["n_players"]))
    readers = {"actor": f"{PEOPLE} in {nearest['title']}", "n_players": nearest["n_players"]}
    return [row | readers for row in nearest["rules"]]


def check_readings(
    connection: duckdb.DuckDBPyConnection, readings: Sequence[Row], sender: Sample
) -> list[Finding]:
    """Measure how often each reading is right after the sender's hints. Examples are failures.

    A play is right if the card is playable, and a discard if it is not critical. The readings of
    `peoples_readings` are also judged against their rate after people's own hints.
    """
    cards = sender.cards(AFTER_HINT)
    evidence, means = facts_about(cards), Means()
    rules = [
        Rule(PLAYABLE if row["claim"] == PLAYABLE else NOT_CRITICAL, from_sql(row["condition"]))
        for row in readings
    ]
    fits = {rule: evidence.fitting(rule) for rule in rules}
    for rule, rows in fits.items():
        game_ids = sender.game_ids[cards["game"][rows]]
        means.add((rule, "excess"), game_ids, evidence.excess(rule.claim, rows))
        means.add((rule, "rate"), game_ids, evidence.holds(rule.claim, rows))
    estimates, found = means.estimates(connection), []
    for reading, rule in zip(readings, rules, strict=True):
        rows, excess = fits[rule], estimates.get((rule, "excess"))
        is_true, rate = evidence.holds(rule.claim, rows), estimates.get((rule, "rate"), {})
        row = sender.key | {"actor": reading["actor"], "sender": sender.key["actor"], "side": READS}
        row |= {"claim": rule.claim, "rule": reading["rule"]}
        row |= rates(evidence.chance(rule.claim, rows), is_true, excess)
        row |= {
            "bits": reading["bits"],
            "unit": excess and excess["unit"],
            "condition": reading["condition"],
            "n_read": reading["n"],
            "read_rate": reading["actual"],
            "se": rate.get("se"),
            "freedom": rate.get("freedom"),
        }
        if own := reading.get("after_own_hints"):
            is_comparable = reading["n_players"] == row["n_players"]
            verdict = verdict_on(row, own, len(readings)) if is_comparable else UNCLEAR
            row |= {"people_rate": own["actual"], "verdict": verdict}
        # The grain is that of the hints that were measured.
        row.pop("partner", None)
        found.append(Finding(rule, row, examples_at(sender, cards, rows[~is_true])))
    return found


def verdict_on(theirs: Row, own: Row, n_readings: int) -> str:
    """Compare a reading's rate after a sender's hints with its rate after the readers' own."""
    if theirs["se"] is None:
        return UNCLEAR
    shortfall, se = own["actual"] - theirs["actual"], hypot(own["se"], theirs["se"])
    # Welch and Satterthwaite's degrees of freedom.
    freedom = se**4 / sum(side["se"] ** 4 / side["freedom"] for side in (own, theirs))
    # Readers see the literal chances, so a card that merely looks worse does not mislead them.
    beyond_literal = shortfall - (own["literal"] - theirs["literal"])
    is_lower = min(shortfall, beyond_literal) >= LEAST_EFFECT
    if is_lower and p_value(shortfall, se, freedom) < _LEVEL / n_readings:
        return MISREAD
    is_near = shortfall < LEAST_EFFECT and p_value(_MARGIN - shortfall, se, freedom) < _LEVEL
    return BORNE_OUT if is_near else UNCLEAR
