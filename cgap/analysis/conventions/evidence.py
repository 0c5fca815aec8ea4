"""The outcomes that rules must explain, and their baseline ("literal") probabilities.

The side `says` is about what an actor's hints mean, and `reads` about what it plays and discards.
A baseline uses only what the hints state, with no convention. A control has what else could move
the outcomes: for `says` the position, and for `reads` the true cards.
See docs/reference/conventions.md.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cgap.stats.rules import Control, Evidence, Round, is_open

SAYS, READS = "says", "reads"
PLAYABLE, CRITICAL, USELESS = CLAIMS = ("playable", "critical", "useless")
NOT_CRITICAL = "not critical"
# A card is in just one of these classes.
_OTHER, _ONLY_PLAYABLE, _ONLY_CRITICAL, _BOTH, _USELESS = range(5)
_CLASSES = {
    PLAYABLE: (_ONLY_PLAYABLE, _BOTH),
    CRITICAL: (_ONLY_CRITICAL, _BOTH),
    USELESS: (_USELESS,),
}


@dataclass(frozen=True)
class Search:
    """The data in which one kind of rule is sought."""

    side: str
    # The cards of whole hands. `places` has the index in `cards` of each row of `evidence`.
    cards: np.ndarray
    places: np.ndarray
    evidence: Evidence
    rounds: Sequence[Round]
    control: Control
    # The game of each row of the control.
    control_games: np.ndarray
    # For a rule that speaks of hints. It has the same rows as `control`, and also allows for a
    # habit of choosing by place in the hand, which would otherwise be credited to the hints.
    hint_control: Control

    def column(self, name: str) -> np.ndarray:
        return np.asarray(self.cards[name][self.places])


def facts_about(cards: np.ndarray) -> Evidence:
    """What each card is, and its literal chances."""
    playable, critical, useless, both = (cards[f"p_{name}"] for name in (*CLAIMS, "both"))
    other = np.maximum(0, 1 - playable - critical + both - useless)
    chances = np.stack([other, playable - both, critical - both, both, useless])
    outcomes = cards["is_playable"] + 2 * cards["is_critical"] + _USELESS * cards["is_useless"]
    claims = _CLASSES | {NOT_CRITICAL: (_OTHER, _ONLY_PLAYABLE, _USELESS)}
    return Evidence(cards["conditions"].copy(), chances, outcomes, claims)


def what_hints_say(cards: np.ndarray, decoys: np.ndarray) -> Search:
    """`decoys` are the same hands after random hints, given in place of the real ones."""
    excess = {}
    for claim in CLAIMS:
        chances = decoys[f"p_{claim}"]
        excess[claim] = np.where(is_open(chances), decoys[f"is_{claim}"] - chances, np.nan)
    control = Control(decoys["conditions"].copy(), excess)
    # "Not useless" is the vaguest claim, so it is searched last, on what remains unexplained.
    rounds = [Round(6, (PLAYABLE, CRITICAL)), Round(2, CLAIMS)]
    places, games = np.arange(len(cards)), decoys["game"].copy()
    evidence = replace(facts_about(cards), claims=_CLASSES)
    return Search(SAYS, cards, places, evidence, rounds, control, games, control)


def what_it_plays(cards: np.ndarray) -> Search:
    """Which cards it plays. The baseline is its own rate for similar cards in similar hands."""
    chances, hand_of = cards["p_playable"], _hand_of(cards)
    best = _best_in_hand(chances, cards)
    places = np.flatnonzero(is_open(chances))
    kinds = 4 * _band(chances, 20) + 2 * (chances == best) + (best == 1)
    n_playable = np.bincount(hand_of, cards["is_playable"]).astype(int)[hand_of]
    true_kinds = 4 * kinds + cards["is_playable"] * np.minimum(n_playable, 3)
    place_kinds = 8 * np.minimum(n_playable, 3) + _place_among(cards["is_playable"], cards)
    is_played = cards["is_played"][places]

    def rates(kinds: np.ndarray) -> np.ndarray:
        return np.asarray((np.bincount(kinds, is_played) / np.bincount(kinds).clip(1))[kinds])

    baselines = (rates(one[places]) for one in (kinds, true_kinds, place_kinds))
    return _choice(cards, places, PLAYABLE, is_played, *baselines)


def what_it_discards(cards: np.ndarray) -> Search:
    """Which card it discards, given that it does. The baseline uses literal probabilities alone."""
    hand_of = _hand_of(cards)
    places = np.flatnonzero(np.bincount(hand_of, cards["is_discarded"])[hand_of])
    chosen = cards[places]
    useless, critical, hand_of = chosen["p_useless"], chosen["p_critical"], _hand_of(chosen)
    kinds = 4 * (7 * _band(useless, 5) + _band(critical, 5))
    kinds += 2 * (useless == _best_in_hand(useless, chosen))
    kinds += -critical == _best_in_hand(-critical, chosen)
    truth = chosen["is_useless"] + 2 * chosen["is_critical"]
    place_kinds = 8 * (3 * chosen["slot"].astype(int) + truth)
    place_kinds += _place_among(chosen["is_useless"], chosen)
    is_discarded, is_kept = chosen["is_discarded"], is_open(useless) | is_open(critical)
    baselines = (
        _shares(one, hand_of, is_discarded)[is_kept]
        for one in (kinds, 3 * kinds + truth, place_kinds)
    )
    return _choice(cards, places[is_kept], USELESS, is_discarded[is_kept], *baselines)


def _shares(kinds: np.ndarray, hand_of: np.ndarray, is_chosen: np.ndarray) -> np.ndarray:
    """Luce's model: each kind of card has a weight, and a hand shares one choice by weight."""
    n_chosen = np.bincount(kinds, is_chosen)
    shares = weights = np.ones(len(kinds))
    for _ in range(20):
        shares = weights / np.bincount(hand_of, weights)[hand_of]
        weights = weights * ((n_chosen + 0.5) / (np.bincount(kinds, shares) + 0.5))[kinds]
    return shares


def _choice(
    cards: np.ndarray,
    places: np.ndarray,
    claim: str,
    is_chosen: np.ndarray,
    literal: np.ndarray,
    by_truth: np.ndarray,
    by_place: np.ndarray,
) -> Search:
    """Each card's rate of being chosen is estimated three times.

    `literal` goes by its literal chances, `by_truth` by those and what it is, and `by_place` by
    what it is and where it lies.
    """
    # An observed rate of 0 or 1 is not a certainty, so keep rates away from both.
    literal, conditions = literal.clip(1e-4, 1 - 1e-4), cards["conditions"][places]
    chances, outcomes = np.stack([1 - literal, literal]), is_chosen.astype(int)
    evidence = Evidence(conditions, chances, outcomes, {claim: (1,)})
    control, hint_control = (
        Control(conditions, {claim: rates - literal}) for rates in (by_truth, by_place)
    )
    games = cards["game"][places]
    return Search(READS, cards, places, evidence, [Round(3)], control, games, hint_control)


def _band(chances: np.ndarray, n_bands: int) -> np.ndarray:
    """Bin the probabilities. Exactly 0 and exactly 1 each get a bin of their own."""
    return np.asarray((chances * n_bands + 1e-9).astype(int) + (chances > 0))


def _place_among(is_member: np.ndarray, cards: np.ndarray) -> np.ndarray:
    """As three bits, whether a card is a member, its hand's newest member, and its oldest."""
    kinds = is_member.astype(int)
    for slots in (cards["slot"], -cards["slot"]):
        of_members = np.where(is_member, slots, -np.inf)
        kinds = 2 * kinds + (of_members == _best_in_hand(of_members, cards))
    return kinds


def _hand_of(cards: np.ndarray) -> np.ndarray:
    return np.asarray(np.cumsum(cards["slot"] == 0) - 1)


def _best_in_hand(values: np.ndarray, cards: np.ndarray) -> np.ndarray:
    best = np.maximum.reduceat(values, np.flatnonzero(cards["slot"] == 0))
    return np.asarray(best[_hand_of(cards)])
