import io
import json
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from termfold.analyses import ANALYSES
from termfold.errors import Refusal
from termfold.formats.json import read_json, write_json
from termfold.model.limits import Limits


def read(body, operation="binary_cut", options=None, **limits):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    return read_json(data, ANALYSES[operation].request, options or {}, Limits(**limits))


def refusal(*args, **kwargs):
    with pytest.raises(Refusal) as caught:
        read(*args, **kwargs)
    return caught.value


def expression(values):
    return b'{"genes": ["a"], "values": %s}' % values


def test_a_bare_array_is_the_terms_or_the_genes():
    assert read(b'\xef\xbb\xbf\n ["GO:0006281"]').terms == ["GO:0006281"]
    assert read(["TP53"], "enrich").genes == ["TP53"]


@pytest.mark.parametrize(
    ("body", "code", "pointer", "hint"),
    [
        ({"terms": ["a"], "cutof": 0.8}, "unknown_field", "/cutof", "`cutoff`"),
        ({"terms": ["a"], "x/~y": 1}, "unknown_field", "/x~1~0y", "splitter"),
        ({"terms": ["a", {"id": "b", "pvalue": 1}]}, "unknown_field", "/terms/1/pvalue", "`p_value`"),
        ({"terms": [{"ID": "b"}]}, "unknown_field", "/terms/0/ID", "`id`"),
        ({"terms": [{"name": "b"}]}, "missing_field", "/terms/0/id", "`id`"),
        ({"cutoff": 0.8}, "missing_field", "/terms", "`terms`"),
        ({"terms": []}, "invalid_value", "/terms", "length >= 1"),
        ({"terms": ["a"], "cutoff": 2}, "invalid_value", "/cutoff", "<= 1"),
        ({"terms": ["a"], "measure": "Lin"}, "invalid_value", "/measure", "wang"),
        ({"terms": [{"id": "a", "direction": "+"}]}, "invalid_value", "/terms/0/direction", "down"),
        ({"terms": [{"id": "a", "genes": ["x", 7.5]}]}, "invalid_value", "/terms/0/genes/1", "`str`"),
        (b'{"terms": [{"id": "a", "enrichment": 1e999}]}', "invalid_value", "/terms/0/enrichment", "range"),
        (b'{"terms": ["a"], "seed": %s}' % (b"9" * 9000), "invalid_value", "/seed", "range"),
        ("GO:0006281", "invalid_value", "", "object"),
        (b'{"terms": [{"id": "a", "p_value": NaN}]}', "malformed_json", None, "null"),
        (b'{"terms": ["a",]}', "malformed_json", None, "near"),
        (b'{"terms": ["a"', "malformed_json", None, "whole"),
        (b'{"terms": ["\xe9"]}', "malformed_json", None, "UTF-8"),
        (b'{"terms": ["\\ud800"]}', "malformed_json", None, ""),
        ('{"terms": ["a"]}'.encode("utf-16"), "malformed_json", None, "UTF-8"),
        (b"[" * 100_000 + b"]" * 100_000, "malformed_json", None, "nested"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named(body, code, pointer, hint):
    error = refusal(body)
    assert (error.code, error.pointer) == (code, pointer)
    assert hint in error.detail


def test_the_pointer_names_the_key_of_a_bad_entry():
    assert refusal({"lists": {"up": ["A"], "a/b": ["B", 1.5]}}, "enrich").pointer == "/lists/a~1b/1"


@pytest.mark.parametrize(
    ("values", "code", "pointer"),
    [
        (b"[[1, 2], [3]]", "ragged_rows", "/values/1"),
        (b'[[1, 2], [3, "1,5"]]', "not_a_number", "/values/1/1"),
        (b'[[1, 2], ["]", 4]]', "not_a_number", "/values/1/0"),
        (b"[[1, true]]", "not_a_number", "/values/0/1"),
        (b"[[1, [2]]]", "not_a_number", "/values/0/1"),
        (b"[[null, 1e999]]", "not_a_number", "/values/0/1"),
        (b"[[1], 2]", "invalid_value", "/values/1"),
        (b"[1, 2]", "invalid_value", "/values/0"),
        (b'{"a": [1]}', "invalid_value", "/values"),
        (b"null", "missing_field", "/values"),
    ],
)
def test_a_bad_matrix_names_its_row_and_cell(values, code, pointer):
    error = refusal(expression(values), "compress")
    assert (error.code, error.pointer) == (code, pointer)


@pytest.mark.parametrize(
    ("body", "operation", "limit", "most"),
    [
        (expression(b"[[1], [2], [3]]"), "compress", "genes", 3),
        (expression(b"[[1, 2, 3]]"), "compress", "samples", 3),
        (expression(b"[[1, 2], [3, 4]]"), "compress", "cells", 4),
        ({"terms": ["a"], "matrix": [[1, 0], [0, 1]]}, "binary_cut", "terms", 2),
        (["a,b,c", "b", "c"], "binary_cut", "term_rows", 3),
        ({"gene_sets": {"mine": {"a [1]": ["A"], 'b": [': ["B"]}}}, "enrich", "gene_sets", 2),
        ({"gene_sets": [{"id": name, "genes": ["A"]} for name in "ab"]}, "enrich", "gene_sets", 2),
    ],
)
def test_limits_are_exact(body, operation, limit, most):
    read(body, operation, **{limit: most})
    assert refusal(body, operation, **{limit: most - 1}).status == 413


def test_query_options_join_the_body_unless_they_differ():
    request = read({"terms": ["a"], "cutoff": 0.8}, options={"cutoff": "0.80", "refine": "false"})
    assert (request.cutoff, request.refine) == (0.8, False)
    error = refusal({"terms": ["a"], "refine": False}, options={"refine": True})
    assert (error.code, error.pointer) == ("conflicting_option", "/refine")


@given(arrays(np.float64, array_shapes(min_dims=2, max_dims=2)), st.sampled_from([None, 1]))
def test_a_matrix_survives_the_round_trip(matrix, indent):
    sink = io.BytesIO()
    write_json({"genes": [], "values": matrix, "alpha": np.float64(0.5)}, sink)
    written = json.loads(sink.getvalue(), parse_constant=pytest.fail)
    values = read(json.dumps(written, indent=indent).encode(), "compress").values
    np.testing.assert_array_equal(values, np.where(np.isfinite(matrix), matrix, np.nan), strict=True)
    assert values.flags.writeable
    assert values.flags.c_contiguous


def test_a_matrix_is_never_whole_as_python_floats(tmp_path):
    matrix, path = np.random.default_rng(0).random((600, 600)), tmp_path / "body"
    tracemalloc.start()
    with path.open("wb") as sink:
        write_json({"genes": [], "values": matrix}, sink)
    writing = tracemalloc.get_traced_memory()[1]
    body = path.read_bytes()
    tracemalloc.reset_peak()
    read(body, "compress")
    reading = tracemalloc.get_traced_memory()[1] - len(body)
    tracemalloc.stop()
    assert writing < matrix.nbytes / 10
    assert reading < matrix.nbytes * 2  # floats in lists would take four times


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | st.just("],["),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "genes", "`"]), inner),
)


@pytest.mark.parametrize("field", ["values", "gene_sets", "sample_annotations", "strategy"])
@given(value=JSON)
def test_any_value_is_read_or_refused_at_its_field(field, value):
    try:
        read({"genes": [], "values": [], field: value}, "compress")
    except Refusal as error:
        assert error.code == "malformed_json" or error.pointer.startswith(f"/{field}")
