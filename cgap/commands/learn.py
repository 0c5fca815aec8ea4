"""Fit the paper's hierarchical models of convention learning (Appendix S), and keep the result."""

import pyarrow as pa

from cgap.analysis.opening import open_for_analysis, writing
from cgap.analysis.selection.relations import existing_datasets
from cgap.base.definitions import GRAIN
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.base.sql import Row
from cgap.stats.learning import learning_slopes

# A spread between people cannot be estimated from fewer.
_FEWEST_PEOPLE = 3


def learn(
    dataset: str, *, draws: int = 2000, seed: int = 0, store: StrPath | None = None
) -> list[Row]:
    """Estimate how people's gap changes with each further game, for each partner in `dataset`.

    This is the paper's Bayesian model, in which each person has an intercept and a slope of their
    own. It needs cgap[bayes]. The rows are also stored in the table `learning_fits`.
    """
    with open_for_analysis(store) as connection:
        existing_datasets(connection, [dataset])
        query = "from learning_observations where dataset = ? order by all"
        observations = connection.execute(query, [dataset]).df()
    fits = [
        dict(zip(GRAIN, key, strict=True)) | fit
        for key, games in observations.groupby(list(GRAIN))
        if games["player"].nunique() >= _FEWEST_PEOPLE
        for fit in learning_slopes(games, draws, seed)
    ]
    if not fits:
        raise CgapError(
            f"{dataset} needs {_FEWEST_PEOPLE} people with 10 or more games in a known order"
        )
    with writing(store) as writer:
        writer.replace("learning_fits", dataset, pa.Table.from_pylist(fits).drop_columns("dataset"))
    return fits
