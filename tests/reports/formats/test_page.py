"""The page and the history, driven in Chromium."""

import itertools
import random
import re
import shutil

import pytest

from fqcore.records import ONLY_CALLED, LibraryInfo
from fqreport.document.units import Unit
from fqreport.formats import page
from fqreport.site import pages
from reports.analysis.test_bounds import random_run, spoilt
from support.made_up import (
    HEADER,
    HOSTILE,
    arrays,
    everything,
    failed,
    hostile,
    paper,
    results,
    sweep,
    timed,
    write,
)

Keys = pytest.importorskip("selenium.webdriver").Keys
if not (shutil.which("chromium") and shutil.which("chromedriver")):
    pytest.skip("needs Debian's chromium and chromium-driver", allow_module_level=True)

# The y values of the first plot's lines, from BokehJS itself.
PLOTTED = """return plotViews[0].model.renderers.filter((each) => each.glyph.type === "Line")
    .map((each) => [...each.data_source.data.y])"""

CLIPPED = """const page = document.documentElement;
    return [page, ...document.querySelectorAll("body *")].filter((each) => {
        if (!each.checkVisibility() || each.matches(".unseen, option, select")) return false;
        const { left, right } = each.getBoundingClientRect();
        const holder = each.matches("html, .scroll, td, th, pre, figure");
        const spills = holder && each.scrollWidth > each.clientWidth + 1;
        return spills || left < 0 || right > page.clientWidth;
    }).map((each) => `${each.tagName}: ${each.textContent.slice(0, 60)}`)"""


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


def plotted(browser):
    browser.scroll_to(browser.find(".canvas"))
    return browser.driver.execute_script(PLOTTED)


def details(browser, cell):
    cell.send_keys("\n")
    browser.settle()
    return dict(zip(browser.texts("dialog dt"), browser.texts("dialog dd"), strict=True))


def clipped(browser):
    """What is cut off or has to be scrolled sideways, once each part has been looked at."""
    browser.driver.execute_script(
        "document.querySelectorAll('details').forEach((each) => (each.open = true));"
        "for (x of document.querySelectorAll('.scroll')) x.style.contentVisibility = 'visible';"
        "inTurn(() => reveal(Infinity))"
    )
    browser.settle()
    return browser.driver.execute_script(CLIPPED)


def run_of(name):
    own = (*HEADER.libraries, LibraryInfo("mine", "Mine", own=True))
    primes = [
        timed(f"{library}/pseudo-mersenne-divsteps", 12345 * n, trace, field, bits=n)
        for n, field in enumerate(("p1w", "2^448-2^224-1", hex(7**90), "bls12-381-scalar"), 1)
        for library in ("fq", "s2n-bignum", "gmp")
        for trace in ("add", "sub", "sqr", "mul", "inv", "mul-unreduced")
    ]
    return {
        "primes": results(*primes, *paper(), failed("bad/x", "wrong", reproduce="x" * 200)),
        "arrays": results(*(each for each in arrays() if each.cell.field == "babybear")),
        "one adapter": results(timed("mine/a", 60), timed("fq/a", 50), libraries=own),
        "all": name == "all" and results(*everything()),
    }[name]


SCREENS = {"phone": (390, 844), "laptop": (1280, 720)}
QUICK = {("primes", "phone"), ("arrays", "phone"), ("one adapter", "laptop")}


@pytest.mark.parametrize(
    ("name", "screen"),
    [
        pytest.param(*case, marks=[pytest.mark.sweep] * (case not in QUICK))
        for case in itertools.product(("primes", "arrays", "one adapter", "all"), SCREENS)
    ],
)
def test_the_first_screen_has_the_answer_and_a_picture_and_nothing_is_clipped(
    browser, tmp_path, name, screen
):
    size = SCREENS[screen]
    browser.emulate(*size)
    (tmp_path / "page.html").write_text(page.render([run_of(name)]))
    browser.open(tmp_path / "page.html")
    for selector in (".headline", ".lead li:last-child", ".opening tr:nth-child(2) .bar"):
        box = browser.find(selector).rect
        assert box["width"] > 0 and 0 < box["y"] + box["height"] < size[1], selector
    assert "against the fastest other library" in browser.texts(".headline")[0]
    figures = sorted(browser.texts("td[data-cell]"))
    assert clipped(browser) == []
    assert name == "all" or sorted(browser.texts("td[data-cell]")) == figures


def test_only_what_is_in_view_is_unpacked_or_drawn(browser, tmp_path):
    browser.emulate(390, 700)
    opened(browser, tmp_path, *arrays())
    assert browser.driver.execute_script("return [unpacked.size, plotViews.length]") == [0, 0]
    plotted(browser)
    assert 0 < browser.driver.execute_script("return plotViews.length") < 4


def test_a_bar_is_as_long_as_its_figure_and_has_its_librarys_colour(browser, tmp_path):
    opened(browser, tmp_path, *(m for m in sweep((2, 3, 4)) if m.cell.trace == "mul"))
    ours, theirs = browser.driver.find_elements("css selector", ".opening .bar")
    assert theirs.rect["width"] / ours.rect["width"] == pytest.approx(3, rel=0.02)
    plotted(browser)
    colours = """const of = (x) => getComputedStyle(x).getPropertyValue("--own");
        return [".opening .bar", "figure li i", ".block .swatch"]
            .map((each) => [...document.querySelectorAll(each)].map(of))"""
    bars, lines, blocks = browser.driver.execute_script(colours)
    assert bars == lines == blocks and len(set(bars)) == 2


def test_the_keyboard_stops_once_at_a_table_and_walks_through_it(browser, tmp_path):
    opened(browser, tmp_path, *paper())
    (first,) = browser.driver.find_elements(
        "css selector", ".paper .tables > :first-child [tabindex='0']"
    )
    first.send_keys(Keys.ARROW_RIGHT)
    browser.driver.switch_to.active_element.send_keys(Keys.ARROW_DOWN)
    assert details(browser, browser.driver.switch_to.active_element)["Time"].startswith("50.0 core")


def test_code_that_can_only_be_called_is_not_said_to_be_inlined(browser, tmp_path):
    opened(browser, tmp_path, timed("gmp/a", 9, form="inline", notes=(ONLY_CALLED,)))
    code = details(browser, browser.find("td[data-cell]"))["Code"]
    assert code == "not claimed to be constant time; one function call for each operation"


def test_the_switches_change_the_cells(browser, tmp_path):
    batch = timed("fq/ifma", 4, mode="throughput", lanes=8)
    opened(browser, tmp_path, *[m for m in paper() if m.cell.trace == "mul"][:4], batch)

    def shown():
        return browser.texts(".paper .tables td[data-cell]")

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
    assert browser.texts("h2")[:3] == ["The answer: latency", "Problems", "In pictures: latency"]
    assert browser.texts(".lead li")[0].startswith("Failed, and so without a figure: bad/x")
    assert browser.texts(".problems pre") == ["fqbench eval x"]
    assert "gmp† 1.50× over fq, variable against constant time" in browser.texts(".answer td")
    detail = details(browser, browser.find(".paper td.fastest"))
    assert detail["95% interval"] == "24.77–25.23 cycles"
    assert detail["Samples"].startswith("80; cycles in each process: 24.90, 24.95")
    assert detail["Repeat"] == "fqbench bench --field p2w --trace mul --impl fq/montgomery"


def test_plots_follow_the_switches_and_fit_a_phone(browser, tmp_path):
    browser.emulate(width=375, height=700)
    opened(browser, tmp_path, *paper(), *sweep((2, 3, 4)))
    assert plotted(browser) == [[2, 3, 4], [6, 9, 12]]
    browser.find("#options summary").send_keys("\n")
    browser.choose("unit", "ratio")
    assert plotted(browser) == [[1, 1, 1], [3, 3, 3]]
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
    assert plotted(browser) == [[2, 3, 4], [6, 12]]
    detail = details(browser, browser.driver.find_element("xpath", "//td[data='≤9.00']"))
    assert "Bound" in detail and "95% interval" not in detail


def test_array_costs_are_plotted_per_element_and_a_cell_names_its_routine(browser, tmp_path):
    browser.emulate(390)
    opened(browser, tmp_path, *(m for m in arrays() if m.cell.trace.startswith("matmul")))
    assert plotted(browser) == [[8, 32], [80, 80]]
    axis = "const axis = plotViews[0].model.xaxes[0]; return [axis.type, axis.ticker.ticks]"
    assert browser.driver.execute_script(axis) == ["LogAxis", [8, 32]]
    assert browser.driver.execute_script("return document.documentElement.scrollWidth") <= 390
    detail = details(browser, browser.driver.find_element("xpath", "//td[data='5,120']"))
    assert (detail["Routine"], detail["Per element"]) == ("nmod_mat_mul", "80.0 core cycles")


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
    browser.scroll_to(browser.find(".tables td.bad"))
    browser.find(".tables td.bad").click()
    browser.settle()
    assert f"wrong: {HOSTILE[0]}" in browser.texts("dd")


def test_the_history_plots_each_run_and_flags_the_commit_of_a_step(browser, tmp_path):
    for day, cycles in enumerate((100, 100, 80), start=1):
        cells = (timed("fq/a", cycles), timed("fq/a", 8, HOSTILE[0]))
        made = results(*cells, started=f"2026-01-0{day}", commit=f"c{day}")
        write(tmp_path / f"{day}.jsonl", made)
    pages.build(tmp_path, tmp_path / "site")
    browser.open(next(tmp_path.glob("site/*/history.html")))
    assert plotted(browser) == [[100, 100, 80]]
    flags = "return plotViews[0].model.renderers.at(-1).data_source.data.flag"
    assert browser.driver.execute_script(flags) == ["", "", "c3"]
    browser.choose("trace", HOSTILE[0])
    assert plotted(browser) == [[8, 8, 8]]
