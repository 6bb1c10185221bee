"""From the tables of DESeq2, limma, edgeR and Seurat, and from rankings, to the right lists and tests."""

import json
import random
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, hypergeom, norm

import termfold
from tests.readers.support import refusal, run
from tests.support import analyse, genes_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
UP, DOWN = "GO:0051607", "GO:0007059"  # defense response to virus, chromosome segregation


@cache
def deseq2(changed=0.0):
    """6,000 genes, of which those of two processes move, and a further share for no reason."""
    rng = np.random.default_rng(0)
    genes = sorted(
        {*random.Random(0).sample(genes_of("GO:0008150"), 5_700), *genes_of(UP)[::2], *genes_of(DOWN)[::2]}
    )
    z = rng.normal(size=len(genes)) + 6 * rng.choice([-1, 1], len(genes)) * (rng.random(len(genes)) < changed)
    z += 5 * np.isin(genes, genes_of(UP)) - 5 * np.isin(genes, genes_of(DOWN))
    p = 2 * norm.sf(abs(z))
    columns = {
        "baseMean": 50.5,
        "log2FoldChange": z / 4,
        "stat": z,
        "pvalue": p,
        "padj": false_discovery_control(p),
    }
    return pd.DataFrame(columns, index=genes)


def lists_of(table, **options):
    return {each.name: each for each in termfold.enrich(table, **options).lists}


def codes(result):
    return [each.code for each in result.warnings]


def first_themes(result):
    return {name: result.clusters[ids[0] - 1].representative for name, ids in result.by_list.items() if ids}


def is_about(theme, term):
    ours, its = set(genes_of(theme)), set(genes_of(term))
    return len(ours & its) > len(ours | its) / 2


@pytest.mark.parametrize("changed", [0, 0.6])
def test_up_and_down_are_tested_apart_against_the_tested_genes(changed):
    table = deseq2(changed).copy()
    table.iloc[::7, -1] = np.nan
    tested = table.dropna()
    up = tested.index[(tested.padj <= 0.05) & (tested.stat > 0)]
    result = termfold.enrich(table, alpha=1)
    term = next(each for each in result.terms if (each.id, each.list_name) == (UP, "up"))
    size, hits = (int(np.isin(genes, genes_of(UP)).sum()) for genes in (tested.index, up))
    assert (term.hits, term.list_size, term.term_size, term.background_size) == (
        hits,
        len(up),
        size,
        len(tested),
    )
    assert term.raw_p_value == pytest.approx(hypergeom.sf(hits - 1, len(tested), size, len(up)), rel=1e-6)
    assert {each.input for each in result.unplaced if each.reason == "not_tested"} == set(table.index[::7])
    assert [each.name for each in result.lists] == ["up", "down"]


@pytest.mark.parametrize("cut", ["padj < 0.05", "abs(log2FoldChange) > 0.3"])
def test_a_filtered_table_is_not_its_own_background(cut):
    result = termfold.themes(deseq2().query(cut))
    assert result.background_size > 15_000
    assert "table_filtered" in codes(result)
    assert is_about(first_themes(result)["up"], UP)
    assert "table_filtered" not in codes(termfold.enrich(deseq2()))


def test_thresholds_make_the_lists_and_are_told():
    table = deseq2()
    lists = lists_of(table, gene_max_p=0.001, min_effect=1.2)
    assert lists["down"].genes == ((table.padj <= 0.001) & (table.log2FoldChange <= -1.2)).sum()
    assert lists["down"].made == "the genes with p ≤ 0.001 and an effect below -1.2"
    result = termfold.enrich(table, top_genes=30, alpha=1)
    assert {gene for each in result.terms if each.list_name == "up" for gene in each.genes} == set(
        table.stat.nlargest(30).index
    )
    assert "gene_max_p" in refusal(run, table.assign(padj=0.9).to_csv(), to="enrich").detail


@pytest.mark.parametrize("pattern", ["{}_{}", "{1}.{0}", "{} ({})"])
def test_contrasts_side_by_side_each_give_lists(pattern):
    table = deseq2()
    columns = {}
    for contrast, sign in [("10h", 1), ("2h", -1)]:
        named = {"logFC": sign * table.log2FoldChange, "PValue": table.pvalue, "FDR": table.padj}
        columns |= {pattern.format(name, contrast): cells for name, cells in named.items()}
    themes = first_themes(termfold.themes(pd.DataFrame(columns).rename_axis("genes")))
    assert list(themes) == ["2h up", "2h down", "10h up", "10h down"]
    assert is_about(themes["2h down"], UP)
    assert is_about(themes["10h up"], UP)


def test_markers_are_each_group_s_best_positive_genes_from_the_gene_column():
    table = deseq2()
    both = pd.concat(
        pd.DataFrame(
            {"avg_log2FC": sign * table.stat, "p_val_adj": 1e-9, "cluster": group, "gene": table.index}
        )
        for group, sign in [(10, 1), (2, -1)]
    )
    both.index = [*table.index, *(table.index + "1")]  # as R makes its row names unique
    result = termfold.enrich(both, alpha=1)
    assert [(each.name, each.genes, each.background_size) for each in result.lists] == [
        (name, 200, len(table)) for name in ("2", "10")
    ]
    assert {gene for each in result.terms if each.list_name == "2" for gene in each.genes} == set(
        table.stat.nsmallest(200).index
    )
    assert "table_filtered" in codes(termfold.enrich(both[both.avg_log2FC > 3]))


def saved(table, **how):
    return table.to_csv(**how).encode()


def as_perseus(table):
    names = {"log2FoldChange": "Difference", "padj": "q-value", "stat": "Test statistic"}
    columns = {f"Student's T-test {new} T_C": table[old] for old, new in names.items()}
    return pd.DataFrame({"Peptides": 3, "Q-value": 0.001, "Score": 40.5} | columns)


def as_proteome_discoverer(table):
    columns = {"Ratio": 2**table.log2FoldChange, "Ratio Adj. P-Value": table.padj}
    return pd.DataFrame({f"Abundance {name}: (T) / (C)": values for name, values in columns.items()}).assign(
        **{"Exp. q-value: Combined": 0.002}
    )


def with_signed_ratios(table):
    effects = table.log2FoldChange
    return pd.DataFrame({"FoldChange": np.sign(effects) * 2 ** abs(effects), "FDR": table.padj})


def with_volcano_colours(table):
    return table.assign(group=np.where(table.padj > 0.05, "NS", np.where(table.stat > 0, "Up", "Down")))


@pytest.mark.parametrize(
    "form", [as_perseus, as_proteome_discoverer, with_signed_ratios, with_volcano_colours]
)
def test_other_forms_of_a_table_give_its_lists(form):
    assert lists_of(saved(form(deseq2())), min_effect=1.2) == lists_of(deseq2(), min_effect=1.2)


def test_the_numbers_of_sorted_rows_are_no_entrez_ids():
    table = deseq2().rename_axis("symbol").reset_index().sort_values("padj")
    table.iloc[:40, 0] = [f"novel{at}" for at in range(40)]
    assert lists_of(saved(table)) == lists_of(saved(table, index=False))
    for numbered in (table.drop(columns="symbol"), saved(table.drop(columns="symbol"))):
        with pytest.raises(termfold.TermfoldError, match="rows are numbered"):
            termfold.themes(numbered)


def test_entrez_ids_may_be_the_row_names():
    table = pd.DataFrame({"logFC": 2.5, "FDR": 0.01}, [672, 675, 5888, 79728])
    for form in (table, saved(table)):
        assert termfold.enrich(form).symbols["672"] == "BRCA1"


def test_contrasts_one_below_the_other_are_found_under_any_name():
    table = deseq2().rename_axis("gene").reset_index()
    lists = lists_of(pd.concat([table.assign(batch="a", hours=6), table.assign(batch="a", hours=24)]))
    assert list(lists) == ["6 up", "6 down", "24 up", "24 down"]
    assert lists["24 up"].tested_genes == lists_of(deseq2())["up"].tested_genes


def test_a_statistic_without_a_sign_does_not_rank():
    table = deseq2()
    by_ratio_test = termfold.enrich(table.assign(stat=table.stat**2), test="gsea")
    assert by_ratio_test.terms == termfold.enrich(table.drop(columns="stat"), test="gsea").terms
    assert {each.direction for each in by_ratio_test.terms if each.id == DOWN} == {"down"}


def test_a_named_effect_ranks():
    table = deseq2().assign(shrunk=lambda table: -table.stat)
    terms = termfold.enrich(table, test="gsea", effect_column="shrunk").terms
    assert {each.direction for each in terms if each.id == UP} == {"down"}


def test_a_long_ranking_may_lack_its_middle():
    scores = deseq2().stat
    assert termfold.enrich(scores + np.sign(scores)).lists[0].background == "the ranked genes"


@pytest.mark.parametrize(
    ("table", "code"),
    [
        (lambda: saved(deseq2().padj, header=False), "scores_or_p_values"),
        (lambda: saved(pd.concat([deseq2(), deseq2(0.6)], axis=1)), "repeated_columns"),
        (lambda: pd.DataFrame({"a": 0.5, "b": 1.5}, genes_of("GO:0008150")), "no_statistics"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(table, code):
    with pytest.raises(termfold.TermfoldError) as refused:
        termfold.themes(table())
    assert refused.value.code == code


def test_doubtful_lists_and_idle_options_are_told():
    assert "raw_p_values" in codes(termfold.enrich(deseq2().drop(columns="padj")))
    assert "list_too_long" in codes(termfold.enrich(genes_of("GO:0008150")))
    assert "options_ignored" in codes(termfold.enrich(genes_of(UP), top_genes=10))
    quiet = codes(termfold.enrich(deseq2(), top_genes=10, min_effect=1, gene_max_p=0.01))
    assert not {"raw_p_values", "list_too_long", "options_ignored"} & {*quiet}


@pytest.mark.parametrize("test", ["hypergeometric", "gsea"])
def test_each_gene_is_in_a_list_or_left_out(test):
    table = deseq2().rename(index={deseq2().stat.idxmax(): "novel"})
    result = termfold.themes(table, test=test)
    listed = [gene for each in result.gene_lists for gene in each.tested_genes]
    left_out = [each.input for each in result.unplaced if not each.input.startswith("GO:")]
    assert sorted(listed + left_out) == sorted(table.index)


def test_tables_of_one_sign_each_keep_their_names():
    significant = deseq2().query("padj < 0.05")
    tables = {"up": significant.query("stat > 0"), "down": significant.query("stat < 0")}
    assert set(lists_of(tables)) == {"up", "down"}


def test_a_series_is_read_as_its_file_would_be():
    scores = deseq2().stat.copy()
    scores.iloc[:2] = np.inf, np.nan
    result = termfold.enrich(scores)
    assert result.terms == termfold.enrich(saved(scores)).terms == termfold.enrich([*scores.items()]).terms
    assert [each.input for each in result.unplaced if each.reason == "not_tested"] == [scores.index[1]]
    assert termfold.enrich(saved(scores.rename(None))).terms == result.terms
    assert set(lists_of({"a": scores, "b": -scores})) == {"a up", "a down", "b up", "b down"}
    assert lists_of(deseq2().padj)[None].made == "the genes with p ≤ 0.05"
    assert set(lists_of(pd.Series({"a": genes_of(UP), "b": genes_of(DOWN)}))) == {"a", "b"}


def test_an_enrichment_without_terms_has_no_themes():
    assert termfold.themes(termfold.enrich(["TP53"])).clusters == []


def test_a_gene_without_its_row_name_is_no_header():
    assert lists_of(b"1,ATM\n,NBN\n3,RAD50\n4,MRE11\n")[None].tested_genes.count("NBN") == 1


def test_a_title_and_a_total_leave_a_ranking_as_it_is():
    plain = saved(deseq2().stat)
    result = termfold.enrich(b"My ranking\n\n" + plain + b"Total,4000.5\n")
    assert result.terms == termfold.enrich(plain).terms
    assert [each.input for each in result.unplaced] == ["Total"]


def test_another_column_settles_a_name_that_is_not_known():
    text = "id,symbol,log2FC\nENSG00000141510,TP53,1\nENSG00000149311,ATM,1\n"
    text += "ENSG00000012048,,1\nENSG00000999999,NBN,1\n"
    result = json.loads(run(text, to="enrich"))
    assert (result["lists"][0]["tested"], result["unplaced"]) == (4, [])


def test_a_ranking_is_tested_by_gsea_however_it_comes(tmp_path):
    table = deseq2()
    table.stat.sample(frac=1, random_state=0).to_csv(tmp_path / "genes.txt", sep="\t", header=False)
    results = [
        termfold.enrich(table.stat),
        termfold.enrich(tmp_path / "genes.txt"),
        termfold.enrich(table, test="gsea"),
    ]
    assert results[0].terms == results[1].terms == results[2].terms
    term = next(each for each in results[0].terms if each.id == DOWN)
    ranked = table.stat.sort_values(ascending=False)
    is_member = ranked.index.isin(genes_of(DOWN))
    walk = np.cumsum(np.where(is_member, abs(ranked) / abs(ranked[is_member]).sum(), -1 / (~is_member).sum()))
    assert (term.list_name, term.enrichment_score) == ("down", pytest.approx(walk.min()))
    assert term.genes == list(ranked.index[walk.argmin() :][is_member[walk.argmin() :]])[::-1]
    themes = termfold.themes(table.stat)
    assert all(
        any(is_about(themes.clusters[at - 1].representative, its) for at in themes.by_list[way])
        for way, its in [("up", UP), ("down", DOWN)]
    )


def test_gsea_corrects_by_benjamini_hochberg_over_sets_of_15_to_500():
    result = analyse("enrich", ranks=deseq2().stat.to_dict(), sources=["GO:CC"], alpha=1).result
    assert len(result.terms) == result.tested_terms
    assert all(15 <= term.term_size <= 500 for term in result.terms)
    expected = false_discovery_control([term.raw_p_value for term in result.terms])
    assert [term.p_value for term in result.terms] == pytest.approx(expected, rel=1e-6)
    assert refusal(run, "TP53\nATM", to="enrich", test="gsea").code == "not_ranked"


def test_own_sets_count_the_whole_background_and_leave_that_of_go_alone():
    background = [*deseq2().index[:2_000], *(f"own{at}" for at in range(300))]
    genes = [*(gene for gene in background if gene in genes_of(UP)), *background[-10:]]
    fields = {"genes": genes, "background": background, "sources": ["GO:BP"], "alpha": 1}
    sets = {"mine": background[-15:], "all": background[-300:]}
    without, beside = (analyse("enrich", **fields, **more).result.terms for more in ({}, {"gene_sets": sets}))
    assert {t.id: t.raw_p_value for t in beside if t.id not in sets} == {t.id: t.raw_p_value for t in without}
    mine = next(term for term in beside if term.id == "mine")
    assert mine.raw_p_value == pytest.approx(hypergeom.sf(9, 2_300, 15, len(genes)), rel=1e-6)


REAL = {
    "ifng_deseq2.csv.gz": {
        "up": ["interferon", "antigen"],
        "down": ["division|segregation", "DNA replication"],
    },
    "nudt21_limma.tsv.gz": {"down": ["ribosome biogenesis"]},
    "thapsigargin_edger.txt.gz": {"TgvDMSO_6h_QGP1 up": ["endoplasmic reticulum (stress|unfolded)"]},
}
MARKERS = {
    "0": "perception",
    "4": "B cell",
    "8": "angiogenesis",
    "9": "T cell",
    "10": "collagen",
    "15": "muscle",
}
MARKERS |= {"22": "ensheathment|myelin", "23": "cili", "26": "epiderm|kerat"}


def assert_named(result, expected):
    for name, patterns in expected.items():
        labels = pd.Series([result.clusters[at - 1].label for at in result.by_list[name][:5]])
        assert all(labels.str.count(pattern).any() for pattern in patterns), (name, list(labels))


@pytest.mark.parametrize("way", ["as it is", "gsea", "cut"])
@pytest.mark.parametrize("name", REAL)
def test_a_real_table_names_its_biology(shared, name, way):
    table = shared / "real-files" / "gene-results" / name
    if way == "cut":
        table = pd.read_csv(table, sep="," if ".csv" in name else "\t")
        table = table[table.filter(regex="padj|adj.P|FDR").iloc[:, 0] <= 0.05]
    assert_named(termfold.themes(table, test="gsea" if way == "gsea" else None), REAL[name])


def test_real_markers_name_their_cells_and_a_real_ranking_its_biology(shared):
    folder = shared / "real-files" / "gene-results"
    assert_named(
        termfold.themes(folder / "mouse_markers.csv.gz"), {name: [its] for name, its in MARKERS.items()}
    )
    assert_named(termfold.themes(folder / "ifng.rnk.gz"), {"up": ["interferon"], "down": ["DNA replication"]})


def test_a_named_column_applies_to_the_tables_that_have_it():
    odd = deseq2().rename(columns={"padj": "Signif"})
    found = lists_of({"a": deseq2(), "b": odd}, p_column="Signif")
    assert found["a up"].genes == found["b up"].genes == lists_of(deseq2())["up"].genes
    with pytest.raises(Exception, match="no column 'Signif'"):
        lists_of({"a": deseq2(), "b": deseq2()}, p_column="Signif")
