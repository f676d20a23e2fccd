"""Headers with any two tags share a file, and one tag never stands for two headers."""

import re

import pytest

from fqgen import catalog, header
from fqgen.fields.signatures import SIGNATURES
from fqgen.request import Binary, Extension, Machine, Prime
from support.kernels.builds import X86, compile_program, run

DOCUMENTED = {"elt", "wide", "ctx", "setup", "bytes"}
DOCUMENTED |= {name for name, signature in SIGNATURES.items() if signature.public}
SMALL, LARGE, TOWER = Prime(251), Prime(2**61 - 1), Extension(2**89 - 1, 2, 2**89 - 2)
BUILDS = ["gcc -std=c99 -Os", "clang -xc++ -std=c++17 -Os"]


def check(folder, headers, body, build=BUILDS[0]):
    source = "".join(headers) + f"int main(void) {{ {body} return 0; }}\n"
    run(*compile_program(source, build, folder))


def computes(tag, statements, expected):
    """C that fails unless the statements take x = 3 to an r whose low byte is the one expected."""
    text = (
        "{ uint8_t bytes[64] = {3}; @elt x, r; @from_bytes(&x, bytes); "
        f"{statements}; @to_bytes(bytes, &r); if (bytes[0] != {expected % 256}) return 1; }}"
    )
    return text.replace("@", f"fq_{tag}_")


def uses_everything(tag, p):
    wide = "@wide u, v; @mul_wide(&u, &x, &x); @sqr_wide(&v, &x)"
    return (
        computes(tag, "@inv(&r, &x)", pow(3, -1, p))
        + computes(tag, "@batch_inv(&r, &x, 1)", pow(3, -1, p))
        + computes(tag, f"{wide}; @add_wide(&u, &u, &v); @reduce(&r, &u)", 18)
    )


@pytest.mark.parametrize(("build", "order"), [(BUILDS[0], 1), (BUILDS[1], -1)], ids=["c", "c++"])
def test_documented_names_that_are_spelt_alike_keep_both_meanings(build, order, tmp_path):
    tags = ["fp_batch", "fp_mul", "fp_sqr", "fp_add"]
    headers = [header.generate(LARGE, "fp"), *(header.generate(SMALL, tag) for tag in tags)]
    body = uses_everything("fp", LARGE.p) + "".join(uses_everything(t, SMALL.p) for t in tags)
    for tag in ("fp_from", "fp_to"):
        headers.append(header.generate(SMALL, tag, "sized-montgomery"))
        body += f"{{ static fq_{tag}_ctx ctx; if (fq_{tag}_bytes(&ctx) != 8) return 1; }}"
    check(tmp_path, headers[::order], body, build)


def test_such_a_function_still_has_an_address(tmp_path):
    body = computes("a_batch", "void (*f)(@elt *, const @elt *) = @inv; f(&r, &x)", 84)
    check(tmp_path, [header.generate(SMALL, "a_batch")], body)


@pytest.mark.parametrize("order", [1, -1])
def test_a_tag_may_go_on_as_another_header_s_internal_names_do(order, tmp_path):
    tags = ["g_base", "g_base_inv_words", "G_BASE", "g_half", "X86", "PRELUDE", "TAG", "TAG_base"]
    headers = [header.generate(TOWER, "g"), *(header.generate(SMALL, tag) for tag in tags)]
    body = "".join(computes(tag, "@inv(&r, &x)", 84) for tag in tags)
    check(tmp_path, headers[::order], body + computes("g", "@sqr(&r, &x)", 9))


@pytest.mark.parametrize("field", [LARGE, Binary(0x11B), TOWER, Extension(4093, 2, 2)], ids=repr)
def test_only_documented_names_are_spelt_as_such(field):
    for kernel in catalog.candidates(field, X86):
        text = header.wrap(kernel, field, "q")
        assert set(re.findall(r"fq_q_(\w+)", text)) <= DOCUMENTED
        assert set(re.findall(r"FQ_Q_([A-Z_]+)\b", text)) <= {"BYTES", "COEFFICIENT_BYTES", "LANES"}
        assert kernel.extras <= DOCUMENTED


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("tag", "macro"), [("e_coefficient", "FQ_E_COEFFICIENT_BYTES"), ("E", "FQ_E_BYTES")]
)
def test_a_macro_with_two_meanings_has_neither(tag, macro, order, tmp_path):
    headers = [header.generate(Extension(4093, 2, 2), "e"), header.generate(SMALL, tag)][::order]
    check(tmp_path, headers, computes("e", "@sqr(&r, &x)", 9) + computes(tag, "@neg(&r, &x)", 248))
    with pytest.raises(AssertionError, match="defined_by_two_headers"):
        check(tmp_path, headers, f"return {macro};")


@pytest.mark.parametrize("order", [1, -1])
def test_nor_has_a_function_whose_two_meanings_take_as_many_arguments(order, tmp_path):
    headers = [header.generate(SMALL, tag) for tag in ("k", "k_is")][::order]
    check(tmp_path, headers, "if (!fq_k_self_test() || !fq_k_is_self_test()) return 1;")
    check(tmp_path, [header.generate(SMALL, "k_is")], computes("k_is", "@zero(&r)", 0))
    with pytest.raises(AssertionError, match="defined_by_two_headers"):
        check(tmp_path, headers, "fq_k_elt a = {{0}}; fq_k_is_zero(&a);")


@pytest.mark.parametrize(
    "other",
    [(LARGE, "f"), (SMALL, "f", "barrett"), (SMALL, "f", None, Machine("portable", 32))],
    ids=["field", "variant", "words"],
)
def test_two_headers_with_one_tag_are_an_error(other, tmp_path):
    with pytest.raises(AssertionError, match="a different header with the tag f"):
        check(tmp_path, [header.generate(SMALL, "f"), header.generate(*other)], "")


def test_the_same_code_may_come_twice_whatever_command_wrote_it(tmp_path):
    headers = [header.generate(SMALL, "f", command=command) for command in ("one", "two")]
    check(tmp_path, headers, uses_everything("f", SMALL.p) + "if (FQ_F_BYTES != 1) return 1;")
