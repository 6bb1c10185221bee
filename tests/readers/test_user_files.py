"""Real files of other tools, posted as they are, against the figures of their manifest."""

import csv

import httpx
import pytest
from sklearn.metrics import adjusted_rand_score

from termfold.formats.annotations import read_annotations
from termfold.formats.gmt import read_gmt
from termfold.formats.obo import read_obo
from termfold.formats.upload import open_file
from termfold.model.limits import Limits
from tests.readers.support import read
from tests.support import SHARED

FOLDER = SHARED / "user-files"
_LINES = (FOLDER / "MANIFEST.tsv").read_text().splitlines() if FOLDER.is_dir() else []
MANIFEST = {row["file"]: row for row in csv.DictReader(_LINES, delimiter="\t")}
# The manifest also counts rows that are no terms: NA, UNCLASSIFIED, and a summary with its group's genes.
NOT_TERMS = {"fgsea.txt": 1, "panther.txt": 1}
# One of the 103 genes of enrichGO's first term is NA.
FIRST_GENE_COUNTS = {"clusterprofiler-enrichgo.csv": 102, "metascape.xlsx": "5"}

pytestmark = pytest.mark.usefixtures("shared")


def of_kind(kind):
    return [name for name, row in MANIFEST.items() if row["kind"] == kind]


def post(server, path, name, **options):
    return httpx.post(f"{server}{path}", content=(FOLDER / name).read_bytes(), params=options, timeout=120)


def opened(name):
    return open_file(name, (FOLDER / name).read_bytes(), Limits().body_bytes)


@pytest.mark.parametrize("name", of_kind("enrichment"))
def test_a_term_table(server, name):
    expected, terms = MANIFEST[name], read((FOLDER / name).read_bytes()).request.terms
    ids = {term.id for term in terms}
    assert len(ids) == int(expected["distinct_ids"]) - NOT_TERMS.get(name, 0)
    assert terms[0].id == expected["first_id"]
    assert len(terms[0].genes or ()) == int(FIRST_GENE_COUNTS.get(name, expected["first_gene_count"]) or 0)

    result = post(server, "/cluster/binary-cut", name, max_p=1).raise_for_status().json()
    assert result["tables"][0]["rows"] == int(expected["rows"])
    placed = {id_ for term in result["terms"] for id_ in term["inputs"] or [term["id"]]}
    assert placed | {each["input"] for each in result["unplaced"] if each["reason"] != "not_a_term"} == ids
    assert len(placed) > 0.4 * len(ids)


@pytest.mark.parametrize("run", range(1, 6))
def test_metascape_s_own_file_gives_its_groups(server, run):
    path = SHARED / "parity" / "metascape" / f"run-{run}.csv"
    groups = {row["GO"]: row["GROUP_ID"] for row in csv.DictReader(path.read_text().splitlines())}
    terms = post(server, "/cluster/kappa-hierarchical", path).raise_for_status().json()["terms"]
    assert len(terms) == len(groups)
    assert (
        adjusted_rand_score([groups[term["id"]] for term in terms], [term["cluster"] for term in terms])
        >= 0.99
    )


@pytest.mark.parametrize(
    ("name", "samples", "options"),
    [("GDS507.soft.gz", 17, {"id_column": "ID_REF"}), ("featurecounts.txt.gz", 38, {})],
)
def test_an_expression_matrix(name, samples, options):
    request = read((FOLDER / name).read_bytes(), to="compress", **options).request
    assert request.values.shape == (int(MANIFEST[name]["rows"]), samples)
    assert (len(set(request.genes)), request.genes[0]) == (len(request.values), MANIFEST[name]["first_id"])


def test_a_geo_dataset_is_compressed_by_its_genes(server):
    result = post(server, "/dendrogram/compress", "GDS507.soft.gz").raise_for_status().json()
    assert result["tables"][0]["columns"] == {"gene": "IDENTIFIER"}
    assert set(result["samples"]["annotations"]["disease state"]) == {"RCC", "normal"}
    assert len(result["genes"]) + len(result["unplaced"]) >= 22_645


def test_another_organism_s_counts_ask_for_annotations(server):
    reply = post(server, "/dendrogram/compress", "featurecounts.txt.gz")
    assert (reply.status_code, "annotations" in reply.json()["detail"]) == (422, True)


def test_the_ontology():
    terms = read_obo(opened("symp.obo").data, Limits()).terms
    assert (len(terms), sum(term.obsolete for term in terms)) == (1020, 125)


def test_the_gene_sets():
    sets = read_gmt(opened("go-entrez.gmt.gz"), Limits())
    assert (len(sets), sets[0].id, len(sets[0].genes)) == (2738, "GO:0000018", 16)


def test_the_annotations():
    barley = read_annotations(opened("topgo-gene2go.map.gz"), Limits())
    assert (len(barley.names), len({term for _, term, _ in barley.rows})) == (43_051, 4155)
    assert len({gene for gene, _, _ in barley.rows}) == 43_051 - 17_495
    mouse = read_annotations(opened("mouse-mgi.gaf"), Limits())
    assert (len(mouse.rows), len({gene for gene, _, _ in mouse.names})) == (2000 - 10, 424)
