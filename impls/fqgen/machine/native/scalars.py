"""Instructions for operations on one word. A narrow word has zeros above it in its register."""

from collections.abc import Callable

from fqgen.ir.ops import WORD_OPS, signed
from fqgen.ir.types import Word
from fqgen.ir.values import Value
from fqgen.machine import assembly
from fqgen.machine.assembly import Input, Named, Register, Statement, View
from fqgen.machine.native.code import Address, Instruction, NotNative, Operand, Slot, Variable
from fqgen.machine.native.emitter import Emitter, either, read

_FIXED = {"a": "rax", "d": "rdx", "r": ""}
_VIEWS = {"k": 4, "b": 1}
_COMMUTING = frozenset({"add", "adc", "adcx", "adox", "and", "or", "xor", "imul"})


def source(x: Variable) -> Operand:
    """An immediate if it can be."""
    small = x.constant is not None and -(2**31) <= signed(64, x.constant) < 2**31
    return signed(64, x.constant or 0) if small else either(x)


def _cut(out: Emitter, x: Variable, bits: int) -> Variable:
    if bits == 64:
        return x
    if x.constant is not None:
        return out.constant(x.constant % (1 << bits))
    return out.make({8: "movzbl", 16: "movzwl", 32: "mov"}[bits], read(x, bits // 8), size=4)


def convert(out: Emitter, x: Variable, most: int, word: Word) -> Variable:
    return _cut(out, x, word.bits) if most > word.ones else x


def _product(out: Emitter, x: Variable, y: Variable) -> Variable:
    if y.constant is not None and y.constant.bit_count() == 1:
        return out.update("shl", y.constant.bit_length() - 1, onto=x)
    if y.constant in (3, 5, 9):
        return out.make("lea", Address(x, 0, x, y.constant - 1))
    if isinstance(factor := source(y), int):
        return out.make("imul", factor, either(x))
    return out.update("imul", factor, onto=x, commutes=True)


def _compared(out: Emitter, name: str, x: Variable, y: Variable) -> Variable:
    with out.together():
        out.emit("cmp", source(y), read(x))
        if name == "min":
            return out.update("cmova", either(y), onto=x)
        start = out.constant(0)
        return out.update(
            "cmovb" if name == "less" else "cmove", either(out.constant(1)), onto=start
        )


def _whole(out: Emitter, name: str, bits: int, x: Variable, y: Variable) -> Variable:
    """The result in 64 bits."""
    if name in ("div", "mod") and y.constant is not None and y.constant.bit_count() == 1:
        amount = y.constant.bit_length() - 1 if name == "div" else y.constant - 1
        return _whole(out, "shr" if name == "div" else "and", bits, x, out.constant(amount))
    match name:
        case "sub" if x.constant == 0:
            return out.update("neg", onto=y)
        case "and" if y.constant == 2**32 - 1:
            return _cut(out, x, 32)
        case "add" | "sub" | "and" | "or" | "xor":
            return out.update(name, source(y), onto=x, commutes=name != "sub")
        case "mul" | "mul_up":
            return _product(out, x, y)
        case "mul32":
            return _product(out, _cut(out, x, 32), _cut(out, y, 32))
        case "shl" if y.constant == 1:
            return out.make("lea", Address(x, 0, x))
        case "sar" if bits < 64:
            x = out.update("sar", 64 - bits, onto=out.update("shl", 64 - bits, onto=x))
            return _whole(out, name, 64, x, y)
        case "shl" | "shr" | "sar":
            if y.constant is not None:
                return out.update(name, y.constant, onto=x)
            return out.make(f"{name}x", read(y), either(x))
        case "less" | "equal" | "min":
            return _compared(out, name, x, y)
    raise NotNative(name)


def operation(out: Emitter, name: str, word: Word, most: int, *given: Variable) -> Variable:
    """One of WORD_OPS, whose result is at most `most`."""
    constants = [each.constant for each in given if each.constant is not None]
    if len(constants) == len(given):
        return out.constant(WORD_OPS[name].meaning(word.bits, *constants) & word.ones)
    if len(given) != 2 or word.kind == "double":
        raise NotNative(name)
    x, y = given[::-1] if WORD_OPS[name].commutes and given[0].constant is not None else given
    result = _whole(out, name, word.bits, x, y)
    wraps = name in ("sub", "sar") or (name in ("add", "mul", "shl") and most == word.ones)
    return _cut(out, result, word.bits) if wraps else result


class _Statement:
    """A statement of inline assembly, whose registers become variables that are assigned once."""

    def __init__(self, out: Emitter, given: Statement, of: Callable[[Value], Variable]) -> None:
        self.out, self.given, self.of = out, given, of
        self.now = {register: of(word) for register, word in given.outputs.items() if word}

    def _bound_to(self, constraint: str) -> Register:
        return next(each for each in self.given.outputs if each.constraint == constraint)

    def _read(self, operand: assembly.Operand) -> Operand:
        match operand:
            case Input(word, place):
                return Slot(self.of(word), memory=place != "r")
            case Register():
                return either(self.now[operand])
            case View(register, modifier):
                return read(self.now[register], _VIEWS[modifier])
            case assembly.Address(base, int(offset)):
                return Address(self.now[base], offset)
            case assembly.Address(base, Input(word)):
                return Address(self.now[base], 0, self.of(word))
        assert isinstance(operand, int)
        return operand

    def _written(self, operand: assembly.Operand, updated: bool, shown: bool = True) -> Slot:
        size = _VIEWS[operand.modifier] if isinstance(operand, View) else 0
        register = operand.register if isinstance(operand, View) else operand
        assert isinstance(register, Register)
        before, self.now[register] = self.now[register] if updated else None, Variable()
        fixed = "" if shown else _FIXED[register.constraint]
        return Slot(before, self.now[register], size, fixed=fixed, shown=shown)

    def _mulx(self, *operands: assembly.Operand) -> tuple[Operand, ...]:
        *factors, low, high = operands
        x, y = (self._read(factors[0 if isinstance(each, Named) else at]) for at, each in
                ((0, factors[0]), (-1, factors[-1])))  # fmt: skip
        assert isinstance(x, Slot) and isinstance(y, Slot)
        if x.read is y.read:
            y = Slot(y.read, fixed="rdx")
        implied = Slot(x.read, fixed="rdx", shown=False)
        return implied, y, self._written(low, False), self._written(high, False)

    def translate(self, each: assembly.Instruction) -> None:
        name, (*sources, last) = each.mnemonic, each.operands
        operands: tuple[Operand, ...]
        if name == "mulx":
            operands = self._mulx(*each.operands)
        elif name in ("mul", "imul") and not sources:
            factor, name = self._read(last), f"{name}q"
            low, high = map(self._bound_to, "ad")
            operands = (factor, self._written(low, True, False), self._written(high, False, False))
        elif name == "test":
            slots = [self._read(operand) for operand in each.operands]
            operands = tuple(
                read(x.read, x.size) if isinstance(x, Slot) and x.read else x for x in slots
            )
        elif name == "mov":
            given = self._read(sources[0])
            register = last.register if isinstance(last, View) else last
            assert isinstance(register, Register)
            copied = self.out.constant(given % 2**64) if isinstance(given, int) else given
            self.now[register] = copied if isinstance(copied, Variable) else _variable(copied)
            return
        elif name == "xor" and sources == [last]:
            operands = (self._written(last, False),)
            name = "zero"
        else:
            operands = (*map(self._read, sources), self._written(last, name != "lea"))
        self.out.add(Instruction(name, operands, name in _COMMUTING))


def _variable(operand: Operand) -> Variable:
    assert isinstance(operand, Slot) and operand.read
    return operand.read


def statement(out: Emitter, given: Statement, of: Callable[[Value], Variable]) -> list[Variable]:
    """Gives its outputs."""
    translation = _Statement(out, given, of)
    for _ in range(given.repeats):
        with out.together():
            for each in given.instructions:
                translation.translate(each)
    return [translation.now[register] for register in given.outputs]
