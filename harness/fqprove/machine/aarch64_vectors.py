"""AArch64: the integer instructions on vectors. A register is two 64-bit words."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from fqprove.graph import Graph, Node
from fqprove.machine.aarch64_operands import Immediate, Modifier, Operand, Register, Vector
from fqprove.machine.processor import ONES, Unmodelled, join_lanes, less, split_lanes, spread


class Scalars(Protocol):
    graph: Graph
    registers: dict[str, Node]

    def register(self, name: str) -> Node: ...
    def get(self, operand: Operand) -> Node: ...
    def set(self, operand: Operand, value: Node) -> Node: ...


def _whole(cpu: Scalars, vector: Vector) -> list[Node]:
    return [cpu.register(f"v{vector.number}.{i}") for i in (0, 1)]


def read(cpu: Scalars, vector: Vector) -> list[Node]:
    """Its bits, in one or two words."""
    words, bits = _whole(cpu, vector), vector.bits * vector.count
    word, at = divmod((vector.index or 0) * bits, 64)
    return words if bits == 128 else [words[word].bits(at, bits)]


def write(cpu: Scalars, vector: Vector, words: Sequence[Node]) -> None:
    """One lane leaves the others as they are. Anything else clears the rest of the register."""
    if vector.index is not None:
        lanes = split_lanes(_whole(cpu, vector), vector.bits)
        lanes[vector.index] = words[0].low(vector.bits)
        words = join_lanes(lanes, vector.bits)
    elif vector.bits * vector.count < 128:
        words = [words[0].low(vector.bits * vector.count), cpu.graph.const(0)]
    cpu.registers |= {f"v{vector.number}.{i}": word for i, word in enumerate(words)}


class Vectors:
    """One instruction."""

    def __init__(self, cpu: Scalars, mnemonic: str, operands: Sequence[Operand]) -> None:
        self.cpu, self.mnemonic, (self.first, *self.sources) = cpu, mnemonic, operands

    def run(self) -> None:
        if self.mnemonic not in INSTRUCTIONS:
            raise Unmodelled
        INSTRUCTIONS[self.mnemonic](self)

    @property
    def to(self) -> Vector:
        if not isinstance(self.first, Vector):
            raise Unmodelled
        return self.first

    @property
    def number(self) -> int:
        if not isinstance(last := self.sources[-1], Immediate):
            raise Unmodelled
        return last.value

    def words(self, operand: Operand) -> list[Node]:
        return read(self.cpu, operand) if isinstance(operand, Vector) else [self.cpu.get(operand)]

    def lanes(self, operand: Operand) -> list[Node]:
        """One lane, or an immediate, stands for as many as the result has."""
        if isinstance(operand, Immediate):
            return [self.cpu.graph.const(operand.value % (1 << self.to.bits))] * self.to.count
        if isinstance(operand, Vector) and operand.index is None:
            return split_lanes(self.words(operand), operand.bits)[: operand.count]
        return self.words(operand) * self.to.count

    def put(self, lanes: Sequence[Node]) -> None:
        bits, zero = self.to.bits, self.cpu.graph.const(0)
        if len(lanes) != self.to.count:
            raise Unmodelled
        padded = [each.low(bits) for each in lanes] + [zero] * (128 // bits - len(lanes))
        write(self.cpu, self.to, join_lanes(padded, bits))

    def move(self) -> None:
        words = self.words(self.sources[0])
        if isinstance(self.first, Register):
            self.cpu.set(self.first, words[0])
        else:
            write(self.cpu, self.to, words)

    def fill(self, inverted: bool = False) -> None:
        source, *rest = self.sources
        shift = sum(each.amount for each in rest if isinstance(each, Modifier))
        ones = (1 << self.to.bits) - 1
        self.put([(x << shift).low(self.to.bits) ^ ones * inverted for x in self.lanes(source)])

    def bitwise(self, op: Callable[[Node, Node, Node], Node]) -> None:
        """Of the destination and the two sources. With one source, that stands for both."""
        x, y = self.words(self.sources[0]), self.words(self.sources[-1])
        write(self.cpu, self.to, list(map(op, self.words(self.to), x, y)))

    def lanewise(self, op: Callable[[Node, Node, Node, int], Node]) -> None:
        """Of the destination, the two sources and the lanes' size. `2` takes the upper lanes."""
        count, upper = self.to.count, self.mnemonic.endswith("2")
        x, y = (self.lanes(each) for each in (self.sources[0], self.sources[-1]))
        x, y = (each[-count:] if upper else each[:count] for each in (x, y))
        self.put(
            [op(*three, self.to.bits) for three in zip(self.lanes(self.to), x, y, strict=True)]
        )

    def shift(self, op: Callable[[Node, Node, int, int], Node]) -> None:
        self.lanewise(lambda old, x, _, bits: op(old, x, self.number, bits))

    def narrow(self, shifts: bool) -> None:
        lanes = [x >> self.number if shifts else x for x in self.lanes(self.sources[0])]
        self.put(self.lanes(self.to)[: self.to.count - len(lanes)] + lanes)

    def window(self) -> None:
        row = [*self.words(self.sources[0]), *self.words(self.sources[1])]
        whole, rest = divmod(8 * self.number, 64)
        pairs = list(zip(row[whole:], row[whole + 1 :], strict=False))[: len(row) // 2]
        write(self.cpu, self.to, [(x >> rest).join(y.low(rest), 64 - rest) for x, y in pairs])

    def permute(self, kind: str, second: int) -> None:
        x, y = map(self.lanes, self.sources)
        if kind == "uzp":
            self.put((x + y)[second::2])
            return
        half = len(x) // 2
        part = (
            slice(second, None, 2) if kind == "trn" else slice(second * half, (second + 1) * half)
        )
        self.put([lane for pair in zip(x[part], y[part], strict=True) for lane in pair])

    def reverse(self) -> None:
        x, count = self.lanes(self.sources[0]), 64 // self.to.bits
        self.put([x[i ^ count - 1] for i in range(len(x))])

    def add_pairs(self) -> None:
        x = self.lanes(self.sources[0])
        self.put(list(map(operator.add, x[::2], x[1::2])))

    def carryless(self) -> None:
        if self.to.bits != 128:
            raise Unmodelled
        x, y = (self.words(each)[-1] for each in self.sources)
        product = x.clmul(y)
        write(self.cpu, self.to, [product.low(64), product >> 64])


def _table() -> dict[str, Callable[[Vectors], None]]:
    v = Vectors
    table: dict[str, Callable[[Vectors], None]] = {
        "mov": v.move, "fmov": v.move, "umov": v.move,
        "dup": v.fill, "movi": v.fill, "mvni": partial(v.fill, inverted=True),
        "ext": v.window, "rev64": v.reverse, "uaddlp": v.add_pairs,
        "pmull": v.carryless, "pmull2": v.carryless,
    }  # fmt: skip
    bitwise: dict[str, Callable[[Node, Node, Node], Node]] = {
        "and": lambda _, x, y: x & y,
        "orr": lambda _, x, y: x | y,
        "eor": lambda _, x, y: x ^ y,
        "bic": lambda _, x, y: x & (y ^ ONES),
        "mvn": lambda _, x, y: x ^ ONES,
        "bsl": lambda old, x, y: y ^ (x ^ y) & old,
        "bit": lambda old, x, y: old ^ (old ^ x) & y,
        "bif": lambda old, x, y: x ^ (old ^ x) & y,
    }
    lanewise: dict[str, Callable[[Node, Node, Node, int], Node]] = {
        "add uaddl uaddl2 uaddw uaddw2": lambda _, x, y, bits: x + y,
        "sub": lambda _, x, y, bits: x - y,
        "neg": lambda _, x, y, bits: 0 - x,
        "mul umull umull2": lambda _, x, y, bits: x * y,
        "mla umlal umlal2": lambda old, x, y, bits: old + x * y,
        "mls umlsl umlsl2": lambda old, x, y, bits: old - x * y,
        "umin": lambda _, x, y, bits: less(x, y, bits).select(x, y),
        "cmhi": lambda _, x, y, bits: spread(less(y, x, bits), bits),
        "cmeq": lambda _, x, y, bits: spread((x - y).low(bits).is_zero(), bits),
    }
    shifts: dict[str, Callable[[Node, Node, int, int], Node]] = {
        "shl ushll ushll2 shll shll2": lambda _, x, n, bits: x << n,
        "ushr": lambda _, x, n, bits: x >> n,
        "sshr": lambda _, x, n, bits: x.signed_shift(n, bits),
        "usra": lambda old, x, n, bits: old + (x >> n),
        "sli": lambda old, x, n, bits: old.low(n).join(x.low(bits - n), n),
        "sri": lambda old, x, n, bits: (x >> n).join(old >> bits - n, bits - n),
    }
    table |= {name: partial(v.bitwise, op=op) for name, op in bitwise.items()}
    table |= {
        x: partial(v.lanewise, op=op) for names, op in lanewise.items() for x in names.split()
    }
    table |= {x: partial(v.shift, op=op) for names, op in shifts.items() for x in names.split()}
    table |= {x: partial(v.narrow, shifts=x[0] == "s") for x in ("xtn", "xtn2", "shrn", "shrn2")}
    for kind in ("zip", "uzp", "trn"):
        table |= {f"{kind}{i + 1}": partial(v.permute, kind=kind, second=i) for i in (0, 1)}
    return table


INSTRUCTIONS = _table()
