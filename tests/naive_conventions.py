"""The rows behind conventions, slowly and obviously. Shares no code with cgap."""

from collections import Counter

from naive import COLOUR, DISCARD, PLAY, Table


def facts_of(table):
    left = Counter(table.deck) - Counter(table.discards)
    useless = {
        (suit, rank)
        for suit, rank in set(table.deck)
        if rank <= table.stacks[suit]
        or not all(left[suit, lower] for lower in range(table.stacks[suit] + 1, rank + 1))
    }
    return {"playable": table.playable(), "critical": table.critical(), "useless": useless}


def described_hands(game):
    """A row for each card of the other players after each hint, and of the mover before a move."""
    table, hints, hinted, held = Table(game), [], [], []
    for action in game["actions"]:
        turn, seat = table.turn, table.seat
        recent = [hint for hint in hints if hint["turn"] > turn - table.n]
        hint = ([None, *recent] + [h for h in recent if h["target"] == seat])[-1]
        for order, row in _hand(table, seat, hint, hints):
            row |= {
                "is_played": (action["type"], action["target"]) == (PLAY, order),
                "is_discarded": (action["type"], action["target"]) == (DISCARD, order),
            }
            held.append(row | {"turn": turn, "seat": seat})
        if action["type"] >= COLOUR:
            hints.append(action | {"turn": turn, "seat": seat, "touched": table.touched(action)})
        table.apply(action)
        for holder in range(table.n):
            if action["type"] >= COLOUR and holder != seat:
                rows = _hand(table, holder, hints[-1], hints)
                hinted += [row | {"turn": turn, "seat": seat} for _, row in rows]
    plays = {a["target"]: turn for turn, a in enumerate(game["actions"]) if a["type"] == PLAY}
    return [[r | {"played_at": plays.get(r["order"], -1)} for r in rows] for rows in (hinted, held)]


def _hand(table, holder, hint, hints):
    hand, facts = table.hands[holder], facts_of(table)
    before = [other for other in hints if not hint or other["turn"] < hint["turn"]]
    kinds = {
        order: {other["type"] for other in before if order in other["touched"]}
        for order in range(len(table.deck))
    }
    is_own = bool(hint) and hint["target"] == holder
    touched = [order for order in hand if is_own and order in hint["touched"]]
    fresh = [order for order in touched if not kinds[order]]
    never = [order for order in hand if not kinds[order] and order not in touched]
    missed = [order for order in hand if is_own and order not in touched]
    focus = (fresh or touched)[-1:]
    cards = {
        "TOUCHED": touched, "NEWEST_TOUCHED": touched[-1:], "OLDEST_TOUCHED": touched[:1],
        "FRESH": fresh, "NEWEST_FRESH": fresh[-1:], "OLDEST_FRESH": fresh[:1],
        "MISSED": missed, "NEWEST_MISSED": missed[-1:], "OLDEST_MISSED": missed[:1],
        "NEVER_TOUCHED": never, "NEWEST_NEVER_TOUCHED": never[-1:],
        "OLDEST_NEVER_TOUCHED": never[:1],
        "FOCUS": focus, "NOT_FOCUS": [o for o in hand if is_own and o not in focus],
        "ONLY_TOUCHED": touched if len(touched) == 1 else [],
        "TOUCHED_CHOP": [o for o in [o for o in hand if not kinds[o]][:1] if o in touched],
        "NEWEST": hand[-1:], "SECOND_NEWEST": hand[-2:-1], "THIRD_NEWEST": hand[-3:-2],
        "OLDEST": hand[:1], "SECOND_OLDEST": hand[1:2], "THIRD_OLDEST": hand[2:3],
        "TOUCHED_EARLIER": [o for o in hand if kinds[o]],
        "EARLIER_COLOUR": [o for o in hand if COLOUR in kinds[o]],
        "EARLIER_RANK": [o for o in hand if kinds[o] - {COLOUR}],
    }  # fmt: skip
    shared = {
        "NO_TOKENS": table.tokens == 0,
        "FEW_TOKENS": table.tokens <= 2,
        "MANY_TOKENS": table.tokens >= 5,
    }
    if hint:
        kind = "COLOUR" if hint["type"] == COLOUR else "RANK"
        shared |= {
            kind: True,
            f"{kind}_{hint['value']}": True,
            "TO_HOLDER" if is_own else "TO_OTHER": True,
            "HOLDER_IS_NEXT": (holder - hint["seat"]) % table.n == 1,
            "TOUCHES_ONE": len(hint["touched"]) == 1,
            "TOUCHES_SEVERAL": len(hint["touched"]) > 1,
            "TOUCHES_NO_FRESH": all(kinds[order] for order in hint["touched"]),
        }
    for slot, order in enumerate(hand):
        met = shared | {name: order in orders for name, orders in cards.items()}
        row = {"holder": holder, "slot": slot, "order": order}
        row["conditions"] = {name for name, is_met in met.items() if is_met}
        row |= {f"is_{claim}": table.deck[order] in wanted for claim, wanted in facts.items()}
        # Dealing every hand is slow, so only some cards have their chances.
        if (table.turn + order) % 23 == 0:
            sets = facts | {"both": facts["playable"] & facts["critical"]}
            row |= {f"p_{n}": float(table.chance(holder, order, s)) for n, s in sets.items()}
        yield order, row
