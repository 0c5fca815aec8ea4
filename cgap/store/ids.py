"""Assign game ids, and track the stored games by fingerprint and id, in 16 bytes each."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

# 15 digits survive spreadsheets and JSON readers, which keep numbers as doubles.
_N_GAME_IDS = 10**15
PRESENT = -1


def usual_ids(fingerprints: np.ndarray) -> np.ndarray:
    """The ids that a worker guesses. A guess is wrong only if the game or id is already stored."""
    return np.asarray(fingerprints % _N_GAME_IDS, np.int64)


def write_ids(path: Path, fingerprints: np.ndarray, ids: np.ndarray) -> None:
    path.write_bytes(np.column_stack([fingerprints, ids.astype(np.uint64)]).astype("<u8").tobytes())


def read_ids(paths: Iterable[str | Path]) -> tuple[np.ndarray, np.ndarray]:
    pairs = np.concatenate([np.empty(0, "<u8"), *(np.fromfile(path, "<u8") for path in paths)])
    return pairs[::2].copy(), pairs[1::2].astype(np.int64)


class KnownGames:
    def __init__(self, paths: Iterable[str]) -> None:
        fingerprints, ids = read_ids(paths)
        usual = usual_ids(fingerprints)
        self._fingerprints = _NumberSet(fingerprints)
        # With every game's usual id among them, a game whose usual id is free is a new one.
        self._ids = _NumberSet(ids, usual[usual != ids])

    def has(self, fingerprint: int | None) -> bool:
        if fingerprint is None:
            return False
        return bool(self._fingerprints.holds(np.array([fingerprint], np.uint64))[0])

    def admit(self, fingerprints: np.ndarray) -> np.ndarray:
        """Register games. Each gets its usual id, the next free one, or PRESENT if a duplicate."""
        ids = usual_ids(fingerprints)
        if not self._are_free(ids):
            ids = self._ids_of_new(fingerprints)
        self._fingerprints.add(fingerprints[ids != PRESENT])
        self._ids.add(ids[ids != PRESENT])
        return ids

    def _ids_of_new(self, fingerprints: np.ndarray) -> np.ndarray:
        distinct, places = np.unique(fingerprints, return_index=True)
        places = places[~self._fingerprints.holds(distinct)]
        ids = np.full(len(fingerprints), PRESENT)
        ids[places] = usual_ids(fingerprints[places])
        if not self._are_free(ids[places]):
            taken = set()
            for place in np.sort(places):
                while ids[place] in taken or self._ids.holds(ids[place : place + 1])[0]:
                    ids[place] = (ids[place] + 1) % _N_GAME_IDS
                taken.add(ids[place])
        return ids

    def _are_free(self, ids: np.ndarray) -> bool:
        wanted = np.sort(ids)
        return not (self._ids.holds(wanted).any() or (wanted[1:] == wanted[:-1]).any())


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

    def _sort_in(self) -> None:
        run, self._unsorted = np.concatenate(self._unsorted), []
        run.sort()
        while self._runs and len(self._runs[-1]) <= 4 * len(run):
            run = np.concatenate([self._runs.pop(), run])
            run.sort(kind="stable")  # Merges the two runs in one pass.
        if len(run):
            self._runs.append(run)
