"""Detect faults of the program that logged the games, such as swapped numbers for two moves."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from cgap.derive.batch import Batch
from cgap.hanabi.game import DISCARD, DISCARD_SLOT, MAX_TOKENS, MOVE_BYTES, PLAY, PLAY_SLOT
from cgap.hanabi.kernels import engine

SWAP = "the numbers for play and discard are probably swapped"
# JaxMARL used to end a game one move after its third strike.
_MOST_EXTRA_MOVES = 1
# Chance gives a game a point or two more when its plays and discards change places.
_LEAST_GAIN = 3
# Fewer games than this say little about their file, or about the rules that they were played by.
_ENOUGH_GAMES = 5
_FORBID_DISCARD_AT_8 = ("hanab.live", "hanab.live link", "ah2ac2", "jaxmarl", "openspiel")
_EXCHANGE = bytes.maketrans(
    bytes((PLAY, DISCARD, PLAY_SLOT, DISCARD_SLOT)), bytes((DISCARD, PLAY, DISCARD_SLOT, PLAY_SLOT))
)
_GAMES, _RUNS_ON, _SWAPPED, _AT_8 = "games", "run on", "swapped", "discards at 8 tokens"


def runs_on(batch: Batch) -> np.ndarray:
    """The legal games whose logs go on well past their end."""
    return np.asarray(batch.is_legal & (batch.n_dropped_moves > _MOST_EXTRA_MOVES))


def looks_swapped(batch: Batch) -> np.ndarray:
    """The games that end badly, but are legal and score far more with the moves exchanged."""
    is_cut = batch.outcomes["end_reason"] == engine.TRUNCATED
    verdicts = ~batch.is_legal | runs_on(batch) | is_cut
    if verdicts.any():
        suspects = batch.games.filter(verdicts)
        moves = pa.array(map(_exchanged, suspects["moves"].to_pylist()), pa.binary())
        other = Batch(suspects.set_column(suspects.column_names.index("moves"), "moves", moves))
        gain = other.outcomes["score_lenient"] - batch.outcomes["score_lenient"][verdicts]
        verdicts[verdicts.copy()] = other.is_legal & ~runs_on(other) & (gain >= _LEAST_GAIN)
    return np.asarray(verdicts)


def _exchanged(moves: bytes) -> bytearray:
    changed = bytearray(moves)
    changed[::MOVE_BYTES] = moves[::MOVE_BYTES].translate(_EXCHANGE)
    return changed


def count_endings(batch: Batch, is_swapped: np.ndarray) -> Counter[str]:
    """Count the games that run on or look swapped: in all, and in each large file that has any."""
    is_odd = runs_on(batch) | is_swapped
    marks = {_GAMES: np.ones(len(is_odd), bool), _RUNS_ON: is_odd, _SWAPPED: is_swapped}
    counts = Counter({name: int(mark.sum()) for name, mark in marks.items()})
    if is_odd.any():
        files = batch.games["file"].combine_chunks().dictionary_encode()
        sums = {name: np.bincount(files.indices, mark) for name, mark in marks.items()}
        for file in np.flatnonzero((sums[_GAMES] >= _ENOUGH_GAMES) & (sums[_RUNS_ON] > 0)):
            counts.update({f"{n} in {files.dictionary[file]}": int(sums[n][file]) for n in marks})
    return counts


def count_discards_at_8(legal: Batch) -> Counter[str]:
    sources = legal.games["source"]
    if set(sources.unique().to_pylist()).isdisjoint(_FORBID_DISCARD_AT_8):
        return Counter()
    discards = legal.events().discards
    found = sources.take(discards["game"][discards["tokens"] == MAX_TOKENS]).to_pylist()
    return Counter({_AT_8: sum(source in _FORBID_DISCARD_AT_8 for source in found)})


def errors_in(counts: Counter[str]) -> Iterator[str]:
    """Why no game of a load can be trusted, not even those that look sound."""
    for where in [name.removeprefix(_RUNS_ON) for name in counts if name.startswith(_RUNS_ON)]:
        n_games, n_odd, n_swapped = (counts[name + where] for name in (_GAMES, _RUNS_ON, _SWAPPED))
        if 2 * n_odd <= n_games:
            continue
        if 2 * n_swapped > n_odd:
            yield (
                f"{n_swapped} of {n_games} games{where} make sense only with plays and discards "
                f"exchanged, so {SWAP}. hanab.live has type 0 for a play and 1 for a discard; "
                "JaxMARL, AH2AC2 and OpenSpiel number the discards first"
            )
        elif n_games >= _ENOUGH_GAMES:
            yield (
                f"{n_odd} of {n_games} games{where} run on past their end. Either {SWAP}, or the "
                "games had other rules, such as more than 3 lives or no last round"
            )


def notes_on(counts: Counter[str]) -> Iterator[str]:
    if counts[_AT_8]:
        yield (
            f"kept {counts[_AT_8]:,} discards at 8 tokens, which the rules of their format's "
            "source forbid: check that your engine has the standard rules"
        )
