"""The compiled agents' twins, written against the Python interface.

Each returns every move that the agent might make, since some of their rules roll dice.
"""

from collections import Counter

from cgap.agents import Card, Discard, HintColour, HintRank, Play

COPIES = {Card(suit, rank): (3, 2, 2, 2, 1)[rank - 1] for suit in range(5) for rank in range(1, 6)}


def all_hints(obs):
    """The nearest seat first."""
    return [
        kind(value, receiver=seat)
        for seat in obs.others
        for kind, values in ((HintColour, range(5)), (HintRank, range(1, 6)))
        for value in values
    ]


def allowed(knowledge):
    return [Card(suit, rank) for suit in knowledge.suits for rank in knowledge.ranks]


def touches(hint, card):
    return hint.suit == card.suit if isinstance(hint, HintColour) else hint.rank == card.rank


def after(hint, card, knowledge):
    return [c for c in allowed(knowledge) if touches(hint, c) == touches(hint, card)]


def cards_of(obs, seat):
    return list(zip(obs.hands[seat], obs.knowledge[seat], strict=True))


def others_cards(obs):
    return [(seat, *held) for seat in obs.others for held in cards_of(obs, seat)]


def is_spent(obs, card):
    return card.rank <= obs.stacks[card.suit]


def is_useless(obs, card):
    needed = (Card(card.suit, rank) for rank in range(obs.stacks[card.suit] + 1, card.rank + 1))
    return is_spent(obs, card) or any(obs.discards.count(c) == COPIES[c] for c in needed)


def chances(obs, test):
    hands = [{c: obs.unseen[c] for c in allowed(known) if c in obs.unseen} for known in obs.hand]
    return [sum(n for c, n in cards.items() if test(c)) / sum(cards.values()) for cards in hands]


def safe_slots(obs):
    return [slot for slot, chance in enumerate(chances(obs, obs.is_playable)) if chance == 1]


def safe(obs):
    return [Play(slot) for slot in safe_slots(obs)][:1]


def safe_lowest(obs):
    def lowest_rank(slot):
        return min(card.rank for card in allowed(obs.hand[slot]) if card in obs.unseen)

    return [Play(slot) for slot in sorted(safe_slots(obs), key=lowest_rank)][:1]


def safe_known(obs):
    return [Play(slot) for slot in safe_slots(obs) if len(allowed(obs.hand[slot])) == 1][:1]


def gamble(threshold, when=lambda obs: True):
    def rule(obs):
        chance, slot = max((c, slot) for slot, c in enumerate(chances(obs, obs.is_playable)))
        return [Play(slot)] if when(obs) and chance >= threshold else []

    return rule


def tell(test, is_rank_first=True):
    def rule(obs):
        for seat, card, known in others_cards(obs):
            missing = [HintRank(card.rank, receiver=seat)] * (len(known.ranks) > 1)
            missing += [HintColour(card.suit, receiver=seat)] * (len(known.suits) > 1)
            if missing and test(obs, card):
                return [missing[0 if is_rank_first else -1]]
        return []

    return rule


tell_playable = tell(lambda obs, card: obs.is_playable(card))


def tell_playable_coin(obs):
    for seat, card, _ in others_cards(obs):
        if obs.is_playable(card):
            return [HintColour(card.suit, receiver=seat), HintRank(card.rank, receiver=seat)]
    return []


def legal_hints(obs):
    return [hint for hint in all_hints(obs) if hint in obs.legal_moves]


def tell_random(obs):
    return [hint for hint in legal_hints(obs) if hint.receiver == obs.others[0]]


def best_hint(obs, score):
    scores = {hint: score(hint) for hint in legal_hints(obs)}
    return [hint for hint, n in scores.items() if n == max(scores.values()) > 0][:1]


def tell_most(obs):
    def undecided(hint):
        hand = obs.knowledge[hint.receiver]
        return sum(len({touches(hint, c) for c in allowed(known)}) == 2 for known in hand)

    return best_hint(obs, undecided)


def tell_completing(obs):
    def is_sure(cards, gone):
        return all(obs.is_playable(card) for card in cards if gone(card) < COPIES[card])

    def newly_sure(hint):
        return sum(
            is_sure(after(hint, card, known), obs.discards.count)
            and not is_sure(allowed(known), lambda c: obs.discards.count(c) + is_spent(obs, c))
            for card, known in cards_of(obs, hint.receiver)
        )

    return best_hint(obs, newly_sure)


def drop_useless(obs):
    useless = chances(obs, lambda card: is_useless(obs, card))
    return [Discard(useless.index(1))] if 1 in useless else []


def drop_likeliest(obs):
    useless = chances(obs, lambda card: is_useless(obs, card))
    return [Discard(useless.index(max(useless)))]


def drop_oldest(obs):
    return [Discard(0)]


def drop_random(obs):
    return [Discard(slot) for slot in range(len(obs.hand))]


def first_rule(*rules):
    def options(obs):
        for rule in rules:
            if moves := [move for move in rule(obs) if move in obs.legal_moves]:
                return moves
        raise AssertionError("no rule gave a move")

    return options


def has_spare_life(obs):
    return obs.lives > 1


RULE_AGENTS = {
    "simple": first_rule(
        safe_lowest,
        tell_completing,
        drop_oldest,
        lambda obs: [HintColour(obs.partner_hand[0].suit, receiver=obs.others[0])],
    ),
    "iggi": first_rule(safe_known, safe, tell_playable, drop_useless, drop_oldest, tell_random),
    "internal": first_rule(safe, drop_useless, tell_playable_coin, tell_random, drop_random),
    "outer": first_rule(
        safe, drop_useless, tell_playable, tell(lambda *_: True, False), drop_random, tell_random
    ),
    "piers": first_rule(
        gamble(0, lambda obs: obs.lives > 1 and obs.deck_left == 0),
        safe,
        gamble(0.6, has_spare_life),
        tell_playable,
        tell(lambda obs, card: obs.tokens < 4 and is_useless(obs, card)),
        drop_useless,
        drop_oldest,
        tell_random,
    ),
    "bergh": first_rule(
        gamble(0.6, has_spare_life),
        safe,
        drop_useless,
        tell_playable,
        tell_most,
        drop_likeliest,
        tell_random,
    ),
    "flawed": first_rule(safe, gamble(0.25), tell_random, drop_useless, drop_oldest),
}


def surely(obs, test):
    return [slot for slot, known in enumerate(obs.hand) if all(map(test, allowed(known)))]


def reading(obs, cards):
    if any(map(obs.is_playable, cards)):
        return Play
    return Discard if any(is_spent(obs, card) for card in cards) else None


def just_touched(obs):
    return obs.history[-1].touched if obs.history else ()


def hint_points(obs, hint):
    """None if the hint misleads."""
    touched = [(card, known) for card, known in cards_of(obs, hint.receiver) if touches(hint, card)]
    points = []
    for card, known in touched:
        read_as = reading(obs, after(hint, card, known))
        may_go = card.rank < 5 and card not in obs.discards and not obs.is_playable(card)
        if read_as is Play:
            points.append(3 if obs.is_playable(card) else None)
        elif read_as is Discard:
            points.append(2 if is_spent(obs, card) else 1 if may_go else None)
    is_news = any(after(hint, card, known) != allowed(known) for card, known in touched)
    return None if None in points else sum(points) * is_news


def harmless_hint(obs):
    return [hint for hint in legal_hints(obs) if hint_points(obs, hint) is not None][:1]


def intentional_discards(obs):
    def score(known):
        left = Counter(
            {c: COPIES[c] - obs.discards.count(c) - is_spent(obs, c) for c in allowed(known)}
        )
        total = 0
        for card, n in (+left).items():
            p, distance = n / left.total(), card.rank - obs.stacks[card.suit]
            if distance <= 0:
                total += p / 2
            else:
                loss = p * (6 - card.rank) / distance**2 if n > 1 else 6 - card.rank
                total -= p * (loss + (card.rank == 5) / 2)
        return total

    n_scored = len(obs.partner_hand if obs.seat else obs.hand)
    scores = [score(known) for known in obs.hand[:n_scored]]
    return [Discard(slot) for slot, value in enumerate(scores) if value > max(scores) - 1e-12]


def eger_intentional(obs, place=-1):
    sure, spent = surely(obs, obs.is_playable), surely(obs, lambda card: is_spent(obs, card))
    if sure:
        return [Play(sure[place])]
    if spent and obs.tokens < 8:
        return [Discard(slot) for slot in spent]
    return best_hint(obs, lambda hint: hint_points(obs, hint) or 0) or intentional_discards(obs)


def eger_full(obs):
    for move in (Play, Discard):
        for slot in just_touched(obs):
            if reading(obs, allowed(obs.hand[slot])) is move:
                return [move(slot)]
    return eger_intentional(obs, 0)


def eger_outer(obs):
    """Which hints are left depends on its private memory, so any hint or discard may follow."""
    sure, spent = surely(obs, obs.is_playable), surely(obs, lambda card: is_spent(obs, card))
    if sure:
        return [Play(sure[0])]
    return [Discard(slot) for slot in spent] or tell_random(obs) + drop_random(obs)


def focus_of(touched, n_hints_before):
    return ([slot for slot in touched if not n_hints_before[slot]] or touched)[-1]


def tell_focus(is_request):
    def rule(obs):
        for hint in legal_hints(obs):
            hand = cards_of(obs, hint.receiver)
            touched = [slot for slot, (card, _) in enumerate(hand) if touches(hint, card)]
            card, known = hand[focus_of(touched, [known.n_hints for _, known in hand])]
            left = after(hint, card, known)
            is_good_request = obs.is_playable(card) and left != allowed(known)
            if is_good_request if is_request else not any(map(obs.is_playable, left)):
                return [hint]
        return []

    return rule


def play_focus(obs):
    n_hints, foci = [known.n_hints for known in obs.hand], []
    for event in reversed(obs.history[-len(obs.others) :]):
        if event.touched and event.move.receiver == obs.seat:
            n_hints = [n - (slot in event.touched) for slot, n in enumerate(n_hints)]
            foci.append(focus_of(event.touched, n_hints))
    return [Play(slot) for slot in sorted(foci) if chances(obs, obs.is_playable)[slot] > 0][:1]


_LITERAL = (safe, tell_focus(True), drop_useless, drop_oldest, tell_focus(False), tell_random)
TWINS = RULE_AGENTS | {
    "eger-outer": eger_outer,
    "eger-intentional": eger_intentional,
    "eger-full": eger_full,
    "eger-full-literal": lambda obs: eger_intentional(obs, 0),
    "eger-outer-standard": first_rule(eger_outer, tell_random),
    "eger-intentional-standard": first_rule(eger_intentional, harmless_hint, tell_random),
    "eger-full-standard": first_rule(eger_full, harmless_hint, tell_random),
    "blind": lambda obs: all_hints(obs) * (obs.tokens > 0) + drop_random(obs) * (obs.tokens < 8),
    "ladder-0": first_rule(*_LITERAL),
    "ladder-2": lambda obs: play_focus(obs) + first_rule(*_LITERAL)(obs),
    "ladder-4": first_rule(play_focus, *_LITERAL),
}


class Twin:
    """A twin as an agent that can play."""

    def __init__(self, name):
        self.name, self._options = f"python-{name}", TWINS[name]

    def act(self, obs):
        return obs.rng.choice(self._options(obs))
