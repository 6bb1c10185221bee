"""The `termfold` command. Most tests call it in this process, which saves them its imports."""

import csv
import gzip
import io
import json
import os
import queue
import re
import shlex
import signal
import socket
import subprocess
import sys
from functools import partial

import click
import httpx
import pytest
from click.testing import CliRunner

from termfold import steps
from termfold.analyses import ANALYSES
from termfold.cli import main, terminal
from termfold.formats.query import option_fields
from tests.support import EXAMPLES, free_port

TERMFOLD = [sys.executable, "-m", "termfold"]
IDS = "GO:0006281\nGO:0006302\nGO:0042110\nGO:9999999\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TERMFOLD_URL", raising=False)


@pytest.fixture(params=["in process", "on a service"])
def where(request):
    return [] if request.param == "in process" else ["--url", request.getfixturevalue("server")]


def termfold(*arguments, code=0, **given):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **given)
    assert result.exit_code == code, result.stderr
    return result


def rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


@pytest.mark.parametrize("name", ANALYSES)
def test_each_analysis_gives_the_bytes_of_the_api(server, name, where):
    expected = httpx.post(server + ANALYSES[name].path, json=EXAMPLES[name], timeout=120).content
    assert termfold(name.replace("_", "-"), *where, input=json.dumps(EXAMPLES[name])).stdout_bytes == expected


@pytest.mark.parametrize("name", ANALYSES)
def test_help_has_every_option_of_the_api(name):
    words = termfold(name, "--help").stdout.split()
    assert {f"--{field.name.replace('_', '-')}" for field in option_fields(ANALYSES[name])} <= {*words}


def output_and_imports(*arguments, **given):
    command = [sys.executable, "-X", "importtime", *TERMFOLD[1:], *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=True, **given)
    return run.stdout, {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}


def test_help_loads_no_heavy_library():
    output, loaded = output_and_imports("--help")
    assert "binary-cut" in output
    assert "click" in loaded
    assert not loaded & {"numba", "pandas", "pyarrow", "scipy", "matplotlib", "litestar", "httpx", "rich"}


def test_a_small_job_loads_neither_pandas_nor_matplotlib():
    table = "ID,p.adjust,geneID\nGO:0006281,0.01,ATM/NBN\nGO:0006302,0.02,ATM\n"
    output, loaded = output_and_imports("themes", input=table)
    assert json.loads(output)["clusters"]
    assert "pyarrow" in loaded
    assert not loaded & {"pandas", "matplotlib"}


def test_options_of_each_kind_arrive(where):
    options = ["--cutoffs", "0.7,0.8", "--cutoffs", 0.9, "--no-refine", "--measure", "LIN", "--seed", 3]
    given = json.loads(termfold("cutoffs", *options, *where, input=IDS).stdout)["provenance"]["options"]
    expected = {"cutoffs": [0.7, 0.8, 0.9], "refine": False, "measure": "lin", "seed": 3}
    assert {name: given[name] for name in expected} == expected


def test_each_ending_picks_its_format(samples, tmp_path, where):
    outputs = ["-o", "a.TSV", "-o", "b.html", "-o", "c.png", "-o", "d.txt", "--format", "csv"]
    result = termfold("binary-cut", samples / "enrichgo.csv", *outputs, *where)
    assert [row["cluster"] for row in rows((tmp_path / "a.TSV").read_text())] == [*"11112222", ""]
    assert "</html>" in (tmp_path / "b.html").read_text()
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")
    assert "id,name," in (tmp_path / "d.txt").read_text()
    assert (result.stdout, result.stderr.count("left out: 1")) == ("", 1)


@pytest.mark.parametrize("format", ["json", "tsv"])
def test_warnings_go_to_standard_error(format, where):
    table = "id,p_value\nGO:0006281,0.001\nGO:0006302,0.9\n"
    (warning,) = json.loads(termfold("binary-cut", input=table).stdout)["warnings"]
    result = termfold("binary-cut", "--format", format, *where, input=table)
    assert warning["detail"].replace("`max_p`", "--max-p").replace("max_p=", "--max-p ") in result.stderr
    assert "Warning" not in result.stdout


def test_one_command_pipes_into_the_next(samples):
    genes = gzip.compress((samples / "repair.txt").read_bytes())
    enriched = termfold("enrich", "-", "--sources", "GO:BP", "-f", "tsv", input=genes).stdout
    themes = rows(termfold("kappa-hierarchical", "-f", "tsv", input=enriched).stdout)
    assert {row["id"] for row in themes} == {row["id"] for row in rows(enriched)}
    assert "1" in {row["cluster"] for row in themes}


def test_further_files_and_several_lists(samples, where):
    lists = [samples / "repair.txt", samples / "t_cell.txt"]
    result = termfold("enrich", *lists, "--gmt", samples / "sets.gmt", "-f", "tsv", *where)
    own = {(row["id"], row["list"]) for row in rows(result.stdout) if row["source"] == "sets"}
    assert own == {("MY_REPAIR", "repair"), ("MY_T_CELL", "t_cell")}


def test_a_failed_run_touches_no_file(tmp_path, where):
    (tmp_path / "old.tsv").write_text("precious")
    outputs = ["-o", "old.tsv", "-o", "new.png", "--figure", "lists"]  # one list has no such figure
    assert "figure" in termfold("binary-cut", *outputs, *where, input=IDS, code=3).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.tsv", "precious")]


def test_a_failing_second_output_leaves_the_first(tmp_path, monkeypatch):
    def fill_up(source, file):
        file.write(source.read(10))
        if len(list(tmp_path.iterdir())) > 2 or (tmp_path / "old.tsv").read_text() != "precious":
            raise OSError(28, "No space left on device")

    (tmp_path / "old.tsv").write_text("precious")
    monkeypatch.setattr("shutil.copyfileobj", fill_up)
    ended = termfold("binary-cut", "-o", "old.tsv", "-o", "new.csv", input=IDS, code=1)
    assert "new.csv: No space" in ended.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.tsv", "precious")]


@pytest.mark.parametrize("line", ["-o s.csv < s.csv", "-o link.csv - < s.csv", "s.csv -f csv >> s.csv"])
def test_the_shell_cannot_make_an_input_an_output(tmp_path, line):
    (tmp_path / "s.csv").write_text(IDS)
    (tmp_path / "link.csv").symlink_to("s.csv")
    ended = subprocess.run(
        f"{shlex.join(TERMFOLD)} binary-cut {line}", shell=True, capture_output=True, text=True
    )
    assert (ended.returncode, "also an input" in ended.stderr) == (2, True)
    assert (tmp_path / "s.csv").read_text() == IDS


def test_a_reader_that_leaves_early_costs_no_file(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*TERMFOLD, "binary-cut", "-qo", "-", "-o", "a.tsv"]
    ended = subprocess.run(command, input="GO:0006281", stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (ended.stderr, len(rows((tmp_path / "a.tsv").read_text()))) == ("", 1)


def test_an_output_keeps_its_link_and_permissions_and_a_pipe_stays_a_pipe(tmp_path):
    (tmp_path / "private.tsv").touch(0o600)
    (tmp_path / "link.tsv").symlink_to("private.tsv")
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    termfold("binary-cut", "-o", "link.tsv", "-o", "pipe", "-f", "tsv", input=IDS)
    assert os.read(reader, 10_000) == (tmp_path / "private.tsv").read_bytes() != b""
    assert (tmp_path / "private.tsv").stat().st_mode & 0o777 == 0o600
    os.close(reader)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("binary-cut missing.csv", 2, "does not exist"),
        ("binary-cut ids.tsv --cutof 1", 2, "--cutoff"),
        ("binary-cut ids.tsv -o result.docx", 2, ".xlsx"),
        ("binary-cut ids.tsv -o result.cx2", 2, ".xlsx"),
        ("binary-cut ids.tsv -o result.csv -f tsv", 2, "disagrees"),
        ("binary-cut ids.tsv -o nowhere/result.csv", 2, "folder"),
        ("binary-cut ids.tsv -o ./ids.tsv", 2, "also an input"),
        ("binary-cut - --obo -", 2, "only once"),
        ("binary-cut ids.tsv --url ftp://127.0.0.1", 2, "http://"),
        ("binary-cut ids.tsv --cutoff 7", 3, "cutoff"),
        ("binary-cut ids.tsv --ontology mine", 3, "go-2026-01"),
        ("binary-cut ids.tsv --annotations ids.tsv", 3, "For a file, use --annotations-file."),
        ("binary-cut", 3, "empty"),
        ("reference build out", 2, "--obo"),
        ("reference build out --obo ids.tsv", 3, "Error"),
    ],
)
def test_a_mistake_gets_a_message_and_its_exit_code(tmp_path, arguments, code, message):
    (tmp_path / "ids.tsv").write_text(IDS)
    assert message in termfold(*arguments.split(), code=code).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("ids.tsv", IDS)]


def test_a_bad_setting_stops_the_service_with_a_message():
    assert "TERMFOLD_WORKERS" in termfold("serve", env={"TERMFOLD_WORKERS": "many"}, code=3).stderr


def test_input_cannot_drive_the_terminal():
    result = termfold("binary-cut", "--ontology", "\x1b[2Jmine", input=IDS, code=3, color=True)
    assert "mine" in result.stderr
    assert "\x1b" not in result.stderr


def test_a_refusal_names_the_flag_that_mends_it(where):
    message = termfold("enrich", *where, input="AGP1\nAGP2x\nHORVU1\nHORVU2\nHORVU3\nHORVU4\n", code=3).stderr
    assert "upload its --annotations-file (GAF" in message
    assert "(--gmt or `gene_sets`, with --sources left out)" in message


def test_settings_are_spelled_as_flags_and_other_words_stay():
    with click.Context(main.get_command(None, "binary-cut")):
        text = terminal.with_flags("Set refine=false, stability=true or ic=structure, not x=1 in `terms`.")
    assert text == "Set --no-refine, --stability or --ic structure, not x=1 in `terms`."


def test_a_refused_connection_is_tried_again(monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    away = termfold("binary-cut", "--url", f"http://127.0.0.1:{free_port()}", input=IDS, code=4)
    assert "No answer" in away.stderr
    assert len(waits) == 4


def test_a_service_that_is_busy_or_locked(scripted):
    problem = {"type": "", "title": "", "code": "unauthorized", "detail": "Wrong key.", "request_id": "7"}
    scripted.replies = [
        (503, {"Retry-After": 0}, b""),
        (401, {}, problem | {"status": 401}),
        (200, {}, b"<p>"),
    ]
    environment = {"TERMFOLD_URL": f"{scripted.url}/prefix", "TERMFOLD_API_KEY": "key"}
    assert "Wrong key" in termfold("binary-cut", input=IDS, env=environment, code=4).stderr
    assert (
        "not from termfold"
        in termfold("binary-cut", "-o", "a.csv", input=IDS, env=environment, code=4).stderr
    )
    sent = {(each.path.partition("?")[0], each.headers["Authorization"]) for each in scripted.requests}
    assert sent == {("/prefix/cluster/binary-cut", "Bearer key")}


def test_long_work_logs_its_progress_unless_quiet(monkeypatch):
    lines = queue.Queue()
    monkeypatch.setattr(terminal, "_SECONDS_PER_LINE", 0.001)
    monkeypatch.setattr("click.echo", lambda line, err: err and lines.put(line))
    with terminal.progress_display(quiet=True) as progress:
        progress("Thinking")
        with pytest.raises(queue.Empty):
            lines.get(timeout=0.05)
    with terminal.progress_display(quiet=False) as progress:
        progress("Thinking")
        assert any(re.fullmatch(r"\[\d+ s\] Thinking", lines.get(timeout=60)) for _ in range(1000))


def test_a_terminal_shows_a_spinner_and_an_interrupt_leaves_nothing(tmp_path, samples):
    screen, child = os.openpty()
    environment = os.environ | {"TERM": "xterm", "TTY_INTERACTIVE": "1"}
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        command = [*TERMFOLD, "compress", samples / "expression.tsv", "-o", "report.html", "--url", url]
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it
        with subprocess.Popen(command, stderr=child, env=environment, preexec_fn=heed) as process:
            os.close(child)
            shown = b""
            while b"Waiting for the service" not in shown:
                shown += os.read(screen, 1000)
            with silent.accept()[0] as connection:
                connection.recv(1)
                process.send_signal(signal.SIGINT)
                assert process.wait() == 130
    os.close(screen)
    assert not list(tmp_path.iterdir())


def test_a_built_bundle_is_used_under_its_names(tmp_path, samples):
    (tmp_path / "genes.tsv").write_text(
        "".join(f"g{gene}\tPL:000000{3 if gene < 8 else 6}\n" for gene in range(40))
    )
    files = ["--obo", samples / "plant.obo", "--annotations", "genes.tsv", "--gmt", samples / "sets.gmt"]
    built = termfold("reference", "build", "bundle", *files, "--name", "parts", "--annotations-name", "weed")
    assert built.stdout.splitlines()[:3] == [
        "ontology parts: 7 terms",
        "annotations weed: 40 genes",
        "source sets: 2 gene sets",
    ]
    choice, genes = ["--ontology", "parts", "--annotations", "weed"], "g0\ng1\ng2\ng3\ng4\ng5\n"
    result = termfold(
        "enrich", *choice, "-f", "tsv", input=genes, env={"TERMFOLD_REFERENCE": str(tmp_path / "bundle")}
    )
    assert "tap root" in {row["name"] for row in rows(result.stdout)}


def test_one_run_serves_every_output(monkeypatch, tmp_path):
    runs, analyse = [], steps.analyse
    monkeypatch.setattr(steps, "analyse", lambda job: runs.append(job) or analyse(job))
    termfold("binary-cut", "-o", "a.tsv", "-o", "b.html", "-o", "c.json", input=IDS)
    assert (len(runs), len(list(tmp_path.iterdir()))) == (1, 3)


def test_inspect_names_each_file_s_kind(samples):
    lines = termfold("inspect", samples / "samples.tsv", samples / "enrichgo.csv").stdout.splitlines()
    assert [line.split("\t")[1] for line in lines] == ["samples", "terms"]
