"""Most rivals take a row of the matrix as a point, and some must choose their number of clusters."""

from termfold.kernels.compiled import Floats
from termfold.kernels.splitting.gram import condensed_distances

_MOST_CLUSTERS = 100


def row_distances(rows: Floats) -> Floats:
    """Euclidean, in SciPy's condensed form."""
    products = rows @ rows.T
    return condensed_distances(products, products.diagonal().copy())


def square_row_distances(rows: Floats) -> Floats:
    from scipy.spatial.distance import squareform

    return squareform(row_distances(rows))


def most_clusters(terms: int, terms_per_cluster: int) -> int:
    return max(2, min(round(terms / terms_per_cluster), _MOST_CLUSTERS))
