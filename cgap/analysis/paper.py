"""Measure the paper's corpora, for the view `paper_check`."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager

import duckdb
import pyarrow as pa

from cgap.agents.names import TRAINED_AGENTS
from cgap.analysis.corpora import PAPER_DATASETS
from cgap.analysis.estimates import Inference, gaps, move_roles, select_groups
from cgap.base.definitions import query_text
from cgap.base.measures import PLAY
from cgap.base.sql import Row, among, rows_of
from cgap.stats import significance
from cgap.stats.logistic import logistic_models
from cgap.store.scope import scoped, shadowed

_THREE_CORPORA = ("hanab-live", "hanabidata", "rule-agents")

PaperValue = tuple[str, str, str, str, float]


def measure_paper_figures(connection: duckdb.DuckDBPyConnection) -> pa.Table:
    """The rows of `paper_measurements`."""
    with scoped(connection, PAPER_DATASETS), _papers_games_only(connection):
        viewed = connection.execute(query_text("paper_values")).to_arrow_table()
    with scoped(connection, _THREE_CORPORA), _papers_games_only(connection):
        inferred = [dict(zip(viewed.column_names, m, strict=True)) for m in _inferred(connection)]
    return pa.concat_tables([viewed, pa.Table.from_pylist(inferred, viewed.schema)])


def _papers_games_only(connection: duckdb.DuckDBPyConnection) -> AbstractContextManager[None]:
    """Finished ones, as in the paper, and none of cgap's own networks, in whatever dataset.

    Every view takes what counts from these two.
    """
    (store,) = connection.execute("select current_database()").fetchone() or ()
    views = ("counted_seats", "counted_plays")
    retrained = " or ".join(among(column, TRAINED_AGENTS) for column in ("actor", "partner"))
    counts = f"is_completed and not ({retrained})"
    return shadowed(connection, {v: f"from {store}.main.{v} where {counts}" for v in views})


def _inferred(connection: duckdb.DuckDBPyConnection) -> Iterator[PaperValue]:
    """The figures that take resampling or a fitted model, which a view cannot hold."""
    for cluster in ("play", "game", "player"):
        inference = Inference(cluster, "bootstrap")
        roles = move_roles(connection, "headline_plays", PLAY, inference)
        roles["left_out_as"] = "null::text"
        for relation, by in (
            ("headline_plays", ["dataset"]),
            ("(from counted_plays where setting = 'human-ai')", ["dataset", "actor", "partner"]),
        ):
            select_groups(connection, relation, roles, by)
            rows = gaps(connection, PLAY, inference)
            yield from _as_paper_values(f"bootstrap by {inference.unit}", rows, *by[1:])
    yield from _as_paper_values("logistic_models", logistic_models(connection)[0], "model")
    yield from _as_paper_values("omnibus_tests", significance.omnibus_tests(connection), "outcome")
    pairs = significance.pairwise_tests(connection)
    yield from _as_paper_values("pairwise_tests", pairs, "outcome", "subject", "other_subject")
    partners = significance.partner_tests(connection)
    yield from _as_paper_values("partner_tests", partners, "partner", "other_partner")
    people = significance.participant_tests(connection)
    yield from _as_paper_values(
        "participant_tests", people, "partner", "other_partner", "min_games"
    )
    yield from _across_corpora(connection)


def _across_corpora(connection: duckdb.DuckDBPyConnection) -> Iterator[PaperValue]:
    moments = rows_of(connection, query_text("corpus_moments"))
    for outcome in sorted({row["outcome"] for row in moments}):
        corpora = {row["subject"]: row for row in moments if row["outcome"] == outcome}
        for one in corpora:
            tests = [
                significance.two_sample(corpora[one], corpora[other]) | {"dataset": one}
                for other in corpora
                if other > one
            ]
            yield from _as_paper_values(outcome, tests, "other_subject")
        if len(corpora) == len(_THREE_CORPORA) and all(r["variance"] for r in corpora.values()):
            test = significance.omnibus(list(corpora.values()))
            yield from _as_paper_values(outcome, [test | {"dataset": "hanab-live"}])


def _as_paper_values(
    analysis: str, rows: Iterable[Row], *subject_columns: str
) -> Iterator[PaperValue]:
    for row in rows:
        subject = " ".join(str(row[name]) for name in subject_columns)
        for quantity, value in row.items():
            if isinstance(value, int | float):
                yield row["dataset"], analysis, subject, quantity, float(value)
