"""`cgap build` against a server on loopback."""

import re
import socket
from dataclasses import replace

import pytest
import writers
from helpers import serve, value
from naive import random_game

import cgap
from cgap.analysis.corpora import CORPORA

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


def test_downloads_from_github_are_pinned_to_a_commit():
    urls = [url for corpus in CORPORA.values() for url in corpus.urls if "github" in url]
    assert urls
    assert all(re.search("/[0-9a-f]{40}[/.]", url) for url in urls)
