"""A trained network as an agent, and its file. docs/reference/trained-agents.md has the format."""

from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from cgap.agents.names import TRAINED_AGENTS
from cgap.agents.seats import BatchAgent, Seat, SeatContext
from cgap.agents.trained.chances import FIRST_CHANCE, N_INPUTS, write_each
from cgap.base.errors import CgapError
from cgap.hanabi.numbering import count_moves

_N_LAYERS = 3
# Outputs this close may be in the wrong order. It is far more than single precision's error.
_NEAR_TIE = 1e-3

# Each layer's weights (inputs × outputs, unlike in the file) and biases.
_TransposedLayers = list[tuple[np.ndarray, np.ndarray]]


class Network(BatchAgent):
    """Plays the legal move with the highest output."""

    def __init__(self, path: Path, name: str) -> None:
        self.name, self.layers = name, _read_layers(path)

    def __reduce__(self) -> Any:
        """A built-in one is read again by the process that gets it, and only once."""
        if self.name in TRAINED_AGENTS:
            return trained_agent, (self.name,)
        return super().__reduce__()

    def check_table_size(self, n_players: int) -> None:
        if n_players != 2:
            raise CgapError(f"{self.name} plays games of 2 players, not {n_players}")

    def sit(self, context: SeatContext) -> Seat:
        return _NetworkSeat(self, context)

    def best_moves(self, inputs: np.ndarray, legal: np.ndarray) -> np.ndarray:
        outputs = _outputs(self.layers, inputs, legal)
        # Rounding depends on the batch's size and the machine, so near ties are worked out again.
        second, first = np.partition(outputs, -2, axis=1)[:, -2:].T
        moves, is_close = outputs.argmax(axis=1), first - second < _NEAR_TIE
        if is_close.any():
            exact = _outputs(self._in_double_precision, inputs[is_close], legal[is_close])
            moves[is_close] = exact.argmax(axis=1)
        return np.asarray(moves)

    @cached_property
    def _in_double_precision(self) -> _TransposedLayers:
        return [(weights.astype(float), biases.astype(float)) for weights, biases in self.layers]


@cache
def trained_agent(name: str) -> Network:
    return Network(Path(__file__).with_name("weights") / f"{name}.safetensors", name)


def _outputs(layers: _TransposedLayers, values: np.ndarray, legal: np.ndarray) -> np.ndarray:
    for depth, (weights, biases) in enumerate(layers):
        values = (np.maximum(values, 0) if depth else values) @ weights + biases
    return np.where(legal, values, -np.inf)


def _read_layers(path: Path) -> _TransposedLayers:
    if not path.is_file():
        raise CgapError(f"there is no network at {path}")
    try:
        tensors = safetensors.numpy.load_file(path)
        layers = [
            (
                np.ascontiguousarray(tensors[f"{k}.weight"].T * tensors[f"{k}.scale"], np.float32),
                tensors[f"{k}.bias"].astype(np.float32),
            )
            for k in range(_N_LAYERS)
        ]
        _outputs(layers, np.zeros((1, N_INPUTS), np.float32), np.ones((1, count_moves(2)), bool))
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise CgapError(f"{path} is not a network in the format of the trained agents") from error
    if not all(np.isfinite(values).all() for layer in layers for values in layer):
        raise CgapError(f"{path} has weights that are not finite numbers")
    return layers


class _NetworkSeat(Seat):
    def __init__(self, network: Network, context: SeatContext) -> None:
        self._network, self._environment = network, context.environment

    def choose(self) -> np.ndarray:
        environment = self._environment
        inputs = np.zeros((len(environment.live), N_INPUTS), np.float32)
        inputs[:, :FIRST_CHANCE] = environment.observe()
        write_each(inputs, environment.states, environment.live)
        return self._network.best_moves(inputs, environment.legal_moves())
