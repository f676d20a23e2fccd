"""docs/guide, followed to the letter with the installed package."""

import re
import shlex
import shutil
import subprocess

import pytest

from support.wheel import ROOT, installed  # noqa: F401

pytestmark = [pytest.mark.sweep, pytest.mark.installed]

# No run waits for a quiet core. So `compare` may come to any verdict, but it must write one.
PRELUDE = """set -e
fqbench() {
  case $1 in
  bench) command fqbench "$@" --budget 0 ;;
  compare) command fqbench "$@" || test -s comment.md ;;
  *) command fqbench "$@" ;;
  esac
}
"""
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.fixture
def follow(installed, tmp_path):  # noqa: F811
    def follow(page, start=""):
        """Writes each block that names a file, runs each of `sh`, and returns all output."""
        output = ""
        for language, file, text in BLOCK.findall((ROOT / "docs/guide" / page).read_text()):
            if file:
                (tmp_path / file).write_text(text)
            elif language == "sh":
                done = installed.shell(f"{PRELUDE}{start}\n{text}", tmp_path)
                assert done.returncode == 0, text + done.stdout + done.stderr
                output += done.stdout + done.stderr
        return output

    return follow


def test_choose_a_library(follow, tmp_path):
    output = follow("choose-a-library.md")
    assert output.count("== The answer") == 3
    assert re.search("Specialists: .*blst", output)
    assert "double over bls12-381-base" in (tmp_path / "double.html").read_text()


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="no TeX")
def test_your_kernel_in_a_paper(follow, tmp_path):
    follow("your-kernel.md")
    text = subprocess.check_output(["pdftotext", tmp_path / "paper.pdf", "-"], text=True)
    assert all(part in text for part in ("Table 1 has", "mine", "GMP", "shorter is faster"))
    assert "tab:prime-operations" in (tmp_path / "paper.aux").read_text()


def test_guard_a_library(follow, tmp_path):
    prefix = subprocess.getoutput("pkg-config --silence-errors --variable=prefix gmp")
    if not prefix.startswith("/"):
        pytest.skip("needs GMP and pkg-config")
    output = follow("guard-in-ci.md", f"BASE={shlex.quote(prefix)} PR={shlex.quote(prefix)}")
    assert "gmp@base" in output and "gmp@pr" in output
    assert re.search("unchanged|undecided|slower|faster", (tmp_path / "comment.md").read_text())


def test_ship_generated_code(follow, tmp_path):
    output = follow("ship-code.md")
    assert "42/6 = 7" in output and "proved" in output
    assert "PrimeField" in (tmp_path / "fr.rs").read_text()
