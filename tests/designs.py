"""Simulated studies whose truth is known, and how often cgap's default interval holds it."""

import duckdb
import numpy as np
import pandas as pd
from scipy import stats

from cgap.base.definitions import install_order

TRUE_GAP = 0.15
# Standard deviations of the gap, about those of HanabiData.
BETWEEN_PEOPLE, BETWEEN_DECKS, OF_A_PLAY = 0.06, 0.05, 0.45


def intervals(games, cluster="null"):
    """`games` has study, side, person, other (-1 for none), deck, total and size."""
    games = games.assign(game_id=np.arange(len(games)))
    with duckdb.connect() as connection:
        connection.register("played", games)
        connection.execute("create table games (game_id bigint, team_id bigint, deck_id bigint)")
        connection.execute("create table seats (team_id bigint, actor_kind text, alias text)")
        team = "if(person < 0, null, least(person, other) + 1 + 100000 * greatest(person, other))"
        connection.execute(f"insert into games select game_id, {team}, deck from played")
        connection.execute(
            f"insert into seats select distinct {team}, 'human', nullif(who, -1) "
            "from played, unnest([person, other]) as seated (who)"
        )
        for item in install_order("ratio_of"):
            if item.kind == "macro":
                connection.execute(item.text)
        return connection.execute(
            f"from ratio_of('played', ['study'], total, size, sign := side, cluster := {cluster}) "
            "order by group_key"
        ).df()


def share_holding(found, truth):
    return float(((found["ci_low"] <= truth) & (truth <= found["ci_high"])).mean())


def play(n_studies, rng, person=-1, other=-1, deck=None, side=1, effect=0, group=0):
    """One design, run many times. Each argument has one value for each game, or one for all.

    People, decks and groups (such as training seeds) have gaps of their own in each study.
    """
    person, other, side, group = np.broadcast_arrays(
        person, other, side, group, 0 if deck is None else deck
    )[:4]
    deck = np.arange(person.shape[-1]) if deck is None else deck
    shape = (n_studies, person.shape[-1])
    labels = {"person": person, "other": other, "deck": deck, "group": group, "side": side}
    labels = {name: np.broadcast_to(label, shape) for name, label in labels.items()}

    def own_gaps(spread, *names):
        drawn = rng.normal(0, spread, (n_studies, max(labels[n].max() for n in names) + 2))
        drawn[:, -1] = 0
        return sum(np.take_along_axis(drawn, labels[name], 1) for name in names)

    gap = TRUE_GAP + effect * (labels["side"] > 0) + own_gaps(BETWEEN_DECKS, "deck")
    gap = gap + own_gaps(BETWEEN_PEOPLE, "person", "other")
    gap = gap + own_gaps(BETWEEN_PEOPLE * group.any(), "group")
    size = rng.integers(3, 14, shape)
    total = size * gap + np.sqrt(size) * rng.normal(0, OF_A_PLAY, shape)
    columns = labels | {"study": np.indices(shape)[0], "total": total, "size": size}
    return pd.DataFrame({name: column.ravel() for name, column in columns.items()})


def arms(labels):
    return np.where(labels % 2, 1, -1)


def people(n, rng):
    return share_holding(intervals(play(n, rng, np.arange(24).repeat(8))), TRUE_GAP)


def people_on_the_same_decks(n, rng):
    games = play(n, rng, np.arange(24).repeat(8), deck=np.tile(np.arange(8), 24))
    return share_holding(intervals(games), TRUE_GAP)


def fixed_pairs(n, rng):
    pair = np.arange(24).repeat(8)
    return 1 - share_holding(intervals(play(n, rng, 2 * pair, 2 * pair + 1, side=arms(pair))), 0)


def people_who_mix(n, rng):
    """Two arms of 12 people, who play with anyone in their own arm."""
    arm = np.arange(192) % 2
    first = rng.integers(12, size=(n, 192))
    second = (first + rng.integers(1, 12, (n, 192))) % 12
    games = play(n, rng, 12 * arm + first, 12 * arm + second, side=arms(arm))
    return 1 - share_holding(intervals(games), 0)


def shared_decks(n, rng):
    return share_holding(intervals(play(n, rng, deck=np.arange(30).repeat(21))), TRUE_GAP)


def both_conditions(n, rng):
    """The power of the default, and of a paired t test on each person's two gaps."""
    games = play(n, rng, np.arange(24).repeat(8), side=arms(np.arange(192)), effect=0.06)
    sums = games.groupby(["study", "person", "side"])[["total", "size"]].sum()
    gaps = (sums["total"] / sums["size"]).to_numpy().reshape(n, 24, 2)
    paired = stats.ttest_rel(gaps[..., 0], gaps[..., 1], axis=1).pvalue < 0.05
    return 1 - share_holding(intervals(games), 0), float(paired.mean())


def training_seeds(n, rng):
    seed = np.arange(10).repeat(30)
    games = play(n, rng, deck=np.tile(np.arange(30), 10), side=arms(seed), group=seed)
    return share_holding(intervals(games, '"group"'), 0)


def resampled(real, n, rng, n_people=None):
    """Studies of people drawn from `real`, a frame of games, each given to an arm at random.

    A person drawn twice is two people, on decks of their own.
    """
    games_of = list(real.groupby("player").indices.values())
    drawn = rng.integers(len(games_of), size=n * (n_people := n_people or len(games_of)))
    seat = np.arange(len(drawn)).repeat([len(games_of[person]) for person in drawn])
    games = real.iloc[np.concatenate([games_of[person] for person in drawn])]
    return games[["total", "size"]].assign(
        study=seat // n_people,
        person=seat % n_people,
        other=-1,
        deck=np.arange(len(seat)),
        side=rng.choice([1, -1], len(drawn))[seat],
    )
