"""Weights files, and what is refused before a run starts. None of this needs PyTorch."""

from pathlib import Path

import numpy as np
import pytest

from cgap.base.errors import CgapError
from cgap.trainer import __main__ as command
from cgap.trainer import weights


def test_saved_weights_come_back_to_within_half_a_step():
    rng = np.random.default_rng(0)
    layers = [
        (rng.standard_normal(shape, np.float32), rng.standard_normal(shape[0], np.float32))
        for shape in [(512, 704), (512, 512), (20, 512)]
    ]
    layers[0][0][0] = 0
    weights.save(layers, Path("mine.safetensors"))
    for (weight, bias), loaded in zip(layers, weights.load(Path("mine.safetensors")), strict=True):
        assert (abs(loaded[0] - weight).max(1) <= abs(weight).max(1) / 253).all()
        assert (loaded[1] == bias).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("level 3", "starts from level 2, and there is no"),
        ("level 1 --below mine.safetensors", "no level below"),
        ("level 2 --below missing.safetensors", "missing.safetensors"),
        ("level 2 --below selfplay-seed-7.safetensors", "is not a network"),
        ("selfplay --folder . --seed 7", "selfplay-seed-7.safetensors exists"),
        ("level 6 --below offbelief-5", r"needs cgap\[train\]"),
    ],
)
def test_a_run_that_cannot_be_made_is_refused(arguments, message, monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda _name: None)
    earlier = Path("selfplay-seed-7.safetensors")
    earlier.write_text("an earlier run")
    with pytest.raises(CgapError, match=message):
        command.cli.main(arguments.split(), standalone_mode=False)
    assert earlier.read_text() == "an earlier run"
