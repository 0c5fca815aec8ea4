"""A model's jackknife the slow way: refit without each unit, and write out every matrix."""

import numpy as np
from scipy import stats


def least_squares(x, y):
    return np.linalg.lstsq(x, y, rcond=None)[0]


def jackknife_variance(x, y, units):
    whole = least_squares(x, y)
    changes = [least_squares(x[units != unit], y[units != unit]) - whole for unit in set(units)]
    return sum(np.outer(change, change) for change in changes)


def wald_test(x, y, units, contrasts):
    """F, its second degrees of freedom and p."""
    n, q = len(y), len(contrasts)
    # Scaled so that independent errors give the contrasts a variance of 1 and no covariance.
    root = np.linalg.cholesky(contrasts @ np.linalg.inv(x.T @ x) @ contrasts.T)
    contrasts = np.linalg.solve(root, contrasts)
    # Each unit's change is linear in y, and so is a matrix.
    maps = [
        contrasts @ (np.linalg.pinv(x * (units != unit)[:, None]) - np.linalg.pinv(x))
        for unit in set(units)
    ]
    means, variances = [], []
    for s in range(q):
        for t in range(q):
            form = np.zeros((n, n))
            for change in maps:
                form += (np.outer(change[s], change[t]) + np.outer(change[t], change[s])) / 2
            variances.append(2 * np.trace(form @ form))
            if s == t:
                means.append(np.trace(form))
    freedom = q * (q + 1) * np.mean(means) ** 2 / sum(variances)
    values = contrasts @ least_squares(x, y)
    variance = contrasts @ jackknife_variance(x, y, units) @ contrasts.T
    f = values @ np.linalg.inv(variance) @ values * (freedom - q + 1) / (freedom * q)
    return f, freedom - q + 1, stats.f.sf(f, q, freedom - q + 1)
