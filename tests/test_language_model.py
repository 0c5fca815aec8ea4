"""The language-model agent against a scripted server on loopback."""

import json
import re
from pathlib import Path

import pytest
from helpers import plays_of, serve, tuples, value

import cgap
from cgap.agents.llm import LanguageModel

KEY = "sk-very-secret"


def completion(text, finish_reason="stop"):
    message = {"role": "assistant", "content": text}
    return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


@pytest.fixture
def endpoint(monkeypatch):
    """Set `script` to a function from the prompt to the reply."""

    class Endpoint:
        script = None

    def respond(_path, _query, body):
        return Endpoint.script(json.loads(body)["messages"][0]["content"])

    with serve(respond) as (address, Endpoint.requests):
        monkeypatch.setenv("OPENAI_BASE_URL", f"{address}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield Endpoint


def test_replies_become_moves_and_are_retried_and_cached(endpoint):
    troubles = [(503, {})]
    reply = "<think>MOVE: discard 1</think>I could move: play 4, but no.\n**Move:** Play 0."
    endpoint.script = lambda _: troubles.pop() if troubles else completion(reply)
    cgap.simulate(["llm:tiny"], games=3, dataset="first")
    n_requests = len(endpoint.requests)
    assert tuples("select distinct actor, slot from plays") == [("llm:tiny", 0)]
    assert n_requests == value("select sum(n_turns) from games") + 1
    cgap.simulate(["llm:tiny"], games=3, dataset="second")
    assert (len(endpoint.requests), plays_of("second")) == (n_requests, plays_of("first"))


@pytest.mark.parametrize(
    "reply",
    [
        completion("I would not play 0 here."),
        completion("MOVE: play 7"),
        completion(None),
        completion("MOVE: play 0", "length"),
    ],
)
def test_an_unusable_reply_is_a_counted_fallback_and_never_a_play(endpoint, reply):
    endpoint.script = lambda _: reply
    assert "fallbacks" in str(cgap.simulate(["llm:tiny"], games=1, dataset="d"))
    assert value("select count(*) from plays") == 0
    assert value("select sum(n_fallbacks) from seats") == value("select n_turns from games")


def test_the_cap_stops_the_run_and_keeps_finished_games(endpoint):
    endpoint.script = lambda _: completion("play 0")
    with pytest.raises(cgap.CgapError, match="cap of 12 requests"):
        cgap.simulate([LanguageModel("tiny", max_requests=12)], games=50, dataset="d")
    assert len(endpoint.requests) == 12
    assert value("select count(*) from games") > 0


def test_the_template_and_reasoning_change_prompt_and_name(endpoint):
    endpoint.script = lambda prompt: completion(f"MOVE: {re.search('play 0', prompt)[0]}")
    Path("mine.txt").write_text("{{ obs.turn }} {{ reasoning }} {{ moves | join(',') }}")
    cgap.simulate(
        [LanguageModel("tiny", template="mine.txt", reasoning=True)], games=1, dataset="d"
    )
    assert json.loads(endpoint.requests[0][2])["messages"][0]["content"].startswith(
        "0 True play 0,"
    )
    assert re.fullmatch(r"llm:tiny\+reasoning\+\w{6}", value("select distinct actor from seats"))


def test_the_key_reaches_no_message_store_or_cache(endpoint):
    endpoint.script = lambda _: (401, {"error": {"message": f"Incorrect key {KEY}"}})
    with pytest.raises(cgap.CgapError, match="401") as raised:
        cgap.simulate(["llm:tiny"], games=1, dataset="d")
    assert KEY not in str(raised.value) + value("select reason from rejects")
    assert not any(
        KEY.encode() in path.read_bytes() for path in Path().rglob("*") if path.is_file()
    )
