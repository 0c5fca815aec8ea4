"""The numbers on an actor's card, each with the query that gives it."""

from collections.abc import Iterator, Sequence

import duckdb

from cgap.agents.panel import PANEL_NAME, reference_agents, reference_dataset
from cgap.analysis.corpora import EGER_AGENTS
from cgap.analysis.evaluations import WITH_TRAINED, Evaluations
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.page_queries import running_queries
from cgap.analysis.prediction import prediction_query, proxy_dataset, trust_in, with_proxy_query
from cgap.analysis.selection.relations import existing_datasets
from cgap.analysis.shared_gap import judge_gap
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import Row, among, equal_to, quote, rows_of
from cgap.hanabi.game import HUMAN
from cgap.hanabi.numbering import TABLE_SIZES
from cgap.store.lake import Lake
from cgap.store.loading import fallback_note
from cgap.store.scope import scoped

COMPANIES = ("people", "itself", "others")
# A dataset, and an actor in it.
DatasetActor = tuple[str, str]


class EvaluatedActor:
    """An actor in a dataset, and what it is measured against."""

    def __init__(self, dataset: str, actor: str, store: StrPath | None) -> None:
        self.dataset, self.actor = dataset, actor
        with open_for_analysis(store) as connection:
            existing_datasets(connection, [dataset])
            with scoped(connection, [dataset]):
                run = Evaluations(connection).whole(dataset)
                query = "select actor, list(distinct n_players) from counted_seats group by all"
                sizes = dict(connection.execute(query).fetchall())
            met_people = rows_of(connection, query_text("datasets_with_people"), actor)
        if actor not in sizes:
            actors = ", ".join(sorted(sizes)) or "none"
            raise CgapError(f"{actor!r} has no counted game in {dataset}. Its actors: {actors}")
        self.table_sizes: list[int] = sorted(sizes[actor])
        # The partners in an evaluation have played one agent, and not the panel.
        self.panel = run.panel if run and (run.actor == actor or run.is_reference) else None
        # Where its games with human-proxy are, if it has any.
        self.proxy_dataset = proxy_dataset(dataset) if self.panel else dataset
        # Real games say more than a prediction, so an evaluation's card has those too.
        self.people_datasets = [row["dataset"] for row in met_people if self.panel]
        self.trained_dataset = dataset + WITH_TRAINED

    def references(self) -> Iterator[tuple[str, str, int]]:
        """The dataset, name and table size of each reference agent."""
        for size in (size for size in self.table_sizes if size in TABLE_SIZES):
            for member in reference_agents(size):
                yield reference_dataset(PANEL_NAME, member, size), member, size


def card_numbers(subject: EvaluatedActor, store: StrPath | None) -> Row:
    """References are a fixed set: the reference agents, and HanabiData's if that is built."""
    dataset, actor = subject.dataset, subject.actor
    references = [
        (its_dataset, member) for its_dataset, member, _ in subject.references() if member != actor
    ]
    lake = Lake(store_path(store))
    if "hanabidata" in lake.manifest().built:
        references += [("hanabidata", name) for name in (*EGER_AGENTS, HUMAN)]
    queries = _queries(subject, references)
    queries["with_proxy"] = with_proxy_query(subject.proxy_dataset, actor)
    queries["prediction"] = prediction_query(subject.proxy_dataset, actor)
    queries["with_trained"] = _with_trained(subject)
    datasets = [dataset, subject.proxy_dataset, subject.trained_dataset]
    datasets += [*subject.people_datasets, *(its_dataset for its_dataset, _ in references)]
    with open_for_analysis(store) as connection:
        found = _fetch(connection, datasets, queries)
        if any(row["is_own"] for row in found["prediction"]):
            trust = trust_in(connection, lake, subject.proxy_dataset, actor)
        else:
            trust, found["prediction"], found["with_proxy"] = None, [], []
        fallbacks = rows_of(connection, query_text("fallback_shares"), dataset)
    summaries, shared_gap = found.pop("measures"), judge_gap(found["with_trained"])
    if not shared_gap:
        found["with_trained"] = []
    return {
        "actor": actor,
        "dataset": dataset,
        "warnings": [*fallback_warnings(fallbacks), *(trust["warnings"] if trust else ())],
        "shared_gap": shared_gap,
        "trust_in_prediction": trust,
        "panel": subject.panel,
        "reference_panel": PANEL_NAME,
        "n_fallbacks": sum(row["n_fallbacks"] for row in fallbacks if row["actor"] == actor),
        "fallback_notes": [fallback_note(row) for row in fallbacks if row["actor"] == actor],
        "measures": [_without_is_own(row) for row in summaries if row["is_own"]],
        "references": [_without_is_own(row) for row in summaries if not row["is_own"]],
        **found,
        "queries": queries,
    }


def fallback_warnings(shares: list[Row]) -> list[str]:
    return [
        f"{row['share']:.0%} of the moves of {row['actor']} are fallbacks for unusable replies, "
        "so these games say little about it."
        for row in shares
        if row["share"] > 0.5
    ]


def _queries(subject: EvaluatedActor, references: Sequence[DatasetActor]) -> dict[str, str]:
    own = equal_to({"dataset": subject.dataset, "actor": subject.actor})
    with_people = among("dataset", [subject.dataset, *subject.people_datasets])
    own_with = {"people": f"{with_people} and actor = {quote(subject.actor)}"}
    listed = ", ".join(f"({quote(its_dataset)}, {quote(name)})" for its_dataset, name in references)
    is_shown = f"is_own or (dataset, actor) in ({listed})" if references else "is_own"

    def beside_references(view: str, condition: str = "", own: str = own) -> str:
        """References count only where the actor played the same game in the same company."""
        return (
            f"select *, {own} as is_own\nfrom {view}\nwhere {condition}({is_shown})\n"
            "qualify bool_or(is_own) over (partition by n_players, variant, hand_size)"
        )

    return {
        "measures": beside_references("actor_summary"),
        **{
            f"with_{company}": beside_references(
                "actor_by_company", f"company = '{company}' and ", own_with.get(company, own)
            )
            for company in COMPANIES
        },
        "signals": beside_references("actor_signals"),
        "partners": f"from actor_by_partner where {own}",
        "calibration": f"with own as (from counted_plays where {own})\n"
        "from calibration_by('own', grain())",
        "cues": f"from gap_by_cue where {own}",
        "published": "from paper_gaps where actor_kind = 'human'",
    }


def _with_trained(subject: EvaluatedActor) -> str:
    """Its self-play, and its games with the trained agents unless an error stopped those."""
    return (
        "select *, partner = actor as is_own from actor_by_partner\n"
        f"where actor = {quote(subject.actor)} and dataset not in (select dataset from rejects)\n"
        f"and dataset = if(partner = actor, {quote(subject.dataset)}, "
        f"{quote(subject.trained_dataset)})"
    )


def _fetch(
    connection: duckdb.DuckDBPyConnection, datasets: Sequence[str], queries: dict[str, str]
) -> dict[str, list[Row]]:
    with running_queries(connection, sorted(set(datasets)), list(queries.values())) as fetched:
        return {name: fetched[query].result() for name, query in queries.items()}


def _without_is_own(row: Row) -> Row:
    return {name: value for name, value in row.items() if name != "is_own"}
