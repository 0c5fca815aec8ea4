"""The decorators and machine instructions that kernels are built from."""

import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import intrinsic, register_jitable

from cgap.base.paths import cache_path, digest_of, kernel_sources
from cgap.base.workers import is_one_of_many
from cgap.hanabi.game import identity_of, suit_and_rank

Function = TypeVar("Function", bound=Callable[..., Any])
# One element of a structured numpy array, whose fields kernels read as attributes.
Record = Any


@cache
def _cache_folder(package: Path) -> Path:
    # numba notices a change to a kernel's own file, but not to its callees' files.
    sources = kernel_sources(package)
    key = digest_of(sources) + ("-checked" if numba.config.BOUNDSCHECK else "")  # type: ignore[attr-defined]
    return Path(os.environ.get("NUMBA_CACHE_DIR") or cache_path() / "kernels") / key


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code between runs."""
    config: Any = numba.config
    ours = _cache_folder(Path(function.__code__.co_filename).parent)
    users_folder, config.CACHE_DIR = config.CACHE_DIR, str(ours)
    try:
        compiled = numba.njit(cache=True, nogil=True, error_model="numpy")(function)
        return cast(Function, compiled)
    finally:
        config.CACHE_DIR = users_folder


def helper(function: Function) -> Function:
    """Compile a function as part of the kernels that call it."""
    return register_jitable(error_model="numpy", _nrt=False)(function)


def inlined(function: Function) -> Function:
    """Like `helper`, for arithmetic that must be merged into its caller to be fast."""
    return register_jitable(error_model="numpy", _nrt=False, forceinline=True)(function)


# Plain Python, which kernels may call too.
inlined(identity_of)
inlined(suit_and_rank)


@intrinsic
def _ctpop(_typing_context: Any, _mask: Any) -> Any:
    return numba.int64(numba.int64), lambda _context, builder, _sig, args: builder.ctpop(args[0])


@inlined
def popcount(mask: int) -> int:
    return _ctpop(mask)  # type: ignore[call-arg]


class _CompileNotice(event.Listener):
    has_spoken = False

    def on_start(self, started: Any) -> None:
        is_ours = started.data["dispatcher"].py_func.__module__.startswith("cgap.")
        if is_ours and not self.has_spoken and not is_one_of_many():
            self.has_spoken = True
            print("cgap: compiling kernels; later runs reuse them.", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
