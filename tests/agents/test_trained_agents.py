"""The trained networks: their inputs, their play, their files, and where they can sit."""

from collections import Counter
from itertools import product
from pathlib import Path

import naive
import numpy as np
import pytest
import safetensors.numpy
from helpers import ROOT, load, plays_of, rows, tuples, value

import cgap
from cgap.agents.match import Match
from cgap.agents.names import TRAINED_AGENTS
from cgap.agents.roster import find_player
from cgap.agents.schedule import Schedule
from cgap.agents.trained.chances import write_each
from cgap.agents.trained.network import Network
from cgap.analysis.evaluations import Evaluations
from cgap.base.paths import store_path
from cgap.hanabi.environment import Environment
from cgap.hanabi.numbering import SORTED_DECK
from cgap.runs import evaluation, simulation

WEIGHTS = ROOT / "cgap/agents/trained/weights"
# Score, gap and gap on cards with one hint, as recorded when the networks were trained.
REFERENCE = {
    "offbelief-1": (21.44, 0.9, 3.5),
    "offbelief-1b": (21.39, 0.8, 3.3),
    "offbelief-2": (23.29, 10.2, 19.3),
    "offbelief-3": (23.84, 14.2, 23.5),
    "offbelief-4": (24.02, 16.4, 26.2),
    "offbelief-5": (24.07, 18.2, 28.4),
    "selfplay-a": (23.71, 27.2, 25.7),
    "selfplay-b": (23.74, 29.2, 27.2),
    "selfplay-c": (23.81, 29.9, 26.2),
}


def naive_chances(table):
    """The 45 chances, as docs/reference/trained-agents.md words them."""
    cards = list(product(range(5), range(1, 6)))
    played = Counter((suit, rank) for suit, rank in cards if rank <= table.stacks[suit])
    kept = Counter(table.deck) - Counter(table.discards)
    public = kept - played
    playable = [(suit, rank) for suit, rank in cards if rank == table.stacks[suit] + 1]
    useless = [
        (suit, rank)
        for suit, rank in cards
        if played[suit, rank] or any(not kept[suit, lower] for lower in range(1, rank))
    ]
    critical = [card for card in cards if card not in useless and public[card] == 1]
    own, other = table.hands[table.seat], table.hands[1 - table.seat]
    unseen = public - Counter(table.deck[order] for order in other)
    hands = (
        [{card: unseen[card] for card in table.allowed[order]} for order in own],
        [{card: public[card] for card in table.allowed[order]} for order in other],
        [{table.deck[order]: 1} for order in other],
    )
    return [
        sum(weights.get(card, 0) for card in kind) / sum(weights.values()) if weights else 0
        for hand in hands
        for weights in [*hand, None][:5]
        for kind in (playable, useless, critical)
    ]


def decks(n_games, seed):
    return np.random.default_rng(seed).permuted(np.tile(SORTED_DECK, (n_games, 1)), axis=1)


def test_the_chances_are_the_twins():
    environment, rng = Environment(decks(20, 1)), np.random.default_rng(1)
    tables = [naive.Watcher(deck, 2) for deck in environment.decks.tolist()]
    ever_set, n_short = np.zeros(704, bool), 0
    while len(environment.live):
        live = [tables[game] for game in environment.live]
        inputs = np.zeros((len(live), 704), np.float32)
        write_each(inputs, environment.states, environment.live)
        np.testing.assert_allclose(inputs[:, 658:703], list(map(naive_chances, live)), atol=1e-6)
        ever_set |= inputs.any(axis=0)
        n_short += sum(len(table.hands[1 - table.seat]) < 5 for table in live)
        # Few plays, so that games last, and lose ranks through discards.
        weights = environment.legal_moves() * np.repeat([1, 0.04, 1], [5, 5, 10])
        numbers = [rng.choice(20, p=row / row.sum()) for row in weights]
        environment.step(np.array(numbers))
        for table, number in zip(live, numbers, strict=True):
            table.apply(table.numbered()[number])
    assert np.flatnonzero(ever_set).tolist() == list(range(658, 703))
    assert n_short > 5


def test_a_game_is_what_the_documented_format_gives():
    player = find_player("offbelief-3")
    tensors = safetensors.numpy.load_file(WEIGHTS / "offbelief-3.safetensors")
    layers = [
        (
            tensors[f"{k}.weight"] * tensors[f"{k}.scale"].astype(float)[:, None],
            tensors[f"{k}.bias"],
        )
        for k in range(3)
    ]
    for game in Match([player, player], 0, "", range(2))():
        table, environment = naive.Watcher(game.deck, 2), Environment([list(game.deck)])
        while not table.is_over:
            values = np.array([*table.vector(table.seat), *naive_chances(table), 0], float)
            for k, (weights, biases) in enumerate(layers):
                values = weights @ (values.clip(0) if k else values) + biases
            number = max(np.flatnonzero(table.legal_mask()), key=values.__getitem__)
            table.apply(table.numbered()[number])
            environment.step(np.array([number]))
        assert list(environment.moves()) == [game.moves]


@pytest.mark.slow
def test_each_agent_has_its_reference_values():
    assert tuple(REFERENCE) == TRAINED_AGENTS
    teams = [[player, player] for player in map(find_player, REFERENCE)]
    simulation.simulate(store_path(), "all", Schedule(teams, 300, seed=7))
    found = rows(
        """with one_hint as (from plays where n_hints = 1)
        select actor, mean_score, (score_ci_high - score_ci_low) / 4 as score_se,
            whole.gap, whole.gap_se, part.gap as part, part.gap_se as part_se
        from (select actor, columns('score') from cross_play)
        join gap_by('plays', ['actor']) as whole using (actor)
        join gap_by('one_hint', ['actor']) as part using (actor)"""
    )
    assert len(found) == len(REFERENCE)
    for row in found:
        score, gap, part = REFERENCE[row["actor"]]
        assert row["mean_score"] == pytest.approx(score, abs=3.5 * row["score_se"]), row
        assert row["gap"] == pytest.approx(gap / 100, abs=3.5 * row["gap_se"]), row
        assert row["part"] == pytest.approx(part / 100, abs=3.5 * row["part_se"]), row


def test_a_game_does_not_depend_on_its_batch():
    team = list(map(find_player, ("offbelief-5", "selfplay-a")))

    def moves(*batches):
        return [game.moves for numbers in batches for game in Match(team, 3, "", numbers)()]

    assert moves(range(60)) == moves(range(1), range(1, 2), range(2, 9), range(9, 60))


def save(**changes):
    tensors = safetensors.numpy.load_file(WEIGHTS / "offbelief-1.safetensors") | changes
    kept = {name: values for name, values in tensors.items() if values is not None}
    safetensors.numpy.save_file(kept, "mine.safetensors")
    return "network:mine.safetensors"


def test_a_tie_in_single_precision_is_settled_in_double():
    last = np.zeros((20, 512), np.int8)
    last[7] = 1
    tiny = np.full(20, 1e-12, np.float32)
    save(**{"2.weight": last, "2.scale": tiny, "2.bias": np.ones(20, np.float32)})
    network = Network(Path("mine.safetensors"), "mine")
    assert network.best_moves(np.ones((1, 704), np.float32), np.ones((1, 20), bool)) == [7]


def test_a_file_plays_as_the_built_in_agent_does():
    cgap.simulate(save(), games=3, dataset="file")
    cgap.simulate("OffBelief-1", games=3, dataset="name")
    assert plays_of("file") == plays_of("name")
    assert tuples("select distinct actor from plays order by 1") == [
        ("network-mine",),
        ("offbelief-1",),
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"1.scale": None}, "mine.safetensors is not a network in the format"),
        ({"0.weight": np.zeros((512, 658), np.int8)}, "is not a network in the format"),
        ({"2.bias": np.zeros(21, np.float32)}, "is not a network in the format"),
        ({"2.bias": np.full(20, np.nan, np.float32)}, "has weights that are not finite"),
    ],
)
def test_a_file_with_other_tensors_is_refused(changes, message):
    with pytest.raises(cgap.CgapError, match=message):
        find_player(save(**changes))


def test_a_missing_or_damaged_file_is_refused():
    with pytest.raises(cgap.CgapError, match=r"there is no network at mine\.safetensors"):
        find_player("network:mine.safetensors")
    whole = (WEIGHTS / "offbelief-1.safetensors").read_bytes()
    for content in (b"", b"some text", whole[:-100]):
        Path("mine.safetensors").write_bytes(content)
        with pytest.raises(cgap.CgapError, match="is not a network"):
            find_player("network:mine.safetensors")


def test_another_table_size_is_refused():
    with pytest.raises(cgap.CgapError, match="selfplay-a plays games of 2 players, not 3"):
        cgap.simulate(["piers", "selfplay-a"], n_players=3, dataset="three")


@pytest.mark.slow
def test_they_play_alike_here_beside_a_users_process_and_in_workers():
    code = "def act(obs):\n    return obs.legal_moves[-1]\nact.name = 'mine'"
    Path("bot.py").write_text(code)
    exec(code, objects := {})
    networks = ["offbelief-2", save()]
    cgap.simulate([objects["act"], *networks], games=2, dataset="here")
    cgap.simulate(["bot.py:act", *networks], games=2, dataset="child")
    assert plays_of("here") == plays_of("child")
    cgap.simulate(networks, games=2, dataset="alone")
    cgap.simulate(networks, games=2, dataset="workers", workers=2)
    assert plays_of("alone") == plays_of("workers") != []


def test_any_evaluation_of_a_trained_agent_stands_for_it(monkeypatch):
    monkeypatch.setattr("cgap.runs.evaluation.PANEL_DECKS", 3)
    for name, partner in (("selfplay-b", "iggi"), ("selfplay-b", "blind"), ("piers", "iggi")):
        settings = evaluation.EvaluationSettings(2, partners=[find_player(partner)])
        evaluation.play_panel(store_path(), find_player(name), settings)
    with cgap.connect() as connection:
        runs = Evaluations(connection).latest(["selfplay-b", "piers"])
    assert [run.dataset for run in runs] == ["eval-selfplay-b", "eval-piers"]


def test_a_person_cannot_have_their_names_by_mistake():
    for name in ("OffBelief-4", "network:5"):
        with pytest.raises(cgap.CgapError, match=f"nothing was stored:\n  '{name}'"):
            load([naive.random_game(0, ("Ann", name))], players="human")
    assert value("select count(*) from games") == 0


def test_the_weights_are_small_and_all_in_use():
    assert sorted(path.stem for path in WEIGHTS.iterdir()) == sorted(TRAINED_AGENTS)
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 7e6
