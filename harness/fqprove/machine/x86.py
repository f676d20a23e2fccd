"""x86-64: the instructions on general registers."""

from collections.abc import Callable
from functools import partial

from fqprove.graph import Node
from fqprove.machine.memory import STACK, Memory
from fqprove.machine.processor import Jump, Processor, Unmodelled, amount, overflow
from fqprove.machine.x86_masks import run_vector
from fqprove.machine.x86_operands import Address, Immediate, Operand, Register, Vector, parse
from fqprove.stopping import Stuck

_NEGATIONS = {"ae": "b", "ne": "e", "a": "be", "ns": "s", "no": "o", "ge": "l", "g": "le"}
CONDITIONS = (*_NEGATIONS, *_NEGATIONS.values())
_RSP = Register("rsp", 64)


class X86(Processor):
    arguments = ("rdi", "rsi", "rdx", "rcx", "r8", "r9")
    saved = ("rbx", "rbp", "r12", "r13", "r14", "r15")
    stack_pointer, red_zone, return_bytes = "rsp", 128, 8

    def __init__(self, memory: Memory, thread: int = 0) -> None:
        super().__init__(memory, thread)
        memory.put(STACK, 0, 8, self.caller)

    def step(self, mnemonic: str, operands: str) -> Jump | None:
        mnemonic = mnemonic.removeprefix("notrack ").removeprefix("bnd ")
        if mnemonic in ("nop", "endbr64"):
            return None
        parsed = parse(operands)
        if mnemonic == "vzeroupper" or any(isinstance(each, Vector) for each in parsed):
            run_vector(self, mnemonic, parsed)
            return None
        if mnemonic not in INSTRUCTIONS:
            raise Unmodelled
        return INSTRUCTIONS[mnemonic](self, *parsed)

    def address(self, operand: Address) -> Node:
        parts = []
        for name, scale in operand.terms:
            special = {"rip": self.next, "fs": self.thread}.get(name)
            parts.append(
                self.register(name) * scale if special is None else self.graph.const(special)
            )
        step = operand.displacement + sum(each.n for each in parts if each.known)
        first, *others = [each for each in parts if not each.known] or [self.graph.const(0)]
        return sum(others, first + step).low(64) if others else self.offset(first, step)

    def get(self, operand: Operand, bits: int = 0) -> Node:
        """`bits` is the size of an immediate."""
        if isinstance(operand, Register):
            return self.register(operand.name).bits(operand.start, operand.bits)
        if isinstance(operand, Immediate) and bits:
            return self.graph.const(operand.value % (1 << bits))
        if isinstance(operand, Address) and 0 < operand.bits <= 64:
            return self.load(self.address(operand), operand.bits // 8)
        raise Unmodelled

    def set(self, operand: Operand, value: Node) -> Node:
        """Gives the value as it was cut to fit."""
        value = whole = value.low(operand.bits)
        if isinstance(operand, Address) and 0 < operand.bits <= 64:
            self.store(self.address(operand), operand.bits // 8, value)
            return value
        if not isinstance(operand, Register):
            raise Unmodelled
        if operand.bits < 32:
            old = self.register(operand.name)
            whole = value.join(old >> operand.start + operand.bits, operand.bits)
            whole = old.low(8).join(whole, 8) if operand.start else whole
        self.registers[operand.name] = whole
        if operand.name == "rsp":
            self.follow_stack()
        return value

    def condition(self, code: str) -> Node:
        if code in _NEGATIONS:
            return 1 - self.condition(_NEGATIONS[code])
        if code in ("be", "le"):
            return self.condition(code[0]) | self.flag("ZF")
        if code == "l":
            return self.flag("SF") ^ self.flag("OF")
        return self.flag({"b": "CF", "e": "ZF", "s": "SF", "o": "OF"}[code])

    def set_flags(self, result: Node, bits: int, **others: Callable[[], Node]) -> None:
        """Those that are not given become undefined."""
        self.flags = {"ZF": result.is_zero, "SF": lambda: result >> bits - 1, **others}

    def zero(self) -> Node:
        return self.graph.const(0)

    def move(self, to: Operand, source: Operand) -> None:
        self.set(to, self.get(source, to.bits))

    def on_masks(self, to: Operand, *sources: Operand, bits: int, op: Callable[..., Node]) -> None:
        self.set(to, op((1 << bits) - 1, *(self.get(each, 8).low(bits) for each in sources)))

    def move_signed(self, to: Operand, source: Operand) -> None:
        self.set(to, self.get(source).signed(source.bits))

    def spread_sign(self, *, bits: int) -> None:
        self.set(Register("rdx", bits), self.get(Register("rax", bits)).signed_shift(bits, bits))

    def lea(self, to: Operand, source: Operand) -> None:
        if not isinstance(source, Address) or ("fs", 1) in source.terms:
            raise Unmodelled
        self.set(to, self.address(source))

    def exchange(self, first: Operand, second: Operand) -> None:
        """Capstone names memory first, so its address is taken before the register changes."""
        if not isinstance(second, Register):
            raise Unmodelled
        x, y = self.get(first), self.get(second)
        self.set(first, y)
        self.set(second, x)

    def swap_bytes(self, to: Operand) -> None:
        if to.bits < 32:
            raise Unmodelled
        x = self.get(to)
        value = x.low(8)
        for at in range(8, to.bits, 8):
            value = x.bits(at, 8).join(value, 8)
        self.set(to, value)

    def push(self, source: Operand) -> None:
        self._push(self._target(source))

    def _push(self, value: Node) -> None:
        self.store(self.set(_RSP, self.get(_RSP) - 8), 8, value)

    def _pop(self) -> Node:
        top = self.get(_RSP)
        value = self.caller if top is self.graph.address(STACK) else self.load(top, 8)
        self.set(_RSP, top + 8)
        return value

    def pop(self, to: Operand) -> None:
        if not isinstance(to, Register) or to.bits != 64:
            raise Unmodelled
        self.set(to, self._pop())

    def leave(self) -> None:
        self.set(_RSP, self.register("rbp"))
        self.registers["rbp"] = self._pop()

    def add(self, to: Operand, source: Operand, *, sign: int, carry: bool, keep: bool) -> None:
        bits = to.bits
        x, y = self.get(to), self.get(source, bits)
        c = self.flag("CF") if carry else self.zero()
        total = x + y + c if sign > 0 else x - y - c
        result = self.set(to, total) if keep else total.low(bits)
        self.set_flags(
            result,
            bits,
            CF=lambda: total >> bits if sign > 0 else 0 - (total >> bits),
            OF=lambda: overflow(x.signed(bits) + (y.signed(bits) + c) * sign, bits),
        )

    def add_through(self, to: Operand, source: Operand, *, flag: str) -> None:
        total = self.get(to) + self.get(source) + self.flag(flag)
        self.set(to, total)
        self.flags[flag] = lambda: total >> to.bits

    def count(self, to: Operand, *, sign: int) -> None:
        kept = {name: flag for name, flag in self.flags.items() if name == "CF"}
        self.add(to, Immediate(1), sign=sign, carry=False, keep=True)
        del self.flags["CF"]
        self.flags |= kept

    def negate(self, to: Operand) -> None:
        x, bits = self.get(to), to.bits
        self.set_flags(
            self.set(to, 0 - x),
            bits,
            CF=lambda: 0 - (0 - x >> bits),
            OF=lambda: overflow(0 - x.signed(bits), bits),
        )

    def invert(self, to: Operand) -> None:
        self.set(to, self.get(to) ^ (1 << to.bits) - 1)

    def logic(self, to: Operand, source: Operand, *, op: str) -> None:
        x, y = self.get(to), self.get(source, to.bits)
        result = x | y if op == "or" else x ^ y if op == "xor" else self.memory.masked(x, y)
        if op != "test":
            self.set(to, result)
        self.set_flags(result, to.bits, CF=self.zero, OF=self.zero)

    def and_not(self, to: Operand, first: Operand, second: Operand) -> None:
        result = self.set(to, (self.get(first) ^ (1 << to.bits) - 1) & self.get(second))
        self.set_flags(result, to.bits, CF=self.zero, OF=self.zero)

    def test_bit(self, to: Operand, which: Operand, *, op: str) -> None:
        if isinstance(to, Address) and not isinstance(which, Immediate):
            raise Unmodelled
        x, at = self.get(to), amount(self.get(which, 8)) % to.bits
        if op != "bt":
            rest = (1 << to.bits) - 1 - (1 << at)
            self.set(to, x & rest if op == "btr" else x | 1 << at if op == "bts" else x ^ 1 << at)
        self.flags = {name: flag for name, flag in self.flags.items() if name == "ZF"}
        self.flags["CF"] = lambda: x.bits(at, 1)

    def set_carry(self, *, op: str) -> None:
        value = 1 - self.flag("CF") if op == "cmc" else self.graph.const(int(op == "stc"))
        self.flags["CF"] = lambda: value

    def _count(self, to: Operand, count: Operand) -> int:
        n = amount(self.get(count, 8).low(6 if to.bits == 64 else 5))
        if n >= to.bits:
            raise Unmodelled
        return n

    def _shifted(self, x: Node, n: int, bits: int, op: str) -> Node:
        if op in ("rol", "ror"):
            n = n if op == "ror" else -n % bits
            return (x >> n).join(x.low(n), bits - n)
        return x << n if op == "shl" else x >> n if op == "shr" else x.signed_shift(n, bits)

    def shift(self, to: Operand, count: Operand = Immediate(1), *, op: str) -> None:  # noqa: B008
        x, n, bits = self.get(to), self._count(to, count), to.bits
        result = self.set(to, self._shifted(x, n, bits, op))
        if n and op in ("rol", "ror"):
            self.flags.pop("OF", None)
            self.flags["CF"] = lambda: result.bits(0 if op == "rol" else bits - 1, 1)
        elif n:
            self.set_flags(result, bits, CF=lambda: x.bits(bits - n if op == "shl" else n - 1, 1))

    def shift_quietly(self, to: Operand, source: Operand, count: Operand, *, op: str) -> None:
        self.set(to, self._shifted(self.get(source), self._count(to, count), to.bits, op))

    def shift_double(self, to: Operand, source: Operand, count: Operand, *, left: bool) -> None:
        x, y, n, bits = self.get(to), self.get(source), self._count(to, count), to.bits
        low, high, cut = (y, x, bits - n) if left else (x, y, n)
        result = self.set(to, (low >> cut) + (high << bits - cut) if n else x)
        if n:
            self.set_flags(result, bits, CF=lambda: x.bits(cut if left else n - 1, 1))

    def zero_high(self, to: Operand, source: Operand, index: Operand) -> None:
        n = amount(self.get(index).low(8))
        result, beyond = self.set(to, self.get(source).low(n)), int(n >= to.bits)
        self.set_flags(result, to.bits, CF=lambda: self.graph.const(beyond), OF=self.zero)

    def extract(self, to: Operand, source: Operand, control: Operand) -> None:
        start, length = (amount(self.get(control).bits(at, 8)) for at in (0, 8))
        result = self.set(to, self.get(source).bits(start, length))
        self.flags = {"ZF": result.is_zero, "CF": self.zero, "OF": self.zero}

    def multiply(self, source: Operand, *, signed: bool = False) -> None:
        bits = source.bits
        if bits < 16:
            raise Unmodelled
        x, y = self.get(Register("rax", bits)), self.get(source)
        product = x.signed(bits) * y.signed(bits) if signed else x * y
        self.set(Register("rax", bits), product)
        high = self.set(Register("rdx", bits), product >> bits)
        self.flags = {} if signed else dict.fromkeys(("CF", "OF"), lambda: 1 - high.is_zero())

    def multiply_signed(self, to: Operand, *sources: Operand) -> None:
        if not sources:
            return self.multiply(to, signed=True)
        first, second = (to, *sources)[-2:]
        self.set(to, self.get(first) * self.get(second, to.bits))
        self.flags = {}

    def multiply_quietly(self, high: Operand, low: Operand, source: Operand) -> None:
        product = self.get(Register("rdx", low.bits)) * self.get(source)
        self.set(low, product)
        self.set(high, product >> low.bits)

    def divide(self, source: Operand) -> None:
        bits = source.bits
        low, high, divisor = Register("rax", bits), Register("rdx", bits), self.get(source)
        dividend = self.get(low).join(self.get(high), bits)
        self.observe(dividend, divisor)
        if bits < 16 or not divisor.known or self.get(high).hi >= divisor.n:
            raise Stuck("the divisor is not a constant, or the quotient may overflow")
        self.set(high, dividend - self.set(low, dividend.divide(divisor.n)) * divisor.n)
        self.flags = {}

    def set_if(self, to: Operand, *, code: str) -> None:
        self.set(to, self.condition(code))

    def move_if(self, to: Operand, source: Operand, *, code: str) -> None:
        self.set(to, self.condition(code).select(self.get(source), self.get(to)))

    def _target(self, target: Operand) -> Node:
        if target.bits not in (0, 64):
            raise Unmodelled
        return self.get(target, 64)

    def jump(self, target: Operand, *, code: str = "") -> Jump:
        return Jump(self.condition(code) if code else self.graph.const(1), self._target(target))

    def jump_if_no_count(self, target: Operand) -> Jump:
        return Jump(self.register("rcx").is_zero(), self._target(target))

    def call(self, target: Operand) -> Jump:
        jump = self.jump(target)
        self._push(self.graph.const(self.next))
        return jump

    def ret(self, *extra: Operand) -> Jump:
        if extra:
            raise Unmodelled
        return Jump(self.graph.const(1), self._pop())

    def repeat(self, to: Operand, source: Operand) -> None:
        """`rep stos` and `rep movs`. Nothing that has a model sets the direction flag."""
        count = amount(self.register("rcx"))
        if count > 4096:
            raise Stuck("the count is too large")
        for _ in range(count):
            self.move(to, source)
            for name in ("rdi", "rsi") if isinstance(source, Address) else ("rdi",):
                self.registers[name] = (self.register(name) + to.bits // 8).low(64)
        self.registers["rcx"] = self.zero()


def _table() -> dict[str, Callable[..., Jump | None]]:
    table: dict[str, Callable[..., Jump | None]] = {
        "mov": X86.move, "movabs": X86.move, "movzx": X86.move,
        "movsx": X86.move_signed, "movsxd": X86.move_signed,
        "cdqe": lambda self: self.move_signed(Register("rax", 64), Register("rax", 32)),
        "cdq": partial(X86.spread_sign, bits=32), "cqo": partial(X86.spread_sign, bits=64),
        "lea": X86.lea, "xchg": X86.exchange, "bswap": X86.swap_bytes,
        "push": X86.push, "pop": X86.pop, "leave": X86.leave,
        "add": partial(X86.add, sign=1, carry=False, keep=True),
        "adc": partial(X86.add, sign=1, carry=True, keep=True),
        "sub": partial(X86.add, sign=-1, carry=False, keep=True),
        "sbb": partial(X86.add, sign=-1, carry=True, keep=True),
        "cmp": partial(X86.add, sign=-1, carry=False, keep=False),
        "adcx": partial(X86.add_through, flag="CF"), "adox": partial(X86.add_through, flag="OF"),
        "inc": partial(X86.count, sign=1), "dec": partial(X86.count, sign=-1),
        "neg": X86.negate, "not": X86.invert, "andn": X86.and_not,
        "shld": partial(X86.shift_double, left=True), "shrd": partial(X86.shift_double, left=False),
        "bzhi": X86.zero_high, "bextr": X86.extract,
        "mul": X86.multiply, "imul": X86.multiply_signed, "mulx": X86.multiply_quietly,
        "div": X86.divide, "jmp": X86.jump, "call": X86.call, "ret": X86.ret, "repz ret": X86.ret,
        "jrcxz": X86.jump_if_no_count, "rep stosq": X86.repeat, "rep movsq": X86.repeat,
    }  # fmt: skip
    families: dict[Callable[..., None], str] = {
        X86.logic: "and or xor test",
        X86.test_bit: "bt bts btr btc",
        X86.set_carry: "clc stc cmc",
        X86.shift: "shl shr sar rol ror",
    }
    table |= {op: partial(f, op=op) for f, names in families.items() for op in names.split()}
    table |= {f"{op}x": partial(X86.shift_quietly, op=op) for op in ("shl", "shr", "sar", "ror")}
    on_masks: dict[str, Callable[..., Node]] = {
        "mov": lambda _, x: x, "not": lambda ones, x: x ^ ones,
        "and": lambda _, x, y: x & y, "andn": lambda ones, x, y: (x ^ ones) & y,
        "or": lambda _, x, y: x | y, "xor": lambda _, x, y: x ^ y,
        "xnor": lambda ones, x, y: x ^ y ^ ones,
        "shiftl": lambda ones, x, n: x << amount(n) & ones,
        "shiftr": lambda _, x, n: x >> amount(n),
    }  # fmt: skip
    for i, size in enumerate("bwdq"):
        for name, op in on_masks.items():
            table[f"k{name}{size}"] = partial(X86.on_masks, bits=8 << i, op=op)
    for code in CONDITIONS:
        table[f"set{code}"] = partial(X86.set_if, code=code)
        table[f"cmov{code}"] = partial(X86.move_if, code=code)
        table[f"j{code}"] = partial(X86.jump, code=code)
    return table


INSTRUCTIONS = _table()
