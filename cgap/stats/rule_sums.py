"""Sums over every conjunction of up to three conditions."""

import numpy as np

from cgap.hanabi.kernels.compiling import kernel


@kernel
def sum_conjunctions(masks: np.ndarray, values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each conjunction, the sum of the rows of `values` whose masks meet it.

    places: at [a, b, c] with a <= b <= c, the number of the conjunction of those bits. A pair
            stands at [a, b, b].
    """
    sums = np.zeros((places.max() + 1, values.shape[1]))
    bits = np.empty(len(places), np.int64)
    for row in range(len(masks)):
        n_bits = 0
        for bit in range(len(places)):
            bits[n_bits] = bit
            n_bits += masks[row] >> bit & 1
        for i in range(n_bits):
            for j in range(i, n_bits):
                for k in range(j, n_bits if j > i else j + 1):
                    place = places[bits[i], bits[j], bits[k]]
                    for column in range(values.shape[1]):
                        sums[place, column] += values[row, column]
    return sums
