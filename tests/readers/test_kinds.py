"""What kind of file some bytes are, and what follows from it."""

import gzip

import httpx
import pytest

from termfold import steps
from termfold.settings import Settings
from tests.readers.support import codes, part, read, refusal, workbook

GENES = ["PVALB", "NES", "SOX2", "PAX6", "VIM", "FABP7", "HES1"]
MATRIX = "gene,s1,s2,s3\n" + "".join(f"{gene},{at}.5,2.5,{at * 3}\n" for at, gene in enumerate(GENES))
SAMPLES = "sample,type\ns1,ALL\ns2,ALL\ns3,AML\n"
MART = "Gene name\tGO term accession\n" + "".join(f"g{at}\tGO:0006281\n" for at in range(5))
LETTER = "Dear Kim,\n\nhere is what you asked for.\nThe rest will follow on Monday.\n\nBest wishes,\nAlex"
DESEQ = [["", "baseMean", "log2FoldChange", "padj"], *([gene, 50.5, -1.5, 0.01] for gene in GENES)]
COUNTS = (
    "Geneid\tChr\tStart\tEnd\tStrand\tLength\ta\tb\tc\n"
    + "".join(f"x{at}\t1;1\t5;9\t7;12\t+;+\t7\t1\t2\t{at % 2 + 1}\n" for at in range(4))
    + "x9\t1\t5\t7\t+\t3\t0\t4\t1\nx10\t1\t5\t7\t+\t3\t0\t4\t2\n"
)
PATHWAYS = "".join(f"Path {at}\tR-HSA-{at}\t" + "\t".join(GENES[at % 3 :]) + "\n" for at in range(1, 12))
CASES = [
    ("genes", "SOX2, NES, PAX6, VIM, FABP7, HES1"),
    ("genes", "AT1G01010,\nAT1G01020,\nAT1G01030,\n"),
    ("genes", 'c("TP53", "ATM", "MYC")'),
    ("genes", "up\tdown\tlate\nTP53\tMYC\tATM\nNBN\tFOS\tJUN\n"),
    ("genes", "HGNC:11998\nHGNC:795\nHGNC:1100\n"),
    ("genes", '["TP53", "ATM"]'),
    ("terms", "ath00010\nath00020\nath00030"),
    ("terms", "IPR000719, IPR011009"),
    ("terms", "DNA repair\ncell cycle\ntranslation"),
    ("terms", "pathway,NES,padj\nHALLMARK_HYPOXIA,1.5,0.01\nHALLMARK_APOPTOSIS,-2,0.02\n"),
    ("terms", "id,1,2\n1,1,0.5\n2,0.5,1\n"),
    ("terms", '{"terms": ["GO:0006281"]}'),
    ("gene_results", '"",p_val,avg_log2FC,p_val_adj,cluster,gene\nNES,0,1.2,0,0,NES\nATM,0,1.1,0,0,ATM\n'),
    ("gene_results", "id,logFC,FDR\nTRINITY_DN1,2.5,0.01\nTRINITY_DN2,-2.5,0.2\n"),
    ("gene_results", workbook(Notes=[["Made on Monday."]], DEGs=DESEQ)),
    ("ranks", "".join(f"{gene}\t{3.5 - at}\n" for at, gene in enumerate(GENES))),
    ("matrix", MATRIX),
    ("matrix", gzip.compress(MATRIX.encode())),
    ("matrix", "# made by a counter: genes\nGeneid\tChr\ta\tb\tc\nx1\t1;1\t5\t6\t7\nx2\t2\t1\t2\t3\n"),
    ("matrix", COUNTS),
    ("samples", SAMPLES),
    ("samples", '"","condition"\n"a1","ctl"\n"a2","ctl"\n"b1","drug"\n"b2","drug"\n'),
    ("annotations", MART),
    ("annotations", "HORVU1\tGO:0016021, GO:0005515\nHORVU2\tGO:0006281, GO:0006302\n"),
    ("annotations", "!gaf-version: 2.2\n"),
    ("gene_ids", "Gene stable ID\tGene name\nENSBTAG00000000005\tGRK3x\nENSBTAG00000000008\tKCNJ1x\n"),
    ("gene_sets", "repair\tna\tTP53\tATM\tNBN\nT cells\tna\tCD3E\tLCK\n"),
    ("gene_sets", f"{PATHWAYS}Translation\tR-HSA-72766\t5S rRNA\tRPL3\n"),
    ("ontology", "format-version: 1.2\n\n[Term]\nid: X:1\n"),
    ("unknown", LETTER),
    ("unknown", ">sp|P04637|P53_HUMAN Cellular tumor antigen\n" + "MEEPQSDPSVEPPLSQETFSDLWKLLPENNVLS\n" * 3),
    ("unknown", 'library(DESeq2)\ncounts <- read.csv("counts.csv")\ndds <- DESeq(dds)\nplot(dds)\n'),
    ("unknown", b"\x89PNG\r\n\x1a\n" + bytes(range(256))),
    ("unknown", ""),
]


@pytest.mark.parametrize(("kind", "content"), CASES, ids=[f"{at} {case[0]}" for at, case in enumerate(CASES)])
def test_content_tells_the_kind_whatever_the_name(kind, content):
    (file,) = steps.inspect([part("data", content, "tumor_samples.gmt")], Settings()).files
    assert (file.name, file.kind) == ("tumor_samples.gmt", kind)


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("cases/page/degs.xlsx", "gene_results"),
        ("cases/page/mart_export.txt", "annotations"),
        ("real-files/downloads/Reactome.gmt.gz", "gene_sets"),
        ("user-files/featurecounts.txt.gz", "matrix"),
    ],
)
def test_real_files(path, kind, shared):
    assert steps.inspect([part("data", (shared / path).read_bytes())], Settings()).files[0].kind == kind


def test_inspect_takes_a_body_or_parts(server):
    assert httpx.post(f"{server}/inspect", content=MATRIX).json() == {
        "files": [{"name": "data", "kind": "matrix"}]
    }
    files = [("data", ("b.csv", SAMPLES)), ("data", ("a.txt", LETTER))]
    assert httpx.post(f"{server}/inspect", files=files).json()["files"] == [
        {"name": "b.csv", "kind": "samples"},
        {"name": "a.txt", "kind": "unknown"},
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_a_sample_table_goes_with_its_matrix(order):
    reading = read([part("data", MATRIX, "a.csv"), part("data", SAMPLES, "b.csv")][::order], to="compress")
    assert reading.request.sample_annotations == {"type": ["ALL", "ALL", "AML"]}
    assert "file_role" in codes(reading)


def test_annotations_beside_genes_are_no_second_list():
    reading = read([part("data", "g1\ng2\n", "genes.txt"), part("data", MART, "mart.txt")], to="enrich")
    assert (reading.request.genes, reading.request.lists) == (["g1", "g2"], None)


def test_the_wrong_kind_is_refused_unless_the_user_insists():
    table = workbook(DEGs=DESEQ)
    assert refusal(read, table).code == "wrong_kind"
    assert len(read(table, kind="terms").request.terms) == len(GENES)
    letter = refusal(read, [part("data", "GO:0006281", "a.txt"), part("data", LETTER, "b.txt")])
    assert letter.detail == "'b': these are no terms, genes or matrix."
