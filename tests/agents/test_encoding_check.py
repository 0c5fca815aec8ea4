"""A VectorPolicy that was given the wrong encoding."""

from pathlib import Path

import numpy as np
import pytest
from helpers import plays_of

import cgap
from cgap.agents import VectorPolicy
from cgap.agents.encoding_check import better_encoding
from cgap.agents.roster import find_player, started_players

POLICIES = """
import numpy as np
from cgap.agents import VectorPolicy

def made_for(encoding):
    '''It hints at random and plays what looks safe. It takes a `legal` of any width.'''
    def act(obs, legal):
        stacks = obs[:, 167:192].reshape(-1, 5, 5)
        playable = np.concatenate([1 - stacks.sum(2, keepdims=True), stacks[:, :, :4]], axis=2)
        known, suit, rank = np.split(obs[:, 308:483].reshape(-1, 5, 35), [25, 30], axis=2)
        if encoding == "either":
            # Only what hints have named, which the two encodings give alike.
            suit, rank = (told + (told.sum(2, keepdims=True) == 0) for told in (suit, rank))
            known = (suit[:, :, :, None] * rank[:, :, None]).reshape(-1, 5, 25)
        good = np.einsum("gsc,gc->gs", known, playable.reshape(-1, 25))
        whole = 1 if encoding == "jaxmarl" else (known == 1).sum(2)
        wish = np.random.random((len(obs), 20)) + np.repeat([0, 0, 1, 1], 5)
        wish[:, 5:10] = np.where(good > 0.999 * whole, 9, -1)
        return np.where(legal[:, :20], wish, -9).argmax(axis=1)
    return act

wrong = VectorPolicy(made_for("jaxmarl"), "net")
"""
exec(POLICIES, made := {})
made_for = made["made_for"]


def better(policy, seed=11, n_players=2):
    found = better_encoding(find_player(policy), n_players, seed)
    return found and found.better


@pytest.mark.parametrize("declared", ["hle", "jaxmarl"])
@pytest.mark.parametrize("trained_on", ["hle", "jaxmarl", "either"])
def test_only_a_wrong_encoding_is_named(trained_on, declared):
    def takes_one_shape(obs, legal):
        assert legal.shape[1] == 20 + (declared == "jaxmarl")
        return made_for(trained_on)(obs, legal)

    wanted = None if trained_on in (declared, "either") else trained_on
    assert better(VectorPolicy(takes_one_shape, encoding=declared)) == wanted


@pytest.mark.slow
def test_luck_is_not_taken_for_a_better_encoding():
    rng = np.random.default_rng(5)

    def with_its_own_generator(obs, legal):
        np.random.seed(rng.integers(2**32))
        return made_for("either")(obs, legal)

    assert not any(better(VectorPolicy(with_its_own_generator), seed) for seed in range(4))


def test_a_policy_that_fails_in_the_other_encoding_and_other_agents_are_left_alone():
    def needs_bits(obs, legal):
        assert np.isin(obs, (0, 1)).all()
        return legal.argmax(axis=1)

    assert better(VectorPolicy(needs_bits), n_players=3) is None
    assert better(lambda obs: pytest.fail("it has no encoding")) is None


@pytest.mark.slow
def test_a_child_process_that_dies_in_the_trial_is_no_error():
    Path("mine.py").write_text(POLICIES + "import os\nnet = VectorPolicy(lambda *_: os._exit(1))")
    with started_players(["mine.py:net"]) as (player,):
        assert better_encoding(player, 2, 0) is None


@pytest.mark.slow
def test_an_evaluation_says_so_first_and_plays_the_same_games(monkeypatch):
    monkeypatch.setattr("cgap.runs.evaluation.PANEL_DECKS", 3)
    monkeypatch.setattr("cgap.reports.card._figures", lambda numbers: [])
    Path("mine.py").write_text(POLICIES)
    found = cgap.evaluate("mine.py:wrong", games=4)
    first = repr(found).splitlines()[0]
    assert first.startswith("Its encoding is probably wrong")
    assert 'set encoding="jaxmarl"' in first
    assert repr(found).count(first) == 1
    assert found.numbers["warnings"][0] == found.notes[0] == first
    assert '"notice">Its encoding is probably wrong' in found.card_path.read_text()

    monkeypatch.setattr("cgap.commands.evaluate.better_encoding", lambda *_: None)
    assert "encoding" not in repr(cgap.evaluate("mine.py:wrong", games=4))
    for ending in ("", "-with-trained", "-with-proxy"):
        assert plays_of(f"eval-net{ending}") == plays_of(f"eval-net-2{ending}") != []
