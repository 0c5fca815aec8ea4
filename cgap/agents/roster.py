"""Find the agent that a name, `module:object` or `file.py:object` stands for."""

import importlib
import importlib.util
import inspect
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

from cgap.agents.clones.clone import PROXY, Clone, human_proxy
from cgap.agents.compiled.registry import BUILT_IN, BuiltIn
from cgap.agents.python_seat import PythonSeat
from cgap.agents.seats import BatchAgent, CompiledSeat, Place, Seat
from cgap.agents.workspace import (
    HOST,
    SourceLoader,
    Workspace,
    is_running_agents,
    running_agents,
    seeded_globals,
)
from cgap.base.errors import CgapError
from cgap.hanabi.game import AGENT, HUMAN, UNLABELLED, hash64


class Code:
    """An agent named by text. Each process that meets this object loads it once."""

    def __init__(self, spec: str, folder: Path, token: str) -> None:
        self.workspace = Workspace(folder)
        self._spec, self._folder, self._token = spec, folder, token

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self._spec, self._folder, self._token)

    @cached_property
    def agent(self) -> Any:
        self.workspace.enter()
        try:
            # Weights that are drawn on import are then the same in every worker.
            with seeded_globals(0):
                return _load(self._spec, self._folder)
        except CgapError:
            raise
        except SystemExit as error:
            raise CgapError(
                f"cannot load {self._spec}: it exits when it is imported. {_GUARD}"
            ) from error
        except Exception as error:
            raise CgapError(f"cannot load {self._spec}: {type(error).__name__}: {error}") from error


_GUARD = 'Put what it does as a script under `if __name__ == "__main__":`'


@lru_cache(maxsize=32)
def _received(spec: str, folder: Path, token: str) -> Code:
    return Code(spec, folder, token)


@dataclass(frozen=True)
class Player:
    """An agent in a form that can be sent to a worker."""

    name: str
    # A BuiltIn, Code, or the Python object itself.
    source: Any

    @property
    def agent(self) -> Any:
        return self.source.agent if isinstance(self.source, Code) else self.source

    @property
    def workspace(self) -> Workspace | None:
        """Enter it before any of the agent's code runs."""
        if self.is_compiled:
            return None
        return self.source.workspace if isinstance(self.source, Code) else HOST

    @property
    def is_compiled(self) -> bool:
        return isinstance(self.source, BuiltIn)

    @property
    def is_object(self) -> bool:
        return self.workspace is HOST

    @property
    def is_batched(self) -> bool:
        return isinstance(self.agent, BuiltIn | BatchAgent)

    @property
    def rules(self) -> int:
        return int(self.source.rules) if self.is_compiled else 0

    @property
    def needs_one_process(self) -> bool:
        return bool(getattr(self.agent, "single_process", False))

    @property
    def games_at_once(self) -> int:
        """A Python agent gets one game after another, unless it asks for more, in threads."""
        asked = getattr(self.agent, "games_at_once", None)
        return asked if isinstance(asked, int) else sys.maxsize if self.is_batched else 1

    def check_table_size(self, n_players: int) -> None:
        if isinstance(self.source, BuiltIn | Clone):
            self.source.check_table_size(n_players)

    def sit(self, place: Place) -> Seat:
        agent = self.agent
        if isinstance(agent, BatchAgent):
            return agent.sit(place)
        return CompiledSeat(agent, place) if self.is_compiled else PythonSeat(agent, place)


def find_players(agents: Iterable[object]) -> list[Player]:
    """Each agent once, however often it is given."""
    distinct = {agent if isinstance(agent, str) else id(agent): agent for agent in agents}
    players: dict[str, Player] = {}
    for player in map(find_player, distinct.values()):
        if players.setdefault(player.name, player).source is not player.source:
            raise CgapError(f"two agents are named {player.name}; give one an attribute `name`")
    if not players:
        raise CgapError("name at least one agent")
    return list(players.values())


def find_player(agent: object) -> Player:
    if is_running_agents():
        raise CgapError(f"an agent's own code asks cgap to play games. {_GUARD}")
    if isinstance(agent, str) and agent.lower() in BUILT_IN:
        return Player(agent.lower(), BUILT_IN[agent.lower()])
    if isinstance(agent, str) and agent.lower() == PROXY:
        return Player(PROXY, human_proxy())
    if isinstance(agent, str) and agent.startswith("clone:"):
        agent = Clone.load(Path(agent.removeprefix("clone:")).expanduser())
    if isinstance(agent, str):
        place, _, name = agent.rpartition(":")
        folder = Path(place).expanduser().absolute().parent if place.endswith(".py") else Path.cwd()
        source: Any = Code(agent, folder, uuid4().hex)
        with running_agents():
            found = source.agent
        usual_name = f"{Path(place).name.removesuffix('.py')}:{name}"
    else:
        source = found = agent
        usual_name = getattr(agent, "__name__", type(agent).__name__)
    is_function = callable(found) and not inspect.isclass(found)
    is_agent = isinstance(found, BatchAgent) or hasattr(found, "act") or hasattr(found, "new_game")
    if not (is_function or is_agent):
        raise CgapError(f"{usual_name} is not an agent: it is no function, and has no method `act`")
    own_name = getattr(found, "name", None)
    name = own_name if isinstance(own_name, str) and own_name else usual_name
    if name in (*BUILT_IN, PROXY, HUMAN, AGENT, UNLABELLED):
        raise CgapError(f"the name {name!r} is taken; give your agent another attribute `name`")
    return Player(name, source)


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
            f"there is no agent {spec!r}. Give file.py:object, module:object, clone:FILE, or one "
            f"of: {', '.join([*BUILT_IN, PROXY])}"
        )
    is_file = place.endswith(".py")
    module = _run_file(folder / Path(place).name) if is_file else importlib.import_module(place)
    return getattr(module, name)


def _run_file(path: Path) -> Any:
    name = f"cgap_agent_{hash64(os.fsencode(path)):x}"
    loader = SourceLoader(name, str(path))
    spec: Any = importlib.util.spec_from_file_location(name, path, loader=loader)
    # Dataclasses and pickle look a module up by its name.
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module
