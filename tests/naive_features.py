"""A clone's features, slowly, from nothing but the Observation that a Python agent gets."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product

from cgap.agents import Card, Discard, HintColour, HintRank, Play

COPIES = {1: 3, 2: 2, 3: 2, 4: 2, 5: 1}
DECK = [Card(suit, rank) for suit in range(5) for rank in COPIES for _ in range(COPIES[rank])]
ACTIONS = ["none", "discarded", "scored", "misplayed", HintColour, HintRank]
TALLIES = ["hinted", (1, True), (1, False), (0, True), (0, False), "wasted"]


@dataclass
class Held:
    drawn_at: int = 0
    told: dict = field(default_factory=dict)
    # Of the last hint that touched it.
    touch: dict | None = None


def value_of(hint):
    return hint.rank if isinstance(hint, HintRank) else hint.suit


def fits(card, told):
    return (
        told.get(HintColour, card.suit) == card.suit and told.get(HintRank, card.rank) == card.rank
    )


def focus_among(slots, hand):
    return max([slot for slot in slots if not hand[slot].touch] or slots)


def one_hot(place, size):
    return [place == other for other in range(size)]


class Seen:
    def __init__(self, obs):
        self.obs, n = obs, obs.n_players
        self.size = 5 if n < 4 else 4
        self.hands = [[Held() for _ in range(self.size)] for _ in range(n)]
        self.actions, self.last_hints = ["none"] * n, [None] * n
        self.tallies, self.fresh_hint = [Counter() for _ in range(n)], [None] * n
        self.stacks, self.n_left = [0] * 5, 50 - n * self.size
        for turn, event in enumerate(obs.history):
            self.fresh_hint[event.seat] = None
            (self.spend if event.card else self.hint)(turn, event)

    def spend(self, turn, event):
        held, is_playable = self.hands[event.seat].pop(event.move.slot), self.playable(event.card)
        if isinstance(event.move, Discard):
            self.actions[event.seat] = "discarded"
            self.tallies[event.seat]["wasted"] += is_playable and bool(held.told)
        else:
            self.actions[event.seat] = "scored" if is_playable else "misplayed"
            self.tallies[event.seat][len(held.told), is_playable] += 1
            self.stacks[event.card.suit] += is_playable
        self.hands[event.seat] += [Held(turn)] * (self.n_left > 0)
        self.n_left -= 1

    def hint(self, turn, event):
        kind, receiver = type(event.move), event.move.receiver
        hand = self.hands[receiver]
        self.actions[event.seat], self.fresh_hint[receiver] = kind, event
        self.last_hints[receiver] = kind, value_of(event.move)
        self.tallies[receiver]["hinted"] += 1
        focus = event.touched and focus_among(event.touched, hand)
        for slot in event.touched:
            is_news = kind not in hand[slot].told
            hand[slot].told[kind] = value_of(event.move)
            hand[slot].touch = {
                "turn": turn,
                "touch_share": 1 / len(event.touched),
                "is_touch_focus": slot == focus,
                "is_touch_oldest": slot == min(event.touched),
                "is_touch_of_rank": kind is HintRank,
                "was_touch_news": is_news,
                "was_touch_hopeful": any(
                    self.playable(c) for c in DECK if fits(c, hand[slot].told)
                ),
            }

    def playable(self, card):
        return self.stacks[card.suit] == card.rank - 1

    def left(self, card):
        return COPIES[card.rank] - self.obs.discards.count(card)

    def useless(self, card):
        below = range(self.stacks[card.suit] + 1, card.rank + 1)
        return not below or any(not self.left(Card(card.suit, rank)) for rank in below)

    def critical(self, card):
        return self.left(card) == 1 and not self.useless(card)

    def situation(self):
        obs, n, fresh = self.obs, self.obs.n_players, self.fresh_hint[self.obs.seat]
        others = [c for s in obs.others for c in zip(obs.hands[s], obs.knowledge[s], strict=True)]
        counted = {
            "playable": lambda card, known: self.playable(card),
            "playable_touched": lambda card, known: self.playable(card) and known.n_hints > 0,
            "surely_playable": lambda card, known: all(map(self.playable, allowed(known))),
            "critical": lambda card, known: self.critical(card),
            "useless": lambda card, known: self.useless(card),
            "touched": lambda card, known: known.n_hints > 0,
        }
        return {
            "tokens": obs.tokens / 8, "has_no_token": obs.tokens == 0,
            "has_one_token": obs.tokens == 1, "has_all_tokens": obs.tokens == 8,
            "has_one_life": obs.lives == 1, "has_two_lives": obs.lives == 2,
            "deck_left": obs.deck_left / 50, "is_last_round": obs.deck_left == 0,
            "is_opening": obs.turn < 2 * n, "score": sum(obs.stacks) / 25,
            "lowest_stack": min(obs.stacks) / 5, "highest_stack": max(obs.stacks) / 5,
            "is_hinted": bool(fresh), "is_hint_empty": bool(fresh and not fresh.touched),
            "last_action": one_hot(ACTIONS.index(self.actions[obs.others[-1]]), 6),
            "own_last_action": one_hot(ACTIONS.index(self.actions[obs.seat]), 6),
            "own_tallies": [min(self.tallies[obs.seat][t], 6) / 4 for t in TALLIES],
            "next_tallies": [min(self.tallies[obs.others[0]][t], 6) / 4 for t in TALLIES],
        } | {
            f"others_{name}": sum(test(*other) for other in others) / 2 / (n - 1)
            for name, test in counted.items()
        }  # fmt: skip

    def chances(self, slot):
        """Deal identities one at a time to the sets of slots that are still empty."""
        cards, hand = list(self.obs.unseen.items()), self.obs.hand

        @cache
        def n_deals(index, empty, pinned):
            if index == len(cards):
                return int(not empty)
            (card, n), total = cards[index], 0
            options = [s for s in empty if card in allowed(hand[s])]
            subsets = [()]
            for option in options:
                subsets += [(*subset, option) for subset in subsets if len(subset) < n]
            for subset in subsets:
                if slot not in subset or pinned(card):
                    ways = (
                        1
                        if not subset
                        else [n, n * (n - 1), n * (n - 1) * (n - 2)][len(subset) - 1]
                    )
                    total += ways * n_deals(index + 1, empty - set(subset), pinned)
            return total

        slots = frozenset(range(len(hand)))
        tests = (self.playable, self.useless, self.critical)
        return [n_deals(0, slots, test) / n_deals(0, slots, bool) for test in tests]

    def card(self, slot):
        obs, hand = self.obs, self.hands[self.obs.seat]
        held, (playable, useless, critical) = hand[slot], self.chances(slot)
        face = [card for card in DECK if fits(card, held.told)]
        found = {
            "is_held": 1, "is_newest": slot == len(hand) - 1, "slot": one_hot(slot, 5),
            "is_oldest_untouched": not held.told and all(other.told for other in hand[:slot]),
            "age": min(1, (obs.turn - held.drawn_at) / obs.n_players / 10),
            "is_colour_told": HintColour in held.told, "is_rank_told": HintRank in held.told,
            "told_rank": one_hot(held.told.get(HintRank, 0) - 1, 5),
            "n_hints": min(obs.hand[slot].n_hints, 3) / 3,
            "p_playable": playable, "p_useless": useless, "p_critical": critical,
            "is_surely_playable": playable == 1, "may_be_playable": playable > 0,
            "is_surely_useless": useless == 1,
            "face_playable": sum(map(self.playable, face)) / len(face),
            "face_useless": sum(map(self.useless, face)) / len(face),
            "is_face_playable": all(map(self.playable, face)),
            "is_face_useless": all(map(self.useless, face)),
        }  # fmt: skip
        if held.touch:
            n_rounds = (obs.turn - held.touch["turn"]) // obs.n_players
            found |= {name: value for name, value in held.touch.items() if name != "turn"}
            found |= {"is_touch_fresh": n_rounds == 0, "touch_recency": 1 / (1 + n_rounds)}
            found["is_fresh_and_hopeful"] = n_rounds == 0 and playable > 0
        return found

    def move(self, hint):
        obs, kind, value = self.obs, type(hint), value_of(hint)
        cards, hand = obs.hands[hint.receiver], self.hands[hint.receiver]
        touched = {slot for slot, card in enumerate(cards) if fits(card, {kind: value})}
        playable, useless, critical = (
            {slot for slot in touched if test(cards[slot])}
            for test in (self.playable, self.useless, self.critical)
        )
        news = {slot for slot in touched if kind not in hand[slot].told}
        completed = {slot for slot in news if hand[slot].told}
        before = obs.knowledge[hint.receiver]
        after = [replace(k, **{"ranks" if kind is HintRank else "suits": (value,)}) for k in before]

        def made(test):
            return [
                slot
                for slot in touched
                if all(map(test, allowed(after[slot])))
                and not all(map(test, allowed(before[slot])))
            ]

        counted = {
            "touched": touched, "news": news, "first_touched": news - completed,
            "playable": playable, "useless": useless, "critical": critical,
            "playable_news": playable & news, "useless_news": useless & news,
            "critical_news": critical & news, "completed": completed,
            "completed_playable": completed & playable,
            "made_playable": made(self.playable), "made_useless": made(self.useless),
            "misleading": [
                s for s in touched - playable if any(map(self.playable, allowed(after[s])))
            ],
            "followed_up": [
                s for s in completed if obs.turn - hand[s].touch["turn"] <= obs.n_players
            ],
        }  # fmt: skip
        steps = [cards[slot].rank - obs.stacks[cards[slot].suit] for slot in news - useless]
        return {f"n_{name}": len(slots) / 2 for name, slots in counted.items()} | {
            "is_legal": 1, "is_rank": kind is HintRank,
            "distance": obs.others.index(hint.receiver) / 2,
            "stack": 0 if kind is HintRank else obs.stacks[value] / 5,
            "rank": one_hot(value - 1 if kind is HintRank else None, 5),
            "is_repeat": self.last_hints[hint.receiver] == (kind, value),
            "is_single": len(touched) == 1, "is_all_playable": touched == playable,
            "is_focus_playable": focus_among(touched, hand) in playable,
            "is_newest_playable": max(touched) in playable,
            "is_oldest_playable": min(touched) in playable,
            "nearness": 1 / min(steps) if steps else 0,
            "playable_rank": max((cards[slot].rank for slot in playable), default=0) / 5,
            "news_in_slot": [slot in news for slot in range(5)],
            "playable_in_slot": [slot in playable for slot in range(5)],
        }  # fmt: skip


@cache
def allowed(known):
    return {Card(*pair) for pair in product(known.suits, known.ranks)}


def features(obs):
    """The situation, each card and each numbered hint, as dicts. What they leave out is 0."""
    seen = Seen(obs)
    hints = [HintColour(suit, receiver=seat) for seat in obs.others for suit in range(5)]
    hints += [HintRank(rank, receiver=seat) for seat in obs.others for rank in COPIES]
    return (
        seen.situation(),
        [seen.card(slot) if Play(slot) in obs.legal_moves else {} for slot in range(seen.size)],
        [seen.move(hint) if hint in obs.legal_moves else {} for hint in hints],
    )
