"""The main paths in Firefox, which Playwright drives only in a build of its own."""

import shutil

import pytest

from browsing import PAGES, SETTLED

pytestmark = pytest.mark.slow


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def settled(self):
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self.driver, 30, 0.05).until(
            lambda driver: driver.execute_script("return window.eval(arguments[0])", SETTLED)
        )
        assert self.find("#status").text == ""
        return self

    def open(self, site, name, view=""):
        # For an address that ends in #, the driver does not wait until the page has loaded.
        self.driver.get((site / f"{name}.html").as_uri() + (view and f"#{view}"))
        return self.settled()

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def click(self, selector):
        self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", self.find(selector))
        self.find(selector).click()
        return self.settled()

    def type(self, selector, *keys):
        self.find(selector).send_keys(*keys)
        return self.settled()


@pytest.fixture(scope="module")
def firefox():
    webdriver = pytest.importorskip("selenium.webdriver", reason="the extra `browser` is not installed")
    browser, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (browser and driver):
        pytest.skip("firefox or geckodriver is not on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as launched:
        yield Firefox(launched)


def test_every_page_is_drawn(firefox, site):
    for name in (*PAGES, "items"):
        assert firefox.open(site, name).find("h1").text


def test_from_the_standings_to_a_category_of_two_methods_and_back(firefox, mixed, site):
    firefox.open(site, "index").click("#experiments [value='2']")
    firefox.click("section[data-n='2'] a[aria-label^='Compare weak']")
    a, _, b = firefox.driver.title.split()[:3]
    assert firefox.find("#verdict").text == mixed.score().compare(a, b, n_train=2).verdict
    assert firefox.find("#scatter .point").is_displayed()
    firefox.click("#by-category tbody th a")
    assert firefox.find("#mistaken-for-b-title").text.startswith(f"By {b}")
    firefox.driver.back()
    assert firefox.settled().driver.execute_script("return scrollY") > 0


def test_a_heat_map_a_search_and_the_slider(firefox, large, large_site):
    from selenium.webdriver import Keys

    firefox.open(large_site, "method", "m=shifted").click("#matrix tbody td:nth-of-type(2)")
    firefox.click("#matrix-figure .readout button").type("#matrix td[tabindex]", Keys.DOWN)
    firefox.type("#matrix td[tabindex]", Keys.RIGHT)
    assert firefox.find("#matrix-figure .readout > span").text == "c001 → c011: 100.0% of its items"
    firefox.click("#matrix-figure [data-onward]").click(".marking button")
    assert firefox.find("#mark-count").text == "1 item marked"
    assert (
        firefox.open(large_site, "taxonomies").type("#search", "c135").find("#tree-0 .leaf a").text == "c135"
    )
    firefox.open(large_site, "classsim", "m=noisy").type("#threshold", *[Keys.RIGHT] * 11)
    groups = large.score().classsim("noisy", threshold=0.21).merge_groups
    assert firefox.find("#groups tbody th").text.split(", ") == groups[0]
