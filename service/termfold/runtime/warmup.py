"""Tiny jobs that compile every kernel and fill the caches, so that no request has to."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import msgspec
import numpy as np

from termfold import steps
from termfold.analyses import ANALYSES
from termfold.analyses.examples import GENES, MATRIX, TERMS
from termfold.formats.envelope import Part
from termfold.model.common import Request
from termfold.model.limits import Limits
from termfold.reference.catalog import OwnReference, open_catalog
from termfold.render.output import FORMATS
from termfold.settings import Settings


@dataclass(frozen=True)
class TinyJob:
    analysis: str
    body: bytes | Mapping[str, object]
    format: str = "json"

    def run(self, settings: Settings) -> None:
        data = self.body if isinstance(self.body, bytes) else msgspec.json.encode(self.body)
        roomy = msgspec.structs.replace(settings, limits=Limits())
        job = steps.read(ANALYSES[self.analysis], [Part("data", None, None, data)], [], roomy)
        steps.write(steps.analyse(job), FORMATS[self.format], job.output, io.BytesIO())


def warm_up(settings: Settings) -> None:
    """Fill the caches on disk, as for an image: Numba's kernels, and Matplotlib's fonts."""
    for job in [*tiny_jobs(settings), TinyJob("binary_cut", ANALYSES["binary_cut"].example, "png")]:
        job.run(settings)


def tiny_jobs(settings: Settings) -> Iterator[TinyJob]:
    """Readiness waits for these, so none loads Matplotlib, scikit-learn or igraph."""
    ontology = open_catalog(settings.reference).select(Request(), OwnReference()).ontology
    processes = [
        ontology.ids[term] for term in np.flatnonzero((ontology.namespace == 0) & ~ontology.obsolete)
    ]
    few, many = ontology.ids[::1000], processes[:: len(processes) // 900]
    yield from (TinyJob(name, each.example) for name, each in ANALYSES.items() if name != "compare")
    yield TinyJob("compress", MATRIX | {"sample_annotations": {"hours": [0, 6, 24, 48]}})
    yield TinyJob("compress", b"gene,a,b,c\nATM,1,2,4\nNBN,4,3,1\n")
    for measure in ["wang", "xgrasm", "kappa"]:
        yield TinyJob("similarity", {"terms": few, "measure": measure}, "arrow")
    yield TinyJob("binary_cut", {"terms": [*few, "GOBP_DNA_REPAIR", "unknown"], "splitter": "best"})
    # Large nodes are split in single precision first, and so are their large children.
    yield TinyJob("binary_cut", {"terms": many})
    # Many small, unrelated groups are split by sparse matrices.
    pairs = [{"id": f"set {at}", "genes": [f"gene {at // 2}"]} for at in range(110)]
    for splitter in ["pam", "kmeans"]:
        yield TinyJob("binary_cut", {"terms": pairs, "splitter": splitter})
    yield TinyJob("binary_cut", {"terms": list("abc"), "matrix": (np.eye(3) * 0.9 + 0.1).tolist()})
    yield TinyJob("binary_cut", b"ID,p.adjust,geneID\nGO:0006281,0.01,ATM/NBN\nGO:0006302,0.02,ATM\n", "csv")
    ranked = {"ranks": {gene: 3.0 - at for at, gene in enumerate(GENES)}, "min_term_size": 6, "alpha": 1}
    yield TinyJob("themes", ranked)
    yield TinyJob("themes", {"terms": TERMS})  # whose sizes are what their p-values imply
