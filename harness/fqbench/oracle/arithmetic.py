"""What the interpreter needs of a field, and the prime fields."""

from abc import ABC, abstractmethod


class Arithmetic(ABC):
    """The meaning of each operation, under its name in the table, on elements in a working form.

    In that form 0 is 0 and 1 is 1. The unreduced operations reduce at once, unless the field lets
    a trace see the difference.
    """

    def enter(self, element: int) -> int:
        return element

    def leave(self, a: int) -> int:
        return a

    @abstractmethod
    def add(self, a: int, b: int) -> int: ...

    @abstractmethod
    def sub(self, a: int, b: int) -> int: ...

    @abstractmethod
    def mul(self, a: int, b: int) -> int: ...

    @abstractmethod
    def inv(self, a: int) -> int:
        """Raises ZeroDivisionError for 0, which a trace may not invert."""

    @abstractmethod
    def frobenius(self, a: int, amount: int) -> int:
        """a^(p^amount)."""

    def copy(self, a: int) -> int:
        return a

    carry = copy

    def sqr(self, a: int) -> int:
        return self.mul(a, a)

    def mul_base(self, a: int, b: int) -> int:
        return self.mul(a, b)

    mul_fixed = mul_base

    def mul_wide(self, a: int, b: int) -> int:
        return self.mul(a, b)

    def sqr_wide(self, a: int) -> int:
        return self.mul_wide(a, a)

    def add_wide(self, u: int, v: int) -> int:
        return self.add(u, v)

    def sub_wide(self, u: int, v: int) -> int:
        return self.sub(u, v)

    def scale_wide(self, u: int, constant: int) -> int:
        return self.mul(u, constant)

    def reduce(self, wide: int) -> int:
        return wide

    def neg(self, a: int) -> int:
        return self.sub(0, a)

    def inv0(self, a: int) -> int:
        return a and self.inv(a)

    def power(self, a: int, exponent: int) -> int:
        result = 1
        for bit in f"{exponent:b}":
            result = self.mul(result, result)
            if bit == "1":
                result = self.mul(result, a)
        return result


class PrimeArithmetic(Arithmetic):
    def __init__(self, p: int) -> None:
        self._p = p

    def add(self, a: int, b: int) -> int:
        return (a + b) % self._p

    def sub(self, a: int, b: int) -> int:
        return (a - b) % self._p

    def mul(self, a: int, b: int) -> int:
        return a * b % self._p

    def inv(self, a: int) -> int:
        if not a:
            raise ZeroDivisionError
        return pow(a, -1, self._p)

    def frobenius(self, a: int, amount: int) -> int:
        return a
