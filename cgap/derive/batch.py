"""Many games at once: the Arrow table that the lake stores, and its replay by the kernels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgap.derive.items import Rejected
from cgap.hanabi.faults import explain_fault
from cgap.hanabi.game import MAX_PLAYERS, MOVE_BYTES, Game, usual_hand_size
from cgap.hanabi.kernels import engine, replay
from cgap.hanabi.variants import variant_named

# Every column but the fingerprint is the field of that name in Game.
SCHEMA = pa.schema(
    {
        "fingerprint": pa.uint64(),
        "source": pa.string(),
        "source_id": pa.string(),
        "file": pa.string(),
        "variant": pa.string(),
        "hand_size": pa.int32(),
        "start_seat": pa.int32(),
        "rules": pa.int32(),
        "deck": pa.binary(),
        "moves": pa.binary(),
        "players": pa.list_(pa.string()),
        "kinds": pa.list_(pa.string()),
        "is_terminated": pa.bool_(),
        "recorded_score": pa.int32(),
        "played_at": pa.float64(),
        "tagged_seats": pa.int32(),
        "excluded_seats": pa.int32(),
        "is_screenable": pa.bool_(),
        "fallbacks": pa.list_(pa.int32()),
    }
)
# A table has each of these fields of Game only if one of its games does.
OPTIONAL = pa.schema(
    {"fallback_turns": pa.list_(pa.int32()), "move_seconds": pa.list_(pa.float64())}
)
_USUAL_HAND_SIZES = np.array([usual_hand_size(n) for n in range(MAX_PLAYERS + 1)])


def to_table(games: Sequence[Game], fingerprints: Sequence[int]) -> pa.Table:
    fields = [list(map(attrgetter(name), games)) for name in SCHEMA.names[1:]]
    table = pa.table([list(fingerprints), *fields], schema=SCHEMA)
    for field in OPTIONAL:
        if any(values := list(map(attrgetter(field.name), games))):
            table = table.append_column(field, pa.array(values, field.type))
    return table


def game_columns(table: pa.Table) -> pa.Table:
    """The fingerprint and the fields of Game, without what else a shard may have."""
    return table.select(SCHEMA.names + [n for n in OPTIONAL.names if n in table.column_names])


def to_games(table: pa.Table) -> list[Game]:
    return [Game(**row) for row in game_columns(table).drop_columns("fingerprint").to_pylist()]


def games_with_fingerprints(table: pa.Table) -> Iterator[tuple[int, Game]]:
    return zip(table["fingerprint"].to_pylist(), to_games(table), strict=True)


@dataclass(frozen=True)
class Events:
    """The rows that `replay.record_logs` fills."""

    plays: np.ndarray
    hands: np.ndarray
    hints: np.ndarray
    discards: np.ndarray


class Batch:
    """A table of games, each replayed once to see how it ends or where it breaks the rules."""

    def __init__(self, games: pa.Table) -> None:
        self.games = games
        self.logs = logs = np.zeros(len(games), replay.LOG)
        variants = games["variant"].combine_chunks().dictionary_encode()
        names = variants.dictionary.to_pylist()
        blanks = np.zeros(len(names), engine.STATE)
        for index, name in enumerate(names):
            blanks[index] = engine.blank_state(variant_named(name))[0]
        logs["variant"] = variants.indices
        logs["n_players"] = pc.list_value_length(games["players"])
        stated = games["hand_size"].to_numpy()
        logs["hand_size"] = np.where(stated, stated, _USUAL_HAND_SIZES[logs["n_players"]])
        for name in ("start_seat", "rules", "is_terminated"):
            logs[name] = games[name]
        logs["recorded_score"] = games["recorded_score"].fill_null(replay.MISSING)
        decks, logs["deck_start"], logs["deck_end"] = _joined(games["deck"], 1)
        moves, logs["moves_start"], logs["moves_end"] = _joined(games["moves"], MOVE_BYTES)
        self.outcomes = np.zeros(len(games), replay.OUTCOME)
        moves = moves.reshape(-1, MOVE_BYTES)
        # The first arguments of every kernel that replays these games.
        self.arrays = (logs, decks, moves, blanks)
        self._arguments = (*self.arrays, np.zeros(1, engine.STATE), self.outcomes)
        replay.check_logs(*self._arguments)
        self._events: Events | None = None

    @property
    def is_legal(self) -> np.ndarray:
        return np.asarray(self.outcomes["fault"] == engine.LEGAL)

    @property
    def n_dropped_moves(self) -> np.ndarray:
        n_logged = self.logs["moves_end"] - self.logs["moves_start"]
        return np.asarray(n_logged - self.outcomes["n_turns"])

    def is_fallback(self, games: np.ndarray, turns: np.ndarray) -> np.ndarray:
        """Whether each move, given as its game's place in the batch and its turn, is one."""
        if "fallback_turns" not in self.games.column_names:
            return np.zeros(len(games), bool)
        listed = self.games["fallback_turns"].combine_chunks()
        marked = pc.list_parent_indices(listed).to_numpy() << 32 | listed.flatten().to_numpy()
        return np.isin(games.astype(np.int64) << 32 | turns, marked)

    def seconds(self, games: np.ndarray, turns: np.ndarray) -> pa.Array:
        """How long each of these moves took, where that is known."""
        if "move_seconds" not in self.games.column_names:
            return pa.nulls(len(games), pa.float64())
        listed = self.games["move_seconds"].combine_chunks()
        lengths = pc.list_value_length(listed).fill_null(0).to_numpy()
        places = (lengths.cumsum() - lengths)[games] + turns
        return listed.flatten().take(pa.array(places, mask=turns >= lengths[games]))

    def rejects(self, is_bad: np.ndarray | None = None) -> list[Rejected]:
        """By default for the illegal games. A legal one in `is_bad` has moves past its end."""
        is_bad = ~self.is_legal if is_bad is None else is_bad
        games = games_with_fingerprints(self.games.filter(is_bad))
        outcomes = self.outcomes[is_bad][["fault", "n_turns", "score", "score_lenient"]]
        return [
            Rejected(
                file=game.file,
                fingerprint=fingerprint,
                source_id=game.source_id,
                turn=None if fault in (engine.IMPOSSIBLE_DECK, engine.WRONG_SCORE) else turn,
                reason="it goes on past its end"
                if fault == engine.LEGAL
                else explain_fault(game, fault, turn, *scores),
            )
            for (fingerprint, game), (fault, turn, *scores) in zip(
                games, outcomes.tolist(), strict=True
            )
        ]

    def events(self) -> Events:
        # Python 3.11's cached_property has one lock for all batches, so threads would take turns.
        self._events = self._events or self._record_events()
        return self._events

    def _record_events(self) -> Events:
        # The kernel trusts the counts of the first pass, which hold only for legal games.
        if not self.is_legal.all():
            raise ValueError(f"cannot describe an illegal game: {self.rejects()[0]}")
        n_plays = self.outcomes["n_plays"].sum()
        events = Events(
            np.zeros(n_plays, replay.PLAY_ROW),
            np.empty(n_plays * (self.logs["hand_size"].max(initial=0) + 1), np.int64),
            np.zeros(self.outcomes["n_hints"].sum(), replay.HINT_ROW),
            np.zeros(self.outcomes["n_discards"].sum(), replay.DISCARD_ROW),
        )
        replay.record_logs(
            *self._arguments, events.plays, events.hands, events.hints, events.discards
        )
        return events


def _joined(column: pa.ChunkedArray, item_bytes: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """All of a binary column's bytes, and where each value's items start and end."""
    values = column.combine_chunks()
    offsets = np.frombuffer(values.buffers()[1], np.int32, len(values) + 1, 4 * values.offset)
    content = np.frombuffer(values.buffers()[2] or b"", np.uint8, offsets[-1]).copy()
    return content, offsets[:-1] // item_bytes, offsets[1:] // item_bytes
