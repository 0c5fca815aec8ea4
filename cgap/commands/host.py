"""Host a study, or rehearse it."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING

from cgap.base.errors import CgapError
from cgap.base.paths import StrPath, store_path
from cgap.base.study_file import read_study
from cgap.store.hosted import rehearsal_of

if TYPE_CHECKING:
    from cgap.server.study.hosting import HostedStudy

_USUAL_PORT = 8000
_LARGEST_PLANT = 30


def host(
    study: StrPath,
    *,
    port: int | None = None,
    address: str = "127.0.0.1",
    rehearse: int | None = None,
    plant: float | None = None,
    store: StrPath | None = None,
) -> HostedStudy:
    """Serve the study that a file's [host] table describes, until Ctrl-C. Its games are stored.

    port:     by default 8000. 0 is any free one, which is a rehearsal's default.
    address:  the one to listen on. By default only this machine can connect.
    rehearse: send this many scripted participants through the study, store their games as the
              dataset NAME-rehearsal in place of any earlier rehearsal, and return.
    plant:    with `rehearse`, make their gap this many points higher with the first agent.
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise CgapError.needs_extra("Hosting a study", "host")
    from cgap.server import loopback
    from cgap.server.study.hosting import rehearse_study, serve_study
    from cgap.server.study.settings import read_settings

    described, folder = read_study(study), store_path(store)
    settings, dataset = read_settings(described), described.datasets[0]
    if plant is not None and (rehearse is None or len(settings.agents) < 2):
        raise CgapError("--plant goes with --rehearse, and a study with at least two agents")
    if plant is not None and not abs(plant) <= _LARGEST_PLANT:
        raise CgapError(f"--plant is at most {_LARGEST_PLANT} points either way, not {plant:g}")
    if rehearse is None:
        with loopback.listen(_USUAL_PORT if port is None else port, address) as listener:
            return serve_study(folder, dataset, settings, listener)
    if rehearse < 1:
        raise CgapError(f"a rehearsal needs at least one participant, not {rehearse}")
    share = None if plant is None else plant / 100
    with loopback.listen(port or 0) as listener:
        return rehearse_study(folder, rehearsal_of(dataset), settings, listener, rehearse, share)
