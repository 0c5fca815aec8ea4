"""How a store knows its own games when they come back from an export.

A fingerprint is a plain hash of names, among other things, so it would confirm a guess at them. An
export holds a *seal* instead: the fingerprint, enciphered for its store and dataset. There it
deciphers to the fingerprint. Anywhere else it deciphers to another number, which serves as the
fingerprint there and enciphers to the same seal. So a seal survives any chain of exports.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from msgspec.structs import asdict

from cgap.derive.aliases import game_alias_of
from cgap.derive.items import Item
from cgap.hanabi.game import AGENT, Game, fingerprint_of

_ROUNDS = range(4)


class Exported(Game, kw_only=True):
    """A game from one of cgap's exports. The user's labels overrule its own."""

    seal: int | None = None
    # Of the store that it is coming into.
    key: str = ""

    def fingerprint(self, dataset: str) -> int:
        if self.seal is None:
            return super().fingerprint(dataset)
        key = "" if is_among_agents(self.kinds) else self.key
        return _feistel(self.seal, key, dataset, reversed(_ROUNDS))


def is_among_agents(kinds: Iterable[str] | None) -> bool:
    return set(kinds or ()) == {AGENT}


def seal_of(fingerprint: int, key: str, dataset: str) -> int:
    """Games among agents are sealed with the empty key, and so alike in every store."""
    return _feistel(fingerprint, key, dataset, _ROUNDS)


def content_of(game: Game, key: str) -> int:
    """Tells an exported game that has no seal. Aliases are one store's alone, and need no id."""
    has_alias = any((player or "").startswith("person-") for player in game.players)
    known_by = has_alias or game_alias_of(game.source_id, key)
    return fingerprint_of("", (known_by, game.players, game.deck, game.moves))


@dataclass(frozen=True)
class Homecoming:
    """Gives exported games what they need to find their fingerprints."""

    key: str
    # The seals of the dataset's games by `content_of`, if some file may have lost them.
    seals: Mapping[int, int]

    def __call__(self, items: Callable[[], Iterable[Item]]) -> Iterator[Item]:
        for item in items():
            if self.seals and isinstance(item, Game) and getattr(item, "seal", None) is None:
                seal = self.seals.get(content_of(item, self.key))
                if seal is not None:
                    item = Exported(**asdict(item))
                    item.seal = seal
            if isinstance(item, Exported):
                item.key = self.key
            yield item


def _feistel(number: int, key: str, dataset: str, rounds: Iterable[int]) -> int:
    """A permutation of 64-bit numbers. The same rounds in reverse undo it."""
    left, right = divmod(number, 1 << 32)
    for step in rounds:
        mixer = _mixer(key, dataset).copy()
        mixer.update((step << 32 | right).to_bytes(5))
        left, right = right, left ^ int.from_bytes(mixer.digest())
    return right << 32 | left


@lru_cache
def _mixer(key: str, dataset: str) -> hashlib.blake2b:
    return hashlib.blake2b(key=hashlib.sha256(f"{key} {dataset}".encode()).digest(), digest_size=4)
