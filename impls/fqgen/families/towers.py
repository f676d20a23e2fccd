"""Towers and dense moduli, level by level; and delayed reduction over a prime of several words."""

from collections.abc import Iterator
from functools import partial
from typing import Any, TypeAlias

from fqgen.algorithms.powers import power_from_low_bit
from fqgen.algorithms.towers import itoh_tsujii, polynomial_divsteps, tower_inverse, tower_steps
from fqgen.arith.towers import Constants
from fqgen.families import inversions, saturated
from fqgen.families.inversions import INVERSIONS, LEAKY
from fqgen.families.parts import Part, kernel
from fqgen.fields.extension.delayed import Delayed
from fqgen.fields.extension.lifted import is_small
from fqgen.fields.extension.looped import LoopedExtension
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.extension.unrolled import Extension
from fqgen.fields.field import AnyField, Called
from fqgen.fields.prime.base import PrimeField
from fqgen.fields.prime.montgomery import Montgomery, RedundantMontgomery
from fqgen.fields.prime.one_word import OneWord
from fqgen.fields.prime.saturated import Saturated
from fqgen.ir.functions import Callee
from fqgen.ir.types import Word
from fqgen.kernel import Kernel
from fqgen.request import Binary, FieldSpec, Machine, Prime, Tower

Tails: TypeAlias = tuple[tuple[int, ...], ...]
_MOST_SCANNED = 16  # The degree over GF(p) up to which all is written out.
_MOST_KARATSUBA = 3  # The degree of a level whose products are calls.
_DEFAULT = inversions.DEFAULT


def composed(prime: PrimeField[Any], tails: Tails) -> Quotient[Any]:
    """Each level in the best way that suits it and the one below."""
    field: AnyField = prime
    delayed = isinstance(prime, Saturated)
    for level, tail in enumerate(tails, 1):
        degree, delayed = len(tail), delayed and is_small(Constants(prime.p, tails[:level]))
        unrolled = field.total * degree <= _MOST_SCANNED
        if unrolled and isinstance(prime, OneWord):
            field = Extension(field, degree, *tail)
        elif unrolled and delayed:
            field = Delayed(field, degree, *tail)
        elif prime.lanes > 1 or (degree <= _MOST_KARATSUBA and unrolled):
            field = Extension(Called(field), degree, *tail, karatsuba=True)
        else:
            field = LoopedExtension(Called(field), degree, *tail)
    assert isinstance(field, Quotient)
    return field


def inverse(field: AnyField, method: str = _DEFAULT) -> Callee:
    """Level by level, down to that method in the prime field."""
    field = field.field if isinstance(field, Called) else field
    if isinstance(field, PrimeField):
        if method == _DEFAULT and isinstance(field, OneWord) and field.p < 2**32:
            return power_from_low_bit(field, "inv", field.p - 2)
        return INVERSIONS["fermat" if field.lanes > 1 else method].functions(field)["inv"]
    assert isinstance(field, Quotient)
    if isinstance(field, LoopedExtension):
        return polynomial_divsteps(field, inverse(field.base, method))
    if field.is_binomial and tower_steps(field.degree):
        return tower_inverse(field, inverse(field.base, method))
    return itoh_tsujii(field, inverse(field.prime, method))


def _kernel(
    name: str,
    summary: str,
    machine: Machine,
    prime: PrimeField[Any],
    tails: Tails,
    method: str = _DEFAULT,
) -> Kernel:
    field = composed(prime, tails)
    if method == _DEFAULT:
        return kernel(name, summary, machine, field, lambda: [Part(field, {"inv": inverse(field)})])
    facts = {"variable_time": LEAKY, "focus": frozenset({"inv"})}

    def parts() -> list[Part]:
        return [Part(field, {"inv": inverse(field, method)}, steady_inv=inverse(field))]

    return kernel(name, summary, machine, field, parts, **facts)


def _forms(p: int, word: Word, tails: Tails) -> list[Saturated]:
    """The likely winner first. Values below 2p pay only while no sum in a product overflows."""
    best = saturated.representations(p, word)[0]
    if not isinstance(best, RedundantMontgomery):
        return [best]
    forms: list[Saturated] = [best, Montgomery(p, word)]
    return forms if max(8, 2 << len(tails)) * p <= best.capacity else forms[::-1]


def scalar_kernels(p: int, tails: Tails, machine: Machine) -> list[Kernel]:
    word, first = Word(machine.word_bits), partial(_kernel, machine=machine, tails=tails)
    primes: list[PrimeField[Any]]
    if word.bits >= 32 and not p >> word.bits:
        name, summary = "composed", "level by level, with one reduction per coordinate if unrolled"
        primes = [OneWord(p, word, "montgomery")]
    else:
        primes = [saturated.usable(form) for form in _forms(p, word, tails)]
        name, summary = "delayed", "Karatsuba on unreduced products, one reduction per coordinate"
        if not isinstance(composed(primes[0], tails), Delayed):
            name, summary, primes = "composed", "level by level, on a prime kernel", primes[:1]
    best, *others = primes
    below = {True: "p", False: "2p"}
    return [
        first(name, summary, prime=best),
        *(
            first(f"{name}-below-{below[k.holds_words]}", f"{summary}, in another form", prime=k)
            for k in others
        ),
        first(
            f"{name}-euclid",
            f"{summary}; variable-time inversion",
            prime=best,
            method=inversions.fastest(best),
        ),
    ]


def kernels(field: FieldSpec, machine: Machine) -> Iterator[Kernel]:
    """A single binomial has only what families/extension.py lacks."""
    if isinstance(field, Prime | Binary) or field.p == 2:
        return
    p, tails, wide = field.p, field.tails, machine.word_bits == 64
    if isinstance(field, Tower):
        yield from scalar_kernels(p, tails, machine)
    elif wide and p >> 64:
        yield from (each for each in scalar_kernels(p, tails, machine) if "delayed" in each.name)
