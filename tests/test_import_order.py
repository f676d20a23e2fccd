"""Imports go one way: between packages, between a package's folders, and between modules.

Imports inside functions and under TYPE_CHECKING count like any other.
"""

import ast
import graphlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# A package's folders and loose modules. Each imports only those before it.
ORDER = {
    "fqcore": "__init__ machine operations program tasks records files",
    "fqgen": "__init__ request ir kernel arith machine printers fields algorithms c_only arrays "
    "families fuse catalog about header rust",
    "fqprove": "__init__ claim graph stopping process machine meanings samples lifting integers "
    "bits element trials traces bounds prover",
    "fqreport": "__init__ errors results analysis document sections formats site schema",
    "fqbench": "version syntax system fields traces oracle contract compile build adapters tuning "
    "targets arrays plan verify conformance measure run cluster api cli generate __init__ __main__",
}
# The other packages of ours that each may import: anywhere, or from that folder on.
USES = {
    "fqcore": {},
    "fqprove": {},
    "fqgen": {"fqcore": None},
    "fqreport": {"fqcore": None},
    "fqbench": {"fqcore": None, "fqreport": "measure", "fqgen": "api", "fqprove": "api"},
}

FILES = {
    ".".join(path.relative_to(ROOT / top).with_suffix("").parts).removesuffix(".__init__"): path
    for top in ("harness", "impls", "reports")
    for path in (ROOT / top).glob("fq*/**/*.py")
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            for each in node.names:
                whole = f"{node.module}.{each.name}"
                yield whole if whole in FILES else node.module


IMPORTS = {name: FILES.keys() & imported_by(path) for name, path in FILES.items()}


def package_of(module):
    return module.partition(".")[0]


def folder_of(module):
    return [*module.split("."), "__init__"][1]


def imports_of(package):
    return [(a, b) for a in IMPORTS if package_of(a) == package for b in sorted(IMPORTS[a])]


def test_the_tables_name_what_there_is():
    assert set(map(package_of, FILES)) == set(USES)
    for package, order in ORDER.items():
        assert {folder_of(x) for x in FILES if package_of(x) == package} == set(order.split())


@pytest.mark.parametrize("package", ORDER)
def test_a_folder_imports_only_those_before_it(package):
    place = ORDER[package].split().index
    inner = [(a, b) for a, b in imports_of(package) if package_of(b) == package]
    assert [(a, b) for a, b in inner if place(folder_of(b)) > place(folder_of(a))] == []


@pytest.mark.parametrize("package", USES)
def test_another_package_is_imported_only_where_it_may_be(package):
    def may(module, other):
        if other not in USES[package]:
            return other == package
        first, order = USES[package][other], ORDER.get(package, "").split()
        return not first or folder_of(module) in order[order.index(first) :]

    assert [(a, b) for a, b in imports_of(package) if not may(a, package_of(b))] == []


@pytest.mark.parametrize("package", ORDER)
def test_no_modules_form_a_cycle(package):
    sorter = graphlib.TopologicalSorter()
    for module, other in imports_of(package):
        sorter.add(module, other)
    sorter.prepare()  # Its error lists the cycle.
