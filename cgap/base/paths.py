"""Where cgap keeps things."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).parents[1]
SQL = PACKAGE / "sql"

StrPath = str | os.PathLike[str]


def store_path(store: StrPath | None = None) -> Path:
    return Path(store or os.environ.get("CGAP_STORE") or "cgap-store").expanduser().absolute()


def cache_path() -> Path:
    """Downloads, replies and compiled kernels: all of it can be made again."""
    return Path(os.environ.get("CGAP_CACHE") or user_cache_path("cgap")).expanduser()


def digest_of(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in sorted(files))).hexdigest()[:16]


def kernel_sources() -> list[Path]:
    """The rules and the posterior, which every other kernel may call."""
    return [PACKAGE / "hanabi/game.py", *(PACKAGE / "hanabi/kernels").glob("*.py")]


def package_digest() -> str:
    """Of all that a worker runs."""
    layers = ("base", "hanabi", "derive", "agents", "ingest", "store")
    return digest_of(file for layer in layers for file in (PACKAGE / layer).rglob("*.py"))
