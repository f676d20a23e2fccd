"""GF(p)[t]/(f) by Kronecker substitution.

The working form packs the m reduced coefficients into slots so wide that a product, with its high
half folded down, cannot overflow one.
"""

from collections.abc import Iterable

from fqbench.oracle.arithmetic import Arithmetic


class ExtensionArithmetic(Arithmetic):
    def __init__(self, p: int, modulus: tuple[int, ...]) -> None:
        self._p, self._modulus, m = p, modulus, len(modulus)
        self._w = 0 if any(modulus[1:]) else -modulus[0] % p  # t^m = w, for a binomial.
        # A column of a product is below m·p²; folding adds w times as much, or as much again.
        self._width = (m * p * p * (self._w + 2)).bit_length()
        self._slot = (1 << self._width) - 1
        self._top = m * self._width
        self._low = (1 << self._top) - 1
        self._shifts = range(0, self._top, self._width)
        self._ones = self._pack([1] * m)
        self._all_p = self._ones * p
        self._bias = self._ones * ((1 << self._width - 1) - p)  # Sets a slot's top bit if ≥ p.
        self._folds = [self._pack(-c % p for c in modulus)]  # t^m, t^(m+1), ...
        for _ in range(0 if self._w else m - 2):
            shifted = self._folds[-1] << self._width
            carried = (shifted >> self._top) * self._folds[0]
            self._folds.append(self._normalise((shifted & self._low) + carried))
        self._frobenius_images: dict[int, list[int]] = {}

    def _pack(self, coefficients: Iterable[int]) -> int:
        return sum(c << shift for c, shift in zip(coefficients, self._shifts, strict=False))

    def _unpack(self, a: int) -> list[int]:
        return [a >> shift & self._slot for shift in self._shifts]

    def _normalise(self, a: int) -> int:
        result, slot, p = 0, self._slot, self._p
        for shift in self._shifts:
            result |= (a >> shift & slot) % p << shift
        return result

    def enter(self, element: int) -> int:
        result = 0
        for shift in self._shifts:
            element, coefficient = divmod(element, self._p)
            result |= coefficient << shift
        return result

    def leave(self, a: int) -> int:
        element = 0
        for coefficient in reversed(self._unpack(a)):
            element = element * self._p + coefficient
        return element

    def add(self, a: int, b: int) -> int:
        total = a + b
        return total - ((total + self._bias) >> self._width - 1 & self._ones) * self._p

    def sub(self, a: int, b: int) -> int:
        return self.add(a, self._all_p - b)

    def add_t(self, a: int, b: int) -> int:
        return self.add(a, self.mul(b, 1 << self._width))

    add_t_wide = add_t

    def mul(self, a: int, b: int) -> int:
        product = a * b
        low, high = product & self._low, product >> self._top
        if self._w:
            return self._normalise(low + high * self._w)
        for coefficient, fold in zip(self._unpack(high), self._folds, strict=False):
            low += coefficient % self._p * fold
        return self._normalise(low)

    def inv(self, a: int) -> int:
        """Euclid, keeping r = s·a and u = v·a modulo f."""
        if not a:
            raise ZeroDivisionError
        p, m = self._p, len(self._modulus)
        r, s, u, v = [*self._modulus, 1], [0] * m, self._unpack(a), [1] + [0] * (m - 1)
        while True:
            while not u[-1]:
                u.pop()
            scale = pow(u[-1], -1, p)
            if len(u) == 1:
                return self._pack(c * scale % p for c in v)
            while (shift := len(r) - len(u)) >= 0:
                q = r.pop() * scale % p
                r[shift:] = [(x - q * y) % p for x, y in zip(r[shift:], u, strict=False)]
                s[shift:] = [(x - q * y) % p for x, y in zip(s[shift:], v, strict=False)]
            r, s, u, v = u, v, r, s

    def frobenius(self, a: int, amount: int) -> int:
        """The map is linear over GF(p), so the images of the t^i fix it."""
        m = len(self._modulus)
        amount %= m
        if amount not in self._frobenius_images:
            image, images = self.power(1 << self._width, self._p**amount), [1]
            for _ in range(m - 1):
                images.append(self.mul(images[-1], image))
            self._frobenius_images[amount] = images
        pairs = zip(self._unpack(a), self._frobenius_images[amount], strict=True)
        return self._normalise(sum(c * image for c, image in pairs))
