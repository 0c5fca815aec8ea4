"""Fit the paper's hierarchical models of convention learning (Appendix S), and keep the result."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from cgap.analysis.opening import open_for_analysis, writing
from cgap.analysis.selection.relations import existing_datasets
from cgap.base.definitions import GRAIN
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.base.sql import Row

# A spread between people cannot be estimated from fewer.
_FEWEST_PEOPLE = 3


def learn(
    dataset: str, *, draws: int = 2000, seed: int = 0, store: StrPath | None = None
) -> list[Row]:
    """Each partner's slope of the gap per game, with people's own intercepts and slopes."""
    with open_for_analysis(store) as connection:
        existing_datasets(connection, [dataset])
        query = "from learning_observations where dataset = ? order by all"
        observations = connection.execute(query, [dataset]).df()
    fits = [
        dict(zip(GRAIN, key, strict=True)) | fit
        for key, games in observations.groupby(list(GRAIN))
        if games["player"].nunique() >= _FEWEST_PEOPLE
        for fit in _fit(games, draws, seed)
    ]
    if not fits:
        raise CgapError(
            f"{dataset} needs {_FEWEST_PEOPLE} people with 10 or more games in a known order"
        )
    with writing(store) as writer:
        writer.replace("learning_fits", dataset, pa.Table.from_pylist(fits).drop_columns("dataset"))
    return fits


def _fit(games: pd.DataFrame, draws: int, seed: int) -> Iterator[Row]:
    try:
        import arviz
        import bambi
    except ImportError as error:
        raise CgapError.needs_extra("cgap learn", "bayes") from error

    # Codes, because a name would become part of a formula's terms.
    codes, partners = pd.factorize(games["partner"], sort=True)
    data = pd.DataFrame(
        {
            "gap": games["gap"].to_numpy(),
            "game": games["game_number"].to_numpy(float),
            "person": pd.Categorical(pd.factorize(games["player"])[0]),
            "partner": pd.Categorical(codes),
        }
    )
    terms = "game * partner" if len(partners) > 1 else "game"
    trace = bambi.Model(f"gap ~ {terms} + (game | person)", data).fit(
        draws=draws,
        tune=draws,
        chains=4,
        random_seed=seed,
        target_accept=0.95,
        inference_method="nutpie",
        progressbar=False,
    )
    posterior: Any = trace.posterior
    for code, partner in enumerate(partners):
        slope = posterior["game"].to_numpy()
        if code:
            slope = (
                slope
                + posterior["game:partner"].to_numpy().reshape(*slope.shape, -1)[..., code - 1]
            )
        low, high = arviz.hdi(slope.ravel(), hdi_prob=0.95)
        yield {
            "partner": partner,
            "n_observations": len(data),
            "n_people": data["person"].nunique(),
            "slope": float(slope.mean()),
            "hdi_low": float(low),
            "hdi_high": float(high),
            "p_positive": float((slope > 0).mean()),
            "slope_sd": float(posterior["game|person_sigma"].mean()),
            "r_hat": float(arviz.rhat(posterior).to_array().max()),
            "n_divergences": int(trace.sample_stats["diverging"].sum()),
        }
