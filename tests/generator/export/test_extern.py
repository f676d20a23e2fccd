"""`--extern`, and `--arch all`."""

import ctypes
import re

import pytest

from fqgen import header
from fqgen.request import Binary
from generator.export.fields import FIELDS
from support.kernels.builds import ALL, QUICKLY, STRICT, attempt, command_of, run
from support.kernels.cases import case, variants
from support.kernels.rig import check
from support.running import fqbench

WARNINGS = (*STRICT.split(), "-Wconversion", "-Wmissing-declarations")


class Objects:
    """The rig's library: each kernel is compiled alone, and the driver sees its declarations."""

    def __init__(self, build, folder):
        self.build, self.folder, self.tags = build, folder, []

    def declarations(self, case, tag):
        text = header.wrap(case.kernel, case.field, tag, extern=True)
        (self.folder / f"{tag}.c").write_text(text, encoding="utf-8")
        self.tags.append(tag)
        return f'#define FQ_DECLARATIONS_ONLY\n#include "{tag}.c"\n'

    def compile(self):
        sources = (f"{tag}.c" for tag in self.tags)
        run(*command_of(self.build), *WARNINGS, "-c", *sources, cwd=self.folder)
        return [f"{tag}.o" for tag in self.tags]


def check_linked(cases, build, folder, caller=None):
    shipped = [each.as_shipped() for each in cases]
    check(shipped, caller or build, folder, 1, Objects(build, folder))


@pytest.mark.sweep
def test_c_calls_what_cxx_compiled_with_other_flags(tmp_path):
    cases = [case(2**89 - 1), case(2**61 - 1, "generic-montgomery")]
    check_linked(cases, "c++ -O0", tmp_path, QUICKLY)


def test_just_the_interface_is_exported_and_another_language_can_call_it(tmp_path):
    assert fqbench("gen", "2^127-1", "--extern", "-o", tmp_path / "m.c").code == 0
    run("gcc", "-shared", "-fPIC", "m.c", "-o", "m.so", cwd=tmp_path)
    block = (tmp_path / "m.c").read_text(encoding="utf-8").partition("*/")[0]
    symbols = run("nm", "-D", "--defined-only", tmp_path / "m.so").stdout.decode()
    assert set(re.findall(r" (fq\w+)", symbols)) == set(re.findall(r"(fq_m_\w+)\(", block))
    library = ctypes.CDLL(str(tmp_path / "m.so"))
    a, out = (ctypes.create_string_buffer(size) for size in (library.fq_m_sizeof_elt(), 16))
    library.fq_m_from_bytes(a, (5).to_bytes(16, "little"))
    library.fq_m_inv(a, a)
    library.fq_m_to_bytes(out, a)
    assert int.from_bytes(out.raw, "little") == pow(5, -1, 2**127 - 1)
    assert len(a) == 16 and library.fq_m_self_test() == 1


@pytest.mark.sweep
def test_files_that_disagree_on_a_type_do_not_link(tmp_path):
    field = Binary(2**163 + 0xC9)
    (tmp_path / "b.c").write_text(header.generate(field, "b", machine=ALL, extern=True))
    user = (
        '#define FQ_DECLARATIONS_ONLY\n#include "b.c"\nint main(void) { return fq_b_self_test(); }'
    )
    (tmp_path / "user.c").write_text(user)
    run("aarch64-linux-gnu-gcc", "-march=armv8-a+crypto", "-c", "b.c", cwd=tmp_path)
    link = ("aarch64-linux-gnu-gcc", "-O2", "-fdata-sections", "-Wl,--gc-sections", "user.c", "b.o")
    assert b"built_without_FQ_CARRYLESS" in attempt(*link, cwd=tmp_path).stderr
    run(*link, "-march=armv8-a+crypto", "-static", cwd=tmp_path)
    assert attempt("qemu-aarch64", tmp_path / "a.out").returncode == 1


@pytest.mark.parametrize(
    ("build", "instructions"),
    [("gcc -madx -mbmi2 -mpclmul", ["adox", "pclmul"]), ("aarch64", ["umulh", "pmull"])],
)
def test_one_file_has_the_assembly_of_both_processors(build, instructions, tmp_path):
    for field, instruction in zip(("p256", "GF(2^71)"), instructions, strict=True):
        done = fqbench("gen", field, "--arch", "all", "--tag", "f")
        (tmp_path / "f.c").write_text(done.out, encoding="utf-8")
        assert instruction in run(*command_of(build), "-E", tmp_path / "f.c").stdout.decode()


@pytest.mark.sweep
@pytest.mark.parametrize("build", ["unoptimised", "clang++", "aarch64 -O0"])
@pytest.mark.parametrize("field", FIELDS)
def test_every_variant_for_both_processors(field, build, tmp_path):
    first, *others = variants([FIELDS[field][0]], FIELDS[field][1])
    caller = "native-clang -O0" if build == "clang++" else build
    check_linked([first, *(each.own().focused() for each in others)], build, tmp_path, caller)


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("words", "build"),
    [
        ("babybear --arrays --arch all", "unoptimised"),
        ("babybear4 --arrays --arch all", "aarch64 -O0"),
        ("GF(2^71) --arrays --arch all", "clang++"),
        ("2^127-1 --target avr", "avr-gcc -mmcu=atmega2560 -Os -Wno-conversion"),
    ],
)
def test_arrays_and_small_processors_can_be_linked_to(words, build, tmp_path):
    assert fqbench("gen", *words.split(), "--extern", "-o", tmp_path / "f.c").code == 0
    block = (tmp_path / "f.c").read_text(encoding="utf-8").partition("*/")[0]
    name, *flags = command_of(build)
    run(name, *WARNINGS, *flags, "-c", "f.c", cwd=tmp_path)
    symbols = run("nm", tmp_path / "f.o").stdout.decode()
    assert set(re.findall(r"T (fq_\w+)", symbols)) == set(re.findall(r"(fq_f_\w+)\(", block))
