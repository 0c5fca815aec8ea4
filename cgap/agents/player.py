"""An agent of any kind under its name, ready to take a seat."""

import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np

from cgap.agents.compiled.registry import BuiltIn
from cgap.agents.compiled.selfplay import choose_numbers
from cgap.agents.python_seat import PythonSeat
from cgap.agents.seats import (
    COMPILED_COST,
    PYTHON_COST,
    BatchAgent,
    Seat,
    SeatContext,
    Traits,
    traits_asked_by,
)
from cgap.base.errors import CgapError

HOW_TO_RENAME = "To rename an agent, write 'AGENT as NAME', or give it an attribute `name`."


@dataclass(frozen=True, eq=False)
class Player:
    name: str
    # A BuiltIn, a BatchAgent, or a Python function, class or instance.
    agent: Any
    # Whether only cgap's own code runs it, so that it can play in any process.
    is_built_in: bool = False

    @property
    def is_compiled(self) -> bool:
        return isinstance(self.agent, BuiltIn)

    @property
    def rules(self) -> int:
        return int(self.agent.rules) if self.is_compiled else 0

    @property
    def traits(self) -> Traits:
        if isinstance(self.agent, BatchAgent):
            return self.agent.traits()
        if self.is_compiled:
            return Traits(COMPILED_COST)
        # One game after another, so that its globals and seeds behave, unless it asks for more.
        return traits_asked_by(self.agent, PYTHON_COST, 1)

    def check_table_size(self, n_players: int) -> None:
        if isinstance(self.agent, BuiltIn | BatchAgent):
            self.agent.check_table_size(n_players)

    def sit(self, place: SeatContext) -> Seat:
        if isinstance(self.agent, BatchAgent):
            return self.agent.sit(place)
        return (_CompiledSeat if self.is_compiled else PythonSeat)(self.agent, place)


def own_name(agent: object, called: str) -> str | None:
    """The attribute `name` of a Python object, which must be an agent."""
    is_function = callable(agent) and not inspect.isclass(agent)
    has_method = hasattr(agent, "act") or hasattr(agent, "new_game")
    if not (is_function or has_method or isinstance(agent, BatchAgent)):
        raise CgapError(f"{called} is not an agent: it is no function, and has no method `act`")
    name = getattr(agent, "name", None)
    return name if isinstance(name, str) and name else None


class _CompiledSeat(Seat):
    def __init__(self, agent: BuiltIn, place: SeatContext) -> None:
        self._agent, self._place = agent, place
        self.is_lenient = not agent.is_standard

    def choose(self) -> np.ndarray:
        environment = self._place.environment
        return choose_numbers(
            self._agent, environment.states, environment.live, self._place.agent_states
        )
