"""Start a study's agents, records and server, and stop them again."""

import asyncio
import socket
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from cgap.analysis.opening import writing
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.temporary import temporary_folder
from cgap.base.words import count
from cgap.server import loopback
from cgap.server.partners import started_partners
from cgap.server.study.app import StudySite
from cgap.server.study.records import Records, open_records
from cgap.server.study.rehearsal import rehearse
from cgap.server.study.researcher import researcher_path
from cgap.server.study.settings import DEFAULT_CONSENT, Settings
from cgap.server.study.storing import check_tables, store_study, storing_meanwhile
from cgap.server.study.summary import take_snapshot
from cgap.store.hosted import records_path
from cgap.store.lake import Lake


@dataclass(frozen=True)
class HostedStudy:
    """What a study, or its rehearsal, has collected."""

    dataset: str
    # How many participants have each status.
    statuses: dict[str, int]
    n_games: int

    def __str__(self) -> str:
        people = count(sum(self.statuses.values()), "participant")
        statuses = ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in self.statuses.items())
        detail = f" ({statuses})" if statuses else ""
        return f"{self.dataset}: {count(self.n_games, 'game')} of {people}{detail}"


@contextmanager
def opened_site(
    path: Path,
    dataset: str,
    settings: Settings,
    stop: threading.Event | None = None,
    *,
    is_rehearsal: bool = False,
) -> Iterator[tuple[StudySite, Records]]:
    with started_partners(settings.agents, settings.n_players, stop) as partners:
        arms = [partner.name for partner in partners]
        if repeated := [arm for arm in arms if arms.count(arm) > 1]:
            raise CgapError(f"[host] lists the agent {repeated[0]} twice")
        with open_records(path, dataset, settings, arms) as records:
            yield StudySite(records, partners, is_rehearsal), records


def serve_study(
    store: Path, dataset: str, settings: Settings, listener: socket.socket
) -> HostedStudy:
    check_tables(store, dataset)
    path, url, stop = records_path(store, dataset), _url(listener), threading.Event()
    with opened_site(path, dataset, settings, stop) as (site, records):
        if not Lake(store).exists():
            with writing(store):
                pass

        def announce() -> None:
            link = f"{url}/?{settings.id_parameter}=ID"
            warn(f"serving {dataset} at {url}/ (Ctrl-C stops, and loses nothing)")
            warn(f"your own page, to keep secret: {url}{researcher_path(records.setup)}")
            warn(
                "it lists the links to hand out" if settings.links else f"participants open {link}"
            )
            if settings.consent == DEFAULT_CONSENT:
                warn("[host] has no `consent`, so participants see only a short notice")

        with storing_meanwhile(store, path):
            loopback.serve(site.app, listener, stop, announce)
    return _collected(path)


def rehearse_study(
    store: Path,
    dataset: str,
    settings: Settings,
    listener: socket.socket,
    n_people: int,
    plant: float | None,
) -> HostedStudy:
    """Its records are temporary, so it takes no place or link from the study."""
    check_tables(store, dataset)
    links = settings.links and n_people
    settings = replace(settings, delay=0, participants=None, links=links, seed=settings.seed or 0)
    stop, done = threading.Event(), Future[None]()
    with temporary_folder() as folder:
        path = folder / "records.sqlite"
        with opened_site(path, dataset, settings, is_rehearsal=True) as (site, records):

            def send_people() -> None:
                try:
                    asyncio.run(rehearse(_url(listener), records.setup, path, n_people, plant))
                    done.set_result(None)
                except Exception as error:
                    # After a Ctrl-C, their requests fail because the server has stopped.
                    if not stop.is_set():
                        done.set_exception(error)
                finally:
                    stop.set()

            people = threading.Thread(target=send_people, daemon=True)
            loopback.serve(site.app, listener, stop, people.start)
        if not done.done():
            raise KeyboardInterrupt
        done.result()
        # Whoever has not finished by now has gone.
        with open_records(path, dataset, replace(settings, idle_minutes=1e-9), records.setup.arms):
            store_study(store, path, is_serving=False, is_rehearsal=True)
        return _collected(path)


def _url(listener: socket.socket) -> str:
    address, port, *_ = listener.getsockname()
    return f"http://{address}:{port}"


def _collected(path: Path) -> HostedStudy:
    snapshot = take_snapshot(path)
    statuses = Counter(entry.status for entry in snapshot.entries)
    n_games = sum(bool(game.moves) for entry in snapshot.entries for game in entry.games)
    return HostedStudy(snapshot.setup.dataset, dict(statuses.most_common()), n_games)
