"""The server's SQLite file. All that a participant has been told is saved is in it.

`cgap drop --person` may delete from it at any time, so no change here brings a row back.
"""

import asyncio
import hmac
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout

from cgap.base.errors import CgapError
from cgap.server.record import GameRecord
from cgap.server.study.assignment import Assignment
from cgap.server.study.questions import Answer, Question
from cgap.server.study.settings import Ending, Settings
from cgap.store.hosted import connect

Result = TypeVar("Result")

_VERSION = 1
_SCHEMA = f"""
begin;
create table study (key text primary key, value not null);
create table consents (version text primary key, text text not null);
create table participants (
    player text primary key,
    token text not null unique,
    consent_version text not null references consents,
    started_at real not null,
    seen_at real not null,
    n_quiz_attempts integer not null default 0,
    place integer,
    ending text
);
create table recruits (
    player text primary key references participants on delete cascade,
    recruiter_id text not null unique collate nocase,
    session_hash text
);
create table games (
    player text not null references participants on delete cascade,
    number integer not null,
    record blob not null,
    primary key (player, number)
);
create table answers (
    player text not null references participants on delete cascade,
    page text not null,
    answers blob not null,
    n_failed_checks integer not null,
    primary key (player, page)
);
pragma user_version = {_VERSION};
commit;
"""
# What cannot change once someone has a place.
_FIXED = ("design", "games", "n_players", "shared_decks", "seed")
# The statuses of those whose place goes to a newcomer.
DROPPED_OUT = ("quit", "idle")


class Setup(msgspec.Struct, frozen=True):
    """The study as it was last served."""

    dataset: str
    settings: Settings
    arms: tuple[str, ...]
    secret: str
    # Those that have been taken out of the study file too.
    questions: dict[str, Question]

    def secret_for(self, purpose: str) -> str:
        return hmac.new(self.secret.encode(), purpose.encode(), "sha256").hexdigest()[:32]

    def assignment(self) -> Assignment:
        seed = self.secret_for("seed") if self.settings.seed is None else self.settings.seed
        return Assignment(self.settings, self.arms, str(seed))

    def code_for(self, ending: Ending) -> str:
        return self.settings.codes.get(ending) or f"C{self.secret_for(ending)[:7].upper()}"

    def links(self) -> dict[str, str]:
        """For the token of each of a lab's links, the label that stands for a recruiter's id."""
        numbers = range(1, (self.settings.links or 0) + 1)
        return {self.secret_for(f"link {n}"): f"{self.dataset}-{n:03}" for n in numbers}


@dataclass(frozen=True)
class Participant:
    player: str
    token: str
    consent_version: str
    started_at: float
    # When something of theirs was last saved.
    seen_at: float
    n_quiz_attempts: int
    place: int | None
    ending: Ending | None

    def status(self, settings: Settings) -> str:
        is_idle = time.time() - self.seen_at > 60 * settings.idle_minutes
        return self.ending or ("idle" if is_idle else "active")


def held_places(connection: sqlite3.Connection, settings: Settings) -> set[int]:
    everyone = (Participant(**row) for row in connection.execute("select * from participants"))
    return {
        one.place
        for one in everyone
        if one.place is not None and one.status(settings) not in DROPPED_OUT
    }


def read_setup(connection: sqlite3.Connection) -> Setup | None:
    row = connection.execute("select value from study where key = 'setup'").fetchone()
    return row and msgspec.json.decode(row[0], type=Setup)


class Records:
    """Reads on the caller's thread. Changes wait for the disk, so they have their own."""

    def __init__(self, path: Path, dataset: str, settings: Settings, arms: Sequence[str]) -> None:
        self.path, self._writing = path, connect(path)
        self._writing.execute("pragma journal_mode = wal")
        version = self._writing.execute("pragma user_version").fetchone()[0]
        if version > _VERSION:
            raise CgapError(f"{path} was written by a newer cgap")
        if not version:
            self._writing.executescript(_SCHEMA)
        self.setup = self._commit(lambda db: _set_up(db, path, dataset, settings, tuple(arms)))
        self._reading, self._thread = connect(path), ThreadPoolExecutor(1)

    def close(self) -> None:
        self._thread.shutdown()
        self._reading.close()
        self._writing.close()

    def with_token(self, token: str) -> Participant | None:
        row = self._first("select * from participants where token = ?", token)
        return Participant(**row) if row else None

    def recruit(self, recruiter_id: str) -> sqlite3.Row | None:
        """Their `token` and `session_hash`."""
        query = "select * from recruits join participants using (player) where recruiter_id = ?"
        return self._first(query, recruiter_id)

    def latest_game(self, player: str) -> int | None:
        row = self._first("select max(number) from games where player = ?", player)
        return row[0] if row else None

    def game(self, player: str, number: int) -> GameRecord:
        query = "select record from games where player = ? and number = ?"
        (row,) = self._reading.execute(query, [player, number]).fetchall()
        return msgspec.json.decode(row[0], type=GameRecord)

    def failed_checks(self, player: str) -> dict[str, int]:
        """By each page of questions that they have answered."""
        query = "select page, n_failed_checks from answers where player = ?"
        return dict(self._reading.execute(query, [player]).fetchall())

    def is_full(self) -> bool:
        settings = self.setup.settings
        return bool(settings.participants) and (
            self.setup.assignment().free_place(held_places(self._reading, settings)) is None
        )

    async def enrol(
        self, player: str, token: str, recruiter_id: str, session_hash: str | None
    ) -> None:
        """Nothing happens if the token or the id is in use."""

        def change(db: sqlite3.Connection) -> None:
            now = time.time()
            db.execute(
                "insert into participants (player, token, consent_version, started_at, seen_at) "
                "values (?, ?, ?, ?, ?)",
                [player, token, self.setup.settings.consent_version, now, now],
            )
            db.execute(
                "insert into recruits values (?, ?, ?)", [player, recruiter_id, session_hash]
            )

        await self._change(None, change)

    async def mark_quiz(self, who: Participant, is_passed: bool) -> None:
        """Passing it gives a place. An attempt counts once, however often it is sent."""
        settings, n_attempts = self.setup.settings, who.n_quiz_attempts + 1

        def change(db: sqlite3.Connection) -> None:
            place, ending = None, "failed_quiz" if n_attempts >= settings.quiz_attempts else None
            if is_passed:
                place = self.setup.assignment().free_place(held_places(db, settings))
                ending = "full" if place is None else None
            db.execute(
                "update participants set n_quiz_attempts = ?, place = ?, ending = ? "
                "where player = ? and n_quiz_attempts = ? and ending is null",
                [n_attempts, place, ending, who.player, who.n_quiz_attempts],
            )

        await self._change(who.player, change)

    async def add_game(self, player: str, number: int, record: GameRecord) -> None:
        values = player, number, msgspec.json.encode(record)
        await self._execute("insert into games values (?1, ?2, ?3)", *values)

    async def save_game(self, player: str, number: int, record: GameRecord) -> None:
        values = player, number, msgspec.json.encode(record)
        await self._execute(
            "update games set record = ?3 where (player, number) = (?1, ?2)", *values
        )

    async def add_answers(
        self, player: str, page: str, answers: Mapping[str, Answer], n_failed_checks: int
    ) -> None:
        values = player, page, msgspec.json.encode(answers), n_failed_checks
        await self._execute("insert into answers values (?1, ?2, ?3, ?4)", *values)

    async def end(self, player: str, ending: Ending) -> None:
        statement = "update participants set ending = ?2 where player = ?1 and ending is null"
        await self._execute(statement, player, ending)

    def _first(self, query: str, *values: object) -> sqlite3.Row | None:
        return next(iter(self._reading.execute(query, values).fetchall()), None)

    async def _execute(self, statement: str, player: str, *values: object) -> None:
        await self._change(player, lambda db: db.execute(statement, [player, *values]).close())

    async def _change(
        self, player: str | None, change: Callable[[sqlite3.Connection], None]
    ) -> None:
        def seen_and_changed(db: sqlite3.Connection) -> None:
            db.execute(
                "update participants set seen_at = ? where player = ?", [time.time(), player]
            )
            change(db)

        # A row that is there already was sent twice, and one without a participant was erased.
        with suppress(sqlite3.IntegrityError):
            await asyncio.wrap_future(self._thread.submit(self._commit, seen_and_changed))

    def _commit(self, change: Callable[[sqlite3.Connection], Result]) -> Result:
        with self._writing as db:
            db.execute("begin immediate")
            return change(db)


def _set_up(
    db: sqlite3.Connection, path: Path, dataset: str, settings: Settings, arms: tuple[str, ...]
) -> Setup:
    old, questions = read_setup(db), {question.name: question for question in settings.questions}
    new = Setup(dataset, settings, arms, old.secret if old else secrets.token_hex(32), questions)
    if old and old.dataset != dataset:
        raise CgapError(f"{dataset!r} is too like the name of the study {old.dataset!r} in {path}")
    if old and db.execute("select count(place) from participants").fetchone()[0]:
        for what in _changes(old, new):
            raise CgapError(
                f"{what} has changed since people began to play in {dataset}. Change it back, or "
                "give the new study another `dataset`"
            )
        new = msgspec.structs.replace(new, questions=old.questions | questions)
    db.execute("replace into study values ('setup', ?)", [msgspec.json.encode(new)])
    db.execute(
        "insert or ignore into consents values (?, ?)", [settings.consent_version, settings.consent]
    )
    return new


def _changes(old: Setup, new: Setup) -> Iterator[str]:
    """Those after which earlier and later participants' rows would not mean the same."""
    if old.arms != new.arms:
        yield "`agents`"
    for name in _FIXED:
        if getattr(old.settings, name) != getattr(new.settings, name):
            yield f"`{name}`"
    for name, now in new.questions.items():
        then = old.questions.get(name, now)
        if (then.after, then.options) != (now.after, now.options):
            yield f"the question {name}"


@contextmanager
def open_records(
    path: Path, dataset: str, settings: Settings, arms: Sequence[str]
) -> Iterator[Records]:
    """For one server at a time, and readable by its user alone."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    try:
        held = FileLock(path.with_suffix(".lock")).acquire(timeout=0)
    except Timeout:
        raise CgapError(f"another `cgap host` is serving {dataset} from this store") from None
    with held, closing(Records(path, dataset, settings, arms)) as records:
        yield records
