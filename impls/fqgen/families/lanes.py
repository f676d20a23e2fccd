"""Extensions in vectors: many elements side by side, or one element's coordinates across lanes."""

from collections.abc import Iterator

from fqgen.families import limbs
from fqgen.families.parts import Part, kernel
from fqgen.families.towers import Tails, composed, inverse
from fqgen.fields.extension.across import LANES, Across
from fqgen.fields.extension.unrolled import Extension
from fqgen.fields.prime.one_word import OneWord
from fqgen.fields.signatures import WIDE
from fqgen.ir.types import U32
from fqgen.kernel import Kernel
from fqgen.request import Binary, FieldSpec, Machine, Prime

_MOST_PACKED = 12  # The degree over GF(p).


def _across(p: int, tails: Tails, machine: Machine) -> Kernel:
    plain = composed(OneWord(p, U32, "montgomery"), tails)
    assert isinstance(plain, Extension)
    field = Across(plain)

    def parts() -> list[Part]:
        return [Part(field, {"inv": field.in_scalars("inv", inverse(plain))})]

    summary = "one element's coordinates across the lanes of a vector"
    return kernel(
        "across-lanes", summary, machine, field, parts, default=machine.arch != "portable"
    )


def _packed(batch: limbs.Batch, tails: Tails, machine: Machine) -> Kernel:
    field = composed(batch.field, tails)
    withheld = WIDE | {"copy", "mul_small"}

    def parts() -> list[Part]:
        return [Part(field, {"inv": inverse(field)}, withheld=withheld)]

    facts = {"extras": field.offers - withheld, "wide_terms": 0, "default": batch.default}
    return kernel(batch.name, f"coordinates in {batch.summary}", machine, field, parts, **facts)


def kernels(field: FieldSpec, machine: Machine) -> Iterator[Kernel]:
    if isinstance(field, Prime | Binary) or field.p == 2 or machine.word_bits != 64:
        return
    p, tails = field.p, field.tails
    vectors = machine.arch == "portable" or machine.features & {"avx2", "asimd"}
    if vectors and field.degree == LANES and p < 2**31:
        yield _across(p, tails, machine)
    if field.degree <= _MOST_PACKED:
        batches = (each for each in limbs.batches(p, machine) if each.composes)
        yield from (_packed(each, tails, machine) for each in batches)
