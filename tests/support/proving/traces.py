"""Traces that are fused into a header, as claims for the prover."""

from dataclasses import replace

from fqbench.api.generator import kernels_for
from fqbench.api.header_proofs import header_contestant, trace_claim
from fqbench.api.proofs import claim_of, machine_of
from fqbench.cli.exported_traces import exported
from fqgen import header
from support.proving.compilers import toolchain


def ladder(folder, bits=1):
    """The file of a ladder on Curve25519, from any pair of points."""
    (file := folder / "step.trace").write_text(
        f"""field 2^255-19
use montgomery
scalar k bits {bits}
input X, Z, U, W, d
const a24 = 121666
output X, Z, U, W
ladder k bits {bits} swap X, Z with U, W
    X, Z, U, W = montgomery_step(X, Z, U, W, d, a24)
end
"""
    )
    return file


def claim(trace, variant=None, field=None, rewrite=str):
    """About the trace's function alone. `rewrite` changes the header's text."""
    whole, chain = exported([str(trace)], field), toolchain("gcc")
    spec, kernels = kernels_for(whole.field, machine := machine_of(chain))
    kernel = whole.kernel(whole.way(variant, spec, kernels, machine))
    text = rewrite(header.wrap(kernel, spec, "k", ""))
    contestant = header_contestant(text, "k", kernel, whole.field, chain, whole.traces)
    functions = (trace_claim(whole.traces[0], whole.field),)
    return replace(claim_of(contestant, whole.field, functions), functions=functions)
