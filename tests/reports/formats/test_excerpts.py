"""One table or picture for a paper, from the command line and from Python."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import fqbench as api
from fqcore.records import LibraryInfo
from fqreport.document.naming import choose
from fqreport.document.units import CYCLES
from fqreport.errors import ResultsError
from fqreport.formats.escaping import latex
from fqreport.formats.excerpts import Excerpts
from reports.analysis.test_bounds import spoilt
from support.made_up import arrays, hostile, paper, results, timed, write


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    costs = {"fq/a": 40, "gmp/b": 120}
    special = [timed(impl, cost, field="2^255-19") for impl, cost in costs.items()]
    batch = [timed(impl, cost, mode="throughput") for impl, cost in costs.items()]
    made = results(*paper(), *special, *batch, *(m for m in arrays() if m.cell.size < 100))
    return write(tmp_path_factory.mktemp("excerpts") / "run.jsonl", made)


def test_a_fragment_is_one_float_that_stands_alone(fqbench, run):
    status, out, _ = fqbench("report", run, "--table", "prime-margins", "--fragment")
    assert (status, out.count(r"\begin{table}"), "documentclass" in out) == (0, 1, False)
    for part in (
        r"\caption{Prime fields: latency. fq against", r"\label{tab:prime-margins}", "3.00$",
        r"2\textsuperscript{255}$-$19", "Test CPU; gcc 15", "gmp: generic code on this CPU",
    ):  # fmt: skip
        assert part in out
    assert api.report(run, table="Prime margins", fragment=True) == out
    in_ns = api.report(run, table="prime-operations", fragment=True, unit="ns")
    assert r"\label{tab:prime-operations-ns}" in in_ns
    assert "documentclass" in api.report(run, table="prime-margins", format="latex")
    assert "| mul | 2.50× " in api.report(run, table="prime-margins", format="md")
    assert "3.00× slower" in api.report(run, table="prime-margins", subject="gmp")


@pytest.mark.parametrize(
    ("text", "minuses"),
    [
        ("mul over 2^448-2^224-1.", 2), ("GF(2^20-3)[t]/(t^4-2)", 2), ("GF((2^32-5)^5), x", 1),
        ("bls12-381-base", 0), ("2026-01-02", 0), ("mix-1:2 over 2^61-1", 1), ("g++ -O2", 0),
    ],
)  # fmt: skip
def test_a_formula_has_minus_signs_and_a_name_has_hyphens(text, minuses):
    assert latex(text).count("$-$") == minuses


def test_each_dagger_in_a_table_is_explained_though_handicaps_read_alike():
    texts = {"ntl": "its GMP is generic", "gmp": "is generic", "flint": "its GMP is generic"}
    libraries = tuple(LibraryInfo(name, name, handicaps=(text,)) for name, text in texts.items())
    rivals = dict(zip(("add", "sub", "mul"), texts, strict=True))
    cells = [timed(f"{x}/a", 9, op) for op, name in rivals.items() for x in ("fq", name)]
    text = Excerpts([results(*cells, libraries=libraries)], False, CYCLES).table("margins", "md")
    assert "† ntl, flint: its GMP is generic" in text and "† gmp: is generic" in text


def test_a_table_that_a_busy_machine_has_cost_says_so():
    parts = Excerpts([results(*spoilt(paper()))], False, CYCLES)
    with pytest.raises(ResultsError, match="never quiet"):
        parts.table("prime-margins", "latex")


def test_every_listed_name_can_be_chosen(fqbench, run):
    options = [line.split()[:2] for line in fqbench("report", run, "--list")[1].splitlines()]
    assert {"prime-operations-throughput", "polymul-babybear"} < {name for _, name in options}
    parts = Excerpts([results(*paper(), *arrays())], False, CYCLES)
    texts = {parts.table(name, "table") for name in parts.tables}
    assert len(texts) == len(parts.tables) > 8


@pytest.mark.parametrize(
    ("text", "name"),
    [("w", "w-p4w"), ("w throughput", "w-p4w-throughput"), ("p4w", None)],
)
def test_a_few_words_choose_a_name_in_the_usual_mode(text, name):
    names = ["w-p4w", "w-p4w-throughput", "w-p4w-fused", "mul-p4w"]
    if name:
        assert choose("--figure", text, names) == name
    else:
        with pytest.raises(ResultsError):
            choose("--figure", text, names)


def test_an_array_task_at_one_size_has_bars():
    parts = Excerpts([results(*arrays())], False, CYCLES)
    assert b"matmul:8 over babybear" in parts.figure("matmul:8 babybear", "svg")


def test_a_figure_is_one_picture(fqbench, run, tmp_path):
    svg = ElementTree.fromstring(api.report(run, figure="mul 2^255-19", format="svg"))
    texts = [text.strip() for text in svg.itertext()]
    assert {"mul over 2²⁵⁵−19, latency", "fq, constant time", "120 (3.00×)"} < set(texts)
    assert fqbench("report", run, "--figure", "polymul-babybear", "-o", tmp_path / "a.pdf")[0] == 0
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--table margins", "it could be prime-margins, prime-margins-throughput, arrays-margins"),
        ("--table prime-margin", "did you mean prime-margins? (--list"),
        ("--table prime-margins --format csv", "goes with the formats"),
        ("--table prime-margins --fragment -o a.md", "gives LaTeX"),
        ("--figure mul-p4w", "needs -o FILE.pdf"),
        ("--figure a --table b", "cannot go with"),
        ("--subject gpm", "did you mean gmp?"),
        ("--subject gmp --impl fq", "leaves out all its cells"),
    ],
)
def test_a_bad_request_gets_one_message(fqbench, run, words, message):
    status, out, err = fqbench("report", run, *words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="no TeX")
@pytest.mark.parametrize("packages", ["booktabs", "booktabs,graphicx"])
def test_fragments_compile_in_a_plain_article(run, tmp_path, packages):
    api.report(run, table="prime-operations", fragment=True, out=tmp_path / "one.tex")
    (tmp_path / "odd.tex").write_text(Excerpts([hostile()], False, CYCLES).fragments())
    crowd = [
        timed(f"library{n}/variant-{k}-of-library-{n}", 50 + n, trace, f"p{k}w")
        for n in range(9)
        for k in range(1, 6)
        for trace in ("add", "sub", "sqr", "mul", "inv")
    ]
    parts = Excerpts([results(*crowd)], False, CYCLES)
    (tmp_path / "tall.tex").write_text(parts.table("prime-operations", "latex", fragment=True))
    body = r"\input{one}\input{tall}\clearpage\typeout{The rest}\input{odd}"
    preamble = rf"\documentclass{{article}}\usepackage{{{packages}}}"
    (tmp_path / "a.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    command = ["pdflatex", "-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "a"]
    subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.DEVNULL)
    log = (tmp_path / "a.log").read_text(errors="replace").partition("The rest")[0]
    assert not re.search("Overfull|too large", log)
    text = subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], text=True)
    assert all(part in text for part in ("Table 1: Prime fields", "−19", "±1.0%", r"\input{x}"))
