"""`cgap build` against a server on loopback."""

import hashlib
import re
import socket
from dataclasses import replace
from pathlib import Path

import pytest
import writers
from helpers import load, rows, serve, value
from naive import random_game

import cgap
from cgap.analysis.corpora import CORPORA, SHA256

FILES = {name: text.encode() for name, text in writers.jaxmarl(random_game(0)).items()}


@pytest.fixture
def point_at(monkeypatch):
    def point(address):
        urls = tuple(f"{address}/{name}" for name in FILES)
        monkeypatch.setitem(CORPORA, "jaxmarl", replace(CORPORA["jaxmarl"], urls=urls))

    return point


def test_a_download_follows_redirects_is_retried_and_is_cached(point_at):
    troubles = [(503, b""), (200, FILES["decks.json"][:9], {"content-length": 999})]

    def respond(path, *_):
        if not path.startswith("/moved"):
            return 302, b"", {"location": f"/moved{path}"}
        return troubles.pop() if troubles else (200, FILES[path.removeprefix("/moved/")])

    with serve(respond) as (address, requests):
        point_at(address)
        assert "1 loaded" in str(cgap.build(["jaxmarl"]))
        n_requests = len(requests)
        assert "1 loaded" in str(cgap.build(["jaxmarl"], store="second", offline=True))
        assert len(requests) == n_requests == 10
    assert value("select setting from games") == "ai-ai"


@pytest.mark.parametrize("reply", [(404, b""), (200, b"<p>Log in", {"content-type": "text/html"})])
def test_a_corpus_with_a_missing_file_is_not_loaded_in_part(point_at, reply):
    with serve(lambda path, *_: reply if "scores" in path else (200, FILES[path[1:]])) as (
        address,
        _,
    ):
        point_at(address)
        assert list(cgap.build(["jaxmarl"]).missing) == ["jaxmarl"]


def test_an_unreachable_corpus_is_named_with_its_command_and_the_rest_loads(point_at):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        point_at(f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        summary = cgap.build(["jaxmarl", "ladder"])
    assert "Add it later with `cgap build jaxmarl`" in str(summary)
    assert value("select distinct dataset from games") == "ladder"


def test_a_file_that_fails_its_checksum_is_neither_loaded_nor_kept(point_at, monkeypatch):
    served = FILES | {"scores.txt": b"0,1\n"}
    with serve(lambda path, *_: (200, served[path[1:]])) as (address, _):
        point_at(address)
        digest = hashlib.sha256(FILES["scores.txt"]).hexdigest()
        monkeypatch.setitem(SHA256, f"{address}/scores.txt", digest)
        assert "SHA-256" in cgap.build(["jaxmarl"]).missing["jaxmarl"]
        assert not list(Path("cache").rglob("*scores.txt*"))
        served |= FILES
        assert "1 loaded" in str(cgap.build(["jaxmarl"]))
        next(Path("cache").rglob("scores.txt")).write_text("0,1\n")
        assert "intact" in cgap.build(["jaxmarl"], store="second", offline=True).missing["jaxmarl"]
        assert "1 loaded" in str(cgap.build(["jaxmarl"], store="second"))


def test_the_checksums_are_those_of_the_real_files(corpora):
    files = (corpora / "jaxmarl" / url.rpartition("/")[2] for url in SHA256)
    assert [hashlib.sha256(file.read_bytes()).hexdigest() for file in files] == [*SHA256.values()]
    assert tuple(SHA256) == CORPORA["jaxmarl"].urls


@pytest.mark.slow
def test_flagged_partners_are_left_out_and_other_counts_than_the_papers_are_said(monkeypatch):
    load([random_game(0, ["Ann", "Flagged"]), random_game(1)], store="authors")
    plays = rows(writers.PUBLISHED_PLAYS, "authors")
    writers.save(writers.published(plays), Path("mirror/hanab-live"))
    monkeypatch.setenv("CGAP_MIRROR", "mirror")
    n_plays = sum(play["player"] != "Flagged" for play in plays)
    said = f"give 2 games and {n_plays} plays, but the paper has 425 and 9,017"
    assert said in str(cgap.build(["hanab-live"]))
    assert value("select count(*) from plays") == n_plays < len(plays)
    fitting = replace(CORPORA["hanab-live"], paper_counts=(2, n_plays))
    monkeypatch.setitem(CORPORA, "hanab-live", fitting)
    assert "but the paper" not in str(cgap.build(["hanab-live"]))


def test_downloads_from_github_are_pinned_to_a_commit():
    urls = [url for corpus in CORPORA.values() for url in corpus.urls if "github" in url]
    assert urls
    assert all(re.search("/[0-9a-f]{40}[/.]", url) for url in urls)
