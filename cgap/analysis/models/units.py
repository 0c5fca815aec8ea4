"""A group's cells as the regression takes them: by unit, and by the people and decks they share."""

import numpy as np
import pandas as pd
from scipy import sparse

from cgap.stats.regression import CellSums, Floats, Indices, Regression, Shared


class Units:
    def __init__(self, cells: pd.DataFrame, teams: pd.DataFrame) -> None:
        """`cells` and `teams` are rows of the queries `model_cells` and `model_teams`."""
        self._cells = cells
        self._unit, ids = pd.factorize(cells["unit_id"])
        self._shared: list[Shared] = []
        if (cells["basis"] == "teams").any():
            team = ids.get_indexer(teams["unit_id"])
            person = pd.factorize(teams["person_id"][team >= 0])[0]
            self._share(self._unit, person, team[team >= 0])
            deck = pd.factorize(cells["deck_id"])[0]
            pairs, part = np.unique(
                np.column_stack([deck, self._unit]), axis=0, return_inverse=True
            )
            self._share(part, pairs[:, 0], np.arange(len(pairs)))

    def regression(self, design: Floats, totals: Floats) -> Regression:
        rows, sizes = self._cells["design_row"].to_numpy(), self._cells["size"].to_numpy()
        return Regression(design, CellSums(self._unit, rows, sizes, totals), self._shared)

    def _share(self, part: Indices, owners: Indices, owned: Indices) -> None:
        if len(np.unique(owners)) < len(owners):
            shape = owners.max() + 1, part.max() + 1
            members = sparse.csr_array((np.ones(len(owners)), (owners, owned)), shape)
            self._shared.append(Shared(part, members))
