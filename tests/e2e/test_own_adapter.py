"""docs/reference/own-adapter.md, followed to the letter with the installed package."""

import re

import pytest

from fqbench.adapters.starter import LANGUAGES
from fqreport.formats.table import frame
from fqreport.results import load
from support.rust.tools import needs_cargo
from support.wheel import ROOT, installed  # noqa: F401

CASES = [pytest.param(name, marks=[needs_cargo] * (name == "rust")) for name in LANGUAGES]


def tutorial():
    text = (ROOT / "docs/reference/own-adapter.md").read_text()
    return re.search(r"```sh\n(.*?)```", text, re.DOTALL)[1].splitlines()


@pytest.mark.parametrize("language", CASES)
def test_three_commands_reach_a_report(installed, tmp_path, language):  # noqa: F811
    new, check, bench = tutorial()
    assert "--lang c++" in new
    # The budget only limits the wait for a quiet core.
    for line in (new.replace("c++", language), check, f"{bench} --budget 1"):
        done = installed.shell(line, tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
    assert "mine" in done.stdout

    (file,) = tmp_path.glob("results/*.jsonl")
    assert "mine/saturated" in file.with_suffix(".html").read_text()
    results = load(file)
    rows = frame([results]).set_index("impl")
    assert rows.cycles["mine/saturated"] > 10
    assert len(rows) > 1
    assert ("only be called" in file.read_text()) == (language == "asm")
    by_rustc = [each for each in results.header.compilers if each.description.startswith("rustc")]
    assert ["-Ctarget-cpu=native" in each.flags for each in by_rustc] == [True] * (
        language == "rust"
    )
