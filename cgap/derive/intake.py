"""Check games as they come in."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from cgap.base.errors import Unreadable
from cgap.derive import logger_faults
from cgap.derive.batch import Batch, to_table
from cgap.derive.export_ids import EXPORT_ID, Exported, with_order
from cgap.derive.items import Item, Rejected, SideRows
from cgap.derive.labels import Labels
from cgap.hanabi.game import (
    MAX_HAND,
    MAX_MOVES,
    MAX_PLAYERS,
    MIN_PLAYERS,
    MOVE_BYTES,
    PLAY,
    PLAY_SLOT,
    Game,
)
from cgap.hanabi.variants import variant_named

GAMES_PER_SHARD = 10_000


def intake(
    items: Iterable[Item], dataset: str, labels: Labels
) -> Iterator[Batch | Rejected | SideRows | Counter[str]]:
    """Legal games in batches, the others as rejects, and counts of what was odd about them."""
    games: list[Game] = []
    fingerprints: list[int] = []
    for item in items:
        if not isinstance(item, Game):
            yield item
            continue
        # Before the labels, which are the user's and no part of the game's identity.
        fingerprint = item.fingerprint(dataset)
        try:
            check_limits(item)
            _check_fallbacks_and_times(item)
            labels.apply(item)
        except Unreadable as error:
            yield Rejected(
                file=item.file, source_id=item.source_id, reason=str(error), fingerprint=fingerprint
            )
            continue
        games.append(item)
        fingerprints.append(fingerprint)
        if len(games) == GAMES_PER_SHARD:
            yield from _replayed(games, fingerprints)
            games, fingerprints = [], []
    if games:
        yield from _replayed(games, fingerprints)


def _replayed(
    games: Sequence[Game], fingerprints: Sequence[int]
) -> Iterator[Batch | Rejected | Counter[str]]:
    table = to_table(games, fingerprints)
    if Exported in set(map(type, games)):
        export_ids = [game.export_id if isinstance(game, Exported) else None for game in games]
        table = with_order(table.append_column(EXPORT_ID, pa.array(export_ids, pa.uint64())), games)
    batch = Batch(table)
    is_swapped = logger_faults.looks_swapped(batch)
    yield logger_faults.count_endings(batch, is_swapped)
    is_bad = ~batch.is_legal | is_swapped & logger_faults.runs_on(batch)
    if is_bad.any():
        for place, reject in zip(np.flatnonzero(is_bad), batch.rejects(is_bad), strict=True):
            reject.reason += f"; {logger_faults.SWAP}" * bool(is_swapped[place])
            yield reject
        batch = Batch(batch.games.filter(~is_bad))
    if len(batch.games):
        yield logger_faults.count_discards_at_8(batch)
        yield batch


def _check_fallbacks_and_times(game: Game) -> None:
    """Refuse those that do not fit the moves. Also counts each seat's fallbacks."""
    if game.fallback_turns:
        kinds = game.moves[::MOVE_BYTES]
        for turn in game.fallback_turns:
            if not 0 <= turn < len(kinds) or kinds[turn] in (PLAY, PLAY_SLOT):
                raise Unreadable(f"turn {turn} is marked as a fallback, but is no hint or discard")
        game.mark_fallbacks(game.fallback_turns)
    if game.fallbacks is not None and len(game.fallbacks) != len(game.players):
        raise Unreadable(f"it counts the fallbacks of {len(game.fallbacks)} seats")
    if game.move_seconds:
        if len(game.move_seconds) != (n_moves := len(game.moves) // MOVE_BYTES):
            raise Unreadable(f"it has {len(game.move_seconds)} times for its {n_moves} moves")
        for turn, seconds in enumerate(game.move_seconds):
            if seconds is not None and not 0 <= seconds < math.inf:
                raise Unreadable(f"turn {turn} cannot have taken {seconds} seconds")


def check_limits(game: Game) -> None:
    """Refuse what the kernels cannot take. Also puts the variant's name in its usual spelling."""
    n_players = len(game.players)
    if not MIN_PLAYERS <= n_players <= MAX_PLAYERS:
        raise Unreadable(f"it has {n_players} players; Hanabi takes {MIN_PLAYERS} to {MAX_PLAYERS}")
    if not 0 <= game.start_seat < n_players:
        raise Unreadable(f"the starting seat {game.start_seat} is not at the table")
    if not 0 <= game.hand_size <= MAX_HAND:
        raise Unreadable(f"hands of {game.hand_size} cards are not supported (1 to {MAX_HAND} are)")
    if not game.moves and not game.is_terminated:
        raise Unreadable("the export is empty: it has no actions")
    if len(game.moves) > MAX_MOVES * MOVE_BYTES:
        raise Unreadable(f"it has more than the limit of {MAX_MOVES:,} moves")
    if game.recorded_score is not None and not 0 <= game.recorded_score <= 30:
        raise Unreadable(f"the recorded score {game.recorded_score} is impossible")
    game.variant = variant_named(game.variant).name
