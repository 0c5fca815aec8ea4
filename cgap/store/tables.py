"""The tables that hold datasets' rows, as the headers in sql/tables declare them."""

import re
from functools import cache

from cgap.base.definitions import definitions

# Where a table's rows come from: games, shards of its own, or a computation on whole datasets.
REPLAYED, STORED, COMPUTED = "replayed", "stored", "computed"


@cache
def dataset_tables(*origins: str) -> list[str]:
    """Those with any of these origins, or all. Each has a column `dataset`."""
    wanted = origins or (REPLAYED, STORED, COMPUTED)
    tables = (item for item in definitions().values() if item.kind == "table")
    return [table.name for table in tables if table.header.get("rows") in wanted]


@cache
def column_types(table: str) -> dict[str, str]:
    return dict(re.findall(r"^    (\w+) ([^,\s]+)", definitions()[table].text, re.MULTILINE))


@cache
def never_null(table: str) -> list[str]:
    return re.findall(r"^    (\w+) \S+ not null", definitions()[table].text, re.MULTILINE)
