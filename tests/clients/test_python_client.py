"""The Python client against a real server. The oracle is the same request, written out as JSON."""

import asyncio
import io
import pickle
import subprocess
import sys

import httpx
import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from termfold.analyses import ANALYSES
from termfold_client import AsyncClient, Client, InvalidInput, Term, TermfoldError, TermfoldWarning, arrow
from tests.support import EXAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::termfold_client.TermfoldWarning")

REPAIR = ["GO:0006281", "GO:0006302", "GO:0000724", "GO:0000725"]
T_CELL = ["GO:0042110", "GO:0046649", "GO:0030217", "GO:0030098"]
THEMES = {frozenset(REPAIR), frozenset(T_CELL)}


@pytest.fixture(scope="module")
def client(server):
    with Client(server) as client:
        yield client


@pytest.fixture(params=["with Arrow", "without"])
def either_way(request, monkeypatch):
    if request.param == "without":
        monkeypatch.setattr(arrow, "is_installed", lambda: False)


def groups(result):
    return {
        frozenset(getattr(cluster, "terms" if hasattr(result, "scores") else "genes"))
        for cluster in result.clusters
    }


def example(name):
    options = dict(EXAMPLES[name])
    return options.pop(next(field for field in ("values", "terms", "genes") if field in options)), options


def assert_agrees(ours, theirs):
    """Each value of the server's JSON is in the client's result."""
    if isinstance(ours, msgspec.Struct):
        ours = dict(zip(ours.__struct_encode_fields__, msgspec.structs.astuple(ours), strict=True))
    if isinstance(theirs, dict):
        for name in theirs:
            assert_agrees(ours[name], theirs[name])
    elif isinstance(theirs, list):
        for pair in zip(ours, theirs, strict=True):
            assert_agrees(*pair)
    else:
        assert ours == theirs


@pytest.mark.parametrize("name", ANALYSES)
def test_each_analysis_gives_what_the_api_gives(client, server, name):
    data, options = example(name)
    expected = httpx.post(server + ANALYSES[name].path, json=EXAMPLES[name], timeout=120).json()
    expected.pop("tables")  # rows of numbers travel as an Arrow table

    async def in_async():
        async with AsyncClient(server) as client:
            return await getattr(client, name)(data, **options)

    for result in getattr(client, name)(data, **options), asyncio.run(in_async()):
        assert_agrees(result, expected)
        assert len(result.to_pandas()) > 0
        assert ("<td>" in result._repr_html_()) == (expected.get("clusters") != [])
        assert len(repr(result)) < 120


def test_the_service_operations(client):
    assert client.live().status == client.ready().status == "ok"
    assert "go-2026-01" in [ontology.name for ontology in client.reference().ontologies]
    assert "termfold_requests_total" in client.prometheus()


TERM_FORMS = {
    "path": lambda path, table: path,
    "path as text": lambda path, table: str(path),
    "bytes": lambda path, table: path.read_bytes(),
    "open file": lambda path, table: io.StringIO(path.read_text()),
    "frame": lambda path, table: table,
    "ids in the index": lambda path, table: table.set_index("ID"),
    "ids in an unnamed index": lambda path, table: table.set_index("ID").rename_axis(None),
    "ids in both": lambda path, table: table.set_index("ID", drop=False),
    "shuffled rows": lambda path, table: table.sample(frac=1, random_state=0),
    "genes as lists": lambda path, table: table.assign(geneID=table["geneID"].str.split("/")),
    "categories and mixed cells": lambda path, table: table.astype({"ID": "category"}).assign(
        note=[1, "a", None] * 3
    ),
    "nullable types": lambda path, table: table.convert_dtypes(),
    "Arrow table": lambda path, table: pa.Table.from_pandas(table),
    "dicts": lambda path, table: [
        {"id": id, "p_value": np.float64(p), "genes": set(genes.split("/"))}
        for id, p, genes in table[["ID", "p.adjust", "geneID"]].to_numpy()
    ],
}


@pytest.mark.parametrize("form", TERM_FORMS)
def test_a_table_of_terms_in_any_form(client, samples, form, either_way):
    path = samples / "enrichgo.csv"
    result = client.binary_cut(TERM_FORMS[form](path, pd.read_csv(path)))
    assert groups(result) == THEMES
    assert [(cluster.p_value, len(cluster.genes)) for cluster in result.clusters] == [
        (1e-14, 12),
        (2e-11, 12),
    ]
    assert [each.input for each in result.unplaced] == ["GO:9999999"]


@pytest.mark.parametrize("kind", [tuple, set, iter, np.array, pd.Series, pd.Index])
def test_ids_in_any_collection(client, kind):
    assert groups(client.binary_cut(kind(REPAIR + T_CELL))) == THEMES


def test_a_string_in_a_list_is_never_opened(client, samples):
    path = str(samples / "enrichgo.csv")
    assert [each.input for each in client.binary_cut([path, *REPAIR]).unplaced] == [path]


def test_real_tables_read_by_pandas_give_what_their_files_give(client, shared, either_way):
    for name in (
        "gprofiler.csv",
        "david-chart.txt",
        "enrichr.txt",
        "clusterprofiler-enrichgo.csv",
        "fgsea.txt",
    ):
        path = shared / "user-files" / name
        frame = pd.read_csv(path, sep="," if name.endswith("csv") else "\t")
        assert client.binary_cut(frame).clusters == client.binary_cut(path).clusters, name


def test_several_lists(client, samples, tmp_path):
    (tmp_path / "down.txt").write_text("\n".join(T_CELL))
    (tmp_path / "up.txt").write_text("\n".join(REPAIR))
    for lists in [
        {"up": REPAIR, "down": [Term(id=id) for id in T_CELL]},
        {"up": pd.DataFrame({"id": REPAIR}), "down": T_CELL},
        [tmp_path / "up.txt", tmp_path / "down.txt"],
    ]:
        counts = {cluster.terms[0] in REPAIR: cluster.counts for cluster in client.binary_cut(lists).clusters}
        assert (counts[True]["up"], counts[False]["down"]) == (4, 4)


def test_genes_go_through_enrichment_to_themes(client, samples):
    repair, t_cell = ((samples / name).read_text().split() for name in ("repair.txt", "t_cell.txt"))
    enriched = client.enrich({"repair": repair, "t_cell": t_cell}, sources=["GO:BP"])
    from_frame = client.enrich(pd.DataFrame({"repair": repair, "t_cell": t_cell}), sources="GO:BP")
    assert from_frame.terms == enriched.terms
    themes = client.kappa_hierarchical(enriched)
    assert themes.lists == ["repair", "t_cell"]
    assert groups(client.kappa_hierarchical(enriched.to_pandas())) == groups(themes)


def test_genes_in_the_index_of_a_table_of_statistics(client, samples, either_way):
    genes = (samples / "repair.txt").read_text().split()
    table = pd.DataFrame({"baseMean": range(100, 112), "log2FoldChange": 2.5, "padj": 0.001}, index=genes)
    assert [term.id for term in client.enrich(table).terms] == [
        term.id for term in client.enrich(genes).terms
    ]


def test_entrez_ids_may_be_numbers(client):
    by_number = client.enrich(pd.Series([672, 675, 5888, 472, None]))
    assert by_number.terms[0].id == client.enrich(["BRCA1", "BRCA2", "RAD51", "ATM"]).terms[0].id


def test_a_matrix_comes_back_as_a_frame_and_can_be_sent_again(client, either_way):
    ids = T_CELL + REPAIR
    result = client.similarity(ids, measure="lin")
    frame = result.to_pandas()
    assert list(frame.index) == list(frame.columns) == ids
    assert frame.loc[REPAIR[0], REPAIR[1]] == result.matrix[4][5] > 0.8
    shuffled = frame.sample(frac=1, random_state=0)
    for data, matrix in [
        (result, None),
        (frame, None),
        (shuffled, None),
        (ids, shuffled),
        (ids, frame.to_numpy()),
    ]:
        assert groups(client.binary_cut(data, matrix=matrix)) == THEMES
    for changed in frame, client.similarity(ids).to_pandas():
        changed.iloc[0, 0] = 0.5
    assert result.matrix[0][0] == result.to_pandas().iloc[0, 0] == 1
    assert client.similarity(["GO:9999999"]).to_pandas().empty


def test_large_data_travel_as_arrow(scripted):
    scripted.replies = [(422, {}, b"")] * 3
    client, names = Client(scripted.url), list("abc")
    for call in [
        lambda: client.binary_cut(names, matrix=np.eye(3)),
        lambda: client.compress(np.eye(3), genes=names),
        lambda: client.similarity(names),
    ]:
        with pytest.raises(InvalidInput):
            call()
    matrix, expression, similarity = scripted.requests
    assert arrow.MEDIA_TYPE.encode() in matrix.body
    assert arrow.MEDIA_TYPE.encode() in expression.body
    assert "format=arrow" in similarity.path


def test_expression_in_any_form(client, samples, either_way):
    frame = pd.read_csv(samples / "expression.tsv", sep="\t", index_col=0)
    modules = {frozenset(frame.index[:12]), frozenset(frame.index[12:])}
    sets = {"repair": list(frame.index[:12]), "T cell": list(frame.index[12:])}
    for data, more in [
        (samples / "expression.tsv", {}),
        (frame, {}),
        (frame.rename_axis(None), {}),
        (frame.reset_index().iloc[::-1], {}),
        (frame.set_axis(range(6), axis=1), {}),
        (frame.to_numpy(), {"genes": frame.index, "samples": frame.columns}),
    ]:
        result = client.compress(data, sources=[], gene_sets=sets, **more)
        assert groups(result) == modules
        assert len(result.samples.names) == 6
    assert set(result.to_pandas().groupby("label").size().items()) == {("repair", 12), ("T cell", 12)}


def test_entrez_ids_are_never_confused_with_row_numbers(client, samples, either_way):
    frame = pd.read_csv(samples / "expression.tsv", sep="\t", index_col=0).set_axis(range(100, 124))
    sets = {"first": [str(id) for id in range(100, 112)], "second": [str(id) for id in range(112, 124)]}
    for data in frame, frame.reset_index(names="GeneID").sample(frac=1, random_state=0):
        result = client.compress(data, sources=[], gene_sets=sets)
        assert (groups(result), len(result.samples.names)) == ({*map(frozenset, sets.values())}, 6)
    filtered = pd.DataFrame({"up": [672, 675, 5888]}, index=[1, 9, 12])
    assert [each.genes for each in client.enrich(filtered).lists] == [3]


def test_own_files(client, samples):
    plant = client.binary_cut(["PL:0000003", "PL:0000006"], obo=samples / "plant.obo", measure="wang")
    assert [term.name for term in plant.terms] == ["tap root", "leaf blade"]
    tracks = pd.read_csv(samples / "samples.tsv", sep="\t", index_col=0)
    result = client.compress(
        samples / "expression.tsv", samples=tracks, gmt={"mine": samples / "sets.gmt"}, sources=[]
    )
    assert {cluster.source for cluster in result.clusters} == {"mine"}
    assert result.samples.annotations == {"medium": list(tracks["medium"])}


def test_labels_of_a_comparison_can_be_scored(client):
    compared = client.compare(REPAIR + T_CELL, methods=["binary_cut", "louvain"])
    labels = compared.to_pandas("labels")
    scored = client.metrics(labels.index, clusterings=labels)
    columns = ["name", "difference_score", "clusters"]
    assert scored.to_pandas()[columns].equals(compared.to_pandas()[columns])


def test_tables_keep_their_columns_when_empty(client):
    full, empty = client.binary_cut(REPAIR), client.binary_cut(["GO:9999999"])
    for table in None, "clusters":
        assert list(empty.to_pandas(table)) == list(full.to_pandas(table))
    assert list(empty.to_pandas("unplaced")["reason"]) == ["unknown"]
    with pytest.raises(ValueError, match="clusters"):
        full.to_pandas("themes")


def test_a_name_stays_text_in_a_notebook(client):
    html = client.binary_cut([{"id": "x", "name": "<script>alert(1)</script>", "genes": ["A"]}])._repr_html_()
    assert "&lt;script&gt;" in html
    assert "<script>" not in html


def test_warnings_are_shown_at_the_callers_line(client, server):
    with pytest.warns(TermfoldWarning) as shown:
        result = client.binary_cut([{"id": REPAIR[0], "p_value": 0.001}, {"id": REPAIR[1], "p_value": 0.9}])
    assert [str(each.message) for each in shown][:-1] == [each.detail for each in result.warnings] != []
    assert "1 not_significant" in str(shown[-1].message)
    assert shown[0].filename == __file__

    async def in_async():
        async with AsyncClient(server) as client:
            await client.binary_cut(["GO:9999999"])

    with pytest.warns(TermfoldWarning) as shown:
        asyncio.run(in_async())
    assert shown[0].filename == __file__


def test_a_refusal_carries_the_servers_message(client):
    with pytest.raises(InvalidInput, match="cutoff") as raised:
        client.binary_cut(REPAIR, cutoff=7)
    assert raised.value.pointer == "/cutoff"


def test_figures_and_reports_are_saved_after_the_client_has_closed(server, tmp_path):
    with Client(server) as client:
        result = client.binary_cut(REPAIR + T_CELL, ontology="go-2022-07")
    assert "go-2022-07" in result.save(tmp_path / "report.HTML").read_text()
    assert result.save(tmp_path / "heatmap.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in asyncio.run(result.save_async(tmp_path / "tree.svg", figure="tree")).read_text()
    with pytest.raises(InvalidInput):
        result.save(tmp_path / "heatmap.png", figure="none such")
    assert (tmp_path / "heatmap.png").read_bytes().startswith(b"\x89PNG")


def test_a_pickled_result_holds_no_key(server, tmp_path):
    result = Client(server, api_key="a-secret-key").binary_cut(REPAIR)
    pickled = pickle.dumps(result)
    assert b"a-secret-key" not in pickled
    assert pickle.loads(pickled) == result
    with pytest.raises(TermfoldError, match="again"):
        pickle.loads(pickled).save(tmp_path / "report.html")


def test_it_needs_neither_pandas_nor_arrow_nor_numpy_nor_the_service(server):
    program = f"""
import sys
sys.modules.update(dict.fromkeys(["pandas", "pyarrow", "numpy", "termfold"]))
from termfold_client import Client
result = Client({server!r}).similarity({REPAIR})
assert "<table>" in result._repr_html_()
print(len(Client({server!r}).binary_cut(result).terms))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "4\n"
