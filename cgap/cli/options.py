"""Options and printing that commands share."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click

from cgap.base.errors import CgapError
from cgap.base.measures import PLAY, Measure
from cgap.base.output import FORMAT_OF_SUFFIX, FORMATS, replacing, terminal_text, write_rows

Command = TypeVar("Command", bound=Callable[..., Any])


def _choose_store(context: click.Context, _option: click.Parameter, folder: str | None) -> None:
    # The option works before or after the command's name, and every function reads the variable.
    if folder:
        os.environ["CGAP_STORE"] = context.meta["store"] = folder


store_option = click.option(
    "--store",
    metavar="DIR",
    expose_value=False,
    callback=_choose_store,
    help="The folder that holds your data.  [default: $CGAP_STORE, else ./cgap-store]",
)
where_option = click.option(
    "--where",
    metavar="SQL",
    multiple=True,
    help="Use only the moves that meet this SQL condition. May be repeated.",
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0),
    default=0,
    show_default=True,
    help="The random seed. The same seed gives the same result.",
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(1),
    help="The number of processes.  [default: chosen from the job's size]",
)
datasets_option = click.option(
    "--dataset",
    "datasets",
    metavar="NAME",
    multiple=True,
    help="Use only this dataset. May be repeated.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."
)
table_or_json_option = click.option(
    "--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True
)
added_columns_option = click.option(
    "--on",
    metavar="OURS=THEIRS",
    multiple=True,
    help="Say which of cgap's columns a column of an added table holds, as in player=participant.",
)


def dataset_option(description: str) -> Callable[[Command], Command]:
    return click.option("--dataset", metavar="NAME", required=True, help=description)


def count_option(name: str, default: int, description: str) -> Callable[[Command], Command]:
    return click.option(
        name, type=click.IntRange(1), default=default, show_default=True, help=description
    )


def out_option(description: str) -> Callable[[Command], Command]:
    return click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help=description)


def chart_option(description: str, default: str | None = None) -> Callable[[Command], Command]:
    def checked(_context: object, _option: object, chart: Path | None) -> Path | None:
        if chart and chart.suffix.lower() not in (".svg", ".pdf", ".png"):
            raise click.UsageError(f"--chart ends in .svg, .pdf or .png; {chart.name} does not")
        return chart

    file = click.Path(dir_okay=False, path_type=Path)
    return click.option(
        "--chart", type=file, default=default, show_default=True, callback=checked, help=description
    )


def comma_list(
    _context: click.Context, _option: click.Parameter, given: Sequence[str]
) -> list[str]:
    return [item.strip() for value in given for item in value.split(",") if item.strip()]


def join_options(command: Command) -> Command:
    matched = click.option(
        "--on",
        metavar="COL[=THEIRS],...",
        multiple=True,
        callback=comma_list,
        help="The columns that --join matches on: cgap's name, and the table's if it differs.",
    )
    joined = click.option(
        "--join",
        metavar="TABLE,...",
        multiple=True,
        callback=comma_list,
        help="Join these tables from `cgap add`, so that other options can use their columns.",
    )
    return joined(matched(command))


def _only_one(_context: click.Context, option: click.Parameter, given: Sequence[str]) -> str | None:
    if len(set(given)) > 1:
        raise click.BadParameter(f"give it once, not as {' and '.join(given)}")
    return given[0] if given else None


def column_option(name: str, description: str) -> Callable[[Command], Command]:
    return click.option(name, metavar="COL", multiple=True, callback=_only_one, help=description)


person_option = column_option(
    "--person", "The column that identifies each person, if the names in the logs do not."
)
cluster_option = column_option(
    "--cluster",
    "What intervals treat as independent: the values of a column, or each play, game or deck.  "
    "[default: people, else decks, else games]",
)
pool_option = click.option(
    "--pool",
    is_flag=True,
    help="Combine datasets, table sizes, variants, settings and kinds of actor, which are "
    "otherwise analysed separately.",
)
study_option = click.option(
    "--study",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Take the dataset, joined tables, person column and exclusions from this study file.",
)


def selection_options(command: Command) -> Command:
    """The options that choose moves and say who is who."""
    return where_option(join_options(person_option(study_option(command))))


def estimate_options(*measures: Measure) -> Callable[[Command], Command]:
    """What `gap` and `compare` share."""
    shared = (
        where_option,
        click.option(
            "--measure",
            type=click.Choice([measure.name for measure in measures]),
            default=PLAY.name,
            show_default=True,
            help="; ".join(f"{measure.name}: the {measure.title}" for measure in measures) + ".",
        ),
        join_options,
        person_option,
        study_option,
        datasets_option,
        pool_option,
        cluster_option,
        click.option(
            "--method",
            type=click.Choice(["jackknife", "bootstrap"]),
            default="jackknife",
            show_default=True,
            help="How intervals are computed.",
        ),
        seed_option,
    )
    return lambda command: reduce(lambda inner, option: option(inner), reversed(shared), command)


def output_options(command: Command) -> Command:
    out = out_option("Write the rows to this file instead of printing them.")
    form = click.option(
        "--format",
        "form",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="[default: from the suffix of --out, else table]",
    )
    return form(out(command))


def decision_options(command: Command) -> Command:
    for name, metavar, description in (
        ("--outcome", "COL", "With --table: the column that is 1 or true for a failure."),
        ("--predicted", "COL", "With --table: the column of predicted failure probabilities."),
        ("--table", "NAME", "Measure an added table of any decisions, instead of Hanabi moves."),
    ):
        command = click.option(name, metavar=metavar, help=description)(command)
    return command


def decisions_from(table: str | None, predicted: str | None, outcome: str | None) -> Any:
    from cgap.analysis.selection.decisions import Decisions

    if table and predicted and outcome:
        return Decisions(table, predicted, outcome)
    if table or predicted or outcome:
        raise click.UsageError("--table, --predicted and --outcome go together")
    return None


def wants_data(form: str | None, out: Path | None) -> bool:
    """Whether the rows go to a file or a program, so that no prose may be mixed in."""
    return bool(out) or form not in (None, "table")


def show(columns: Sequence[str], rows: Iterable[Any], form: str | None, out: Path | None) -> None:
    if out is None:
        write_rows(columns, rows, form or "table", sys.stdout)
        return
    if not form and out.suffix.lower() in (".parquet", ".xlsx", ".tsv", ".jsonl"):
        raise click.UsageError(f"--out writes {', '.join(FORMATS)}; for Parquet use `cgap export`")
    with replacing(out) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        write_rows(columns, rows, form or FORMAT_OF_SUFFIX.get(out.suffix.lower(), "table"), stream)


def show_dicts(rows: Sequence[dict[str, Any]], form: str | None, out: Path | None) -> None:
    show(list(rows[0]) if rows else [], [list(row.values()) for row in rows], form, out)


def say(message: object) -> None:
    click.echo("\n".join(map(terminal_text, str(message).splitlines())))


def finish_load(summary: Any) -> None:
    say(summary)
    if not summary.loaded + summary.already_present:
        raise CgapError("no game could be loaded")
