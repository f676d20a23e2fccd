"""Prime fields on other limbs: unsaturated, in vector lanes, or for a run-time modulus.

Only likely winners are marked `default`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from fqgen.arith.limbs import arithmetic
from fqgen.arith.limbs.plans import Folded, Plan, plan
from fqgen.c_only import run_time
from fqgen.families.inversions import INVERSIONS
from fqgen.families.parts import Part, kernel, of_modules
from fqgen.fields.prime.base import PrimeField
from fqgen.fields.prime.one_word import OneWord
from fqgen.fields.prime.saturated import MOST_BITS_UNROLLED, MOST_WORDS_INLINED
from fqgen.fields.prime.unsaturated import unsaturated
from fqgen.fields.signatures import WIDE
from fqgen.ir.functions import Module
from fqgen.ir.types import DOUBLE, U64, Word
from fqgen.ir.values import word_count
from fqgen.kernel import Kernel
from fqgen.request import FieldSpec, Machine, Prime

_GOLDILOCKS = 2**64 - 2**32 + 1
_VECTORS = {"avx512f": ("AVX-512", 512), "avx2": ("AVX2", 256), "asimd": ("NEON", 128)}
_RUN_TIME_FORMS = {
    "montgomery": "Montgomery form",
    "classical": "classical residues with Barrett reduction",
}


def kernels(field: FieldSpec, machine: Machine) -> list[Kernel]:
    if not isinstance(field, Prime) or field.p == 2 or machine.word_bits < 32:
        return []
    found = list(_scalar(field.p, machine))
    if machine.word_bits == 64:
        found += [_batch(each, machine) for each in batches(field.p, machine)]
        found += _at_run_time(field.p, machine)
    return found


def _part(held: PrimeField[Any], **more: Any) -> Part:
    return Part(
        held, INVERSIONS["divsteps" if held.lanes == 1 else "fermat"].functions(held), **more
    )


def _summary(chosen: Plan, what: str) -> str:
    form = "folded" if isinstance(chosen, Folded) else "Montgomery form"
    return f"{chosen.limbs.count}x{chosen.limbs.radix}-bit {what}, {form}"


def _on_limbs(
    name: str, what: str, p: int, chosen: Plan, machine: Machine, default: bool = False
) -> Kernel:
    held = unsaturated(p, U64, chosen)

    def parts() -> list[Part]:
        """Where doubles could branch or round, the same limbs are integers."""
        floating = (
            [_part(unsaturated(p, DOUBLE, chosen), condition="doubles")]
            if name == "doubles"
            else []
        )
        return [*floating, _part(held)]

    return kernel(name, _summary(chosen, what), machine, held, parts, default=default)


def _scalar(p: int, machine: Machine) -> Iterator[Kernel]:
    wide = machine.word_bits == U64.bits
    native = plan(p, arithmetic.WIDE if wide else arithmetic.NARROW)
    # Carry-free sums repay the extra products only where the reduction is a fold.
    likely = wide and isinstance(native, Folded) and 128 < p.bit_length() <= MOST_BITS_UNROLLED
    yield _on_limbs("unsaturated", "limbs", p, native, machine, likely)
    yield _on_limbs("limbs16", "limbs", p, plan(p, arithmetic.SIXTEEN), machine)
    if wide:
        yield _on_limbs(
            "doubles", "limbs in double precision", p, plan(p, arithmetic.DOUBLE), machine
        )


@dataclass(frozen=True)
class Batch:
    """A prime field in lanes. `composes` says whether extensions are built on it."""

    name: str
    summary: str
    field: PrimeField[Any]
    default: bool
    composes: bool = True


def batches(p: int, machine: Machine) -> Iterator[Batch]:
    """A machine lists those that it has instructions for; the portable machine lists them all."""

    def has(feature: str) -> bool:
        return feature in machine.features

    def listed(feature: str) -> bool:
        return has(feature) or machine.arch == "portable"

    bits = 32 if p < 2**31 else 64 if p == _GOLDILOCKS else 0
    best = next(filter(has, _VECTORS), None)
    for feature, (unit, width) in _VECTORS.items() if bits else ():
        if listed(feature) and width >= 4 * bits:
            word = Word(bits, width // bits)
            name, what = f"x{word.lanes}", f"{word.lanes} packed {bits}-bit lanes of {unit}"
            held = OneWord(p, word, "montgomery")
            yield Batch(f"packed-{name}", f"{what}, Montgomery form", held, feature == best)
            if p == 2**31 - 1:
                held = OneWord(p, word, "fold")
                yield Batch(f"packed-fold-{name}", f"{what}, folded", held, feature == best, False)
    suited = not bits and p.bit_length() <= MOST_BITS_UNROLLED
    for name, feature, unit, kind in (
        ("ifma-x8", "avx512ifma", "8 lanes of AVX-512 IFMA", arithmetic.IFMA),
        ("avx2-x4", "avx2", "4 lanes of AVX2", arithmetic.AVX2),
    ):
        if listed(feature):
            chosen = plan(p, kind)
            pays = kind is arithmetic.IFMA or (not has("avx512ifma") and isinstance(chosen, Folded))
            held_limbs = unsaturated(p, Word(64, kind.lanes), chosen)
            summary = _summary(chosen, f"limbs in {unit}")
            yield Batch(name, summary, held_limbs, suited and has(feature) and pays, suited)


def _batch(batch: Batch, machine: Machine) -> Kernel:
    held, facts = batch.field, dict[str, Any](default=batch.default)
    withheld = frozenset[str]()
    if isinstance(held, OneWord):
        withheld = WIDE | {"copy", "mul_small"}
        facts |= {"extras": frozenset(), "wide_terms": 0, "mul_size": 14}
    return kernel(
        batch.name, batch.summary, machine, held, lambda: [_part(held, withheld=withheld)], **facts
    )


def _run_time_modules(words: int, montgomery: bool, _: FieldSpec | None) -> Sequence[Module]:
    return [run_time.module(words, montgomery)]


def _at_run_time(p: int, machine: Machine) -> Iterator[Kernel]:
    words = word_count(p, 64)
    scopes = {
        "sized": (MOST_BITS_UNROLLED // 64, f"any prime of {words} word{'s' * (words > 1)}"),
        "generic": (run_time.MOST_WORDS, "any prime, by function pointers"),
    }
    for scope, (most, reach) in scopes.items():
        for form, summary in _RUN_TIME_FORMS.items() if words <= most else ():
            sized, montgomery = scope == "sized", form == "montgomery"
            yield of_modules(
                f"{scope}-{form}",
                f"{summary}, for {reach}",
                machine,
                partial(_run_time_modules, words * sized, montgomery),
                extras=frozenset({"copy"}),
                mul_size=9 * words**2 if sized and words <= MOST_WORDS_INLINED else 5,
                radix_bits=64 * words * montgomery,
                default=False,
                run_time_modulus=True,
            )
