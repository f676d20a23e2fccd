"""A header's opening comment, its self-test, and its wiping."""

import re
from pathlib import Path

import pytest

from fqgen import catalog, header
from fqgen.request import Binary, Extension, Prime
from support.kernels.builds import QUICKLY, X86, compile_program, output_of, run

DOCS = Path(__file__).parents[3] / "docs/reference"
FIELDS = [Prime(2**127 - 1), Binary(2**71 + 2**6 + 1), Extension(2**89 - 1, 2, 2**89 - 2)]


@pytest.mark.parametrize("field", FIELDS, ids=["prime", "binary", "extension"])
def test_the_interface_fits_two_screens_and_lists_just_the_documented_names(field):
    text = header.generate(field, "q", machine=X86)
    block, _, code = text.partition("*/")
    assert block.count("\n") <= 90
    listed = set(re.findall(r"fq_q_(\w+)", block))
    assert listed == set(re.findall(r"fq_q_(\w+)", code))
    manual = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("generator*.md"))
    assert listed <= set(re.findall(r"`(?:int )?(?:fq_TAG_)?(\w+)", manual))


def test_a_blinded_inversion_says_what_it_needs():
    def block(variant):
        return header.generate(FIELDS[0], "q", variant).partition("*/")[0].replace("\n *", "")

    assert "safe only with your own FQ_RANDOM" in block("pseudo-mersenne-euclid-blinded")
    assert "FQ_RANDOM" not in block(None)


PLANTED = "add sub neg mul sqr inv pow sqrt select cswap cneg set_u64 mul_small reduce from_bytes"


@pytest.mark.parametrize("field", FIELDS, ids=["prime", "binary", "extension"])
def test_the_self_test_fails_for_a_fault_in_any_function(field, tmp_path):
    """The function that `fault` numbers flips a bit of its result."""
    text, names = header.generate(field, "q"), PLANTED.split()
    assert set(names) <= catalog.choose(field, header.PORTABLE).modules(field)[0].exports.keys()
    for number, name in enumerate(names, 1):
        flip = f"if (fault == {number}) *(uint8_t *){'a' if name == 'cswap' else 'r'} ^= 2;"
        pattern = rf"(?ms)(^FQ_\w+ \w+ fq_q_{name}\(.*?)(^  return [^\n]*\n)?^}}"
        text, count = re.subn(pattern, rf"\1{flip}\n\2}}", text)
        assert count == 1, name
    main = (
        f"int main(void) {{ for (; fault <= {len(names)}; fault++)"
        ' printf("%d", fq_q_self_test()); return 0; }\n'
    )
    source = f"#include <stdio.h>\nstatic int fault;\n{text}{main}"
    assert run(*compile_program(source, QUICKLY, tmp_path)).stdout == b"1" + b"0" * len(names)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("before", ["", "#undef __GNUC__\n"], ids=["gnu", "plain"])
def test_wiping_a_dead_element_is_not_optimised_away(compiler, before):
    includes = "".join(f"#include <{name}.h>\n" for name in ("stddef", "stdint", "string"))
    text = includes + before + header.generate(FIELDS[0], "q")

    def stores(last):
        user = f"void get(fq_q_elt *); void use(void) {{ fq_q_elt a; get(&a); {last}(&a); }}"
        listing = output_of(text + user, f"{compiler} -O2 -fno-stack-protector", "-S", "-o-")
        return re.findall(r"mov\w*\s+(?:\$0|%xmm0), \d*\(%r\w+\)", listing)

    assert stores("fq_q_wipe") and not stores("fq_q_zero")
