"""Send scripted participants through a study, so that its report can be seen before anyone is paid.

An agent makes their moves. It needs the game's record, which it reads from the server's file.
"""

import asyncio
import random
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

import msgspec
from tqdm import tqdm

from cgap.agents.interface import Play
from cgap.agents.names import PROXY
from cgap.agents.observer import Observer, moves_by_number
from cgap.hanabi.game import MAX_LIVES, Game
from cgap.server.partners import Partner, Place, started_partners
from cgap.server.record import GameRecord
from cgap.server.study.records import Setup
from cgap.server.study.visitor import Visitor, new_client
from cgap.store.hosted import connect

_AT_ONCE = 8
_THEIR_GAME = "select record from games where player = ? and number = ?"
# With a planted difference: the usual gap, and its spread between people and between their arms.
_USUAL_GAP, _SD_OF_PEOPLE, _SD_WITHIN = 0.1, 0.03, 0.02
# How far a steered person's sum of risks minus failures may stray from its aim.
_SLACK = 0.25


@dataclass
class _Steering:
    """Keeps a person's gap at `gap`, by looking at their own cards before they play one."""

    gap: float
    excess: float = 0

    def move(self, record: GameRecord, wanted: int, legal: Sequence[int]) -> int:
        seat, table = record.person_seat, record.table()
        observer = Observer(_dealt(record), seat, random.Random(0))
        for number in record.moves:
            observer.notice(number)
        seen, moves = observer.observation(), moves_by_number(table.n_players, seat)
        after = {}
        for number in legal:
            if isinstance(move := moves[number], Play):
                fails = not seen.is_playable(table.deck[table.orders(seat)[move.slot]])
                if not fails or (seen.lives == MAX_LIVES and self.excess > _SLACK / 2):
                    after[number] = self.excess + seen.p_loss(move.slot) - fails - self.gap
        best = min(after, key=lambda number: abs(after[number]), default=None)
        if best is not None and abs(after[best]) <= max(_SLACK, abs(self.excess)):
            self.excess = after[best]
            return best
        others = [number for number in legal if not isinstance(moves[number], Play)]
        return wanted if wanted in others else others[0]


@dataclass
class _Script:
    """One scripted participant's moves."""

    player: str
    path: Path
    stand_in: Partner
    # By arm, if a difference is planted.
    steering: dict[str, _Steering]
    places: dict[int, Place] = field(default_factory=dict)

    async def choose(self, number: int, legal: Sequence[int]) -> int:
        with closing(connect(self.path)) as connection:
            (saved,) = connection.execute(_THEIR_GAME, [self.player, number]).fetchone()
        record = msgspec.json.decode(saved, type=GameRecord)
        place = self.places.pop(number, None) or Place(_dealt(record), [record.person_seat])
        wanted = (await self.stand_in.choose(place, record.moves)).number
        steering = self.steering.get(record.players[record.person_seat - 1])
        move = steering.move(record, wanted, legal) if steering else wanted
        # An agent that was overruled is shown the game afresh.
        if move == wanted:
            self.places[number] = place
        return move


def _dealt(record: GameRecord) -> Game:
    return msgspec.structs.replace(record, moves=(), times=(), fallback_turns=()).to_game()


async def rehearse(site: str, setup: Setup, path: Path, n_people: int, plant: float | None) -> None:
    """`plant` is how much higher their gap is with the first agent than with the others."""
    settings, links, room = setup.settings, list(setup.links().items()), asyncio.Semaphore(_AT_ONCE)

    async def send(number: int, stand_in: Partner) -> None:
        rng = random.Random(number)
        if links:
            link, recruiter_id = f"/join/{links[number][0]}", links[number][1]
        else:
            recruiter_id = f"scripted-{number + 1}"
            link = f"/?{urlencode({settings.id_parameter: recruiter_id})}"
        own = rng.gauss(_USUAL_GAP, _SD_OF_PEOPLE) + max(0, -(plant or 0))
        steering = {
            arm: _Steering(max(0, rng.gauss(own, _SD_WITHIN) + plant * (arm == setup.arms[0])))
            for arm in setup.arms
            if plant is not None
        }
        script = _Script(recruiter_id, path, stand_in, steering)
        async with room, new_client(site) as client:
            visitor = Visitor(client, settings, link, script.choose, rng)
            visitor.p_reload, visitor.is_attentive = 0.1 * (number % 3 == 1), number % 12 != 5
            if number % 8 == 3:
                visitor.n_moves_left, visitor.says_goodbye = rng.randint(3, 12), number % 16 == 3
            await visitor.take_part()
        progress.update()

    with (
        started_partners(
            [PROXY if settings.n_players == 2 else "ladder-2"], settings.n_players
        ) as agents,
        tqdm(
            desc=setup.dataset, total=n_people, unit=" people", disable=None, leave=False
        ) as progress,
    ):
        await asyncio.gather(*(send(number, agents[0]) for number in range(n_people)))
