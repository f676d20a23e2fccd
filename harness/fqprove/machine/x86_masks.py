"""x86-64: the mask registers of AVX-512, which hold a bit for each lane of a vector."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from fqprove.graph import Node
from fqprove.machine import x86_vectors
from fqprove.machine.processor import Unmodelled, join_lanes, less, less_signed, split_lanes, spread
from fqprove.machine.x86_operands import Operand, Register, Vector
from fqprove.machine.x86_vectors import Scalars, Vectors

_BITS = {"d": 32, "q": 64}
_LANEWISE = (
    "padd psub pand pandn por pxor pmull pminu pmaxu psll psrl psra pternlog pbroadcast"
    " permi2 permt2 align"
)
# What may write under a mask, with the size of its lanes.
MASKED = {
    **{f"{name}{x}": bits for name in _LANEWISE.split() for x, bits in _BITS.items()},
    **{f"movdq{x}{bits}": bits for x in "au" for bits in (32, 64)},
    **dict.fromkeys(("movshdup", "movsldup", "pshufd"), 32),
    **dict.fromkeys(("pmuludq", "pmuldq", "pmadd52luq", "pmadd52huq"), 64),
}


def _is_mask(operand: Operand) -> bool:
    return isinstance(operand, Register) and operand.is_mask


def _put_bits(v: Vectors, bits: Sequence[Node]) -> None:
    to = v.operands[0]
    if not (isinstance(to, Register) and to.is_mask):
        raise Unmodelled
    whole = reduce(lambda high, bit: bit.join(high, 1), reversed(bits), v.zero)
    v.cpu.set(to, whole & v.cpu.register(to.mask).low(len(bits)) if to.mask else whole)


def _put_chosen(v: Vectors, new: list[Node], old: list[Node], bits: int) -> None:
    to = v.operands[0]
    if not (isinstance(to, Vector) and to.mask):
        raise Unmodelled
    mask = v.cpu.register(to.mask)
    pairs = enumerate(zip(split_lanes(new, bits), split_lanes(old, bits), strict=True))
    lanes = [mask.bits(i, 1).select(x, 0 if to.zeroing else y) for i, (x, y) in pairs]
    v.put(join_lanes(lanes, bits))


def _compare(
    v: Vectors, bits: int, test: Callable[[Node, Node, int], Node], opposite: bool
) -> None:
    x, y = (split_lanes(each, bits) for each in v.sources())
    found = [test(u, w, bits) for u, w in zip(x, y, strict=True)]
    _put_bits(v, [1 - each for each in found] if opposite else found)


def _signs(v: Vectors, bits: int) -> None:
    _put_bits(v, [lane >> bits - 1 for lane in split_lanes(v.source(), bits)])


def _spread(v: Vectors, bits: int) -> None:
    (mask,) = v.source()
    v.put(join_lanes([spread(mask.bits(i, 1), bits) for i in range(v.words * 64 // bits)], bits))


def _blend(v: Vectors, bits: int) -> None:
    old, new = v.sources()
    _put_chosen(v, new, old, bits)


def _table() -> dict[str, Callable[[Vectors], None]]:
    # A test, then the names for it and for its opposite.
    tests: dict[Callable[[Node, Node, int], Node], tuple[str, str]] = {
        lambda x, y, bits: (x - y).low(bits).is_zero(): ("cmpeq cmpequ", "cmpneq cmpnequ"),
        lambda x, y, _: (x & y).is_zero(): ("testnm", "testm"),
        less: ("cmpltu", "cmpnltu"),
        less_signed: ("cmplt", "cmpnlt"),
        lambda x, y, bits: less(y, x, bits): ("cmpnleu", "cmpleu"),
        lambda x, y, bits: less_signed(y, x, bits): ("cmpgt cmpnle", "cmple"),
    }
    table: dict[str, Callable[[Vectors], None]] = {}
    for x, bits in _BITS.items():
        table[f"pmov{x}2m"] = partial(_signs, bits=bits)
        table[f"pmovm2{x}"] = partial(_spread, bits=bits)
        table[f"pblendm{x}"] = partial(_blend, bits=bits)
        for test, both in tests.items():
            for opposite, names in zip((False, True), both, strict=True):
                model = partial(_compare, bits=bits, test=test, opposite=opposite)
                table |= {f"p{name}{x}": model for name in names.split()}
    return table


INSTRUCTIONS = _table()


def run_vector(cpu: Scalars, mnemonic: str, operands: Sequence[Operand]) -> None:
    """Any instruction on vectors, with a mask or without."""
    v = Vectors(cpu, mnemonic, operands)
    uses_masks = any(map(_is_mask, operands)) or v.name.startswith("pblendm")
    if not (model := (INSTRUCTIONS if uses_masks else x86_vectors.INSTRUCTIONS).get(v.name)):
        raise Unmodelled
    to = operands[0] if operands else None
    if uses_masks or not (isinstance(to, Vector) and to.mask):
        return model(v)
    if v.name not in MASKED:
        raise Unmodelled
    old = v.get(to)
    model(v)
    _put_chosen(v, v.get(to), old, MASKED[v.name])
