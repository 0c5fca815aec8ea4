"""Made-up populations of training seeds, in which the true loss in cross-play is known."""

from dataclasses import dataclass

import numpy as np

from cgap.stats.crossplay import self_against_cross

N_GAMES, GAME_SD, SELF_PLAY, LOSS = 200, 3, 23, 14


@dataclass(frozen=True)
class Population:
    # The share of seeds that find each code. Each of the rest finds one of its own.
    codes: tuple[float, ...]
    # How much seeds differ in how much they lose with a stranger.
    spread: float = 1

    @property
    def true_loss(self):
        return LOSS * (1 - sum(share**2 for share in self.codes))

    def draw(self, rng, n):
        """Totals and sizes, as `self_against_cross` takes them."""
        code = np.searchsorted(np.cumsum(self.codes), rng.random(n))
        code = np.where(code == len(self.codes), -1 - np.arange(n), code)
        skill, rigidity = rng.normal(0, 0.1, n), rng.normal(0, self.spread, n)
        sizes = N_GAMES * (2 - np.eye(n))
        chemistry, luck = (np.triu(rng.normal(size=(n, n))) for _ in range(2))
        chemistry, luck = (part + np.triu(part, 1).T for part in (chemistry, luck))
        loss = (code != code[:, None]) * (LOSS + rigidity + rigidity[:, None] + chemistry)
        scores = SELF_PLAY + skill + skill[:, None] - loss + luck * GAME_SD / np.sqrt(sizes)
        return scores * sizes, sizes

    def coverage(self, n_seeds, n_studies, seed):
        """Of self-play, cross-play and their difference."""
        rng = np.random.default_rng(seed)
        truths = (SELF_PLAY, SELF_PLAY - self.true_loss, self.true_loss)
        studies = (self_against_cross(*self.draw(rng, n_seeds))[:3] for _ in range(n_studies))
        hits = [
            [found.low <= truth <= found.high for found, truth in zip(study, truths, strict=True)]
            for study in studies
        ]
        return np.mean(hits, axis=0)


POPULATIONS = {
    "one code": Population((1,)),
    "a code for each seed": Population(()),
    "a code for each seed, some far more rigid": Population((), spread=2.5),
    "two codes": Population((0.5, 0.5)),
    "three codes": Population((1 / 3,) * 3),
    "ten codes": Population((0.1,) * 10),
    "codes of 50%, 30% and 20%": Population((0.5, 0.3, 0.2)),
    "50% share a code": Population((0.5,)),
    "30% share a code": Population((0.3,)),
}
# Samples often hold the common code alone, and then look just like those of "one code".
BEYOND_REACH = {"80% share a code": Population((0.8,))}
