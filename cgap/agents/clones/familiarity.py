"""Whether a decision is like those that a clone learned from, by its Mahalanobis distance."""

from typing import NamedTuple, Self

import numpy as np

from cgap.agents.clones.decisions import MoveFeatures

# The share of the clone's own training decisions that count as unfamiliar.
USUAL_UNFAMILIAR_SHARE = 0.01
# Added to each variance, since some features never vary and others sum to 1.
_RIDGE = 1e-3


class Familiarity(NamedTuple):
    centre: np.ndarray
    whitening: np.ndarray
    reach: np.ndarray

    @classmethod
    def of(cls, seen: MoveFeatures) -> Self:
        points = _points(seen)
        spread = np.cov(points, rowvar=False) + _RIDGE * np.eye(points.shape[1])
        centre, whitening = points.mean(axis=0), np.linalg.inv(np.linalg.cholesky(spread)).T
        distances = np.linalg.norm((points - centre) @ whitening, axis=1)
        return cls(centre, whitening, np.quantile(distances, [1 - USUAL_UNFAMILIAR_SHARE]))

    def unfamiliar_share(self, seen: MoveFeatures) -> float:
        distances = np.linalg.norm((_points(seen) - self.centre) @ self.whitening, axis=1)
        return float((distances > self.reach).mean())


def _points(seen: MoveFeatures) -> np.ndarray:
    return np.column_stack([seen.situations, seen.cards.mean(axis=1)])
