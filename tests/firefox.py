"""A real Firefox, driven through geckodriver. The fixture `firefox` gives one, for any page on loopback or on disk."""

import base64
import os
import re
import sys
from contextlib import contextmanager
from unittest.mock import patch
from urllib.parse import urlsplit

import programs
from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 30
QUIET = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "nimbus.rollouts.enabled": False,
}
"""It looks up no name, and starts none of its own requests."""
LIGHT = {"dom.ipc.processPrelaunch.enabled": False, "browser.download.alwaysOpenPanel": False}
LOGGING = {"devtools.console.stdout.content": True, "devtools.console.stdout.chrome": False}
ERROR = re.compile(r'^(?:console\.error: [("[]|JavaScript error: (?:http|file|blob):).*', re.MULTILINE)
"""An error of a page. Those of Firefox itself begin with a bare word, or come from an address of its own."""
NOT_YET = (
    exceptions.NoSuchElementException,
    exceptions.StaleElementReferenceException,
    exceptions.ElementNotInteractableException,
    exceptions.ElementClickInterceptedException,
)


@contextmanager
def running(home):
    """It keeps its files in the folder `home`. Both programs are named to Selenium, so that it fetches neither."""
    options = webdriver.FirefoxOptions()
    options.binary_location = programs.require(programs.find("firefox", "firefox-esr"), "Firefox")
    geckodriver = programs.require(programs.find("geckodriver"), "geckodriver")
    log, downloads = home / "log", home / "downloads"
    downloads.mkdir()
    options.add_argument("--headless")
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    for name, value in (QUIET | LIGHT | LOGGING | saving).items():
        options.set_preference(name, value)
    with patch.dict(os.environ, SE_OFFLINE="true", SE_AVOID_STATS="true"):
        driver = webdriver.Firefox(options, webdriver.FirefoxService(geckodriver, log_output=str(log)))
    with driver:
        driver.set_window_size(1280, 1000)
        yield Firefox(driver, downloads, log)


class Firefox:
    """One window. A selector is CSS, or XPath if it starts with a slash. `driver` is Selenium's own."""

    def __init__(self, driver, downloads, log):
        self.driver, self._downloads, self._log, self._told = driver, downloads, log, 0

    def errors(self):
        """Those of the pages since the last `leave`."""
        return ERROR.findall(self._log.read_text(errors="replace"))[self._told :]

    def open(self, address):
        self.driver.get(address)

    def leave(self):
        """Go to an empty page, and give the errors and the requests to other hosts since the last time."""
        own = urlsplit(self.driver.current_url).netloc
        asked = self.driver.execute_script("return performance.getEntriesByType('resource').map((each) => each.name)")
        self.driver.get("about:blank")
        errors = self.errors()
        self._told += len(errors)
        return errors + [f"a request went to {url}" for url in asked if urlsplit(url).netloc not in ("", own)]

    def wait(self, check, wanted):
        """The first true thing that `check` gives."""
        try:
            return WebDriverWait(self.driver, PATIENCE, 0.05, NOT_YET).until(lambda _: check())
        except exceptions.TimeoutException:
            page = self.driver.find_element(By.TAG_NAME, "body").text
            raise AssertionError(f"waited in vain for {wanted}, with errors {self.errors()}, in:\n{page}") from None

    def _visible(self, selector):
        found = self.driver.find_elements(By.XPATH if selector.startswith("/") else By.CSS_SELECTOR, selector)
        return [each for each in found if each.is_displayed()]

    def find(self, selector):
        return self.wait(lambda: self._visible(selector), selector)[0]

    def shows(self, selector, words):
        self.wait(lambda: any(words in each.text for each in self._visible(selector)), f"{words!r} in {selector}")

    def _act(self, selector, action):
        def attempt():
            ready = [each for each in self._visible(selector) if each.is_enabled()]
            if ready:
                action(ready[0])
            return ready

        self.wait(attempt, selector)

    def click(self, selector):
        self._act(selector, lambda element: element.click())

    def press(self, name):
        """Click the button with these words."""
        self.click(f'//button[descendant-or-self::*[normalize-space(text()) = "{name}"]]')

    def type(self, selector, *keys):
        self._act(selector, lambda element: element.send_keys(*keys))

    def shortcut(self, key):
        """Press the key with Ctrl, or with Command on a Mac."""
        held = Keys.COMMAND if sys.platform == "darwin" else Keys.CONTROL
        webdriver.ActionChains(self.driver).key_down(held).send_keys(key).key_up(held).perform()

    def keys(self, *keys):
        """Type where the focus is."""
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def download(self, name):
        """The file that a button gives. Firefox holds its name with an empty file until it is whole."""
        before = set(self._downloads.iterdir())
        self.press(name)

        def whole():
            new = set(self._downloads.iterdir()) - before
            return [each for each in new if each.suffix != ".part" and each.stat().st_size]

        return self.wait(whole, f"a download from {name}")[0]

    def pdf(self):
        """The page as it is printed, on A4."""
        options = PrintOptions()
        options.set_page_size(PrintOptions.A4)
        return base64.b64decode(self.driver.print_page(options))
