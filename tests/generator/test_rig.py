"""The rig of tests/support/kernels knows every function, and sees a wrong answer."""

from dataclasses import replace

import pytest

from fqgen.request import Binary, Extension, Machine
from support.kernels.builds import QUICKLY
from support.kernels.cases import case, variants
from support.kernels.exercises import script_for
from support.kernels.rig import check

FIELDS = [2**31 - 1, Binary(0x11B), Extension(7, 2, 6)]


def test_every_function_of_every_variant_is_tried():
    for each in variants(FIELDS):
        assert each.functions - {"opaque_wide"} <= script_for(each, rounds=0, most=2).called, each


@pytest.mark.parametrize(
    ("field", "name", "wrong"),
    [
        (251, "mul", "add"),
        (251, "add_lazy", "sub_lazy"),
        (Binary(0x11B), "sqrt", "sqr"),
    ],
)
def test_a_wrong_function_is_seen(field, name, wrong, tmp_path):
    right = case(field, "unsaturated" if field == 251 else None, Machine("portable")).own()

    def emit(tag):
        return f"{right.kernel.emit(tag)}\n#define fq_{tag}_{name} fq_{tag}_{wrong}\n"

    broken = replace(right, kernel=replace(right.kernel, name="broken", emit=emit))
    with pytest.raises(AssertionError, match=r"broken .* gave 0x"):
        check([broken], f"{QUICKLY} -DFQ_PORTABLE", tmp_path, rounds=1)
