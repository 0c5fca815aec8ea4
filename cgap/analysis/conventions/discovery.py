"""Choose rules on one half of an actor's games, and keep those that hold on the other."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log

import duckdb
import numpy as np
import pyarrow as pa

from cgap.analysis.conventions.evidence import (
    PLAYABLE,
    READS,
    SAYS,
    Search,
    what_hints_say,
    what_it_discards,
    what_it_plays,
)
from cgap.analysis.conventions.examples import Example, examples_at
from cgap.analysis.conventions.gap_share import shifts_of_plays
from cgap.analysis.conventions.means import Estimates, Means, rates
from cgap.analysis.conventions.sample import Sample
from cgap.analysis.conventions.wording import in_words
from cgap.base.sql import Row, fewest_clusters
from cgap.hanabi.conventions.cards import AFTER_DECOY, AFTER_HINT, BEFORE_MOVE
from cgap.hanabi.conventions.conditions import TWO_PART_CONDITIONS, Condition, as_sql
from cgap.stats.intervals import p_value
from cgap.stats.rules import LEAST_EFFECT, Rule, RuleModel, propose

# The chance of showing any false rule for an actor is at most this.
ERROR_RATE = 0.02
FEWEST_GAMES = 10
_LEAST_BITS = 0.001
# What a rule must beat on the held-out games: the literal chances, those chances as moved by
# the earlier rules, and the control.
_TESTS = ("literal", "earlier", "control")
# The conditions that do not involve hints: the card's position, and the tokens that are left.
_WITHOUT_HINTS = sum(
    1 << c
    for c in Condition
    if Condition.NEWEST <= c <= Condition.THIRD_OLDEST or c >= Condition.NO_TOKENS
)


@dataclass(frozen=True)
class Finding:
    rule: Rule
    row: Row
    examples: Sequence[Example]


@dataclass
class Conventions:
    sample: Sample
    findings: list[Finding] = field(default_factory=list)
    n_tested: int = 0
    # Why there was too little data to search; empty if there was enough.
    shortage: str = ""
    # How far the `says` rules move the odds of each held-out play. None if they were not sought.
    shifts: pa.Table | None = None

    def on(self, side: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.row["side"] == side]

    def leading(self, most: int | None) -> list[Finding]:
        """The first rules of each side."""
        return [finding for side in (SAYS, READS) for finding in self.on(side)[:most]]

    @property
    def note(self) -> str:
        """What was searched, and what came of it."""
        if self.shortage:
            return f"Too little data to name a convention: {self.shortage}."
        n_games, n_stored = len(self.sample.game_ids), self.sample.n_stored
        n_held = int(self.sample.is_held_out.sum())
        games = f"a sample of {n_games:,} of {n_stored:,}" if n_games < n_stored else f"{n_games:,}"
        note = f"Searched {games} games"
        if self.n_tested:
            note += f": rules were chosen on {n_games - n_held:,} and measured on {n_held:,}, "
            note += f"where {len(self.findings)} of {self.n_tested} held up"
        note += "." if self.findings else ". No rule was found."
        if self.sample.most_per_unit:
            note += f" No person, team or deck gave more than {self.sample.most_per_unit} games."
        return note


class _Trial:
    """The rules proposed by one search, with its training and held-out evidence."""

    def __init__(self, sample: Sample, search: Search) -> None:
        self.sample, self.search = sample, search
        games = search.column("game")
        is_held = sample.is_held_out[games]
        self.chosen_on, self.held = map(search.evidence.take, (~is_held, is_held))
        self.places, self.game_ids = search.places[is_held], sample.game_ids[games[is_held]]
        is_held = sample.is_held_out[search.control_games]
        control, self.control = map(search.control.take, (~is_held, is_held))
        self.hint_control = search.hint_control.take(is_held)
        self.control_game_ids = sample.game_ids[search.control_games[is_held]]
        self.proposed = propose(self.chosen_on, control, search.rounds, TWO_PART_CONDITIONS)

    def add_tests(self, means: Means) -> None:
        belief = RuleModel(self.held)
        for rule, factor in self.proposed.items():
            rows = self.held.fitting(rule)
            for test, evidence in zip(_TESTS, (self.held, belief.now, self.held), strict=True):
                means.add(
                    (self, rule, test), self.game_ids[rows], evidence.excess(rule.claim, rows)
                )
            control = self.hint_control if rule.mask & ~_WITHOUT_HINTS else self.control
            rows = control.fitting(rule)
            excess = control.excess[rule.claim][rows]
            means.add((self, rule, "control"), self.control_game_ids[rows], excess, sign=-1)
            belief.adopt(rule, factor)

    def report(self, found: Conventions, kept: Sequence[Rule], estimates: Estimates) -> None:
        """Add the rules that held to `found`, with their odds fitted again without the others."""
        sample, side, cards = self.sample, self.search.side, self.search.cards
        held_cards = cards[["game", "turn"]][sample.is_held_out[cards["game"]]]
        n_moves = 1 + np.count_nonzero(held_cards[1:] != held_cards[:-1])
        fitted, scored = RuleModel(self.chosen_on), RuleModel(self.held)
        for rule in kept:
            factor, _ = fitted.fit(rule)
            bits = scored.gain(rule, factor) / log(2) / int(n_moves)
            if bits < _LEAST_BITS:
                continue
            fitted.adopt(rule, factor)
            scored.adopt(rule, factor)
            rows, excess = self.held.fitting(rule), estimates[self, rule, "literal"]
            is_true = self.held.holds(rule.claim, rows)
            of_control = excess["estimate"] - estimates[self, rule, "control"]["estimate"]
            row = {
                "side": side,
                "claim": rule.claim,
                "rule": in_words(rule, side, sample, is_usual=is_true.mean() >= 0.5),
                **rates(self.held.chance(rule.claim, rows), is_true, excess),
                "bits": bits,
                "unit": excess["unit"],
                "condition": as_sql(rule.mask),
                "random_hint_excess": of_control if side == SAYS else None,
            }
            examples = examples_at(sample, cards, self.places[rows[is_true == rule.is_raised]])
            found.findings.append(Finding(rule, sample.key | row, examples))
        if side == SAYS:
            found.shifts = shifts_of_plays(sample, cards[self.places], scored)


def discover(
    connection: duckdb.DuckDBPyConnection, sample: Sample, sides: Sequence[str] = (SAYS, READS)
) -> Conventions:
    n_games, n_units = len(sample.game_ids), len(np.unique(sample.units))
    fewest = fewest_clusters(connection)
    if n_games < FEWEST_GAMES:
        return Conventions(sample, shortage=f"it takes {FEWEST_GAMES} games, not {n_games}")
    if (n_held := len(np.unique(sample.units[sample.is_held_out]))) < fewest:
        shortage = (
            f"the games come from {n_units} independent units (people, teams or decks). The half "
            f"that rules are measured on needs {fewest}, and has {n_held}"
        )
        return Conventions(sample, shortage=shortage)
    trials = [_Trial(sample, search) for search in searches_of(sample, sides)]
    means = Means()
    for trial in trials:
        trial.add_tests(means)
    estimates = means.estimates(connection)
    found = Conventions(sample, n_tested=sum(len(trial.proposed) for trial in trials))
    for trial in trials:
        kept = [
            rule
            for rule in trial.proposed
            if all(
                _holds(rule, estimates.get((trial, rule, test)), ERROR_RATE / found.n_tested)
                for test in _TESTS
            )
        ]
        trial.report(found, kept, estimates)
    found.findings = [finding for side in (SAYS, READS) for finding in _ranked(found.on(side))]
    return found


def searches_of(sample: Sample, sides: Sequence[str]) -> list[Search]:
    searches = []
    if SAYS in sides:
        searches.append(what_hints_say(sample.cards(AFTER_HINT), sample.cards(AFTER_DECOY)))
    if READS in sides:
        cards = sample.cards(BEFORE_MOVE)
        searches += [what_it_plays(cards), what_it_discards(cards)]
    return searches


def _holds(rule: Rule, excess: Row | None, level: float) -> bool:
    if excess is None or excess["se"] is None:
        return False
    effect = excess["estimate"] if rule.is_raised else -excess["estimate"]
    return effect >= LEAST_EFFECT and p_value(effect, excess["se"], excess["freedom"]) < level


def _ranked(findings: Sequence[Finding]) -> list[Finding]:
    """The strongest rule for each claim comes first, so that saves and discards are seen."""
    ordered = sorted(findings, key=lambda one: (not one.rule.is_raised, -one.row["bits"]))
    leading = {one.rule.claim: one for one in reversed(ordered)}
    return sorted(
        ordered,
        key=lambda one: (
            one is not leading[one.rule.claim],
            one.row["side"] == READS and one.rule.claim != PLAYABLE,
        ),
    )
