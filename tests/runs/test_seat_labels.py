"""A forgotten --agent does not store an agent's seats as a person's."""

import pytest
from click.testing import CliRunner
from helpers import load, tuples, write_lines
from naive import random_game

import cgap
from cgap.cli import cli


def games_with(*partners):
    return [random_game(n, ("Ann", partner)) for n, partner in enumerate(partners)]


def test_names_like_an_agents_are_refused_and_nothing_is_stored():
    names = ("Piers", "human-proxy", "llm:big-1.5", "exec:./bot --fast", "policy:Greedy")
    with pytest.raises(cgap.CgapError, match="nothing was stored") as refusal:
        load(games_with("mybot", "Bob", "lab:12", *names), agents=["mybot"])
    listed = [line.split("'")[1] for line in str(refusal.value).splitlines()[1:-1]]
    assert listed == sorted(names)
    assert tuples("from games") == []
    assert load(games_with("mybot", "Bob", "lab:12"), agents=["mybot"]).notes == []


def test_a_person_may_have_such_a_name():
    log = write_lines(games_with("Piers", "site:ab", "site:cd"))
    ingest = ["ingest", str(log), "--dataset=test", "--players=human", "--human=piers"]
    assert CliRunner().invoke(cli, ingest).exit_code != 0
    assert CliRunner().invoke(cli, [*ingest, "--human=site:*"]).exit_code == 0
    assert tuples("select distinct actor_kind from seats") == [("human",)]
    with pytest.raises(cgap.CgapError, match="--human goes with"):
        cgap.ingest_logs(log, "other", players="agent", humans=["Ann"])


def test_an_agent_of_the_store_is_known_whichever_is_loaded_first():
    load(games_with("calm", "Wild"), "pilot", agents=["calm"])
    (note,) = load(games_with("wild"), "second", agents=["wild"]).notes
    assert "'Wild' is an agent here, but is labelled human in pilot" in note
    with pytest.raises(cgap.CgapError, match="'CALM' is an agent in pilot"):
        load(games_with("CALM", "wild"), "third", agents=["wild"])
    with pytest.raises(cgap.CgapError, match="'Wild' is an agent in pilot"):
        load(games_with("calm", "calm", "wild"), "pilot", agents=["calm", "wild"])
    assert load(games_with("calm"), "unlabelled").loaded == 1
