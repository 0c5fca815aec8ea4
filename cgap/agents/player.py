"""An agent of any kind under its name, ready to take a seat."""

import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np

from cgap.agents.compiled.game_loop import choose_numbers
from cgap.agents.compiled.registry import CompiledAgent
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
    # A CompiledAgent, a BatchAgent, or a Python function, class or instance.
    agent: Any
    # False for built-in agents and for files of weights, which can play in any process.
    has_user_code: bool = True

    @property
    def is_compiled(self) -> bool:
        return isinstance(self.agent, CompiledAgent)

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
        if isinstance(self.agent, CompiledAgent | BatchAgent):
            self.agent.check_table_size(n_players)

    def sit(self, context: SeatContext) -> Seat:
        if isinstance(self.agent, BatchAgent):
            return self.agent.sit(context)
        return (_CompiledSeat if self.is_compiled else PythonSeat)(self.agent, context)


def own_name(agent: object, called: str) -> str | None:
    """The attribute `name` of a Python object, which must be an agent."""
    is_function = callable(agent) and not inspect.isclass(agent)
    has_method = hasattr(agent, "act") or hasattr(agent, "new_game")
    if not (is_function or has_method or isinstance(agent, BatchAgent)):
        raise CgapError(f"{called} is not an agent: it is no function, and has no method `act`")
    name = getattr(agent, "name", None)
    return name if isinstance(name, str) and name else None


class _CompiledSeat(Seat):
    def __init__(self, agent: CompiledAgent, context: SeatContext) -> None:
        self._agent, self._context = agent, context
        self.is_lenient = not agent.is_standard

    def choose(self) -> np.ndarray:
        environment = self._context.environment
        return choose_numbers(
            self._agent, environment.states, environment.live, self._context.agent_states
        )
