"""What the reports of themes and clusterings say of lists, genes and terms."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.steps import in_one_browser, search, table_rows

THEMES, BINARY_CUT, TABLE = "/themes", "/cluster/binary-cut", "simulated-deseq2.csv"
REPAIR, VIRUS = "GO:0006281", "GO:0009615"


def top_of(page, selector):
    return page.locator(selector).first.bounding_box()["y"]


@in_one_browser
def test_each_list_has_its_themes_and_every_gene_is_accounted_for(post, open_report):
    result, page = post(THEMES, TABLE).json(), open_report(post(THEMES, TABLE, format="html").content)
    terms = {term["id"]: term for term in result["terms"]}
    themes = [(name, result["clusters"][at - 1]) for name, ids in result["by_list"].items() for at in ids]
    for row, (name, theme) in zip(table_rows(page, "Themes"), themes, strict=True):
        its, own_p = theme["by_list"][name], terms[theme["label_term"]]["p_values"][name]
        assert (row["List"], row["Name"], row["Genes"].split(", ")) == (name, theme["label"], its["genes"])
        assert [float(row[each]) for each in ("Weight", "Evidence", "p")] == [
            its["weight"],
            its["evidence"],
            own_p,
        ]
    made = [(row["Made of"], row["Background"]) for row in table_rows(page, "Gene lists")]
    assert made == [(each["made"], each["background"]) for each in result["gene_lists"]]
    left_out = {row["Input"]: row["Reason"] for row in table_rows(page, "Left out")}
    assert left_out.keys() == {each["input"] for each in result["unplaced"]}
    assert {"not significant", "without a p-value or an effect"} <= {*left_out.values()}
    assert top_of(page, ".overview") < top_of(page, ".note")

    absent = next(gene for gene, reason in left_out.items() if reason == "not significant")
    page.get_by_role("tab", name="Themes").last.click()
    search(page, f"{absent}, NOSUCH", "1 left out. Not found: NOSUCH")
    expect(page.locator(".tables td.id")).to_have_text([absent])


def test_symbols_stand_beside_ids_and_either_is_found(post, open_report):
    page = open_report(post(THEMES, {"genes": ["3156", "4598", "4597", "4047"]}, format="html").content)
    for query in ["hmgcr", "3156"]:
        search(page, query, "1 gene")
        assert [(row["Gene"], row["Gene (symbol)"]) for row in table_rows(page, "Genes")] == [
            ("3156", "HMGCR")
        ]
        search(page, "", re.compile("^$"))
    page.locator(".overview .chip").first.click()
    expect(page.locator(".gene-names")).to_contain_text("HMGCR 3156")


@pytest.mark.parametrize("path", [THEMES, BINARY_CUT])
def test_many_lists_get_no_column_each_and_one_is_found_by_name(path, post, open_report):
    terms = [{"id": [REPAIR, VIRUS][at % 2], "list": f"cells {at}", "p_value": 0.01} for at in range(200)]
    page = open_report(post(path, {"terms": terms}, format="html").content)
    for tab in page.locator(".tables").get_by_role("tab").all():
        tab.click()
        assert page.locator(".tables th").count() < 12
    search(page, "cells 17", "1 term")
    assert [(row["List"], row["Term"]) for row in table_rows(page, "Terms by list")] == [
        ("cells 17", "response to virus")
    ]
    if path == THEMES:
        expect(page.locator(".overview tbody td")).to_have_text(["cells 17", "response to virus"])


def test_each_list_says_its_own_of_a_term(post, open_report):
    terms = [
        {"id": REPAIR, "list": "KO", "direction": "down", "nes": -2.0, "p_value": 0.0},
        {"id": REPAIR, "list": "OE", "direction": "up", "nes": 1.5, "p_value": 0.014},
        {"id": REPAIR, "list": "WT", "direction": "up", "nes": 0.5, "p_value": 0.8},
        {"id": VIRUS, "list": "WT", "direction": "up", "nes": 1.25, "p_value": 0.04},
    ]
    page = open_report(post(BINARY_CUT, {"terms": terms}, format="html").content)
    assert [(row["Direction"], row["NES"], row["Notes"]) for row in table_rows(page, "Terms by list")] == [
        ("down", "-2", ""),
        ("up", "1.5", ""),
        ("up", "0.5", "not significant"),
        ("up", "1.25", ""),
    ]
    page.locator(".tables").get_by_role("tab", name="Terms").first.click()
    expect(page.locator(".tables td.p")).to_have_text(["≈ 0", "≈ 0", "0.014", "", "0.04", "", "", "0.04"])


@in_one_browser
def test_a_cluster_has_its_labels_own_p_value_and_its_parts(post, open_report):
    request = {"terms": post("/enrich", TABLE).json()["terms"][:200]}
    clusters = post(BINARY_CUT, request).json()["clusters"]
    assert any(each["parts"] for each in clusters)
    assert any(each["label_p_value"] != each["p_value"] for each in clusters)
    rows = table_rows(open_report(post(BINARY_CUT, request, format="html").content), "Clusters")
    assert [(float(row["p"]), row["Best parts"], row["Notes"]) for row in rows] == [
        (each["label_p_value"], ", ".join(part["label"] for part in each["parts"]), "".join(each["flags"]))
        for each in clusters
    ]


@in_one_browser
def test_a_theme_that_is_broad_says_so(post, open_report):
    terms = [{"id": "GO:0005515", "p_value": 0.001, "genes": ["TP53", "ATM", "MYC"]}]
    page = open_report(post(THEMES, {"terms": terms}, format="html").content)
    expect(page.locator(".overview .chip")).to_have_text(["protein binding broad"])


def test_that_nothing_is_significant_comes_before_all(post, open_report):
    page = open_report(post(THEMES, {"terms": [{"id": REPAIR, "p_value": 0.4}]}, format="html").content)
    expect(page.locator(".told.warning")).to_contain_text("No term is significant")
    assert top_of(page, ".told.warning") < top_of(page, "h1")


@in_one_browser
def test_a_term_has_the_definition_that_its_ontology_gives(server, open_report):
    obo = "format-version: 1.2\n\n[Term]\nid: X:1\nname: sign\n\n[Term]\nid: X:2\nname: cough\nis_a: X:1\n"
    files = {"data": b'{"terms": ["X:2"]}', "obo": f'{obo}def: "A <sudden> breath." []\n'.encode()}
    page = open_report(httpx.post(f"{server}/themes?format=html", files=files, timeout=120).content)
    assert table_rows(page, "Terms")[0]["Definition"] == "A <sudden> breath."
    page.locator(".overview .chip").click()
    expect(page.locator(".definition")).to_have_text("A <sudden> breath.")
