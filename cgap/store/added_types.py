"""Give an added table's columns their types back, since Parquet knows fewer than Arrow does."""

import duckdb
import pyarrow as pa

from cgap.base.sql import identifier

_AS_MICROSECONDS = {"s": "* 1000000", "ms": "* 1000", "us": "", "ns": "// 1000"}


def typed_columns(schema: pa.Schema) -> str:
    """The SQL select list that reads a Parquet file's columns as DuckDB would read this schema."""
    with duckdb.connect() as connection:
        connection.register("given", schema.empty_table())
        described = connection.execute("create table t as from given; describe t").fetchall()
    return ", ".join(
        f"{_with_durations(f'#{place}', field.type)}::{kind} as {identifier(name)}"
        for place, (field, (name, kind, *_)) in enumerate(zip(schema, described, strict=True), 1)
    )


def _with_durations(value: str, kind: pa.DataType, depth: int = 0) -> str:
    """SQL for a value whose durations, at any depth, DuckDB reads from Parquet as integers."""
    if pa.types.is_duration(kind):
        return f"to_microseconds({value} {_AS_MICROSECONDS[kind.unit]})"
    if pa.types.is_struct(kind):
        packed = (
            f"{identifier(field.name)} := "
            + _with_durations(f"struct_extract_at({value}, {place})", field.type, depth)
            for place, field in enumerate(kind, 1)
        )
        converted = f"if({value} is null, null, struct_pack({', '.join(packed)}))"
    elif pa.types.is_nested(kind):
        is_map, item = pa.types.is_map(kind), f"item_{depth}"
        items = f"map_entries({value})" if is_map else value
        inner = _with_durations(item, kind.field(0).type, depth + 1)
        converted = f"list_transform({items}, lambda {item}: {inner})"
        converted = f"map_from_entries({converted})" if is_map else converted
    else:
        return value
    return converted if "to_microseconds(" in converted else value
