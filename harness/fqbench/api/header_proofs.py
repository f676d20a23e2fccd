"""Proves the functions of a generated header, as a given compiler builds its very text."""

from fqbench.api.invariants import representation
from fqbench.api.proofs import MEANINGS, proofs
from fqbench.contract.model import Bound, Contestant, Library, Toolchain, Variant
from fqbench.fields.model import Field
from fqbench.system.locations import data_folder
from fqcore.records import Proof
from fqgen.kernel import Kernel

_ALWAYS = frozenset({"add", "sub", "neg", "mul", "sqr", "cswap"})
_SWITCHES = frozenset({"from_coefficients", "mul_small", "carry"})


def header_proofs(
    text: str, tag: str, kernel: Kernel, field: Field, toolchain: Toolchain
) -> list[Proof]:
    """The members are those of the adapter `fq`, but a lazy function is one of its own."""
    folder = data_folder("adapters") / "fq"
    lazy = sorted(kernel.extras & {f"{meaning}_lazy" for meaning in MEANINGS})
    members = [f"#define FQ_HAS_{name.upper()}" for name in sorted(kernel.extras & _SWITCHES)]
    members += ["#define FQ_RUN_TIME_MODULUS"] * kernel.run_time_modulus
    members += [f"#define FQ_LANES {kernel.lanes}", (folder / "members.h").read_text("utf-8")]
    for name in lazy:
        shape = "BINARY" if name[:3] in ("add", "sub", "mul") else "UNARY"
        members.append(f"FQ_{shape}({name}, {name}, fqb_elt, fqb_elt)")
    tagged = (
        "\n".join(members).replace("fq_k_", f"fq_{tag}_").replace("FQ_K_", f"FQ_{tag.upper()}_")
    )
    operations = _ALWAYS | set(lazy) | (kernel.extras & set(MEANINGS))
    variant = Variant(
        name=kernel.name,
        source=f"{text}\n{tagged}",
        operations=operations,
        constant_time=operations - kernel.variable_time,
        lanes=kernel.lanes,
        bounds={
            f"{name}_lazy" if f"{name}_lazy" in lazy else name: Bound(*bound)
            for name, bound in kernel.bounds.items()
        },
        representation=representation(text, field),
    )
    return proofs(Contestant(Library("fq", "fq", folder), variant, toolchain), field)
