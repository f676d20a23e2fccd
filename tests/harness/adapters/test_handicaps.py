"""What the probes find, and the cells on which it is flagged."""

import platform
import re
import shutil
import subprocess

import pytest

from fqbench.adapters.roster import Roster
from fqbench.compile.fit import fit
from fqbench.fields.reader import parse_field
from fqbench.system.cpu import host_machine
from fqbench.system.locations import data_folder
from fqbench.traces.reader import load_trace
from support.peers import WORD_VARIANT, write_adapter

on_x86 = pytest.mark.skipif(
    platform.machine() != "x86_64", reason="this processor lacks the instructions of x86-64"
)


def packaged(impl):
    return Roster([impl], libs=[f"{impl.partition('/')[0]}@packaged"])


def notes(roster, spelling, trace):
    field = parse_field(spelling)
    (contestant,) = roster.contestants(field, host_machine())
    return fit(load_trace(trace), field, contestant.variant).notes


def build_probe(adapter, program, *flags):
    roster = packaged(adapter)
    (library,), toolchain = roster.installed(adapter), roster.toolchains[0]
    (source,) = (data_folder("adapters") / adapter).glob("probe.c*")
    compiler = toolchain.cc if source.suffix == ".c" else toolchain.cxx
    command = [compiler, *flags, *library.compile_flags, source, *library.link_flags]
    subprocess.run([*command, "-o", program], check=True)
    return program


@on_x86
@pytest.mark.skipif(not shutil.which("qemu-x86_64"), reason="needs qemu-user")
def test_what_gmps_fat_build_chooses_on_other_processors(tmp_path):
    probe = build_probe("gmp", tmp_path / "probe")
    plain_reduction = "built without assembly for Montgomery's reduction on this CPU"
    for cpu, expected in {
        "Broadwell": ["does not use this CPU's mulx"],
        "Skylake-Client": ["does not use this CPU's mulx"],
        "Cascadelake-Server": ["does not use this CPU's mulx"],
        "Haswell": [],
        "EPYC": [plain_reduction],
        "IvyBridge": [],  # It has no mulx.
        "Haswell,model=143": ["does not recognise this CPU and runs generic code", plain_reduction],
    }.items():
        done = subprocess.run(["qemu-x86_64", "-cpu", cpu, probe], capture_output=True, text=True)
        said = [line.partition(" ") for line in done.stdout.splitlines()]
        assert said[0][0] == "version", done.stderr
        assert [text for word, _, text in said if word == "handicap"] == expected, cpu


@on_x86
@pytest.mark.parametrize(
    ("adapter", "macros", "lacks"),
    [
        ("flint", ["FLINT_HAVE_FFT_SMALL", "FLINT_USES_BLAS"], ["fft_small", "AVX2", "BLAS"]),
        (
            "ntl",
            ["NTL_HAVE_PCLMUL", "NTL_HAVE_AVX2", "NTL_HAVE_AVX512F", "NTL_ENABLE_AVX_FFT"],
            ["PCLMUL", "AVX2", "its AVX FFT"],
        ),
    ],
)
def test_packaged_builds_lack_code_for_some_work(adapter, macros, lacks, tmp_path):
    (library,) = packaged(adapter).installed(adapter)
    told = [each.partition(" (")[0] for each in library.narrow_handicaps_told]
    assert told == [f"built without {lack}" for lack in lacks]
    assert not any(lack in each for lack in lacks for each in library.handicaps)
    probe = build_probe(adapter, tmp_path / "probe", *(f"-D{macro}=1" for macro in macros))
    said = subprocess.check_output([probe], text=True)
    assert not re.search(r"only\(.*built without", said)


@on_x86
def test_fft_small_is_flagged_only_on_long_products():
    roster = packaged("flint/fq_nmod")
    flagged = ("handicapped in this field: built without fft_small",)
    for spelling in ("GF(2^233)", "GF(2^409)", "GF(2^571)", "GF(65537^128)"):
        assert notes(roster, spelling, "mul") == flagged, spelling
    for spelling in ("GF(2^163)", "GF(2^283)", "babybear4", "GF(65537^64)"):
        assert notes(roster, spelling, "mul") == (), spelling
    assert (notes(roster, "GF(2^233)", "sqr"), notes(roster, "GF(2^233)", "add")) == (flagged, ())
    assert notes(roster, "GF(65537^128)", "sqr") == ()


def test_a_probe_limits_a_handicap_to_a_variant_and_to_fields(tmp_path):
    folder = write_adapter(tmp_path / "mine", 'probe = "probe.c"\n', WORD_VARIANT)
    lines = ["only(word, bits=9..16) built slow", "only(other) built badly", "only(for show"]
    prints = "".join(f'puts("handicap {line}");' for line in lines)
    (folder / "probe.c").write_text(f"#include <stdio.h>\nint main(void) {{ {prints} }}")
    roster = Roster(["mine"], [folder])
    (library,) = roster.libraries
    assert library.handicaps == ("only(for show",)
    assert library.narrow_handicaps_told == [
        "built slow (slows only word in some fields)",
        "built badly (slows only other)",
    ]
    counts = [len(notes(roster, prime, "mul")) for prime in ("251", "257", "65521", "65537")]
    assert counts == [0, 1, 1, 0]
