"""The feed-forward network that is policy, critic and belief alike, and its optimiser."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import linear

from cgap.trainer.device import Device
from cgap.trainer.kernels import INPUT_SCALE
from cgap.trainer.recipe import ADAM_BETAS, MAX_GRADIENT_NORM
from cgap.trainer.weights import Layers

# The logit of what is ruled out. It is finite, so that its chance times its logarithm is 0.
IMPOSSIBLE = -1e9


class Perceptron:
    def __init__(self, layers: Layers, device: Device) -> None:
        self.device = device
        self._layers = [
            [torch.tensor(part, device=device.name, requires_grad=True) for part in layer]
            for layer in layers
        ]
        self.parameters = [part for layer in self._layers for part in layer]

    @classmethod
    def random(cls, n_inputs: int, n_hidden: int, n_outputs: int, device: Device) -> "Perceptron":
        """Orthogonal weights, with outputs that start near zero."""
        layers = []
        shapes = pairwise((n_inputs, n_hidden, n_hidden, n_outputs))
        for (n_in, n_out), gain in zip(shapes, (2**0.5, 2**0.5, 0.01), strict=True):
            weight = torch.empty(n_out, n_in, device=device.name)
            torch.nn.init.orthogonal_(weight, gain, generator=device.generator)
            layers.append((device.fetch(weight), np.zeros(n_out, np.float32)))
        return cls(layers, device)

    def __call__(self, inputs: Tensor) -> Tensor:
        """`inputs` are bytes, as `Games` gives them. The last layer is always in float32."""
        dtype = self.device.dtype
        values = inputs.to(dtype).div_(INPUT_SCALE)
        for weight, bias in self._layers[:-1]:
            values = linear(values, weight.to(dtype), bias.to(dtype)).relu_()
        return linear(values.float(), *self._layers[-1])

    def layers(self) -> Layers:
        fetch = self.device.fetch
        return [(fetch(weight.detach()), fetch(bias.detach())) for weight, bias in self._layers]


def log_chances(policy: Perceptron, inputs: Tensor, legal: Tensor) -> Tensor:
    """The logarithm of each move's chance."""
    return torch.where(legal, policy(inputs), IMPOSSIBLE).log_softmax(1)


class Optimiser:
    """Adam on one network, for a loss that takes tensors of the same shapes at every step."""

    def __init__(self, network: Perceptron, loss: Callable[..., Tensor]) -> None:
        device = network.device
        self._parameters, self._loss = network.parameters, loss
        self._rate = device.scalar(0)
        self._adam = torch.optim.Adam(
            self._parameters, self._rate, ADAM_BETAS, fused=True, capturable=device.is_gpu
        )
        self._descend_quickly = device.repeated(self._descend)
        self.last_loss = device.scalar(np.nan)

    def step(self, learning_rate: float, *minibatch: Tensor) -> None:
        self._rate.fill_(learning_rate)
        self._descend_quickly(*minibatch)

    def _descend(self, *minibatch: Tensor) -> None:
        self._adam.zero_grad()
        loss = self._loss(*minibatch)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._parameters, MAX_GRADIENT_NORM)
        self._adam.step()
        self.last_loss.copy_(loss.detach())
