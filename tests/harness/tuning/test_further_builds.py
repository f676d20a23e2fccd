"""A tuning script may use further sources, and install a further build."""

import tarfile

import pytest

from fqbench.adapters.roster import Roster
from fqbench.fields.reader import parse_field
from fqbench.targets.host import Host
from fqbench.tuning.__main__ import main
from harness.tuning.test_tuning import adapter, tune, versions  # noqa: F401

SECOND = """
if [ -n "${SOURCE_HELPER:-}" ]; then
  mkdir -p "$DESTDIR$PREFIX/little@more/lib"
  $CC -shared -fPIC "$SOURCE_HELPER/little.c" -o "$DESTDIR$PREFIX/little@more/lib/liblittle.so"
fi
"""
ROUTINES = """
[[variant]]
name = "word"
fields = ["prime"]
requires = {requires}
[[variant.routine]]
tasks = ["{task}"]
calls = "little_{task}"
header = "word.h"
"""


@pytest.fixture
def folder(adapter):  # noqa: F811
    manifest, script = adapter / "adapter.toml", adapter / "tune.sh"
    text = manifest.read_text().replace("[tune]", '[tune]\ndebian_source = "little helper"')
    text += ROUTINES.format(requires=[], task="dot")
    manifest.write_text(text + ROUTINES.format(requires=["more"], task="axpy"))
    script.write_text(script.read_text() + SECOND)
    return adapter


def test_a_further_build_enters_only_the_tables_that_require_it(folder):
    assert tune(folder, 1) == 0
    assert versions(folder) == ["1 tuned"]
    (folder.parent / "little.c").write_text("int version(void) { return 2; }")
    with tarfile.open(folder.parent / "helper.tar", "w") as tar:
        tar.add(folder.parent / "little.c", "helper/little.c")
    words = [f"{name}={folder.parent / name}.tar" for name in ("little", "helper")]
    assert main(["--adapters", str(folder), *words]) == 0
    assert versions(folder) == ["1 tuned", "2 tuned"]
    for libs in ([], ["little@tuned"]):
        who = Roster(["little"], [folder], libs).contestants(parse_field("251"), Host().machine)
        assert [(x.variant.operations, [r.calls for r in x.variant.routines]) for x in who] == [
            ({"mul"}, ["little_dot"]),
            (set(), ["little_axpy"]),
        ]
    assert main(["--remove"]) == 0
    assert versions(folder) == []


@pytest.mark.parametrize("words", [["helper=helper.tar"], ["little", "helper"]])
def test_a_further_source_needs_its_library_and_an_archive(folder, capsys, words):
    assert main(["--adapters", str(folder), *words]) == 2
    assert "write little helper=ARCHIVE" in capsys.readouterr().err
