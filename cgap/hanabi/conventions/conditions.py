"""What a rule may ask of a hint, and of a card in a hand. Each is one bit of a mask."""

from enum import IntEnum


class Condition(IntEnum):
    """Of two rules that fit equally well, the one with the earlier conditions is reported."""

    # The card and this hint. A fresh card is one that it touches for the first time.
    TOUCHED = 0
    FRESH = 1
    FOCUS = 2
    NEWEST_FRESH = 3
    ONLY_TOUCHED = 4
    NEWEST_TOUCHED = 5
    OLDEST_TOUCHED = 6
    OLDEST_FRESH = 7
    # The card's place in the hand.
    NEWEST = 8
    SECOND_NEWEST = 9
    THIRD_NEWEST = 10
    OLDEST = 11
    SECOND_OLDEST = 12
    THIRD_OLDEST = 13
    # The card and all hints so far.
    NEVER_TOUCHED = 14
    NEWEST_NEVER_TOUCHED = 15
    OLDEST_NEVER_TOUCHED = 16
    TOUCHED_CHOP = 17
    TOUCHED_EARLIER = 18
    EARLIER_COLOUR = 19
    EARLIER_RANK = 20
    # The receiver's other cards.
    MISSED = 21
    NEWEST_MISSED = 22
    OLDEST_MISSED = 23
    NOT_FOCUS = 24
    # The hint.
    COLOUR = 25
    RANK = 26
    COLOUR_0 = 27
    COLOUR_1 = 28
    COLOUR_2 = 29
    COLOUR_3 = 30
    COLOUR_4 = 31
    COLOUR_5 = 32
    RANK_1 = 33
    RANK_2 = 34
    RANK_3 = 35
    RANK_4 = 36
    RANK_5 = 37
    TO_HOLDER = 38
    TO_OTHER = 39
    HOLDER_IS_NEXT = 40
    TOUCHES_ONE = 41
    TOUCHES_SEVERAL = 42
    TOUCHES_NO_FRESH = 43
    # The tokens that are left.
    NO_TOKENS = 44
    FEW_TOKENS = 45
    MANY_TOKENS = 46


# The most tokens that are FEW_TOKENS, and the fewest that are MANY_TOKENS.
FEW, MANY = 2, 5
# A mask of the conditions that make a rule longer than others do. The focus has two parts: it is
# the newest fresh card, or else the newest touched.
TWO_PART_CONDITIONS = 1 << Condition.FOCUS


def conditions_in(mask: int) -> list[Condition]:
    return [condition for condition in Condition if mask >> condition & 1]


def as_sql(mask: int) -> str:
    return " and ".join(column_of(condition) for condition in conditions_in(mask))


def from_sql(sql: str) -> int:
    return sum(1 << Condition[name.removeprefix("is_").upper()] for name in sql.split(" and "))


def column_of(condition: Condition) -> str:
    return f"is_{condition.name.lower()}"
