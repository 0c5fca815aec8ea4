"""The paper's hierarchical model of how the gap changes from game to game (Appendix S)."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from cgap.base.errors import CgapError
from cgap.base.sql import Row


def learning_slopes(games: pd.DataFrame, draws: int, seed: int) -> Iterator[Row]:
    """A row for each partner. `games` are rows of the view `learning_observations`."""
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
