"""Points in the plane whose distances follow similarities. Nothing in it is random."""

import numpy as np

from termfold.model.common import Matrix

_NEAREST = 0.035  # the distance of identical things, so that both can be seen
_ROUNDS = 80


def embed(similarity: Matrix) -> Matrix:
    """Stress majorisation from classical scaling. Short distances weigh most: long ones are all alike."""
    count = len(similarity)
    if count < 2:
        return np.zeros((count, 2))
    distances = _NEAREST + 1 - similarity.clip(0, 1)
    np.fill_diagonal(distances, 0)
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh((centring @ distances**2 @ centring / -2).round(9))
    turns = np.arange(count) * np.pi * (3 - np.sqrt(5))  # the golden angle parts points that would coincide
    points = vectors[:, -2:] * np.sqrt(values[-2:].clip(0)) + 0.01 * np.column_stack(
        [np.cos(turns), np.sin(turns)]
    )

    weights = 1 / (distances**2 + np.eye(count))
    inverse = np.linalg.inv(_laplacian(weights) + 1 / count)
    for _ in range(_ROUNDS):
        apart = np.hypot(*(points.T[:, :, None] - points.T[:, None])).clip(1e-9)
        points = inverse @ (_laplacian(weights * distances / apart) @ points)
    lying: Matrix = points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]  # its longer side across
    return (lying * np.where(lying[0] > 0, -1, 1)).round(4)


def _laplacian(weights: Matrix) -> Matrix:
    off_diagonal = weights - np.diag(np.diag(weights))
    laplacian: Matrix = np.diag(off_diagonal.sum(axis=1)) - off_diagonal
    return laplacian
