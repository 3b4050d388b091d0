"""Cards and reports, printed to PDF by Chromium and read back."""

from playwright.sync_api import expect
from printouts import CARD, RULE, beyond, missing, pages, squeezed

from pipwise import report


def test_a_card_is_printed_with_its_key_and_nothing_else(tabs, folder, tmp_path):
    (folder / "my.py").write_text(RULE)
    tab = tabs(color_scheme="dark")
    page = tab.open("/understand?rule=my.py&part=card")
    tab.button("Run it").click()
    expect(page.locator(".word-key")).to_be_visible()
    shown = "\n".join(page.locator(".strategy-card, .word-key").all_inner_texts())
    sheet, slips = page.pdf(format="A4"), page.pdf(width="120mm", height="50mm")
    assert len(pages(sheet)) == 1 < len(pages(slips))
    for pdf in (sheet, slips):
        assert not missing(pdf, [*CARD, "75.00%", *shown.splitlines()])
        assert not beyond(pdf, shown)

    (tmp_path / "card.html").write_bytes(tab.download("Web page"))
    page = tab.context.browser.new_page(color_scheme="dark")
    page.goto((tmp_path / "card.html").as_uri())
    sheet = page.pdf(format="A4")
    assert len(pages(sheet)) == 1
    assert not missing(sheet, [*CARD, "75.00%", *page.locator("body").inner_text().splitlines()])
    page.close()


def test_a_report_is_printed_whole_and_its_card_stays_with_its_heading(browser, tmp_path):
    long_line = f"# {'A long line of source is folded, and not cut off. ' * 5}The end."
    (tmp_path / "my.py").write_text(f"{long_line}\n{RULE}")
    report(str(tmp_path / "my.py"), out=tmp_path / "page.html", vary={"need": range(2, 7)})
    page = browser.new_page()
    page.goto((tmp_path / "page.html").as_uri())
    page.get_by_role("slider").press("End")
    headings = page.locator("h1, h2, h3").all_inner_texts()
    for height in ("297mm", "210mm", "150mm"):
        pdf = page.pdf(width="210mm", height=height)
        assert not missing(pdf, [*CARD, *headings, long_line, "75.00%", "need: 6", f"{11 / 36:.2%} of the time"])
        (with_card,) = (each for each in pages(pdf) if squeezed("Otherwise: keep") in each)
        assert squeezed("How to play it") in with_card
        assert "".join(pages(pdf)).count(squeezed("How to play it")) == 1  # The links to the parts are left out.
    page.close()
