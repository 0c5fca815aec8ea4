"""The posteriors as DuckDB functions. The same two functions fill the stored columns."""

from typing import Any

import duckdb
import duckdb.func


def p_life_loss(unseen: Any, playable: Any, hand: Any, slot: Any) -> Any:
    """The chance that playing `slot` fails, given the hints on the whole hand."""
    return _loss_chances(unseen, playable, hand, slot, is_joint=True)


def p_life_loss_per_card(unseen: Any, playable: Any, hand: Any, slot: Any) -> Any:
    """The chance that playing `slot` fails, given the hints on that card alone."""
    return _loss_chances(unseen, playable, hand, slot, is_joint=False)


def _loss_chances(*columns: Any, is_joint: bool) -> Any:
    # Imported here, so that a query that calls no UDF does not wait for numba.
    import numpy as np
    import pyarrow as pa

    from cgap.hanabi.kernels.posterior import loss_chances

    unseen, playable, hand, slot = (
        column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
        for column in columns
    )

    def numbers(column: pa.Array, for_null: int) -> np.ndarray:
        return np.array(column.fill_null(for_null), dtype=np.int64)

    # A NULL becomes a mask that fits no deal, or a slot in no hand, and so gives NULL.
    is_null = np.asarray(playable.is_null()) | np.asarray(hand.is_null())
    slots = np.where(is_null, -1, numbers(slot, -1))
    chances = loss_chances(
        numbers(unseen, 0),
        numbers(playable, 0),
        numbers(hand.values, 0),
        numbers(hand.offsets, 0),
        slots,
        is_joint,
    )
    return pa.array(chances, mask=np.isnan(chances))


def register(connection: duckdb.DuckDBPyConnection) -> None:
    mask = duckdb.sqltype("BIGINT")
    for function in (p_life_loss, p_life_loss_per_card):
        connection.create_function(
            function.__name__,
            function,
            [mask, mask, duckdb.list_type(mask), mask],
            duckdb.sqltype("DOUBLE"),
            type=duckdb.func.ARROW,
            null_handling=duckdb.func.SPECIAL,
        )
