"""A policy's weights, to and from the files that the trained agents play from."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from cgap.agents.names import TRAINED_AGENTS
from cgap.agents.trained.network import Network, trained_agent

# Each layer's weights (outputs × inputs) and biases.
Layers = Sequence[tuple[np.ndarray, np.ndarray]]


def load(agent: str | Path) -> Layers:
    """`agent` is a file, or the name of a built-in trained agent."""
    name = str(agent)
    network = trained_agent(name) if name in TRAINED_AGENTS else Network(Path(agent), name)
    return [(np.ascontiguousarray(weights.T), biases) for weights, biases in network.layers]


def save(layers: Layers, path: Path) -> None:
    """Each weight becomes one byte, with a scale for each output."""
    tensors = {}
    for number, (weight, bias) in enumerate(layers):
        scale = np.abs(weight).max(axis=1).clip(min=1e-12) / np.float32(127)
        tensors[f"{number}.weight"] = np.rint(weight / scale[:, None]).astype(np.int8)
        tensors[f"{number}.scale"], tensors[f"{number}.bias"] = scale, bias
    save_file(tensors, path)
