"""Where cgap keeps things."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_cache_path

from cgap.base.errors import CgapError

PACKAGE = Path(__file__).parents[1]
# sql/, ingest/ and reports/ are in the package, or beside it in a checkout without symlinks.
TOP_LEVEL = PACKAGE if (PACKAGE / "sql").is_dir() else PACKAGE.parent
SQL = TOP_LEVEL / "sql"

# Within a store.
LAKE, DERIVED, CATALOG = "lake", "derived", "cgap.duckdb"
MANIFEST, SCRATCH, LOCK = "lake/manifest.json", ".cgap-scratch", ".cgap-lock"

StrPath = str | os.PathLike[str]


def store_path(store: StrPath | None = None) -> Path:
    return Path(store or os.environ.get("CGAP_STORE") or "cgap-store").expanduser().absolute()


def outside_stores(path: Path) -> Path:
    """Resolve `path`, and refuse it if it is one of the files that make up any store."""
    # Some file systems ignore case.
    own = {LAKE, DERIVED, SCRATCH, LOCK, CATALOG, f"{CATALOG}.wal"}
    resolved = path.resolve()
    for spelt in (resolved, Path(os.path.normpath(path.absolute()))):
        for entry in (spelt, *spelt.parents):
            if entry.name.lower() in own and _is_store(entry.parent):
                raise CgapError(f"{path} is part of the store {entry.parent}; write somewhere else")
    return resolved


def _is_store(folder: Path) -> bool:
    return (folder / MANIFEST).exists() or (folder / LOCK).exists()


def cache_path() -> Path:
    """Downloads, replies and compiled kernels: all of it can be made again."""
    return Path(os.environ.get("CGAP_CACHE") or user_cache_path("cgap")).expanduser()


def compiled_path() -> Path:
    """The cache folder for files that depend only on cgap's source."""
    return Path(os.environ.get("NUMBA_CACHE_DIR") or cache_path() / "kernels")


def digest_of(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in sorted(files))).hexdigest()[:16]


def kernel_sources(package: Path) -> set[Path]:
    """All that a package's kernels may call: its own files, the rules, and kernels it imports."""
    own = set(package.glob("*.py"))
    code = "".join(file.read_text(encoding="utf-8") for file in own)
    modules = re.findall(r"^from cgap\.([\w.]+) import", code, re.MULTILINE)
    imported = {PACKAGE / f"{module.replace('.', '/')}.py" for module in modules}
    callees = {f for f in imported if f.is_file() and b"kernels.compiling" in f.read_bytes()}
    return {*own, *callees, PACKAGE / "hanabi/game.py", *(PACKAGE / "hanabi/kernels").glob("*.py")}


def package_digest() -> str:
    """A hash of all the source that a worker runs."""
    layers = [PACKAGE / layer for layer in ("base", "hanabi", "derive", "agents", "store")]
    return "".join(digest_of(layer.rglob("*.py")) for layer in (*layers, TOP_LEVEL / "ingest"))
