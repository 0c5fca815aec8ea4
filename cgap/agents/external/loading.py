"""Import a user's Python agent, in the child process that runs it."""

import importlib
import importlib.util
import os
import sys
import sysconfig
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from cgap.agents.seats import describe_error
from cgap.agents.seeding import seed_globals
from cgap.base.errors import CgapError
from cgap.hanabi.game import hash64

MAIN_GUARD = 'Put what it does as a script under `if __name__ == "__main__":`'
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
is_loading = False


def load_agent(spec: str) -> object:
    """`spec` is `file.py:object` or `module:object`."""
    global is_loading
    source, _, name = spec.rpartition(":")
    file = Path(source).expanduser().absolute() if source.endswith(".py") else None
    # As for a script, but after the standard library, so that a file named random.py does no harm.
    standard = [e for e in sys.path if e.startswith(_STANDARD_LIBRARY) and "-packages" not in e]
    sys.path[:] = dict.fromkeys([*standard, str(file.parent if file else Path.cwd()), *sys.path])
    sys.argv[:] = [source]
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _SourceFinder)
    # Weights that are drawn on import are then the same in every process.
    seed_globals(0)
    is_loading = True
    try:
        return getattr(_run_file(file) if file else importlib.import_module(source), name)
    except CgapError:
        raise
    except SystemExit as error:
        raise CgapError(f"cannot load {spec}: it exits when imported. {MAIN_GUARD}") from error
    except Exception as error:
        raise CgapError(f"cannot load {spec}: {describe_error(error)}") from error
    finally:
        is_loading = False


def _run_file(path: Path) -> Any:
    name = f"cgap_agent_{hash64(os.fsencode(path)):x}"
    loader = _SourceLoader(name, str(path))
    spec: Any = importlib.util.spec_from_file_location(name, path, loader=loader)
    # Dataclasses and pickle look a module up by its name.
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


class _SourceLoader(SourceFileLoader):
    """Cached bytecode misses an edit that keeps a file's size and is made within a second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _SourceFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and not name.startswith("cgap."):
            file = spec.loader.path
            if "-packages" not in file and not file.startswith(_STANDARD_LIBRARY):
                spec.loader = _SourceLoader(name, file)
        return spec
