"""The files on the page: the role that each gets, and what the user can do about it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import EXAMPLES, REFUSED, choose, give, paste, set_option, table_rows, title
from tests.readers.support import workbook
from tests.readers.test_kinds import LETTER, MATRIX, SAMPLES

STEROLS = ["HMGCR", "MVK", "MVD", "LSS", "SQLE"]
GENES = "\n".join(STEROLS)
OTHERS = sorted({*(EXAMPLES / "genes.txt").read_text().split()} - {*STEROLS})
MART = "Gene name\tGO term accession\n" + "".join(
    f"{gene}\t{'GO:0007595' if gene in STEROLS else 'GO:0006281'}\n" for gene in STEROLS + OTHERS
)
MARKERS = '"",p_val,avg_log2FC,p_val_adj,cluster,gene\n' + "".join(
    f"{gene},0,1.2,0,0,{gene}\n" for gene in ["NES", *STEROLS]
)
DEGS = workbook(DEGs=[["gene", "log2FoldChange", "padj"], *([gene, 1.5, 0.01] for gene in STEROLS)])
TERMS = "id,padj\nGO:0006281,0.01\nGO:0007610,0.02\n"
FASTA = ">sp|P04637|P53_HUMAN Cellular tumor antigen\n" + "MEEPQSDPSVEPPLSQETFSDLWKLLPENNVLS\n" * 3
SCRIPT = 'library(DESeq2)\ncounts <- read.csv("counts.csv")\ndds <- DESeq(dds)\nplot(dds)\n'
UNKNOWN = "These are no terms, genes or matrix"


def expect_roles(page, roles):
    expect(page.locator("#given b")).to_have_text(list(roles))
    for name, role in roles.items():
        expect(page.get_by_label(f"Role of {name}")).to_have_value(role)


def terms(page):
    expect(title(page)).to_be_visible()
    return {row["Term"] for row in table_rows(page, "Terms")}


def test_annotations_serve_the_genes_beside_them_and_go_with_them(home):
    give(home, {"cow_genes.txt": GENES, "mart_export.txt": MART})
    expect_roles(home, {"cow_genes.txt": "genes", "mart_export.txt": "annotations"})
    assert "lactation" in terms(home)
    give(home, {"next.txt": GENES})
    expect_roles(home, {"next.txt": "genes"})
    assert terms(home) & {"lactation", "sterol biosynthetic process"} == {"sterol biosynthetic process"}


def test_genes_that_look_like_column_names_are_genes(home):
    paste(home, "SOX2, NES, PAX6, VIM, FABP7, HES1")
    expect_roles(home, {"pasted.txt": "genes"})
    expect(title(home)).to_contain_text("theme")
    for name, content, lists in [("seurat.csv", MARKERS, ["0"]), ("degs.xlsx", DEGS, ["up"])]:
        give(home, {name: content})
        expect_roles(home, {name: "gene_results"})
        assert "sterol biosynthetic process" in terms(home)
        expect(home.locator(".overview td.list")).to_have_text(lists)


def test_ids_of_other_databases_are_terms(home):
    home.expected = [REFUSED]
    for ids in ["ath00010\nath00020", "IPR000719, IPR011009"]:
        paste(home, ids)
        expect(home.get_by_role("alert")).to_contain_text(re.compile(f"{ids[:8]}.*as a GMT file"))
        expect_roles(home, {"pasted.txt": "terms"})


@pytest.mark.parametrize("drops", [["ms"], ["sm"], ["m", "s"], ["s", "m"]], ids="+".join)
def test_a_matrix_gets_its_samples_in_any_order(drops, home):
    files = {"m": ("pvalb.csv", MATRIX), "s": ("info.csv", SAMPLES)}
    for drop in drops:
        give(home, dict(files[each] for each in drop))
    roles = {"m": "matrix", "s": "samples"}
    expect_roles(home, {files[each][0]: roles[each] for each in "".join(drops)})
    expect(home.locator("#stage:not([aria-busy]) .legend")).to_contain_text(re.compile("type.*ALL.*AML"))
    if drops == ["ms"]:
        give(home, {"next.csv": MATRIX})
        expect_roles(home, {"next.csv": "matrix"})
        expect(home.locator("#stage:not([aria-busy]) .legend b")).to_have_text(["z-score"])


def test_a_term_table_is_a_list_whatever_its_name_and_can_be_renamed(home):
    give(home, {"tumor_samples.csv": TERMS, "normal.csv": TERMS})
    expect(home.locator(".overview td.list")).to_have_text(["normal", "tumor_samples"])
    set_option(home, "New name of tumor_samples.csv", "KO/WT")
    expect(home.locator(".overview td.list")).to_have_text(["KO_WT", "normal"])


def test_other_files_are_named_as_no_input(home):
    give(home, {"letter.txt": LETTER, "p53.fasta": FASTA, "run.R": SCRIPT})
    expect(home.get_by_role("alert")).to_contain_text(UNKNOWN)
    expect(home.locator("#given .warning")).to_contain_text([UNKNOWN] * 3)
    give(home, {"terms.csv": TERMS, "note.txt": LETTER})
    expect_roles(home, {"terms.csv": "terms", "note.txt": "unknown"})
    expect(title(home)).to_contain_text("2 terms")
    expect(home.locator(".overview td.list")).to_have_count(0)


def test_a_file_is_added_made_the_background_and_removed(home):
    def background():
        expect(title(home)).to_be_visible()
        return [int(row["Background genes"]) for row in table_rows(home, "Gene lists")]

    give(home, {"genes.txt": GENES})
    give(home, {"all.txt": "\n".join(STEROLS + OTHERS)}, "#more-files")
    home.get_by_label("Role of all.txt").select_option("background")
    assert background() == [len(STEROLS + OTHERS)]
    home.get_by_role("button", name="Remove all.txt").click()
    assert background()[0] > 15_000
    home.get_by_role("button", name="Remove genes.txt").click()
    expect(home.get_by_role("heading", name="Fold long results")).to_be_visible()


def test_gene_sets_are_tested_beside_genes_and_clustered_as_terms(home):
    sets = "sterols\tna\t" + "\t".join(STEROLS) + "\nothers\tna\t" + "\t".join(OTHERS)
    give(home, {"genes.txt": GENES, "mine.gmt": sets})
    expect(title(home)).to_be_visible()
    for source in ["GO:BP", "GO:MF", "GO:CC"]:
        home.get_by_role("checkbox", name=source).uncheck()
    expect(title(home)).to_have_text("1 term in 1 theme")
    home.get_by_label("Role of mine.gmt").select_option("terms")
    expect(home.get_by_role("alert")).to_contain_text("different kinds")
    home.get_by_role("button", name="Remove genes.txt").click()
    choose(home, "Kappa clustering")
    expect(title(home)).to_have_text("2 terms in 2 clusters")
