"""How well the posterior, and then its context, predict a lost life (Appendix G)."""

import warnings
from collections.abc import Iterator

import duckdb
import numpy as np
import pandas as pd
from scipy import special
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from cgap.base.definitions import GRAIN, query_text
from cgap.base.sql import Row

# The paper does not list M2's terms. These are the state of the game that a player can see.
CONTEXT = ("n_hints", "lives", "tokens", "deck_left")
_FEWEST_OUTCOMES = 10
_ROC_STEPS = 100


def logistic_models(connection: duckdb.DuckDBPyConnection) -> tuple[list[Row], list[Row]]:
    """The fitted models, and the points of their ROC curves.

    M1 has the posterior alone, M2 adds CONTEXT, and M3 adds the partner or the pair type.
    """
    models, curves = [], []
    for key, cells in connection.execute(query_text("logistic_cells")).df().groupby(list(GRAIN)):
        for name, terms in _designs(cells):
            label = dict(zip(GRAIN, key, strict=True)) | {"model": name}
            summary, curve = _fit(connection, cells, terms)
            models.append(label | summary)
            curves += [label | point for point in curve]
    return models, curves


def _designs(cells: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "M1", cells[["p_loss"]]
    context = cells[["p_loss", *(name for name in CONTEXT if cells[name].nunique() > 1)]]
    yield "M2", context
    if 1 < cells["team"].nunique() <= 20:
        yield "M3", context.join(pd.get_dummies(cells["team"], prefix="team", drop_first=True))


def _fit(
    connection: duckdb.DuckDBPyConnection, cells: pd.DataFrame, terms: pd.DataFrame
) -> tuple[Row, list[Row]]:
    cells = cells.groupby([terms[name] for name in terms])[["n_plays", "n_losses"]].sum()
    n, losses = cells["n_plays"].to_numpy(), cells["n_losses"].to_numpy()
    summary: Row = {"n_plays": int(n.sum())} | dict.fromkeys(("auc", "pseudo_r2", "beta_posterior"))
    if min(losses.sum(), (n - losses).sum()) < _FEWEST_OUTCOMES or terms["p_loss"].nunique() < 2:
        return summary | {"note": "not fitted: too few losses, successes or distinct risks"}, []
    design = np.column_stack([cells.index.to_frame().to_numpy(float), np.ones(len(cells))])
    with warnings.catch_warnings(action="ignore"):  # Separation is told in the note instead.
        fit = GLM(np.column_stack([losses, n - losses]), design, family=Binomial()).fit()

    def log_likelihood(risk: np.ndarray) -> float:
        return float((special.xlogy(losses, risk) + special.xlog1py(n - losses, -risk)).sum())

    risks = pd.DataFrame({"curve": 0, "risk": fit.mu, "n_plays": n, "n_losses": losses})
    connection.register("fitted_risks", risks)
    points = connection.execute("from roc_points('fitted_risks') order by risk desc").df()
    connection.unregister("fitted_risks")
    is_settled = fit.converged and fit.bse[0] < 100
    summary |= {
        "auc": float(points["area"].sum()),
        "pseudo_r2": 1 - log_likelihood(fit.mu) / log_likelihood(losses.sum() / n.sum()),
        "beta_posterior": float(fit.params[0]) if is_settled else None,
        "note": None if is_settled else "no coefficient: the terms separate the outcomes",
    }
    rates = points[["false_positive_rate", "true_positive_rate"]]
    thinned = rates.groupby((rates.sum(axis=1) * _ROC_STEPS / 2).astype(int)).last()
    return summary, [dict.fromkeys(rates, 0.0), *thinned.to_dict("records")]
