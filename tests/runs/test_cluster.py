"""A real Dask scheduler with two worker processes, on loopback."""

import os
import signal

import pytest
from distributed import LocalCluster
from helpers import tuples, write_lines
from naive import random_game

import cgap
from cgap.ingest.formats import json_records
from cgap.store import loading


def all_rows(store):
    # A team's id and a game's public id depend on the store's key.
    return [
        tuples(
            f"select columns(c -> c not in ('team_id', 'public_id')) from {table} order by all",
            store,
        )
        for table in ("games", "plays", "hints", "discards", "rejects")
    ]


@pytest.mark.slow
def test_threads_give_the_rows_of_one(monkeypatch):
    games = [random_game(seed) for seed in range(20)]
    path = write_lines([games[n % 20] | {"id": n % 350} for n in range(400)])
    monkeypatch.setattr(json_records, "PIECE_BYTES", 60_000)
    cgap.ingest_logs(path, "logs", store="alone")
    monkeypatch.setattr("cgap.runs.ingestion._MIDDLING_INGEST", 0)
    cgap.ingest_logs(path, "logs", store="threads")
    assert all_rows("threads") == all_rows("alone")


@pytest.mark.slow
def test_a_cluster_gives_the_local_rows_even_if_a_worker_is_killed(monkeypatch):
    games = [random_game(seed) for seed in range(20)]
    path = write_lines(
        [games[n % 20] | {"id": n % 350} for n in range(400)] + [games[0] | {"deck": []}]
    )
    monkeypatch.setattr(json_records, "PIECE_BYTES", 60_000)
    cgap.ingest_logs(path, "logs", store="local")
    cgap.simulate(["iggi", "flawed"], games=50, dataset="simulated", store="local")

    publish, killed = loading.publish, []
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:

        def publish_and_kill(*arguments):
            if not killed:
                killed.append(next(iter(cluster.workers.values())).pid)
                os.kill(killed[0], signal.SIGKILL)
            publish(*arguments)

        monkeypatch.setattr(loading, "publish", publish_and_kill)
        on_cluster = {"store": "remote", "scheduler": cluster.scheduler_address}
        cgap.ingest_logs(path, "logs", **on_cluster)
        cgap.simulate(["iggi", "flawed"], games=50, dataset="simulated", **on_cluster)
    assert killed
    assert all_rows("remote") == all_rows("local")
