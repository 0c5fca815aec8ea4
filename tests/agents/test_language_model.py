"""The language-model agent against a scripted server on loopback."""

import json
import re
import threading
import time
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import blocks, plays_of, serve, tuples, value

import cgap
from cgap.agents.llm import LanguageModel
from cgap.agents.match import Match
from cgap.agents.roster import find_player
from cgap.hanabi.game import PLAY_SLOT, RANK_HINT
from cgap.hanabi.table import moves_of

KEY = "sk-very-secret"


def completion(text, finish_reason="stop"):
    message = {"role": "assistant", "content": text}
    return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def game_with(agent):
    (game,) = Match([find_player(agent), find_player("iggi")], 0, "", range(1))()
    return game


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
    troubles = [(503, {}, {"retry-after": 0})]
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
    game = game_with("llm:tiny")
    own = list(moves_of(game))[::2]
    assert game.fallbacks == [len(own), 0]
    assert PLAY_SLOT not in [kind for kind, *_ in own]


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


def test_a_switch_is_read_as_it_is_typed_or_refused(endpoint, monkeypatch):
    for text, name in (("On", "llm:tiny+reasoning"), ("0", "llm:tiny"), ("", "llm:tiny")):
        monkeypatch.setenv("CGAP_LLM_REASONING", text)
        assert LanguageModel("tiny").name == name
    monkeypatch.setenv("CGAP_LLM_REASONING", "high")
    with pytest.raises(cgap.CgapError, match="CGAP_LLM_REASONING must be 1 or 0, not 'high'"):
        LanguageModel("tiny")


def test_the_key_reaches_no_message_store_or_cache(endpoint):
    endpoint.script = lambda _: (401, {"error": {"message": f"Incorrect key {KEY}"}})
    with pytest.raises(cgap.CgapError, match="401") as raised:
        cgap.simulate(["llm:tiny"], games=1, dataset="d")
    assert KEY not in str(raised.value) + value("select reason from rejects")
    assert not any(
        KEY.encode() in path.read_bytes() for path in Path().rglob("*") if path.is_file()
    )


def moves_offered(body):
    schema = json.loads(body)["response_format"]["json_schema"]["schema"]
    return schema["properties"]["move"]["enum"]


@pytest.mark.parametrize(
    ("outage", "message"),
    [
        ((200, {"error": {"code": "overloaded"}}), "an error from its endpoint: code overloaded"),
        ((200, {"choices": []}), "no choices"),
        ((200, b"<html>Log in</html>", {"content-type": "text/html"}), "an HTML page"),
        (
            (400, {"error": {"param": "temperature", "code": "unsupported_value"}}),
            r"\(400\).*parameter temperature, code unsupported_value",
        ),
    ],
)
def test_an_outage_stops_the_run_and_is_not_cached(endpoint, outage, message):
    endpoint.script = lambda _: outage
    assert re.search(message, game_with("llm:tiny").reason)
    endpoint.script = lambda _: completion("play 0")
    assert game_with("llm:tiny").fallbacks == [0, 0]


def test_a_cut_off_reply_is_asked_for_again(endpoint):
    endpoint.script = lambda _: completion("MOVE: play 0", "length")
    assert game_with("llm:tiny").fallbacks[0] > 10
    endpoint.script = lambda _: completion("play 0")
    assert game_with("llm:tiny").fallbacks == [0, 0]


@pytest.mark.parametrize(
    "content",
    [
        "MOVE: Play slot 0",
        "play slot 0.",
        '{"reasoning": "My move: play 1? No.", "move": "play 0"}',
        [{"type": "thinking", "thinking": "play 1"}, {"type": "text", "text": "MOVE: play 0"}],
    ],
)
def test_each_way_to_say_a_move_is_read(endpoint, content):
    endpoint.script = lambda _: completion(content)
    assert next(moves_of(game_with("llm:tiny"))) == (PLAY_SLOT, 0, 0)


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the agent sleeps between its tries."""
    clock = SimpleNamespace(time=time.time, sleep=(waits := []).append)
    monkeypatch.setattr("cgap.agents.endpoint.time", clock)
    return waits


def test_retry_after_is_obeyed_however_long(endpoint, waits, capfd):
    in_an_hour = formatdate(time.time() + 3600, usegmt=True)
    troubles = [(429, {}, {"retry-after": asked}) for asked in ("soon", in_an_hour, 900, 1)]
    endpoint.script = lambda _: troubles.pop() if troubles else completion("play 0")
    assert game_with(LanguageModel("tiny")).fallbacks == [0, 0]
    assert waits == [1, 900, pytest.approx(3600, abs=60), 4]
    assert capfd.readouterr().err.count("asks for a wait of") == 2


@pytest.mark.parametrize(
    ("message", "n_refused"), [("loc: ('body', 'response_format', 'type')", 1), ("oops", 5)]
)
def test_a_schema_that_is_refused_with_status_500_is_left_out(
    endpoint, waits, capfd, message, n_refused
):
    def script(_):
        has_schema = b"response_format" in endpoint.requests[-1][2]
        return (500, {"error": {"message": message}}) if has_schema else completion("play 0")

    endpoint.script = script
    assert game_with(LanguageModel("tiny")).fallbacks == [0, 0]
    assert sum(b"response_format" in body for *_, body in endpoint.requests) == n_refused
    assert capfd.readouterr().err.count("refuses a schema") == 1


def test_a_passing_status_500_does_not_cost_the_schema(endpoint, waits, capfd):
    troubles = [(500, {"error": {"message": "oops"}})] * 2
    endpoint.script = lambda _: troubles.pop() if troubles else completion("play 0")
    game_with(LanguageModel("tiny"))
    assert all(b"response_format" in body for *_, body in endpoint.requests)
    assert "refuses a schema" not in capfd.readouterr().err


@pytest.mark.parametrize(
    "quoted", [KEY, f"'Bearer%20{KEY}',", "sk-ve*****cret.", "...cret", KEY[:9]]
)
def test_the_servers_message_is_shown_without_the_key(endpoint, quoted):
    said = "The maximum context length is 512 tokens... See"
    endpoint.script = lambda _: (400, {"error": {"message": f"{said} {quoted}"}})
    assert game_with(LanguageModel("tiny")).reason.endswith(f"from its endpoint: {said} [key]")


def test_the_manuals_options_reach_the_server(endpoint):
    endpoint.script = lambda _: completion("play 0")
    exec(blocks("reference/language-models.md", "python")[0], names := {})
    game_with(names["agent"])
    request = json.loads(endpoint.requests[0][2])
    assert (request["temperature"], request["top_k"], "max_requests" in request) == (0.7, 40, False)


def test_replies_are_constrained_to_the_legal_moves_where_the_server_allows(endpoint):
    endpoint.script = lambda _: completion(
        json.dumps({"move": moves_offered(endpoint.requests[-1][2])[-1]})
    )
    (game,) = Match(
        [find_player(name) for name in ("llm:tiny", "flawed", "flawed")], 0, "", range(1)
    )()
    assert (game.fallbacks, next(moves_of(game))[:2]) == ([0, 0, 0], (RANK_HINT, 2))
    assert "discard 0" not in moves_offered(endpoint.requests[0][2])

    endpoint.requests.clear()
    endpoint.script = lambda _: (
        (400, {}) if b"response_format" in endpoint.requests[-1][2] else completion("play 0")
    )
    assert game_with("llm:plain").fallbacks == [0, 0]
    assert sum(b"response_format" in body for *_, body in endpoint.requests) == 1


def test_games_run_at_once_up_to_the_limit(endpoint):
    meeting, waiting, counts = threading.Barrier(3), [], []

    def script(prompt):
        waiting.append(prompt)
        counts.append(len(waiting))
        if len(counts) <= 3:
            meeting.wait(timeout=20)
        waiting.pop()
        return completion("play 0")

    endpoint.script = script
    games = Match([find_player(LanguageModel("tiny", concurrency=3))] * 2, 0, "", range(7))()
    assert ([game.fallbacks for game in games], max(counts)) == ([[0, 0]] * 7, 3)


@pytest.mark.slow
def test_a_run_of_fallbacks_says_so_first(endpoint):
    endpoint.script = lambda _: completion("I love Hanabi")
    summary = cgap.simulate("llm:tiny", games=1, dataset="d")
    assert str(summary).startswith("100% of the moves of llm:tiny are fallbacks")
    assert value("select count(*) from plays") == 0
    assert value("select sum(n_fallbacks) from seats") == value("select n_turns from games")
    with pytest.raises(cgap.CgapError, match=r"^100% of the moves.*\n.*cap of 0"):
        cgap.simulate(LanguageModel("tiny", max_requests=0), games=2, dataset="e")
