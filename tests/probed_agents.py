"""Agents whose conventions rest on something that is known."""

from cgap.agents import Discard, HintColour, HintRank, Play


def _touched(hand, hint):
    if isinstance(hint, HintColour):
        return [card for card in hand if card.suit == hint.suit]
    return [card for card in hand if card.rank == hint.rank]


def _by_code(obs, is_request, hand):
    """A request that touches a single card says that it is playable. No slot has a meaning."""
    last = obs.history[-1] if obs.history else None
    if last and len(last.touched) == 1 and is_request(last.move):
        return Play(last.touched[0])
    hints = [move for move in obs.legal_moves if isinstance(move, HintColour | HintRank)]
    requests = [hint for hint in hints if is_request(hint) and len(_touched(hand, hint)) == 1]
    good = [hint for hint in requests if obs.is_playable(_touched(hand, hint)[0])]
    idle = [hint for hint in hints if hint not in requests]
    return (good or [Discard(0)] * (obs.tokens < 8) or idle or hints)[0]


def colour_code(obs):
    requests = (HintColour(0), HintColour(1), HintColour(2))
    return _by_code(obs, requests.__contains__, obs.partner_hand)


def lone_card(obs):
    return _by_code(obs, lambda _: True, obs.partner_hand)


def newest_touched(obs):
    """The newest card that a rank hint touches is playable."""
    last = obs.history[-1] if obs.history else None
    if last and isinstance(last.move, HintRank):
        return Play(last.touched[-1])
    newest = {card.rank: card for card in obs.partner_hand}
    good = [HintRank(rank) for rank, card in newest.items() if obs.is_playable(card)]
    if good and obs.tokens:
        return good[0]
    return Discard(0) if obs.tokens < 8 else HintColour(obs.partner_hand[0].suit)


def safe(obs):
    sure = [Play(slot) for slot in range(len(obs.hand)) if obs.p_loss(slot) == 0]
    return obs.rng.choice(sure or [move for move in obs.legal_moves if not isinstance(move, Play)])


class Tracker:
    """Plays as `lone_card` does, from its own record of its partner's hand."""

    hand = None

    def act(self, obs):
        if self.hand is None:
            self.hand = list(obs.partner_hand)
        elif obs.history[-1].card:
            del self.hand[obs.history[-1].move.slot]
            self.hand += obs.partner_hand[len(self.hand) :]
        return _by_code(obs, lambda _: True, self.hand)


class CheckingTracker(Tracker):
    def act(self, obs):
        move = super().act(obs)
        assert tuple(self.hand) == obs.partner_hand
        return move
