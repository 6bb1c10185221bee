"""Matrices as quantifiers, GEO and the Connectivity Map write them."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import termfold
from termfold.cli import main
from termfold.kernels.counts import split_counts
from termfold.model.limits import Limits
from tests.readers.support import codes, part, refusal, run, tabs
from tests.readers.test_gene_tables import matrix

ENSEMBL = ["ENSG00000141510.18", "ENSG00000149311.22"]  # TP53 and ATM
TX2GENE = "TXNAME,GENEID\nENST01,TP53\nENST02.9,TP53\nENST03.1,ATM\n"


def salmon(ids, scale=1):
    rows = "".join(f"{id_}\t900\t750.5\t{scale * 1.5 * at}\t7\n" for at, id_ in enumerate(ids, 1))
    return f"Name\tLength\tEffectiveLength\tTPM\tNumReads\n{rows}"


def quantified(ids):
    return [part("data", salmon(ids, at), f"out/{name}/salmon/quant.sf") for at, name in enumerate("abc", 1)]


@pytest.mark.parametrize("name", ["gene_ids", "data"])
def test_transcripts_are_summed_by_a_table_whatever_their_versions(name):
    files = quantified(["ENST01.4", "ENST03.1", "ENST02.2", "ENST04.1"])
    reading = matrix([*files, part(name, TX2GENE, "tx2gene.csv")])
    assert (reading.request.genes, reading.request.samples) == (["ATM", "TP53"], ["a", "b", "c"])
    assert reading.request.values.tolist() == [[3, 6, 9], [6, 12, 18]]
    assert [each.input for each in reading.unplaced] == ["ENST04.1"]


def test_gencode_ids_name_their_genes():
    ids = [f"ENST0{at}.1|{ENSEMBL[at % 2]}|-|-|X-20{at}|X|900|protein_coding|" for at in range(3)]
    request = matrix(quantified(ids)).request
    assert (request.genes, request.values[:, 0].tolist()) == (ENSEMBL, [6, 3])


def test_rsem_isoforms_are_summed_by_their_own_column():
    text = "transcript_id\tgene_id\teffective_length\tTPM\nt1\tTP53\t9\t1.5\nt2\tATM\t9\t2\nt3\tTP53\t9\t4\n"
    request = matrix([part("data", text, name) for name in "abc"]).request
    assert (request.genes, request.values[:, 0].tolist()) == (["ATM", "TP53"], [2, 5.5])


@pytest.mark.parametrize(
    ("ids", "cells", "genes"),
    [
        (["ENST01", "ENST02", "ENST03"], "500,20,300", ["ATM", "TP53"]),
        (["ENST01", "ENST02", "ENST03"], "5.5,2.1,3.2", ["TP53", "TP53", "ATM"]),
        (["1_at", "2_at", "3_at"], "500,20,300", ["TP53", "TP53", "ATM"]),
    ],
)
def test_only_amounts_of_transcripts_add_up(ids, cells, genes):
    table = "".join(f"{id_}\t{gene}\n" for id_, gene in zip(ids, ["TP53", "TP53", "ATM"], strict=True))
    text = "id,a,b,c\n" + "".join(f"{id_},{cells}\n" for id_ in ids)
    assert matrix(text, part("gene_ids", table)).request.genes == genes


def test_transcripts_count_against_the_limit_on_genes_once_they_are_summed():
    files = quantified(["ENST01", "ENST02", "ENST03"])
    assert len(matrix(files, part("gene_ids", TX2GENE), limits=Limits(genes=2)).request.genes) == 2


def test_transcripts_without_genes_are_told_what_to_send():
    files = quantified(["NM_000546", "NM_000051", "NM_002467"])
    assert "transcripts (NM_000051" in (fault := refusal(matrix, files)).detail
    assert "`gene_ids`" in fault.detail
    assert refusal(matrix, files, part("gene_ids", TX2GENE)).code == "gene_ids_unmatched"


def test_transcripts_stay_if_your_own_sets_are_of_them():
    ids = ["T_c0_g1_i1", "T_c0_g1_i2", "T_c0_g2_i1"]
    for own in (
        part("gmt", "set\tabout\t" + "\t".join(ids)),
        part("fields", json.dumps({"gene_sets": {"set": ids}})),
    ):
        assert matrix(quantified(ids), own).request.genes == ids
    assert matrix(quantified(ids), part("gmt", "set\tabout\tT_c0_g1\tT_c0_g2")).request.genes == [
        "T_c0_g1",
        "T_c0_g2",
    ]


@pytest.mark.filterwarnings("ignore")
def test_the_library_and_the_command_name_samples_after_their_folders(tmp_path):
    paths = [tmp_path / name / "quant.sf" for name in ("wt", "ko", "rescue")]
    for scale, path in enumerate(paths, 1):
        path.parent.mkdir()
        path.write_text(salmon(["TP53", "ATM", "MYC"], scale))
    assert termfold.compress(paths).samples.names == ["wt", "ko", "rescue"]
    CliRunner().invoke(main, ["compress", *map(str, paths), "-o", str(tmp_path / "out.json")])
    assert json.loads((tmp_path / "out.json").read_text())["samples"]["names"] == ["wt", "ko", "rescue"]


def star(forward, reverse, unmapped="5\t5\t5"):
    rows = (f"{gene}\t{forward + reverse}\t{forward}\t{reverse}\n" for gene in ("ATM", "TP53"))
    return f"N_unmapped\t{unmapped}\nN_noFeature\t10\t{900 * reverse}\t{900 * forward}\n{''.join(rows)}"


def test_a_file_of_star_is_one_sample_by_its_strand():
    files = {"a_ReadsPerGene.out.tab": (95, 4), "bReadsPerGene.out.tab": (3, 70), "c.tab": (45, 55)}
    reading = matrix([part("data", star(*counts), name) for name, counts in files.items()])
    assert (reading.request.samples, reading.request.values.tolist()) == (
        ["a", "b", "c"],
        [[95, 70, 100]] * 2,
    )
    assert "strand_chosen" in codes(reading)
    assert "one sample" in refusal(matrix, star(95, 4)).detail
    assert matrix(star(95, 4, unmapped="5\t6\t7")).request.values.shape == (2, 3)


def test_the_limit_on_samples_is_the_limit_on_their_files():
    files = [part("data", f"TP53\t{200 + at}\nATM\t5\n", f"s{at}") for at in range(101)]
    assert len(matrix(files, limits=Limits(lists=100)).request.samples) == 101
    assert refusal(matrix, files, limits=Limits(samples=100)).status == 413


def test_a_gct_says_which_columns_are_samples():
    text = tabs("""
        #1.3
        2 | 3 | 2 | 1
        id | symbol | is_landmark | a | mean | c
        dose | na | na | -666 | 10 | 500
        x1 | TP53 | 1 | 1 | 2 | 4
        x2 | ATM | 1 | 3 | 2 | 1""")
    request = matrix(text).request
    assert (request.samples, request.sample_annotations) == (["a", "mean", "c"], {"dose": [None, 10, 500]})


def test_numbered_samples_in_rows_are_no_entrez_ids():
    header = ",TP53,ATM,MYC,EGFR,KRAS,NRAS,BRAF,PTEN,RB1,APC,VHL\n"
    assert (
        refusal(matrix, header + "".join(f"{at}{',1.5' * 11}\n" for at in (1, 2, 3))).code
        == "transposed_matrix"
    )
    knockouts = header + "".join(f"{entrez}{',1.5' * 11}\n" for entrez in (7157, 472, 4609))
    assert matrix(knockouts).request.genes == ["7157", "472", "4609"]


def test_an_empty_series_matrix_points_to_the_supplementary_files():
    text = tabs("""
        !Series_supplementary_file | "ftp://example.org/suppl/GSE1_counts.csv.gz"
        !series_matrix_table_begin
        "ID_REF" | "GSM1" | "GSM2" | "GSM3"
        !series_matrix_table_end""")
    assert "supplementary files (GSE1_counts.csv.gz)" in refusal(matrix, text).detail


@given(
    st.lists(st.lists(st.integers(0, 10**11), min_size=3, max_size=3), min_size=1, max_size=5),
    st.sampled_from([",", "\t", ";"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["TP53", "a, b; c", 'a "b"']),
    st.booleans(),
)
def test_counts_are_what_pandas_reads(rows, separator, ending, gene, ends):
    frame = pd.DataFrame(rows, pd.Index([gene] * len(rows), name="gene"), list("xyw"))
    text = frame.to_csv(sep=separator, lineterminator=ending)
    request = matrix(text if ends else text.rstrip()).request
    theirs = pd.read_csv(io.StringIO(text, newline=""), sep=separator, index_col=0)
    assert (request.genes, request.values.tolist()) == (list(theirs.index), theirs.to_numpy().tolist())


@given(st.text('019,"\r\na', max_size=30))
def test_the_quick_path_takes_only_lines_of_counts(text):
    if split := split_counts(text.encode(), ",", 1, 2):
        lines = text.removesuffix("\n").split("\n")
        assert split[1].tolist() == [[int(cell) for cell in line.split(",")[-2:]] for line in lines]


@pytest.mark.parametrize(
    ("name", "own", "samples"),
    [
        ("l1000_cut.gct", None, 60),
        ("p100.gct", None, 96),
        ("interproscan_matrix.tsv", "interproscan_bars.tsv", 4),
        ("emapper_bar_ids_matrix.tsv", "emapper_bar_ids.annotations", 4),
    ],
)
def test_real_matrices(shared, name, own, samples):
    folder = shared / "real-files/misread"
    more = [part("annotations", (folder / own).read_bytes())] if own else []
    result = json.loads(run((folder / name).read_bytes(), *more, to="compress"))
    assert (len(result["samples"]["names"]), result["provenance"]["options"]["normalize"]) == (
        samples,
        "none",
    )
    assert np.mean(["unmapped" in row.get("flags", ()) for row in result["genes"]]) < 0.05
