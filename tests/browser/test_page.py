import gzip
import json
import os
import re
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest
from playwright.sync_api import Error, expect

from tests.browser.steps import (
    EXAMPLES,
    REFUSED,
    choose,
    give,
    headline,
    in_one_browser,
    paste,
    saved,
    search,
    set_option,
    table_rows,
    title,
    type_into,
)
from tests.support import running_server

THEMES, KAPPA = "/themes", "/cluster/kappa-hierarchical"
IDS = ["GO:0006281", "GO:0006302", "GO:0006310", "GO:0007049", "GO:0022402", "GO:0009615", "GO:0051607"]
TERMS = "id,padj,mine\nGO:0006281,0.01,0.002\nGO:0007610,0.02,0.003\nGO:0009615,0.9,0.004\n"


def click(page, name):
    page.get_by_role("button", name=name).last.click()


def test_a_dropped_table_of_results_gives_its_themes_by_any_threshold(home, post):
    posts, table = [], "simulated-deseq2.csv"
    home.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    drop = """bytes => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes, (each) => each.charCodeAt(0))], "mine.csv.gz"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer: transfer, bubbles: true }));
    }"""
    home.evaluate(drop, gzip.compress((EXAMPLES / table).read_bytes()).decode("latin-1"))
    expect(title(home)).to_have_text(headline(post(THEMES, table).json()))
    expect(home.locator(".overview tbody tr")).to_have_text(
        [re.compile("up.*virus"), re.compile("down.*cell division")]
    )
    expect(home.get_by_label("Organism")).to_contain_text("auto: human")
    set_option(home, "Least effect", "1.5")
    expect(title(home)).to_have_text(headline(post(THEMES, table, min_effect=1.5).json()))
    expect(home.locator(".notes")).to_contain_text("an effect above 1.5")
    home.get_by_label("Test", exact=True).select_option("gsea")
    expect(home.locator(".tables th")).to_contain_text(["NES", "Leading edge"])
    assert len(posts) == 4


@in_one_browser
def test_the_organism_is_named_and_can_be_set(home):
    paste(home, "Hmgcr Mvk Mvd Lss Sqle")
    expect(home.locator("header .facts")).to_contain_text("mouse, by human orthologs")
    home.get_by_label("Organism").select_option("rat")
    expect(home.locator("header .facts")).to_contain_text("rat, by human orthologs")


def test_advice_applies_itself_and_a_column_can_be_corrected(home):
    give(home, {"two.csv": TERMS})
    expect(title(home)).to_contain_text("2 terms")
    assert "max_p" not in home.locator(".notes").inner_text()
    click(home, "Highest p-value to 1")
    expect(title(home)).to_contain_text("3 terms")
    click(home, "Change")
    home.get_by_label("P-value column").select_option("mine")
    expect(home.locator(".reading")).to_contain_text("p value: mine")
    assert [row["p"] for row in table_rows(home, "Terms")] == ["0.002", "0.003", "0.004"]


def test_the_users_own_clusters_are_scored_from_the_columns_that_they_tick(home):
    home.expected = [REFUSED]
    give(home, {"own.csv": "id,mine\nGO:0006281,a\nGO:0006302,a\nGO:0007610,b\n"})
    expect(title(home)).to_contain_text("3 terms")
    choose(home, "Score my own clusters")
    home.get_by_role("checkbox", name="mine").check()
    expect(title(home)).to_have_text("The scores of 1 clustering")
    with home.expect_request("**/cluster/**") as sent:
        choose(home, "Binary cut")
    assert "cluster_columns" not in sent.value.url


def test_a_clustering_of_genes_says_what_their_enrichment_left_out(home, post, open_report):
    genes = ["3156", "4598", "4597", "4047", "6713", "NOSUCHGENE"]
    terms = post("/enrich", {"genes": genes}).json()["terms"]
    paste(home, "\n".join(genes))
    choose(home, "Kappa clustering")
    expect(title(home)).to_have_text(headline(post(KAPPA, {"terms": terms}).json()))
    search(home, "HMGCR", "1 gene")
    home.locator("#first-step summary", has_text="1 not in the reference data").click()
    report = open_report(saved(home, home.get_by_role("button", name="Save the enrichment's report")))
    assert [row["Input"] for row in table_rows(report, "Left out")] == ["NOSUCHGENE"]


def test_genes_without_an_enriched_term_are_told_so(home):
    paste(home, "TP53")
    expect(title(home)).to_have_text("No term is enriched")
    choose(home, "Binary cut")
    expect(home.locator(".eyebrow")).to_contain_text("Enrichment")


def test_the_cutoff_sweep_applies_its_advice(home):
    paste(home, "\n".join(IDS))
    choose(home, "Choose a cutoff")
    expect(title(home)).to_contain_text("recommended")
    cutoff = title(home).inner_text().split()[-1]
    click(home, "Cluster at this cutoff")
    expect(home.locator(".methods")).to_contain_text(f"cutoff {cutoff},")
    expect(home.get_by_label("Cutoff", exact=True)).to_have_value(cutoff)
    expect(home.get_by_role("radio", name="Binary cut")).to_be_checked()


def test_downloads_follow_the_strategy_on_show(home):
    lines = (EXAMPLES / "simulated-expression.tsv").read_text().splitlines()
    give(home, {"few.tsv": "\n".join(lines[:60])})
    click(home, "Largest")
    click(home, "Other downloads")
    result = json.loads(saved(home, home.get_by_role("button", name="JSON")))
    assert result["provenance"]["options"]["strategy"] == "first"


def test_downloads_run_side_by_side_under_their_own_names(home):
    give(home, {"two.csv": TERMS})
    expect(title(home)).to_be_visible()
    held, names = [], []
    home.route("**/themes?*format=pdf*", lambda route: held.append(route))
    for tab in home.locator(".figures").get_by_role("tab").all()[:2]:
        tab.click()
        with home.expect_request("**/themes?*format=pdf*") as sent:
            click(home, "Save PDF")
        names.append("two-themes-{}.pdf".format(re.search(r"figure=(\w+)", sent.value.url)[1]))
    set_option(home, "Highest p-value", "1")
    expect(title(home)).to_contain_text("3 terms")
    for route in held:
        route.continue_()
    files = home.downloads.take(2)
    assert sorted(files) == sorted(names)
    assert [content[:4] for content in files.values()] == [b"%PDF"] * 2
    assert len({*files.values()}) == 2


def test_a_click_on_save_ends_the_typing_and_saves_what_was_typed(home):
    give(home, {"two.csv": TERMS})
    for value, button, shows in [("1", "Save report", b">3 terms in"), ("0.01", "Save SVG", b">1 term ")]:
        expect(title(home)).to_be_visible()
        type_into(home, "Highest p-value", value)
        assert shows in saved(home, home.get_by_role("button", name=button))


def test_the_result_survives_a_visit_to_the_api_page(home):
    expect(home.get_by_role("link", name="API")).to_have_attribute("target", "_blank")
    home.expected = ["favicon.ico"]  # Firefox asks for it on the way back
    give(home, {"two.csv": TERMS})
    shown = title(home).inner_text()
    home.goto(f"{home.homes[0]}docs", wait_until="commit")
    home.evaluate("history.back()")
    # Playwright's locators lose track of a page that the browser has kept.
    for _ in range(300):
        with suppress(Error):
            if home.evaluate("document.querySelector('#result h1')?.textContent") == shown:
                return
        home.wait_for_timeout(50)
    pytest.fail("the result is gone")


def test_a_wrong_option_is_explained_and_marked(home):
    home.expected = [REFUSED]
    paste(home, "GO:0006281 GO:0006302")
    for wrong in ["7", "low"]:
        with home.expect_response("**/themes?max_p*"):
            set_option(home, "Highest p-value", wrong)
        expect(home.get_by_role("alert")).to_contain_text(
            "Highest p-value must be a number, at least 0 and at most 1."
        )
    expect(home.get_by_label("Highest p-value", exact=True)).to_have_attribute("aria-invalid", "true")
    expect(home.locator(".report")).to_have_count(0)
    set_option(home, "Highest p-value", "")
    expect(title(home)).to_contain_text("2 terms")


def test_a_long_job_shows_progress_and_can_be_cancelled(home):
    home.route("**/themes?*", lambda route: None, times=1)  # never answered
    with home.expect_request("**/themes?*"):
        paste(home, "GO:0006281 GO:0006302")
    expect(home.get_by_role("progressbar")).to_be_visible()
    click(home, "Cancel")
    expect(home.get_by_role("progressbar")).to_be_hidden()
    click(home, "Try again")
    expect(title(home)).to_contain_text("2 terms")


def test_the_keyboard_is_enough_on_a_narrow_screen(home):
    home.set_viewport_size({"width": 360, "height": 700})
    home.locator("#pasted").focus()
    for key in ["Tab", "Tab", "Tab", "Tab", "Enter"]:
        home.keyboard.press(key)
    expect(home.locator("#given b")).to_have_text("terms-by-list.tsv")
    expect(title(home)).to_be_focused()
    expect(title(home)).to_be_in_viewport()
    assert home.evaluate("document.documentElement.scrollWidth") <= 360


def run_snippets(page, folder, naming="", **environment):
    """The title of the report that each snippet makes."""
    page.get_by_role("button", name="curl and Python").click()
    for label, program in [("curl", "sh"), ("Python", sys.executable)]:
        code = page.locator(f"pre[aria-label={label}]").inner_text()
        subprocess.run([program, "-c", code], cwd=folder, env=os.environ | environment, check=True)
        html = (folder / "report.html").read_text()
        assert naming in re.search('"eyebrow">(.*?)</p>', html)[1]
        yield re.search("<h1[^>]*>(.*?)</h1>", html)[1]
        (folder / "report.html").unlink()


@in_one_browser
def test_the_snippets_fetch_an_example_first_and_take_both_steps(home, tmp_path):
    click(home, "120 well-known genes")
    choose(home, "Kappa clustering")
    set_option(home, "Significance level", "1e-30")
    assert list(run_snippets(home, tmp_path)) == [title(home).inner_text()] * 2


@in_one_browser
def test_the_snippets_repeat_the_call_whatever_a_file_is_named(home, tmp_path):
    files = [tmp_path / """-it's "a", b; $(touch ran) `touch ran`.csv""", tmp_path / "b.csv"]
    for file in files:
        file.write_text(TERMS)
    home.set_input_files("#files", files)
    type_into(home, "New name of b.csv", "my; list")
    set_option(home, "Highest p-value", "1")
    expect(title(home)).to_contain_text("3 terms")
    assert list(run_snippets(home, tmp_path, "my; list")) == [title(home).inner_text()] * 2
    assert sorted(tmp_path.iterdir()) == files


@pytest.fixture(scope="session")
def guarded():
    with running_server(api_keys="sesame", path_prefix="/tools/termfold", workers=1) as server:
        yield f"{server.url}/tools/termfold/"


def test_a_server_with_a_key_behind_a_prefix(page, guarded, tmp_path):
    page.homes, page.expected = [guarded], [f"{REFUSED} 401"]
    page.goto(page.homes[0])
    paste(page, "it's\nHMGCR\nMVK\nMVD\nLSS")
    for key, note in [("wrong", "Ask whoever"), ("sesame", "not accepted")]:
        expect(page.get_by_role("dialog")).to_contain_text(note)
        page.get_by_role("dialog").locator("[type=password]").fill(key)
        page.keyboard.press("Enter")
    shown = title(page).inner_text()
    assert list(run_snippets(page, tmp_path, TERMFOLD_API_KEY="sesame")) == [shown] * 2
    assert "sesame" not in page.locator("#sheet").inner_text()


def test_the_page_allows_only_its_own_code(server):
    policy = httpx.get(server).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
