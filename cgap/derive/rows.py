"""From a shard to the rows of `games`, `seats`, `plays`, `hints` and `discards`.

Every table here has a column `game`, the game's place in the shard. The store swaps it for the
`game_id` when it writes the rows, and a game's `public_hash` for its `public_id`.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgap.base.errors import CgapError
from cgap.derive import udf
from cgap.derive.aliases import alias_of
from cgap.derive.batch import Batch
from cgap.derive.export_ids import public_hash
from cgap.hanabi.game import (
    AGENT,
    HUMAN,
    MAX_PLAYERS,
    OPTION_BITS,
    STANDARD_VARIANT,
    UNLABELLED,
    hash64,
    usual_hand_size,
)
from cgap.hanabi.kernels import engine, replay

Tables = dict[str, pa.Table]

# What a play's row repeats from its seat, so that most queries need no join. Hints and discards
# repeat only the actor: text columns are most of the cost of storing a game.
_CONTEXT = (
    "setting", "n_players", "variant", "hand_size", "is_completed",
    "player", "actor", "actor_kind", "partner",
)  # fmt: skip
# The type of booleans in the kernels' rows, since some can be MISSING too.
_FLAG = np.int8
_NULLABLE = {"focus_slot", "next_action", "is_next_loss", "is_focus_unplayable"}


def from_games(batch: Batch, key: str) -> Tables:
    shard, logs, outcomes = batch.games, batch.logs, batch.outcomes
    games = pa.table(
        {
            "game": np.arange(len(shard), dtype=np.int32),
            **{name: shard[name] for name in ("fingerprint", "source", "source_id", "file")},
            "deck_id": [hash64(deck) % 10**15 for deck in shard["deck"].to_pylist()],
            "variant": shard["variant"],
            "options": _options(shard["rules"]),
            **_columns(logs, ["n_players", "hand_size", "start_seat"]),
            **_columns(outcomes, ["score", "score_lenient", "n_turns"]),
            "end_reason": _labels(outcomes["end_reason"], engine.END_REASONS),
            "is_completed": outcomes["end_reason"] != engine.TRUNCATED,
            "n_dropped_moves": batch.n_dropped_moves,
            "is_replayed": np.ones(len(shard), bool),
            "played_at": pc.multiply(shard["played_at"], 1e6)
            .cast("int64", safe=False)
            .cast("timestamp[us]"),
            **{name: shard[name] for name in shard.column_names if name == "was_dated"},
        }
    )
    games, seats = _with_seats(games, shard, key)

    events = batch.events()
    play = _columns(events.plays)
    offsets = np.concatenate([[0], events.plays["n_slots"].cumsum()]).astype(np.int32)
    play["hand"] = pa.ListArray.from_arrays(offsets, events.hands[: offsets[-1]])
    inputs = play["unseen"], play["playable"], play["hand"], play["slot"]
    play["p_loss"] = udf.p_life_loss(*inputs)
    play["p_loss_per_card"] = udf.p_life_loss_per_card(*inputs)
    cues = np.where(play["p_loss"].to_numpy() == 0, len(replay.CUES), events.plays["cue"])
    play["cue"] = _labels(cues, (*replay.CUES, "known_safe"))
    play["is_replayed"] = np.ones(len(events.plays), bool)
    del play["n_slots"]
    hint = _columns(events.hints)
    # A fallback is no response to a hint.
    game, turn, giver, receiver = (events.hints[n] for n in ("game", "turn", "seat", "receiver"))
    reply_turn = turn + (receiver - giver - 1) % logs["n_players"][game] + 1
    replies = pc.if_else(batch.is_fallback(game, reply_turn), None, hint["next_action"])
    hint["next_action"] = _labels(replies, replay.ACTIONS)
    discard = _columns(events.discards)
    for columns, rows in (play, events.plays), (hint, events.hints), (discard, events.discards):
        columns["move_seconds"] = batch.seconds(rows["game"], rows["turn"])
    for columns, rows in (hint, events.hints), (discard, events.discards):
        columns["is_fallback"] = pa.array(batch.is_fallback(rows["game"], rows["turn"]))

    plays = _in_context(play, games, seats)
    _check_invariants(plays, games)
    return {
        "games": games,
        "seats": seats,
        "plays": plays,
        "hints": _in_context(hint, games, seats, ["actor"]),
        "discards": _in_context(discard, games, seats, ["actor"]),
    }


def from_records(records: pa.Table, key: str) -> Tables:
    """Published plays. Their games are known only from what each play's row repeats."""
    game_of = records["fingerprint"].combine_chunks().dictionary_encode().indices.to_numpy()
    firsts = records.take(np.unique(game_of, return_index=True)[1])
    n_games = len(firsts)
    players: list[list[str | None]] = [[None, None] for _ in range(n_games)]
    for game, seat, player in zip(
        game_of, records["seat"].to_pylist(), records["player"].to_pylist(), strict=True
    ):
        players[game][seat] = player
    copied = ("fingerprint", "source_id", "file", "end_reason", "score", "score_lenient")
    games = pa.table(
        {
            "game": np.arange(n_games, dtype=np.int32),
            **{name: firsts[name] for name in copied},
            "source": ["published"] * n_games,
            "variant": [STANDARD_VARIANT] * n_games,
            "n_players": np.full(n_games, 2),
            "hand_size": np.full(n_games, usual_hand_size(2)),
            "is_completed": pc.not_equal(firsts["end_reason"], "truncated"),
            "is_replayed": np.zeros(n_games, bool),
        }
    )
    lineups = pa.table(
        {
            "players": pa.array(players, pa.list_(pa.string())),
            "kinds": [[HUMAN, HUMAN]] * n_games,
            "fallbacks": pa.nulls(n_games, pa.list_(pa.int32())),
            "tagged_seats": np.zeros(n_games, np.int32),
            "excluded_seats": np.zeros(n_games, np.int32),
            "is_screenable": np.zeros(n_games, bool),
        }
    )
    if "game_numbers" in firsts.column_names:  # In a package.
        lineups = lineups.append_column("game_numbers", firsts["game_numbers"])
        games = games.append_column("was_dated", firsts["was_dated"])
    games, seats = _with_seats(games, lineups, key)
    play = {name: records[name] for name in records.column_names if name not in (*copied, "player")}
    play |= {"game": pa.array(game_of), "is_replayed": np.zeros(len(records), bool)}
    play["has_half_token"] = np.zeros(len(records), bool)
    plays = _in_context(play, games, seats)
    _check_invariants(plays, games)
    return {"games": games, "seats": seats, "plays": plays}


_Seat = tuple[str, str | None, str | None, str, str, str, int | None]
_SEAT_COLUMNS = ("setting", "player", "alias", "actor", "actor_kind", "partner")


@lru_cache(maxsize=4096)
def _lineup(players: tuple[str | None, ...], kinds: tuple[str, ...], key: str) -> list[_Seat]:
    """For each seat, the values of `_SEAT_COLUMNS` and then the team's id."""
    seats = list(zip(players, kinds, strict=True))
    actors = [(player or AGENT) if kind == AGENT else kind for player, kind in seats]
    if UNLABELLED in kinds:
        setting = UNLABELLED
    else:
        setting = "ai-ai" if HUMAN not in kinds else "human-ai" if AGENT in kinds else "human-human"
    people = sorted({alias_of(player, key) for player, kind in seats if player and kind != AGENT})
    team_id = hash64(" ".join(people).encode()) % 10**15 if people else None
    return [
        (
            setting,
            player,
            player if kind == AGENT or player is None else alias_of(player, key),
            actors[seat],
            kind,
            " + ".join(sorted({*actors[:seat], *actors[seat + 1 :]})),
            team_id,
        )
        for seat, (player, kind) in enumerate(seats)
    ]


def _with_seats(games: pa.Table, lineups: pa.Table, key: str) -> tuple[pa.Table, pa.Table]:
    """The games with what depends on who played them, and their seats."""
    n_players, first_seat = games["n_players"].to_numpy(), _first_seats(games)
    game = np.repeat(games["game"].to_numpy(), n_players)
    seat = np.arange(len(game)) - first_seat[game]
    examples, lineup_of = _distinct_lineups(lineups, game, seat)
    distinct = zip(
        *(lineups[n].take(examples).to_pylist() for n in ("players", "kinds")), strict=True
    )
    rows = [
        row for players, kinds in distinct for row in _lineup(tuple(players), tuple(kinds), key)
    ]
    *labels, team_ids = zip(*rows, strict=True)
    row_of = (n_players[examples].cumsum() - n_players[examples])[lineup_of[game]] + seat
    seats = pa.table(
        {
            "game": game,
            "seat": seat,
            **{
                name: pa.array(values, pa.string()).dictionary_encode().take(row_of)
                for name, values in zip(_SEAT_COLUMNS, labels, strict=True)
            },
            "team_id": pa.array(team_ids, pa.int64()).take(row_of),
            "hand_size": games["hand_size"].take(game),
            "n_players": n_players[game],
            "variant": games["variant"].dictionary_encode().take(game),
            "is_completed": games["is_completed"].take(game),
            "is_screenable": lineups["is_screenable"].take(game),
            "has_bot_tag": lineups["tagged_seats"].to_numpy()[game] >> seat & 1 == 1,
            "is_excluded": lineups["excluded_seats"].to_numpy()[game] >> seat & 1 == 1,
            "n_fallbacks": _by_seat(lineups["fallbacks"], game).fill_null(0),
        }
    )
    if "game_numbers" in lineups.column_names:
        seats = seats.append_column("exported_game_number", _by_seat(lineups["game_numbers"], game))
    for name in ("setting", "team_id"):
        games = games.append_column(name, seats[name].take(first_seat))
    hides_nobody = pc.equal(games["setting"].cast(pa.string()), "ai-ai").to_pylist()
    hashes = map(partial(public_hash, key=key), games["fingerprint"].to_pylist(), hides_nobody)
    return games.append_column("public_hash", pa.array(hashes, pa.uint64())), seats


def _by_seat(lists: pa.ChunkedArray, game_of_seat: np.ndarray) -> pa.Array:
    """From a list of numbers for each game, one for each seat. NULL where a game has no list."""
    numbers, is_null = (
        np.zeros(len(game_of_seat), np.int32),
        lists.is_null().to_numpy()[game_of_seat],
    )
    numbers[~is_null] = pc.list_flatten(lists).to_numpy()
    return pa.array(numbers, mask=is_null)


def _distinct_lineups(
    lineups: pa.Table, game: np.ndarray, seat: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One example game for each distinct lineup, and for each game the number of its lineup."""
    codes = np.full((len(lineups), 2, MAX_PLAYERS), -1, np.int32)
    for index, name in enumerate(("players", "kinds")):
        values = pc.list_flatten(lineups[name]).combine_chunks()
        codes[game, index, seat] = values.dictionary_encode(null_encoding="encode").indices
    keys = pa.Array.from_buffers(
        pa.binary(codes[0].nbytes), len(codes), [None, pa.py_buffer(codes)]
    )
    lineup_of = keys.dictionary_encode().indices.to_numpy()
    return np.unique(lineup_of, return_index=True)[1], lineup_of


def _first_seats(games: pa.Table) -> np.ndarray:
    n_players = games["n_players"].to_numpy()
    return np.asarray(n_players.cumsum() - n_players)


def _in_context(
    moves: dict[str, pa.Array], games: pa.Table, seats: pa.Table, names: Sequence[str] = _CONTEXT
) -> pa.Table:
    """The moves, with these columns of the seat that made each."""
    movers = _first_seats(games)[moves["game"].to_numpy()] + moves["seat"].to_numpy()
    return pa.table(moves | {name: seats[name].take(movers) for name in names})


def _columns(rows: np.ndarray, names: Iterable[str] | None = None) -> dict[str, pa.Array]:
    columns = {}
    for name in names or rows.dtype.names or ():
        values = np.ascontiguousarray(rows[name])
        is_null = values == replay.MISSING if name in _NULLABLE else None
        if values.dtype.kind == "f":
            is_null = np.isnan(values)
        columns[name] = pa.array(values == 1 if values.dtype == _FLAG else values, mask=is_null)
    return columns


def _labels(codes: np.ndarray | pa.Array, labels: Sequence[str]) -> pa.Array:
    return pa.DictionaryArray.from_arrays(pa.array(codes), pa.array(labels))


def _options(rules: pa.ChunkedArray) -> pa.Array:
    sets = rules.combine_chunks().dictionary_encode()
    names = (
        ",".join(name for name, bit in OPTION_BITS.items() if bits & bit)
        for bits in sets.dictionary.to_pylist()
    )
    return pa.array(names, pa.string()).take(sets.indices)


def _check_invariants(plays: pa.Table, games: pa.Table) -> None:
    p_loss, is_loss = plays["p_loss"].to_numpy(), plays["is_loss"].to_numpy()
    broken = np.flatnonzero(np.where(is_loss, p_loss == 0, p_loss == 1) | np.isnan(p_loss))
    if len(broken):
        play = plays.slice(broken[0], 1).to_pylist()[0]
        game = games.slice(play["game"], 1).to_pylist()[0]
        raise CgapError(
            f"{game['file']}, game {game['source_id']}, turn {play['turn']}: the outcome "
            f"contradicts the posterior of {play['p_loss']}. Nothing was stored."
        )
