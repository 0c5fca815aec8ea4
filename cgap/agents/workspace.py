"""Run users' code as if each agent had a process of its own.

An agent that is named by text has its own import path, working directory, and copies of the modules
that are not installed. So `old/config.py` and `new/config.py` never meet, and edits always count.
"""

import importlib
import os
import random
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar

import numpy as np

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_INSTALLED = (_STANDARD_LIBRARY, *site.getsitepackages(), site.getusersitepackages())


class Workspace:
    """Enter one only within `running_agents`."""

    current: ClassVar["Workspace"]

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._path: list[str] | None = None
        self._directory = ""
        self._modules: dict[str, ModuleType] = {}
        self._stamp: object = None

    def enter(self) -> None:
        if self is Workspace.current:
            return
        Workspace.current._leave()
        if self._path is None:
            # As for a script, but that a file named random.py breaks nothing.
            theirs = HOST._path or []
            standard = [
                e for e in theirs if e.startswith(_STANDARD_LIBRARY) and "-packages" not in e
            ]
            self._path = list(dict.fromkeys([*standard, str(self._folder), *theirs]))
            self._directory = HOST._directory
            importlib.invalidate_caches()
        sys.path[:] = self._path
        os.chdir(self._directory)
        sys.modules.update(self._modules)
        self._stamp, Workspace.current = _stamp(), self

    def _leave(self) -> None:
        self._path, self._directory = list(sys.path), os.getcwd()  # noqa: PTH109 (on every turn)
        if self._stamp != _stamp():
            self._modules = _users_modules()
        for name in self._modules:
            sys.modules.pop(name, None)


# The caller's own, where agents that are given as objects run.
HOST = Workspace.current = Workspace()


def _stamp() -> object:
    return len(sys.modules), next(reversed(sys.modules))


def _users_modules() -> dict[str, ModuleType]:
    found, shared = {}, {"cgap", "__main__", "__mp_main__"}
    for name, module in list(sys.modules.items()):
        # Not getattr, which wakes lazy modules.
        is_module = issubclass(type(module), ModuleType)
        spec = object.__getattribute__(module, "__dict__").get("__spec__") if is_module else None
        if spec is None:
            continue
        # A folder with no __init__.py has no origin.
        place = spec.origin or next(iter(getattr(spec.submodule_search_locations, "_path", ())), "")
        if _is_users(place) and not place.endswith(tuple(EXTENSION_SUFFIXES)):
            found[name] = module
        else:
            # Native code cannot be loaded twice, so its whole package stays.
            shared.add(name.partition(".")[0])
    return {name: module for name, module in found.items() if name.partition(".")[0] not in shared}


@cache
def _is_users(place: str) -> bool:
    path = Path(place)
    is_installed = "site-packages" in path.parts or any(map(path.is_relative_to, _INSTALLED))
    return path.is_absolute() and not is_installed


class SourceLoader(SourceFileLoader):
    """Cached bytecode misses an edit that keeps a file's size and is made within a second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _SourceFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and _is_users(spec.loader.path):
            spec.loader = SourceLoader(name, spec.loader.path)
        return spec


# All that is swapped here belongs to the whole process, and a Dask worker has several threads.
_ONE_AT_A_TIME = threading.Lock()
_THIS_THREAD = threading.local()


def is_running_agents() -> bool:
    return getattr(_THIS_THREAD, "is_running", False)


@contextmanager
def running_agents() -> Iterator[None]:
    """What agents print goes to stderr, and the caller gets its workspace back as it was."""
    with _ONE_AT_A_TIME, chdir(Path.cwd()), _printing_to_stderr(), ExitStack() as undo:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _SourceFinder)
        undo.callback(sys.meta_path.remove, _SourceFinder)
        undo.callback(HOST.enter)
        undo.callback(setattr, _THIS_THREAD, "is_running", False)
        _THIS_THREAD.is_running, HOST._stamp = True, None
        yield


@contextmanager
def _printing_to_stderr() -> Iterator[None]:
    """Native libraries and child processes write to the descriptor itself."""
    stdout = sys.stdout
    stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


@contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """An agent that draws from `random`, `np.random` or PyTorch repeats with the seed too."""
    with ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        undo.callback(np.random.set_state, np.random.get_state())
        random.seed(seed)
        np.random.seed(seed)
        if generator := getattr(sys.modules.get("torch"), "default_generator", None):
            undo.callback(generator.set_state, generator.get_state())
            generator.manual_seed(seed)
        yield
