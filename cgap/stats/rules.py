"""Search for rules: conditions under which an outcome departs from its stated chance.

Each row falls into one of a few classes, and a claim is a set of them. A rule multiplies the odds
of its claim on the rows that meet its conditions. That moves the other claims too, so once
"playable" is said of a card, "not useless" adds nothing and is not found. A rule must also depart
further than it does in a control, which has everything but the cause that is sought.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.special import rel_entr

from cgap.stats.rule_sums import sum_conjunctions

# A rule must move its claim by this much: from the stated chance, the control and earlier rules.
LEAST_EFFECT = 0.05
FEWEST_ROWS = 20
# A further condition must add this many nats, and this share of the rule's gain.
_NATS_PER_CONDITION, _SHARE_PER_CONDITION = 3, 0.08
# The search stops at a rule that gains less than this share of what the first did.
_LEAST_SHARE = 0.02
_N_FITTED, _CERTAIN, _MOST_OVERLAP = 12, 1e-9, 0.75


@dataclass(frozen=True)
class Rule:
    claim: str
    mask: int
    # Whether the claim holds more often than stated, or less.
    is_raised: bool = True


@dataclass(frozen=True)
class Evidence:
    conditions: np.ndarray
    # By class and row.
    chances: np.ndarray
    # Each row's class.
    outcomes: np.ndarray
    claims: Mapping[str, Sequence[int]]

    def take(self, rows: np.ndarray) -> "Evidence":
        return Evidence(
            self.conditions[rows], self.chances[:, rows], self.outcomes[rows], self.claims
        )

    def chance(self, claim: str, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return np.asarray(sum(self.chances[kind, rows] for kind in self.claims[claim]))

    def holds(self, claim: str, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return np.asarray(
            np.isin(range(len(self.chances)), self.claims[claim])[self.outcomes[rows]]
        )

    def excess(self, claim: str, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return np.asarray(self.holds(claim, rows) - self.chance(claim, rows))

    def fitting(self, rule: Rule) -> np.ndarray:
        """The rows that meet a rule's conditions, and on which its claim is open."""
        rows = np.flatnonzero(self.conditions & rule.mask == rule.mask)
        return np.asarray(rows[is_open(self.chance(rule.claim, rows))])


@dataclass(frozen=True)
class Control:
    """How far outcomes would depart from their stated chances with no rule at work."""

    conditions: np.ndarray
    # By claim, each row's departure. It is NaN where the claim is not open.
    excess: Mapping[str, np.ndarray]

    def take(self, rows: np.ndarray) -> "Control":
        return Control(self.conditions[rows], {c: part[rows] for c, part in self.excess.items()})

    def fitting(self, rule: Rule) -> np.ndarray:
        rows = np.flatnonzero(self.conditions & rule.mask == rule.mask)
        return np.asarray(rows[~np.isnan(self.excess[rule.claim][rows])])


def is_open(chances: np.ndarray) -> np.ndarray:
    """Where a claim is neither certain nor impossible."""
    return (chances > _CERTAIN) & (chances < 1 - _CERTAIN)


class RuleModel:
    """The chances of some evidence, as adjusted by the rules adopted so far."""

    def __init__(self, stated: Evidence) -> None:
        self.stated = stated
        self.now = Evidence(
            stated.conditions, stated.chances.copy(), stated.outcomes, stated.claims
        )

    def fit(self, rule: Rule) -> tuple[float, float]:
        """The factor on the odds that suits a rule best, and the nats that it gains."""
        rows = self.stated.fitting(rule)
        chances, n_true = self.now.chance(rule.claim, rows), self.now.holds(rule.claim, rows).sum()
        # One more row, half true at even odds, keeps the factor finite for a rule that never fails.
        padded, shift = np.append(chances, 0.5), 0.0
        for _ in range(30):
            moved = padded / (padded + (1 - padded) * np.exp(-shift))
            step = (n_true + 0.5 - moved.sum()) / (moved * (1 - moved)).sum()
            shift += np.clip(step, -2, 2)
            if abs(step) < 0.01:
                break
        factor = float(np.exp(shift))
        return factor, float(n_true * shift - np.log1p(chances * (factor - 1)).sum())

    def gain(self, rule: Rule, factor: float) -> float:
        """The nats that adopting a rule would gain."""
        rows = self.stated.fitting(rule)
        chances, n_true = self.now.chance(rule.claim, rows), self.now.holds(rule.claim, rows).sum()
        return float(n_true * np.log(factor) - np.log1p(chances * (factor - 1)).sum())

    def adopt(self, rule: Rule, factor: float) -> None:
        rows = self.stated.fitting(rule)
        chances = self.now.chances[:, rows]
        chances[list(self.now.claims[rule.claim])] *= factor
        self.now.chances[:, rows] = chances / chances.sum(axis=0)


class Round(NamedTuple):
    most_rules: int
    # Any claim may be raised. These may be lowered too.
    lowered: Sequence[str] = ()


def propose(
    evidence: Evidence, control: Control, rounds: Sequence[Round], two_part_mask: int = 0
) -> dict[Rule, float]:
    """Greedily, the rules that most improve the log score, with their factors.

    two_part_mask: the conditions that have two parts. Each counts as one and a half.
    """
    masks, cell_of = np.unique(evidence.conditions, return_inverse=True)
    conjunctions, places = _conjunctions(int(masks.max(initial=1)).bit_length())
    lengths = np.array([m.bit_count() + (m & two_part_mask).bit_count() / 2 for m in conjunctions])
    claims, model = list(evidence.claims), RuleModel(evidence)
    opens = [is_open(evidence.chance(claim)) for claim in claims]

    def summed(*columns: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Each is given by claim and row, and comes back by conjunction and claim."""
        cells = [
            np.bincount(cell_of, values * is_counted, len(masks))
            for column in columns
            for values, is_counted in zip(column, opens, strict=True)
        ]
        return np.hsplit(
            sum_conjunctions(masks, np.stack(cells, 1).astype(float), places), len(columns)
        )

    n, n_true, stated = summed(
        opens, [evidence.holds(c) for c in claims], [evidence.chance(c) for c in claims]
    )
    sizes = np.maximum(n, 1)
    actual, effect = n_true / sizes, (n_true - stated) / sizes
    beyond_control = (effect - _control_effects(control, claims, places)) * np.sign(effect)

    def best(lowered: Sequence[str]) -> tuple[float, Rule, float]:
        moved = np.where(np.isin(claims, lowered), abs(effect), effect)
        is_eligible = (n >= FEWEST_ROWS) & (np.minimum(moved, beyond_control) >= LEAST_EFFECT)
        chances = [model.now.chance(claim) for claim in claims]
        expected, variance = summed(chances, [chance * (1 - chance) for chance in chances])
        at = np.nonzero(
            is_eligible & ((actual - expected / sizes) * np.sign(effect) >= LEAST_EFFECT)
        )
        seen, mean = actual[at], expected[at] / n[at]
        # The gain if all rows had one chance, scaled for their spread. The best are fitted exactly.
        rough = n[at] * (rel_entr(seen, mean) + rel_entr(1 - seen, 1 - mean))
        rough *= n[at] * mean * (1 - mean) / variance[at]
        order = np.argsort(-_penalised_gain(rough, lengths[at[0]]).round(6), kind="stable")
        fitted = []
        for place, claim in zip(at[0][order[:_N_FITTED]], at[1][order[:_N_FITTED]], strict=True):
            rule = Rule(claims[claim], conjunctions[place], bool(effect[place, claim] > 0))
            factor, gain = model.fit(rule)
            fitted.append((round(_penalised_gain(gain, lengths[place]), 6), rule, factor))
        return max(fitted, key=lambda one: one[0], default=(0, Rule("", 0), 1))

    least = 0.0
    earlier: list[Rule] = []
    factors: dict[Rule, float] = {}
    for most_rules, lowered in rounds:
        for _ in range(most_rules):
            merit, rule, factor = best(lowered)
            if merit <= least:
                break
            least = least or _LEAST_SHARE * merit
            model.adopt(rule, factor)
            if not _restates(rule, earlier, evidence):
                factors.setdefault(rule, factor)
            earlier.append(rule)
    # Complements stay in the model until now, or they would be found again under other claims.
    return {
        rule: factor
        for rule, factor in factors.items()
        if not _is_complement(rule, factors, evidence)
    }


def _control_effects(control: Control, claims: Sequence[str], places: np.ndarray) -> np.ndarray:
    """The mean excess, by conjunction and claim."""
    masks, cell_of = np.unique(control.conditions, return_inverse=True)
    excesses = [control.excess[claim] for claim in claims]
    columns = [*map(np.isfinite, excesses), *map(np.nan_to_num, excesses)]
    cells = np.stack([np.bincount(cell_of, column, len(masks)) for column in columns], 1)
    n, total = np.hsplit(sum_conjunctions(masks, cells.astype(float), places), 2)
    return np.asarray(total / np.maximum(n, 1))


def _rows_covered(rules: Iterable[Rule], claim: str, evidence: Evidence) -> np.ndarray:
    """By row, whether it meets the conditions of any of these rules, with this claim open."""
    is_met = np.zeros(len(evidence.conditions), bool)
    for rule in rules:
        is_met[evidence.fitting(replace(rule, claim=claim))] = True
    return is_met


def _is_complement(rule: Rule, rules: Iterable[Rule], evidence: Evidence) -> bool:
    """Whether it only says that a claim is rarer outside the rows where `rules` raise it.

    A rule that lowers the claim within those rows is an exception to them, and no complement.
    """
    raised = [other for other in rules if other.is_raised and other.claim == rule.claim]
    if rule.is_raised or not raised:
        return False
    return bool(
        _rows_covered(raised, rule.claim, evidence)[evidence.fitting(rule)].mean() <= _MOST_OVERLAP
    )


def _restates(rule: Rule, earlier: Sequence[Rule], evidence: Evidence) -> bool:
    """Whether it mostly repeats earlier rules and is no sharper, or denies what they exclude."""
    own = evidence.fitting(rule)
    others = (other for other in earlier if other.is_raised and other.claim != rule.claim)
    if (
        not rule.is_raised
        and _rows_covered(others, rule.claim, evidence)[own].mean() > _MOST_OVERLAP
    ):
        return True
    same = (other for other in earlier if replace(other, mask=rule.mask) == rule)
    alike = _rows_covered(same, rule.claim, evidence)
    if alike[own].mean() <= _MOST_OVERLAP:
        return False
    sharper = evidence.holds(rule.claim, own).mean() - evidence.holds(rule.claim, alike).mean()
    return bool((sharper if rule.is_raised else -sharper) < LEAST_EFFECT)


def _penalised_gain(gain: Any, length: Any) -> Any:
    return gain * (1 - _SHARE_PER_CONDITION) ** length - _NATS_PER_CONDITION * length


@cache
def _conjunctions(n_bits: int) -> tuple[list[int], np.ndarray]:
    """Their masks, shortest first, and the `places` of `sum_conjunctions`."""
    sets = [bits for length in (1, 2, 3) for bits in combinations(range(n_bits), length)]
    places = np.zeros((n_bits,) * 3, np.int32)
    places[tuple(np.array([(*bits, bits[-1], bits[-1])[:3] for bits in sets]).T)] = range(len(sets))
    return [sum(1 << bit for bit in bits) for bits in sets], places
