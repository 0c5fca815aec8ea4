"""Assign each game its two ids, and track the stored games, in 24 bytes each."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

# 15 digits survive spreadsheets and JSON readers, which keep numbers as doubles.
_N_GAME_IDS = 10**15
# In place of a game_id: the game is already stored.
PRESENT = -1


def usual_ids(fingerprints: np.ndarray) -> np.ndarray:
    """The ids that a worker guesses. A guess is wrong only if the game or id is already stored."""
    return np.asarray(fingerprints % _N_GAME_IDS, np.int64)


class Ids(NamedTuple):
    """Three arrays, each with one number for each game."""

    fingerprints: np.ndarray
    game_ids: np.ndarray
    public_ids: np.ndarray

    def equals(self, other: "Ids") -> bool:
        return all(map(np.array_equal, self, other))

    def of_new_games(self) -> "Ids":
        return Ids(*(column[self.game_ids != PRESENT] for column in self))


def write_ids(path: Path, ids: Ids) -> None:
    path.write_bytes(np.column_stack([column.astype("<u8") for column in ids]).tobytes())


def read_ids(paths: Iterable[str | Path]) -> Ids:
    numbers = np.concatenate([np.empty(0, "<u8"), *(np.fromfile(path, "<u8") for path in paths)])
    return Ids(numbers[::3].copy(), numbers[1::3].astype(np.int64), numbers[2::3].astype(np.int64))


class KnownGames:
    def __init__(self, paths: Iterable[str]) -> None:
        fingerprints, ids, public_ids = read_ids(paths)
        usual = usual_ids(fingerprints)
        self._fingerprints = _NumberSet(fingerprints)
        # With every game's usual id among them, a game whose usual id is free is a new one.
        self._ids = _NumberSet(ids, usual[usual != ids])
        self._public_ids = _NumberSet(public_ids)

    def has(self, fingerprint: int | None) -> bool:
        if fingerprint is None:
            return False
        return bool(self._fingerprints.holds(np.array([fingerprint], np.uint64))[0])

    def admit(self, guessed: Ids) -> Ids:
        """Record the new games, and give each its usual ids or else the next free ones."""
        fingerprints, ids, public_ids = map(np.copy, guessed)
        if not self._ids.are_all_free(ids):
            ids = self._ids_of_new(fingerprints)
        is_new = ids != PRESENT
        public_ids[is_new] = self._public_ids.next_free(public_ids[is_new])
        self._fingerprints.add(fingerprints[is_new])
        self._ids.add(ids[is_new])
        self._public_ids.add(public_ids[is_new])
        return Ids(fingerprints, ids, public_ids)

    def _ids_of_new(self, fingerprints: np.ndarray) -> np.ndarray:
        distinct, places = np.unique(fingerprints, return_index=True)
        places = np.sort(places[~self._fingerprints.holds(distinct)])
        ids = np.full(len(fingerprints), PRESENT)
        ids[places] = self._ids.next_free(usual_ids(fingerprints[places]))
        return ids


class _NumberSet:
    """A set kept as a few sorted arrays, each much shorter than the last, and sorted lazily."""

    def __init__(self, *numbers: np.ndarray) -> None:
        self._runs: list[np.ndarray] = []
        self._unsorted = list(numbers)

    def add(self, numbers: np.ndarray) -> None:
        self._unsorted.append(numbers)

    def holds(self, numbers: np.ndarray) -> np.ndarray:
        if self._unsorted:
            self._sort_in()
        is_held = np.zeros(len(numbers), bool)
        for run in self._runs:
            is_held |= run.take(run.searchsorted(numbers), mode="clip") == numbers
        return is_held

    def are_all_free(self, ids: np.ndarray) -> bool:
        wanted = np.sort(ids)
        return not (self.holds(wanted).any() or (wanted[1:] == wanted[:-1]).any())

    def next_free(self, wanted: np.ndarray) -> np.ndarray:
        """For each id in turn, the first from there on that is not here or just taken."""
        if self.are_all_free(wanted):
            return wanted
        ids, taken = wanted.copy(), set()
        for place in range(len(ids)):
            while ids[place] in taken or self.holds(ids[place : place + 1])[0]:
                ids[place] = (ids[place] + 1) % _N_GAME_IDS
            taken.add(ids[place])
        return ids

    def _sort_in(self) -> None:
        run, self._unsorted = np.concatenate(self._unsorted), []
        run.sort()
        while self._runs and len(self._runs[-1]) <= 4 * len(run):
            run = np.concatenate([self._runs.pop(), run])
            run.sort(kind="stable")  # Merges the two runs in one pass.
        if len(run):
            self._runs.append(run)
