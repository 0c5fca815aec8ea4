"""A policy's weights, to and from the files that the trained agents play from."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from cgap.base.errors import CgapError
from cgap.trainer.inputs import N_INPUTS
from cgap.trainer.kernels import N_MOVES

# Each layer's weights (outputs × inputs) and biases.
Layers = Sequence[tuple[np.ndarray, np.ndarray]]
_N_LAYERS = 3


def load(path: Path) -> Layers:
    try:
        tensors = load_file(path)
        layers = [
            (tensors[f"{k}.weight"] * tensors[f"{k}.scale"][:, None], tensors[f"{k}.bias"])
            for k in range(_N_LAYERS)
        ]
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise CgapError(f"cannot read {path} as a trained policy: {error}") from error
    if (layers[0][0].shape[1], len(layers[-1][0])) != (N_INPUTS, N_MOVES):
        raise CgapError(f"{path} is not a policy with {N_INPUTS} inputs and {N_MOVES} outputs")
    return layers


def save(layers: Layers, path: Path) -> None:
    """Each weight becomes one byte, with a scale for each output."""
    tensors = {}
    for number, (weight, bias) in enumerate(layers):
        scale = np.abs(weight).max(axis=1).clip(min=1e-12) / np.float32(127)
        tensors[f"{number}.weight"] = np.rint(weight / scale[:, None]).astype(np.int8)
        tensors[f"{number}.scale"], tensors[f"{number}.bias"] = scale, bias
    save_file(tensors, path)
