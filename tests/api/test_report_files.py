"""Reports as files. The browser tests open them."""

import re

import httpx
import numpy as np
import pytest

from termfold.analyses import examples
from termfold.model.transfer import OutputOptions
from termfold.render.figures.choice import draw
from termfold.render.report import gene_tree, report_policy
from termfold.render.report.elements import p_cell
from termfold.render.report.methods import methods_of
from tests.benchmarks.reports import terms_with_genes
from tests.support import analyse

GENES = ["TP53", "ATM", "CHEK2", "BRCA1", "RPL3", "RPL4", "RPL5"]
VALUES = np.random.default_rng(0).normal(size=(len(GENES), 6)).tolist()


def report(server, terms):
    reply = httpx.post(f"{server}/cluster/binary-cut?format=html", json={"terms": terms}, timeout=120)
    return reply.raise_for_status()


def test_the_report_of_2000_terms_is_under_5_megabytes(server):
    assert len(report(server, terms_with_genes(2_000)).content) < 5e6


def test_a_report_is_the_same_each_time_and_carries_its_policy(server):
    terms = terms_with_genes(40)
    first, second = report(server, terms), report(server, terms)
    assert first.content == second.content
    carried = re.search('Content-Security-Policy" content="(.*?)"', first.text)[1].replace("&#39;", "'")
    assert carried == report_policy()
    assert first.headers["content-security-policy"].startswith(carried)


def test_the_page_is_served_with_every_module_that_it_imports(server):
    waiting, seen = [httpx.URL(f"{server}/").join(re.search('src="(.*?)"', httpx.get(server).text)[1])], set()
    while waiting:
        if (url := waiting.pop()) not in seen:
            seen.add(url)
            reply = httpx.get(url).raise_for_status()
            assert reply.headers["content-type"].startswith("text/javascript")
            waiting += map(url.join, re.findall('^import .* from "(.*)";', reply.text, re.M))
    assert any(url.path.endswith("/report.js") for url in seen)


def test_a_report_refuses_to_open_with_a_figure_that_it_lacks(server):
    reply = httpx.post(
        f"{server}/cluster/binary-cut?format=html&figure=network", content="GO:0006281", timeout=120
    )
    assert (reply.status_code, reply.json()["code"]) == (422, "unknown_figure")


def test_a_p_value_below_the_smallest_float_is_written_out():
    assert p_cell(0.0, -400 + np.log10(2.5)) == "2.500e-400"
    assert p_cell(0.0, None) == 0


def test_the_methods_say_what_was_done_and_no_more():
    terms = {"terms": ["GO:0006281", "GO:0006302"]}
    published = methods_of(analyse("binary_cut", **terms, measure="wang", cutoff=0.7, refine=False))
    assert "cutoff 0.7" in published.steps
    assert not re.search("refinement|information content|human", published.steps + published.reference)
    assert "“human” (release 2026" in methods_of(analyse("binary_cut", **terms)).reference
    own = methods_of(analyse("binary_cut", **terms, matrix=[[1, 0.5], [0.5, 1]]))
    assert own.steps.startswith("The similarities between terms were supplied.")
    alone = analyse("metrics", **terms, clusterings={"mine": [1, 1]})
    assert "concordance" not in methods_of(alone).steps

    chain = [[0, 1, 0.1, 2], *([7 + at, 2 + at, 0.2 + at, 3 + at] for at in range(5))]
    assert "average linkage" in methods_of(analyse("compress", genes=GENES, values=VALUES)).steps
    given = analyse("compress", genes=GENES, values=VALUES, linkage=chain)
    assert "average linkage" not in methods_of(given).steps


def test_the_methods_of_themes_tell_how_each_list_was_folded():
    bare = [{"id": term["id"], "list": "bare"} for term in examples.TERMS]
    steps = methods_of(analyse("themes", terms=[*examples.TERMS, *bare])).steps
    assert "each list without genes were clustered by binary cut" in steps
    assert "each list with genes were reduced to themes" in steps
    assert "likelihood" not in methods_of(analyse("themes", terms=bare)).steps


@pytest.mark.parametrize("max_p", [0, 1e-5])
def test_max_p_cuts_the_terms_of_genes_and_the_methods_say_so(max_p):
    outcome = analyse("themes", genes=examples.GENES, max_p=max_p)
    assert all(term.p_value <= max_p for term in outcome.result.terms)
    assert "not_significant" in {each.reason for each in outcome.result.unplaced}
    assert f"Terms with p ≤ {max_p:g} were kept." in methods_of(outcome).steps


def test_figures_call_your_own_matrix_plain_similarity():
    outcome = analyse("binary_cut", terms=["a", "b"], matrix=[[1, 0.5], [0.5, 1]])
    assert b">Similarity</text>" in draw(outcome, OutputOptions()).save("svg")


def test_neighbouring_samples_share_a_column_of_a_very_large_matrix(monkeypatch):
    monkeypatch.setattr(gene_tree, "_MOST_CELLS", 3 * len(GENES))
    outcome = analyse("compress", genes=GENES, values=VALUES, samples=list("abcdef"))
    described, levels = gene_tree.gene_tree(outcome.result, outcome.matrix, outcome.linkage)
    shown = (np.frombuffer(levels, np.uint8).reshape(-1, 3) / (len(described["colours"]) - 1) - 0.5) * 4
    for gene, row in zip(described["genes"], shown, strict=True):
        values = np.array(VALUES[GENES.index(gene)])
        scores = dict(zip("abcdef", (values - values.mean()) / values.std(), strict=True))
        means = [np.mean([scores[name] for name in column.split(", ")]) for column in described["samples"]]
        assert row == pytest.approx(means, abs=0.07)
