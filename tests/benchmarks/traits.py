"""How often shuffled annotations give any trait, and what testing the traits costs."""

import time

import numpy as np
from msgspec import structs

from termfold.analyses.genes.expression import prepare_expression
from termfold.analyses.genes.subtrees import Subtrees
from termfold.analyses.genes.traits import TraitTester
from tests.benchmarks.timing import Row, median_seconds
from tests.readers.support import part, read
from tests.support import SHARED, analyse

SHUFFLES = 400


def rows(server):
    kidneys = read((SHARED / "user-files/GDS507.soft.gz").read_bytes(), to="compress").request
    folder = SHARED / "data/expression"
    samples = part("samples", (folder / "hsmm_samples.tsv").read_bytes())
    myoblasts = read((folder / "hsmm_fpkm.tsv.gz").read_bytes(), samples, to="compress").request
    awkward = {
        "a skewed number": {"dose": np.random.default_rng(0).lognormal(0, 2, 17).tolist()},
        "groups of 2 and 15": {"group": ["a"] * 2 + ["b"] * 15},
        "groups of 1, 3 and 10, with 3 missing": {"site": ["a", *"bbb", *"c" * 10, None, None, None]},
    }
    together = {name: values for each in awkward.values() for name, values in each.items()}
    yield from measured("GDS507", kidneys, awkward | {"all those": together | kidneys.sample_annotations})
    yield from measured("myoblasts", myoblasts, {})


def measured(name, request, more):
    def run(annotations):
        fields = {"genes": request.genes, "samples": request.samples, "values": request.values}
        return analyse("compress", **fields, sample_annotations=annotations).result

    result = run(request.sample_annotations)
    ours, bare = (median_seconds(run, [each] * 3) for each in (request.sample_annotations, {}))
    yield Row(f"compress, {name}, with traits", ours, "without annotations", bare, 1 / 1.5)

    # Neither the tree nor its clusters depend on the annotations, so they are made once.
    subtrees = Subtrees(prepare_expression(request), np.zeros(len(request.genes), np.intp), None)
    tree, owners = subtrees.tree, [row.cluster for row in result.genes]
    runs = ((owners.index(each.id), each.size) for each in result.clusters)
    clusters = [int(np.argmax((tree.starts == start) & (tree.sizes == size))) for start, size in runs]
    for label, annotations in ({"its own annotations": request.sample_annotations} | more).items():
        rng, found, start = np.random.default_rng(1), 0, time.perf_counter()
        for _ in range(SHUFFLES):
            order = rng.permutation(len(request.samples))
            shuffled = {track: [values[at] for at in order] for track, values in annotations.items()}
            traits, _ = TraitTester(subtrees, structs.replace(request, sample_annotations=shuffled)).test(
                clusters
            )
            found += any(trait.p_value <= 0.05 for each in traits.values() for trait in each)
        note = f"{found / SHUFFLES:.1%} of {SHUFFLES} shuffles report a trait"
        yield Row(f"traits, {name}, {label}", (time.perf_counter() - start) / SHUFFLES, note=note)
