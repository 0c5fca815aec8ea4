"""Choose rules on one half of an actor's games, and keep those that hold on the other."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import log

import duckdb
import numpy as np
import pyarrow as pa

from cgap.analysis.conventions.evidence import (
    PLAYABLE,
    READS,
    SAYS,
    Question,
    what_hints_say,
    what_it_discards,
    what_it_plays,
)
from cgap.analysis.conventions.measuring import Example, Means, examples_at, rates
from cgap.analysis.conventions.sample import Sample
from cgap.analysis.conventions.wording import in_words
from cgap.base.definitions import query_text
from cgap.base.sql import Row, fewest_clusters, rows_of
from cgap.hanabi.conventions.cards import AFTER_DECOY, AFTER_HINT, BEFORE_MOVE
from cgap.hanabi.conventions.conditions import TWOFOLD, as_sql
from cgap.stats.intervals import p_value
from cgap.stats.rules import LEAST_EFFECT, Rule, RuleModel, propose

# The chance of showing any false rule for an actor is at most this.
ERROR_RATE = 0.02
FEWEST_GAMES = 10
_LEAST_BITS = 0.001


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

    def on(self, side: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.row["side"] == side]

    @property
    def note(self) -> str:
        """What was searched, and what came of it."""
        if self.shortage:
            return f"Too little data to name a convention: {self.shortage}."
        n_games, n_stored = len(self.sample.game_ids), self.sample.n_stored
        n_held = int(self.sample.is_held_out.sum())
        games = f"a sample of {n_games:,} of {n_stored:,}" if n_games < n_stored else f"{n_games:,}"
        note = f"Searched {games} games: rules were chosen on {n_games - n_held:,} and measured "
        note += f"on {n_held:,}, where {len(self.findings)} of {self.n_tested} held."
        if self.sample.most_per_unit:
            note += f" No person, team or deck gave more than {self.sample.most_per_unit} games."
        if self.n_tested and not self.findings:
            note += " There is no convention, or too little data to show one."
        return note


class _Trial:
    """The rules proposed for one question, with its training and held-out evidence."""

    def __init__(self, sample: Sample, question: Question, most_rules: int | None) -> None:
        self.sample, self.question = sample, question
        games = question.column("game")
        is_held = sample.is_held_out[games]
        self.chosen_on, self.held = map(question.evidence.take, (~is_held, is_held))
        self.places, self.game_ids = question.places[is_held], sample.game_ids[games[is_held]]
        self.proposed = dict(islice(propose(self.chosen_on, question.rounds, TWOFOLD), most_rules))

    def add_tests(self, means: Means) -> list[str]:
        """Add each rule's tests against the baseline and the earlier rules. Returns their names."""
        belief, sample = RuleModel(self.held), self.sample
        for rule, factor in self.proposed.items():
            rows = self.held.fitting(rule)
            for test, evidence in (("literal", self.held), ("earlier", belief.now)):
                excess = evidence.holds(rule.claim, rows) - evidence.chance(rule.claim, rows)
                means.add((self, rule, test), self.game_ids[rows], excess)
            belief.adopt(rule, factor)
        if self.question.side != SAYS or not sample.has_other_senders:
            return ["literal", "earlier"]
        # Control with random hints (decoys): an effect that survives is due to other senders.
        cards = sample.cards(AFTER_DECOY)
        cards = cards[sample.is_held_out[cards["game"]]]
        decoys = what_hints_say(cards).evidence, sample.game_ids[cards["game"]], -1
        for rule in self.proposed:
            for evidence, game_ids, sign in ((self.held, self.game_ids, 1), decoys):
                rows = evidence.fitting(rule)
                excess = evidence.holds(rule.claim, rows) - evidence.chance(rule.claim, rows)
                means.add((self, rule, "decoy"), game_ids[rows], excess, sign)
        return ["literal", "earlier", "decoy"]

    def findings(self, kept: dict[Rule, Row]) -> list[Finding]:
        sample, side, cards = self.sample, self.question.side, self.question.cards
        held_cards = cards[["game", "turn"]][sample.is_held_out[cards["game"]]]
        n_moves = 1 + np.count_nonzero(held_cards[1:] != held_cards[:-1])
        fitted, scored, found = RuleModel(self.chosen_on), RuleModel(self.held), []
        for rule, excess in kept.items():
            factor, _ = fitted.fit(rule)
            fitted.adopt(rule, factor)
            rows = self.held.fitting(rule)
            is_true = self.held.holds(rule.claim, rows)
            row = {
                "side": side,
                "claim": rule.claim,
                "rule": in_words(rule, side, sample, is_usual=is_true.mean() >= 0.5),
                **rates(self.held.chance(rule.claim, rows), is_true, excess),
                "bits": scored.adopt(rule, factor) / log(2) / int(n_moves),
                "unit": excess["unit"],
                "condition": as_sql(rule.mask),
            }
            places = self.places[rows[is_true == rule.is_raised]]
            found.append(Finding(rule, sample.key | row, examples_at(sample, cards, places)))
        return [finding for finding in found if finding.row["bits"] >= _LEAST_BITS]


def discover(
    connection: duckdb.DuckDBPyConnection,
    sample: Sample,
    sides: Sequence[str] = (SAYS, READS),
    most_rules: int | None = None,
) -> Conventions:
    """`most_rules` stops each search early, for a page that shows only the leading rules."""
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
    trials = [_Trial(sample, question, most_rules) for question in questions_of(sample, sides)]
    means = Means()
    tests = {trial: trial.add_tests(means) for trial in trials}
    estimates = means.estimates(connection)
    found = Conventions(sample, n_tested=sum(len(trial.proposed) for trial in trials))
    for trial in trials:
        kept = {
            rule: estimates[trial, rule, "literal"]
            for rule in trial.proposed
            if all(
                _holds(rule, estimates.get((trial, rule, test)), ERROR_RATE / found.n_tested)
                for test in tests[trial]
            )
        }
        found.findings += trial.findings(kept)
    found.findings.sort(key=_rank)
    # Lead with a rule that makes its claim more likely, even if another explains more bits.
    if lead := next((one for one in found.on(SAYS) if one.rule.is_raised), None):
        found.findings.sort(key=lambda one: one is not lead)
    return found


def questions_of(sample: Sample, sides: Sequence[str]) -> list[Question]:
    questions = [what_hints_say(sample.cards(AFTER_HINT))] if SAYS in sides else []
    if READS in sides:
        cards = sample.cards(BEFORE_MOVE)
        questions += [what_it_plays(cards), what_it_discards(cards)]
    return questions


def _holds(rule: Rule, excess: Row | None, level: float) -> bool:
    if excess is None or excess["se"] is None:
        return False
    effect = excess["estimate"] if rule.is_raised else -excess["estimate"]
    return effect >= LEAST_EFFECT and p_value(effect, excess["se"], excess["freedom"]) < level


def _rank(finding: Finding) -> tuple[bool, bool, float]:
    """Sort key: rules of the side `says` before `reads`, and plays before discards."""
    row = finding.row
    return row["side"] == READS, row["side"] == READS and row["claim"] != PLAYABLE, -row["bits"]


def explained(connection: duckdb.DuckDBPyConnection, found: Conventions) -> Row:
    """What the rules of the side `says` account for together, on the held-out games."""
    sample, says = found.sample, found.on(SAYS)
    cards = sample.cards(AFTER_HINT)
    evidence, is_covered = what_hints_say(cards).evidence, np.zeros(len(cards), bool)
    for rule in (finding.rule for finding in says):
        is_covered[evidence.fitting(rule)] |= rule.claim == PLAYABLE and rule.is_raised
    plays = {"game_id": sample.game_ids[cards["game"]], "turn": cards["played_at"]}
    covered = pa.table(plays).filter(is_covered).group_by(list(plays)).aggregate([])
    games = pa.table({"game_id": sample.game_ids, "seats": sample.seats})
    connection.register("cgap_covered", covered)
    connection.register("cgap_held_out", games.filter(sample.is_held_out))
    shares = rows_of(connection, query_text("convention_gap_share"), sample.key["dataset"])
    return {
        "bits_per_hint": sum(finding.row["bits"] for finding in says),
        **(shares[0] if shares else dict.fromkeys(("partners_gap", "gap_share"))),
    }
