"""`cgap fetch` against a server on loopback that has hanab.live's quirks."""

from pathlib import Path

import pytest
import writers
from helpers import load, plays_of, rows, run, serve, tuples, value
from naive import random_game

import cgap
from cgap.ingest.remote import hanab_live_site
from cgap.ingest.remote.hanab_live_site import Site

BROKEN, UNLISTED = 249, range(101, 241)
PARAMETERS = {"offset", "limit", "sort", "order", "start", "end"}
FILTERS = {"filter[numPlayers]": lambda _: 2, "filter[variantId]": lambda n: 16 * (n == 100)}


class HanabLive:
    """Games 1 to 350, of which more than a page is counted but not listed."""

    def __init__(self):
        self.banned_after, self.n_requests, self.newest = None, 0, 350
        self.spelt, self.fraction = writers.named, ".547876"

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
            if int(name) > self.newest:
                return 404, b"No such game"
            return 200, self.spelt(self.export(int(name)))
        if (kind, name) == ("variants", ""):
            return 200, {"0": "No Variant", "5": "Duck (5 Suits)", "16": "Rainbow (5 Suits)"}
        everyone = range(min(self.newest, int(query.get("end", self.newest))), 0, -1)
        ids = [n for n in everyone if name.lower() in map(str.lower, self.players(n))]
        if kind != "history" or not ids:
            return 404, b"That player does not exist in the database."
        if query.keys() - PARAMETERS - FILTERS.keys() or int(query["limit"]) > 100:
            return 400, b"Unknown parameter"
        for key in query.keys() & FILTERS.keys():
            ids = [n for n in ids if FILTERS[key](n) == int(query[key])]
        offset = int(query["offset"])
        shown = [n for n in ids[offset:][: int(query["limit"])] if n not in UNLISTED]
        return 200, {"total": len(ids), "offset": offset, "games": list(map(self.listed, shown))}

    def listed(self, game_id):
        finished = f"2023-12-19T{game_id // 60:02}:{game_id % 60:02}:10{self.fraction}Z"
        return {"gameId": game_id, "score": 0, "finishedAt": finished}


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


def test_a_players_games_are_filtered_and_limited(server):
    fetch(server, players="Bob", variant="rainbow (5 suits)", n_players=2)
    assert fetched_ids() == [100]
    fetch(server, players="Bob", variant="0", limit=2)
    assert fetched_ids() == [100, 300, 350]
    with pytest.raises(cgap.CgapError, match="lists no such game"):
        fetch(server, players="Bob", n_players=3)
    with pytest.raises(cgap.CgapError, match="no longer lists all the games of a variant"):
        fetch(server, variant="0")


@pytest.mark.parametrize(("variant", "words"), [("77", "no variant '77'"), ("5", "not supported")])
def test_a_wrong_variant_is_refused_before_any_game_is_fetched(server, variant, words):
    with pytest.raises(cgap.CgapError, match=words):
        fetch(server, players="Cy", variant=variant)
    assert len(server.requests) == 1


def test_a_players_games_come_with_their_times_and_histories(server):
    fetch(server, players=["zoë/k"])
    assert fetched_ids() == [50, 100, 250, 300, 350]
    assert value("select strftime(min(played_at), '%H:%M:%S') from games") == "00:50:10"
    assert value("select count(*) from screened_seats") == 0
    fetch(server, players="zoë/k", histories=True)
    # Two people who only play together have the same pauses, and are no bots for that.
    assert tuples("select count(distinct player), count(*) from histories") == [(2, 10)]
    assert value("select count(*) from screened_seats") == 0
    with pytest.raises(cgap.CgapError, match="does not know"):
        fetch(server, players=["nobody"])


def test_a_history_is_whole_across_an_empty_page_and_while_games_finish(server):
    listed = []
    for game in Site(server.address, pause=0).history("Cy"):
        listed.append(game.game_id)
        server.newest += 1
    assert listed == [n for n in range(350, 0, -1) if n % 50 and n not in UNLISTED]


def test_what_was_fetched_before_the_sites_rewrite_is_not_doubled(server, monkeypatch):
    server.spelt = dict
    fetch(server, players="Bob", limit=2)
    server.spelt, server.fraction = writers.named, ".547"
    monkeypatch.setenv("CGAP_CACHE", "another")
    summary = fetch(server, players="Bob", limit=3)
    assert (summary.already_present, fetched_ids()) == (2, [250, 300, 350])
    assert value("select count(*) from histories") == 5


@pytest.mark.parametrize("reply", [{"total_rows": 0, "rows": []}, b"<html>"])
def test_a_list_in_an_unknown_form_is_named_and_not_kept(server, reply):
    replies = [(200, reply)]
    with serve(lambda *asked: replies.pop() if replies else server(*asked)) as (address, _):
        site = Site(address, pause=0)
        with pytest.raises(cgap.CgapError, match="a form that this version of cgap does not know"):
            list(site.history("Bob"))
        assert len(list(site.history("Bob"))) == 5


def test_a_game_in_an_unknown_form_is_named_and_asked_for_again_a_day_later(server, monkeypatch):
    odd = {
        1: {"actions": [{"type": "move"}]},
        2: {"playerNames": None},
        3: {"options": {"variantName": "Duck (5 Suits)"}},
    }
    server.spelt = lambda game: writers.named(game) | odd.get(game["id"], {})
    summary = fetch(server, 1, 2, 3, 4)
    assert ["does not know" in reject.reason for reject in summary.rejects] == [True, True, False]
    assert (fetched_ids(), len(server.requests)) == ([4], 4)
    server.spelt = writers.named
    monkeypatch.setattr(hanab_live_site, "_LIST_LIFETIME", 0)
    fetch(server, 1, 2, 4)
    assert (fetched_ids(), len(server.requests)) == ([1, 2, 4], 6)
    assert tuples("select source_id from rejects") == [("3",)]


def test_a_fetched_game_links_to_its_replay_only_by_its_number_or_with_names(server, monkeypatch):
    monkeypatch.setattr(hanab_live_site, "SITE", server.address)
    fetch(server, 7)
    game_id, replay = value("select game_id from games"), f"{server.address}/replay/7"
    for game, names, wanted in (
        (7, False, replay),
        (game_id, True, replay),
        (game_id, False, None),
    ):
        path, link = cgap.view_game(game, names=names)
        assert (link, replay in path.read_text(encoding="utf-8")) == (wanted, bool(wanted))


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
