"""What `check` asks of one variant in one field."""

import functools
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from fqbench.conformance.awkward import Awkward, Rows
from fqbench.conformance.cases import Case, MemberCall, calls, inputs_of
from fqbench.conformance.translation import magnitude_after
from fqbench.contract.model import Bound, Variant
from fqbench.fields.model import Field
from fqcore.operations import MEMBERS

_DOUBLINGS = 66  # More than the spare bits of any word.
_MIXED_CALLS = 24
_MOST_WIDE_TERMS = 1 << 16
# With more additions than two in them, or the harness would use those and not mul_small.
_FACTORS = (0, 1, 121_666, 2**32 - 1)


@dataclass(frozen=True)
class Trial:
    """Cases that run on the same rows: the elements in alphabetical order, then any swap bit.

    A stage relies on the earlier ones, so only the first that fails is reported.
    """

    stage: int
    cases: tuple[Case, ...]
    rows: Rows


@functools.lru_cache(maxsize=8)
def _awkward(field: Field, radix_bits: int, seed: int) -> Awkward:
    return Awkward(field, radix_bits, seed)


def battery(variant: Variant, field: Field, seed: int) -> list[Trial]:
    # Montgomery form by whole words is so common that it is tried even where it is not declared.
    awkward = _awkward(field, variant.radix_bits or 64 * field.coefficient_words, seed)
    has = usable_members(variant, field)
    trials = [Trial(0, (calls("r = copy(a)"), calls("a = copy(a)")), awkward.singles)]
    for member in MEMBERS:
        if member in has - {"copy"}:
            trials += _single_operations(member, awkward)
    if "mul_wide" in has:
        trials += _wide_sums(has, variant.wide_terms, awkward)
    if "add" in has:
        trials.append(_on_unreduced_sums(has, awkward))
    if chains := tuple(_chains(has)):
        trials.append(_on_mixed_rows(chains, awkward, awkward.effort // 5))
    if limits := tuple(_at_the_bounds(has, variant.bounds, field)):
        trials.append(_on_mixed_rows(limits, awkward, awkward.effort))
    return trials


def _on_mixed_rows(cases: tuple[Case, ...], awkward: Awkward, count: int) -> Trial:
    width = len({name for case in cases for name in inputs_of(case)})
    return Trial(2, cases, awkward.mixed(width, count))


def usable_members(variant: Variant, field: Field) -> frozenset[str]:
    senseless = {
        name
        for name, each in MEMBERS.items()
        if field.kind not in each.fields or (each.number == "power" and field.degree == 1)
    }
    return (variant.operations | {"copy"}) - senseless


def number_range(member: str, field: Field) -> range:
    """The factors or powers that the contract lets the harness pass to it."""
    if MEMBERS[member].number == "power":
        return range(1, field.degree)
    return range(min(2**32, field.order if field.characteristic == 2 else field.characteristic))


def _amounts(member: str, field: Field) -> list[int]:
    most = number_range(member, field)[-1]
    if MEMBERS[member].number == "power":
        return sorted({1, field.degree // 2, most})
    factors = {min(factor, most) for factor in _FACTORS}
    return sorted(k for k in factors if k < 2 or k.bit_length() + k.bit_count() > 4)


def _cases(*texts: str) -> tuple[Case, ...]:
    return tuple(map(calls, texts))


@functools.lru_cache(maxsize=128)
def _single_operations(member: str, awkward: Awkward) -> list[Trial]:
    """The plain call on many operands, and every aliasing of its arguments on fewer."""
    few, operation = awkward.effort // 4, MEMBERS[member]
    forms: tuple[str, ...]
    if operation.writes_wide or operation.reads_wide:
        return []
    if operation.number == "bit":
        rows = tuple((*row, place % 3 % 2) for place, row in enumerate(awkward.mixed(2, few)))
        return [Trial(1, _cases(f"{member}(a, b, k)", f"{member}(a, a, k)"), rows)]
    if operation.operands[-1] == "base":
        rows = tuple((a, b % awkward.p) for a, b in awkward.mixed(2, awkward.effort))
        forms = ("r = #(a, b)", "a = #(a, b)", "b = #(a, b)", "r = #(b, b)", "b = #(b, b)")
        return [Trial(1, _cases(*(form.replace("#", member) for form in forms)), rows)]
    if len(operation.operands) == 2:
        forms = ("a = #(a, b)", "b = #(a, b)", "r = #(a, a)", "a = #(a, a)")
        aliased = _cases(*(form.replace("#", member) for form in forms))
        plain = Trial(
            1, _cases(f"r = {member}(a, b)"), awkward.pairs(member.removesuffix("_fixed"))
        )
        return [plain, Trial(1, aliased, awkward.mixed(2, few))]
    if operation.number:
        return [
            Trial(
                1,
                _cases(f"r = {member}(a, {k})", f"a = {member}(a, {k})"),
                awkward.scaled(k) if operation.number == "factor" else awkward.singles,
            )
            for k in _amounts(member, awkward.field)
        ]
    special = {"sqr": awkward.squared, "inv": awkward.inverted}
    rows = special[member]() if member in special else awkward.singles
    return [Trial(1, _cases(f"r = {member}(a)", f"a = {member}(a)"), rows)]


def _multiple(name: str, count: int, member: str, prefix: str) -> tuple[list[MemberCall], str]:
    """`count` times the value, by doubling and adding; and the name that then holds it."""
    made: list[MemberCall] = []
    total = name
    for bit in f"{count:b}"[1:]:
        for addend in (None, name)[: 1 + int(bit)]:
            made.append(MemberCall(member, f"{prefix}{len(made)}", (total, addend or total)))
            total = made[-1].target
    return made, total


def _wide_sums(has: frozenset[str], terms: int, awkward: Awkward) -> Iterator[Trial]:
    offered = [operation for name, operation in MEMBERS.items() if name in has]
    ends = [each.name for each in offered if each.reads_wide and not each.writes_wide]
    starts = [
        f"w = {each.name}({', '.join('ab'[: len(each.operands)])})"
        for each in offered
        if each.writes_wide and not each.reads_wide
    ]
    alone = _cases(*(f"{start}; r = {end}(w)" for start in starts for end in ends))
    yield Trial(1, alone, awkward.pairs("mul"))
    if terms > 1 and "add_wide" in has:
        two = "u = mul_wide(a, b); v = mul_wide(c, d); w = add_wide(u, v); r = reduce(w)"
        sums, total = _multiple("w", min(terms, _MOST_WIDE_TERMS), "add_wide", "w")
        full = (*calls("w = mul_wide(a, b)"), *sums, MemberCall("reduce", "r", (total,)))
        cases = [calls(two), full]
        rest, most = _multiple("v", min(terms, _MOST_WIDE_TERMS) - 1, "add_wide", "v")
        for member in sorted(has & {"sub_wide", "add_t_wide"}):
            cases.append(calls(two.replace("add_wide", member)))
            for operands in (("u", most), (most, "u")):  # At the limit, on either side.
                last = (MemberCall(member, "w", operands), MemberCall("reduce", "r", ("w",)))
                cases.append((*calls(two)[:2], *rest, *last))
        yield Trial(2, tuple(cases), awkward.mixed(4, awkward.effort))


def _applied(member: str, first: str, second: str, field: Field) -> Case:
    """The shortest case that takes an element or two through the member, if there is one."""
    operation = MEMBERS[member]
    kinds = operation.operands
    if operation.work == "move" or operation.reads_wide or "base" in kinds:
        return ()
    amount = _amounts(member, field)[-1] if operation.number else None
    # A factor comes straight from a load, as the input b does.
    operands = (first, "b" if "fixed" in kinds else second)[: len(kinds)]
    if operation.writes_wide:
        return (MemberCall(member, "w", operands), MemberCall("reduce", "r", ("w",)))
    return (MemberCall(member, "r", operands, amount),)


def _on_unreduced_sums(has: frozenset[str], awkward: Awkward) -> Trial:
    sums = calls("s = add(a, b); u = add(s, c); t = add(d, e); v = add(t, f)")
    cases = [sums]
    slow = {name for name, each in MEMBERS.items() if each.work == "long" or each.number == "power"}
    if awkward.effort >= 500:
        slow.remove("inv")
    for member in MEMBERS:
        if member in has - slow and (last := _applied(member, "u", "v", awkward.field)):
            cases.append((*sums[: 4 if "v" in last[0].operands else 2], *last))
    return Trial(2, tuple(cases), awkward.lifted())


def _chains(has: frozenset[str]) -> Iterator[Case]:
    """Long runs in which nothing is stored and loaded again, so that any excess piles up."""
    end = [MemberCall("mul", "r", ("y", "y"))] if "mul" in has else []
    if "add" in has:
        made, total = _multiple("a", 1 << _DOUBLINGS, "add", "x")
        yield (*made, MemberCall("add", "y", (total, "b")), *end)
    if "sub" in has:  # x, y = y, x - y grows like Fibonacci's numbers.
        names = ["a", "b", *(f"x{i}" for i in range(_MIXED_CALLS)), "y"]
        yield (
            *(
                MemberCall("sub", z, (x, y))
                for x, y, z in zip(names, names[1:], names[2:], strict=False)
            ),
            *end,
        )
    if pool := [each for each in ("add", "add", "sub", "sub", "neg", "mul", "sqr") if each in has]:
        rng, names, made = random.Random(0), ["b", "a"], []
        for place in range(_MIXED_CALLS):
            member = rng.choice(pool)
            operands = (names[-1], rng.choice(names[-4:-1]))[: len(MEMBERS[member].operands)]
            made.append(MemberCall(member, f"x{place}", operands[:: rng.choice((1, -1))]))
            names.append(made[-1].target)
        yield tuple(made)


def _grown(
    name: str, limit: int, member: str, bounds: Mapping[str, Bound]
) -> tuple[list[MemberCall], str]:
    """Calls of one member that raise the value's magnitude as near to the limit as they can."""
    bound, made, sizes = bounds[member], list[MemberCall](), {name: 1}
    total = name
    while len(made) < _DOUBLINGS:
        options = [
            (magnitude_after(bound, [sizes[x] for x in operands]), operands)
            for other in sizes
            for operands in ((total, other), (other, total))
            if all(sizes[x] <= most for x, most in zip(operands, bound.accepts, strict=False))
        ]
        size, operands = max((each for each in options if each[0] <= limit), default=(0, ()))
        if size <= sizes[total]:
            break
        total = f"{name}{len(made)}"
        made.append(MemberCall(member, total, operands))
        sizes[total] = size
    return made, total


def _at_the_bounds(
    has: frozenset[str], bounds: Mapping[str, Bound], field: Field
) -> Iterator[Case]:
    """Each member on operands of the largest magnitude that it claims to accept."""
    for member, bound in bounds.items():
        for grower in ("add", "sub"):
            if member in has and grower in bounds:
                first, x = _grown("a", bound.accepts[0], grower, bounds)
                second, y = _grown("b", bound.accepts[-1], grower, bounds)
                if (first or second) and (last := _applied(member, x, y, field)):
                    yield (*first, *(second if y in last[0].operands else ()), *last)
