"""Put rows in the order of their labels, such as a rating scale's."""

from collections.abc import Mapping, Sequence
from functools import partial

from cgap.base.scales import in_order, scale_order
from cgap.base.sql import Row

Levels = Mapping[str, Sequence[str]]


def levels_of(column: str, levels: Levels) -> Sequence[str]:
    """The order that the user gave for a column, with or without its table's name."""
    given = {name.lower().rpartition(".")[2]: labels for name, labels in levels.items()}
    return given.get(column.lower().rpartition(".")[2].removeprefix("by_"), ())


def in_label_order(rows: list[Row], columns: Sequence[str], levels: Levels) -> list[Row]:
    """Sorted by each column in turn, with missing values last. `levels` has the user's orders."""
    for column in reversed(columns):
        values = [row[column] for row in rows if row[column] is not None]
        own = levels_of(column, levels)
        order = None
        if own or all(isinstance(value, str) for value in values):
            texts = list(map(str, values))
            order = in_order(texts, own) if own else scale_order(texts)
        places = {label: place for place, label in enumerate(order or ())}
        rows = sorted(rows, key=partial(_place, column, places))
    return rows


def _place(column: str, places: Mapping[str, int], row: Row) -> tuple[object, ...]:
    if (value := row[column]) is None:
        return (1,)
    if places:
        return 0, places[str(value)]
    return 0, str(value) if isinstance(value, dict | list) else value
