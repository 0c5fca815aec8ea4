"""Questions for participants: the researcher's, and the quiz on the rules."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

Answer = int | str | None
Text = Annotated[str, Meta(min_length=1)]
LONGEST_ANSWER = 2000


class Question(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """With neither `scale` nor `choices`, it is answered in the participant's own words."""

    name: str
    text: Text
    after: Literal["partner", "end"] = "end"
    # What the lowest and the highest point mean.
    scale: tuple[Text, Text] | None = None
    points: Annotated[int, Meta(ge=2, le=11)] = 7
    choices: tuple[Text, ...] = ()
    # Makes it an attention check.
    correct: Answer = None
    optional: bool = False

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,62}", self.name):
            raise ValueError(f"{self.name!r} names a column, so it is small letters, digits and _")
        if self.scale and self.choices:
            raise ValueError(f"{self.name} has a `scale` or `choices`, and not both")
        if self.correct is not None and self.correct not in self.options:
            raise ValueError(f"`correct` of {self.name} is none of its points or choices")

    @property
    def options(self) -> Sequence[int | str]:
        return range(1, self.points + 1) if self.scale else self.choices

    def answer_in(self, form: Mapping[str, str]) -> Answer:
        """A form gives an option's place, from 1. None is no answer, or none that was offered."""
        given = form.get(self.name, "").replace("\r\n", "\n").strip()
        if self.options:
            return {str(n): option for n, option in enumerate(self.options, 1)}.get(given)
        return given if 0 < len(given) <= LONGEST_ANSWER else None

    def is_unanswered(self, form: Mapping[str, str]) -> bool:
        is_skipped = self.optional and not form.get(self.name, "").strip()
        return self.answer_in(form) is None and not is_skipped


def n_wrong(questions: Sequence[Question], answers: Mapping[str, Answer]) -> int:
    return sum(q.correct is not None and answers.get(q.name) != q.correct for q in questions)


def _on_the_rules(name: str, text: str, choices: tuple[str, ...], right: int) -> Question:
    return Question(name, text, choices=choices, correct=choices[right])


# Only rules: a question on what a hint suggests would teach a convention.
QUIZ = (
    _on_the_rules(
        "hidden", "Whose cards can you not see?", ("My own", "My partner's", "Anyone's"), 0
    ),
    _on_the_rules(
        "fits",
        "The blue stack has reached 2. Which card can go on it?",
        ("A blue 1", "A red 3", "A blue 3", "A blue 4"),
        2,
    ),
    _on_the_rules(
        "fails",
        "You play a card that does not fit. What happens?",
        ("I take it back", "The team loses a life", "The team loses a hint token"),
        1,
    ),
    _on_the_rules(
        "hint",
        "Your partner holds two green cards, and you hint green. What are they shown?",
        ("The one green card that I picked", "Both green cards"),
        1,
    ),
)
