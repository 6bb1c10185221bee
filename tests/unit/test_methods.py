"""Running methods: alone, side by side, and when one of them fails."""

import os
import subprocess
import sys
import time
from unittest.mock import patch

import msgspec
import numpy as np
import psutil
import pytest

from termfold.analyses.cluster import cluster
from termfold.analyses.compare import compare
from termfold.analyses.context import Context
from termfold.analyses.rivals.methods import MOST_MEMORY, Cost, Method, method_names, methods, working_memory
from termfold.errors import Invalid, TooLarge
from termfold.model.clustering import MethodRequest
from termfold.model.comparison import CompareRequest
from termfold.model.limits import Limits
from termfold.reference.catalog import OwnReference, open_catalog
from termfold.runtime.isolation import isolated
from tests.api.servers import go_ids
from tests.support import analyse

TERMS = go_ids()[:90]  # of all three namespaces

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only there is a method forked")


def within(analysis, request, **bounds):
    reference = open_catalog(()).select(request, OwnReference())
    return analysis(request, Context(reference, Limits(), isolated=isolated, **bounds)).result


def added(cost=None, **functions):
    extra = {name: Method(name, each, cost or Cost(0), plug_in=not cost) for name, each in functions.items()}
    return patch.dict(methods(), extra)


def errors(result):
    return {each.name: each.error for each in result.methods if each.error}


def groups(labels):
    return sorted(np.flatnonzero(np.array(labels) == label).tolist() for label in set(labels))


@pytest.mark.parametrize("name", method_names())
def test_any_method_is_a_full_clustering_of_each_namespace(name):
    (compared,) = analyse("compare", terms=TERMS, methods=[name, name]).result.methods
    result = analyse("cluster", terms=TERMS, method=name).result
    assert groups([term.cluster for term in result.terms]) == groups(compared.labels)
    assert msgspec.to_builtins(result.scores) == pytest.approx(msgspec.to_builtins(compared.scores))
    assert len({each.namespace for each in result.clusters if each.namespace}) == 3
    assert all(
        each.namespace and each.label and each.representative in each.terms for each in result.clusters
    )
    assert bool(result.tree) == name.startswith("binary_cut")
    assert result.provenance.options["method"] == name


def test_binary_cut_is_shown_refined_and_as_published():
    wang = {"terms": go_ids()[:300], "measure": "wang"}
    refined, published = analyse("compare", **wang, methods=method_names()[:2]).result.methods
    assert refined.scores == analyse("binary_cut", **wang).result.scores
    assert published.scores == analyse("binary_cut", **wang, refine=False).result.scores != refined.scores
    assert analyse("cluster", **wang).result.clusters == analyse("binary_cut", **wang).result.clusters


def test_stability_reruns_the_method():
    def halves(similarity, seed):
        return np.arange(len(similarity)) < len(similarity) / 2

    def alternate(similarity, seed):
        return np.arange(len(similarity)) % 2

    with added(halves=halves, alternate=alternate):
        steady, shaky = (
            [
                each.stability
                for each in analyse("cluster", terms=TERMS, method=name, stability=True).result.clusters
            ]
            for name in ("halves", "alternate")
        )
    assert steady[0] > 0.9 > 0.7 > shaky[0]


def test_a_comparison_follows_the_terms_that_were_placed():
    terms = ["GO:0007610", "GO:0006917", "GO:0000988", "GO:0006915"]
    result = analyse("compare", terms=terms, methods=["mcl"]).result
    assert (result.terms, result.mapped) == (["GO:0007610", "GO:0006915"], {"GO:0006917": "GO:0006915"})
    assert (result.methods[0].labels, result.unplaced[0].input) == ([2, 1], "GO:0000988")


def test_pooled_noise_is_named():
    result = analyse("cluster", terms=["GO:0006281", "GO:0006302", "GO:0007610"], method="hdbscan").result
    (warning,) = result.warnings
    assert warning.code == "noise_cluster"
    assert "3 terms" in warning.detail


def test_an_unknown_method_is_refused_with_the_choices():
    with pytest.raises(Invalid, match="walktrap") as caught:
        analyse("compare", terms=TERMS, methods=["pam", "os:system"])
    assert (caught.value.code, caught.value.pointer) == ("unknown_method", "/methods/1")
    with pytest.raises(Invalid, match="walktrap"):
        analyse("cluster", terms=TERMS, method="")


def vandal(similarity, seed):
    print("chatter")
    similarity[:] = 0
    raise RuntimeError("no luck")


@pytest.mark.parametrize(
    ("broken", "why"),
    [
        (vandal, "RuntimeError: no luck"),
        (lambda similarity, seed: sys.exit(3), "SystemExit"),
        (lambda similarity, seed: [1, 2], "shape (2,)"),
        (lambda similarity, seed: None, "object"),
        (lambda similarity, seed: np.full(len(similarity), np.nan), "float64"),
    ],
)
def test_a_failure_costs_only_its_own_answer(broken, why, capsys):
    with added(broken=broken):
        result = analyse("compare", terms=TERMS, methods=["broken", "mcl"]).result
        with pytest.raises(Invalid, match="broken"):
            analyse("cluster", terms=TERMS, method="broken")
    assert why in errors(result)["broken"]
    assert result.methods[1:] == analyse("compare", terms=TERMS, methods=["mcl"]).result.methods
    assert result.concordance.names == ["mcl"]
    assert "method_unanswered" in [each.code for each in result.warnings]
    assert capsys.readouterr().out == ""


@on_linux
def test_a_method_that_hangs_or_crashes_leaves_time_for_the_next():
    functions = {
        "hang": lambda similarity, seed: time.sleep(600),
        "crash": lambda similarity, seed: os._exit(1),
        "fail": vandal,
        "one": lambda similarity, seed: [0] * len(similarity),
    }
    children = psutil.Process().children()
    with added(**functions):
        within(compare, CompareRequest(terms=TERMS, methods=["one"]))  # compiles the kernels
        result = within(
            compare, CompareRequest(terms=TERMS, methods=list(functions)), deadline=time.monotonic() + 8
        )
    assert list(errors(result)) == ["hang", "crash", "fail"]
    for name, why in [("hang", "time limit"), ("crash", "crashed"), ("fail", "no luck")]:
        assert why in errors(result)[name]
    assert psutil.Process().children() == children


@on_linux
def test_a_method_ends_with_a_job_that_is_killed():
    script = (
        "import os, time; from termfold.runtime.isolation import isolated;"
        "isolated('hang', time.monotonic() + 60, lambda: (print(os.getpid(), flush=True), time.sleep(60)))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as job:
        assert int(job.stdout.readline()) != job.pid
        job.kill()
        job.communicate(timeout=30)  # the pipe stays open for as long as the method lives


def test_a_deadline_changes_no_result():
    for analysis, request in [
        (compare, CompareRequest(terms=TERMS, splitter="best")),
        (cluster, MethodRequest(terms=TERMS, method="hdbscan")),
    ]:
        assert within(analysis, request) == within(analysis, request, deadline=time.monotonic() + 300)


@pytest.mark.parametrize(
    ("cost", "code"), [(Cost(0, nanoseconds=1e12), "method_too_slow"), (Cost(10**9), "method_too_large")]
)
def test_what_could_not_finish_is_not_started(cost, code):
    started, deadline = [], time.monotonic() + 300
    with added(cost, dear=lambda similarity, seed: started.append(seed)):
        result = within(compare, CompareRequest(terms=TERMS, methods=["dear", "mcl"]), deadline=deadline)
        with pytest.raises(TooLarge) as caught:
            within(cluster, MethodRequest(terms=TERMS, method="dear"), deadline=deadline)
    assert (list(errors(result)), caught.value.code, started) == (["dear"], code, [])


def test_a_small_server_runs_the_methods_that_fit():
    request = CompareRequest(terms=TERMS, methods=["binary_cut", "mclust"])
    assert list(errors(within(compare, request, memory=9 * len(TERMS) ** 2))) == ["mclust"]


def test_memory_is_wanted_only_for_rivals():
    assert working_memory(MethodRequest(terms=TERMS), 15_000) == 0
    assert working_memory(CompareRequest(terms=TERMS, methods=["binary_cut"]), 15_000) == 0
    assert 0 < working_memory(MethodRequest(terms=TERMS, method="pam"), 500) < MOST_MEMORY
    assert working_memory(CompareRequest(terms=TERMS), 15_000) == MOST_MEMORY


def test_listing_the_methods_loads_no_library():
    script = (
        "import sys, termfold.analyses.cluster, termfold.analyses.compare as compare; compare.method_names();"
        "print([name for name in ('sklearn', 'igraph', 'kmedoids') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
