"""A data lake for the convention gap in Hanabi.

Each name here is imported when it is first used, so that `import cgap` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cgap.base.errors import CgapError
from cgap.base.paths import PACKAGE, TOP_LEVEL

if TYPE_CHECKING:
    from cgap.analysis.selection.decisions import Decisions
    from cgap.commands.add import add
    from cgap.commands.build import build
    from cgap.commands.clone import clone
    from cgap.commands.compare import compare
    from cgap.commands.conventions import conventions
    from cgap.commands.evaluate import evaluate
    from cgap.commands.explain import explain, view_game
    from cgap.commands.export import export
    from cgap.commands.fetch import fetch
    from cgap.commands.fetch_paper import fetch_paper
    from cgap.commands.gap import gap
    from cgap.commands.housekeeping import check, datasets, describe, drop, recover
    from cgap.commands.ingest import ingest_logs
    from cgap.commands.learn import learn
    from cgap.commands.measure import measure
    from cgap.commands.power import power
    from cgap.commands.query import connect, ibis, query
    from cgap.commands.report import report
    from cgap.commands.simulate import simulate

if TOP_LEVEL != PACKAGE:
    __path__.append(str(TOP_LEVEL))

__version__ = "0.2.0"
__all__ = [
    "CgapError", "Decisions", "add", "build", "check", "clone", "compare", "connect", "conventions",
    "datasets", "describe", "drop", "evaluate", "explain", "export", "fetch", "fetch_paper", "gap",
    "ibis", "ingest_logs", "learn", "measure", "power", "query", "recover", "report", "simulate",
    "view_game",
]  # fmt: skip

# Where a name's module is not cgap.commands.NAME.
_MODULES = {
    "Decisions": "analysis.selection.decisions",
    "ingest_logs": "commands.ingest",
    "view_game": "commands.explain",
    **dict.fromkeys(("connect", "ibis"), "commands.query"),
    **dict.fromkeys(("check", "datasets", "describe", "drop", "recover"), "commands.housekeeping"),
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'cgap' has no attribute {name!r}")
    return getattr(import_module(f"cgap.{_MODULES.get(name, f'commands.{name}')}"), name)


def __dir__() -> list[str]:
    return __all__
