"""A store that the second release wrote: its rows stay as they are, and it knows its exports."""

import json
import shutil

import fixed_rows
import pytest
from fixed_rows import MEASURED, ROWS, changed_without_a_new_version
from helpers import value

import cgap


@pytest.fixture(scope="module")
def fixed(tmp_path_factory):
    folder = fixed_rows.unpacked(tmp_path_factory.mktemp("fixed"))
    assert cgap.check(folder) == []
    return folder


def test_derived_rows_change_only_with_their_version(fixed):
    found = fixed_rows.derived_rows(fixed)
    assert changed_without_a_new_version(found, ROWS) == [], "raise ROWS_VERSION"
    assert found == json.loads(ROWS.read_text()), "run make snapshots"
    found["values"]["plays.p_loss"] = "another"
    assert changed_without_a_new_version(found, ROWS) == ["plays.p_loss"]


@pytest.mark.slow
def test_the_papers_measurements_change_only_with_their_version(tmp_path):
    found = fixed_rows.measured_rows(tmp_path)
    advice = "raise the version in sql/tables/paper_measurements.sql"
    assert changed_without_a_new_version(found, MEASURED) == [], advice
    assert found["version"] == json.loads(MEASURED.read_text())["version"], "run make snapshots"


def test_its_exports_are_known_in_their_own_dataset_and_where_it_had_loaded_them(fixed):
    shutil.copytree(fixed, "store")
    own = cgap.ingest_logs(["store/export.jsonl", "store/with-ids.jsonl"], "study")
    assert (own.loaded, own.already_present) == (0, 2 * 42)
    more = cgap.ingest_logs("store/export.jsonl", "imported")
    assert (more.loaded, more.already_present) == (35, 7)
    assert value("select count(distinct source_id) from games where dataset = 'imported'") == 42
