"""The study file's `[host]` table."""

import difflib
import hashlib
import re
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta

from cgap.base.errors import CgapError
from cgap.base.study_file import Study
from cgap.derive.labels import check_dataset_name
from cgap.server.study.questions import Question, Text
from cgap.store.tables import REPLAYED, column_types, dataset_tables

Ending = Literal[
    "completed", "agent_failed", "failed_attention", "quit", "failed_quiz", "no_consent", "full"
]
Count = Annotated[int, Meta(ge=1, le=10_000)]

# What the study's two tables have beside the answers.
PARTICIPANT_COLUMNS = {
    "player": "string", "status": "string", "partner_order": "string", "block": "int64",
    "consent_version": "string", "n_quiz_attempts": "int64", "n_failed_checks": "int64",
}  # fmt: skip
GAME_COLUMNS = {
    "source_id": "string", "player": "string", "arm": "string", "partner_number": "int64",
    "game_with_partner": "int64", "agent_failure": "string", "diverged_at": "int64",
}  # fmt: skip
DEFAULT_CONSENT = (
    "In this study you play a card game with a computer partner. Your moves, their times and your "
    "answers are recorded for research. You can stop at any time."
)


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    agents: Annotated[tuple[Text, ...], Meta(min_length=1, max_length=26)]
    design: Literal["between", "within"] = "between"
    # With each partner.
    games: Annotated[int, Meta(ge=1, le=500)] = 1
    n_players: Annotated[int, Meta(ge=2, le=5)] = 2
    shared_decks: bool = True
    # Without one, a secret one is drawn, so that nobody can work the decks out.
    seed: int | None = None
    delay: Annotated[float, Meta(ge=0, le=60)] = 1.0
    participants: Count | None = None
    idle_minutes: Annotated[float, Meta(gt=0)] = 30.0
    title: Text = "Play Hanabi with a computer partner"
    consent: Text = DEFAULT_CONSENT
    quiz_attempts: Count = 3
    questions: tuple[Question, ...] = ()
    id_parameter: Text = "PROLIFIC_PID"
    # How many people may begin from one address on the internet.
    per_address: Count = 5
    links: Count | None = None
    codes: dict[Ending, Text] = {}
    completion_url: str | None = None
    bonus_per_point: Annotated[float, Meta(ge=0, le=1000)] = 0.0

    def __post_init__(self) -> None:
        names = [question.name for question in self.questions]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two questions are named {repeated[0]}")
        taken = {"game_number", "gap", *PARTICIPANT_COLUMNS, *GAME_COLUMNS}
        taken = taken.union(*map(column_types, dataset_tables(REPLAYED)))
        for name in sorted(taken.intersection(names)):
            raise ValueError(f"cgap has a column {name}, so call that question {name}_answer")
        if self.completion_url and not re.fullmatch(r"https?://\S*\{code}\S*", self.completion_url):
            raise ValueError("`completion_url` starts with https:// and has {code} in it")

    @property
    def consent_version(self) -> str:
        return f"v-{hashlib.sha256(self.consent.encode()).hexdigest()[:8]}"

    @property
    def n_games(self) -> int:
        """Of one participant."""
        return self.games * (len(self.agents) if self.design == "within" else 1)

    def questions_after(self, after: str) -> list[Question]:
        return [question for question in self.questions if question.after == after]


def read_settings(study: Study) -> Settings:
    if not study.host:
        raise CgapError(
            f'{study.path} has no [host] table. Add one, with a line such as agents = ["eger-full"]'
        )
    if len(study.datasets) > 1:
        raise CgapError(f"{study.path}: a hosted study has one dataset")
    check_dataset_name(study.datasets[0])
    given = dict(study.host)
    if isinstance(given.get("agents"), str):
        given["agents"] = [given["agents"]]
    try:
        return msgspec.convert(given, Settings)
    except msgspec.ValidationError as error:
        raise CgapError(f"{study.path}, in [host]: {_in_plain_words(str(error))}") from None


def _in_plain_words(error: str) -> str:
    problem, _, place = error.partition(" - at ")
    place = re.sub(r"\[(\d+)]", lambda found: f" {int(found[1]) + 1}", place.replace("$.", ""))
    known = (Question if "questions" in place else Settings).__struct_fields__
    if unknown := re.search(r"unknown field `(.*)`", problem):
        close = difflib.get_close_matches(unknown[1].lower(), known, 1)
        advice = f"Did you mean {close[0]}?" if close else f"It takes {', '.join(known)}."
        problem = f"there is no setting {unknown[1]!r}. {advice}"
    elif missing := re.search(r"missing required field (`.*`)", problem):
        problem = f"{missing[1]} is missing"
    elif wrong := re.search(r"Invalid enum value (.*)", problem):
        options = {"design": '"between" or "within"', "after": '"partner" or "end"'}
        endings = f"one of {', '.join(get_args(Ending))}"
        meant = next((words for key, words in options.items() if key in place), endings)
        problem = f"give {meant}, not {wrong[1]}"
    return f"{place}: {problem}" if place else problem
