#!/usr/bin/python3
"""check_site.py SITE: checks every link of a site, and opens it from file:// in Chromium."""

import json
import shutil
import sys
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from selenium import webdriver
from selenium.common.exceptions import TimeoutException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE_SECONDS = 60
PHONE_WIDTH = 390
DESKTOP_WIDTH = 1400

# The browser opens the first page of each kind, and every page that has a formula.
KINDS = ("index", "site_*", "run_*", "certificate_*", "clause_*", "source_*", "struct*", "commands")


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors: set[str] = set()
        self.links: set[str] = set()
        self.loads: set[str] = set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if value and name in ("id", "name"):
                self.anchors.add(value)
            elif value and name in ("href", "src"):
                (self.links if tag == "a" else self.loads).add(value)


def link_faults(site: Path) -> Iterator[str]:
    pages = {path: Page(path) for path in site.rglob("*.html")}
    for path, page in pages.items():
        for link in sorted(page.links | page.loads):
            address = urlsplit(link)
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            if address.scheme or address.netloc:
                if link in page.loads and address.scheme not in ("data", "javascript"):
                    yield f"{path.name} loads {link}"
            elif not target.is_relative_to(site) or not target.is_file():
                yield f"{path.name}: {link} is no file of the site"
            elif address.fragment and unquote(address.fragment) not in pages[target].anchors:
                yield f"{path.name}: {link} has no such anchor"


class Browser:
    def __init__(self, site: Path) -> None:
        self.site = site
        options = webdriver.ChromeOptions()
        # Chromium has no sandbox for root, as in CI. No host name resolves, so it stays offline.
        for flag in ("--headless=new", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        program = shutil.which("chromedriver")
        if not program:
            sys.exit("check_site.py needs chromedriver; install chromium-driver")
        self.driver = webdriver.Chrome(service=Service(program), options=options)

    def open(self, name: str, width: int = DESKTOP_WIDTH, scheme: str = "light") -> None:
        self.driver.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False},
        )
        self.driver.execute_cdp_cmd(
            "Emulation.setEmulatedMedia",
            {"features": [{"name": "prefers-color-scheme", "value": scheme}]},
        )
        self.driver.get((self.site / name).as_uri())

    def value(self, expression: str) -> object:
        return self.driver.execute_script(f"return {expression}")

    def comes_true(self, condition: Callable[[], object]) -> bool:
        try:
            WebDriverWait(self.driver, PATIENCE_SECONDS, 0.02).until(lambda _: condition())
        except TimeoutException:
            return False
        return True

    def log_faults(self, name: str) -> Iterator[str]:
        for entry in self.driver.get_log("browser"):
            if entry["level"] == "SEVERE":
                yield f"{name}: the console says {entry['message']}"
        for entry in self.driver.get_log("performance"):
            event = json.loads(entry["message"])["message"]
            if event["method"] == "Network.requestWillBeSent":
                url = event["params"]["request"]["url"]
                if not url.startswith((self.site.as_uri(), "data:")):
                    yield f"{name} fetches {url}"


def page_faults(browser: Browser, name: str) -> Iterator[str]:
    browser.open(name, PHONE_WIDTH)
    text = (browser.site / name).read_text(encoding="utf-8")
    formulas = text.count("\\(") + text.count('class="formulaDsp"')
    drawn = "document.querySelectorAll('.MathJax_SVG:not(.MathJax_SVG_Processed) > svg').length"
    if has_formula(browser.site / name) and not browser.comes_true(
        lambda: browser.value(drawn) == formulas
    ):
        yield f"{name}: {browser.value(drawn)} of {formulas} formulas are drawn"
    if formulas and browser.value("MathJax.Hub.getAllJax().some(formula => formula.texError)"):
        yield f"{name}: a formula has an error"
    frames = "[...document.querySelectorAll('html, #doc-content')]"
    if browser.value(f"{frames}.some(frame => frame.scrollWidth > frame.clientWidth)"):
        yield f"{name} is wider than a phone"
    yield from browser.log_faults(name)


def has_formula(path: Path) -> bool:
    text = path.read_text(encoding="utf-8")
    return path.name.startswith("group__") and ("\\(" in text or "formulaDsp" in text)


def search_faults(browser: Browser, query: str, page: str) -> Iterator[str]:
    browser.open("index.html")
    browser.driver.find_element(By.ID, "MSearchField").send_keys(query)

    def follow_first_hit() -> bool:
        browser.driver.switch_to.default_content()
        for frame in browser.driver.find_elements(By.CSS_SELECTOR, "iframe#MSearchResults"):
            browser.driver.switch_to.frame(frame)
        hits = browser.driver.find_elements(By.CSS_SELECTOR, f".SRResult a[href*='{page}']")
        shown = [hit for hit in hits if hit.is_displayed()]
        if shown:
            shown[0].click()
        browser.driver.switch_to.default_content()
        return page in browser.driver.current_url

    if not browser.comes_true(follow_first_hit):
        yield f"a search for {query} does not lead to {page}"
    yield from browser.log_faults(f"the search for {query}")


def scheme_faults(browser: Browser) -> Iterator[str]:
    def is_dark() -> object:
        return browser.value("getComputedStyle(document.body).color.match(/\\d+/)[0] > 128")

    for scheme in ("light", "dark"):
        browser.open("index.html", scheme=scheme)
        if is_dark() != (scheme == "dark"):
            yield f"the site does not follow a {scheme} system"
    browser.driver.find_element(By.TAG_NAME, "doxygen-awesome-dark-mode-toggle").click()
    if not browser.comes_true(lambda: not is_dark()):
        yield "the switch does not leave dark mode"


def browser_faults(site: Path) -> Iterator[str]:
    chosen = {path for kind in KINDS for path in sorted(site.glob(f"{kind}.html"))[:1]}
    chosen |= set(site.glob("site_*.html")) | set(filter(has_formula, site.glob("*.html")))
    browser = Browser(site)
    try:
        for path in sorted(chosen):
            yield from page_faults(browser, path.name)
        yield from search_faults(browser, "max_pool", "group__op__max__pool.html")
        yield from search_faults(browser, "POOL-3", "clause_POOL-3.html")
        yield from search_faults(browser, "assay_judge", "group__oracle.html")
        yield from scheme_faults(browser)
    finally:
        browser.driver.quit()


def main() -> int:
    if len(sys.argv) != 2 or not (Path(sys.argv[1]) / "index.html").is_file():
        sys.exit("usage: check_site.py SITE, where SITE is a folder that 'assay report' wrote")
    site = Path(sys.argv[1]).resolve()
    faults = [*link_faults(site), *browser_faults(site)]
    print("\n".join(faults) or "The site's links, formulas, search and dark mode work offline.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
