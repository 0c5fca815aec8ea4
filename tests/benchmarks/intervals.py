"""How often the default interval holds the truth, by design: see docs/reference/method.md.

The rows on HanabiData need that dataset, through $CGAP_MIRROR or a download.
"""

import tempfile

import designs
import numpy as np

import cgap

N_STUDIES = 3000
GAMES = """
    select player, count(*) as size, sum(p_loss - is_loss::integer) as total
    from counted_plays where actor_kind = 'human' group by player, game_id order by game_id
"""


def measurements(rng):
    n = N_STUDIES
    yield "24 people × 8 games", f"covers {designs.people(n, rng):.1%}"
    yield (
        "The same, all on the same 8 decks",
        (f"covers {designs.people_on_the_same_decks(n, rng):.1%}"),
    )
    with tempfile.TemporaryDirectory() as store:
        if cgap.build(["hanabidata"], store=store).loaded:
            real = cgap.query(GAMES, store).df()
            studies = designs.resampled(real, n, rng)
            truth = real["total"].sum() / real["size"].sum()
            covered = designs.share_holding(designs.intervals(studies.assign(side=1)), truth)
            yield "HanabiData's people, resampled", f"covers {covered:.1%}"
            false = 1 - designs.share_holding(designs.intervals(studies), 0)
            yield "A made-up arm over those people", f"{false:.1%} false positives"
    yield "24 fixed pairs in two arms", f"{designs.fixed_pairs(n, rng):.1%} false positives"
    yield "24 people who mix in two arms", f"{designs.people_who_mix(n, rng):.1%} false positives"
    yield "21 games on each of 30 decks", f"covers {designs.shared_decks(n, rng):.1%}"
    ours, paired = designs.both_conditions(n, rng)
    yield "24 people in both conditions", f"power {ours:.1%}; a paired t test has {paired:.1%}"
    yield "5 training seeds against 5", f"covers {designs.training_seeds(n, rng):.1%}"


if __name__ == "__main__":
    print("| Design | Result |\n| --- | --- |")
    for design, result in measurements(np.random.default_rng(0)):
        print(f"| {design} | {result} |", flush=True)
