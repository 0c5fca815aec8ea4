"""The jackknife of sql/macros, on sums that are in no store."""

from functools import cache

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from cgap.base.definitions import install_order, query_text


@cache
def _macros() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config={"threads": 1})
    for macro in install_order("unit_intervals")[:-1]:
        connection.execute(macro.text)
    return connection


def intervals_over_units(
    studies: ArrayLike,
    totals: ArrayLike,
    sizes: ArrayLike,
    other_totals: ArrayLike = 0,
    other_sizes: ArrayLike = 0,
) -> pa.Table:
    """An `estimate`, `ci_low` and `ci_high` for each distinct value of `studies`.

    The arrays are broadcast together, and have an element for each independent unit. The estimate
    is sum(totals) / sum(sizes), minus the same ratio for the other side if one is given.
    """
    columns = np.broadcast_arrays(studies, totals, sizes, other_totals, other_sizes)
    names = ["study", "total", "size", "other_total", "other_size"]
    with _macros().cursor() as connection:
        connection.register("unit_sums", pa.table([c.ravel() for c in columns], names))
        return connection.execute(query_text("unit_intervals")).to_arrow_table()


def p_value(estimate: float, se: float, freedom: float) -> float:
    """Two-sided. It is under 0.05 exactly when the 95% interval excludes 0."""
    from scipy import special

    if se < 1e-12:
        return float(abs(estimate) < 1e-12)
    return float(2 * special.stdtr(freedom, -abs(estimate) / se))
