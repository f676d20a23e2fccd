"""A kernel's claims, against the graph of its recorded functions."""

import pytest

from fqgen import catalog
from fqgen.ir.functions import Foreign, reached
from fqgen.request import Binary, Extension, Machine, Prime
from support.kernels.builds import X86


@pytest.mark.parametrize(
    ("field", "machine"),
    [
        (Prime(2**61 - 1), X86),
        (Binary(2**71 + 2**6 + 1), X86),
        (Extension(4093, 2, 2), X86),
        (Extension(2**89 - 1, 2, 2**89 - 2), X86),
        (Extension(4093, 4, 2), Machine("arm7", 32)),
        (Prime(0xD3C21BCECCEDA1000007), Machine("avr", 8)),
    ],
    ids=["prime", "binary", "extension", "over-prime", "arm7", "avr"],
)
def test_just_what_reaches_variable_time_code_is_named(field, machine):
    for kernel in catalog.candidates(field, machine):
        for module in kernel.modules(field):

            def actual(definition, module=module):
                return module.replaced.get(definition, definition)

            leaky = {
                name
                for name, function in module.exports.items()
                for each in map(actual, reached([function], actual))
                if isinstance(each, Foreign) and each.variable_time
            }
            assert leaky - {"self_test"} <= kernel.variable_time, kernel.name  # It has no secret.
            assert bool(leaky) == bool(kernel.variable_time), kernel.name
            assert kernel.extras - {"opaque_wide"} <= module.exports.keys(), kernel.name
