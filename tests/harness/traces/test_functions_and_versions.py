"""Functions, `when`, constant ranges, points and unreduced operators, as the reader takes them."""

import pytest

from fqbench.fields.reader import parse_field
from fqbench.oracle import Oracle, misfit
from fqbench.syntax.errors import InputError
from fqbench.traces.counts import count_operations
from fqbench.traces.operands import Operands
from fqbench.traces.reader import parse_trace

SQUARE = "function f(a) -> b\nb = a^2\nend\n"
VERSIONS = "when 97\nconst c = 2\nend\nwhen 101\nconst c = 3\nend\ny = c*x\n"


def outputs(text, field, *inputs):
    return Oracle(parse_trace(text), parse_field(field)).outputs(Operands(inputs))


def test_a_function_counts_each_time_and_is_part_of_the_key():
    trace = parse_trace(SQUARE + "y = f(f(x)) + f(3)")
    assert count_operations(trace)["S"] == 3
    assert outputs(SQUARE + "y = f(f(x)) + f(3)", "97", 2) == (25,)
    assert parse_trace(SQUARE.replace("^2", "^3") + "y = f(f(x)) + f(3)").digest != trace.digest


def test_each_field_has_its_own_sections_under_one_key():
    assert [outputs(VERSIONS, field, 5) for field in ("97", "101")] == [(10,), (15,)]
    trace = parse_trace(VERSIONS)
    assert "written for the fields" in misfit(trace, parse_field("103"))
    assert {each.digest for each in trace.versions} == {trace.digest}
    assert parse_trace(VERSIONS.replace("3", "4")).digest != trace.digest


def test_unreduced_values_pass_through_blocks():
    swap = "block swap(u, v) -> s, t\ns = v\nt = 3*u\nend\n"
    text = swap + "u = mul_wide(a, b); v = sqr_wide(a); u, v = swap(u, v); z = reduce(v - u)"
    assert outputs(text, "97", 2, 5) == (3 * 10 - 4,)


def test_add_t_and_the_new_words_as_names():
    assert outputs("z = add_t(a, b)", "GF(7)[t]/(t^2+1)", 1 + 2 * 7, 3 + 4 * 7) == (4 + 5 * 7,)
    assert outputs("when = a + 1; function = when^2; computes = 2*function", "97", 2) == (18,)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SQUARE + "y = f(a, b)", "f takes 1 arguments, not 2"),
        (SQUARE + "y, z = f(a)", "f gives 1 results, not 2"),
        (SQUARE + "y = f(sqr_wide(a))", "is unreduced"),
        ("function f(a) -> b\nb = sqr_wide(a)\nend\ny = f(x)", "b is unreduced"),
        ("function f(a) -> b\nb = a + x\nend\ny = f(x)", "x has no value here"),
        ("function f(a) -> b\nb = f(a)\nend\ny = f(x)", "no block or function f is defined above"),
        ("function f(a, a) -> b\nb = a\nend\ny = f(x, x)", "names a parameter twice"),
        ("function f(a) -> b\nb = mul_base(a, a)\nend\ny = f(x)", "a `base` input"),
        ("scalar k bits 2\nfunction f(a) -> b\ncswap b with c if k[0]\nend", "sees no scalar"),
        ("const c[0..2] = 1, 2\ny = x*c[0]", "names 3 constants, but gives 2"),
        ("input x in G1\ny = x^2", "a point is two coordinates"),
        ("input x, y in G2\nz = x*y\nnext x = z", "starts each round afresh"),
        ("computes weil\ny = x^2", "takes one of pairing"),
        ("field 97\n" + VERSIONS, "leave `field` out"),
        ("when 97\ny = x^2\nend\nwhen 101\nz = x^2\nend", "must be the same"),
        ("repeat 2\nwhen 97\ny = x^2\nend\nend", "cannot stand inside"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_trace(text)


def test_calls_that_multiply_are_refused_at_once():
    doubled = (f"function f{i + 1}(a) -> b\nb = f{i}(f{i}(a))\nend\n" for i in range(30))
    with pytest.raises(InputError, match="one round is over the limit"):
        parse_trace(SQUARE.replace("f(", "f0(") + "".join(doubled) + "y = f30(x)")
