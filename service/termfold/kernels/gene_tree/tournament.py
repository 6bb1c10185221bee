"""A priority queue whose keys can change: `winners[1]` is the first position with the highest key."""

import numpy as np

from termfold.kernels.compiled import Floats, Indices, kernel


def new_tournament(size: int) -> tuple[Floats, Indices]:
    """Keys, all −∞, and the winner of each match. Matches m × 2 and m × 2 + 1 lead to match m."""
    rounds = size.bit_length()
    levels = [np.arange(0, 1 << rounds, 1 << (rounds - depth)) for depth in range(rounds + 1)]
    return np.full(1 << rounds, -np.inf), np.concatenate([[0], *levels])


@kernel
def enter(keys: Floats, winners: Indices, position: int, key: float) -> None:
    keys[position] = key
    match = (len(keys) + position) // 2
    while match:
        left, right = winners[2 * match], winners[2 * match + 1]
        winners[match] = left if keys[left] >= keys[right] else right
        match //= 2
