"""Seeded mutations of every format. tests/benchmarks/fuzz.py searches with coverage guidance."""

import random

import pytest
from fuzzing import mutate, read_and_verify, seed_files


@pytest.mark.parametrize("name", seed_files())
@pytest.mark.slow
def test_a_mutated_file_is_rejected_or_loads_as_a_legal_game(name, tmp_path):
    rng, files = random.Random(name), seed_files()[name]
    assert read_and_verify(files, tmp_path) > 0
    for _ in range(120):
        victim = rng.choice(sorted(files))
        read_and_verify(files | {victim: mutate(files[victim], rng)}, tmp_path)
