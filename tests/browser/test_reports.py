import io
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from termfold.analyses import ANALYSES
from tests.browser.steps import EXAMPLES, headline, in_one_browser, saved, search, table_rows

BINARY_CUT, KAPPA, COMPRESS = "/cluster/binary-cut", "/cluster/kappa-hierarchical", "/dendrogram/compress"
IDS = ["GO:0006281", "GO:0006302", "GO:0006310", "GO:0007049", "GO:0022402", "GO:0009615", "GO:0051607"]
MATRIX = "simulated-expression.tsv"
# An input for each operation, and a paper that its methods must cite.
CASES = {
    "themes": ("gene-lists.tsv", "Ashburner M"),
    "binary_cut": ("terms-by-list.tsv", "Gu Z"),
    "kappa_hierarchical": ("terms-by-list.tsv", "Zhou Y"),
    "cluster": ({"terms": IDS, "labels": list("aaabbcc")}, "Schlicker A"),
    "similarity": ({"terms": IDS, "measure": "wang"}, "Wang JZ"),
    "cutoffs": ({"terms": IDS}, "Gu Z"),
    "compare": ({"terms": IDS, "methods": ["binary_cut", "mcl"]}, "Gu Z"),
    "metrics": ({"terms": IDS, "clusterings": {"a": list("1112233"), "b": list("1111122")}}, "Gu Z"),
    "enrich": ("gene-lists.tsv", "Ashburner M"),
    "compress": (MATRIX, "Kolberg L"),
}


@pytest.fixture(scope="module")
def clustering(post):
    return post(BINARY_CUT, "terms.tsv").json(), post(BINARY_CUT, "terms.tsv", format="html").content


@pytest.fixture(scope="module")
def compression(post):
    return post(COMPRESS, MATRIX, format="html").content


@pytest.mark.parametrize("name", ANALYSES)
def test_every_kind_of_report_shows_its_figures_tables_and_methods(name, post, open_report, compression):
    data, author = CASES[name]
    html = compression if name == "compress" else post(ANALYSES[name].path, data, format="html").content
    page = open_report(html)
    page.set_viewport_size({"width": 380, "height": 800})
    for panel, content in [(".figures", "svg text"), (".tables", "tbody tr")]:
        tabs = page.locator(panel).get_by_role("tab").all()
        assert tabs
        for tab in tabs:
            tab.dispatch_event("click")
            assert page.locator(f"{panel} {content}").count() > 0
            assert page.evaluate("document.documentElement.scrollWidth") <= 380
    methods = page.locator(".part:visible").inner_text()
    assert "release 2026-01-23" in methods
    assert author in methods


@pytest.mark.parametrize(
    "path", ["/themes", BINARY_CUT, KAPPA, "/similarity", f"{BINARY_CUT}/cutoffs", "/cluster/compare"]
)
@in_one_browser
def test_a_report_without_a_placed_term_says_what_was_left_out(path, post, open_report):
    page = open_report(post(path, {"terms": ["GO:0000988"]}, format="html").content)
    expect(page.locator(".unplaced")).to_have_text("Left out: 1 obsolete")
    page.get_by_role("button", name="Left out:").click()
    expect(page.locator(".tables tbody tr")).to_have_text([re.compile("GO:0000988.*obsolete")])
    search(page, "0000988", re.compile("^1 left out$"))


@in_one_browser
def test_the_tables_hold_the_result(clustering, open_report):
    result, html = clustering
    page = open_report(html)
    expect(page.locator("h1")).to_have_text(headline(result))
    terms = [(row["Id"], int(row["Cluster"]), float(row["p"])) for row in table_rows(page, "Terms")]
    assert terms == [(term["id"], term["cluster"], term["p_value"]) for term in result["terms"]]
    assert [row["Label"] for row in table_rows(page, "Clusters")] == [c["label"] for c in result["clusters"]]
    assert {row["Gene"] for row in table_rows(page, "Genes")} == {
        g for t in result["terms"] for g in t["genes"]
    }


def test_a_long_table_is_paged_and_sorts(clustering, open_report):
    result, html = clustering
    tables = open_report(html).locator(".tables")
    tables.get_by_role("tab", name="Terms").click()
    tables.get_by_role("button", name="Id", exact=True).click()
    tables.get_by_role("button", name="Next").click()
    expect(tables.locator("td.id")).to_have_text(sorted(term["id"] for term in result["terms"])[25:50])


def test_hover_explains_and_a_click_opens_a_cluster(clustering, open_report):
    result, html = clustering
    page, first = open_report(html), result["clusters"][0]
    mark = page.locator(".figures g[id^='cluster-1-']").last
    mark.hover()
    expect(page.locator(".tooltip:visible")).to_contain_text(first["label"])
    mark.click()
    card = page.get_by_role("dialog")
    expect(card.locator("h2")).to_have_text(first["label"])
    assert set(card.locator("td.id").all_inner_texts()) <= set(first["terms"])
    assert card.locator(".gene-names").inner_text().split() == first["genes"]


def test_the_keyboard_reaches_figures_and_clusters(clustering, open_report):
    result, html = clustering
    page = open_report(html)
    page.get_by_role("searchbox").focus()
    for key in ["Tab", "ArrowRight", "Tab", "Tab", "Tab", "Tab", "ArrowDown", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".figures [aria-selected=true]")).to_have_text("Tree")
    expect(page.get_by_role("dialog").locator("h2")).to_have_text(result["clusters"][1]["label"])
    page.keyboard.press("Escape")
    expect(page.locator(".figures .picture")).to_be_focused()


SEARCHES = {
    "atm": lambda term: "ATM" in term["genes"],
    "HMGCR, oas1": lambda term: {"HMGCR", "OAS1"} & set(term["genes"]),
    "STAT1, NOSUCH": lambda term: "STAT1" in term["genes"],
    "GO:0016126 GO:0051607": lambda term: term["id"] in ("GO:0016126", "GO:0051607"),
    "NOSUCH STAT1": lambda term: "STAT1" in term["genes"],
    "Spindle": lambda term: "spindle" in term["name"],
    "response to virus": lambda term: "response to virus" in term["name"],
}


def test_a_search_dims_the_rest(clustering, open_report):
    result, html = clustering
    page, cards = open_report(html), "marks => marks.map(mark => Number(mark.dataset.card))"
    for query, matches in SEARCHES.items():
        terms = list(filter(matches, result["terms"]))
        search(page, "", re.compile("^$"))
        search(page, query, f", {len(terms)} terms")
        assert page.locator(".found").inner_text().endswith("Not found: NOSUCH") == ("NOSUCH" in query)
        bright, dim = (
            set(page.eval_on_selector_all(f"g[data-card]{each}", cards)) for each in [":not(.dim)", ".dim"]
        )
        assert bright == {term["cluster"] for term in terms}
        assert dim and not dim & bright
        assert [row["Id"] for row in table_rows(page, "Terms")] == [term["id"] for term in terms]


def test_figures_are_saved_whole_and_undimmed(clustering, open_report):
    result, html = clustering
    page = open_report(html)
    page.get_by_role("searchbox").fill("spindle")
    page.wait_for_selector(".dim")
    svg = saved(page, page.get_by_role("button", name="Save SVG"))
    texts = [each.text for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]
    assert headline(result) in texts
    assert b"class=" not in svg
    image = Image.open(io.BytesIO(saved(page, page.get_by_role("button", name="Save PNG"))))
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    png = np.asarray(image.convert("L"))
    assert png.shape[1] > 2000
    assert 0.01 < (png < 128).mean() < 0.5


def test_without_a_service_a_figure_is_printed_alone_at_its_own_size(clustering, open_report, browser):
    page = open_report(clustering[1])
    page.evaluate("() => { window.print = () => { window.printed = document.title } }")
    page.get_by_role("button", name="Save PDF").click()
    assert page.evaluate("window.printed").endswith("binary-cut-heatmap")
    if browser.browser_type.name == "chromium":  # which alone lets a test print
        width = float(page.locator(".printed svg").get_attribute("width").removesuffix("pt"))
        (sheet,) = re.findall(rb"/MediaBox \[0 0 ([\d.]+)", page.pdf(prefer_css_page_size=True))
        assert float(sheet) == pytest.approx(width, abs=1)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator(".printed")).to_have_count(0)


@in_one_browser
def test_the_comparison_of_methods_names_its_terms(post, open_report):
    page = open_report(post("/cluster/compare", CASES["compare"][0], format="html").content)
    assert table_rows(page, "Terms")[0]["Term"] == "DNA repair"


def test_a_search_steps_through_the_rows_of_a_gene(post, open_report):
    genes = ["7157", "7157", "TP53", *(EXAMPLES / "genes.txt").read_text().split()[-90:]]
    assert genes.count("TP53") == 1
    values = np.random.default_rng(0).normal(size=(len(genes), 8)).tolist()
    tracks = {"hours": list(range(8)), "arm": ["a", "b", None, "a"] * 2}
    request = {"genes": genes, "values": values, "sample_annotations": tracks}
    rows = post(COMPRESS, request).json()["genes"]
    page = open_report(post(COMPRESS, request, format="html").content)
    expect(page.locator(".legend .bar")).to_have_text(
        [re.compile("hours0 +7"), "armmissingab", re.compile("z-")]
    )
    page.get_by_role("searchbox").fill("tp53")
    for step, row in enumerate((at for at, each in enumerate(rows, 1) if each["gene"] in genes[:3]), 1):
        button = page.get_by_role("button", name=f"Next match ({step} of 3)")
        expect(button).to_be_visible()
        first, last = map(
            int, re.findall(r"\d+", page.locator(".gene-tree .bar [role=status]").inner_text())[:2]
        )
        assert first <= row <= last == first + 29
        button.click()


def test_each_strategy_shows_what_the_service_answers_for_it(compression, post, open_report):
    page, sizes = open_report(compression), set()
    for strategy in ["first", "f1", "best"]:
        result = post(COMPRESS, MATRIX, strategy=strategy).json()
        page.click(f".strategies [value={strategy}]")
        page.wait_for_selector(f".strategies [value={strategy}][aria-pressed=true]")
        shown = [(row["Label"], int(row["Genes"])) for row in table_rows(page, "Clusters")]
        assert shown == [(cluster["label"], cluster["size"]) for cluster in result["clusters"]]
        sizes.add(tuple(shown))
        expect(page).to_have_title(re.compile(f"^{len(shown)} functional clusters"))
    assert len(sizes) > 1
    unique = [(int(row["Cluster"]), row["Id"]) for row in table_rows(page, "Unique terms")]
    assert sorted(unique) == sorted((c["id"], term) for c in result["clusters"] for term in c["unique_terms"])


def test_the_dendrogram_zooms_down_to_a_genes_own_values(compression, open_report):
    page = open_report(compression)
    matrix = pd.read_csv(EXAMPLES / MATRIX, sep="\t", index_col=0)
    scores = matrix.sub(matrix.mean(axis=1), axis=0).div(matrix.std(axis=1, ddof=0), axis=0).clip(-2, 2)
    canvas, status = page.locator(".gene-tree > canvas"), page.locator(".gene-tree .bar [role=status]")
    page.locator(".tables .chip").first.click()
    size = page.get_by_role("dialog").locator(".gene-names span").count()
    page.get_by_role("button", name="Zoom to its genes").click()
    first, last = map(int, re.findall(r"\d+", status.inner_text())[:2])
    assert last - first + 1 == size
    for _ in range(4):
        page.keyboard.press("+")
    first, last = map(int, re.findall(r"\d+", status.inner_text())[:2])
    assert last - first + 1 == 12
    genes = set()
    for step in range(6):
        canvas.hover(position={"x": 260 + 90 * step, "y": 40 + 70 * step})
        gene, *_, sample, _, value = page.locator(".tooltip:visible").inner_text().splitlines()
        assert float(value.split()[-1].replace("−", "-")) == pytest.approx(scores.loc[gene, sample], abs=0.12)
        genes.add(gene)
    assert len(genes) == 6


def test_names_stay_text(post, open_report):
    names = [
        "</script><script>document.title = 'run'</script>",
        '<img src=x onerror="alert(1)">',
        "=1+1",
        "$x^2$",
    ]
    terms = [
        {"id": name, "name": name, "genes": [name, "A"], "p_value": 0.01, "list": name} for name in names
    ] + [{"id": f"<b>{names[0]}"}]
    page = open_report(post(KAPPA, {"terms": terms}, format="html").content)
    for tab in page.locator(".figures").get_by_role("tab").all():
        tab.click()
    assert sorted(row["Term"] for row in table_rows(page, "Terms")) == sorted([*names[:2], "'=1+1", names[3]])
    assert sorted(page.locator(".tables td.name").all_inner_texts()) == sorted(names)
    page.locator(".tables .chip").first.click()
    assert page.locator("img, script:not([type])").count() == 0
    assert page.title() != "run"


def test_a_mailed_report_still_refuses_a_script_that_is_not_its_own(clustering, page, open_report):
    page.expected = ["Content Security Policy", "Content-Security-Policy"]
    open_report(clustering[1].replace(b"</article>", b"<script>window.ran = true</script></article>"))
    assert page.evaluate("window.ran") is None
