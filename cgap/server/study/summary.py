"""All of a study's records at one moment, as the rows of its tables."""

from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import msgspec

from cgap.base.sql import Row
from cgap.server.record import GameRecord
from cgap.server.study.progress import Step
from cgap.server.study.questions import Answer
from cgap.server.study.records import Participant, Setup, read_setup
from cgap.store.hosted import connect


@dataclass(frozen=True)
class Entry:
    """One participant's."""

    who: Participant
    recruiter_id: str
    status: str
    # Empty until they have a place.
    partners: tuple[str, ...]
    games: list[GameRecord]
    # By the name of the step that asked.
    answers: dict[str, dict[str, Answer]]
    n_failed_checks: int


@dataclass(frozen=True)
class Snapshot:
    setup: Setup
    entries: list[Entry]
    # By version.
    consents: dict[str, str]

    def participant_row(self, entry: Entry) -> Row:
        who, settings = entry.who, self.setup.settings
        row = {
            "player": who.player,
            "status": entry.status,
            "partner_order": ", ".join(entry.partners) or None,
            "block": None if who.place is None else self.setup.assignment().block_of(who.place) + 1,
            "consent_version": who.consent_version,
            "n_quiz_attempts": who.n_quiz_attempts,
            "n_failed_checks": entry.n_failed_checks,
        }
        if settings.design == "between":
            row["arm"] = row["partner_order"]
        return row | entry.answers.get(Step("questions", settings.n_games - 1, "end").name, {})

    def game_row(self, entry: Entry, number: int) -> Row:
        record, n_games = entry.games[number], self.setup.settings.games
        partner, with_partner = divmod(number, n_games)
        asked = Step("questions", (partner + 1) * n_games - 1, "partner")
        return {
            "source_id": record.id,
            "player": entry.who.player,
            "arm": entry.partners[partner],
            "partner_number": partner + 1,
            "game_with_partner": with_partner + 1,
            "agent_failure": record.failure,
            "diverged_at": record.diverged_at,
            **entry.answers.get(asked.name, {}),
        }


def take_snapshot(path: Path) -> Snapshot:
    queries = (
        "select * from participants order by started_at",
        "select player, recruiter_id from recruits",
        "select player, record from games order by number",
        "select player, page, answers, n_failed_checks from answers",
        "select version, text from consents",
    )
    with closing(connect(path)) as connection:
        connection.execute("begin")
        setup = read_setup(connection)
        people, recruits, played, answered, consents = (
            connection.execute(query).fetchall() for query in queries
        )
    assert setup
    ids, assignment = dict(recruits), setup.assignment()
    games, n_failed = defaultdict[str, list[GameRecord]](list), defaultdict[str, int](int)
    answers = defaultdict[str, dict[str, dict[str, Answer]]](dict)
    for player, record in played:
        games[player].append(msgspec.json.decode(record, type=GameRecord))
    for player, page, given, n_failed_checks in answered:
        answers[player][page] = msgspec.json.decode(given)
        n_failed[player] += n_failed_checks
    entries = [
        Entry(
            who,
            ids[who.player],
            who.status(setup.settings),
            () if who.place is None else assignment.partners_at(who.place),
            games[who.player],
            answers[who.player],
            n_failed[who.player],
        )
        for who in (Participant(**row) for row in people)
    ]
    return Snapshot(setup, entries, dict(consents))
