import json
import re
from dataclasses import replace

import duckdb
import snapshots
from helpers import rows, tuples

from cgap.base.definitions import definitions


def test_a_views_sql_changes_only_with_its_version():
    assert snapshots.changed_without_a_new_version() == []
    assert snapshots.versions() == json.loads(snapshots.VERSIONS.read_text()), "run make snapshots"


def test_the_dictionary_is_current():
    assert snapshots.DICTIONARY.read_text(encoding="utf-8") == snapshots.dictionary(), (
        "run make snapshots"
    )


def test_everything_has_a_comment(simulated_store):
    for listing in ("duckdb_tables()", "duckdb_views()", "duckdb_columns()"):
        bare = f"from {listing} where database_name = 'cgap' and coalesce(comment, '') = ''"
        assert rows(bare, simulated_store) == []


def test_every_view_opens_in_plain_duckdb_and_has_the_grain_that_it_states(real_store):
    with duckdb.connect(real_store / "cgap.duckdb", read_only=True) as plain:
        for name, item in definitions().items():
            if item.kind == "view":
                n_rows = len(plain.execute(f"from {name}").to_arrow_table())
                if grain := re.match(r"one row per \(([\w, ]+)\)\.", item.header["grain"]):
                    keys = plain.execute(f"select distinct {grain[1]} from {name}").to_arrow_table()
                    assert len(keys) == n_rows, name


def test_view_versions_lists_each_view_and_macro(simulated_store):
    listed = {name: [*entry] for name, *entry in tuples("from view_versions", simulated_store)}
    assert listed == {
        name: [item.version, item.checksum]
        for name, item in definitions().items()
        if item.kind in ("view", "macro")
    }


def test_a_citation_changes_with_anything_under_its_view(monkeypatch):
    def citations(edited, old, new):
        texts = {name: item.text for name, item in definitions().items()}
        assert old in texts[edited]
        texts[edited] = texts[edited].replace(old, new)
        with monkeypatch.context() as patch:
            for name, text in texts.items():
                patch.setitem(definitions(), name, replace(definitions()[name], text=text))
            return [definitions()[name].citation for name in ("gap_by_setting", "datasets")]

    gap, datasets = citations("t_quantile", "Student's", "Gosset's")
    assert [gap, datasets] == [definitions()[n].citation for n in ("gap_by_setting", "datasets")]
    for edit in (("t_quantile", "1.959964", "2"), ("counted_plays", "plays.is_completed", "true")):
        assert [a == b for a, b in zip(citations(*edit), (gap, datasets), strict=True)] == [0, 1]
