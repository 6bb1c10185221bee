"""`termfold reference fetch`, against a mirror on loopback."""

import gzip
import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from termfold.analyses.context import Context
from termfold.analyses.genes.library import open_library
from termfold.cli import main
from termfold.model.enrichment import EnrichRequest
from termfold.model.limits import Limits
from termfold.reference.catalog import OwnReference, open_catalog
from tests.readers.test_own_reference import gaf
from tests.unit.test_enrich import REPAIR, STEROL, codes, enrich
from tests.unit.test_organisms import MOUSE, YEAST

GO = "data-version: releases/2030-01-02\n" + "".join(
    f"\n[Term]\nid: GO:{id_}\nnamespace: {namespace}\n"
    for id_, namespace in [
        ("0006281", "biological_process"),
        ("0003677", "molecular_function"),
        ("0005634", "cellular_component"),
    ]
)


def zipped(content):
    with zipfile.ZipFile(sink := io.BytesIO(), "w") as archive:
        archive.writestr("ReactomePathways.gmt", content)
    return sink.getvalue()


def gaf_of(taxon, genes):
    rows = "".join(gaf(id_, symbol, "", "GO:0006281") for id_, symbol in genes.items())
    return gzip.compress(
        f"!gaf-version: 2.2\n!date-generated: 20300102\n{rows}".replace(":7\t", f":{taxon}\t").encode()
    )


REACTOME = zipped(
    "\t".join(["Repair", "R-HSA-1", *REPAIR]) + "\n" + "\t".join(["Sterol", "R-HSA-2", *STEROL])
)


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        files, name = self.server.files, self.path[1:]
        content = files.get(name) if name else "".join(f'<a href="{each}">' for each in files).encode()
        if content is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Last-Modified", "Wed, 02 Jan 2030 10:00:00 GMT")
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if self.server.fault else content)
        if self.server.fault == "stall":
            self.server.released.wait(10)
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.files, server.fault, server.released = {}, None, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("TERMFOLD_DATA", str(tmp_path / "data"))
        server.fetch = lambda *words: CliRunner().invoke(
            main, ["reference", "fetch", "--mirror", server.url, *words]
        )
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.released.set()
        server.shutdown()


def default_sources(genes):
    request = EnrichRequest(genes=genes)
    context = Context(open_catalog(()).select(request, OwnReference()), Limits())
    return open_library(request, {"/genes": genes}, context, with_fetched=True).sources[3:]


def test_the_offers_are_listed_and_another_name_is_refused(mirror):
    assert {"go", "yeast", "reactome", "cell-types"} <= set(mirror.fetch().output.split())
    result = mirror.fetch("../mouse")
    assert (result.exit_code, "wikipathways" in result.output) == (3, True)


def test_a_collection_is_recorded_and_found_with_no_setting(mirror, tmp_path):
    mirror.files = {"ReactomePathways.gmt.zip": REACTOME}
    mirror.url = mirror.url.replace("//", "//me:secret@")
    assert default_sources(REPAIR) == []
    assert mirror.fetch("reactome").exit_code == 0
    assert json.loads((tmp_path / "data/reactome/bundle.json").read_text())["gene_sets"][0]["download"] == {
        "address": f"http://127.0.0.1:{mirror.server_port}/ReactomePathways.gmt.zip",
        "release": "2030-01-02",
        "licence": "CC0 1.0",
        "sha256": hashlib.sha256(REACTOME).hexdigest(),
    }
    assert default_sources(REPAIR) == default_sources(MOUSE) == ["Reactome"]
    assert [(term.name, term.hits) for term in enrich(genes=MOUSE, sources=["reactome"]).terms] == [
        ("Repair", 12)
    ]
    assert "Reactome" not in enrich(genes=REPAIR).provenance.options["sources"]


def test_wikipathways_newest_file_is_found_in_its_index(mirror):
    line = "Repair%WikiPathways_{0}%WP{0}%Homo sapiens\thttps://example.org/WP{0}\t7157\t472\n"
    mirror.files = {
        f"wikipathways-{day}-gmt-Homo_sapiens.gmt": line.format(day).encode() for day in (20300110, 20291210)
    }
    assert mirror.fetch("wikipathways").exit_code == 0
    catalog = open_catalog(())
    assert catalog.fetched_sets["WikiPathways"].release == "2030-01-10"
    assert catalog.gene_sets["WikiPathways"].to_pylist() == [
        {"id": "WP20300110", "name": "Repair", "genes": ["7157", "472"]}
    ]


def test_the_fetched_go_becomes_the_default_and_is_named(mirror):
    mirror.files = {"go-basic.obo": GO.encode()}
    assert mirror.fetch("go").exit_code == 0
    assert enrich(genes=REPAIR).provenance.ontology == "go-2030-01-02"
    assert enrich(genes=REPAIR, ontology="go-2026-01").provenance.ontology == "go-2026-01"
    mirror.files = {"go-basic.obo": GO[:100].encode()}
    assert "cut short" in mirror.fetch("go").output


def test_fetched_annotations_replace_orthologs_and_know_the_embedded_ids(mirror):
    rat = {"3889": "Tp53", "2218": "Brca1", "24842": "Made1"}  # the last is Tp53's Entrez id
    mirror.files = {"RAT-mod.gaf.gz": gaf_of(10116, rat), "ReactomePathways.gmt.zip": REACTOME}
    assert mirror.fetch("rat", "reactome").exit_code == 0
    result = enrich(genes=["24842", "ENSRNOG00000020701"], sources=["GO:BP", "Reactome"], alpha=1)
    provenance = result.provenance
    assert (provenance.annotations, provenance.annotations_release, provenance.orthologs) == (
        "rat",
        "2030-01-02",
        None,
    )
    assert {term.id: term.hits for term in result.terms}["R-HSA-1"] == 2
    assert "set_orthologs_used" in codes(result)


def test_fetched_yeast_is_recognised_and_not_tested_against_human_pathways(mirror):
    mirror.files = {"YEAST-mod.gaf.gz": gaf_of(559292, {f"S{gene}": gene for gene in YEAST})}
    mirror.files |= {
        "ReactomePathways.gmt.zip": REACTOME,
        "ANOGA-uniprot.gaf.gz": gaf_of(7165, {"Q1": "AgaP1"}),
    }
    assert mirror.fetch("yeast", "reactome", "ANOGA").exit_code == 0
    found = [enrich(genes=genes).provenance.annotations for genes in (YEAST, REPAIR, ["AgaP1"])]
    assert (found, default_sources(YEAST)) == (["yeast", "human", "ANOGA"], [])
    assert "sets_of_other_organism" in codes(enrich(genes=YEAST, sources=["GO:BP", "reactome"]))


@pytest.mark.parametrize(
    ("fault", "content", "message"),
    [
        ("stall", gaf_of(10090, {"1": "Atm"}), "sent nothing for 0.5 s"),
        ("cut", gaf_of(10090, {"1": "Atm"}), "could not be downloaded"),
        (None, gaf_of(10090, {"1": "Atm"})[:-20], "cut short"),
        (None, b"\n<!DOCTYPE html><title>Sign in</title>", "web page"),
        (None, gaf_of(7227, {"1": "dpp"}), "not a GAF file of mouse"),
        (None, None, "404"),
    ],
    ids=range(6),
)
def test_a_failed_download_leaves_what_was_there(mirror, tmp_path, fault, content, message):
    mirror.files = {"MOUSE-mod.gaf.gz": gaf_of(10090, {"MGI:98834": "Trp53"})}
    assert mirror.fetch("mouse").exit_code == 0
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    mirror.files, mirror.fault = {"MOUSE-mod.gaf.gz": content}, fault
    result = mirror.fetch("mouse", "--timeout", "0.5")
    assert (result.exit_code in (1, 3), message in result.output) == (True, True)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_real_files(mirror, shared):
    folder = shared / "real-files" / "downloads"
    mirror.files = {
        "YEAST-mod.gaf.gz": (folder / "yeast.gaf.gz").read_bytes(),
        "ReactomePathways.gmt.zip": zipped(gzip.decompress((folder / "Reactome.gmt.gz").read_bytes())),
    }
    assert mirror.fetch("yeast", "reactome").exit_code == 0
    yeast = enrich(genes=(shared / "cases/yeast.txt").read_text().split(), sources=["GO:BP"])
    assert (yeast.provenance.annotations, "replication" in yeast.terms[0].name) == ("yeast", True)
    assert "R-HSA-73894" in {term.id for term in enrich(genes=MOUSE, sources=["reactome"]).terms}
