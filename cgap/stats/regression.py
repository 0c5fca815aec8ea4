"""Least squares with the cluster jackknife: sql/macros/jackknife.sql, for any linear model.

The variance is CV3 without its factor (G - 1) / G, as in that macro. Its degrees of freedom are
Satterthwaite's (Bell and McCaffrey, 2002), and a joint test is the approximate Hotelling test
(Pustejovsky and Tipton, 2018), both worked out for the jackknife's residuals.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from cgap.stats.intervals import p_value

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_TINY = 1e-8
# Where X'X is the identity, an estimate or a standard error under this is a rounded zero.
_ROUNDING = 1e-10
# Units are taken in batches, whose matrices hold about this many numbers.
_BATCH = 2_000_000


class CellSums(NamedTuple):
    """Sums of the outcome, each over rows that have one unit and one row of the design matrix."""

    unit: Indices
    design_row: Indices
    size: Floats
    total: Floats


class Shared(NamedTuple):
    """People, or decks, that several units share."""

    # For each cell, the part of a unit that it is in: the whole team, or its games on one deck.
    part: Indices
    # A sparse matrix with a row for each person or deck, and a 1 for each of its parts.
    members: Any


@dataclass(frozen=True)
class Test:
    """Whatever cannot be estimated is None. A joint test has no estimate and no interval."""

    is_estimable: bool = True
    estimate: float | None = None
    se: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    p_value: float | None = None
    # F, with its degrees of freedom. For one contrast it is the square of t.
    statistic: float | None = None
    n_contrasts: int | None = None
    freedom: float | None = None


class _LeftOut(NamedTuple):
    # How the contrasts change as each unit is left out: (units, contrasts).
    changes: Floats
    # The units without which the contrasts cannot be estimated.
    is_needed: NDArray[np.bool_]
    freedom: float


class Regression:
    def __init__(self, design: Floats, cells: CellSums, shared: Sequence[Shared] = ()) -> None:
        self._cells, self._shared = cells, shared
        sizes = np.bincount(cells.design_row, cells.size, len(design))
        self._scale = np.sqrt(sizes @ design**2)
        self._scale[self._scale == 0] = 1
        weighted = np.sqrt(sizes)[:, None] * design / self._scale
        _, singular, axes = np.linalg.svd(weighted, full_matrices=False)
        self._axes = axes[singular > _TINY]
        # In these coordinates X'X is the identity, and columns that repeat others are gone.
        self._whitening = self._axes.T / singular[singular > _TINY] / self._scale[:, None]
        self._design = design @ self._whitening
        self._fit = np.bincount(cells.design_row, cells.total, len(design)) @ self._design
        self._residuals = cells.total - cells.size * (self._design @ self._fit)[cells.design_row]

    def estimate(self, contrasts: Floats) -> Test:
        """The estimate without an interval. Each row of `contrasts` weights the coefficients."""
        scaled = contrasts / self._scale
        beyond = scaled - scaled @ self._axes.T @ self._axes
        if not scaled.any() or (abs(beyond).max(1) > 1e-6 * abs(scaled).max(1)).any():
            return Test(is_estimable=False)
        if len(contrasts) > 1:
            return Test()
        weights = contrasts[0] @ self._whitening
        estimate = float(weights @ self._fit)
        return Test(
            estimate=estimate if abs(estimate) > _ROUNDING * np.linalg.norm(weights) else 0.0
        )

    def weights(self, contrast: Floats) -> Floats:
        """The estimate is a weighted sum of observations. These are their weights, by row."""
        return np.asarray(self._design @ (contrast @ self._whitening))

    def tests(self, hypotheses: Sequence[Floats]) -> list[Test]:
        """Whether all the contrasts of each hypothesis are zero."""
        found = list(map(self.estimate, hypotheses))
        bases = {
            index: _orthonormal(hypotheses[index] @ self._whitening)
            for index, test in enumerate(found)
            if test.is_estimable
        }
        of_units = self._leave_out(self._cells.unit, None, bases)
        of_shared = [
            (members, self._leave_out(part, members, bases), self._leave_out(part, None, bases))
            for part, members in self._shared
        ]
        for index, basis in bases.items():
            if of_units[index].is_needed.any():
                continue
            extras = [
                (_extra_variance(members, whole[index], parts[index]), whole[index].freedom)
                for members, whole, parts in of_shared
            ]
            variance, freedom = _combined(of_units[index], extras)
            if (estimate := found[index].estimate) is None:
                found[index] = _joint_test(self._fit @ basis, variance, freedom)
            else:
                scale = float(np.linalg.norm(hypotheses[index] @ self._whitening))
                found[index] = _t_test(estimate, scale, float(np.sqrt(variance[0, 0])), freedom)
        return found

    def _leave_out(
        self, part: Indices, members: Any, bases: dict[int, Floats]
    ) -> dict[int, _LeftOut]:
        """Leave out each part, or with `members` each set of parts."""
        indices = part, self._cells.design_row
        shape = part.max() + 1, len(self._design)
        sizes, residuals = (
            sparse.csr_array((sums, indices), shape) for sums in (self._cells.size, self._residuals)
        )
        if members is not None:
            sizes, residuals = members @ sizes, members @ residuals
        scores = residuals @ self._design
        changes = np.empty_like(scores)
        is_needed = {index: np.zeros(len(scores), bool) for index in bases}
        n_owners = 1 if members is None else members.nnz / len(np.unique(members.indices))
        moments = {index: _Moments(basis, n_owners) for index, basis in bases.items()}
        for batch, leverage in self._leverages(sizes):
            inverse, singular, lost = _inverses(leverage)
            changes[batch] = np.einsum("gij,gj->gi", inverse, scores[batch])
            for index, basis in bases.items():
                needed = singular[(abs(lost @ basis) > 1e-6).any((1, 2))]
                is_needed[index][batch.start + needed] = True
                weights = inverse @ basis
                weights[needed] = 0
                moments[index].add(weights, leverage @ weights)
        return {
            index: _LeftOut(changes @ basis, is_needed[index], moments[index].freedom())
            for index, basis in bases.items()
        }

    def _leverages(self, sizes: Any) -> Iterator[tuple[slice, Floats]]:
        """Each unit's share of X'X."""
        step = _BATCH // self._design.shape[1] ** 2
        for start in range(0, sizes.shape[0], step):
            batch = sizes[start : start + step]
            rows = self._design[used := np.unique(batch.indices)]
            batch = batch[:, used]
            columns = [batch @ (rows * column[:, None]) for column in rows.T]
            yield slice(start, start + step), np.stack(columns, 1)


def _orthonormal(contrasts: Floats) -> Floats:
    """Columns that span the same hypothesis."""
    lengths = np.linalg.norm(contrasts, axis=1, keepdims=True)
    _, singular, axes = np.linalg.svd(contrasts / np.maximum(lengths, 1e-300), full_matrices=False)
    return np.asarray(axes[singular > _TINY].T)


def _inverses(leverage: Floats) -> tuple[Floats, Indices, Floats]:
    """The inverse of X'X without each unit.

    Also the indices of the few units without which it may be singular, and for each of those the
    projection on its null space.
    """
    identity = np.eye(leverage.shape[1])
    rest = identity - leverage
    singular = np.flatnonzero(np.einsum("gii->g", leverage) > 0.99)
    values, vectors = np.linalg.eigh(rest[singular])
    lost = (vectors * (values < _TINY)[:, None]) @ vectors.mT
    rest[singular] += lost
    inverse = np.asarray(np.linalg.inv(rest), np.float64)
    inverse[singular] -= lost
    return inverse, singular, lost


class _Moments:
    """The mean and variance that the jackknife's variance has if errors are independent and alike.

    The changes from leaving out units g and h then have the covariance [g = h] U_g'T_g - T_g'T_h,
    where U is the inverse of X'X without the unit times the contrasts, and T its leverage times U.
    A team's rows are in the leverage of each of its people, so T'T is divided by their number.
    """

    def __init__(self, basis: Floats, n_owners: float) -> None:
        self._shape, self._n_owners = basis.shape, n_owners
        self._mean = self._diagonal = 0.0
        self._products = np.zeros((basis.size, basis.size))

    def add(self, u: Floats, t: Floats) -> None:
        shared = t.mT @ t / self._n_owners
        own = u.mT @ t - shared
        self._mean += np.einsum("gii->", own)
        self._diagonal += _squares(own) - _squares(shared)
        flat = t.reshape(len(t), -1)
        self._products += flat.T @ flat / self._n_owners

    def freedom(self) -> float:
        n_contrasts, products = self._shape[1], self._products.reshape(self._shape * 2)
        variance = self._diagonal + np.einsum("isjt,isjt", products, products)
        variance += np.einsum("isjt,itjs", products, products)
        if variance <= 0:
            return 1.0
        return max(1.0, float((1 + 1 / n_contrasts) * self._mean**2 / variance))


def _squares(matrices: Floats) -> float:
    return float((np.einsum("gii->g", matrices) ** 2).sum() + (matrices**2).sum())


def _extra_variance(members: Any, whole: _LeftOut, parts: _LeftOut) -> Floats:
    """What leaving out people or decks adds to leaving out their parts one by one.

    A person or deck without which there is no estimate is part of the design, and is not left out.
    """
    changes, copies = whole.changes[~whole.is_needed], ~whole.is_needed @ members
    extra = changes.T @ changes - (parts.changes.T * copies) @ parts.changes
    values, vectors = np.linalg.eigh(extra)
    return np.asarray((vectors * values.clip(0)) @ vectors.T)


def _combined(units: _LeftOut, extras: Sequence[tuple[Floats, float]]) -> tuple[Floats, float]:
    """The sum of the variances, with Satterthwaite's degrees of freedom."""
    variance = units.changes.T @ units.changes
    own = np.trace(variance)
    denominator = own**2 / units.freedom
    for extra, freedom in extras:
        variance = variance + extra
        denominator += np.trace(extra) * (2 * own + np.trace(extra)) / freedom
    if not denominator:
        return variance, units.freedom
    return variance, max(1.0, float(np.trace(variance) ** 2 / denominator))


def _t_test(estimate: float, scale: float, spread: float, freedom: float) -> Test:
    """The standard error is `scale` times `spread`. A slope's scale may be tiny."""
    se = scale * spread if spread > _ROUNDING else 0.0
    margin = float(special.stdtrit(freedom, 0.975)) * se
    return Test(
        estimate=estimate,
        se=se,
        ci_low=estimate - margin,
        ci_high=estimate + margin,
        p_value=p_value(estimate / scale, se / scale, freedom),
        statistic=(estimate / se) ** 2 if se else None,
        n_contrasts=1,
        freedom=freedom,
    )


def _joint_test(values: Floats, variance: Floats, freedom: float) -> Test:
    n_contrasts, spreads = len(values), np.linalg.eigvalsh(variance)
    denominator = freedom - n_contrasts + 1
    if denominator < 1 or spreads[0] < max(_ROUNDING**2, 1e-12 * spreads[-1]):
        return Test()
    wald = values @ np.linalg.solve(variance, values)
    statistic = float(wald * denominator / (freedom * n_contrasts))
    return Test(
        p_value=float(special.fdtrc(n_contrasts, denominator, statistic)),
        statistic=statistic,
        n_contrasts=n_contrasts,
        freedom=denominator,
    )
