"""The outcomes that rules must explain, and their baseline ("literal") probabilities.

The side `says` is about what an actor's hints mean, and `reads` about what it plays and discards.
A baseline uses only what the hints state, with no convention. See docs/conventions.md.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cgap.stats.rules import Evidence, Round, is_open

SAYS, READS = "says", "reads"
PLAYABLE, CRITICAL, USELESS = CLAIMS = ("playable", "critical", "useless")
# A card is in just one of these classes.
_OTHER, _ONLY_PLAYABLE, _ONLY_CRITICAL, _BOTH, _USELESS = range(5)
_CLASSES = {
    PLAYABLE: (_ONLY_PLAYABLE, _BOTH),
    CRITICAL: (_ONLY_CRITICAL, _BOTH),
    USELESS: (_USELESS,),
}


@dataclass(frozen=True)
class Question:
    side: str
    # The cards of whole hands. `places` has the index in `cards` of each row of `evidence`.
    cards: np.ndarray
    places: np.ndarray
    evidence: Evidence
    rounds: Sequence[Round]

    def column(self, name: str) -> np.ndarray:
        return np.asarray(self.cards[name][self.places])


def what_hints_say(cards: np.ndarray) -> Question:
    playable, critical, useless, both = (cards[f"p_{name}"] for name in (*CLAIMS, "both"))
    other = np.maximum(0, 1 - playable - critical + both - useless)
    chances = np.stack([other, playable - both, critical - both, both, useless])
    outcomes = cards["is_playable"] + 2 * cards["is_critical"] + _USELESS * cards["is_useless"]
    evidence = Evidence(cards["conditions"].copy(), chances, outcomes, _CLASSES)
    # "Not useless" is the vaguest claim, so it is searched last, on what remains unexplained.
    rounds = [Round(6, (PLAYABLE, CRITICAL)), Round(2, CLAIMS)]
    return Question(SAYS, cards, np.arange(len(cards)), evidence, rounds)


def what_it_plays(cards: np.ndarray) -> Question:
    """Which cards it plays. The baseline is its own rate for similar cards in similar hands."""
    chances = cards["p_playable"]
    best = _best_in_hand(chances, cards)
    places = np.flatnonzero(is_open(chances))
    kinds = (4 * _band(chances, 20) + 2 * (chances == best) + (best == 1))[places]
    is_played = cards["is_played"][places]
    rates = np.bincount(kinds, is_played) / np.maximum(1, np.bincount(kinds))
    return _choice(cards, places, PLAYABLE, rates[kinds], is_played)


def what_it_discards(cards: np.ndarray) -> Question:
    """Which card it discards, given that it does. The baseline uses literal probabilities alone."""
    hand_of = _hand_of(cards)
    places = np.flatnonzero(np.bincount(hand_of, cards["is_discarded"])[hand_of])
    chosen = cards[places]
    useless, critical, hand_of = chosen["p_useless"], chosen["p_critical"], _hand_of(chosen)
    kinds = 4 * (7 * _band(useless, 5) + _band(critical, 5))
    kinds += 2 * (useless == _best_in_hand(useless, chosen))
    kinds += -critical == _best_in_hand(-critical, chosen)
    # Luce's model: each kind of card has a weight, and a hand shares one discard among its cards.
    n_discarded = np.bincount(kinds, chosen["is_discarded"])
    shares = weights = np.ones(len(chosen))
    for _ in range(20):
        shares = weights / np.bincount(hand_of, weights)[hand_of]
        weights = weights * ((n_discarded + 0.5) / (np.bincount(kinds, shares) + 0.5))[kinds]
    is_kept = is_open(useless) | is_open(critical)
    return _choice(
        cards, places[is_kept], USELESS, shares[is_kept], chosen["is_discarded"][is_kept]
    )


def _choice(
    cards: np.ndarray, places: np.ndarray, claim: str, rates: np.ndarray, is_chosen: np.ndarray
) -> Question:
    # An observed rate of 0 or 1 is not a certainty, so keep rates away from both.
    rates = rates.clip(1e-4, 1 - 1e-4)
    chances, outcomes = np.stack([1 - rates, rates]), is_chosen.astype(int)
    evidence = Evidence(cards["conditions"][places], chances, outcomes, {claim: (1,)})
    return Question(READS, cards, places, evidence, [Round(3)])


def _band(chances: np.ndarray, n_bands: int) -> np.ndarray:
    """Bin the probabilities. Exactly 0 and exactly 1 each get a bin of their own."""
    return np.asarray((chances * n_bands + 1e-9).astype(int) + (chances > 0))


def _hand_of(cards: np.ndarray) -> np.ndarray:
    return np.asarray(np.cumsum(cards["slot"] == 0) - 1)


def _best_in_hand(values: np.ndarray, cards: np.ndarray) -> np.ndarray:
    best = np.maximum.reduceat(values, np.flatnonzero(cards["slot"] == 0))
    return np.asarray(best[_hand_of(cards)])
