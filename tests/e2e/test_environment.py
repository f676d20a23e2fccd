"""./just makes, upgrades and recovers its own environment, and leaves anyone else's alone."""

import ast
import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest

from support.running import ROOT
from support.stand_ins import python_script, run, script

HEADING = "# The pinned environment that ./just creates in .env.\n"
SITE = f"lib/python3.{sys.version_info.minor}/site-packages"
# Each package is one file in share/. As micromamba's does, `create` wipes the prefix first.
CLIENT = f"""
import json, os, shutil, sys
from pathlib import Path

words = sys.argv[1:]
at = words.index("--prefix")
prefix, fault = Path(words[at + 1]), os.environ.get("FAULT")
with open(sys.argv[0] + ".calls", "a") as calls:
    print(words[0], file=calls)
if fault == "offline" or "--download-only" in words:
    sys.exit(fault == "offline")
if words[0] == "create":
    shutil.rmtree(prefix, ignore_errors=True)
packages = {{name: {{f"share/{{name}}/data": name}} for name in words[at + 2 :]}}
packages["base"] = {{
    "bin/just": "#!/bin/sh\\necho started",
    "lib/pkgconfig/python3.pc": f"prefix={{prefix}}\\n",
    "{SITE}/README.txt": "",
    "x86_64-conda-linux-gnu/sysroot/usr/lib64/locale/locale-archive": "",
}}
for name, files in packages.items():
    for path, text in files.items():
        (prefix / path).parent.mkdir(parents=True, exist_ok=True)
        (prefix / path).write_text(text)
        (prefix / path).chmod(0o755)
    record = json.dumps({{"files": list(files)}})
    (prefix / "conda-meta" / f"{{name}}.json").write_text(record[: 9 if fault == "full" else None])
    if fault == "full":
        sys.exit(1)
"""


def define(checkout, *packages):
    listed = "".join(f"  - {name}\n" for name in packages) + "  # Tests and checks\n  - linter\n"
    (checkout / "environment.yml").write_text(f"{HEADING}dependencies:\n{listed}")


def files(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def installed(prefix):
    return sorted(path.name for path in prefix.glob("share/*"))


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "a checkout"
    for name in ("scripts", "harness/fqbench"):
        (folder / name).mkdir(parents=True)
    for name in ("just", "scripts/create_environment.py"):
        shutil.copy(ROOT / name, folder / name)
    (folder / "harness/fqbench/__init__.py").touch()
    define(folder, "one", "two")
    return folder


@pytest.fixture
def tools(tmp_path):
    script(tmp_path / "tools/python3", f'exec "{sys.executable}" -S "$@"')
    return python_script(tmp_path / "tools/micromamba", CLIENT).parent


@pytest.fixture
def just(checkout, tools, tmp_path):
    def start(root=checkout, recipe="bench", **more):
        return run(root / "just", recipe, tools=tools, cwd=tmp_path, **more)

    return start


@pytest.mark.parametrize(
    "theirs",
    [
        {"conda-meta/history": "", "conda-meta/sage-10.4.json": '{"files": ["x"]}', "x": "1"},
        {"conda-meta/history": "", "environment.yml": "dependencies:\n  - sage\n"},
        {"conda-meta/history": ""},
        {"pyvenv.cfg": "home = /usr/bin"},
        {"environment.yml": HEADING, "README.md": "another checkout"},
    ],
)
def test_a_folder_that_we_did_not_make_is_left_alone(just, tmp_path, theirs):
    prefix = tmp_path / "theirs"
    for name, text in theirs.items():
        (prefix / name).parent.mkdir(parents=True, exist_ok=True)
        (prefix / name).write_text(text)
    before = files(prefix)
    done = just(FQBENCH_ENV=prefix)
    assert done.returncode and "not made by fqbench" in done.stderr
    assert files(prefix) == before


def test_a_file_in_the_environments_place_is_left_alone(just, checkout):
    (checkout / ".env").write_text("PORT=80\n")
    assert "not made by fqbench" in just().stderr
    assert (checkout / ".env").read_text() == "PORT=80\n"


def test_a_finished_environment_is_not_installed_again(just, tools, tmp_path):
    (tmp_path / "link").symlink_to("env")
    assert [just(FQBENCH_ENV=name).stdout for name in ("env", "link")] == ["started\n"] * 2
    assert (tools / "micromamba.py.calls").read_text() == "install\n"


def test_the_test_tools_are_added_when_a_recipe_first_needs_them(just, checkout, tools):
    prefix = checkout / ".env"
    just()
    assert installed(prefix) == ["one", "two"] and not list(prefix.rglob("locale-archive"))
    before = files(prefix)
    assert "as it was" in just(recipe="test", FAULT="offline").stderr and files(prefix) == before
    assert "Adding the linters" in just(recipe="test").stderr
    assert installed(prefix) == ["linter", "one", "two"]
    assert [just(recipe=name).stderr for name in ("lint", "bench", "test")] == [""] * 3


def test_an_interrupted_addition_is_mended_by_any_recipe(just, checkout):
    just()
    assert "is unfinished" in just(recipe="test", FAULT="full").stderr
    assert just().stdout == "started\n"
    assert (checkout / ".env/conda-meta/one.json").read_text().endswith("}")


def test_every_recipe_that_runs_a_test_tool_asks_for_them():
    text = "\n".join(path.read_text() for path in (ROOT / "justfile", *ROOT.glob("recipes/*")))
    needy = re.findall(r"(?m)^([\w-]+).*:.*\n    @?(?:pytest|scripts/lint)", text)
    listed = re.search(r"in (.*)\) tools=--test-tools", (ROOT / "just").read_text())[1]
    assert sorted(needy) == sorted(listed.split(" | "))
    read_specs = runpy.run_path(ROOT / "scripts/create_environment.py")["read_specs"]
    light, whole = (" ".join(read_specs(ROOT / "environment.yml", x)) for x in (False, True))
    assert "gcc=" in light and "pytest=" not in light and "pytest=" in whole


@pytest.mark.parametrize("marked", [True, False], ids=["ours", "the release's"])
def test_an_upgrade_replaces_the_packages_and_nothing_else(just, checkout, marked):
    prefix = checkout / ".env"
    just()
    if not marked:
        (prefix / ".made-by-fqbench").unlink()
    notes = [prefix / "notes", prefix / "share/two/notes"]
    for path in notes:
        path.write_text("mine")
    define(checkout, "three")
    assert just().stdout == "started\n"
    assert [path.read_text() for path in notes] == ["mine"] * 2
    assert [path.parent.name for path in prefix.glob("share/*/data")] == ["three"]
    assert installed(prefix) == ["three", "two"]


def test_an_upgrade_without_a_network_leaves_the_old_environment(just, checkout):
    just()
    before = files(checkout / ".env")
    define(checkout, "three")
    done = just(FAULT="offline")
    assert done.returncode and "micromamba failed" in done.stderr and "as it was" in done.stderr
    assert files(checkout / ".env") == before and "./just container bench" in done.stderr


@pytest.mark.parametrize(
    ("upgrade", "fault"), [(False, "offline"), (False, "full"), (True, "full")]
)
def test_a_half_made_environment_is_finished_next_time(just, checkout, upgrade, fault):
    if upgrade:
        just()
        (checkout / ".env/.made-by-fqbench").unlink()
    define(checkout, "three", "four")
    done = just(FAULT=fault)
    assert done.returncode and "is unfinished" in done.stderr
    assert just().stdout == "started\n"
    assert installed(checkout / ".env") == ["four", "three"]


def imported_from(prefix, **variables):
    code = "import site, sys; site.addsitedir(sys.argv[1]); import fqbench; print(fqbench.__file__)"
    done = run(sys.executable, "-S", "-c", code, prefix / SITE, cwd="/", **variables)
    return Path(done.stdout.strip()).parents[2]


def test_python_imports_the_checkout_after_it_has_moved(just, checkout, tmp_path):
    just()
    assert imported_from(checkout / ".env") == checkout
    moved = checkout.rename(tmp_path / "élsewhere")
    assert "it has moved" in just(moved).stderr
    assert imported_from(moved / ".env") == moved
    assert str(moved) in (moved / ".env/lib/pkgconfig/python3.pc").read_text()


def test_a_shared_environment_follows_its_last_user_unless_pythonpath_is_set(
    just, checkout, tmp_path
):
    prefix, other = tmp_path / "shared", shutil.copytree(checkout, tmp_path / "other")
    for root in (checkout, other, checkout):
        just(root, FQBENCH_ENV=prefix)
        assert imported_from(prefix) == root
    assert imported_from(prefix, PYTHONPATH=other / "harness") == other


def create(checkout, prelude, *prefixes):
    """Runs the script after `prelude`, which stands in for a part of the system."""
    code = f"{prelude}\nimport runpy, sys; runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    words = (checkout / "scripts/create_environment.py", checkout / "environment.yml", *prefixes)
    return run(sys.executable, "-S", "-c", code, *words, tools=checkout.parent / "tools")


NFS = """
import errno, fcntl, os

def flock(file, operation):
    if fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
        raise OSError(errno.EBADF, "Bad file descriptor")
    print("locked")

fcntl.flock = flock
"""


def test_the_lock_can_be_taken_over_nfs(checkout, tools, tmp_path):
    done = create(checkout, NFS, tmp_path / "env")
    assert done.returncode == 0 and "locked" in done.stdout, done.stderr


# No client, and py-rattler 0.25, which is what pip gives Python 3.8 and 3.9.
OLD_PYTHON = """
import asyncio, runpy, shutil, subprocess, sys, tempfile, types

async def solve(channels, specs, locked_packages, virtual_packages):
    return specs

async def install(records, target_prefix, show_progress=True):
    print("installed", *records)

virtual = types.SimpleNamespace(detect=list)
sys.modules["rattler"] = types.SimpleNamespace(solve=solve, install=install, VirtualPackage=virtual)
shutil.which = lambda name: None
subprocess.run = lambda command, **options: subprocess.CompletedProcess(command, 0)
sys.version_info = (3, 9, 18)
"""


def test_an_old_python_sets_up_or_names_the_version_that_it_needs(checkout, tmp_path):
    ast.parse((ROOT / "scripts/create_environment.py").read_text(), feature_version=(3, 8))
    define(checkout, "gmp=6.3")
    done = create(checkout, OLD_PYTHON, tmp_path / "env")
    assert done.returncode == 0 and "installed gmp 6.3.*" in done.stdout, done.stderr
    done = create(checkout, OLD_PYTHON, tmp_path / "staged", "/opt/final")
    assert done.returncode and "Python 3.10" in done.stderr and "Traceback" not in done.stderr


def test_a_python_that_is_too_old_is_told_so(just, tools):
    older = "import sys; sys.version_info = (3, 6, 8); exec(sys.argv[2])"
    script(tools / "python3", f'exec "{sys.executable}" -S -c "{older}" "$@"')
    done = just()
    assert done.returncode == 2 and "3.8 or later" in done.stderr
