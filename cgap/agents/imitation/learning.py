"""Train a clone on recorded seats, and record its training data and held-out scores."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from itertools import compress

import numpy as np

from cgap.agents.clones.clone import Clone
from cgap.agents.clones.decisions import Moves, RecordedSeat
from cgap.agents.imitation import fitting
from cgap.agents.imitation.trials import by_partner, choose_temperature
from cgap.base.errors import CgapError

FEWEST_MOVES, FEWEST_DECKS = 1000, 20
_HELD_OUT = 0.15


def learn(examples: Sequence[RecordedSeat], design: fitting.Design, seed: int) -> Clone:
    """Score a first fit on people or games that it never saw, and then fit to everything."""
    moves = Moves.of(examples)
    people, decks = fitting.people_of(examples), fitting.decks_of(examples)
    n_moves, n_decks, n_people = len(moves.numbers), len(set(decks)), int(people.max())
    if n_moves < FEWEST_MOVES or n_decks < FEWEST_DECKS:
        raise CgapError(
            f"too little data to clone: {n_moves:,} moves on {n_decks:,} decks. It takes at least "
            f"{FEWEST_MOVES:,} moves on {FEWEST_DECKS} decks"
        )
    is_by_person = n_people >= fitting.FEWEST_PEOPLE
    rng = np.random.default_rng(seed)
    is_held_out = fitting.hold_out(people if is_by_person else decks, _HELD_OUT, rng)
    first = fitting.fit(list(compress(examples, ~is_held_out)), design, seed)
    scores = fitting.prediction_scores(first, list(compress(examples, is_held_out)))
    clone, partners = fitting.fit(examples, design, seed), by_partner(examples)
    if partners:
        clone, _ = choose_temperature(clone, partners, seed)
    movers = people[moves.examples]
    by_person = np.bincount(movers, fitting.move_weights(movers))
    provenance = {
        "cgap": version("cgap"),
        "seed": seed,
        "design": asdict(design),
        "n_games": len({id(example.game) for example in examples}),
        "n_people": n_people,
        "n_moves": n_moves,
        "n_illegal_moves": moves.n_illegal,
        "largest_share": float(by_person[1:].max() / by_person.sum()) if n_people else None,
        "tempered_with": list(partners),
        "held_out": {"unit": "people" if is_by_person else "games"} | scores,
    }
    return replace(clone, provenance=provenance)
