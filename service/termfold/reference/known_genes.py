"""Which names are genes at all, by which the readers of tables find the column of genes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from termfold.model.common import Request
from termfold.reference.catalog import Catalog, OwnReference
from termfold.reference.gene_names import gene_key
from termfold.reference.genes import NO_ORTHOLOG
from termfold.reference.organisms import ORGANISMS
from termfold.reference.recognition import names_of

# Fewer may be a header, since the fly has genes called `up` and `a`.
_TELLING_WORDS = 5


def known_genes(
    names: Sequence[str], catalog: Catalog, choice: Request, own: OwnReference
) -> NDArray[np.bool_]:
    """The names that the caller's gene sets know, or the annotations that would serve these names.

    Genes of an organism that has no annotations here count too, so that it can be refused by name.
    """
    known = np.zeros(len(names), np.bool_)
    if own.gene_sets:
        known[:] = [gene_key(name) in own.set_keys for name in names]
    reference = catalog.select(choice, own)
    distinct = list(dict.fromkeys(names))  # often in order already, which makes sorting quick
    if len(distinct) < _TELLING_WORDS:
        distinct = [name for name in distinct if len(name) > 2 and not (name.isalpha() and name.islower())]
    organism = reference.recognise(distinct).name
    if organism in ORGANISMS and not reference.has_annotations(organism):
        return known | names_of(organism, names)
    if (annotations := reference.annotated_by(organism).annotations) is None:
        return known
    genes = annotations.genes.find(names)
    # An id of the right shape is a gene, but a column of symbols that resolve should win over it.
    unlinked = np.flatnonzero(genes == NO_ORTHOLOG).tolist()
    genes[unlinked] = np.where(annotations.genes.official([names[at] for at in unlinked]), 0, NO_ORTHOLOG)
    return known | (genes >= 0)
