"""The faults that users of other GO tools report, each tried on a running server."""

import csv
import io

import httpx
import pyarrow as pa
import pytest

from termfold.analyses.terms.measures import OVERLAP, SEMANTIC
from tests.oracles.terms import plain_go

REPAIR, BREAKS, BEHAVIOUR = "GO:0006281", "GO:0006302", "GO:0007610"
OLD = "go-2022-07"


@pytest.fixture
def post(server):
    def send(path, terms, format="json", **options):
        reply = httpx.post(
            server + path, json={"terms": terms, **options}, params={"format": format}, timeout=120
        )
        assert reply.status_code == 200, reply.text
        return reply.json() if format == "json" else reply

    return send


@pytest.fixture
def cut(post):
    return lambda terms, **options: post("/cluster/binary-cut", terms, **options)


@pytest.fixture
def between(post):
    return lambda a, b, **options: post("/similarity", [a, b], **options)["matrix"][0][-1]


def test_bad_ids_are_listed_with_reasons(cut):
    result = cut(["GO:0003723", "GO:0000988", "GO:9999999", "GO:00062810"])
    assert [term["id"] for term in result["terms"]] == ["GO:0003723"]
    assert [each["reason"] for each in result["unplaced"]] == ["obsolete", "unknown", "malformed"]


def test_a_secondary_id_counts_once_and_follows_its_release(cut, post):
    (term,) = cut(["GO:0006917", "GO:0006915"])["terms"]
    assert (term["id"], term["inputs"]) == ("GO:0006915", ["GO:0006915", "GO:0006917"])
    assert term["flags"] == ["secondary_id", "broad"]
    assert post("/similarity", ["GO:0019952"])["mapped"] == {"GO:0019952": "GO:0022414"}
    assert post("/similarity", ["GO:0019952"], ontology=OLD)["terms"] == ["GO:0000003"]


def test_unannotated_terms_stay(cut, between):
    pair = ["GO:0015979", "GO:0019684"]
    result = cut(pair)
    assert [term["flags"] for term in result["terms"]] == [["unannotated"]] * 2
    assert result["provenance"]["options"]["ic"] == "structure"
    assert between(*pair, measure="wang") == pytest.approx(0.740, abs=5e-4)
    assert 0 < between(*pair, measure="lin") < 1


def test_a_term_has_its_descendants_genes_once_each(post):
    result = post("/cluster/kappa-hierarchical", ["GO:0033700", "GO:0120254"], ontology=OLD, min_kappa=0.9)
    first, second = (cluster["genes"] for cluster in result["clusters"])
    assert len(set(first)) == len(first) < 19 < len(second)
    assert post("/similarity", ["GO:0120254"], ontology=OLD)["flags"] == {}


def test_namespaces_are_clustered_apart(cut):
    assert (
        len({cluster["namespace"] for cluster in cut([REPAIR, "GO:0003677", "GO:0005634"])["clusters"]}) == 3
    )


def test_tiny_lists(cut):
    results = [cut([REPAIR]), cut([REPAIR, BEHAVIOUR]), cut(["GO:0000988"])]
    assert [(len(each["clusters"]), len(each["unplaced"])) for each in results] == [(1, 0), (2, 0), (0, 1)]
    assert results[0]["scores"] == {
        "difference_score": None,
        "block_mean": None,
        "clusters": 1,
        "large_clusters": 0,
    }


def test_known_values(between):
    assert between("GO:0007049", "GO:0022402", measure="wang") == pytest.approx(0.8175, abs=5e-5)
    assert between("GO:0006695", "GO:1902653", measure="wang") == pytest.approx(0.653, abs=5e-4)
    assert between("GO:0008150", "GO:0008150", measure="lin") == 0


@pytest.mark.parametrize("measure", [*SEMANTIC, *OVERLAP])
def test_every_measure_runs_across_a_regulates_edge(post, measure):
    result = post("/similarity", ["GO:0042981", "GO:0006915"], measure=measure)
    assert 0 < result["matrix"][0][1] <= 1
    assert result["provenance"]["options"]["measure"] == measure


def test_a_higher_min_kappa_gives_more_groups(post, between):
    sets = [{"id": "a", "genes": list("xyz")}, {"id": "b", "genes": list("wxyz")}]
    assert between(*sets, universe=7) == pytest.approx(0.72)
    groups = [post("/cluster/kappa-hierarchical", sets, universe=7, min_kappa=at) for at in (0.7, 0.72, 0.75)]
    assert [len(each["clusters"]) for each in groups] == [1, 1, 2]


def test_ties_repeats_and_order_leave_one_representative(cut):
    tied = [{"id": REPAIR, "p_value": 0.01}, {"id": BREAKS, "p_value": 0.01}]
    repeated = [*tied, {"id": REPAIR, "p_value": 0.04}]
    for terms in (tied, tied[::-1], [BREAKS, REPAIR], repeated):
        (only,) = cut(terms)["clusters"]
        assert (only["representative"], only["size"]) == (REPAIR, 2)
    assert cut(repeated)["terms"][0]["p_value"] == 0.01


def test_releases_do_not_mix(cut, between):
    pair = {"a": "GO:0003677", "b": "GO:0003723", "measure": "wang"}
    assert [between(**pair, ontology=OLD), between(**pair)] == pytest.approx([0.750, 0.661], abs=5e-4)
    old, new = cut(["GO:0006379"], ontology=OLD), cut(["GO:0006379"], ontology="go-2026-01")
    assert (len(old["terms"]), new["unplaced"][0]["reason"]) == (1, "obsolete")
    assert [each["provenance"]["ontology_release"] for each in (old, new)] == ["2022-07-01", "2026-01-23"]


def test_small_clusters_show_under_the_same_id_in_every_format(cut):
    terms = [REPAIR, BREAKS, BEHAVIOUR]
    result = cut(terms)
    assert [(each["label"], each["size"]) for each in result["clusters"]] == [
        ("DNA repair", 2),
        ("behavior", 1),
    ]
    arrow = pa.ipc.open_stream(cut(terms, format="arrow").content).read_all()["cluster"].to_pylist()
    text = [int(row["cluster"]) for row in csv.DictReader(io.StringIO(cut(terms, format="csv").text))]
    assert [term["cluster"] for term in result["terms"]] == arrow == text == [1, 1, 2]


def test_keywords_are_data(cut):
    (only,) = cut(["GO:0006511", "GO:0043161"])["clusters"]
    words = [keyword["word"] for keyword in only["keywords"]]
    assert words == ["ubiquitin", "dependent", "catabolic", "protein"]  # "process" is a stop word


def test_sets_that_are_no_go_terms(post, between):
    sets = [{"id": "A", "genes": ["TP53", "ATM", "CHEK2"]}, {"id": "B", "genes": ["TP53", "ATM", "BRCA1"]}]
    assert between(*sets, measure="jaccard") == 0.5
    assert post("/cluster/kappa-hierarchical", sets)["clusters"][0]["label"] == "A"


def test_three_thousand_terms(cut):
    assert sum(cluster["size"] for cluster in cut(plain_go().sample(3000, seed=0))["clusters"]) == 3000


def test_a_request_saved_with_the_first_release_still_works(cut):
    saved = {"ontology": OLD, "annotations": "human", "measure": "rel", "ic": "annotations", "max_p": 0.05}
    saved |= {"exclude_evidence": ["IEA"], "cutoff": 0.85, "splitter": "pam", "refine": False}
    term = {
        "id": REPAIR,
        "name": "DNA repair",
        "genes": ["ATM"],
        "p_value": 1e-8,
        "enrichment": 4.2,
        "list": "a",
    }
    result = cut([term, {"id": BREAKS, "log10_p": -3, "list": "a"}], **saved)
    assert result["clusters"][0]["terms"] == [REPAIR, BREAKS]
    assert saved.items() <= result["provenance"]["options"].items()
