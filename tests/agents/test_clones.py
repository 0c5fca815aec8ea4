"""Clones: their features, their fitting, their files, and the shipped proxy."""

import json
from copy import copy
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from helpers import load, rows, tuples, value
from naive import random_game
from naive_features import features

import cgap
from cgap.agents import Play
from cgap.agents.clones.clone import PROXY_FILE, Clone, human_proxy
from cgap.agents.clones.decisions import FeatureTracker, Moves, RecordedSeat
from cgap.agents.imitation import fitting, trials
from cgap.agents.match import Match
from cgap.agents.roster import find_player
from cgap.analysis.cloning import SeatsToClone
from cgap.cli import cli
from cgap.hanabi.environment import Environment
from cgap.hanabi.environment.recorded import turns_of
from cgap.store.lake import Lake


def wanderer(seen):
    """An agent that makes every kind of move, and notes what it saw."""

    def act(obs):
        seen.append(obs)
        plays = [Play(slot) for slot in range(len(obs.hand)) if obs.p_loss(slot) < 0.6]
        others = [move for move in obs.legal_moves if not isinstance(move, Play)]
        return obs.rng.choice(plays if plays and obs.lives > 1 else others)

    return find_player(act)


@pytest.mark.parametrize("partners", [["blind"], ["piers"], ["bergh", "outer"], ["piers"] * 4])
def test_features_are_those_of_a_twin_that_sees_only_an_observation(partners):
    team = [*map(find_player, partners), wanderer(seen := [])]
    games = Match(team, 0, "", range(2))()
    found = Moves.of([RecordedSeat(game, len(partners)) for game in games]).decisions.named()
    assert len(found[0]) == len(seen) > 15
    for row in range(len(seen) - 1, 0, -5):
        situation, cards, hints = features(seen[row])
        records = [found[0][row], *found[1][row], *found[2][row]]
        for record, twin in zip(records, [situation, *cards, *hints], strict=True):
            assert set(twin) <= set(record.dtype.names)
            for name in record.dtype.names:
                assert np.allclose(record[name], twin.get(name, 0), atol=1e-6), (row, name)


def test_features_in_play_are_those_of_the_record_whatever_the_hidden_cards():
    (example,) = trials.play("piers", "bergh", [0], seed=1)
    recorded, n_changed = Moves.of([example]).decisions, 0
    numbers, deck = turns_of(example.game).numbers, np.frombuffer(example.game.deck, np.uint8)
    tracker = FeatureTracker(environment := Environment([deck]))
    for turn, number in enumerate(numbers):
        tracker.before_move()
        if turn % 2 == 0:
            assert all(map(np.array_equal, tracker.decisions(), recorded.take([turn // 2])))
            state = environment.states[0]
            hidden = [*state["hands"][0, : state["hand_len"][0]], *range(state["n_drawn"], 50)]
            shuffled, other = deck.copy(), copy(example.game)
            shuffled[hidden] = np.random.default_rng(turn).permutation(deck[hidden])
            # Only a deck that fits the hints gives the same game so far.
            for order in hidden[: state["hand_len"][0]]:
                slot = state["hands"][0].tolist().index(order)
                if not state["copies_of"][shuffled[order]] & state["left_open"][0, slot]:
                    break
            else:
                other.deck = shuffled.tobytes()
                again = Moves.of([RecordedSeat(with_turns(other, turn + 1), 0)]).decisions
                assert all(map(np.array_equal, again.take([-1]), recorded.take([turn // 2])))
                n_changed += 1
        environment.step([number])
        tracker.after_move(np.array([0]), np.array([number]))
    assert n_changed


def with_turns(game, n_turns):
    game.moves = game.moves[: 3 * n_turns]
    return game


@pytest.fixture
def quick(monkeypatch):
    for name, setting in (("_ROUND", 20), ("_MOST_ROUNDS", 3), ("_BATCH", 64)):
        monkeypatch.setattr(fitting, name, setting)
    monkeypatch.setattr(trials, "_GAMES_A_TRIAL", 12)


@pytest.mark.slow
def test_a_clone_learns_an_agent_and_plays_in_its_place(quick):
    cgap.simulate("iggi", games=25, n_players=3, dataset="trio")
    arguments = ["clone", "--dataset", "trio", "--actor", "iggi", "--out", "a b.safetensors"]
    made = json.loads(CliRunner().invoke(cli, [*arguments, "--format", "json"]).stdout)
    assert made["moves_matched"] > 0.5
    assert made["log_loss"] < 0.7 * made["held_out"]["uniform_log_loss"]
    assert (made["held_out"]["unit"], made["tempered_with"]) == ("games", ["iggi"])
    assert made["n_moves"] == value("select sum(n_turns) from games")
    again = cgap.clone(dataset="trio", actor="iggi", out="again.safetensors")
    assert again.path.read_bytes() == Path("a b.safetensors").read_bytes()

    cgap.simulate(made["agent"], games=3, n_players=3, dataset="copies")
    seats = "select distinct actor, actor_kind from seats where dataset = 'copies'"
    assert tuples(seats) == [("clone-a b", "agent")]
    with pytest.raises(cgap.CgapError, match="plays games of 3 players, not 2"):
        cgap.simulate(made["agent"], dataset="pairs")


def test_styles_tell_people_apart_and_the_file_names_nobody(quick, monkeypatch):
    monkeypatch.setattr(fitting, "_ROUND", 50)
    groups = (trials.play(agent, "piers", [1] * 60, seed=0) for agent in ("iggi", "flawed"))
    examples = [
        RecordedSeat(example.game, 1, f"Person {kind}{n % 6}")
        for kind, group in enumerate(groups)
        for n, example in enumerate(group)
    ]
    clone = fitting.fit(examples, fitting.Design(has_memory=False), seed=0)
    seen = Moves.of(examples[60:]).decisions
    styles = (np.full(len(seen.legal), style) for style in range(len(clone.styles)))
    to_play = [np.exp(clone.log_chances(seen, style))[:, 5:10].sum(1).mean() for style in styles]
    assert max(to_play) > 1.5 * min(to_play)
    clone.save(Path("c.safetensors"))
    assert b"Person" not in Path("c.safetensors").read_bytes()
    assert Clone.load(Path("c.safetensors")).digest == clone.digest


@pytest.mark.parametrize(
    ("counts", "largest"), [([5000, 4000, *[30] * 100], 0.05), ([900, 50, 50, 2], 50 / 152)]
)
def test_no_person_dominates_a_fit(counts, largest):
    people = np.repeat(np.arange(len(counts)) + 1, counts)
    by_person = np.bincount(people, fitting.move_weights(people))
    assert by_person.max() / by_person.sum() == pytest.approx(largest, abs=0.001)


def test_what_cannot_be_cloned_is_refused_or_left_out():
    games = [random_game(n, "AB") for n in range(3)] + [random_game(3, "ABC")]
    load([*games, random_game(4, "AB", {"oneLessCard": True})], players="human")
    asked = {"dataset": "test", "actor": "human", "out": "c.safetensors"}
    for change, message in (
        ({}, "2 or 3 players"),
        ({"where": "n_players = 2"}, "too little data"),
        ({"where": "hand_size = 4"}, "left out 1 game with another hand size"),
        ({"where": "false"}, "no standard game"),
        ({"actor": "Ann"}, "Its actors: human"),
        ({"out": "c.json"}, "ends in .safetensors"),
    ):
        with pytest.raises(cgap.CgapError, match=message):
            cgap.clone(**asked | change)
    assert not list(Path().glob("c.*"))
    with cgap.connect() as connection:
        source = SeatsToClone("test", "human", ["n_players = 3"])
        assert [e.seat for e in source.examples(connection, Lake(Path("store")))] == [0, 1, 2]
    Path("cut.safetensors").write_bytes(PROXY_FILE.read_bytes()[:-100])
    for name, message in (("cut", "was not made by"), ("absent", "there is no clone")):
        with pytest.raises(cgap.CgapError, match=message):
            find_player(f"clone:{name}.safetensors")


def test_the_proxy_is_an_agent_with_no_gap_beside_blind():
    cgap.simulate(["human-proxy", "blind"], games=150, dataset="control")
    assert tuples("select distinct actor_kind, setting from seats") == [("agent", "ai-ai")]
    gaps = {row["partner"]: row for row in rows("from actor_by_partner where actor ^@ 'human'")}
    assert gaps["blind"]["ci_low"] < 0 < gaps["blind"]["ci_high"]
    assert gaps["human-proxy"]["ci_low"] > 0


def test_a_clones_game_is_the_same_in_any_batch():
    team = [find_player("piers"), find_player("human-proxy")]
    (alone,), among = Match(team, 0, "", range(4, 5))(), list(Match(team, 0, "", range(9))())
    assert alone.moves == among[4].moves


def test_the_shipped_proxy_has_its_credit_and_its_own_validation():
    proxy = human_proxy()
    assert "CC BY 4.0" in proxy.provenance["credit"]
    assert proxy.provenance["largest_share"] <= fitting.LARGEST_SHARE + 1e-9
    cgap.simulate("simple", games=1, dataset="any")
    made = value("select provenance from proxy_validation where study = 'control'")
    assert made.endswith(proxy.digest), "run make bench-proxy"
