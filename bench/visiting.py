"""A visit to a built site on a local file server, in real Chromium: the first, and one after the browser was closed."""

import sys
import tempfile
from pathlib import Path

from measuring import ROOT, heading, measure, report
from playwright.sync_api import sync_playwright

from pipwise import site

sys.path.insert(0, str(ROOT / "tests"))
from browsing import CHROMIUM, QUIET
from site_hosting import hosting

WATCH = """
window.times = {};
(function look() {
  if (document.querySelector("#text")?.value) times.text ??= performance.now();
  if (document.querySelector("#answer .figure")?.textContent === "22.87%") times.answer = performance.now();
  else requestAnimationFrame(look);
})();
"""


def visit(browsers, profile: str, address: str) -> dict[str, float]:
    with browsers.chromium.launch_persistent_context(profile, executable_path=CHROMIUM, args=QUIET) as context:
        page = context.new_page()
        page.add_init_script(WATCH)
        page.goto(address)
        page.get_by_text("works offline").wait_for()
        return {name: took / 1000 for name, took in page.evaluate("times").items()}


def main() -> None:
    heading("The site")
    command = measure("-m", "pipwise", "odds", "slay.fight", "bank_on_hit=false").seconds
    with tempfile.TemporaryDirectory() as home, sync_playwright() as browsers:
        site(Path(home, "my", "site"))
        with hosting(home) as host:
            address = host.address("#rule=slay.fight&bank_on_hit=false")
            first = visit(browsers, f"{home}/profile", address)
            sent = [Path(home + path) for path, code in host.asked if code == 200]
            size = sum((path / "index.html" if path.is_dir() else path).stat().st_size for path in sent) / 1e6
            second = visit(browsers, f"{home}/profile", address)
    report("something to read and type in", f"{first['text']:.2f} s", "1 s", first["text"] < 1)
    for name, took, target in (("first", first["answer"], 6), ("second", second["answer"], 3)):
        told = f"{took:.1f} s, {took / command:.0f} times as long as `pipwise odds`"
        report(f"the answer on a {name} visit", told, f"{target} s", took < target)
    report("all that is downloaded", f"{size:.1f} MB", "25 MB", size < 25)


if __name__ == "__main__":
    main()
