"""The array routines of the shipped C and C++ libraries against the oracle."""

import itertools

import pytest

from adapters.test_libraries import around
from fqbench.adapters.roster import Roster
from fqbench.arrays.calls import fit_array
from fqbench.conformance.array_sweep import Sweep, routine_tasks
from fqbench.fields.primes import is_prime
from fqbench.fields.reader import parse_field
from fqbench.targets.host import Host
from fqbench.traces.array_tasks import array_task

LIBRARIES = ["flint", "ntl", "givaro", "pari"]
# Where lazy bounds break, and where an adapter changes its type.
BOUNDS = [9, 30, 31, 32, 50, 52, 62, 63, 24, 60, 64]
OTHERS = [
    "3", "5", "17", "babybear", "ntt50", "goldilocks", "2^127-1", "bls12-381-scalar", "p256",
    "GF(2^8)", "GF(3^5)", "GF(2^64)", "GF(2^128)", "babybear4", "goldilocks2", "bn254-fp2",
]  # fmt: skip


def with_roots_around(bits):
    """The primes next to 2^bits that have roots of unity of order 2^13."""
    steps = [itertools.count(2**bits + 1 + min(step, 0), step) for step in (-(2**13), 2**13)]
    return [str(next(filter(is_prime, each))) for each in steps]


def faults(impls, spellings, choose):
    host, roster, findings = Host(), Roster(impls), []
    for field in map(parse_field, spellings):
        who = roster.contestants(field, host.machine)
        findings += Sweep(host, loops=False).run(who, field, choose(field, who))
    assert any(each.answers for each in findings)
    return [
        (each.contestant.name, each.field.name, each.task.name, each.failure.message)
        for each in findings
        if each.failure and "it has no routine" not in each.lack
    ]


@pytest.mark.parametrize(
    ("impl", "kinds"),
    [
        ("flint/nmod", ["dot", "polymul", "matmul"]),
        ("ntl/zz_p", ["intt", "polymul"]),
        ("givaro/fflas", ["dot"]),
        ("pari/Fl", ["polymul", "matmul"]),
    ],
)
def test_a_sample_of_the_routines(impl, kinds):
    def sample(field, who):
        return [array_task(kind, n) for kind in kinds for n in (1, 8 if kind == "intt" else 7, 32)]

    assert faults([impl], with_roots_around(31), sample) == []


def test_ntl_starts_at_once_with_a_large_prime_that_has_few_roots():
    tasks = [array_task("intt", 2), array_task("polymul", 1)]
    assert faults(["ntl/zz_p"], ["2^60-93"], lambda field, who: tasks) == []


def test_paris_multimodular_matrix_product():
    assert faults(["pari/Fp"], ["2^64+13"], lambda field, who: [array_task("matmul", 129)]) == []


@pytest.mark.parametrize(
    ("impl", "task", "lacks"),
    [
        ("flint/nmod", ("polymul", 4096), ["fft_small"]),
        ("flint/nmod", ("matmul", 256), ["AVX2", "BLAS"]),
        ("ntl/zz_p", ("matmul", 256), ["AVX2"]),
        ("ntl/zz_p", ("ntt", 1024), ["its AVX FFT"]),
        ("ntl/zz_p", ("dot", 1024), []),
    ],
)
def test_a_cell_says_what_the_packaged_build_lacks(impl, task, lacks):
    field, host = parse_field("babybear"), Host()
    if not {"avx2", "fma"} <= host.machine.features:
        pytest.skip("this processor lacks AVX2")
    roster = Roster([impl], libs=[f"{impl.partition('/')[0]}@packaged"])
    (who,) = roster.contestants(field, host.machine)
    notes = fit_array(array_task(*task), field, who).program.notes
    flagged = [note for note in notes if note.startswith("handicapped")]
    assert flagged == [f"handicapped in this field: built without {lack}" for lack in lacks]


@pytest.mark.sweep
@pytest.mark.parametrize("bits", BOUNDS)
def test_primes_on_either_side_of_each_bound(bits):
    assert faults(LIBRARIES, around(bits), routine_tasks) == []


@pytest.mark.sweep
@pytest.mark.parametrize("bits", BOUNDS[1:])
def test_primes_with_roots_of_unity_on_either_side_of_each_bound(bits):
    def by_transforms(field, who):
        tasks = routine_tasks(field, who)
        return [task for task in tasks if task.kind.shape in ("transform", "polynomial")]

    assert faults(["flint", "ntl"], with_roots_around(bits), by_transforms) == []


@pytest.mark.sweep
@pytest.mark.parametrize("field", OTHERS)
def test_each_kind_of_field(field):
    assert faults(LIBRARIES, [field], routine_tasks) == []
