"""The GPU or CPU that the networks run on. The games always run on the CPU."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

# The first calls set up libraries and the optimiser's state, which a graph cannot hold.
_CALLS_BEFORE_CAPTURE = 3


class Device:
    def __init__(self, name: str, seed: int) -> None:
        self.name, self.is_gpu = name, name == "cuda"
        self.dtype = torch.bfloat16 if self.is_gpu else torch.float32
        self.generator = torch.Generator(name).manual_seed(seed)

    def pin(self, array: np.ndarray) -> np.ndarray:
        return np.asarray(torch.from_numpy(array).pin_memory()) if self.is_gpu else array

    def send(self, array: np.ndarray) -> Tensor:
        """Start a copy. `array` must not change until a later `fetch` has returned."""
        return torch.from_numpy(array).to(self.name, non_blocking=True, copy=True)

    def fetch(self, tensor: Tensor) -> np.ndarray:
        """This waits for all the work that the device has been given."""
        array = torch.empty(tensor.shape, dtype=tensor.dtype, pin_memory=self.is_gpu)
        return np.asarray(array.copy_(tensor))

    def scalar(self, value: float) -> Tensor:
        return torch.full((), value, dtype=torch.float32, device=self.name)

    def repeated(self, function: Callable[..., None]) -> Callable[..., None]:
        """`function`, made quick to call again and again with tensors of the same shapes."""
        return _CudaGraph(function) if self.is_gpu else function


class _CudaGraph:
    """Launching an update's many small kernels from Python takes longer than running them."""

    def __init__(self, function: Callable[..., None]) -> None:
        self._function, self._n_calls = function, 0
        self._graph = torch.cuda.CUDAGraph()
        self._stream = torch.cuda.Stream()
        self._arguments: list[Tensor] = []

    def __call__(self, *arguments: Tensor) -> None:
        self._n_calls += 1
        if self._n_calls <= _CALLS_BEFORE_CAPTURE:
            torch.cuda.synchronize()
            with torch.cuda.stream(self._stream):
                self._function(*arguments)
            torch.cuda.synchronize()
            return
        if not self._arguments:
            self._arguments = [argument.clone() for argument in arguments]
            with torch.cuda.graph(self._graph, stream=self._stream):
                self._function(*self._arguments)
        for held, argument in zip(self._arguments, arguments, strict=True):
            held.copy_(argument)
        self._graph.replay()
