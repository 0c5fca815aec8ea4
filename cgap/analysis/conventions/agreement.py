"""Test one actor's readings (its rules for responding to hints) on another actor's hints."""

import json
from collections.abc import Sequence
from pathlib import Path

import duckdb

from cgap.analysis.conventions.discovery import Finding
from cgap.analysis.conventions.evidence import READS, what_hints_say
from cgap.analysis.conventions.measuring import Means, examples_at, rates
from cgap.analysis.conventions.sample import Sample
from cgap.base.sql import Row
from cgap.hanabi.conventions.cards import AFTER_HINT
from cgap.hanabi.conventions.conditions import from_sql
from cgap.hanabi.game import STANDARD_VARIANT
from cgap.stats.rules import Rule

PEOPLE = "people"
# Written by `make people-rules`.
PEOPLES_RULES = Path(__file__).with_name("people.json")


def peoples_readings(table: Row) -> list[Row]:
    """How people read hints in the public corpus whose games are most like those of `table`."""
    if table["variant"] != STANDARD_VARIANT:
        return []
    corpora = json.loads(PEOPLES_RULES.read_text(encoding="utf-8"))
    nearest = min(corpora, key=lambda corpus: abs(corpus["n_players"] - table["n_players"]))
    return [row | {"actor": f"{PEOPLE} in {nearest['title']}"} for row in nearest["rules"]]


def check_readings(
    connection: duckdb.DuckDBPyConnection, readings: Sequence[Row], sender: Sample
) -> list[Finding]:
    """Measure how often each reading is right after the sender's hints. Examples are failures."""
    cards = sender.cards(AFTER_HINT)
    evidence, means = what_hints_say(cards).evidence, Means()
    rules = [Rule(row["claim"], from_sql(row["condition"])) for row in readings]
    fits = {rule: evidence.fitting(rule) for rule in rules}
    for rule, rows in fits.items():
        excess = evidence.holds(rule.claim, rows) - evidence.chance(rule.claim, rows)
        means.add(rule, sender.game_ids[cards["game"][rows]], excess)
    estimates, found = means.estimates(connection), []
    for reading, rule in zip(readings, rules, strict=True):
        rows, excess = fits[rule], estimates.get(rule)
        is_true = evidence.holds(rule.claim, rows)
        row = sender.key | {"actor": reading["actor"], "sender": sender.key["actor"], "side": READS}
        row |= {name: reading[name] for name in ("claim", "rule")}
        row |= rates(evidence.chance(rule.claim, rows), is_true, excess)
        row |= {
            "bits": reading["bits"],
            "unit": excess and excess["unit"],
            "condition": reading["condition"],
            "n_read": reading["n"],
            "read_rate": reading["actual"],
        }
        # The grain is that of the hints that were measured.
        row.pop("partner", None)
        found.append(Finding(rule, row, examples_at(sender, cards, rows[~is_true])))
    return found
