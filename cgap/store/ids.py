"""Give each game an id, and know the games that are here, in 16 bytes each."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

# 15 digits survive spreadsheets and JSON readers, which keep numbers as doubles.
_N_GAME_IDS = 10**15
PRESENT = -1


def usual_ids(fingerprints: np.ndarray) -> np.ndarray:
    """What a worker takes the ids to be. It is wrong only if a game, or its id, is here already."""
    return np.asarray(fingerprints % _N_GAME_IDS, np.int64)


def write_ids(path: Path, fingerprints: np.ndarray, ids: np.ndarray) -> None:
    path.write_bytes(np.column_stack([fingerprints, ids.astype(np.uint64)]).astype("<u8").tobytes())


def read_ids(paths: Iterable[str | Path]) -> tuple[np.ndarray, np.ndarray]:
    pairs = np.concatenate([np.empty(0, "<u8"), *(np.fromfile(path, "<u8") for path in paths)])
    return pairs[::2].copy(), pairs[1::2].astype(np.int64)


class KnownGames:
    def __init__(self, paths: Iterable[str]) -> None:
        self._fingerprints, self._ids = map(_NumberSet, read_ids(paths))

    def has(self, fingerprint: int | None) -> bool:
        if fingerprint is None:
            return False
        return bool(self._fingerprints.holds(np.array([fingerprint], np.uint64))[0])

    def admit(self, fingerprints: np.ndarray) -> np.ndarray:
        """Each game's id: the usual one, else the next that is free. Or PRESENT."""
        distinct, places = np.unique(fingerprints, return_index=True)
        is_new = ~self._fingerprints.holds(distinct)
        self._fingerprints.add(distinct[is_new])
        places = places[is_new]
        ids = np.full(len(fingerprints), PRESENT)
        ids[places] = usual_ids(fingerprints[places])
        wanted = np.sort(ids[places])
        if self._ids.holds(wanted).any() or (wanted[1:] == wanted[:-1]).any():
            taken = set()
            for place in np.sort(places):
                while ids[place] in taken or self._ids.holds(ids[place : place + 1])[0]:
                    ids[place] = (ids[place] + 1) % _N_GAME_IDS
                taken.add(ids[place])
        self._ids.add(ids[places])
        return ids


class _NumberSet:
    """A few sorted runs, each much shorter than the one before, so that adding is cheap."""

    def __init__(self, numbers: np.ndarray) -> None:
        self._runs: list[np.ndarray] = []
        self.add(numbers)

    def add(self, numbers: np.ndarray) -> None:
        numbers = np.sort(numbers)
        while self._runs and len(self._runs[-1]) <= 4 * len(numbers):
            numbers = np.concatenate([self._runs.pop(), numbers])
            numbers.sort(kind="stable")  # Merges the two runs in one pass.
        if len(numbers):
            self._runs.append(numbers)

    def holds(self, numbers: np.ndarray) -> np.ndarray:
        is_held = np.zeros(len(numbers), bool)
        for run in self._runs:
            is_held |= run.take(run.searchsorted(numbers), mode="clip") == numbers
        return is_held
