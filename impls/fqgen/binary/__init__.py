"""Kernels for GF(2^n), on any irreducible polynomial."""

from dataclasses import dataclass, replace
from typing import Literal

from fqgen.binary.clmul import VectorPlan
from fqgen.binary.folding import word_reduction
from fqgen.binary.polynomials import Modulus, word_count
from fqgen.kernel import Kernel
from fqgen.request import Binary, FieldSpec, Machine
from fqgen.tagged_templates import render_tagged

# Up to here products are unrolled and `solve` has a table; beyond, both are loops.
UNROLLED_WORDS = 9
# From here on Karatsuba's fewer products outweigh its longer chain of XORs.
_KARATSUBA_WORDS = 4
# Up to this degree, division steps are quicker without matrices.
_DIRECT_DIVSTEPS_DEGREE = 24

_INSTRUCTIONS = {("x86_64", "pclmulqdq"): "pclmul", ("aarch64", "pmull"): "pmull"}
_EXTRAS = frozenset(
    {"mul_small", "frobenius", "sqrt", "trace", "solve"}
    | {"wide", "mul_wide", "sqr_wide", "add_wide", "reduce", "opaque_wide"}
)
# All that reaches the comb's table.
_COMB_USERS = frozenset({"mul", "mul_wide", "inv", "sqrt", "solve", "pow", "batch_inv"})


@dataclass(frozen=True)
class _Design:
    modulus: Modulus
    multiplier: Literal["clmul", "integer", "comb"]
    karatsuba: bool = False
    canonical: bool = True
    inversion: Literal["divsteps", "itoh-tsujii", "euclid"] = "divsteps"

    @property
    def unrolled(self) -> bool:
        return self.modulus.words <= UNROLLED_WORDS

    def emit(self, tag: str) -> str:
        modulus, n = self.modulus, self.modulus.n
        on_vectors = self.multiplier == "clmul" and self.unrolled
        sizes = {"product": 2 * n, "words": 64 * modulus.words, "small": n + 32}
        direct = self.inversion == "divsteps" and n <= _DIRECT_DIVSTEPS_DEGREE
        return render_tagged(
            "binary/templates/kernel.c.j2",
            tag,
            design=self,
            modulus=modulus,
            n=n,
            inversion="divsteps_direct" if direct else self.inversion,
            W=modulus.words,
            word_count=word_count,
            plan=VectorPlan(modulus, self.canonical, self.karatsuba) if on_vectors else None,
            reductions={name: word_reduction(modulus, bits) for name, bits in sizes.items()},
        )

    def kernel(self, name: str, summary: str, default: bool = False) -> Kernel:
        words = self.modulus.words
        variable_time = _COMB_USERS if self.multiplier == "comb" else frozenset()
        if self.inversion == "euclid":
            variable_time |= {"inv", "batch_inv"}
        return Kernel(
            name,
            summary,
            self.emit,
            extras=_EXTRAS | {"low"} if self.canonical else _EXTRAS,
            variable_time=variable_time,
            wide_terms=1 << 30,  # XOR never overflows.
            mul_size=2 * words * (words + 3) + 2 if self.multiplier == "clmul" else 150 * words,
            default=default,
            focus=frozenset() if self.inversion == "divsteps" else frozenset({"inv"}),
        )


def kernels(field: FieldSpec, machine: Machine) -> list[Kernel]:
    """The candidates for a binary field, with the best constant-time one first."""
    if not isinstance(field, Binary):
        return []
    modulus = Modulus(field.polynomial)
    instruction = next(
        (
            name
            for (arch, feature), name in _INSTRUCTIONS.items()
            if arch == machine.arch and feature in machine.features
        ),
        None,
    )
    portable = _Design(modulus, "integer")
    found, best = _hardware(modulus, instruction) if instruction else ([], portable)
    alone = instruction is None
    found += [
        portable.kernel("portable", "integer products of bits spaced four apart", alone),
        _Design(modulus, "comb").kernel("comb", "comb with a window of 4 bits", alone),
    ]
    return [
        *found,
        replace(best, inversion="itoh-tsujii").kernel("itoh-tsujii", "inverts by Itoh–Tsujii"),
        replace(best, inversion="euclid").kernel("euclid", "inverts by the extended Euclid"),
    ]


def _hardware(modulus: Modulus, name: str) -> tuple[list[Kernel], _Design]:
    """The kernels on that instruction, and the design of the first."""
    plain, title = _Design(modulus, "clmul"), name.upper()
    if not plain.unrolled:
        return [plain.kernel(name, f"{title} in loops", default=True)], plain
    plain = replace(plain, canonical=modulus.spare_bits == 0)
    choices = [(plain, name, f"{title}, schoolbook")]
    if modulus.words > 1:
        split = replace(plain, karatsuba=True), f"{name}-karatsuba", f"{title}, Karatsuba"
        choices.insert(0 if modulus.words >= _KARATSUBA_WORDS else 1, split)
    best = choices[0][0]
    found = [design.kernel(label, text, design is best) for design, label, text in choices]
    if not best.canonical:
        summary = f"{title}, every result fully reduced"
        found.append(replace(best, canonical=True).kernel(f"{name}-canonical", summary, True))
    return found, best
