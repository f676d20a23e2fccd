"""The harness's loops over scalar members, who runs them, and routines in Rust."""

from pathlib import Path

import pytest

from fqbench.adapters.roster import Roster
from fqbench.conformance.array_sweep import Sweep
from fqbench.fields.reader import parse_field
from fqbench.plan.planner import Comparison, Planner
from fqbench.syntax.errors import InputError
from fqbench.targets.host import Host
from fqbench.traces.array_tasks import array_task
from fqcore.tasks import TASKS
from support.running import ADAPTERS, fqbench
from support.rust import tools

HERE = Path(__file__).parent
FOLDERS = [
    ADAPTERS / "strict",
    ADAPTERS / "faulty",
    HERE.parent / "compile" / "prepared",
    HERE / "adapters",
    tools.ADAPTERS,
]
EVERY_TASK = [
    array_task(kind.name, size)
    for kind in TASKS.values()
    for size in ((1, 2, 16) if kind.shape == "transform" else (1, 2, 9))
]
RUST = tools.needs_cargo
SLOW = pytest.mark.sweep


def findings(impl, spelling, tasks=EVERY_TASK, inline=True):
    field, host = parse_field(spelling), Host(inline=inline)
    who = Roster([impl], FOLDERS).contestants(field, host.machine)
    return list(Sweep(host, named=[impl]).run(who, field, tasks))


@pytest.mark.parametrize(
    ("impl", "spelling", "inline"),
    [
        ("strict/registers", "257", True),  # It aborts if a bound or wide_terms is exceeded.
        ("strict/memory", "257", False),
        ("prepared/cxx", "65537", True),
        ("gmp/mpz", "bls12-381-scalar", True),
        pytest.param("ntl/ZZ_pE", "GF(mersenne31^2)", True, marks=SLOW),
        pytest.param("words/lazy", "65537", True, marks=RUST),
        pytest.param("words/boxed", "goldilocks", False, marks=[RUST, SLOW]),
        pytest.param("words/called", "65537", True, marks=[RUST, SLOW]),
    ],
)
def test_loops_compute_every_task(impl, spelling, inline):
    found = findings(impl, spelling, inline=inline)
    assert {each.task: each.failure for each in found} == dict.fromkeys(EVERY_TASK)
    assert all(each.answers for each in found)


@RUST
@SLOW
def test_routines_in_rust():
    found = findings("rust-rows/right", "97", [array_task("ntt", 16), array_task("axpy", 3)])
    assert [(each.failure, each.answers > 0) for each in found] == [(None, True)] * 2


def test_a_loop_that_needs_a_missing_member_is_unsupported():
    (found,) = findings("prepared/uncorrected", "97", [array_task("dot", 4)])
    assert found.lack.endswith("no add for a loop")


def planned(tmp_path, task, impls, without=()):
    """Beside a variant with a routine for dot, two that have only scalar members."""
    scalar = 'header = "h.h"\nfields = ["prime"]\noperations = ["add", "sub", "mul"]\n'
    routine = 'routine = [{ header = "h.h", calls = "its dot", tasks = ["dot"], max_size = 8 }]\n'
    variants = {"vectors": routine, "plain": "", "sibling": 'focus = ["mul"]\n'}
    text = "".join(f'[[variant]]\nname = "{x}"\n{scalar}{more}' for x, more in variants.items())
    (folder := tmp_path / "mine").mkdir(exist_ok=True)
    (folder / "h.h").touch()
    (folder / "adapter.toml").write_text(text)
    comparison = Comparison("host", parse_field("97"), task, "latency", ("mine",), without)
    entries = Planner(Roster(impls, [folder]), impls).entries(comparison, Host())
    return {each.cell.impl.removeprefix("mine/"): each.cell.form for each in entries}


@pytest.mark.parametrize(
    ("task", "size", "impls", "forms"),
    [
        ("dot", 8, ["mine"], {"vectors": "routine"}),
        ("dot", 9, ["mine"], {"vectors": "loop", "plain": "loop"}),
        ("dot", 8, ["mine/vectors", "mine/plain"], {"vectors": "routine", "plain": "loop"}),
        ("matmul", 256, ["mine"], {"vectors": "", "plain": ""}),
        ("matmul", 256, ["mine/plain"], {"plain": "loop"}),
        ("matmul", 1024, ["mine/plain"], {"plain": ""}),
    ],
)
def test_who_loops(tmp_path, task, size, impls, forms):
    assert planned(tmp_path, array_task(task, size), impls) == forms


def test_a_suite_leaves_variants_out_unless_the_user_chooses(tmp_path):
    task, without = array_task("dot", 9), ("MINE/plain",)
    assert planned(tmp_path, task, [], without) == {"vectors": "loop"}
    assert "plain" in planned(tmp_path, task, ["mine"], without)
    with pytest.raises(InputError, match="did you mean plain"):
        planned(tmp_path, task, [], ("mine/plan",))


@SLOW
@pytest.mark.parametrize("task", ["ntt:2^22", "batch-inv:2^22", "dot:2^22", "matmul:512"])
def test_the_largest_sizes(task):
    done = fqbench("check", "--impl", "gmp/mpn_redc", "--field", "babybear", "--trace", task)
    assert (done.code, done.out.split()[1]) == (0, "ok")
