"""Hanabi and its posteriors, slowly and obviously. Shares no code with cgap.

Games are hanab.live's JSON, as dictionaries. A card is (suit, rank).
"""

import random
from collections import Counter
from fractions import Fraction
from itertools import permutations

PLAY, DISCARD, COLOUR, RANK = range(4)
START = 7


class Variant:
    """`touches(kind, value, card)` says whether a hint points at a card."""

    def __init__(self, name, n_suits, n_colours, touches=None, dark=(), ranks=(1, 2, 3, 4, 5)):
        self.name, self.n_suits = name, n_suits
        self.hints = [(COLOUR, c) for c in range(n_colours)] + [(RANK, r) for r in ranks]
        self.touches = touches or plain_touch
        self.cards = [
            (suit, rank)
            for suit in range(n_suits)
            for rank in ((1, 2, 3, 4, 5) if suit in dark else (1, 1, 1, 2, 2, 3, 3, 4, 4, 5))
        ]
        self.refund, self.is_alternating, self.blind_to = 1, False, ()
        self.follows = lambda suit, pile: {len(pile) + 1}

    def but(self, ranks=(), **changes):
        """`ranks` has a text of digits for each suit."""
        if ranks:
            self.cards = [(suit, int(rank)) for suit, text in enumerate(ranks) for rank in text]
        vars(self).update(changes)
        return self


def plain_touch(kind, value, card):
    return card[kind == RANK] == value


def _rainbow(kind, value, card):
    return (kind == COLOUR and card[0] == 5) or plain_touch(kind, value, card)


def _pink_ones_and_null(kind, value, card):
    return card[0] != 3 and ((kind == RANK and card[1] == 1) or plain_touch(kind, value, card))


def _dark_prism(kind, value, card):
    if kind == COLOUR and card[0] == 4:
        return value == (card[1] - 1) % 4
    return plain_touch(kind, value, card)


def _deceptive_fives(kind, value, card):
    if kind == RANK and card[1] == 5:
        return value == card[0] % 4 + 1
    return plain_touch(kind, value, card)


STANDARD = Variant("No Variant", 5, 5)
VARIANTS = {
    variant.name: variant
    for variant in (
        STANDARD,
        Variant("3 Suits", 3, 3),
        Variant("Rainbow (6 Suits)", 6, 5, _rainbow),
        Variant("Black (5 Suits)", 5, 5, dark=[4]),
        Variant("Pink-Ones & Null (4 Suits)", 4, 3, _pink_ones_and_null, ranks=(2, 3, 4, 5)),
        Variant("Dark Prism (5 Suits)", 5, 4, _dark_prism, dark=[4]),
        Variant("Deceptive-Fives (5 Suits)", 5, 5, _deceptive_fives, ranks=(1, 2, 3, 4)),
    )
}


def _up_or_down(suit, pile):
    if not pile:
        return {1, 5, START}
    if pile == [START]:
        return {2, 4}
    is_up = pile[0] == 1 or pile[:2] == [START, 2]
    return {pile[-1] + 1 if is_up else pile[-1] - 1}


def _last_reversed(suit, pile):
    return {5 - len(pile) if suit == 4 else len(pile) + 1}


def _colours(*by_suit):
    return lambda kind, value, card: (
        str(value) in by_suit[card[0]] if kind == COLOUR else card[1] == value
    )


def _ranks(test):
    return lambda kind, value, card: test(card[1], value) if kind == RANK else card[0] == value


def _synesthesia_and_brown(kind, value, card):
    return card[0] == value or (card[0] != 3 and (card[1] - 1) % 4 == value)


def _dark_pink(kind, value, card):
    return (kind == RANK and card[0] == 5) or plain_touch(kind, value, card)


# One or two of each family whose rules go beyond special suits and ranks.
FAMILIES = {
    variant.name: variant
    for variant in (
        Variant("Up or Down (5 Suits)", 5, 5).but(["122334457"] * 5, follows=_up_or_down),
        Variant("Up or Down & Dark Pink (6 Suits)", 6, 6, _dark_pink).but(
            ["122334457"] * 5 + ["123457"], follows=_up_or_down
        ),
        Variant("Reversed (5 Suits)", 5, 5).but(
            ["1112233445"] * 4 + ["1223344555"], follows=_last_reversed
        ),
        Variant("Black Reversed (5 Suits)", 5, 5, dark=[4]).but(follows=_last_reversed),
        Variant("Ambiguous (4 Suits)", 4, 2, _colours(*"0011")),
        Variant("Dual-Color (5 Suits)", 5, 5, _colours("01", "12", "23", "34", "04")),
        Variant("Dual-Color Mix", 6, 4, _colours("01", "02", "12", "3", "0123", ""), dark=[3]),
        Variant("Matryoshka (3 Suits)", 3, 3, _colours("0", "01", "012")),
        Variant("Clue Starved (5 Suits)", 5, 5).but(refund=0.5),
        Variant("Alternating Clues (4 Suits)", 4, 4).but(is_alternating=True),
        Variant("Critical Fours (5 Suits)", 5, 5).but(["111223345"] * 5),
        Variant("Scarce Ones (5 Suits)", 5, 5).but(["112233445"] * 5),
        Variant("Scarce Ones & Critical Fours (6 Suits)", 6, 6).but(["11223345"] * 6),
        Variant("Funnels (4 Suits)", 4, 4, _ranks(lambda rank, value: rank <= value)),
        Variant("Chimneys (4 Suits)", 4, 4, _ranks(lambda rank, value: rank >= value)),
        Variant(
            "Odds and Evens (4 Suits)",
            4,
            4,
            _ranks(lambda r, v: r in (v, v + 2, v + 4)),
            (),
            (1, 2),
        ),
        Variant("Synesthesia & Brown (4 Suits)", 4, 4, _synesthesia_and_brown, ranks=()),
        Variant("Number Blind (4 Suits)", 4, 4, _ranks(lambda *_: False)).but(blind_to=[RANK]),
        Variant("Totally Blind (3 Suits)", 3, 3, lambda *_: False).but(blind_to=[COLOUR, RANK]),
        Variant("Color Mute (4 Suits)", 4, 0),
    )
}


def variant_of(options):
    return (VARIANTS | FAMILIES)[options.get("variant", "No Variant")]


def brute_force(unseen, wanted, hand, slot):
    """Deal every hand. `unseen` and `wanted` are sets of cards, and `hand` a set for each slot."""
    fits = [
        deal
        for deal in permutations(unseen, len(hand))
        if all(card in allowed for card, allowed in zip(deal, hand, strict=True))
    ]
    return Fraction(sum(deal[slot] in wanted for deal in fits), len(fits)) if fits else None


def joint_chance(unseen, wanted, hand, slot):
    """The same for a real position, where `unseen` counts copies: try every identity."""
    # A slot that hints say nothing about takes whatever is left, and cancels out.
    others = [allowed for i, allowed in enumerate(hand) if i != slot and not set(unseen) <= allowed]
    others.sort(key=len)
    for_last = sum(unseen[card] for card in others[-1]) if others else None
    remembered = {}

    def ways(taken):
        if len(taken) > len(others):
            return 1
        if len(taken) == len(others):
            return for_last - sum(card in others[-1] for card in taken)
        key = tuple(sorted(taken))
        if key not in remembered:
            left = ((card, unseen[card] - taken.count(card)) for card in others[len(taken) - 1])
            remembered[key] = sum(n * ways((*taken, card)) for card, n in left if n > 0)
        return remembered[key]

    weights = {card: unseen[card] * ways((card,)) for card in hand[slot] if unseen[card]}
    return Fraction(sum(n for card, n in weights.items() if card in wanted), sum(weights.values()))


class Table:
    def __init__(self, game):
        self.options = options = game.get("options", {})
        self.variant = variant_of(options)
        self.deck = [(card["suitIndex"], card["rank"]) for card in game["deck"]]
        self.n = len(game["players"])
        size = {2: 5, 3: 5, 4: 4, 5: 4, 6: 3}[self.n]
        size += options.get("oneExtraCard", 0) - options.get("oneLessCard", 0)
        self.hands = [list(range(seat * size, (seat + 1) * size)) for seat in range(self.n)]
        self.drawn = self.n * size
        self.allowed = [set(self.deck) for _ in self.deck]
        self.touched_on = [[] for _ in self.deck]
        self.focused_on = [[] for _ in self.deck]
        self.piles, self.discards = [[] for _ in range(self.variant.n_suits)], []
        self.last_hint = None
        self.lives, self.tokens, self.turn, self.turns_left = 3, 8, 0, None

    @property
    def seat(self):
        return (self.options.get("startingPlayer", 0) + self.turn) % self.n

    @property
    def stacks(self):
        return [len(pile) for pile in self.piles]

    @property
    def is_over(self):
        return self.lives == 0 or min(self.stacks) == 5 or self.turns_left == 0

    def playable(self):
        return {
            (suit, rank)
            for suit, pile in enumerate(self.piles)
            for rank in self.variant.follows(suit, pile)
        }

    def critical(self):
        left = Counter(self.deck) - Counter(self.discards)

        def tallest(suit, pile, lost=None):
            ranks = self.variant.follows(suit, pile) - {lost}
            taller = (tallest(suit, [*pile, r], lost) for r in ranks if left[suit, r])
            return max(taller, default=len(pile))

        return {
            (suit, rank)
            for (suit, rank), n in left.items()
            if n == 1 and tallest(suit, self.piles[suit], rank) < tallest(suit, self.piles[suit])
        }

    def unseen(self, seat):
        return Counter(self.deck[self.drawn :] + [self.deck[order] for order in self.hands[seat]])

    def chance(self, seat, order, wanted):
        orders = self.hands[seat] + [order] * (order not in self.hands[seat])
        hand = [self.allowed[held] for held in orders]
        return joint_chance(self.unseen(seat), wanted, hand, orders.index(order))

    def touched(self, action):
        hint = action["type"], action["value"]
        return [
            o for o in self.hands[action["target"]] if self.variant.touches(*hint, self.deck[o])
        ]

    def focus(self, touched):
        fresh = [order for order in touched if not self.touched_on[order]]
        return (fresh or touched or [None])[-1]

    def legal_actions(self):
        kinds = (PLAY, DISCARD) if self.tokens < 8 else (PLAY,)
        actions = [
            {"type": k, "target": o, "value": 0} for k in kinds for o in self.hands[self.seat]
        ]
        if self.options.get("deckPlays") and self.drawn == len(self.deck) - 1:
            actions += [{"type": PLAY, "target": self.drawn, "value": 0}] * 20
        hints = [
            {"type": kind, "target": seat, "value": value}
            for seat in range(self.n)
            if seat != self.seat and self.tokens >= 1
            for kind, value in self.variant.hints
            if not (self.variant.is_alternating and kind == self.last_hint)
        ]
        may_miss = (COLOUR, RANK) if self.options.get("emptyClues") else self.variant.blind_to
        return actions + [h for h in hints if self.touched(h) or h["type"] in may_miss]

    def apply(self, action):
        hand = self.hands[self.seat]
        if self.turns_left:
            self.turns_left -= 1
        if action["type"] >= COLOUR:
            self._hint(action)
            untouched = [order for order in hand if not self.touched_on[order]]
            if self.options.get("cardCycle") and untouched:
                hand.remove(untouched[0])
                hand.append(untouched[0])
        else:
            self._spend(action["type"], self.deck[action["target"]])
            if self.drawn < len(self.deck):
                hand.append(self.drawn)
                self.drawn += 1
                if self.drawn == len(self.deck) and not self.options.get("allOrNothing"):
                    self.turns_left = self.n
            hand.remove(action["target"])
        self.turn += 1

    def _hint(self, action):
        self.tokens, self.last_hint = self.tokens - 1, action["type"]
        touched = self.touched(action)
        if touched:
            self.focused_on[self.focus(touched)].append(self.turn)
        for order in self.hands[action["target"]]:
            self.allowed[order] = {
                card
                for card in self.allowed[order]
                if self.variant.touches(action["type"], action["value"], card) == (order in touched)
            }
            self.touched_on[order] += [self.turn] * (order in touched)

    def _spend(self, kind, card):
        if kind == PLAY and card in self.playable():
            self.piles[card[0]].append(card[1])
            self.tokens = min(8, self.tokens + self.variant.refund * (self.stacks[card[0]] == 5))
        else:
            self.discards.append(card)
            self.lives -= kind == PLAY
            self.tokens = min(8, self.tokens + self.variant.refund * (kind == DISCARD))


def describe(game):
    """The rows that cgap should store for each play, hint and discard, and the final table."""
    table, rows = Table(game), {"plays": [], "hints": [], "discards": []}
    for action in game["actions"]:
        row = {"turn": table.turn, "seat": table.seat, "lives": table.lives, "tokens": table.tokens}
        if table.variant.refund < 1:
            row["tokens"], row["has_half_token"] = divmod(table.tokens * 2, 2)
        row["deck_left"] = len(table.deck) - table.drawn
        name = ("plays", "discards", "hints", "hints")[action["type"]]
        for hint in rows["hints"]:
            if hint["receiver"] == table.seat and hint["next_action"] is None:
                hint["next_action"] = name[:-1]
        if name == "hints":
            row |= _give_hint(table, action)
        else:
            row |= (_play if name == "plays" else _discard)(table, action["target"])
            table.apply(action)
        rows[name].append(row)
    return rows, table


def _play(table, order):
    hand, unseen = table.hands[table.seat], table.unseen(table.seat)
    unplayable = set(table.deck) - table.playable()
    p_loss = table.chance(table.seat, order, unplayable)
    recent = set(range(table.turn - table.n + 1, table.turn))
    cues = {
        "known_safe": p_loss == 0,
        "focus": recent & set(table.focused_on[order]),
        "just_touched": recent & set(table.touched_on[order]),
        "touched_earlier": table.touched_on[order],
        "newest_untouched": [o for o in hand if not table.touched_on[o]][-1:] == [order],
        "other_untouched": True,
    }
    return {
        "slot": hand.index(order) if order in hand else len(hand),
        "suit": table.deck[order][0],
        "rank": table.deck[order][1],
        "n_hints": len(table.touched_on[order]),
        "p_loss": float(p_loss),
        "p_loss_per_card": float(joint_chance(unseen, unplayable, [table.allowed[order]], 0)),
        "is_loss": table.deck[order] in unplayable,
        "cue": next(cue for cue, fits in cues.items() if fits),
    }


def _discard(table, order):
    return {
        "slot": table.hands[table.seat].index(order),
        "p_critical": float(table.chance(table.seat, order, table.critical())),
        "is_critical": table.deck[order] in table.critical(),
    }


def _give_hint(table, action):
    receiver, touched = action["target"], table.touched(action)
    focus, unplayable = table.focus(touched), set(table.deck) - table.playable()

    def candidates():
        unseen = set(table.unseen(receiver))
        return [
            sum(len(table.allowed[o] & unseen) for o in os)
            for os in (table.hands[receiver], touched)
        ]

    before = candidates()
    table.apply(action)
    removed = [(b - a) / b if b else None for b, a in zip(before, candidates(), strict=True)]
    return {
        "receiver": receiver,
        "next_action": None,
        "n_touched": len(touched),
        "n_playable": sum(table.deck[order] not in unplayable for order in touched),
        "disambiguation": removed[0],
        "disambiguation_touched": removed[1],
        "p_focus_unplayable": float(table.chance(receiver, focus, unplayable)) if touched else None,
        "is_focus_unplayable": table.deck[focus] in unplayable if touched else None,
    }


def random_game(seed, players=("Ann", "Bob"), options=None, slips=0.05):
    """A legal game whose players peek at their cards, so that it lasts, but sometimes slip."""
    rng, options = random.Random(seed), options or {}
    cards = list(variant_of(options).cards)
    rng.shuffle(cards)
    deck = [{"suitIndex": suit, "rank": rank} for suit, rank in cards]
    game = {"id": seed, "players": list(players), "options": options, "deck": deck, "actions": []}
    table = Table(game)
    while not table.is_over and (legal := table.legal_actions()):
        plays = [action for action in legal if action["type"] == PLAY]
        good = [action for action in plays if table.deck[action["target"]] in table.playable()]
        others = [action for action in legal if action["type"] != PLAY]
        pool = plays if rng.random() < slips else good if rng.random() < 0.7 else others
        game["actions"].append(rng.choice(pool or others or legal))
        table.apply(game["actions"][-1])
    return game


class Watcher(Table):
    """A standard game that can tell what a seat sees, as the Hanabi Learning Environment does."""

    def __init__(self, identities, n_players):
        deck = [{"suitIndex": card // 5, "rank": card % 5 + 1} for card in identities]
        super().__init__({"deck": deck, "players": [None] * n_players})
        self.size, self.told, self.last = len(self.hands[0]), [set() for _ in deck], {}

    def seats_from(self, seat):
        return [(seat + distance) % self.n for distance in range(self.n)]

    def numbered(self):
        hand = (self.hands[self.seat] + [None])[: self.size]
        return [{"type": k, "target": o, "value": 0} for k in (DISCARD, PLAY) for o in hand] + [
            {"type": kind, "target": seat, "value": value}
            for kind, values in ((COLOUR, range(5)), (RANK, range(1, 6)))
            for seat in self.seats_from(self.seat)[1:]
            for value in values
        ]

    def legal_mask(self):
        legal = self.legal_actions()
        return [action in legal for action in self.numbered()]

    def apply(self, action):
        kind, target, before = action["type"], action["target"], (sum(self.stacks), self.tokens)
        self.last = {"mover": self.seat, "kind": kind}
        if kind >= COLOUR:
            touched = self.touched(action)
            self.last |= {"receiver": target, "hint": (kind, action["value"])}
            self.last["touched"] = [self.hands[target].index(order) for order in touched]
            for order in touched:
                self.told[order].add(self.last["hint"])
        else:
            self.last |= {"slot": self.hands[self.seat].index(target), "card": self.deck[target]}
        super().apply(action)
        if kind == PLAY:
            self.last |= {"scored": sum(self.stacks) > before[0], "token": self.tokens > before[1]}

    def vector(self, seat, is_weighted=False):
        seats, cards, last = self.seats_from(seat), sorted(set(self.deck)), self.last.get
        slots = [(self.hands[s] + [None])[: self.size] for s in seats]
        copies, discarded = Counter(self.deck), Counter(self.discards)
        left = {c: copies[c] - discarded[c] - (c[1] <= self.stacks[c[0]]) for c in cards}
        row = [o is not None and self.deck[o] == c for h in slots[1:] for o in h for c in cards]
        row += [None in hand for hand in slots]
        row += [place < 50 - self.drawn for place in range(50 - self.n * self.size)]
        row += [self.stacks[suit] == rank for suit, rank in cards]
        row += [n < self.tokens for n in range(8)] + [n < self.lives for n in range(3)]
        row += [n < discarded[card] for card in cards for n in range(copies[card])]
        row += [last("mover") == s for s in seats]
        row += [last("kind") == kind for kind in (PLAY, DISCARD, COLOUR, RANK)]
        row += [last("receiver") == s for s in seats]
        row += [last("hint") == hint for hint in STANDARD.hints]
        row += [slot in last("touched", ()) for slot in range(self.size)]
        row += [slot == last("slot") for slot in range(self.size)]
        row += [card == last("card") for card in cards]
        row += [last("scored", False), last("token", False)]
        for order in (order for hand in slots for order in hand):
            if order is None:
                row += [0] * 35
                continue
            possible = [card in self.allowed[order] for card in cards]
            counts = [left[card] * (card in self.allowed[order]) for card in cards]
            row += [n / sum(counts) for n in counts] if is_weighted else possible
            row += [hint in self.told[order] for hint in STANDARD.hints]
        return row
