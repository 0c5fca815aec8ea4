"""How often the intervals of `cgap model` hold the truth: the table of docs/reference/models.md."""

import model_designs
import numpy as np

N_STUDIES, SIZES = 3000, (24, 60)
TERMS = {
    "arm[T.b]": "`arm`, between people",
    "partner[T.y]": "`partner`, within people",
    "arm[T.b]:partner[T.y]": "Their interaction",
    "game_number": "The slope of `game_number`, within people",
    "trust": "The slope of `trust`, between people",
}

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    covered = [model_designs.coverage(N_STUDIES, n_people, rng) for n_people in SIZES]
    table = {words: [shares[term] for shares in covered] for term, words in TERMS.items()}
    table["False positives of the overall test of three equal arms"] = [
        model_designs.false_positives(N_STUDIES, n_people, rng) for n_people in SIZES
    ]
    print(f"| Term | {' | '.join(f'{n} people' for n in SIZES)} |\n| --- | --- | --- |")
    for words, shares in table.items():
        print(f"| {words} | {' | '.join(f'{share:.1%}' for share in shares)} |")
