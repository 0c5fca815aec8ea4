"""Let agents play each other, into the store."""

from cgap.agents.roster import one_or_many, started_players, with_distinct_names
from cgap.agents.schedule import Schedule, teams_of
from cgap.base.paths import StrPath, store_path
from cgap.derive.labels import check_dataset_name
from cgap.runs import simulation
from cgap.store.loading import Summary


def simulate(
    agents: object,
    *,
    games: int = 100,
    seed: int = 0,
    n_players: int = 2,
    dataset: str,
    store: StrPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Summary:
    """Play `games` games for every ordered pair of `agents`, each agent with itself included.

    With three or more players, one agent takes each seat in turn, and copies of its partner fill
    the others. An agent is a built-in name, a text such as "file.py:object" or "exec:COMMAND", or a
    Python object. If one fails, the finished games are stored and CgapError is raised.
    """
    check_dataset_name(dataset)
    with started_players(one_or_many(agents)) as given:
        players = with_distinct_names(given)
        schedule = Schedule(teams_of(players, players, n_players), games, seed)
        pool = schedule.workers(workers, scheduler)
        return simulation.simulate(store_path(store), dataset, schedule, pool)
