# ruff: noqa: E501
import datetime
import io
import json

import numpy as np
import pyarrow as pa
import pytest

from termfold.model.limits import Limits
from tests.readers.support import codes, part, read, refusal, run, tabs, workbook

GENES = ["TP53", "ATM", "BRCA1", "MYC"]


def enrich(content, *more, **options):
    return read(content, *more, to="enrich", **options)


@pytest.mark.parametrize(
    "text",
    [
        "TP53\nATM\nBRCA1\nMYC\n",
        "TP53, ATM, BRCA1, MYC",
        "TP53,ATM\nBRCA1,MYC",
        "TP53 ATM\tBRCA1;MYC",
        "['TP53', 'ATM', 'BRCA1', 'MYC']",
        '["TP53", "ATM", "BRCA1", "MYC"]',
        "Gene symbol\r\nTP53\r\nATM\r\n\r\nBRCA1\r\nMYC",
        "up\nTP53\nATM\nBRCA1\nMYC",
        "Up in the tumours\nTP53\nATM\nBRCA1\nMYC",
        "# my genes\nTP53\nATM\nBRCA1\nMYC",
        '"","x"\n"1","TP53"\n"2","ATM"\n"3","BRCA1"\n"4","MYC"',
        "TP53\t25\nATM\t12\nBRCA1\t1\nMYC\t3",
        "TP53\tup\nATM\tup\nBRCA1\tdown\nMYC\tdown",
        "TP53\ttumor protein\nATM\ta kinase\nBRCA1\tbreast cancer 1\nMYC\tan oncogene",
        '[1] "TP53"  "ATM"\n[3] "BRCA1" "MYC"',
        'c("TP53", "ATM", "BRCA1", "MYC")',
        "TP53|ATM|BRCA1|MYC",
        workbook(Notes=[["Made by hand"]], Hits=[["gene"], *([gene] for gene in GENES)]),
    ],
)
def test_one_gene_list(text):
    assert enrich(text).request.genes == GENES


def test_odd_gene_names_stay_whole():
    assert enrich("NA, PIP1;2, l(2)gl, 7157;472").request.genes == ["NA", "PIP1;2", "l(2)gl", "7157", "472"]
    names = ["Su(H)", "H4C1;H4C2;H4C3", "A /// B", "TP53|7157", "7157.0", "NBN"]
    assert enrich("\n".join(names)).request.genes == names
    assert enrich("TP53|7157\nATM|472\nMYC|4609").request.genes == ["TP53|7157", "ATM|472", "MYC|4609"]
    assert enrich("[7157, 472.0]").request.genes == ["7157", "472"]
    assert enrich(workbook(A=[[7157], [datetime.date(2024, 9, 2)]])).request.genes == ["7157", "2024-09-02"]


def test_pvalb_is_no_p_value():
    assert enrich("Sst\nPvalb\nVip").request.genes == ["Sst", "Pvalb", "Vip"]
    assert matrix("gene,Sst,Pvalb,Vip\nTP53,1,0.5,3\n").request.samples == ["Sst", "Pvalb", "Vip"]


def test_a_column_or_a_file_for_each_list():
    expected = {"up": GENES[:3], "down": ["MYC"]}
    assert enrich("up,down\nTP53,MYC\nATM,NA\nBRCA1,NA\n").request.lists == expected
    assert enrich("gene,cluster\nTP53,up\nATM,up\nMYC,down\nBRCA1,up\n").request.lists == expected
    assert (
        enrich([part("data", "TP53 ATM BRCA1", "up.txt"), part("data", "MYC", "down.txt")]).request.lists
        == expected
    )
    noted = enrich("up,down,note\nTP53,MYC,to check\nATM,,seen twice\nBRCA1,,\n")
    assert (noted.request.lists, codes(noted)) == (expected, ["columns_left_out"])
    assert enrich("a,b\n7157,4609\n472,\n").request.lists == {"a": ["7157", "472"], "b": ["4609"]}


def test_every_gene_of_a_table_is_in_the_background_that_it_is_sent_as():
    text = ",baseMean,pvalue,padj\nTP53,9.5,1e-9,1e-7\nATM,3.5,0.04,0.3\nBRCA1,0,NA,NA\nMYC,1.5,0.9,1\n"
    assert enrich("TP53", part("background", text)).request.background == GENES
    assert enrich(text, part("background", "TP53 ATM")).request.background == GENES[:2]


@pytest.mark.parametrize("to", ["enrich", "compress"])
def test_a_table_of_terms_is_not_genes(to):
    text = "ID,a,b,c,p.adjust,geneID\nhsa04110,1,2,3,0.01,TP53/ATM/MYC\nhsa04115,1,2,4,0.02,TP53/ATM/BRCA1\n"
    assert refusal(read, text, to=to).code == "not_genes"


VALUES = [[1.5, 2, 3000.25], [0, -4.5, 6], [7, 8.125, np.nan]]
CLEAN = "gene,a,b,c\nTP53,1.5,2,3000.25\nNA,0,-4.5,6\nMYC,7,8.125,NA\n"


def matrix(content, *more, **options):
    return read(content, *more, to="compress", **options)


def arrow(**columns):
    table, sink = pa.table(columns), io.BytesIO()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


MATRICES = {
    "clean": CLEAN,
    "CR": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace("3000.25", '"3,000.25"'),
    "padded": CLEAN.replace(",", " , "),
    "spaces": CLEAN.replace(",", "   "),
    "short header": CLEAN.removeprefix("gene,"),
    "titles and empty rows": "Counts of 2024,,,\n\n# a comment\n" + CLEAN.replace("\nNA", "\n,,,\n\nNA"),
    "row numbers": ",gene,a,b,c\n1,TP53,1.5,2,3000.25\n2,NA,0,-4.5,6\n3,MYC,7,8.125,\n",
    "total": CLEAN + "Total,8.5,5.625,3006.25\n",
    "featureCounts": tabs("""
        # Program:featureCounts; Command:"featureCounts" "-a" "x.gtf"
        Geneid | Chr | Start | End | Strand | Length | a | b | c
        TP53 | 17 | 100 | 900 | + | 800 | 1.5 | 2 | 3000.25
        NA | 1 | 100 | 900 | - | 800 | 0 | -4.5 | 6
        MYC | 8 | 100 | 900 | + | 800 | 7 | 8.125 | NA"""),
    "GCT": "#1.2\n3\t3\nName\tDescription\ta\tb\tc\nx\tTP53\t1.5\t2\t3000.25\ny\tNA\t0\t-4.5\t6\nz\tMYC\t7\t8.125\t\n",
    "with statistics": tabs("""
        gene | baseMean | log2FoldChange | t | padj | a | b | c
        TP53 | 9 | 1 | 3 | 0.1 | 1.5 | 2 | 3000.25
        NA | 8 | 2 | 3 | 0.1 | 0 | -4.5 | 6
        MYC | 7 | 3 | 3 | 0.1 | 7 | 8.125 | NA"""),
    "xlsx": workbook(
        About=[["Counts"]],
        Data=[["gene", "a", "b", "c"], ["TP53", *VALUES[0]], ["NA", *VALUES[1]], ["MYC", 7, 8.125]],
    ),
    "Arrow": arrow(gene=["TP53", "NA", "MYC"], a=[1.5, 0, 7], b=[2, -4.5, 8.125], c=[3000.25, 6, None]),
}


@pytest.mark.parametrize("way", MATRICES)
def test_a_matrix_reads_the_same_however_it_was_saved(way):
    request = matrix(MATRICES[way]).request
    assert (request.genes, request.samples) == (["TP53", "NA", "MYC"], ["a", "b", "c"])
    np.testing.assert_array_equal(request.values, VALUES)


def test_numbers_as_genes_and_as_samples():
    request = matrix("hours,0,2,8\n7157,5,1,3\n472,4,9,2\n").request
    assert (request.genes, request.samples) == (["7157", "472"], ["0", "2", "8"])
    headless = matrix("TP53,1,2,3\nATM,4,9,2\n")
    assert (headless.request.genes, codes(headless)) == (["TP53", "ATM"], ["no_header"])
    assert matrix("gene,B,F,T,P\nTP53,1,2,3,4\nATM,4,9,2,1\n").request.samples == ["B", "F", "T", "P"]


def test_soft():
    text = tabs("""
        ^DATASET = GDS1
        !dataset_title = A "quoted title
        ^SUBSET = GDS1_1
        !subset_description = sick
        !subset_sample_id = GSM1,GSM3
        !subset_type = state
        #ID_REF = probe
        !dataset_table_begin
        ID_REF | IDENTIFIER | GSM1 | GSM2 | GSM3 | GI
        1_at | TP53 | 1.000 | 2.500 | null | 77
        2_at |  | 3.000 | 4.000 | 5.000 | 78
        !dataset_table_end""")
    request = matrix(text).request
    assert (request.genes, request.samples) == (["TP53", "2_at"], ["GSM1", "GSM2", "GSM3"])
    assert request.sample_annotations == {"state": ["sick", None, "sick"]}
    assert matrix(text, id_column="ID_REF").request.genes == ["1_at", "2_at"]


def test_series_matrix():
    text = tabs("""
        !Series_title | "A study"
        !Sample_geo_accession | "GSM1" | "GSM2" | "GSM3"
        !Sample_characteristics_ch1 | "age: 31" | "age: 45" | "sex: f"
        !series_matrix_table_begin
        "ID_REF" | "GSM1" | "GSM2" | "GSM3"
        "TP53" | 1 | 2 | 3
        !series_matrix_table_end""")
    assert matrix(text).request.sample_annotations == {"age": [31, 45, None], "sex": [None, None, "f"]}


def test_rows_below_the_header_annotate_the_samples():
    request = matrix(CLEAN.replace("\nTP53", "\ngroup,x,x,y\nTP53")).request
    assert (request.genes[0], request.sample_annotations) == ("TP53", {"group": ["x", "x", "y"]})


def test_a_file_for_each_sample():
    header = "Name\tLength\tEffectiveLength\tTPM\tNumReads\n"
    salmon = [
        part("data", f"{header}TP53\t9\t8\t1.5\t70\nATM\t9\t8\t2.5\t80\n", "a.sf"),
        part("data", f"{header}ATM\t9\t8\t4.5\t10\nTP53\t9\t8\t3.5\t20\n", "b.sf"),
        part("data", "ATM\t6\nTP53\t5\n", "c.txt"),
    ]
    request = matrix(salmon).request
    assert (request.genes, request.samples) == (["ATM", "TP53"], ["a", "b", "c"])
    assert request.values.tolist() == [[2.5, 4.5, 6], [1.5, 3.5, 5]]
    assert "MYC" in refusal(matrix, [*salmon, part("data", "MYC\t6\nTP53\t5\n")]).detail
    assert refusal(matrix, salmon[:1]).code == "too_few_samples"


def test_the_samples_part_is_matched_by_name():
    text = CLEAN.replace("a,b,c", "out/WT-1.bam,KO-1.bam,KO-2.bam")
    reading = matrix(text, part("samples", "dose;sample;donor\n0,5;KO.1;007\n2;other;1\n0;WT-1;008\n"))
    assert reading.request.sample_annotations == {"dose": [0, 0.5, None], "donor": ["008", "007", None]}
    assert codes(reading) == ["samples_unannotated", "samples_unmatched"]
    assert refusal(matrix, text, part("samples", "sample,x\nq,1\n")).pointer == "/samples"


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (CLEAN.replace("-4.5", "low"), "not_a_number", "line 3: 'low' in the column 'b'"),
        (CLEAN.replace(",6", ""), "ragged_rows", "line 3"),
        (CLEAN.replace(",6", ",6,7"), "ragged_rows", "line 3"),
        ('gene,a,b,c\nTP53,"1,234",5,6\nATM,1,2,3\n', "ambiguous_number", "'1,234'"),
        ("gene;a;b;c\nTP53;1.234;5;6\nATM;1;2;3\n", "ambiguous_number", "'1.234'"),
        (
            "gene,baseMean,log2FoldChange,lfcSE,stat,pvalue,padj\nTP53,1,2,3,4,0.1,0.2\n",
            "too_few_samples",
            "padj",
        ),
        ("a,b,c,d\n1.5,2,3,4\n2.5,2,3,5\n", "no_gene_column", "id_column"),
        ("TP53\nATM\n", "no_numbers", "a column for each sample"),
        (
            "s," + "TP53,ATM,MYC,EGFR,KRAS,NRAS,BRAF,PTEN,RB1,APC,VHL\nq1" + ",1" * 11,
            "transposed_matrix",
            "Transpose",
        ),
    ],
)
def test_a_fault_in_a_matrix_is_named(text, code, words):
    fault = refusal(matrix, text)
    assert (fault.code, words in fault.detail) == (code, True)


@pytest.mark.parametrize("limits", [Limits(genes=2), Limits(samples=2), Limits(cells=8)])
@pytest.mark.parametrize("way", ["clean", "thousands", "Arrow"])
def test_a_matrix_past_a_limit(way, limits):
    assert refusal(matrix, MATRICES[way], limits=limits).status == 413


@pytest.mark.parametrize("options", [{}, {"p_column": "-log10(padj)"}])
def test_a_logarithm_of_p_is_undone(options):
    text = "gene,logFC,-log10(padj)\nTP53,2,8.5\nATM,1,1.4\nBRCA1,0.2,1.2\nMYC,0.1,0.01"
    (results,) = enrich(text, **options).request.gene_results
    assert results.p_values == pytest.approx([10**-8.5, 10**-1.4, 10**-1.2, 10**-0.01])


@pytest.mark.parametrize(
    ("once", "each", "expected"),
    [
        (["Copies"], ["{}"], "{}"),
        (["Peptides", "Mol. weight [kDa]", "Score"], ["LFQ intensity {}"], "LFQ intensity {}"),
        (
            ["Intensity", "MS/MS count"],
            ["Peptides {}", "Intensity {}", "LFQ intensity {}"],
            "LFQ intensity {}",
        ),
        ([], ["{}_count", "{}_fpkm"], "{}_fpkm"),
        ([], ["{}_FPKM", "{}_conf_lo", "{}_conf_hi"], "{}_FPKM"),
        ([], ["{}_count"], "{}_count"),
    ],
)
def test_each_sample_is_read_once_and_nothing_else_is(once, each, expected):
    names = [*once, *(name.format(sample) for name in each for sample in "xyw")]
    rows = [
        ["gene", *names],
        *([gene, *map(str, range(at, at + len(names)))] for at, gene in enumerate(GENES)),
    ]
    samples = read("\n".join(map("\t".join, rows)), to="compress").request.samples
    assert samples == [expected.format(sample) for sample in "xyw"]


def test_a_gct_s_numeric_annotation_is_no_gene():
    text = "#1.3\n2\t3\t1\t1\nid\tsymbol\ta\tb\tc\ndose\tna\t1\t10\t500\nx1\tTP53\t1\t2\t4\nx2\tATM\t3\t2\t1"
    request = read(text, to="compress").request
    assert (request.genes, list(request.sample_annotations)) == (["TP53", "ATM"], ["dose"])


def test_row_labels_that_are_ambiguous_aliases_lose_to_the_symbols():
    rows = "".join(f"p{10 + at},{gene},1,{at},4\n" for at, gene in enumerate(GENES))
    result = json.loads(run(f"id,label,a,b,c\n{rows}", to="compress"))
    assert result["tables"][0]["columns"] == {"gene": "label"}


def test_a_uniprot_download_annotates_genes_by_entry_and_by_each_name():
    table = "Entry\tGene Names\tGene Ontology (GO)\nQ1\trecA b2699\tDNA repair [GO:0006281]\n"
    table += "Q2\tuvrA b4058\tDNA repair [GO:0006281]\nQ3\trpsA b0911\ttranslation [GO:0006412]\n"
    result = json.loads(run("Q1\nuvrA\nb0911", part("annotations", table), to="enrich"))
    assert (result["lists"][0]["tested"], result["unplaced"]) == (3, [])
