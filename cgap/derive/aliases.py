"""What stands for a person, and for a game's source id, in anything that leaves the store."""

import hmac
import re
import secrets
from functools import lru_cache

ALIAS = re.compile("person-[0-9a-f]{12}")
_GAME_ALIAS = re.compile("game-[0-9a-f]{16}")
_OF_PACKAGE = "package-"


def package_key() -> str:
    """A key for a new package. Under it, names that are aliases already stay as they are."""
    return _OF_PACKAGE + secrets.token_hex(32)


def is_package_key(key: str) -> bool:
    return key.startswith(_OF_PACKAGE)


@lru_cache(maxsize=1 << 16)
def alias_of(player: str, key: str) -> str:
    """A keyed hash: without the key, trying every account name does not reverse it."""
    if is_package_key(key) and ALIAS.fullmatch(player):
        return player
    return "person-" + _keyed_hash(player, key)[:12]


def game_alias_of(source_id: str, key: str) -> str:
    """An id that is an alias already stays, so that it means one game in every export."""
    if _GAME_ALIAS.fullmatch(source_id):
        return source_id
    return "game-" + _keyed_hash(source_id, f"games {key}")[:16]


def _keyed_hash(text: str, key: str) -> str:
    return hmac.digest(key.encode(), text.encode(), "sha256").hex()
