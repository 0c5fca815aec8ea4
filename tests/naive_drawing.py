"""The chance of every hand under a belief, by listing them all. Shares no code with cgap."""

from collections import Counter


def hand_chances(unseen, allowed, factor=lambda slot, card: 1):
    """`unseen` counts the copies of each card, and `allowed` has a set of cards for each slot."""
    weights = {(): 1}
    for slot, cards in enumerate(allowed):
        weights = {
            (*hand, card): weight * (unseen[card] - hand.count(card)) * factor(slot, card)
            for hand, weight in weights.items()
            for card in sorted(cards)
            if unseen[card] > hand.count(card)
        }
    total = sum(weights.values())
    return {hand: weight / total for hand, weight in weights.items()}


def top_card_chances(unseen, chances):
    """The chance of each card to be the next one drawn, if hands have these `chances`."""
    top = Counter()
    for hand, chance in chances.items():
        deck = unseen - Counter(hand)
        for card, n_copies in deck.items():
            top[card] += chance * n_copies / deck.total()
    return top
