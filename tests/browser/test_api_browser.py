from playwright.sync_api import expect

from tests.browser.steps import in_one_browser


@in_one_browser
def test_the_api_browser_works_offline_and_sends_a_request(page, server):
    page.goto(f"{server}/docs")
    page.locator('[data-path="/cluster/binary-cut"]').click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table .response .response-col_status")).to_have_text("200")
