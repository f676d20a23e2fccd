"""Proves the functions of a generated header, as a given compiler builds its very text."""

from collections.abc import Sequence

from fqbench.api.circuits import circuits_of
from fqbench.api.invariants import representation
from fqbench.api.proofs import MEANINGS, proofs
from fqbench.compile.fused import body_alone
from fqbench.contract.model import Bound, Contestant, Library, Toolchain, Variant
from fqbench.fields.model import Field
from fqbench.system.locations import data_folder
from fqbench.traces.model import Trace
from fqcore.records import Proof
from fqgen.fuse.designs import function_name
from fqgen.kernel import Kernel
from fqprove.claim import Function

_ALWAYS = frozenset({"add", "sub", "neg", "mul", "sqr", "cswap"})
_SWITCHES = frozenset({"from_coefficients", "mul_small", "carry"})


def trace_claim(trace: Trace, field: Field) -> Function:
    """About its function in a header. InputError if the prover takes no such trace."""
    circuits = circuits_of(body_alone(trace), field)
    return Function(f"prove_{function_name(trace.name)}", "trace", circuits=circuits)


def _trace_export(trace: Trace) -> str:
    name = function_name(trace.name)
    elements = len(trace.outputs) + len(body_alone(trace).inputs)
    types = ["fqb_elt"] * elements + ["uint8_t"] * len(trace.scalars)
    count = len(trace.outputs)
    order = [*range(count), *(count + at for at in body_alone(trace).given_order)]
    arguments = ", ".join(f"({types[i]} *)p[{i}]" for i in order)
    call = f"FQ_CALL({name}, {arguments});"
    return f"FQB_EXPORT void prove_{name}(fqb_ctx *ctx, void *const *p) {{ {call} }}"


def header_contestant(
    text: str, tag: str, kernel: Kernel, field: Field, toolchain: Toolchain, traces: Sequence[Trace]
) -> Contestant:
    """The members are those of the adapter `fq`, but a lazy function is one of its own."""
    folder = data_folder("adapters") / "fq"
    lazy = sorted(kernel.extras & {f"{meaning}_lazy" for meaning in MEANINGS})
    members = [f"#define FQ_HAS_{name.upper()}" for name in sorted(kernel.extras & _SWITCHES)]
    members += ["#define FQ_RUN_TIME_MODULUS"] * kernel.run_time_modulus
    members += [f"#define FQ_LANES {kernel.lanes}", (folder / "members.h").read_text("utf-8")]
    for name in lazy:
        shape = "BINARY" if name[:3] in ("add", "sub", "mul") else "UNARY"
        members.append(f"FQ_{shape}({name}, {name}, fqb_elt, fqb_elt)")
    members += map(_trace_export, traces)
    tagged = (
        "\n".join(members).replace("fq_k_", f"fq_{tag}_").replace("FQ_K_", f"FQ_{tag.upper()}_")
    )
    operations = _ALWAYS | set(lazy) | (kernel.extras & set(MEANINGS))
    variant = Variant(
        name=kernel.name,
        source=f"{text}\n{tagged}",
        operations=operations,
        constant_time=(operations | {function_name(x.name) for x in traces}) - kernel.variable_time,
        lanes=kernel.lanes,
        bounds={
            f"{name}_lazy" if f"{name}_lazy" in lazy else name: Bound(*bound)
            for name, bound in kernel.bounds.items()
        },
        representation=representation(text, field),
    )
    return Contestant(Library("fq", "fq", folder), variant, toolchain)


def header_proofs(
    text: str, tag: str, kernel: Kernel, field: Field, toolchain: Toolchain, traces: Sequence[Trace]
) -> list[Proof]:
    contestant = header_contestant(text, tag, kernel, field, toolchain, traces)
    return proofs(contestant, field, traces=[trace_claim(each, field) for each in traces])
