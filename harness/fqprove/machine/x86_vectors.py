"""x86-64: the integer instructions on vectors. A vector is a list of 64-bit words."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from fqprove.graph import Graph, Node
from fqprove.machine import ternary
from fqprove.machine.memory import Memory
from fqprove.machine.processor import (
    ONES,
    Unmodelled,
    amount,
    join_lanes,
    less,
    less_signed,
    split_lanes,
    spread,
)
from fqprove.machine.x86_operands import Address, Immediate, Operand, Vector
from fqprove.stopping import Stuck

_BITS = {"b": 8, "w": 16, "d": 32, "q": 64}
_UNALIGNED = ("movdqu", "movups", "movupd", "movdqu8", "movdqu16", "movdqu32", "movdqu64")
_ALIGNED = ("movdqa", "movaps", "movapd", "movdqa32", "movdqa64")


class Scalars(Protocol):
    graph: Graph
    memory: Memory
    registers: dict[str, Node]

    def register(self, name: str) -> Node: ...
    def address(self, operand: Address) -> Node: ...
    def offset(self, address: Node, step: int) -> Node: ...
    def get(self, operand: Operand, bits: int = 0) -> Node: ...
    def set(self, operand: Operand, value: Node) -> Node: ...
    def load(self, address: Node, size: int) -> Node: ...
    def store(self, address: Node, size: int, value: Node) -> None: ...


def _halves(items: Sequence[Node], count: int) -> list[list[Node]]:
    """Most shuffles act on each 128 bits apart, which hold `count` items."""
    return [list(items[at : at + count]) for at in range(0, len(items), count)]


class Vectors:
    """One instruction."""

    def __init__(self, cpu: Scalars, mnemonic: str, operands: Sequence[Operand]) -> None:
        self.cpu, self.zero = cpu, cpu.graph.const(0)
        self.vex, self.name = mnemonic.startswith("v"), mnemonic.removeprefix("v")
        self.operands = [each for each in operands if not isinstance(each, Immediate)]
        self.number = next((x.value % 256 for x in operands if isinstance(x, Immediate)), None)

    @property
    def immediate(self) -> int:
        if self.number is None:
            raise Unmodelled
        return self.number

    @property
    def words(self) -> int:
        return self.operands[0].bits // 64

    def _addresses(self, operand: Address) -> list[Node]:
        address, size = self.cpu.address(operand), operand.bits // 8
        strict = self.name.startswith(_ALIGNED) or not (self.vex or self.name in _UNALIGNED)
        if strict and size >= 16 and self.cpu.memory.misalignment(address, size):
            raise Stuck(f"the address is not a multiple of {size}")
        return [self.cpu.offset(address, at) for at in range(0, size, 8)]

    def get(self, operand: Operand) -> list[Node]:
        if isinstance(operand, Vector):
            return [self.cpu.register(f"v{operand.number}.{i}") for i in range(operand.bits // 64)]
        if isinstance(operand, Address) and operand.bits > 64:
            return [self.cpu.load(each, 8) for each in self._addresses(operand)]
        copies = operand.copies if isinstance(operand, Address) else 1
        lanes = [self.cpu.get(operand)] * copies
        return join_lanes(lanes, operand.bits) if copies > 1 else lanes

    def sources(self) -> tuple[list[Node], list[Node]]:
        """Without a third operand, the destination is the first."""
        first, second = self.operands[-2:]
        return self.get(first), self.get(second)

    def source(self) -> list[Node]:
        return self.get(self.operands[-1])

    def put(self, words: Sequence[Node]) -> None:
        """As many as the destination holds, with zeros for those that are missing."""
        to = self.operands[0]
        if to.bits <= 64:
            self.cpu.set(to, words[0])
            return
        words = [*words, *[self.zero] * self.words][: self.words]
        if isinstance(to, Address):
            for address, word in zip(self._addresses(to), words, strict=True):
                self.cpu.store(address, 8, word)
        elif isinstance(to, Vector):
            for i, word in enumerate(words + [self.zero] * (8 - len(words)) * self.vex):
                self.cpu.registers[f"v{to.number}.{i}"] = word

    def zero_upper(self) -> None:
        self.cpu.registers.update({f"v{n}.{i}": self.zero for n in range(16) for i in range(2, 8)})

    def move(self) -> None:
        self.put(self.source())

    def move_low(self, bits: int) -> None:
        self.put([self.source()[0].low(bits)])

    def lanewise(self, bits: int, op: Callable[[Node, Node], Node]) -> None:
        x, y = (split_lanes(each, bits) for each in self.sources())
        self.put(join_lanes([op(u, v).low(bits) for u, v in zip(x, y, strict=True)], bits))

    def shift(self, bits: int, op: str, each: bool = False) -> None:
        if self.number is not None:
            x = split_lanes(self.source(), bits)
            counts = [self.number] * len(x)
        else:
            x, y = (split_lanes(each, bits) for each in self.sources())
            counts = list(map(amount, y)) if each else [amount(self.source()[0])] * len(x)
        shifted = [
            lane << n if op == "ll" else lane >> n if op == "rl" else lane.signed_shift(n, bits)
            for lane, n in zip(x, (min(n, bits) for n in counts), strict=True)
        ]
        self.put(join_lanes([lane.low(bits) for lane in shifted], bits))

    def _windows(self, low: list[Node], high: list[Node], start: int) -> None:
        """In each half, 16 bytes of `low` and `high` together, from the byte `start`."""
        whole, rest = divmod(8 * start, 64)
        words = []
        for x, y in zip(_halves(low, 2), _halves(high, 2), strict=True):
            row = [*x, *y, *[self.zero] * 32][whole:]
            words += [(row[i] >> rest).join(row[i + 1].low(rest), 64 - rest) for i in (0, 1)]
        self.put(words)

    def shift_bytes(self, left: bool) -> None:
        x, n = self.source(), min(self.immediate, 16)
        zeros = [self.zero] * len(x)
        self._windows(*((zeros, x, 16 - n) if left else (x, zeros, n)))

    def align(self) -> None:
        high, low = self.sources()
        self._windows(low, high, self.immediate)

    def unpack(self, bits: int, upper: bool) -> None:
        count = 128 // bits
        x, y = (_halves(split_lanes(each, bits), count) for each in self.sources())
        part = range(count // 2, count) if upper else range(count // 2)
        pairs = zip(x, y, strict=True)
        self.put(join_lanes([lane for u, v in pairs for i in part for lane in (u[i], v[i])], bits))

    def shuffle_dwords(self, pattern: int | None = None, two: bool = False) -> None:
        pattern = self.immediate if pattern is None else pattern
        both = self.sources() if two else (self.source(), self.source())
        x, y = (_halves(split_lanes(each, 32), 4) for each in both)
        pairs = zip(x, y, strict=True)
        lanes = [pair[i // 2][pattern >> 2 * i & 3] for pair in pairs for i in range(4)]
        self.put(join_lanes(lanes, 32))

    def shuffle_words(self, two: bool = True) -> None:
        both = self.sources() if two else (self.source(), self.source())
        self.put([both[i % 2][i - i % 2 + (self.immediate >> i & 1)] for i in range(self.words)])

    def shuffle_bytes(self) -> None:
        x, order = (split_lanes(each, 8) for each in self.sources())
        picks = enumerate(map(amount, order))
        self.put(
            join_lanes([self.zero if n > 127 else x[i - i % 16 + n % 16] for i, n in picks], 8)
        )

    def permute_words(self) -> None:
        if self.number is None:
            return self.permute(64)
        x = self.source()
        self.put([x[i - i % 4 + (self.immediate >> 2 * (i % 4) & 3)] for i in range(len(x))])

    def permute(self, bits: int) -> None:
        order, x = (split_lanes(each, bits) for each in self.sources())
        self.put(join_lanes([x[amount(n) % len(x)] for n in order], bits))

    def align_lanes(self, bits: int) -> None:
        high, low = (split_lanes(each, bits) for each in self.sources())
        self.put(join_lanes((low + high)[self.immediate % len(low) :][: len(low)], bits))

    def shuffle_quarters(self) -> None:
        """The lower half of the result is from the first source, in pieces of 128 bits."""
        x, y = (_halves(each, 2) for each in self.sources())
        count = len(x)
        picks = (self.immediate >> i * (count // 2) & count - 1 for i in range(count))
        self.put([word for i, n in enumerate(picks) for word in (y if 2 * i >= count else x)[n]])

    def shift_double(self, left: bool) -> None:
        n = self.immediate % 64
        low, high = reversed(self.sources()) if left else self.sources()
        cut = 64 - n if left else n
        self.put([(x >> cut).join(y.low(cut), 64 - cut) for x, y in zip(low, high, strict=True)])

    def narrow(self) -> None:
        self.put(join_lanes([word.low(32) for word in self.source()], 32))

    def permute_halves(self) -> None:
        x, y = self.sources()
        picks = (self.immediate % 16, self.immediate // 16)
        halves = _halves(x + y, 2)
        self.put([self.zero if n & 8 else halves[n & 3][i] for n in picks for i in (0, 1)])

    def blend(self, bits: int) -> None:
        x, y = (split_lanes(each, bits) for each in self.sources())
        picked = [(y if self.immediate >> i % 8 & 1 else x)[i] for i in range(len(x))]
        self.put(join_lanes(picked, bits))

    def blend_by_signs(self, bits: int) -> None:
        x, y, signs = (split_lanes(self.get(each), bits) for each in self.operands[-3:])
        lanes = zip(x, y, signs, strict=True)
        self.put(join_lanes([(sign >> bits - 1).select(v, u) for u, v, sign in lanes], bits))

    def broadcast(self, bits: int) -> None:
        x = self.source()
        self.put(x * 4 if bits == 128 else join_lanes([x[0].low(bits)] * (512 // bits), bits))

    def duplicate(self) -> None:
        x = self.source()
        self.put([x[i - i % 2] for i in range(self.words)])

    def widen(self) -> None:
        self.put(split_lanes(self.source(), 32))

    def insert(self, bits: int) -> None:
        x, y = self.sources()
        lanes = split_lanes(x, min(bits, 64))
        new = y if bits >= 128 else [y[0].low(bits)]
        at = self.immediate * len(new) % len(lanes)
        self.put(join_lanes([*lanes[:at], *new, *lanes[at + len(new) :]], min(bits, 64)))

    def extract(self, bits: int) -> None:
        lanes = split_lanes(self.source(), min(bits, 64))
        self.put(lanes[self.immediate * max(1, bits // 64) % len(lanes) :])

    def move_half(self, upper: bool) -> None:
        """To or from memory."""
        if isinstance(self.operands[0], Address):
            self.put(self.source()[upper:])
        else:
            x, y = self.sources()
            self.put([x[0], y[0]] if upper else [y[0], x[1]])

    def move_high_to_low(self) -> None:
        x, y = self.sources()
        self.put([y[1], x[1]])

    def three_way(self, op: Callable[[list[Node]], Node] | None = None) -> None:
        """Word by word, of the destination and both sources."""
        op = op or ternary.formula(self.immediate)
        self.put([op(list(each)) for each in zip(*map(self.get, self.operands), strict=True)])

    def permute_two(self, bits: int, order: int) -> None:
        """The operand `order` picks from the other two."""
        x = [split_lanes(self.get(each), bits) for each in self.operands]
        both = x[1 - order] + x[2]
        self.put(join_lanes([both[amount(n) % len(both)] for n in x[order]], bits))

    def carryless(self) -> None:
        x, y = (_halves(each, 2) for each in self.sources())
        n = self.immediate
        products = [u[n & 1].clmul(v[n >> 4 & 1]) for u, v in zip(x, y, strict=True)]
        self.put([word for each in products for word in (each.low(64), each >> 64)])


def _table() -> dict[str, Callable[[Vectors], None]]:
    v = Vectors
    table: dict[str, Callable[[Vectors], None]] = {
        "zeroupper": v.zero_upper, "pclmulqdq": v.carryless,
        "movq": partial(v.move_low, bits=64), "movd": partial(v.move_low, bits=32),
        "pslldq": partial(v.shift_bytes, left=True), "psrldq": partial(v.shift_bytes, left=False),
        "palignr": v.align, "pshufb": v.shuffle_bytes,
        "pshufd": v.shuffle_dwords, "permilps": v.shuffle_dwords,
        "shufps": partial(v.shuffle_dwords, two=True),
        "movshdup": partial(v.shuffle_dwords, pattern=0xF5),
        "movsldup": partial(v.shuffle_dwords, pattern=0xA0),
        "shufpd": v.shuffle_words, "permilpd": partial(v.shuffle_words, two=False),
        "permq": v.permute_words, "permpd": v.permute_words,
        "shufi64x2": v.shuffle_quarters, "shufi32x4": v.shuffle_quarters, "pmovqd": v.narrow,
        "pshldq": partial(v.shift_double, left=True), "pshrdq": partial(v.shift_double, left=False),
        "perm2i128": v.permute_halves, "perm2f128": v.permute_halves,
        "movddup": v.duplicate, "pmovzxdq": v.widen, "movhlps": v.move_high_to_low,
        "movhps": partial(v.move_half, upper=True), "movlps": partial(v.move_half, upper=False),
    }  # fmt: skip
    table |= dict.fromkeys((*_ALIGNED, *_UNALIGNED), v.move)
    sized: dict[Callable[..., None], dict[str, int]] = {
        v.blend: {"pblendw": 16, "pblendd": 32, "blendps": 32, "blendpd": 64},
        v.permute: {"permd": 32, "permps": 32},
        v.align_lanes: {"alignd": 32, "alignq": 64},
        v.blend_by_signs: {"blendvps": 32, "blendvpd": 64},
        v.broadcast: {
            "pbroadcastb": 8,
            "pbroadcastw": 16,
            "broadcasti128": 128,
            "pbroadcastd": 32,
            "broadcastss": 32,
            "pbroadcastq": 64,
            "broadcastsd": 64,
        },
        v.insert: {"pinsrd": 32, "pinsrq": 64, "inserti128": 128, "insertf128": 128},
        v.extract: {"pextrd": 32, "pextrq": 64, "extracti128": 128, "extractf128": 128},
    }
    table |= {name: partial(f, bits=n) for f, names in sized.items() for name, n in names.items()}
    bitwise: dict[str, Callable[[Node, Node], Node]] = {
        "and": operator.and_, "or": operator.or_, "xor": operator.xor,
        "andn": lambda x, y: (x ^ ONES) & y,
    }  # fmt: skip
    for name, op in bitwise.items():
        for spelling in (f"p{name}", f"p{name}d", f"p{name}q", f"{name}ps", f"{name}pd"):
            table[spelling] = partial(v.lanewise, bits=64, op=op)
    for letter in "dq":
        bits = _BITS[letter]
        for name, op in _arithmetic(bits).items():
            table[f"p{name}{letter}"] = partial(v.lanewise, bits=bits, op=op)
        for kind in ("ll", "rl", "ra"):
            table[f"ps{kind}{letter}"] = partial(v.shift, bits=bits, op=kind)
            table[f"ps{kind}v{letter}"] = partial(v.shift, bits=bits, op=kind, each=True)
    table["pmuludq"] = partial(v.lanewise, bits=64, op=lambda x, y: x.low(32) * y.low(32))
    table["pmuldq"] = partial(
        v.lanewise, bits=64, op=lambda x, y: x.low(32).signed(32) * y.low(32).signed(32)
    )
    table["pternlogd"] = table["pternlogq"] = v.three_way
    for name, start in (("pmadd52luq", 0), ("pmadd52huq", 52)):
        table[name] = partial(v.three_way, op=partial(_multiply_add, start))
    for name, bits in (("d", 32), ("ps", 32), ("q", 64), ("pd", 64)):
        table[f"permi2{name}"] = partial(v.permute_two, bits=bits, order=0)
        table[f"permt2{name}"] = partial(v.permute_two, bits=bits, order=1)
    for shape, bits in (("32x4", 128), ("64x2", 128), ("64x4", 256)):
        table[f"inserti{shape}"] = partial(v.insert, bits=bits)
        table[f"extracti{shape}"] = partial(v.extract, bits=bits)
    for side in "lh":
        for name, bits in (("punpck%sdq", 32), ("punpck%sqdq", 64), ("unpck%spd", 64)):
            table[name % side] = partial(v.unpack, bits=bits, upper=side == "h")
        table[f"unpck{side}ps"] = table[f"punpck{side}dq"]
    table["movlhps"] = table["punpcklqdq"]
    return table


def _multiply_add(start: int, words: list[Node]) -> Node:
    total, x, y = words
    return (total + (x.low(52) * y.low(52)).bits(start, 52)).low(64)


def _arithmetic(bits: int) -> dict[str, Callable[[Node, Node], Node]]:
    return {
        "add": operator.add,
        "sub": operator.sub,
        "mull": operator.mul,
        "minu": lambda x, y: less(x, y, bits).select(x, y),
        "maxu": lambda x, y: less(x, y, bits).select(y, x),
        "cmpeq": lambda x, y: spread((x - y).low(bits).is_zero(), bits),
        "cmpgt": lambda x, y: spread(less_signed(y, x, bits), bits),
    }


INSTRUCTIONS = _table()
