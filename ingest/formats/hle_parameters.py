"""The signs that an HLE log, which states no parameters, is not of the standard game.

One game may prove it. Weaker signs add up over all games of a load, each of which looks valid.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb, log2

from cgap.base.errors import Unreadable
from cgap.hanabi.game import MAX_LIVES, MAX_TOKENS

_DECK = 50
# The top rank has one copy, the lowest three, and the others two.
_SMALLER_DECKS = {colours * 2 * ranks for colours in range(1, 6) for ranks in range(2, 6)} - {_DECK}
_GAMES, _SHOWN = "hle games", "hle shows: "
_SMALL_DECK = "a deck of fewer than 50 cards (colors or ranks)"
# The cards that a smaller deck lacks first, and how many of them the standard one has.
_FIRST_TO_GO = {"B": ("fewer than 5 colors", 10), "5": ("fewer than 5 ranks", 5)}
# In bits of surprise: the standard deck hides such cards once in 16,000 loads.
_CONVINCING = 14


class ParameterEvidence:
    """Follows one game's tokens, lives and deals, and adds what it sees to `counts`.

    marks_refunds: whether the file says so when a 5 returns a token, as imitations may not.
    """

    def __init__(self, counts: Counter[str], marks_refunds: bool) -> None:
        self._counts, self._marks_refunds = counts, marks_refunds
        self._tokens, self._n_misplays = MAX_TOKENS, 0
        self._is_deal_due = self._was_misplay = False
        counts[_GAMES] += 1

    def deal(self) -> None:
        self._is_deal_due = False

    def move(self, entry: str, turn: int, n_dealt: int) -> None:
        if self._n_misplays == MAX_LIVES:
            self._reject("more than 3 lives (max_life_tokens)", turn)
        if self._is_deal_due and n_dealt in _SMALLER_DECKS:
            self._reject(_SMALL_DECK, turn)
        self._counts[f"hle goes on after misplay {self._n_misplays}"] += self._was_misplay
        is_hint, is_scored = "Reveal" in entry, "scored" in entry
        has_refund = "info_token" in entry
        if self._tokens == (0 if is_hint else MAX_TOKENS) and (is_hint or has_refund):
            self._reject("more than 8 tokens (max_information_tokens)", turn)
        earns_token = "Discard" in entry or (is_scored and entry.endswith("5>"))
        if has_refund and not earns_token:
            self._reject("fewer than 5 ranks", turn)
        is_refund_due = is_scored and earns_token and self._tokens < MAX_TOKENS
        if is_refund_due and self._marks_refunds and not has_refund:
            self._reject("fewer than 8 tokens (max_information_tokens)", turn)
        self._tokens = min(self._tokens + earns_token - is_hint, MAX_TOKENS)
        self._was_misplay = "Play" in entry and not is_scored
        self._n_misplays += self._was_misplay
        self._is_deal_due = not is_hint

    def end(self, deck: Sequence[str]) -> None:
        if self._was_misplay and len(deck) < _DECK:
            self._counts[f"hle stops at misplay {self._n_misplays}"] += 1
        for mark, (_, n_cards) in _FIRST_TO_GO.items():
            if mark in "".join(deck).upper():
                self._counts[f"hle has {mark}"] += 1
            else:
                n_dealt = min(len(deck), _DECK - n_cards)
                odds = comb(_DECK, n_dealt) / comb(_DECK - n_cards, n_dealt)
                self._counts[f"hle lacks {mark}"] += round(log2(odds))

    def _reject(self, sign: str, turn: int) -> None:
        self._counts[_SHOWN + sign] += 1
        raise Unreadable(f"an entry is missing, or it has {sign}, which is not supported", turn)


def errors_in(counts: Counter[str]) -> Iterator[str]:
    """A sign in one game, or in a few of very many, may be damage to the log."""
    signs = [
        name.removeprefix(_SHOWN)
        for name, n_games in counts.items()
        if name.startswith(_SHOWN) and n_games >= max(2, counts[_GAMES] / 100)
    ]
    signs += [
        sign
        for mark, (sign, _) in _FIRST_TO_GO.items()
        if counts[f"hle lacks {mark}"] >= _CONVINCING and not counts[f"hle has {mark}"]
    ]
    signs += [
        f"max_life_tokens = {n}, since no game outlasts misplay {n}"
        for n in range(1, MAX_LIVES)
        if counts[f"hle stops at misplay {n}"] >= 2 and not counts[f"hle goes on after misplay {n}"]
    ]
    for sign in signs:
        yield f"the HLE logs show {sign}; only the standard game is supported"


def notes_on(counts: Counter[str]) -> Iterator[str]:
    if counts[_GAMES]:
        yield "HLE logs state no parameters: assumed 5 colours, 5 ranks, 8 tokens and 3 lives"
