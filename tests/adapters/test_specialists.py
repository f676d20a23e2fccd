"""The opt-in adapters. What builds their crates is a sweep."""

import tomllib

import pytest

from fqbench.adapters.roster import Roster
from fqbench.fields.reader import parse_field
from fqbench.plan.suites import load_suite
from fqbench.system.cpu import host_machine
from fqbench.system.locations import data_folder
from support.running import ROOT, fqbench
from support.rust.tools import needs_rust_for

needs_cargo = needs_rust_for(data_folder("adapters") / "plonky3")  # It needs the latest.
CURVES, TOWERS = ("bn254", "bls12-381"), ("fp6", "fp12")
HAS_MCL = host_machine().arch == "x86_64"
FIELDS = {
    "blst": ["bls12-381-base", "bls12-381-scalar", "bls12-381-fp2", "bls12-381-fp12"],
    "mcl": [f"{curve}-{name}" for curve in CURVES for name in ("base", "scalar", "fp2", *TOWERS)],
    "ark-ff": [
        "251",
        "goldilocks2",
        "p2w",
        "bn254-base",
        "bn254-fp2",
        "2^1279-1",
        *(f"{curve}-{name}" for curve in CURVES for name in TOWERS),
    ],
    "fiat-crypto": ["2^255-19", "2^130-5", "p448", "p521", "p224", "p384", "secp256k1"],
    "plonky3": [
        "mersenne31",
        "koalabear4",
        "GF(babybear)[t]/(t^5-2)",
        "GF(koalabear)[t]/(t^5+t^2-1)",
        "cm31",
        "qm31",
        "GF(goldilocks)[t]/(t^3-t-1)",
    ],
    "s2n-bignum": ["2^255-19", "p256", "p384", "p521", "secp256k1", "2^256-2^224-2^96+2^64-1"],
}


@pytest.mark.parametrize("name", FIELDS)
def test_the_reported_version_is_the_pinned_one(name):
    folder = data_folder("adapters") / name
    version = tomllib.loads((folder / "adapter.toml").read_text())["version"].split()[-1]
    crates = tomllib.loads((folder / "Cargo.toml").read_text())["dependencies"].values()
    assert {each if isinstance(each, str) else each["version"] for each in crates} == {
        f"={version}"
    }


def test_they_run_only_in_their_own_suite_and_on_arrays():
    assert {each.name for each in Roster().manifests if each.opt_in} >= set(FIELDS)
    assert all(set(group.impls) >= set(FIELDS) for group in load_suite("specialists").groups)
    joined = [group for group in load_suite("all").groups if set(group.impls) & set(FIELDS)]
    assert {trace.category for group in joined for trace in group.traces} == {"array"}


@needs_cargo
@pytest.mark.parametrize("name", ["ark-ff", "fiat-crypto", "plonky3"])
def test_a_hook_takes_its_own_fields_only(name):
    roster, machine = Roster([name]), host_machine()
    assert all(roster.contestants(parse_field(field), machine) for field in FIELDS[name])
    for field in ("GF(2^2)", "GF(2^113)", "GF(babybear)[t]/(t^4-31)", "cm31[u]/(u^2-2+i)"):
        assert not roster.contestants(parse_field(field), machine)


def routine(impl, field, task, size):
    """What the variant calls for that task, or None."""
    contestants = Roster([impl]).contestants(parse_field(field), host_machine())
    (variant,) = [each.variant for each in contestants]
    return next((each.calls for each in variant.routines if each.takes(task, size)), None)


@needs_cargo
@pytest.mark.parametrize(
    ("impl", "field", "task", "size", "called"),
    [
        ("plonky3/arrays", "babybear4", "ntt", 1 << 22, "forward_fft"),
        ("plonky3/arrays", "goldilocks", "intt", 2, "Radix2DFTSmallBatch"),
        ("plonky3/arrays", "mersenne31", "polymul", 5, "Mersenne31Dft"),
        ("plonky3/arrays", "GF(mersenne31)[t]/(t^3-5)", "polymul", 5, None),
        ("ark-ff/Fp", "bls12-381-scalar", "polymul", 16, "naive_mul"),
        ("ark-ff/Fp", "bls12-381-scalar", "polymul", 32, "FFTs"),
        ("ark-ff/Fp", "bls12-381-scalar", "polymul", 33, "naive_mul"),
        # 7681 = 15 * 2^9 + 1. Its extension has roots of order 2^10, but ark-poly finds none.
        ("ark-ff/Fp", "7681", "polymul", 256, "FFTs"),
        ("ark-ff/Fp", "7681", "polymul", 257, None),
        ("ark-ff/Fp2", "GF(7681)[t]/(t^2-13)", "ntt", 1024, None),
    ],
)
def test_a_routine_takes_only_the_sizes_that_it_can_do(impl, field, task, size, called):
    found = routine(impl, field, task, size)
    assert called in found if called else found is None


def test_the_calls_by_hand_use_the_adapters_crates():
    def crates(folder):
        return tomllib.loads((folder / "Cargo.toml").read_text())["dependencies"]

    pinned = crates(data_folder("adapters") / "plonky3") | crates(
        data_folder("adapters") / "ark-ff"
    )
    assert crates(ROOT / "scripts/by_hand/crates").items() <= pinned.items()


@needs_cargo
@pytest.mark.sweep
@pytest.mark.parametrize(
    ("impl", "field"),
    [
        *(("plonky3", field) for field in ("babybear", "goldilocks", "GF(mersenne31)[t]/(t^3-5)")),
        *(("ark-ff", field) for field in ("7681", "babybear", "ntt50", "bls12-381-scalar")),
    ],
)
def test_array_tasks_at_many_sizes(impl, field):
    """`test_conformance` does the same in its own fields."""
    done = fqbench("check", "--impl", impl, "--field", field, "--trace", "arrays")
    assert done.code == 0, done.out + done.err
    assert "array tasks" in done.out


@needs_cargo
@pytest.mark.sweep
@pytest.mark.parametrize("part", ["pairing", "miller-loop", "final-exponentiation"])
@pytest.mark.parametrize("curve", CURVES)
def test_whole_pairings_on_the_known_operands(curve, part):
    names = ["ark-ff", *["blst"] * (curve == "bls12-381"), *["mcl"] * HAS_MCL]
    inputs = data_folder("datasets") / "vectors" / f"{curve}-{part}.csv"
    impls = (f"--impl={name}/{part}" for name in names)
    done = fqbench("eval", f"{curve}-{part}", f"--inputs={inputs}", *impls)
    assert done.code == 0, done.out + done.err
    assert all(f"{name}/{part}" in done.out + done.err for name in names)


@needs_cargo
@pytest.mark.sweep
@pytest.mark.parametrize("name", FIELDS)
def test_conformance(name):
    if name == "mcl" and not HAS_MCL:
        pytest.skip("this processor lacks x86-64, which mcl's JIT needs")
    done = fqbench("check", "--impl", name, *(f"--field={field}" for field in FIELDS[name]))
    assert done.code == 0, done.out + done.err
