"""Kaggle's episodes of OpenSpiel's Hanabi, and of its arena, in which two pairs play one deck."""

import random
import re
from collections.abc import Iterator, Sequence

import msgspec

from cgap.base.errors import Unreadable
from cgap.derive.items import Item
from cgap.hanabi.game import AGENT, Game
from cgap.ingest.containers.file import File
from cgap.ingest.formats import json_records, openspiel
from cgap.ingest.formats.reader import Reader

_MARK = re.compile(rb'"open_spiel_hanabi|"openSpielGameName"\s*:\s*"hanabi')
_COPIES_BY_RANK = (3, 2, 2, 2, 1)


class _Observation(msgspec.Struct, rename="camel"):
    serialized_game_and_state: str = ""


class _Turn(msgspec.Struct, rename="camel"):
    action_applied: int | None = None


class _Seat(msgspec.Struct):
    info: _Turn | None = None
    observation: _Observation | None = None


class _Agent(msgspec.Struct, rename="pascal"):
    name: str | None = None


class _Info(msgspec.Struct, rename="pascal"):
    episode_id: int | str | None = None
    team_names: list[str | None] | None = None
    agents: list[_Agent] | None = None
    game: str = msgspec.field(default="", name="openSpielGameStringResolved")


class _Episode(msgspec.Struct):
    steps: list[list[_Seat]]
    id: int | str | None = None
    info: _Info | None = None


def recognises(head: bytes) -> bool:
    return b'"configuration"' in head and _MARK.search(head) is not None


def read(files: Sequence[File]) -> Iterator[Item]:
    for file, place, episode in json_records.decoded(files, _Episode, "a Kaggle episode"):
        if isinstance(episode, Unreadable):
            yield file.reject(episode, place)
            continue
        info = episode.info or _Info()
        own_id = info.episode_id or episode.id
        source_id = str(own_id or place)
        try:
            if info.game.startswith("hanabi_arena"):
                games = _arena_games(source_id, info.game, episode.steps)
            else:
                games = [_last_state(source_id, episode.steps)]
            _name_seats(games, info.team_names or [agent.name for agent in info.agents or ()])
        except Unreadable as error:
            yield file.reject(error, source_id)
            continue
        for game in games:
            game.file, game.has_own_id = file.name, bool(own_id)
            yield game


def _last_state(source_id: str, steps: list[list[_Seat]]) -> Game:
    """Every step repeats the game so far."""
    seen = [seat.observation for step in steps for seat in step if seat.observation]
    states = [one.serialized_game_and_state for one in seen if one.serialized_game_and_state]
    if not states:
        raise Unreadable("no step has a serializedGameAndState")
    return openspiel.translate(source_id, states[-1].partition("[Game]")[2])


def _arena_games(source_id: str, game: str, steps: list[list[_Seat]]) -> list[Game]:
    """Seats 0 and 1 play one game, and 2 and 3 another. The log has the seed, but no state."""
    parameters = openspiel.parameters_of(game)
    sizes = _, n_colours, _ = openspiel.sizes_of(parameters)
    if not re.fullmatch("-?[0-9]{1,20}", seed := parameters.get("seed", "")):
        raise Unreadable(f"the seed {seed!r:.30} is not a number")
    deck = [card for card in range(5 * n_colours) for _ in range(_COPIES_BY_RANK[card % 5])]
    random.Random(int(seed)).shuffle(deck)
    games = []
    for team, seats in (("A", slice(0, 2)), ("B", slice(2, 4))):
        turns = (seat.info for step in steps for seat in step[seats] if seat.info)
        numbers = [turn.action_applied for turn in turns if turn.action_applied is not None]
        games.append(openspiel.game_of(f"{source_id}:{team}", sizes, deck, numbers))
    return games


def _name_seats(games: list[Game], names: list[str | None]) -> None:
    if not any(names):
        return
    n_seats = len(games[0].players)
    if len(names) != n_seats * len(games):
        raise Unreadable(f"it names {len(names)} agents for {n_seats * len(games)} seats")
    tidy = (" ".join((name or "").split()) or None for name in names)
    for game in games:
        game.players, game.kinds = [next(tidy) for _ in range(n_seats)], [AGENT] * n_seats


READER = Reader("Kaggle episode", recognises, read)
