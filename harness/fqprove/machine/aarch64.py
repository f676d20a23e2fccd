"""AArch64: the instructions on general registers, and loads and stores."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache, partial

from fqprove.graph import Node
from fqprove.machine import aarch64_vectors
from fqprove.machine.aarch64_operands import (
    Address,
    Immediate,
    Modifier,
    Operand,
    Register,
    Vector,
    parse,
)
from fqprove.machine.memory import Memory
from fqprove.machine.processor import Jump, Processor, Unmodelled, amount, overflow
from fqprove.stopping import Stuck

_NEGATIONS = {"ne": "eq", "lo": "hs", "pl": "mi", "vc": "vs", "hi": "ls", "ge": "lt", "gt": "le"}
CONDITIONS = (*_NEGATIONS, *_NEGATIONS.values())
_LINK = Register("x30", 64)
_EXTENSIONS = {"b": 8, "h": 16, "w": 32, "x": 64}
# Branch targets, and the signing of return addresses, which a function undoes before it returns.
_HINTS = ("nop", "bti", "paciasp", "autiasp")


def _number(operand: Operand) -> int:
    if not isinstance(operand, Immediate):
        raise Unmodelled
    return operand.value


def _zero(like: Register) -> Register:
    return Register("xzr", like.bits)


def _shifted(x: Node, kind: str, n: int, bits: int) -> Node:
    if kind == "ror":
        return (x >> n).join(x.low(n), bits - n)
    if "xt" in kind:
        size = min(bits, _EXTENSIONS[kind[-1]])
        x = x.low(size).signed(size) if kind[0] == "s" else x.low(size)
    return (x >> n if kind == "lsr" else x.signed_shift(n, bits) if kind == "asr" else x << n).low(
        bits
    )


class AArch64(Processor):
    arguments = ("x0", "x1", "x2", "x3", "x4", "x5")
    saved = (*(f"x{i}" for i in range(19, 30)), *(f"v{i}.0" for i in range(8, 16)))
    stack_pointer, red_zone, return_bytes = "sp", 0, 0

    def __init__(self, memory: Memory, thread: int = 0) -> None:
        super().__init__(memory, thread)
        self.registers["x30"] = self.caller

    def step(self, mnemonic: str, operands: str) -> Jump | None:
        if mnemonic in _HINTS:
            return None
        parsed = parse(operands)
        vectors = any(isinstance(each, Vector) for each in parsed)
        if vectors and mnemonic[:2] not in ("ld", "st"):
            aarch64_vectors.Vectors(self, mnemonic, parsed).run()
            return None
        if mnemonic not in INSTRUCTIONS or not _takes(mnemonic, len(parsed)):
            raise Unmodelled
        return INSTRUCTIONS[mnemonic](self, *parsed)

    def get(self, operand: Operand) -> Node:
        if not isinstance(operand, Register):
            raise Unmodelled
        return (
            self.graph.const(0)
            if operand.name == "xzr"
            else self.register(operand.name).low(operand.bits)
        )

    def second(self, operands: Sequence[Operand], bits: int) -> Node:
        """A register or an immediate, with its shift or extension."""
        first, *rest = operands
        x = (
            self.graph.const(first.value % (1 << bits))
            if isinstance(first, Immediate)
            else self.get(first)
        )
        for each in rest:
            if not isinstance(each, Modifier):
                raise Unmodelled
            x = _shifted(x, each.kind, each.amount, bits)
        return x

    def set(self, operand: Operand, value: Node) -> Node:
        if not isinstance(operand, Register):
            raise Unmodelled
        value = self.registers[operand.name] = value.low(operand.bits)
        if operand.name == "sp":
            self.follow_stack()
        return value

    def condition(self, code: Operand) -> Node:
        if code not in CONDITIONS:
            raise Unmodelled
        assert isinstance(code, str)
        if code in _NEGATIONS:
            return 1 - self.condition(_NEGATIONS[code])
        if code in ("ls", "le"):
            return self.condition("lo" if code == "ls" else "lt") | self.flag("Z")
        if code == "lt":
            return self.flag("N") ^ self.flag("V")
        return self.flag({"eq": "Z", "hs": "C", "mi": "N", "vs": "V"}[code])

    def _flag_result(self, result: Node, bits: int, **others: Callable[[], Node]) -> None:
        self.flags = {"Z": result.is_zero, "N": lambda: result >> bits - 1, **others}

    def move(self, to: Register, *source: Operand, inverted: bool = False) -> None:
        x = self.second(source, to.bits)
        self.set(to, x ^ (1 << to.bits) - 1 if inverted else x)

    def move_keeping(self, to: Register, part: Operand, shift: Modifier | None = None) -> None:
        self._insert(to, self.graph.const(_number(part)), shift.amount if shift else 0, 16)

    def add(
        self, to: Register, first: Operand, *second: Operand, sign: int, carry: bool, flags: bool
    ) -> None:
        """After a subtraction, the carry flag is clear if there was a borrow."""
        bits = to.bits
        x, y, c = self.get(first), self.second(second, bits), self.graph.const(0)
        if carry:
            c = self.flag("C") if sign > 0 else 1 - self.flag("C")
        total = x + y + c if sign > 0 else x - y - c
        result = self.set(to, total)
        if flags:
            self._flag_result(
                result,
                bits,
                C=lambda: (total >> bits) + int(sign < 0),
                V=lambda: overflow(x.signed(bits) + (y.signed(bits) + c) * sign, bits),
            )

    def compare_if(
        self, first: Register, second: Operand, other: Operand, code: Operand, *, sign: int
    ) -> None:
        condition, bits = self.condition(code), _number(other)
        self.add(_zero(first), first, second, sign=sign, carry=False, flags=True)
        self.flags = {
            name: partial(
                lambda flag, bit: condition.select(flag(), bit), self.flags[name], bits >> i & 1
            )
            for i, name in enumerate("VCZN")
        }

    def logic(
        self, to: Register, first: Operand, *second: Operand, op: str, inverted: bool, flags: bool
    ) -> None:
        x, y = self.get(first), self.second(second, to.bits)
        y = y ^ (1 << to.bits) - 1 if inverted else y
        result = self.set(
            to, x | y if op == "or" else x ^ y if op == "xor" else self.memory.masked(x, y)
        )
        if flags:
            zero = partial(self.graph.const, 0)
            self._flag_result(result, to.bits, C=zero, V=zero)

    def shift(self, to: Register, source: Operand, count: Operand, *, kind: str) -> None:
        n = amount(self.second([count], 64).low(6)) % to.bits
        self.set(to, _shifted(self.get(source), kind, n, to.bits))

    def extend(self, to: Register, source: Operand, *, kind: str) -> None:
        self.set(to, _shifted(self.get(source), kind, 0, to.bits))

    def extract(self, to: Register, high: Operand, low: Operand, start: Operand) -> None:
        n = _number(start)
        self.set(to, (self.get(low) >> n) + (self.get(high) << to.bits - n))

    def _insert(self, to: Register, part: Node, start: int, width: int) -> None:
        old = self.get(to)
        self.set(to, old.low(start).join(part.join(old >> start + width, width), start))

    def field(
        self, to: Register, source: Operand, start: Operand, width: Operand, *, op: str
    ) -> None:
        x, at, n = self.get(source), _number(start), _number(width)
        part = x.low(n) if op in ("ubfiz", "sbfiz", "bfi") else x.bits(at, n)
        if op in ("bfi", "bfxil"):
            self._insert(to, part, at if op == "bfi" else 0, n)
        else:
            self.set(to, (part.signed(n) if op[0] == "s" else part) << at * op.endswith("z"))

    def multiply(
        self,
        to: Register,
        first: Operand,
        second: Operand,
        term: Register | None = None,
        *,
        sign: int,
    ) -> None:
        x, product = self.get(term or _zero(to)), self.get(first) * self.get(second)
        self.set(to, x + product if sign > 0 else x - product)

    def multiply_high(self, to: Register, first: Operand, second: Operand) -> None:
        self.set(to, self.get(first) * self.get(second) >> 64)

    def divide(self, to: Register, first: Operand, second: Operand) -> None:
        x, y = self.get(first), self.get(second)
        self.observe(x, y)
        if not y.known:
            raise Stuck("the divisor is not a constant")
        self.set(to, x.divide(y.n) if y.n else y)

    def choose(self, to: Register, *operands: Operand, other: str) -> None:
        """With fewer than two sources it is an alias, whose condition is the opposite."""
        *sources, code = operands
        condition, ones = self.condition(code), (1 << to.bits) - 1
        x, y = (self.get(each) for each in [*sources, *sources, _zero(to), _zero(to)][:2])
        y = {"same": y, "inc": y + 1, "inv": ones - y, "neg": 0 - y}[other].low(to.bits)
        if not sources:  # One of two constants needs no split into cases.
            self.set(to, condition if other == "inc" else 0 - condition)
        else:
            self.set(to, condition.select(x, y) if len(sources) == 2 else condition.select(y, x))

    def transfer(
        self, *operands: Operand, loading: bool, size: int = 0, signed: bool = False
    ) -> None:
        """Registers, then an address, and then perhaps a step that is added to it afterwards."""
        count = next((i for i, each in enumerate(operands) if isinstance(each, Address)), 1)
        where, after = operands[count], operands[count + 1 :]
        moved: tuple[Operand, Node] | None = None
        if isinstance(where, Address):
            base = self.get(where.parts[0])
            step = self.second(where.parts[1:], 64) if where.parts[1:] else self.graph.const(0)
            address = self.offset(base, step.n) if step.known else (base + step).low(64)
            if after or where.written_back:
                moved = where.parts[0], (base + self.second(after, 64) if after else address)
        else:
            address = self.graph.const(_number(where))
        if moved and not after:
            self.set(*moved)
        places = [
            x for each in operands[:count] for x in (each if isinstance(each, tuple) else [each])
        ]
        loaded, at = [], 0
        for place in places:
            if not isinstance(place, Register | Vector) or (
                moved and moved[0] == Register(getattr(place, "name", ""), 64)
            ):
                raise Unmodelled
            bits = size or place.bits * getattr(place, "count", 1)
            parts = [
                (self.offset(address, at + i), min(8, bits // 8)) for i in range(0, bits // 8, 8)
            ]
            at += bits // 8
            if loading:
                loaded.append([self.load(*each) for each in parts])
                continue
            words = (
                [self.get(place).low(bits)]
                if isinstance(place, Register)
                else aarch64_vectors.read(self, place)
            )
            for (target, length), word in zip(parts, words, strict=True):
                self.store(target, length, word)
        for place, words in zip(places, loaded, strict=False):
            if isinstance(place, Vector):
                aarch64_vectors.write(self, place, words)
            else:
                self.set(place, words[0].signed(size) if signed else words[0])
        if moved and after:
            self.set(*moved)

    def branch(self, target: Operand, *, code: str = "", link: bool = False) -> Jump:
        condition = self.condition(code) if code else self.graph.const(1)
        jump = Jump(condition, self.second([target], 64))
        if link:
            self.registers["x30"] = self.graph.const(self.next)
        return jump

    def branch_on(self, source: Operand, *rest: Operand, zero: bool) -> Jump:
        """On a register, or on one of its bits."""
        x = self.get(source)
        clear = 1 - x.bits(_number(rest[0]), 1) if len(rest) == 2 else x.is_zero()
        return Jump(clear if zero else 1 - clear, self.second(rest[-1:], 64))


def _without_result(model: Callable[..., None]) -> Callable[..., None]:
    return lambda self, first, *rest: model(self, _zero(first), first, *rest)


def _from_zero(model: Callable[..., None]) -> Callable[..., None]:
    return lambda self, to, *rest: model(self, to, _zero(to), *rest)


def _table() -> dict[str, Callable[..., Jump | None]]:
    a = AArch64
    table: dict[str, Callable[..., Jump | None]] = {
        **dict.fromkeys(("mov", "movz", "adr", "adrp"), a.move),
        **dict.fromkeys(("mvn", "movn"), partial(a.move, inverted=True)),
        "movk": a.move_keeping, "extr": a.extract, "umulh": a.multiply_high, "udiv": a.divide,
        "ccmp": partial(a.compare_if, sign=-1), "ccmn": partial(a.compare_if, sign=1),
        "b": a.branch, "br": a.branch,
        "bl": partial(a.branch, link=True), "blr": partial(a.branch, link=True),
        "ret": lambda self, target=_LINK: a.branch(self, target),
    }  # fmt: skip
    for s in ("", "s"):
        sums = {"add": (1, False), "sub": (-1, False), "adc": (1, True), "sbc": (-1, True)}
        add = {
            x: partial(a.add, sign=sign, carry=c, flags=bool(s)) for x, (sign, c) in sums.items()
        }
        table |= {name + s: model for name, model in add.items()}
        table |= {f"neg{s}": _from_zero(add["sub"]), f"ngc{s}": _from_zero(add["sbc"])}
    table |= {"cmp": _without_result(add["sub"]), "cmn": _without_result(add["add"])}
    for op, names in {"and": "and bic ands bics", "or": "orr orn", "xor": "eor eon"}.items():
        for i, name in enumerate(names.split()):
            table[name] = partial(a.logic, op=op, inverted=i % 2 == 1, flags=i > 1)
    table["tst"] = _without_result(partial(a.logic, op="and", inverted=False, flags=True))
    table |= {kind: partial(a.shift, kind=kind) for kind in ("lsl", "lsr", "asr", "ror")}
    table |= {x: partial(a.extend, kind=x) for x in ("uxtb", "uxth", "sxtb", "sxth", "sxtw")}
    table |= {x: partial(a.field, op=x) for x in ("ubfx", "sbfx", "ubfiz", "sbfiz", "bfi", "bfxil")}
    for sign, names in {1: "mul madd umull umaddl", -1: "mneg msub umnegl umsubl"}.items():
        table |= dict.fromkeys(names.split(), partial(a.multiply, sign=sign))
    choices = {
        "same": "csel",
        "inc": "csinc cinc cset",
        "inv": "csinv cinv csetm",
        "neg": "csneg cneg",
    }
    for other, names in choices.items():
        table |= dict.fromkeys(names.split(), partial(a.choose, other=other))
    for start, loading in (("ld", True), ("st", False)):
        table |= dict.fromkeys((f"{start}p", f"{start}1"), partial(a.transfer, loading=loading))
        for suffix, size in {"": 0, "b": 8, "h": 16}.items():
            model = partial(a.transfer, loading=loading, size=size)
            table |= dict.fromkeys((f"{start}r{suffix}", f"{start}ur{suffix}"), model)
    table["ldrsw"] = table["ldursw"] = partial(a.transfer, loading=True, size=32, signed=True)
    table |= {f"b.{code}": partial(a.branch, code=code) for code in CONDITIONS}
    table |= {x: partial(a.branch_on, zero="n" not in x) for x in ("cbz", "cbnz", "tbz", "tbnz")}
    return table


INSTRUCTIONS = _table()


@cache
def _takes(mnemonic: str, count: int) -> bool:
    try:
        inspect.signature(INSTRUCTIONS[mnemonic]).bind(None, *[None] * count)
    except TypeError:
        return False
    return True
