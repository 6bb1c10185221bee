"""After the warm-up, no request compiles a kernel. A fresh process tells, since others here have run them."""

import importlib
import io
import json
import pkgutil
import subprocess
import sys
from typing import get_args

import numpy as np
import pyarrow as pa
from numba.core.dispatcher import Dispatcher

import termfold.kernels
from termfold.model.clustering import SplitterName
from termfold.model.compression import StrategyName
from termfold.model.enrichment import CorrectionName
from termfold.model.terms import ContentKind, MeasureName
from termfold.runtime.warmup import TinyJob, tiny_jobs
from termfold.settings import Settings
from tests.api.servers import go_ids
from tests.support import EXAMPLES, ROOT


def test_the_warm_up_reaches_every_kernel_and_loads_no_slow_library():
    report = subprocess.check_output([sys.executable, "-m", "tests.api.test_warmup"], cwd=ROOT)
    assert json.loads(report) == {"libraries": [], "never called": [], "compiled later": []}


def as_arrow(**columns):
    sink, table = io.BytesIO(), pa.table(columns)
    with pa.ipc.new_stream(sink, table.schema) as stream:
        stream.write_table(table)
    return sink.getvalue()


def requests():
    """Every choice of method, and every way in: Arrow's arrays are read-only, and a table's by column."""
    terms, rng = go_ids()[:120], np.random.default_rng(0)
    expression = (ROOT / "service/termfold/api/page/examples/simulated-expression.tsv").read_bytes()
    genes = [line.split()[0] for line in expression.decode().splitlines()[1:]]
    yield from (TinyJob(name, fields) for name, fields in EXAMPLES.items() if name != "compare")
    yield from (TinyJob("binary_cut", {"terms": terms, "measure": each}) for each in get_args(MeasureName))
    yield from (TinyJob("binary_cut", {"terms": terms, "splitter": each}) for each in get_args(SplitterName))
    yield from (TinyJob("similarity", {"terms": terms, "ic": each}) for each in get_args(ContentKind))
    yield TinyJob("binary_cut", {"terms": go_ids()[:1500]})
    yield TinyJob("binary_cut", {"terms": terms[:1]})
    yield TinyJob("kappa_hierarchical", {"terms": terms[:30], "stability": True})
    yield TinyJob("compare", {"terms": terms, "methods": ["dynamic_tree_cut", "mcl"]})
    own = np.corrcoef(rng.random((120, 9))) ** 2
    yield TinyJob(
        "binary_cut", as_arrow(id=terms, similarity=pa.FixedSizeListArray.from_arrays(own.ravel(), 120))
    )
    yield from (
        TinyJob("enrich", {"genes": genes[:200], "correction": each}) for each in get_args(CorrectionName)
    )
    yield TinyJob("enrich", {"genes": genes[:20], "background": genes, "gene_sets": {"own": genes[:30]}})
    yield TinyJob("compress", expression)
    yield TinyJob("compress", as_arrow(gene=genes, **{f"s{n}": rng.random(len(genes)) for n in range(150)}))
    for strategy in get_args(StrategyName):
        height = {"height": 0.5} if strategy == "height" else {}
        yield TinyJob("compress", EXAMPLES["compress"] | {"strategy": strategy, **height})


def kernels():
    names = [each.name for each in pkgutil.walk_packages(termfold.kernels.__path__, "termfold.kernels.")]
    members = [each for name in names for each in vars(importlib.import_module(name)).values()]
    return {each for each in members if isinstance(each, Dispatcher)}


def report():
    for job in tiny_jobs(Settings()):
        job.run(Settings())
    libraries = [name for name in ("matplotlib", "sklearn", "igraph", "scipy.stats") if name in sys.modules]
    warm = {kernel: len(kernel.signatures) for kernel in kernels()}
    inner = {name for kernel in warm for name in kernel.py_func.__code__.co_names}
    for job in requests():
        job.run(Settings())
    return {
        "libraries": libraries,
        "never called": [each.__name__ for each in warm if not warm[each] and each.__name__ not in inner],
        "compiled later": [f"{each.__name__}{new}" for each in warm for new in each.signatures[warm[each] :]],
    }


if __name__ == "__main__":
    print(json.dumps(report()))
