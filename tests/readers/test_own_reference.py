# ruff: noqa: E501
import gzip
import json
import socket
from pathlib import Path

import pytest

from termfold.formats.annotations import read_annotations
from termfold.formats.gmt import read_gmt
from termfold.formats.upload import File, ReferenceFiles
from termfold.model.common import Request
from termfold.model.limits import Limits
from termfold.reference import build_ontology as building
from termfold.reference import cache
from termfold.reference.build import build_bundle
from termfold.reference.catalog import OwnReference, open_catalog
from termfold.reference.uploads import own_reference
from termfold.settings import Settings
from tests.readers.support import part, refusal, run, tabs, workbook

OBO = """format-version: 1.2
data-version: toys/releases/2024-05-01/toys.obo
default-namespace: toys

[Term]
id: T:1
name: toy {of any kind}
xref: a sloppy "xref

[Term]
id: T:2
name: bäll ! a comment
alt_id: T:9
is_a: T:1 {source="x"} ! toy
is_a: OTHER:1
relationship: has_part T:3

[Term]
id: T:3
name: stitch
relationship: BFO:0000050 T:2

[Term]
id: T:4
is_obsolete: true
replaced_by: T:2

[Typedef]
id: has_part
"""


def file(content, name="mine"):
    return File(name, content.encode() if isinstance(content, str) else content)


def select(limits=None, **files):
    own = own_reference(
        ReferenceFiles(**{name: file(each) for name, each in files.items()}), limits or Limits(), None
    )
    return open_catalog(()).select(Request(), own)


@pytest.mark.parametrize("content", [OBO, OBO.replace("\n", "\r").encode("utf-16"), OBO.encode("cp1252")])
def test_an_ontology_as_people_write_them(content):
    reference = select(obo=content)
    ontology = reference.ontology
    assert (ontology.release, ontology.info.namespaces, reference.annotations) == (
        "2024-05-01",
        ["toys"],
        None,
    )
    assert ontology.names == ["toy {of any kind}", "bäll", "stitch", "T:4"]
    assert ontology.ancestors.toarray().astype(int).tolist() == [
        [1, 0, 0, 0],
        [1, 1, 0, 0],
        [1, 1, 1, 0],
        [0, 0, 0, 1],
    ]
    assert (ontology.index["T:9"], ontology.replaced_by(3)) == (1, ["T:2"])
    assert [warning.code for warning in reference.warnings] == ["ontology_parents_unknown"]


@pytest.mark.parametrize(
    "line",
    [
        'def: "Round, \\"mostly\\"." [a sloppy, xref',
        "def: no quotes",
        "synonym: ball",
        "name:",
        "!is_obsolete: true",
        "  is_obsolete: False",
        "is_a: T:1 {cardinality=1} ! toy",
        'relationship: part_of T:2 {all_only="true"}',
        'is_a: T:3 {gci_relation="part_of", gci_filler="NCBITaxon:9606"}',
        "\n[Instance]\nid: mine\nwhat is this\n\n[Term] ! again\nid: T:2",
    ],
)
def test_a_sloppy_line_or_a_qualified_edge_changes_no_term(line):
    plain, other = (select(obo=OBO.replace("alt_id", f"{each}\nalt_id")).ontology for each in ("", line))
    assert (other.names, other.index) == (plain.names, plain.index)
    assert (other.ancestors != plain.ancestors).nnz == 0


def test_the_cell_ontology_loads(shared):
    ontology = select(obo=(shared / "real-files/misread/cl_general_cut.obo").read_bytes()).ontology
    assert ontology.ancestors[ontology.index["CL:0000066"], ontology.index["CL:0000000"]]


def test_an_import_is_neither_fetched_nor_opened(tmp_path):
    other = tmp_path / "other.obo"
    other.write_text("format-version: 1.2\n\n[Term]\nid: OTHER:1\n")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        imports = f"import: http://127.0.0.1:{listener.getsockname()[1]}/other.obo\nimport: {other}\n"
        ontology = select(obo=OBO.replace("default-n", f"{imports}default-n")).ontology
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "OTHER:1" not in ontology.index


def test_a_broken_ontology_is_explained():
    cycle = refusal(select, obo="[Term]\nid: A:1\nis_a: A:2\n\n[Term]\nid: A:2\nis_a: A:1\n")
    assert (cycle.code, "A:1" in cycle.detail, "A:2" in cycle.detail) == ("ontology_cycle", True, True)
    assert refusal(select, obo=OBO.replace("alt_id: T:9", "what is this")).pointer == "/obo/13"
    assert "OWL" in refusal(select, obo='<?xml version="1.0"?>\n<rdf:RDF>').detail
    assert refusal(select, obo="[Term]\nid: A:1\nis_obsolete: true\n").code == "empty_ontology"
    for limits in (Limits(ancestor_pairs=5), Limits(ontology_terms=3)):
        assert refusal(select, limits, obo=OBO).status == 413


def test_an_ontology_is_parsed_once_and_the_cache_is_bounded(tmp_path, monkeypatch):
    parsed, read_obo = [], building.read_obo
    monkeypatch.setattr(building, "read_obo", lambda *given: parsed.append(1) or read_obo(*given))
    first, second = (run("T:2\nT:3", part("obo", OBO, "toys.obo"), cache=tmp_path) for _ in range(2))
    assert (first, len(parsed), len(json.loads(first)["terms"])) == (second, 1, 2)
    (entry,) = tmp_path.iterdir()
    monkeypatch.setattr(cache, "_CACHE_BYTES", 1.5 * sum(each.stat().st_size for each in entry.iterdir()))
    cache.cached_ontology(file(OBO + "\n"), Limits(), tmp_path)
    assert (len(parsed), len(list(tmp_path.iterdir())), entry.exists()) == (2, 1, False)


def test_any_gene_ids_count_and_an_unknown_term_is_reported():
    reference = select(annotations="g1\tGO:0015979\ng2\tGO:0019684\ng3\tGO:9999999\n")
    sizes = reference.annotations.term_genes.sum(axis=1)
    assert [sizes[reference.ontology.index[id_]] for id_ in ("GO:0015979", "GO:0019684")] == [2, 1]
    assert "GO:9999999" in reference.warnings[0].detail
    assert refusal(select, annotations="g1\tHP:0000118\n").code == "annotations_mismatch"


def gaf(gene, symbol, qualifier, term, evidence="IEA", aliases=""):
    cells = [
        "DB",
        gene,
        symbol,
        qualifier,
        term,
        "REF:1",
        evidence,
        "",
        "P",
        '"a name',
        aliases,
        "gene",
        "taxon:7",
    ]
    return "\t".join([*cells, "20240101", "DB", "", ""]) + "\n"


ANNOTATIONS = {
    "GAF": "!gaf-version: 2.2\n"
    + gaf("g1", "A", "involved_in", "GO:0006281")
    + gaf("g1", "A", "", "GO:0006412")
    + gaf("g2", "B", "NOT|involved_in", "GO:0006281")
    + gaf("g2", "B", "", "GO:0005634"),
    "topGO": "g1\tGO:0006281, GO:0006412\ng0\ng9\ng8\t\ng2\tGO:0005634\n",
    "a pair a row": "My annotations\ngene,GO\ng1,GO:0006281\ng1,GO:0006412\ng2,GO:0005634\n",
    "spaces": "g1 GO:0006281,GO:0006412\ng2 GO:0005634\n",
    "WEGO": "g1\tGO:0006281\tGO:0006412\ng2\tGO:0005634\n",
    "term first": "GO:0006281\tg1\nGO:0006412\tg1\nGO:0005634\tg2\n",
    "eggNOG-mapper": tabs("""
        ## emapper-2.1.12
        #query | seed_ortholog | evalue | Description | Preferred_name | GOs | EC | KEGG_ko
        g1 | 3702.X | 1e-9 | a protein | recA | GO:0006281,GO:0006412 | 1.1.1.1 | ko:K03553
        g0 | 3702.Y | 1e-9 | - | - | - | - | -
        g2 | 3702.Z | 1e-9 | see GO:0000001 | - | GO:0005634 | - | -
        ## 3 queries scanned"""),
    "InterProScan": "g1\tmd5\t99\tPfam\tPF00154\tGO:0006281(InterPro)|GO:0006412(PANTHER)\ng2\tmd5\t9\tPfam\tPF00001\tGO:0005634",
    "gene2go": tabs("""
        #tax_id | GeneID | GO_ID | Evidence | Qualifier
        7 | g1 | GO:0006281 | IEA | involved_in
        7 | g1 | GO:0006412 | IDA | -
        7 | g2 | GO:0006281 | IDA | NOT involved_in
        7 | g2 | GO:0005634 | IDA | located_in"""),
    "xlsx": workbook(
        A=[["GO term accession", "Gene stable ID"], ["GO:0006281; GO:0006412", "g1"], ["GO:0005634", "g2"]]
    ),
}


@pytest.mark.parametrize("kind", ANNOTATIONS)
def test_annotations_of_any_layout(kind):
    rows = read_annotations(file(ANNOTATIONS[kind]), Limits()).rows
    assert [row[:2] for row in rows] == [("g1", "GO:0006281"), ("g1", "GO:0006412"), ("g2", "GO:0005634")]


def test_annotations_of_another_ontology():
    text = "ncbi_gene_id\tgene_symbol\thpo_id\tdisease_id\n10\tNAT2\tT:2\tOMIM:243400\n"
    annotations = select(obo=OBO, annotations=text).annotations
    assert (annotations.unknown_ids, annotations.genes.find(["nat2", "10"]).tolist()) == ([], [0, 0])
    assert select(obo=OBO, annotations="MGI:1\tT:2;T:3\n").annotations.stored.info.rows == 2


def test_broken_annotations_are_explained():
    assert refusal(select, annotations=ANNOTATIONS["GAF"] + "DB\tg3\tC\n").pointer == "/annotations/6"
    assert refusal(select, annotations="TP53\nATM\n").code == "no_annotations"
    assert refusal(select, Limits(memberships=2), annotations=ANNOTATIONS["topGO"]).status == 413


def test_genes_go_by_all_their_names():
    text = gaf("id1", "dl", "", "GO:0006281", aliases="shared|own") + gaf(
        "id2", "Dl", "", "GO:0006412", aliases="shared"
    )
    ids = "Gene stable ID,Gene description,MGI ID\nENSMUSG01,a gene,id1\nENSMUSG02,another gene,id2\n"
    genes = select(annotations=text, gene_ids=ids).annotations.genes
    names = ["dl", "Dl", "DL", "ID2", "Own", "shared", "ENSMUSG02.5", "a gene"]
    assert genes.find(names).tolist() == [0, 1, -2, 1, 0, -2, 1, -1]
    assert genes.symbols.tolist() == ["dl", "Dl"]
    assert refusal(select, annotations=text, gene_ids="x,y\nz,w").code == "gene_ids_unmatched"
    assert refusal(select, gene_ids=ids).code == "missing_part"


def test_gmt():
    text = tabs("""
        DNA Repair | R-HSA-73894 | TP53 | NA |
        HALLMARK_X | https://example.org/HALLMARK_X | ATM,1.0
        translation (GO:0006412) |  | MYC
        hsa04110 | Cell cycle | MYC
        hsa04110 | Cell cycle | ATM""")
    assert [(each.id, each.name, each.genes) for each in read_gmt(file(text), Limits())] == [
        ("R-HSA-73894", "DNA Repair", ["TP53", "NA"]),
        ("HALLMARK_X", None, ["ATM"]),
        ("GO:0006412", "translation", ["MYC"]),
        ("hsa04110", "Cell cycle", ["MYC", "ATM"]),
    ]
    assert refusal(read_gmt, file(text + "a set without tabs\n"), Limits()).pointer == "/gmt/6"
    assert refusal(read_gmt, file(text), Limits(gene_sets=3)).status == 413


def test_a_workbook_or_a_table_of_results_is_no_gmt():
    david = "Category\tTerm\tCount\t%\tPValue\tGenes\nGOTERM_BP\tGO:0006281~DNA repair\t2\t3.9\t1.8E-23\tATM, NBN\n"
    for content in (david, workbook(A=[["set", "name", "ATM", "NBN"]])):
        assert refusal(read_gmt, file(content), Limits()).code == "bad_gmt"


def test_a_gmt_s_limit_counts_its_genes_and_not_its_padding():
    text = file("# a\tb\tc\nA\t\tg1\tg2\t\t\r\nB\tb\t7157.0\t\tg2\t\r\n")
    assert len(read_gmt(text, Limits(memberships=4))) == 2
    for limits in (Limits(memberships=3), Limits(distinct_genes=2)):
        assert refusal(read_gmt, text, limits).status == 413


def test_a_mounted_bundle_gives_what_the_uploaded_files_give(tmp_path):
    annotations = "".join(f"g{n}\t{'T:3' if n < 6 else 'T:1'}\n" for n in range(60))
    gmt = "S\tfirst\tg0\tg1\tg2\tg3\nR\trest\t" + "\t".join(f"g{n}" for n in range(4, 60))
    files = ReferenceFiles(file(OBO, "toys"), file(annotations, "shop"), gmt=(file(gmt, "boxes"),))
    info, warnings = build_bundle(tmp_path / "toys", files, Limits())
    assert (info.annotations.genes, [each.code for each in warnings]) == (60, ["ontology_parents_unknown"])
    parts = [
        part("obo", gzip.compress(OBO.encode()), "toys.obo.gz"),
        part("annotations", annotations, "shop.tsv"),
    ]
    uploaded = run("g0 g1 g2 g3", *parts, part("gmt", gmt, "boxes.gmt"), to="enrich")
    settings = Settings(reference=(str(tmp_path),))
    mounted = run("g0 g1 g2 g3", to="enrich", settings=settings, ontology="toys", sources="toys,boxes")
    assert json.loads(uploaded)["terms"] == json.loads(mounted)["terms"]
    assert {term["id"] for term in json.loads(mounted)["terms"]} == {"S", "T:2", "T:3"}


def test_bundles_that_cannot_be_mounted(tmp_path):
    assert refusal(open_catalog, (str(tmp_path),)).code == "no_bundle"
    built_in = ReferenceFiles(file(OBO, "go-2026-01"))
    assert refusal(build_bundle, tmp_path / "a", built_in, Limits()).code == "bundle_names_clash"
    assert not (tmp_path / "a").exists()
    for folder in "ab":
        build_bundle(tmp_path / folder, ReferenceFiles(file(OBO, "twin")), Limits())
    assert refusal(open_catalog, (str(tmp_path),)).code == "bundle_names_clash"
    (tmp_path / "a" / "bundle.json").write_text('{"format": 99}')
    assert "newer termfold" in refusal(open_catalog, (str(tmp_path),)).detail


def test_a_stored_bundle_of_format_1_still_opens():
    catalog = open_catalog((str(Path(__file__).parent / "bundle-format-1"),))
    reference = catalog.select(Request(ontology="toys"), OwnReference())
    assert (reference.ontology.names, reference.ontology.index["T:9"]) == (["toy", "ball", "doll"], 1)
    assert reference.annotations.term_genes.toarray().tolist() == [[1, 1], [1, 0], [0, 1]]
    assert reference.annotations.genes.find(["beta"]).tolist() == [1]
    assert reference.mounted_sets["boxes"].to_pylist() == [
        {"id": "S1", "name": "first", "genes": ["g1", "g2"]}
    ]
