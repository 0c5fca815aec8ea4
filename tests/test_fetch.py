"""`cgap fetch` against a server on loopback that has hanab.live's quirks."""

import json
from pathlib import Path

import pytest
import writers
from helpers import load, plays_of, rows, run, serve, tuples, value
from naive import random_game

import cgap
from cgap.ingest.remote import hanab_live_site
from cgap.ingest.remote.hanab_live_site import Site

BROKEN, UNLISTED = 249, range(101, 201)


class HanabLive:
    """Games 1 to 250. The older a game, the better the score that lists sort by."""

    def __init__(self):
        self.banned_after, self.n_requests = None, 0

    def players(self, game_id):
        return ["Zoë/K", "Bob"] if game_id % 50 == 0 else ["Cy", "Di"]

    def export(self, game_id):
        return random_game(game_id, self.players(game_id), slips=0.5)

    def __call__(self, path, query, _body):
        self.n_requests += 1
        if self.banned_after is not None and self.n_requests > self.banned_after:
            return 400, "Your IP address has been banned."
        kind, _, name = path.removeprefix("/api/v1").lstrip("/").partition("/")
        if kind == "export":
            if int(name) == BROKEN:
                return 500, b"Internal Server Error"
            return (
                (200, self.export(int(name))) if int(name) <= 250 else (404, b"Error: no such game")
            )
        if kind == "variants":
            names = {"0": "No Variant", "5": "Duck (5 Suits)"}
            return 200, self.page(list(range(1, 251)), query) if name else names
        ids = [n for n in range(250, 0, -1) if name.lower() in map(str.lower, self.players(n))]
        if not ids:
            return 404, b"Error: That player does not exist in the database."
        if kind == "history":
            return 200, self.page(ids, query)
        ids = [n for n in ids if int(query.get("start", 0)) <= n <= int(query.get("end", 10**9))]
        reply = json.dumps([self.full(n) for n in ids]).encode()
        return 200, reply[:500] if len(ids) > 100 else reply

    def page(self, ids, query):
        size = int(query.get("size", 10)) if int(query.get("size", 10)) <= 100 else 10
        if "col[0]" in query:
            ids = sorted(ids, reverse=query["col[0]"] == "1")
        shown = [n for n in ids[int(query.get("page", 0)) * size :][:size] if n not in UNLISTED]
        return {"total_rows": len(ids), "rows": [{"id": n, "score": 0} for n in shown] or None}

    def full(self, game_id):
        finished = f"2023-12-19T{game_id // 60:02}:{game_id % 60:02}:10.5{game_id}Z"
        options = {"numPlayers": 2, "variantID": 0, "startingPlayer": 0}
        return {"id": game_id, "score": 0, "datetimeFinished": finished, "options": options}


@pytest.fixture
def server():
    with serve(site := HanabLive()) as (site.address, site.requests):
        yield site


def fetch(server, *ids, **options):
    return cgap.fetch(ids, site=Site(server.address, pause=0), **options)


def fetched_ids():
    return [n for (n,) in tuples("select source_id::int from games order by 1")]


def test_games_by_id_load_once_and_lasting_errors_are_rejects(server):
    summary = fetch(server, 1, BROKEN, 999, 2)
    assert (fetched_ids(), [reject.source_id for reject in summary.rejects]) == (
        [1, 2],
        ["249", "999"],
    )
    assert len(server.requests) == 7
    assert fetch(server, 1, 2).already_present == 2
    assert len(server.requests) == 7
    assert value("select distinct setting from games") == "human-human"


def test_a_passing_500_is_retried():
    troubles = [(500, b"Internal Server Error")] * 3
    with serve(lambda *_: troubles.pop() if troubles else (200, random_game(1))) as (address, _):
        assert cgap.fetch([1], site=Site(address, pause=0)).loaded == 1


def test_a_variants_sample_is_its_newest_games_across_an_empty_page(server):
    fetch(server, variant="no variant", limit=53)
    assert fetched_ids() == [98, 99, 100, *range(201, 249), 250]


@pytest.mark.parametrize(("variant", "words"), [("77", "no variant '77'"), ("5", "not supported")])
def test_a_wrong_variant_is_refused_before_any_game_is_fetched(server, variant, words):
    with pytest.raises(cgap.CgapError, match=words):
        fetch(server, variant=variant)
    assert len(server.requests) == 1


def test_a_players_games_come_with_their_times_and_histories(server):
    fetch(server, players=["zoë/k"])
    assert fetched_ids() == [50, 100, 150, 200, 250]
    assert value("select strftime(min(played_at), '%H:%M:%S') from games") == "00:50:10"
    assert value("select count(*) from screened_seats") == 0
    fetch(server, players="zoë/k", histories=True)
    # Two people who only play together have the same pauses, and are no bots for that.
    assert tuples("select count(distinct player), count(*) from histories") == [(2, 10)]
    assert value("select count(*) from screened_seats") == 0
    with pytest.raises(cgap.CgapError, match="does not know"):
        fetch(server, players=["nobody"])


def test_a_history_that_is_cut_off_is_split(server):
    listed = Site(server.address, pause=0).history("Cy")
    assert [game.id for game in listed] == [n for n in range(250, 0, -1) if n % 50]


def test_an_interrupted_fetch_goes_on_where_it_stopped(server):
    server.banned_after = 3
    with pytest.raises(cgap.CgapError, match="banned"):
        fetch(server, *range(1, 7))
    server.banned_after = None
    assert fetch(server, *range(1, 7)).loaded == 6
    assert len(server.requests) == 7


def test_requests_are_a_second_apart(server, monkeypatch):
    clock = type("Clock", (), {"now": 0.0})
    clock.time = clock.monotonic = lambda: clock.now
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(hanab_live_site, "time", clock)
    cgap.fetch([1, 2, 3, 4], site=Site(server.address))
    assert clock.now == 3


def test_the_command_takes_another_server(server):
    assert "1 loaded" in run("fetch", "7", "--server", server.address).stdout


@pytest.mark.slow
def test_the_papers_games_replace_its_records_with_exactly_its_plays(server, monkeypatch):
    server.players = lambda game_id: ["Ann", "Screened" if game_id == 3 else "Bob"]
    load([server.export(n) for n in (1, 2, 3, 4, BROKEN)], store="authors")
    plays = rows(writers.PUBLISHED_PLAYS, "authors")
    wrong = next(play for play in plays if play["source_id"] == "4" and 0 < play["p_loss"] < 1)
    wrong["p_loss"] *= 0.999
    writers.save(writers.published(plays), Path("mirror/hanab-live"))
    monkeypatch.setenv("CGAP_MIRROR", "mirror")
    cgap.build(["hanab-live"])
    counted = (
        "select game_id, turn, player, round(p_loss, 6), is_loss from counted_plays order by all"
    )
    before = tuples(counted)

    summary = str(cgap.fetch_paper(site=Site(server.address, pause=0)))
    assert "replaced 3 of 5" in summary
    assert f"game 4, turn {wrong['turn']} keeps its published records: p_loss" in summary
    assert tuples("select source_id from games where is_replayed order by 1") == [
        ("1",),
        ("2",),
        ("3",),
    ]
    assert tuples(counted) == before
    assert len(plays_of("hanab-live")) > len(before)
    cgap.build(["hanab-live"])
    assert tuples(counted) == before
