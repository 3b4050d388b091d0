"""Another version beside the present one, under Explore."""

from playwright.sync_api import expect

MARKED = """
from pathlib import Path
from pipwise import choose, roll, rule

Path("ran").touch()

@rule
def check():
    return roll("d4") > 1 and (choose("Sure?", ["yes", "no"]) and True)
"""


def test_another_version_is_set_beside_the_present_one_and_a_file_waits_to_be_asked(tab, folder):
    page = tab.open("/explore?rule=slay.fight")
    tab.button("Compare with another version").click()
    section = page.get_by_role("region", name="Comparison")
    section.get_by_role("switch", name="bank on hit").click()
    expect(section).to_contain_text("53.60% of the time in A and 22.87% in B")
    expect(section).to_contain_text("old habits cost")
    expect(section).to_contain_text("comebacks")
    assert "vs.bank_on_hit=false" in page.url
    tab.button("The other is A").click()
    expect(section).to_contain_text("22.87% of the time in A and 53.60% in B")

    (folder / "new.py").write_text(MARKED)
    tab.open("/explore?rule=slay.task&vs=new.py")
    expect(tab.button("Run new.py")).to_be_visible()
    page.get_by_role("switch", name="skilled").click()
    expect(page.locator(".score")).to_have_text(f"{147 / 216:.2%}")
    assert not (folder / "ran").exists()
    tab.button("Run new.py").click()
    expect(section).to_contain_text(f"B is {75 - 100 * 147 / 216:.2f} points higher than A")
    assert (folder / "ran").exists()

    for label, other in (("Rule or dice", "new.py"), ("Other rule or dice", "slay.task")):
        page.get_by_label(label, exact=True).fill(other)
        page.keyboard.press("Enter")
    expect(page.locator(".answer .figure + .note")).to_contain_text('"Sure?" counts as a yes')
    page.locator(".tabs").get_by_role("link", name="Play").click()
    expect(page.locator(".playing .note")).to_contain_text('"Sure?" counts as a yes')
