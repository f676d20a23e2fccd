"""GF(2^n), on any irreducible polynomial."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from fqgen.algorithms import binary_inverses
from fqgen.algorithms.linear_maps import linear_maps
from fqgen.arith.carryless.polynomials import Modulus
from fqgen.c_only.comb import comb
from fqgen.c_only.inverses import binary_euclid
from fqgen.families.inversions import LEAKY
from fqgen.families.parts import Part, kernel
from fqgen.fields.binary.base import MOST_WORDS_UNROLLED, BinaryField
from fqgen.fields.binary.on_vectors import OnVectors
from fqgen.fields.binary.on_words import OnWords
from fqgen.ir.functions import Callee
from fqgen.kernel import Kernel
from fqgen.request import Binary, FieldSpec, Machine

# From here on Karatsuba's fewer products outweigh its longer chain of XORs.
_KARATSUBA_WORDS = 4
# The name of the variants on a carry-less instruction, and its own.
_INSTRUCTIONS = {
    ("x86_64", "pclmulqdq"): ("pclmul", "PCLMUL"),
    ("aarch64", "pmull"): ("pmull", "PMULL"),
    ("all", "pclmulqdq"): ("pclmul", "PCLMUL or PMULL"),
}
_INVERSIONS: dict[str, Callable[[BinaryField[Any]], Callee]] = {
    "divsteps": binary_inverses.divsteps,
    "itoh-tsujii": binary_inverses.itoh_tsujii,
    "euclid": binary_euclid,
}
# All that reaches the comb's table.
_COMB_USERS = frozenset({"mul", "mul_wide", "inv", "sqrt", "solve", "pow", "batch_inv"})


@dataclass(frozen=True)
class _Design:
    modulus: Modulus
    machine: Machine
    multiplier: Literal["clmul", "integer", "comb"]
    karatsuba: bool = False
    canonical: bool = True
    inversion: str = "divsteps"

    def _part(self, held: BinaryField[Any], **more: Any) -> Part:
        return Part(held, {"inv": _INVERSIONS[self.inversion](held), **linear_maps(held)}, **more)

    def _fields(self) -> tuple[BinaryField[Any], OnWords]:
        portable = OnWords(self.modulus, "words" if self.machine.word_bits == 64 else "halves")
        held: BinaryField[Any] = portable
        if self.multiplier == "clmul" and self.modulus.words > MOST_WORDS_UNROLLED:
            held = OnWords(self.modulus, "clmul")
        elif self.multiplier == "clmul":
            held = OnVectors(self.modulus, self.canonical, self.karatsuba)
        return held, portable

    def parts(self) -> list[Part]:
        held, portable = self._fields()
        if self.multiplier == "comb":
            return [self._part(portable, replaced={portable.function("mul_wide"): comb(portable)})]
        tuned = [self._part(held, condition="carryless")] if held is not portable else []
        return [*tuned, self._part(portable, withheld=portable.offers - held.offers)]

    def kernel(self, name: str, summary: str, default: bool = False) -> Kernel:
        held, _ = self._fields()
        leaky = _COMB_USERS if self.multiplier == "comb" else frozenset()
        return kernel(
            name,
            summary,
            self.machine,
            held,
            self.parts,
            extras=held.offers | {"wide", "sqrt", "trace", "solve"},
            variable_time=leaky | LEAKY if self.inversion == "euclid" else leaky,
            default=default,
            focus=frozenset() if self.inversion == "divsteps" else frozenset({"inv"}),
        )


def kernels(field: FieldSpec, machine: Machine) -> list[Kernel]:
    """The candidates for a binary field, with the best constant-time one first."""
    if not isinstance(field, Binary):
        return []
    portable = _Design(Modulus(field.polynomial), machine, "integer")
    found, best = _hardware(portable)
    alone = not found
    return [
        *found,
        portable.kernel("portable", "integer products of bits spaced four apart", alone),
        replace(portable, multiplier="comb").kernel("comb", "comb with a window of 4 bits", alone),
        replace(best, inversion="itoh-tsujii").kernel("itoh-tsujii", "inverts by Itoh–Tsujii"),
        replace(best, inversion="euclid").kernel("euclid", "inverts by the extended Euclid"),
    ]


def best_parts(field: Binary, machine: Machine) -> list[Part]:
    """Those of the default kernel."""
    return _hardware(_Design(Modulus(field.polynomial), machine, "integer"))[1].parts()


def _hardware(portable: _Design) -> tuple[list[Kernel], _Design]:
    """The kernels on the machine's carry-less instruction, if any, and the best design."""
    features = ((portable.machine.arch, feature) for feature in portable.machine.features)
    name, title = next(filter(None, map(_INSTRUCTIONS.get, features)), ("", ""))
    if not name:
        return [], portable
    plain, modulus = replace(portable, multiplier="clmul"), portable.modulus
    if modulus.words > MOST_WORDS_UNROLLED:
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
