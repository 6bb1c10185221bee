"""Replacing a bundle, adding to it, and opening a damaged one."""

import os

import pytest

from termfold.formats.upload import ReferenceFiles
from termfold.model.common import Request
from termfold.model.limits import Limits
from termfold.reference.build import build_bundle
from termfold.reference.bundle import open_bundle
from termfold.reference.catalog import OwnReference, open_catalog
from tests.readers.support import refusal
from tests.readers.test_own_reference import OBO, file, select


def build(folder, **sets):
    gmt = tuple(file(f"{id_}\tset\tg1\tg2\n", name) for name, id_ in sets.items())
    return build_bundle(folder, ReferenceFiles(gmt=gmt), Limits())


def contents(folder):
    return {name: table["id"].to_pylist() for name, table in open_bundle(folder).gene_sets.items()}


@pytest.mark.parametrize("writes", range(3))
def test_a_build_that_fails_part_way_leaves_the_old_bundle(tmp_path, monkeypatch, writes):
    build(tmp_path, kegg="K1", other="O1")
    before, left = {path.name: path.read_bytes() for path in tmp_path.iterdir()}, iter(range(writes))

    def full_disk(file):
        if next(left, None) is None:
            raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        build(tmp_path, kegg="K2", other="O2")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_adding_to_a_bundle_keeps_the_rest_and_leaves_no_old_file(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    build_bundle(tmp_path, ReferenceFiles(file(OBO), file("g1\tT:2\n")), Limits())
    build(tmp_path, kegg="K1")
    running = open_bundle(tmp_path)
    info, _ = build(tmp_path, reactome="R1", kegg="K2")
    assert (contents(tmp_path), info.annotations.genes, info.ontology.terms) == (
        {"kegg": ["K2"], "reactome": ["R1"]},
        1,
        3,
    )
    assert running.gene_sets["kegg"]["id"].to_pylist() == ["K1"]
    kept = {"notes.txt", "bundle.json", *(each.name for each in info.files.values())}
    assert {path.name for path in tmp_path.iterdir()} == kept


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("sets-0.arrow", None),
        ("sets-0.arrow", lambda data: b""),
        ("sets-0.arrow", lambda data: data[:100]),
        ("sets-0.arrow", lambda data: data.replace(b"K1", b"K2")),
        ("bundle.json", lambda data: data[:20]),
        ("bundle.json", lambda data: b"[]"),
        ("bundle.json", lambda data: b'{"format": 1, "gene_sets": 3}'),
    ],
)
def test_a_damaged_bundle_is_named_with_its_fault_and_can_be_built_again(tmp_path, name, damage):
    build(tmp_path, kegg="K1")
    path = tmp_path / name
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    fault = refusal(open_catalog, (str(tmp_path),))
    assert (fault.code, f"{tmp_path} is damaged at {name}" in fault.detail) == ("bundle_damaged", True)
    assert [each.code for each in build(tmp_path, kegg="K3")[1]] == ["bundle_damaged"]
    assert contents(tmp_path) == {"kegg": ["K3"]}


def test_definitions_and_successors_are_stored(tmp_path):
    obo = OBO.replace("alt_id", 'def: "A \\"round\\" toy." [me:1]\nalt_id')
    obo += "\n[Term]\nid: T:5\nis_obsolete: true\nreplaced_by: T:4\n"
    obo += "\n[Term]\nid: T:6\nis_obsolete: true\nreplaced_by: T:6\n"
    build_bundle(tmp_path, ReferenceFiles(file(obo)), Limits())
    ontology = open_bundle(tmp_path).ontology
    assert [ontology.definition(term) for term in (0, 1)] == [None, 'A "round" toy.']
    assert [ontology.successor(term) for term in range(6)] == [0, 1, 2, 1, 1, None]
    assert open_catalog(()).select(Request(), OwnReference()).ontology.definition(0) is None
    assert select(obo=obo, annotations="g1\tT:5\ng2\tT:6\n").annotations.direct[1].tolist() == [1]
