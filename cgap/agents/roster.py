"""Find the agent that a name, `module:object` or `file.py:object` stands for."""

import importlib
import importlib.util
import inspect
import os
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from cgap.agents.neighbours import NEIGHBOURS
from cgap.base.errors import CgapError
from cgap.hanabi.game import AGENT, EMPTY_HINTS, HUMAN, UNLABELLED, hash64

# In the order of the numbers that the compiled dispatcher knows them by.
BUILT_IN = (
    "simple", "iggi", "internal", "outer", "piers", "bergh", "flawed",
    "eger-outer", "eger-intentional", "eger-full", "eger-full-literal", "blind",
    *(f"ladder-{rung}" for rung in range(5)),
)  # fmt: skip


@dataclass(frozen=True)
class Player:
    """An agent in a form that can be sent to a worker."""

    name: str
    # A place in BUILT_IN, text to load, or the Python object itself.
    source: Any
    # Where the modules that its text may import are.
    folder: Path | None = None

    @property
    def is_compiled(self) -> bool:
        return isinstance(self.source, int)

    @property
    def rules(self) -> int:
        return EMPTY_HINTS if self.name == "blind" else 0

    def enter(self) -> None:
        """Call this before any of the agent's code runs."""
        if self.folder:
            NEIGHBOURS.enter(self.folder)

    def load(self) -> Any:
        self.enter()
        return _load(self.source, self.folder) if isinstance(self.source, str) else self.source

    @property
    def needs_one_process(self) -> bool:
        return not self.is_compiled and bool(getattr(self.load(), "single_process", False))


def find_player(agent: object) -> Player:
    if isinstance(agent, str) and agent.lower() in BUILT_IN:
        return Player(agent.lower(), BUILT_IN.index(agent.lower()))
    folder = None
    if isinstance(agent, str):
        place, _, name = agent.rpartition(":")
        folder = Path(place).expanduser().absolute().parent if place.endswith(".py") else Path.cwd()
        # A fresh look, in case the file was edited since this process last loaded it.
        _load.cache_clear()
        found = Player(agent, agent, folder).load()
        usual_name = f"{Path(place).name.removesuffix('.py')}:{name}"
    else:
        found, usual_name = agent, getattr(agent, "__name__", type(agent).__name__)
    is_function = callable(found) and not inspect.isclass(found)
    if not (is_function or hasattr(found, "act") or hasattr(found, "new_game")):
        raise CgapError(f"{usual_name} is not an agent: it is no function, and has no method `act`")
    own_name = getattr(found, "name", None)
    name = own_name if isinstance(own_name, str) and own_name else usual_name
    if name in (*BUILT_IN, HUMAN, AGENT, UNLABELLED):
        raise CgapError(f"the name {name!r} is taken; give your agent another attribute `name`")
    return Player(name, agent, folder)


@cache
def _load(spec: str, folder: Path) -> Any:
    if spec.startswith("llm:"):
        from cgap.agents.llm import LanguageModel

        return LanguageModel(spec.removeprefix("llm:"))
    if spec.startswith("obl:"):
        from cgap.agents.obl import OffBelief

        return OffBelief(spec.removeprefix("obl:"))
    place, _, name = spec.rpartition(":")
    if not place:
        raise CgapError(
            f"there is no agent {spec!r}. Give file.py:object, module:object, or one of: "
            + ", ".join(BUILT_IN)
        )
    try:
        is_file = place.endswith(".py")
        module = _run_file(folder / Path(place).name) if is_file else importlib.import_module(place)
        return getattr(module, name)
    except CgapError:
        raise
    except Exception as error:
        raise CgapError(f"cannot load {spec}: {type(error).__name__}: {error}") from error


def _run_file(path: Path) -> Any:
    name = f"cgap_agent_{hash64(os.fsencode(path)):x}"
    spec: Any = importlib.util.spec_from_file_location(name, path)
    # Dataclasses and pickle look a module up by its name.
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
