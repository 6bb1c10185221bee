import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import analyse

IDS = [
    *["GO:0006281", "GO:0006302", "GO:0006974", "GO:0007610", "GO:0006915", "GO:0042981", "GO:0008150"],
    *["GO:0003677", "GO:0003723", "GO:0005634", "GO:0015979", "GO:0006917", "GO:0000988", "GO:9999999"],
    *["GOBP_DNA_REPAIR", "KEGG:04110", "KEGG:04115", "<b>", " "],
]
OPTIONAL = {
    "name": st.sampled_from(["one two", "two three", ""]),
    "genes": st.lists(st.sampled_from(["a", "b", "c", "d", " a", ""]), max_size=4),
    "p_value": st.sampled_from([0.0, 1e-300, 0.01, 0.3, 1.0]),
    "enrichment": st.sampled_from([-2.0, 2.0, 5.0]),
    "list": st.sampled_from(["x", "y"]),
    "direction": st.sampled_from(["up", "depleted"]),
}
ROWS = st.lists(st.fixed_dictionaries({"id": st.sampled_from(IDS)}, optional=OPTIONAL), max_size=25)
CASES = [
    ("binary_cut", {}),
    ("binary_cut", {"measure": "wang", "splitter": "best"}),
    ("binary_cut", {"measure": "dice", "stability": True}),
    ("kappa_hierarchical", {"stability": True}),
]


@pytest.mark.parametrize(("operation", "options"), CASES)
@given(rows=ROWS, data=st.data())
def test_nothing_vanishes_and_order_does_not_matter(operation, options, rows, data):
    rows = [{"id": "GO:0006260"}, *rows]
    result = analyse(operation, terms=rows, **options).result
    placed = [sent for term in result.terms for sent in term.inputs or [term.id]]
    assert sorted([*placed, *{each.input for each in result.unplaced}]) == sorted({row["id"] for row in rows})

    def list_of(row):
        name = " ".join(filter(None, [row.get("list"), row.get("direction")]))
        return (name or "unnamed") if result.lists else None

    left_out = {(row["id"], list_of(row)) for row in rows if row["id"] not in placed}
    assert sorted((each.input, each.list_name) for each in result.unplaced) == sorted(left_out)

    cluster_of = {term: cluster.id for cluster in result.clusters for term in cluster.terms}
    assert cluster_of == {term.id: term.cluster for term in result.terms}
    assert [cluster.id for cluster in result.clusters] == list(range(1, result.scores.clusters + 1))
    assert all(cluster.label and cluster.representative in cluster.terms for cluster in result.clusters)
    leaves = sorted((node.cluster, node.size) for node in result.tree if node.cluster)
    assert leaves == [(cluster.id, cluster.size) for cluster in result.clusters]

    shuffled = analyse(operation, terms=data.draw(st.permutations(rows)), **options).result
    assert in_no_order(shuffled) == in_no_order(result)


def in_no_order(result):
    lists = {name: sorted(getattr(result, name), key=repr) for name in ("terms", "unplaced")}
    return msgspec.json.encode(msgspec.structs.replace(result, **lists))
