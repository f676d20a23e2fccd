"""Instructions for operations on vectors: those of AVX2, or with `evex` those of AVX-512."""

from collections.abc import Sequence

from fqgen.ir.types import Word
from fqgen.ir.values import join, split
from fqgen.machine.native.code import NotNative, Variable
from fqgen.machine.native.emitter import Emitter, either, read

_SHIFTS = {"shl": "vpsll", "shr": "vpsrl", "sar": "vpsra"}


class Vectors:
    def __init__(self, out: Emitter, word: Word, evex: bool) -> None:
        self.out, self.word, self.evex = out, word, evex
        self.size = word.bits * word.lanes // 8
        self.letter = {32: "d", 64: "q"}[word.bits]
        if self.size == 64 and not evex:
            raise NotNative("512 bits")

    def constant(self, lanes: Sequence[int], bits: int = 0) -> Variable:
        return self.out.constant(join(lanes, bits or self.word.bits), self.size)

    def all(self, value: int) -> Variable:
        return self.constant([value] * self.word.lanes)

    def _make(self, mnemonic: str, x: Variable, y: Variable, commutes: bool = True) -> Variable:
        size = self.size
        return self.out.make(mnemonic, either(y), read(x), size=size, commutes=commutes)

    def _shift(self, name: str, x: Variable, amount: Variable) -> Variable:
        if name == "sar" and self.word.bits == 64 and not self.evex:
            if amount.constant != 63:
                raise NotNative(name)
            return self._make("vpcmpgtq", self.all(0), x, False)
        if amount.size == 8 and amount.constant is not None:
            if name == "shl" and amount.constant == 1:
                return self.operation("add", x, x)
            mnemonic = _SHIFTS[name] + self.letter
            return self.out.make(mnemonic, amount.constant, read(x), size=self.size)
        amounts = self.broadcast(amount) if amount.size == 8 else amount
        return self._make(f"{_SHIFTS[name]}v{self.letter}", x, amounts, False)

    def _below(self, x: Variable, y: Variable) -> Variable:
        if self.evex:
            with self.out.together():
                self.out.emit(f"vpcmpu{self.letter}", 1, either(y), read(x), "%k7")
                return self.out.make(f"vpmovm2{self.letter}", "%k7", size=self.size)
        sign = self.all(1 << self.word.bits - 1)
        x, y = (self.operation("xor", each, sign) for each in (x, y))
        return self._make(f"vpcmpgt{self.letter}", y, x, False)

    def change_if_below(self, name: str, *given: Variable) -> Variable:
        """total ± term in the lanes where x < y. It needs `evex`."""
        total, term, x, y = given
        with self.out.together():
            self.out.emit(f"vpcmpu{self.letter}", 1, either(y), read(x), "%k7")
            operands = either(term), read(total)
            return self.out.update(f"vp{name}{self.letter}", *operands, onto=total, mask=-1)

    def choice(self, x: Variable, y: Variable, mask: Variable) -> Variable:
        """The bits of y where the mask has them set, else those of x. It needs `evex`."""
        return self.out.update("vpternlogd", 0xD8, either(mask), read(y), onto=x)

    def operation(self, name: str, *given: Variable) -> Variable:
        x, y = given[0], given[-1]
        wide = self.word.bits == 64
        match name:
            case "add" | "sub":
                return self._make(f"vp{name}{self.letter}", x, y, name == "add")
            case "and" | "or" | "xor":
                return self._make(f"vp{name}{'q' * self.evex}", x, y)
            case "mul32" | "mul32_signed":
                return self._make("vpmuludq" if name == "mul32" else "vpmuldq", x, y)
            case "mul" | "min" if self.evex or not wide:
                return self._make({"mul": "vpmull", "min": "vpminu"}[name] + self.letter, x, y)
            case "shl" | "shr" | "sar":
                return self._shift(name, x, y)
            case "below":
                return self._below(x, y)
            case "mac52_low" | "mac52_high" if self.evex:
                mnemonic = f"vpmadd52{name[6]}uq"
                return self.out.update(mnemonic, either(y), read(given[1]), onto=x, commutes=True)
        raise NotNative(name)

    def broadcast(self, x: Variable) -> Variable:
        if x.constant is not None:
            return self.all(x.constant & self.word.ones)
        out, size = self.out, self.word.bits // 8
        source = read(x, size)
        if not self.evex:
            source = read(out.make(f"vmov{self.letter}", either(x, size), size=16))
        return out.make(f"vpbroadcast{self.letter}", source, size=self.size)

    def gather(self, lanes: Sequence[Variable]) -> Variable:
        constants = [each.constant for each in lanes if each.constant is not None]
        if len(constants) == len(lanes):
            return self.constant(constants)
        out, size, half = self.out, self.word.bits // 8, len(lanes) // 2
        if self.size == 16:
            result = out.make(f"vmov{self.letter}", either(lanes[0], size), size=16)
            for at, each in enumerate(lanes[1:], 1):
                if each.constant != 0:
                    operands = at, either(each, size), read(result)
                    result = out.make(f"vpinsr{self.letter}", *operands, size=16)
            return result
        halves = Vectors(out, Word(self.word.bits, half), self.evex)
        low, high = halves.gather(lanes[:half]), halves.gather(lanes[half:])
        if low.constant is not None:
            low = out.constant(low.constant, self.size)
        name = "vinserti64x4" if self.size == 64 else "vinserti32x4" if self.evex else "vinserti128"
        return out.make(name, 1, either(high), read(low, self.size), size=self.size)

    def lane(self, x: Variable, index: int) -> Variable:
        out, size = self.out, self.word.bits // 8
        if x.constant is not None:
            return out.constant(split(x.constant, self.word.bits, self.word.lanes)[index])
        part, index = divmod(index, 16 // size)
        if part:
            x = out.make("vextracti32x4" if self.evex else "vextracti128", part, read(x), size=16)
        if index:
            return out.make(f"vpextr{self.letter}", index, read(x, 16), size=size)
        return out.make(f"vmov{self.letter}", read(x, 16), size=size)

    def clmul(self, x: Variable, y: Variable, x_lane: int, y_lane: int) -> Variable:
        if self.evex:
            raise NotNative("clmul")
        return self.out.make("vpclmulqdq", 16 * y_lane + x_lane, either(y), read(x), size=16)

    def shuffle(self, x: Variable, y: Variable, pattern: Sequence[int]) -> Variable:
        """In terms of 32-bit lanes, by the quickest instruction that can do it."""
        count = self.size // 4
        if self.word.bits == 64:
            pattern = [2 * lane + half for lane in pattern for half in (0, 1)]
        if x.constant is not None and y.constant is not None:
            lanes = split(x.constant, 32, count) + split(y.constant, 32, count)
            return self.constant([lanes[each] for each in pattern], 32)
        places = [each % count for each in pattern]
        second = sum((each >= count) << at for at, each in enumerate(pattern))
        if x is y or second in (0, 2**count - 1):
            return self._moved(y if second & 1 else x, places)
        parts = [
            [place if (second >> at & 1) == side else None for at, place in enumerate(places)]
            for side in (0, 1)
        ]
        stay = [all(p in (at, None) for at, p in enumerate(part)) for part in parts]
        if self.evex:
            for side, (kept, moved) in enumerate(((y, x), (x, y))):
                if stay[1 - side] and not stay[side] and (near := _nearby(parts[side])) is not None:
                    mask = second if side else second ^ 2**count - 1
                    return self.out.update("vpshufd", near, either(moved), onto=kept, mask=mask)
                if stay[1 - side] and not stay[side]:
                    order = self.constant([place or 0 for place in parts[side]], 32)
                    mask = second if side else second ^ 2**count - 1
                    return self.out.update(
                        "vpermd", either(moved), read(order), onto=kept, mask=mask
                    )
            if not all(stay):
                return self.out.update(
                    "vpermi2d", either(y), read(x), onto=self.constant(pattern, 32)
                )
            return self.choice(x, y, self._mask(second))
        x, y = (self._moved(each, part) for each, part in zip((x, y), parts, strict=True))
        return self.out.make("vpblendd", second, either(y), read(x), size=self.size)

    def _mask(self, lanes: int) -> Variable:
        return self.constant([-(lanes >> at & 1) % 2**32 for at in range(self.size // 4)], 32)

    def _moved(self, x: Variable, places: Sequence[int | None]) -> Variable:
        """None stands for any lane."""
        if all(place in (at, None) for at, place in enumerate(places)):
            return x
        if x.constant is not None:
            lanes = split(x.constant, 32, len(places))
            return self.constant([lanes[place or 0] for place in places], 32)
        if (near := _nearby(places)) is not None:
            return self.out.make("vpshufd", near, either(x), size=self.size)
        if self.word.bits == 64 and self.size == 32:
            control = join([(place or 0) // 2 for place in places[::2]], 2)
            return self.out.make("vpermq", control, either(x), size=32)
        return self._make("vpermd", self.constant([p or 0 for p in places], 32), x, False)


def _nearby(places: Sequence[int | None]) -> int | None:
    """The control of vpshufd, if all 128-bit parts are shuffled alike."""
    found: dict[int, int] = {}
    for at, place in enumerate(places):
        if place is not None and (
            place // 4 != at // 4 or found.setdefault(at % 4, place % 4) != place % 4
        ):
            return None
    return join([found.get(at, at) for at in range(4)], 2)
