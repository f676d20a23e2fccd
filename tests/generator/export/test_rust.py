"""Every function of a Rust module, against Python's integers."""

import pytest

from fqgen.request import Binary, Extension
from generator.export.fields import FIELDS, printable
from support.kernels.builds import ALL, QUICKLY
from support.kernels.cases import case
from support.kernels.rig import check
from support.kernels.rust import Library

NATIVE = "-Ctarget-cpu=native"
# Rust's build, and that of the C driver. Without optimisation, Rust checks overflow and pointers.
BUILDS = {
    "checked": (f"rustc {NATIVE}", QUICKLY),
    "portable": ("rustc --cfg fq_portable", QUICKLY),
    "native": (f"rustc -O {NATIVE}", QUICKLY),
    "plain": ("rustc -O -Cforce-frame-pointers", QUICKLY),
    "oldest": (f"oldest-rustc -O {NATIVE}", QUICKLY),
    "aarch64": (
        "oldest-rustc -O --target=aarch64-unknown-linux-gnu -Ctarget-feature=+aes",
        "aarch64 -O0",
    ),
}


def check_rust(cases, build, folder, rounds=1):
    own, driver = BUILDS[build]
    check([each.as_shipped() for each in cases], driver, folder, rounds, Library(own, folder))


def test_a_prime_field_in_assembly(tmp_path):
    check_rust([case(2**255 - 19, machine=ALL)], "checked", tmp_path)


@pytest.mark.parametrize("build", ["checked", pytest.param("portable", marks=pytest.mark.sweep)])
def test_each_family(build, tmp_path):
    cases = [
        case(2**61 - 1, "doubles").arithmetic(),
        case(2**31 - 1, "packed-x8"),
        case(Binary(2**71 + 2**6 + 1)).own(),
        case(Extension(4093, 2, 2)).own(),
    ]
    check_rust(cases, build, tmp_path)


@pytest.mark.sweep
def test_the_rig_sees_a_fault_in_rust(tmp_path):
    library = Library("rustc", tmp_path, lambda text: text.replace("kernel::sub(", "kernel::add("))
    with pytest.raises(AssertionError, match=r"sub.* gave"):
        check([case(251).only("sub").as_shipped()], QUICKLY, tmp_path, 1, library)


@pytest.mark.sweep
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("field", FIELDS)
def test_every_variant(field, build, tmp_path):
    check_rust(printable(field), build, tmp_path)
