"""Let each agent import the modules in its own folder, even if another's have the same names."""

import pkgutil
import sys
from pathlib import Path
from types import ModuleType


class Neighbours:
    def __init__(self) -> None:
        self._names: dict[Path, set[str]] = {}
        self._set_aside: dict[Path, dict[str, ModuleType]] = {}
        self._current: Path | None = None

    def enter(self, folder: Path) -> None:
        """From now on, an import that agents' folders could answer is answered by this one."""
        if folder == self._current:
            return
        self._current = folder
        if folder not in self._names:
            self._names[folder] = {module.name for module in pkgutil.iter_modules([str(folder)])}
        for other, names in self._names.items():
            if other != folder and (shared := names & self._names[folder] - {"cgap"}):
                self._put_aside(other, shared)
        sys.modules.update(self._set_aside.pop(folder, {}))
        # After the installed packages, so that a file named random.py breaks nothing.
        ours = [str(known) for known in self._names]
        sys.path[:] = [*(entry for entry in sys.path if entry not in ours), str(folder)]

    def _put_aside(self, folder: Path, names: set[str]) -> None:
        for name, module in list(sys.modules.items()):
            top = name.partition(".")[0]
            if top in names and str(getattr(module, "__file__", "")).startswith(str(folder / top)):
                self._set_aside.setdefault(folder, {})[name] = sys.modules.pop(name)


NEIGHBOURS = Neighbours()
