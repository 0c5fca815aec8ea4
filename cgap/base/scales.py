"""The order of the labels of a rating scale, which is seldom that of the alphabet."""

import re
from collections.abc import Callable, Iterable, Sequence

# Scales whose labels have no word in common. Labels at one step are parted by a bar.
_LISTS = (
    "never, almost never|very rarely, rarely|seldom, occasionally, sometimes, about half the time, "
    "often|frequently, very often|very frequently, usually|most of the time, almost always, always",
    "never, yearly, monthly, weekly, daily",
    "none|none at all|not at all, very little, a little|little, some|somewhat|a moderate amount, "
    "quite a bit, a lot|much, a great deal|very much",
    "not at all, slightly, somewhat, moderately, fairly|quite, very, extremely, completely",
    "none, very low, low, medium|moderate|average, high, very high",
    "none, novice, beginner, intermediate, advanced, expert",
    "terrible|very poor, poor, fair, average, good, very good, excellent",
    "definitely not, probably not, might or might not|maybe|possibly, probably|probably yes, "
    "definitely|definitely yes",
)
_STRENGTHS = {
    "not at all": 0, "not": 0, "not very": 1, "not so": 1, "slightly": 2, "a little": 2,
    "mildly": 2, "somewhat": 3, "moderately": 4, "fairly": 4, "": 5, "quite": 6, "mostly": 6,
    "very": 7, "much": 7, "highly": 7, "strongly": 8, "very strongly": 9, "extremely": 9,
    "completely": 10, "totally": 10,
}  # fmt: skip
_OPPOSITES = {
    "easy": ("difficult", "hard"), "good": ("bad", "poor"), "better": ("worse",),
    "positive": ("negative",), "true": ("false",), "more": ("less",),
}  # fmt: skip
_MIDDLE = re.compile(r"neither .* n?or .*|neutral|undecided|about the same")
_NO_ANSWER = re.compile(
    r"prefer not to .*|(i )?do(n.t| not) know|not sure|not applicable|n/a|other"
)
_NUMBERED = re.compile(r"\(?([+-]?\d+(?:\.\d+)?)(?!\w)")


def in_order(labels: Iterable[str], given: Sequence[str] = ()) -> list[str]:
    """Those that are `given` in that order, then the others by their scale or the alphabet."""
    present = set(labels)
    others = present - set(given)
    first = [label for label in dict.fromkeys(given) if label in present]
    return first + (scale_order(others) or sorted(others))


def scale_order(labels: Iterable[str]) -> list[str] | None:
    """The labels from low to high if they are of one scale, with those that give no answer last.

    It knows numbered labels, such as "2 - Rarely" and "18-24", and the usual scales in English.
    """
    plain = {label: " ".join(label.lower().split()) for label in sorted(set(labels))}
    answers = {text for text in plain.values() if not _NO_ANSWER.fullmatch(text)}
    readers: tuple[Callable[[set[str]], dict[str, float]], ...] = (_numbered, _listed, _graded)
    for reader in readers if len(answers) > 1 else ():
        if answers <= (steps := reader(answers)).keys():
            return sorted(plain, key=lambda label: steps.get(plain[label], float("inf")))
    return None


def _numbered(answers: set[str]) -> dict[str, float]:
    return {text: float(start[1]) for text in answers if (start := _NUMBERED.match(text))}


def _listed(answers: set[str]) -> dict[str, float]:
    for scale in _LISTS:
        steps = {
            text: float(place)
            for place, step in enumerate(scale.split(", "))
            for text in step.split("|")
        }
        if answers <= steps.keys():
            return steps
    return {}


def _graded(answers: set[str]) -> dict[str, float]:
    """One word, or it and its opposite, each with a strength: "somewhat disagree"."""
    parts = {}
    for text in (text for text in answers if not _MIDDLE.fullmatch(text)):
        words = text.split(" ")
        # Some surveys put the strength last: "agree strongly", "not useful at all".
        for word in words[:4]:
            strength = " ".join(other for other in words if other != word)
            if strength in _STRENGTHS and word not in _STRENGTHS:
                parts[text] = word, _STRENGTHS[strength]
    poles = {word for word, _ in parts.values()}
    for high in poles:
        lows = {*(prefix + high for prefix in ("dis", "un", "in", "im")), *_OPPOSITES.get(high, ())}
        if poles <= {high, *lows}:
            is_low = high in ("disagree", "dissatisfied", "unlikely")
            return dict.fromkeys(filter(_MIDDLE.fullmatch, answers), 0.5) | {
                text: -strength if word in lows or is_low else strength
                for text, (word, strength) in parts.items()
            }
    return {}
