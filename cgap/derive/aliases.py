"""What stands for a person in anything that leaves the store."""

import hmac
from functools import lru_cache


@lru_cache(maxsize=1 << 16)
def alias_of(player: str, key: str) -> str:
    """A keyed hash: without the key, trying every account name does not reverse it."""
    return "person-" + hmac.digest(key.encode(), player.encode(), "sha256").hex()[:12]
