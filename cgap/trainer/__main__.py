"""`python -m cgap.trainer`, which `make train-level` and `make train-selfplay` run."""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from cgap.base.errors import CgapError
from cgap.base.output import replacing
from cgap.trainer import weights
from cgap.trainer.recipe import FIRST_LEVEL, HIGHER_LEVEL, SELF_PLAY, Recipe

_USUAL_FOLDER = Path("out/trained")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
def cli() -> None:
    """Train a two-player policy, and write weights that play as the agent network:FILE."""


def _run_options(command: Callable[..., None]) -> Callable[..., None]:
    option, count = partial(click.option, show_default=True), click.IntRange(min=1)
    options = [
        option("--seed", type=click.IntRange(min=0), default=0),
        option("--folder", type=Path, default=_USUAL_FOLDER, help="Where the weights go."),
        option("--moves", type=count, help="Moves to learn from, in place of the recipe's."),
        option("--games", type=click.IntRange(min=2), default=Recipe.n_games, help="At once."),
        option("--hidden", type=count, default=Recipe.n_hidden, help="Units in a hidden layer."),
        option("--threads", type=count, help="That step the games.  [default: one for each core]"),
    ]
    for add in reversed(options):
        command = add(command)
    return command


@cli.command()
@_run_options
def selfplay(seed: int, folder: Path, **size: Any) -> None:
    """Train by self-play, from a random start."""
    _run(SELF_PLAY, seed, None, folder / f"selfplay-seed-{seed}.safetensors", **size)


@cli.command()
@click.argument("number", type=click.IntRange(min=1))
@click.option(
    "--below",
    metavar="AGENT",
    help="The level below, as a file or a built-in agent.  [default: this seed's, in --folder]",
)
@_run_options
def level(number: int, below: str | None, seed: int, folder: Path, **size: Any) -> None:
    """Train a level of off-belief learning."""
    out, usual_below = (folder / f"level-{n}-seed-{seed}.safetensors" for n in (number, number - 1))
    if number == 1:
        if below:
            raise CgapError("level 1 has no level below it; leave out --below")
        _run(FIRST_LEVEL, seed, None, out, **size)
    elif below or usual_below.exists():
        _run(HIGHER_LEVEL, seed, weights.load(below or usual_below), out, **size)
    else:
        raise CgapError(
            f"level {number} starts from level {number - 1}, and there is no {usual_below}. "
            "Train that first, or name another with --below"
        )


def _run(
    recipe: Recipe,
    seed: int,
    below: weights.Layers | None,
    out: Path,
    moves: int | None,
    games: int,
    hidden: int,
    threads: int | None,
) -> None:
    if out.exists():
        raise CgapError(f"{out} exists. Delete it, or choose another --seed or --folder")
    if not find_spec("torch"):
        raise CgapError.needs_extra("training", "train")
    import torch

    from cgap.trainer.training import train

    report = partial(click.echo, err=True)
    recipe = replace(recipe, n_moves=moves or recipe.n_moves, n_games=games, n_hidden=hidden)
    device, threads = "cuda" if torch.cuda.is_available() else "cpu", threads or os.cpu_count() or 1
    where = torch.cuda.get_device_name() if device == "cuda" else "the CPU, as there is no GPU"
    # Entered first, so that a folder that cannot be written is found before the run.
    with replacing(out) as draft:
        report(f"Training for {recipe.n_moves:,} moves on {where}.")
        layers = train(
            recipe, seed, below=below, n_threads=threads, device_name=device, report=report
        )
        weights.save(layers, draft)
    click.echo(f"Wrote {out}. It plays as the agent network:{out}")


if __name__ == "__main__":
    try:
        cli()
    except (CgapError, OSError) as error:
        sys.exit(f"cgap: {error}")
