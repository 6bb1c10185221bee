"""Recognising an organism, and serving it through orthologs."""

import gzip
import json

import msgspec
import numpy as np
import pandas as pd
import pytest

from termfold.analyses.context import Context
from termfold.analyses.genes.library import open_library
from termfold.errors import Invalid
from termfold.formats.upload import File, ReferenceFiles
from termfold.model.common import Request
from termfold.model.enrichment import EnrichRequest
from termfold.model.limits import Limits
from termfold.reference.build import build_bundle
from termfold.reference.build_embedded import organism_tables
from termfold.reference.bundle import arrow_file
from termfold.reference.catalog import OwnReference, open_catalog
from termfold.reference.known_genes import known_genes
from termfold.reference.organisms import ORGANISMS
from termfold.settings import Settings
from tests.benchmarks.orthologs import genes_with_ortholog, share_with_a_term, with_both_copies
from tests.readers.support import run
from tests.readers.test_own_reference import gaf
from tests.support import analyse
from tests.unit.test_enrich import PLANT, REPAIR, STEROL, codes, enrich

MOUSE = [gene.capitalize().replace("Tp53", "Trp53").replace("Mre11", "Mre11a") for gene in REPAIR]
YEAST = "CDC6 CDC45 MCM2 MCM3 ORC1 POL30 RFA1 RNR1 CLB5 CLN1 SWE1 RAD27 RAD53 CDC21".split()  # noqa: SIM905
SERVED = [name for name, each in ORGANISMS.items() if each.by_orthologs]


def refused(**fields):
    with pytest.raises(Invalid) as caught:
        enrich(**fields)
    return caught.value


def library_of(genes, **fields):
    request = msgspec.convert({"genes": genes, **fields}, EnrichRequest)
    context = Context(open_catalog(()).select(request, OwnReference()), Limits())
    return open_library(request, {"/genes": genes}, context)


def test_mouse_genes_give_the_terms_of_their_orthologs_under_their_own_names():
    result = enrich(genes=[*MOUSE, "Gm26917", "Xist"])
    assert (result.provenance.annotations, result.provenance.orthologs) == ("mouse", "HCOP 2022-09")
    assert next(term for term in result.terms if term.id == "GO:0006974").genes == sorted(MOUSE)
    assert {each.input: each.reason for each in result.unplaced}["Gm26917"] == "no_ortholog"
    assert "reference fetch mouse" in next(w.detail for w in result.warnings if w.code == "orthologs_used")
    assert result.background_size < enrich(genes=REPAIR).background_size
    assert enrich(genes=[*MOUSE, "Gm26917", "Xist"], annotations="mouse").terms == result.terms


def test_every_kind_of_mouse_id_shows_as_the_gene_s_own_symbol():
    names = [
        "22059",
        "ENSMUSG00000059552.14",
        "MGI:98834",
        "MGI:MGI:98834",
        "p53",
        "Ins1",
        "INS2",
        "Fh1",
        "nosuch",
    ]
    symbols = library_of(MOUSE).symbols(names)
    assert symbols == [*["Trp53"] * 5, "Ins1", "Ins2", "Fh1", None]
    human = library_of(REPAIR).index.find(["FH", "INS", "INS"])
    assert library_of(MOUSE).index.find(["Fh1", "Ins1", "Ins2"]).tolist() == human.tolist()


def test_genes_that_share_an_ortholog_count_once_in_list_and_background():
    result = enrich(genes=[*MOUSE, "Ins1", "Ins2"], background=[*MOUSE, "Ins1", "Ins2", "Alb"], alpha=1)
    assert (result.lists[0].tested, result.background_size) == (13, 14)


@pytest.mark.parametrize("name", SERVED)
def test_each_gene_has_a_best_supported_ortholog(shared, name):
    pairs = pd.read_csv(shared / f"data/organisms/{name}/orthologs.tsv.gz", sep="\t", dtype={"entrez": str})
    pairs = pairs.dropna(subset=["entrez", "human_entrez"])
    best = pairs[pairs["support_n"] == pairs.groupby("entrez")["support_n"].transform("max")]
    best = best.assign(human=library_of(REPAIR).index.find([f"{id_:.0f}" for id_ in best["human_entrez"]]))
    best = best.assign(found=library_of(list(best["entrez"][:50])).index.find(list(best["entrez"])))
    # A few genes have two Entrez ids, or an ortholog that has since been withdrawn.
    assert (best["human"] == best["found"]).groupby(best["entrez"]).any().mean() > 0.98


@pytest.mark.parametrize("name", ["pig", "zebrafish"])
def test_the_embedded_tables_are_what_their_sources_give(shared, name):
    for table, content in organism_tables(ORGANISMS[name], shared / "data/organisms" / name).items():
        assert arrow_file(content) == (ORGANISMS[name].folder / f"{table}.arrow").read_bytes()


@pytest.mark.parametrize("name", SERVED)
def test_an_organism_is_recognised_by_its_symbols_and_ids(name):
    symbols = np.random.default_rng(0).choice(genes_with_ortholog(name), 1000).tolist()
    ids = [each.decode() for each in ORGANISMS[name].genes.packed if each.startswith(b"ENS")][:3000:100]
    for genes in (symbols, ids):
        assert library_of(genes).reference.annotations.name == name


def test_of_organisms_that_fit_alike_the_commoner_is_taken_and_the_other_is_named():
    result = enrich(genes=["Atm", "Brca1", "Brca2", "Rad51", "Chek1"])
    assert result.provenance.annotations == "mouse"
    assert "annotations=rat" in next(w.detail for w in result.warnings if w.code == "organism_recognised")


@pytest.mark.parametrize(
    ("name", "genes"),
    [
        ("yeast", YEAST),
        ("yeast", ["YAL001C", "YBR049C", "YGR149W"]),
        ("fly", ["dpp", "wg", "hh", "Su(H)", "Act5C", "CG13430", "Cdk1"]),
        ("worm", ["daf-2", "daf-16", "age-1", "Y110A7A.10"]),
        ("arabidopsis", PLANT),
        ("arabidopsis", ["CRY1", "CRY2", "PHYA", "PHYB", "PIF3", "HY5", "COP1", "SPA1", "DET1"]),
    ],
)
def test_a_distant_organism_is_refused_with_the_command_that_fetches_it(name, genes):
    command = f"`termfold reference fetch {name}`"
    assert f"Run {command}" in refused(genes=genes).detail
    assert command in refused(genes=genes, annotations=name).detail
    assert command in refused(genes=genes, gene_sets={"human": [*REPAIR, "CDC6", "MCM2"]}).detail


def test_human_aliases_are_not_taken_for_yeast():
    assert enrich(genes=["HER2", "PDL1", "OCT4", "CDC2", "TP53"]).provenance.annotations == "human"


def test_every_published_human_signature_is_human(shared):
    with gzip.open(shared / "data/gene-sets/signatures.gmt.gz", "rt") as lines:
        signatures = [set(line.rstrip("\n").split("\t")[2:]) for line in lines]
    reference = open_catalog(()).select(Request(), OwnReference())
    assert {reference.recognise(genes).name for genes in signatures} == {"human"}


@pytest.mark.parametrize("other", [MOUSE, MOUSE[:6], YEAST])
def test_lists_of_two_organisms_are_refused(other):
    refusal = refused(lists={"a": other, "b": STEROL})
    assert (refusal.code, refusal.pointer) == ("mixed_organisms", "/lists/a")


def test_tables_and_matrices_find_their_mouse_genes():
    table = "note,id\n" + "".join(f"row {at},{gene}\n" for at, gene in enumerate(MOUSE))
    assert json.loads(run(table, to="enrich"))["provenance"]["annotations"] == "mouse"
    values = np.random.default_rng(0).normal(size=(12, 4)).tolist()
    result = analyse("compress", genes=MOUSE, samples=list("abcd"), values=values).result
    assert (result.provenance.annotations, result.coverage.annotated) == ("mouse", 12)


@pytest.mark.parametrize(
    ("names", "choice", "expected"),
    [
        (["ENSMUSG00000059552", "ENSMUSG00000034218", "nothing"], None, [True, True, False]),
        (["ENSMUSG00000059552", "TP53"], "human", [False, True]),
        (["FBgn0000008", "FBgn0000003"], None, [True, True]),
        (["down", "wg", "a"], None, [False, False, False]),
        ([], None, []),
    ],
)
def test_known_genes(names, choice, expected):
    assert (
        known_genes(names, open_catalog(()), Request(annotations=choice), OwnReference()).tolist() == expected
    )


def test_terms_are_clustered_with_an_organism_s_genes():
    terms = ["GO:0006281", "GO:0006302", "GO:0006695"]
    assert "orthologs_used" in codes(analyse("binary_cut", terms=terms, annotations="mouse").result)
    clusters = analyse("kappa_hierarchical", terms=terms, annotations="mouse").result.clusters
    assert {"Trp53", "Hmgcr"} <= {gene for cluster in clusters for gene in cluster.genes}


@pytest.mark.parametrize("members", [["TP53", "FH", "ATM", "CXCL8"], ["7157", "2271", "472", "3576"]])
def test_human_sets_serve_the_mouse(members):
    result = enrich(genes=["Trp53", "Fh1", "Atm"], gene_sets={"s": members, "rest": STEROL}, sources=[])
    assert [(term.genes, term.term_size) for term in result.terms] == [(["Atm", "Fh1", "Trp53"], 3)]


def test_the_mouse_s_own_sets_keep_each_of_its_genes():
    genes = ["Ins1", "Ins2", "Gm26917", "Trp53"]
    result = enrich(genes=genes, gene_sets={"s": genes, "rest": [gene.capitalize() for gene in STEROL]})
    assert [(term.id, term.hits) for term in result.terms] == [("s", 4)]


@pytest.mark.parametrize(("name", "taxon"), [("mouse", "7"), ("mgi", "10090")])
def test_a_mounted_set_is_chosen_before_orthologs(tmp_path, name, taxon):
    rows = [gaf(gene, gene, "", "GO:0006281") for gene in MOUSE] + [gaf("Alb", "Alb", "", "GO:0006412")]
    files = ReferenceFiles(
        annotations=File(name, "".join(rows).replace("taxon:7", f"taxon:{taxon}").encode())
    )
    build_bundle(tmp_path, files, Limits())
    settings = Settings(reference=(str(tmp_path),))
    mouse, human = (
        json.loads(run(" ".join(each), to="enrich", settings=settings)) for each in (MOUSE, REPAIR)
    )
    assert (mouse["provenance"]["annotations"], mouse["provenance"]["orthologs"]) == (name, None)
    assert (mouse["background_size"], human["provenance"]["annotations"]) == (13, "human")


@pytest.mark.parametrize("name", ["mouse", "zebrafish"])
def test_large_families_give_random_lists_no_terms(name):
    symbols = genes_with_ortholog(name)
    draws = with_both_copies(symbols) if name == "zebrafish" else [[gene] for gene in symbols]
    assert share_with_a_term(name, draws, 2000, 100) <= 0.1


def test_a_large_family_is_still_found_where_it_is_enriched():
    receptors = [gene for gene in genes_with_ortholog("mouse") if gene.startswith(("Or4", "Or5"))][::8]
    assert "GO:0004984" in {term.id for term in enrich(genes=receptors).terms}


def test_the_ontology_and_the_sets_have_backgrounds_of_their_own():
    sent = [*REPAIR, *STEROL, "A1BG-AS1", "novel", "NOSUCH"]
    library = library_of(REPAIR, gene_sets={"s": [*REPAIR[:3], "novel"]}, sources=["GO:MF"])
    background = library.index.find(sent)
    assert (library.ontology_genes(background).sum(), library.set_genes(background).sum()) == (22, 24)
    assert library.ontology_genes().sum() == library_of(REPAIR, sources=["GO:MF"]).ontology_genes().sum()
    alone = library_of(PLANT[:5], gene_sets={"s": PLANT[:8]}, background=PLANT)
    assert alone.set_genes(alone.index.find(PLANT)).sum() == len(PLANT)
