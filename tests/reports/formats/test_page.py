"""The page and the history, driven in Chromium."""

import random
import re
import shutil

import pytest

from fqreport.document.units import Unit
from fqreport.formats import page
from fqreport.site import pages
from reports.analysis.test_bounds import random_run, spoilt
from support.made_up import HOSTILE, arrays, failed, hostile, paper, results, sweep, timed, write

pytest.importorskip("selenium")
if not (shutil.which("chromium") and shutil.which("chromedriver")):
    pytest.skip("needs Debian's chromium and chromium-driver", allow_module_level=True)

# The y values of the first plot's lines, from BokehJS itself.
PLOTTED = """return plotViews[0].model.renderers.filter((each) => each.glyph.type === "Line")
    .map((each) => [...each.data_source.data.y])"""


@pytest.fixture(scope="module")
def chromium():
    from support.browser import Browser

    started = Browser()
    yield started
    started.driver.quit()


@pytest.fixture
def browser(chromium):
    """Every test also shows that the page logs no error and asks for nothing but itself."""
    chromium.emulate()
    yield chromium
    assert chromium.complaints() == []
    assert chromium.requests() == [chromium.driver.current_url]


def opened(browser, folder, *measurements):
    (folder / "page.html").write_text(page.render([results(*measurements)]))
    browser.open(folder / "page.html")


def test_the_switches_change_the_cells(browser, tmp_path):
    batch = timed("fq/ifma", 4, mode="throughput", lanes=8)
    opened(browser, tmp_path, *[m for m in paper() if m.cell.trace == "mul"][:4], batch)

    def shown():
        return browser.texts(".paper td[data-cell]")

    assert shown() == ["50.0 montgomery, ct", "125 mpn"]
    browser.choose("unit", "ticks")
    assert shown() == ["25.0 montgomery, ct", "62.5 mpn"]
    browser.choose("unit", "ns")
    assert shown()[0] == "12.5 montgomery, ct"
    browser.choose("baseline", "gmp")
    assert shown() == ["0.400 montgomery, ct", "1.00 mpn"]
    assert browser.texts(".paper h3")[0] == "Operations, in time relative to gmp"
    browser.choose("variants", "all")
    assert shown() == ["0.400 ct", "0.560 ct", "1.92", "1.00"]
    browser.find("[name=constant]").click()
    browser.choose("unit", "cycles")
    assert shown() == ["50.0 ct", "70.0 ct"]
    browser.choose("mode", "throughput")
    assert shown() == ["4.00 ct, 8 lanes"]


def test_it_opens_with_failures_and_winners_and_a_cell_reveals_its_detail(browser, tmp_path):
    opened(browser, tmp_path, *paper(), failed("bad/x", "wrong", reproduce="fqbench eval x"))
    assert browser.texts("h2")[:2] == ["Problems", "Who is fastest: latency"]
    assert browser.texts(".problems pre") == ["fqbench eval x"]
    assert "gmp† 1.50× over fq, variable against constant time" in browser.texts(".answer td")
    browser.find(".paper td.fastest").send_keys("\n")
    detail = dict(zip(browser.texts("dt"), browser.texts("dd"), strict=True))
    assert detail["95% interval"] == "24.77–25.23 cycles"
    assert detail["Samples"].startswith("80; cycles in each process: 24.90, 24.95")
    assert detail["Repeat"] == "fqbench bench --field p2w --trace mul --impl fq/montgomery"


def test_plots_follow_the_switches_and_fit_a_phone(browser, tmp_path):
    browser.emulate(width=375, height=700)
    opened(browser, tmp_path, *paper(), *sweep((2, 3, 4)))
    assert browser.driver.execute_script(PLOTTED) == [[2, 3, 4], [6, 9, 12]]
    browser.choose("unit", "ratio")
    assert browser.driver.execute_script(PLOTTED) == [[1, 1, 1], [3, 3, 3]]
    assert browser.driver.execute_script("return document.documentElement.scrollWidth") <= 375


def test_the_script_shows_the_bounds_and_ratios_that_the_other_formats_do(browser, tmp_path):
    rng = random.Random(5)
    shown = "return [...document.querySelectorAll('td > data')].map((each) => each.textContent)"
    signs = set()
    for _ in range(3):
        made = random_run(rng)
        run, first = results(*made), made[0].cell
        opened(browser, tmp_path, *made)
        for baseline in ("", *{m.cell.adapter for m in made}, first.impl):
            unit = Unit.relative([run], baseline) if baseline else Unit()
            expected = re.findall("<data[^>]*>([^<]*)</data>", page.render([run], unit=unit))
            if baseline:
                browser.choose("unit", "ratio")
                browser.choose("baseline", baseline)
            for text, right in zip(browser.driver.execute_script(shown), expected, strict=True):
                assert text.rstrip("0123456789.") == right.rstrip("0123456789.")
                signs.add(text.rstrip("0123456789."))
                if right != "open":  # Python drops a digit where an interval is wide.
                    number = float(right.lstrip("≤≥"))
                    assert float(text.lstrip("≤≥")) == pytest.approx(number, rel=0.05)
    assert signs == {"", "≤", "≥", "open"}


def test_a_bound_is_off_the_line_and_has_no_interval(browser, tmp_path):
    opened(
        browser, tmp_path, *spoilt(sweep((2, 3, 4)), lambda c: (c.degree, c.adapter) == (3, "gmp"))
    )
    assert browser.driver.execute_script(PLOTTED) == [[2, 3, 4], [6, 12]]
    browser.driver.find_element("xpath", "//td[data='≤9.00']").send_keys("\n")
    assert "Bound" in browser.texts("dt")
    assert "95% interval" not in browser.texts("dt")


def test_array_costs_are_plotted_per_element_and_a_cell_names_its_routine(browser, tmp_path):
    browser.emulate(390)
    opened(browser, tmp_path, *(m for m in arrays() if m.cell.trace.startswith("matmul")))
    assert browser.driver.execute_script(PLOTTED) == [[8, 32], [80, 80]]
    axis = "const axis = plotViews[0].model.xaxes[0]; return [axis.type, axis.ticker.ticks]"
    assert browser.driver.execute_script(axis) == ["LogAxis", [8, 32]]
    assert browser.driver.execute_script("return document.documentElement.scrollWidth") <= 390
    browser.driver.find_element("xpath", "//td[data='5,120']").send_keys("\n")
    details = dict(zip(browser.texts("dt"), browser.texts("dd"), strict=True))
    assert (details["Routine"], details["Per element"]) == ("nmod_mat_mul", "80.0 core cycles")


def test_dark_mode_and_print(browser, tmp_path):
    opened(browser, tmp_path, *paper())
    browser.emulate(scheme="dark")
    assert browser.find("body").value_of_css_property("background-color") == "rgba(17, 21, 26, 1)"
    browser.emulate(scheme="dark", media="print")
    assert "255, 255, 255" in browser.find("body").value_of_css_property("background-color")
    assert browser.texts("#controls, #shown") == [
        "Showing latency in core cycles; variants: each library's best."
    ]


def test_names_stay_text(browser, tmp_path):
    (tmp_path / "page.html").write_text(page.render([hostile()]))
    browser.open(tmp_path / "page.html")
    for variants in ("best", "all"):
        browser.choose("variants", variants)
        assert set(browser.texts("th")) >= set(HOSTILE)
        assert browser.driver.find_elements("css selector", "img, main script") == []
    browser.find("td.bad").click()
    assert f"wrong: {HOSTILE[0]}" in browser.texts("dd")


def test_the_history_plots_each_run_and_flags_the_commit_of_a_step(browser, tmp_path):
    for day, cycles in enumerate((100, 100, 80), start=1):
        cells = (timed("fq/a", cycles), timed("fq/a", 8, HOSTILE[0]))
        made = results(*cells, started=f"2026-01-0{day}", commit=f"c{day}")
        write(tmp_path / f"{day}.jsonl", made)
    pages.build(tmp_path, tmp_path / "site")
    browser.open(next(tmp_path.glob("site/*/history.html")))
    assert browser.driver.execute_script(PLOTTED) == [[100, 100, 80]]
    flags = "return plotViews[0].model.renderers.at(-1).data_source.data.flag"
    assert browser.driver.execute_script(flags) == ["", "", "c3"]
    browser.choose("trace", HOSTILE[0])
    assert browser.driver.execute_script(PLOTTED) == [[8, 8, 8]]
