"""A built site in Firefox."""

import base64
import re
import zlib

from selenium.webdriver.common.keys import Keys
from site_hosting import PRYING, hosting


def reopen(firefox):
    """The driver's own reload goes past a service worker."""
    page = firefox.find("html")
    firefox.driver.execute_script("location.reload()")
    firefox.wait(lambda: firefox.find("html") != page, "a new page")


def test_a_link_is_answered_changed_played_and_opened_offline(firefox, built):
    with hosting(built) as host:
        firefox.open(host.address("#rule=slay.fight&bank_on_hit=false"))
        firefox.shows("#answer .figure", "22.87%")
        firefox.click("#review summary")
        firefox.click('[data-name="bank_on_hit"] input')
        firefox.shows("#answer .figure", "53.60%")
        firefox.shows("#card .card", "Otherwise: bank")
        firefox.shows("footer", "works offline")
    reopen(firefox)
    firefox.shows("#answer .figure", "53.60%")
    firefox.click("#text")
    firefox.shortcut("a")
    firefox.keys("from pipwise import choose, roll, rule", Keys.ENTER, "@rule", Keys.ENTER, "def coin():", Keys.ENTER)
    firefox.keys('return roll("d4") > choose("Bar", [1, 2])')
    firefox.shows("#answer .figure", "75.00%")
    reopen(firefox)
    firefox.shows("#answer .figure", "75.00%")
    firefox.click("#play summary")
    firefox.shows("#play h3", "Bar")
    assert "def coin" in firefox.download("Save as a file").read_text()


def test_code_from_a_link_reaches_nothing(firefox, built):
    with hosting(built) as host:
        code = zlib.compress(PRYING.replace("HOST", host.base + "/out").encode())
        firefox.open(host.address(f"#rule=pry&pw.code={base64.urlsafe_b64encode(code).decode().rstrip('=')}"))
        firefox.press("Run it")
        firefox.shows("#answer .figure", "50.00%")
        title = firefox.find("#answer h2").text
        firefox.shows("#card", "no need for a card")
    assert title.startswith("origin null")
    assert not re.search("request|script|database|storage|page", title)
    assert not [path for path, _ in host.asked if path.startswith("/out")]
