"""Rules in a Hanabi player's words."""

import re

from cgap.analysis.conventions.evidence import PLAYABLE, SAYS
from cgap.analysis.conventions.sample import Sample
from cgap.base.sql import Row
from cgap.hanabi.conventions.conditions import FEW, MANY, conditions_in
from cgap.hanabi.conventions.conditions import Condition as C
from cgap.hanabi.game import HUMAN
from cgap.stats.rules import Rule

PEOPLE = "people"
_FOCUS = "the focus (the newest card touched for the first time, else the newest touched)"
# One card of a hand.
_THE_CARD = {
    C.FOCUS: _FOCUS,
    C.NEWEST_FRESH: "the newest card touched for the first time",
    C.ONLY_TOUCHED: "the only card touched",
    C.NEWEST_TOUCHED: "the newest card touched",
    C.OLDEST_TOUCHED: "the oldest card touched",
    C.OLDEST_FRESH: "the oldest card touched for the first time",
    C.NEWEST: "the newest card",
    C.SECOND_NEWEST: "the second newest card",
    C.THIRD_NEWEST: "the third newest card",
    C.OLDEST: "the oldest card",
    C.SECOND_OLDEST: "the second oldest card",
    C.THIRD_OLDEST: "the third oldest card",
    C.NEWEST_NEVER_TOUCHED: "the newest card that was never touched",
    C.OLDEST_NEVER_TOUCHED: "the oldest card that was never touched",
    C.TOUCHED_CHOP: "the card touched on the chop (the oldest with no hint until then)",
    C.NEWEST_MISSED: "the newest card that the hint misses",
    C.OLDEST_MISSED: "the oldest card that the hint misses",
}
# Any number of cards: "a card that ...", or "if it ...".
_A_CARD = {
    C.TOUCHED: "is touched",
    C.FRESH: "is touched for the first time",
    C.NEVER_TOUCHED: "was never touched",
    C.TOUCHED_EARLIER: "was touched by an earlier hint",
    C.EARLIER_COLOUR: "was touched by an earlier colour hint",
    C.EARLIER_RANK: "was touched by an earlier rank hint",
    C.MISSED: "is not touched now",
    C.NOT_FOCUS: f"is not {_FOCUS}",
}
_TOUCHES = {
    C.TOUCHES_ONE: "one card",
    C.TOUCHES_SEVERAL: "several cards",
    C.TOUCHES_NO_FRESH: "no new card",
}
_TOKENS = {
    C.NO_TOKENS: "no hint token",
    C.FEW_TOKENS: f"at most {FEW} hint tokens",
    C.MANY_TOKENS: f"at least {MANY} hint tokens",
}
_OF_RECEIVER = {
    *(c for c in C if c <= C.OLDEST_FRESH),
    *(C.TOUCHED_CHOP, C.MISSED, C.NEWEST_MISSED, C.OLDEST_MISSED, C.NOT_FOCUS, C.TO_HOLDER),
}
_OF_HINT = _OF_RECEIVER | {c for c in C if C.COLOUR <= c <= C.TOUCHES_NO_FRESH}


def is_about_a_hint(rule: Rule) -> bool:
    return not _OF_HINT.isdisjoint(conditions_in(rule.mask))


def in_words(rule: Rule, side: str, sample: Sample, *, is_usual: bool = True) -> str:
    """`is_usual`: the claim holds at least half the time."""
    conditions = conditions_in(rule.mask)
    scene = [f"with {_TOKENS[c]} left" for c in conditions if c in _TOKENS]
    if side == SAYS or is_about_a_hint(rule):
        scene.insert(0, f"after {_hint(conditions, side, sample)}")
    named = [_THE_CARD[c] for c in conditions if c in _THE_CARD]
    clauses = [f"is {name}" for name in named[1:]]
    clauses += [_A_CARD[c] for c in conditions if c in _A_CARD]
    card = named[0] if named else f"a card that {' and '.join(clauses)}" if clauses else "any card"
    if side == SAYS:
        how = ("" if is_usual else "more often ") if rule.is_raised else "less often "
        told = f"{card} is {how}{rule.claim}"
    else:
        told = f"plays {card}" if rule.claim == PLAYABLE else f"when discarding, picks {card}"
    proviso = [f"if it {' and '.join(clauses)}"] if named and clauses else []
    sentence = ", ".join([*scene, told, *proviso])
    return sentence[0].upper() + sentence[1:]


def _hint(conditions: list[C], side: str, sample: Sample) -> str:
    kinds = {
        **{
            c: f'"{name}" ' if c >= C.RANK_1 else f"{name} "
            for c, name in sample.hint_names.items()
        },
        C.COLOUR: "colour ",
        C.RANK: "rank ",
    }
    kind = next((kinds[c] for c in kinds if c in conditions), "")
    article = "an" if re.match('"?[aeiou]', kind) else "a"
    words = f"{article} {kind}hint"
    if sample.key["n_players"] > 2:
        if C.HOLDER_IS_NEXT in conditions:
            words += f" from the player just before{' the holder' * (side == SAYS)}"
        if C.TO_OTHER in conditions:
            words += f" to someone {'other than the holder' if side == SAYS else 'else'}"
        elif C.TO_HOLDER in conditions:
            words += f" to {'the holder' if side == SAYS else 'this player'}"
        elif _OF_RECEIVER.isdisjoint(conditions):
            words += " to anyone"
    touches = " and ".join(_TOUCHES[c] for c in conditions if c in _TOUCHES)
    return f"{words} that touches {touches}" if touches else words


def with_numbers(row: Row) -> str:
    """A row of `cgap conventions` as a sentence or two."""
    if "sender" in row:
        return _reading_with_numbers(row)
    actual, literal = f"{row['actual']:.0%}", f"{row['literal']:.0%}"
    if row["side"] == SAYS:
        return f"{row['rule']}: {actual}, where the hints alone say {literal}."
    rule = row["rule"]
    if row["actor_kind"] == HUMAN:
        rule = _with_reader(rule, "they", is_plural=True)
    return f"{rule}: {actual}, where the card's literal chances explain {literal}."


def _with_reader(rule: str, reader: str, *, is_plural: bool) -> str:
    """Gives a reading's verb its subject."""
    rule = rule[0].lower() + rule[1:]
    reading = re.sub(
        r"\b(play|pick)s\b", lambda verb: f"{reader} {verb[1 if is_plural else 0]}", rule, count=1
    )
    # An agent's name keeps its case.
    if is_plural or not rule.startswith("plays"):
        return reading[0].upper() + reading[1:]
    return reading


def _reading_with_numbers(row: Row) -> str:
    reader, sender = (PEOPLE if row[name] == HUMAN else row[name] for name in ("actor", "sender"))
    is_plural = reader == PEOPLE or "people_rate" in row
    reading = _with_reader(row["rule"], reader, is_plural=is_plural)
    if not row["n"]:
        return f"{reading}. No hint from {sender} calls for that."
    rate = f"After hints from {sender}, that card is {row['claim']} {row['actual']:.0%} of the time"
    if "people_rate" in row:
        return f"{reading}. {rate}. After those people's own hints, it is {row['people_rate']:.0%}."
    return f"{reading}. {rate}, where the hints alone say {row['literal']:.0%}."
