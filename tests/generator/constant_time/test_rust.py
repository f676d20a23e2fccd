"""The checks of C, on what rustc makes of a module."""

import pytest

from fqgen.request import Prime
from generator.constant_time import traced
from generator.constant_time.test_traces import FAMILIES, PRIMES, case_for
from generator.export.fields import FIELDS, printable
from support.kernels.builds import HOST_FEATURES, QUICKLY
from support.kernels.cases import case
from support.kernels.rig import leaks
from support.kernels.rust import Library, bare_flags

FEATURES = ",".join(f"+{x}" for x in ("adx", "bmi2", "avx2", "pclmulqdq") if x in HOST_FEATURES)
BUILDS = {
    "tuned": f"rustc -O -Ctarget-feature={FEATURES}",
    "plain": "rustc -Copt-level=s",
    "portable": "rustc -O --cfg=fq_portable",
    "debug": f"rustc -Ctarget-feature={FEATURES}",
}
TRIPLES = {
    "aarch64": "aarch64-unknown-none",
    "i386": "i686-unknown-linux-gnu",
    "cortex-m4": "thumbv7em-none-eabi",
    "riscv32": "riscv32imac-unknown-none-elf",
}


def leaking(cases, build, folder, **more):
    shipped = [each.as_shipped() for each in cases]
    found = leaks(shipped, QUICKLY, folder, Library(BUILDS[build], folder, **more))
    return {str(each): names for each, names in zip(cases, found, strict=True) if names}


def test_a_default_module_under_valgrind(tmp_path):
    assert not leaking([case(2**89 - 1)], "tuned", tmp_path)


@pytest.mark.sweep
def test_valgrind_sees_a_leak_in_rust(tmp_path):
    def plant(text):
        call = "unsafe { kernel::neg("
        return text.replace(call, f"if self.is_odd() {{ core::hint::black_box(0); }} {call}")

    subject = case(251).only("neg", "add")
    assert leaking([subject], "tuned", tmp_path, edit=plant) == {str(subject): {"neg"}}


@pytest.mark.sweep
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("field", FIELDS)
def test_every_variant_under_valgrind(field, build, tmp_path):
    assert not leaking(printable(field), build, tmp_path)


SUBJECTS = {
    **{name: (Prime(p), None, 64) for name, p in PRIMES.items()},
    **{f"{name}-narrow": (Prime(p), None, 32) for name, p in PRIMES.items()},
    **{name: each for name, each in FAMILIES.items() if name not in ("sized", "generic")},
}


@pytest.mark.sweep
@pytest.mark.parametrize("level", ["3", "s"])
@pytest.mark.parametrize("target", TRIPLES)
@pytest.mark.parametrize("subject", SUBJECTS)
def test_every_family_on_other_processors(subject, target, level, tmp_path):
    chosen = case_for(*SUBJECTS[subject], target).as_shipped()
    flags = bare_flags(TRIPLES[target], tmp_path.parent)
    library = Library(f"oldest-rustc -Copt-level={level} {flags}", tmp_path)
    text = library.declarations(chosen, "t")
    assert not traced.leaks(chosen, target, ("gcc", "-O1"), tmp_path, text, library.compile())
