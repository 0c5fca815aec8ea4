"""The code that the user named is the code that plays."""

import importlib
import json
import os
import sys
import threading
from pathlib import Path

import psutil
import pytest
from helpers import run, tuples, value
from naive_agents import Twin

import cgap
from cgap.agents import Play
from cgap.agents.match import Match
from cgap.agents.roster import find_player
from cgap.cli import cli
from cgap.hanabi.table import moves_of

BOT = """
import config
from cgap.agents import Play

def act(obs):
    from parts import late
    return Play((config.SLOT + late.SLOT) // 2)
"""


def write_bot(folder, slot):
    Path(folder, "parts").mkdir(parents=True, exist_ok=True)
    for module in ("config.py", "parts/late.py"):
        Path(folder, module).write_text(f"SLOT = {slot}")
        # An edit that neither size nor time gives away.
        os.utime(Path(folder, module), (1e9, 1e9))
    Path(folder, "bot.py").write_text(f"{BOT}\nact.name = {Path(folder).name or 'bot'!r}")


def self_play(agent, n_games=1):
    return list(Match([find_player(agent)] * 2, 0, "", range(n_games))())


def slots_of(agent):
    return {slot for _, slot, _ in moves_of(self_play(agent)[0])}


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.slow
def test_agents_in_two_folders_each_import_their_own_modules(workers, monkeypatch):
    for folder, slot in (("old", 0), ("new", 3), (".", 4)):
        write_bot(folder, slot)
    monkeypatch.syspath_prepend(Path.cwd())
    cgap.simulate(["old/bot.py:act", "new/bot.py:act"], games=3, dataset="d", workers=workers)
    assert tuples("select distinct actor, slot from plays order by 2") == [("old", 0), ("new", 3)]


@pytest.mark.slow
def test_an_edit_counts_at_once_and_the_callers_modules_stay_its_own(monkeypatch):
    write_bot(".", 1)
    monkeypatch.syspath_prepend(Path.cwd())
    config, path = importlib.import_module("config"), list(sys.path)
    assert slots_of("bot.py:act") == slots_of("bot:act") == {1}
    write_bot(".", 2)
    assert slots_of("bot.py:act") == slots_of("bot:act") == {2}
    assert (sys.modules.pop("config"), config.SLOT, sys.path) == (config, 1, path)


class Counting:
    def __init__(self):
        self.reset()

    def reset(self):
        self.n_moves = 0

    def act(self, obs):
        self.n_moves += 1
        return Play(self.n_moves % 5)


class Reused(Counting):
    def new_game(self):
        self.reset()
        return self


def test_each_seat_of_each_game_has_its_own_copy_of_an_instance():
    used = Counting()
    used.n_moves = 3
    for agent in (used, used.act, Reused()):
        for game in self_play(agent, 3):
            slots = [slot for _, slot, _ in moves_of(game)]
            assert slots == [(turn // 2 + 1) % 5 for turn in range(len(slots))]
    used.lock = threading.Lock()
    assert "Give its class, or a method `new_game()`" in self_play(used)[0].reason


@pytest.mark.slow
def test_an_agent_that_has_changed_is_not_pooled_with_its_earlier_games():
    write_bot(".", 1)
    cgap.simulate("bot.py:act", games=3, dataset="d")
    Path("bot.py").write_text(f"# Other text, and the same agent.\n{Path('bot.py').read_text()}")
    assert cgap.simulate("bot.py:act", games=3, seed=1, dataset="d").loaded == 3
    write_bot(".", 2)
    with pytest.raises(cgap.CgapError, match="bot does not play as it did in its games in d"):
        cgap.simulate("bot.py:act", games=3, seed=2, dataset="d")
    assert tuples("select count(distinct game_id), max(slot) from plays") == [(6, 1)]


def test_a_change_that_the_replay_misses_is_refused_when_it_shows(monkeypatch):
    first, second = Twin("flawed"), Twin("simple")
    second.name = first.name
    cgap.simulate(first, games=2, dataset="d")
    monkeypatch.setattr("cgap.runs.agent_identity.IdentityCheck._replay", lambda *_: None)
    with pytest.raises(cgap.CgapError, match="Nothing was stored"):
        cgap.simulate(second, games=2, dataset="d")
    assert value("select count(*) from games") == 2


@pytest.mark.parametrize(
    "script", ["import sys; sys.exit()", "import cgap; cgap.simulate('bot.py:act', dataset='d')"]
)
def test_a_file_that_runs_as_a_script_is_told_of_the_main_guard(script):
    Path("bot.py").write_text(script)
    with pytest.raises(cgap.CgapError, match="if __name__"):
        cgap.simulate("bot.py:act", dataset="d")


NOISY = """
import os
from pathlib import Path
from cgap.agents import Play

os.chdir(Path(__file__).parent)
print("loading")

def act(obs):
    print("thinking")
    os.write(1, b"native")
    return Play(int(Path("weights").read_text()))
"""


@pytest.mark.slow
def test_an_agent_keeps_its_directory_and_its_output_to_itself(monkeypatch, capfd):
    monkeypatch.setattr("cgap.commands.evaluate.render_card", lambda *_: "")
    monkeypatch.setattr("cgap.runs.evaluation.PANEL_DECKS", 1)
    monkeypatch.delenv("CGAP_STORE")
    Path("far").mkdir()
    Path("far/bot.py").write_text(NOISY)
    Path("far/weights").write_text("2")
    cli(["evaluate", "far/bot.py:act", "--games", "1", "--format", "json"], standalone_mode=False)
    out, err = capfd.readouterr()
    assert json.loads(out)["actor"] == "bot:act"
    assert "thinking" in err
    assert tuples("select distinct slot from plays where actor = 'bot:act'") == [(2,)]
    assert {path.name for path in Path("far").iterdir()} == {"bot.py", "weights"}


FAILING = """
import os, signal, time
from cgap.agents import Play

n_games = 0

def act(obs):
    global n_games
    n_games += obs.turn == 0
    if n_games == 3 and obs.turn == 2:
        {}
    return obs.legal_moves[-1]
"""


@pytest.mark.parametrize(
    ("failure", "reason"),
    [
        ("os.abort()", r"crashed \(Abort"),
        ("os._exit(3)", "exited with status 3"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "was killed .* memory runs out"),
        ("bytearray(1 << 60)", r"ran out of memory \(.*bot.py, line 11"),
        ("time.sleep(600)", "gave no answer for 2 seconds"),
    ],
)
@pytest.mark.slow
def test_an_agent_that_dies_or_hangs_is_named_and_its_games_are_kept(failure, reason, monkeypatch):
    if "sleep" in failure:
        monkeypatch.setenv("CGAP_MOVE_TIMEOUT", "2")
    Path("bot.py").write_text(FAILING.format(failure))
    with pytest.raises(cgap.CgapError, match=f"/0/2, turn 2: the agent bot:act {reason}"):
        cgap.simulate("bot.py:act", games=5, dataset="d")
    assert value("select count(*) from games") == 2
    assert not any("bot.py:act" in child.cmdline() for child in psutil.Process().children())


def test_a_crash_beside_another_users_agent_is_named_too():
    Path("bot.py").write_text(FAILING.format("os.abort()"))
    team = [find_player("bot.py:act"), find_player(Twin("iggi"))]
    *games, reject = Match(team, 0, "", range(5))()
    assert (len(games), reject.turn, reject.source_id[-2:]) == (2, 2, "/2")
    assert reject.reason.startswith("the agent bot:act crashed")


WATCHFUL = """
import random
from cgap.agents import Fallback

class Bot:
    name, seen = "bot", 0

    def observe(self, obs):
        self.seen += obs.tokens

    def act(self, obs):
        move = obs.legal_moves[(self.seen + random.randrange(9)) % len(obs.legal_moves)]
        return Fallback(obs.legal_moves[-1]) if obs.turn < 6 else move
"""


@pytest.mark.parametrize("partner", ["piers", Twin("simple")], ids=["built-in", "object"])
def test_an_agent_plays_the_same_games_in_its_own_process_as_in_memory(partner):
    Path("bot.py").write_text(WATCHFUL)
    exec(WATCHFUL, names := {})
    apart, within = (
        list(Match([*map(find_player, (partner, agent, partner))], 0, "", range(6))())
        for agent in ("bot.py:Bot", names["Bot"])
    )
    assert apart == within
    assert apart[0].fallbacks == [0, 2, 0]


def test_others_write_to_the_store_while_an_agent_plays():
    def act(obs):
        if not Path("done").exists():
            Path("done").touch()
            Path("notes.csv").write_text("x,y\n1,2\n")
            assert "waiting" not in run("add", "notes.csv", "--as", "notes", timeout=60).stderr
        return obs.legal_moves[0]

    assert cgap.simulate(act, games=2, dataset="d").loaded == 2
    assert tuples("select count(*), max(y) from games, added.notes") == [(2, 2)]
    assert cgap.check() == []


def test_another_agent_that_took_the_name_meanwhile_is_noticed():
    def act(obs):
        if not Path("done").exists():
            Path("done").touch()
            cgap.simulate(rival, games=2, seed=1, dataset="d")
        return obs.legal_moves[0]

    (rival := Twin("simple")).name = "act"
    with pytest.raises(cgap.CgapError, match="act does not play as it did"):
        cgap.simulate(act, games=2, dataset="d")
