"""From rules back to moves: the rule that each move of a game fits, and the rows behind rules."""

import duckdb
import numpy as np
import pyarrow as pa

from cgap.analysis.conventions.discovery import discover, searches_of
from cgap.analysis.conventions.evidence import CLAIMS, PLAYABLE, READS, SAYS, facts_about
from cgap.analysis.conventions.sample import QUICK_GAMES, GameSampler, Sample, cards_of
from cgap.analysis.conventions.wording import with_numbers
from cgap.base.definitions import GRAIN, query_text
from cgap.base.sql import Row, rows_of
from cgap.hanabi.conventions.cards import AFTER_HINT, BEFORE_MOVE
from cgap.hanabi.conventions.conditions import Condition, column_of
from cgap.stats.rules import is_open
from cgap.store.lake import Lake


def rules_of_moves(connection: duckdb.DuckDBPyConnection, lake: Lake, game: Row) -> dict[int, str]:
    """By turn, the leading rule of the mover that the move fits. `game` is its row of `games`.

    A hint fits where it does point at a card as claimed, and a play or discard where it takes one.
    The rules are from a small sample of each actor's games.
    """
    sampler = GameSampler(connection, lake, QUICK_GAMES)
    batch = sampler.replayed(
        game["dataset"], pa.chunked_array([[game["fingerprint"]]], pa.uint64())
    )
    fitted: dict[int, str] = {}
    for seated in rows_of(connection, query_text("convention_seats"), game["game_id"]):
        seats = np.array([seated["seats"]])
        hinted, held = cards_of(batch, seats, AFTER_HINT), cards_of(batch, seats, BEFORE_MOVE)
        said = facts_about(hinted)
        groups = sampler.actors(game["dataset"], seated["actor"])
        for group in (g for g in groups if all(g[name] == seated[name] for name in GRAIN)):
            for finding in discover(connection, sampler.sample(group)).findings:
                rule = finding.rule
                if finding.row["side"] == SAYS:
                    rows = said.fitting(rule)
                    turns = hinted["turn"][rows[said.holds(rule.claim, rows) & rule.is_raised]]
                else:
                    is_play = rule.claim == PLAYABLE
                    is_fit = held["is_played" if is_play else "is_discarded"].copy()
                    is_fit &= held["conditions"] & rule.mask == rule.mask
                    is_fit &= is_open(held[f"p_{rule.claim}"]) | (
                        is_open(held["p_critical"]) & (not is_play)
                    )
                    turns = held["turn"][is_fit]
                fitted = dict.fromkeys(turns.tolist(), with_numbers(finding.row)) | fitted
    return fitted


def rows_behind(sample: Sample) -> pa.Table:
    """One row for each card and claim that a rule could be measured on."""
    tables = []
    for search in searches_of(sample, (SAYS, READS)):
        evidence = search.evidence
        for claim in (claim for claim in CLAIMS if claim in evidence.claims):
            rows = np.flatnonzero(is_open(evidence.chance(claim)))
            cards = search.cards[search.places[rows]]
            labels = {"actor": sample.key["actor"], "side": search.side, "claim": claim}
            columns = {
                **{name: pa.repeat(sample.key[name], len(rows)) for name in GRAIN},
                **{name: pa.repeat(label, len(rows)) for name, label in labels.items()},
                "game_id": sample.public_ids[cards["game"]],
                **{name: cards[name].astype("i4") for name in ("turn", "seat", "holder", "slot")},
                "is_held_out": sample.is_held_out[cards["game"]],
                "literal": evidence.chance(claim, rows),
                "is_true": evidence.holds(claim, rows),
                **{column_of(c): cards["conditions"] >> c.value & 1 == 1 for c in Condition},
            }
            tables.append(pa.table(columns))
    return pa.concat_tables(tables)
