"""One more step of a tower: an irreducible polynomial over the field below."""

from collections.abc import Sequence

from fqbench.fields.factoring import Polynomials
from fqbench.fields.model import Field, PrimeField, TowerField, step_text
from fqbench.fields.polynomials import Polynomial, trimmed
from fqbench.fields.tower_ring import TowerRing
from fqbench.syntax import limits
from fqbench.syntax.errors import InputError, warn
from fqbench.syntax.expressions import (
    SHIFTS,
    Chain,
    Expression,
    Name,
    Negation,
    Number,
    Power,
    integer_value,
)
from fqbench.syntax.text import excerpt

_SLOW_WORK = 200_000  # From here, the test for irreducibility begins to take seconds.


class Step:
    """`variables` name the generators from the bottom up, and then the new one."""

    def __init__(self, below: Field, variables: Sequence[str]) -> None:
        if variables[-1] in variables[:-1]:
            raise InputError(f"{variables[-1]} already stands for a lower level; take a new letter")
        self._below, self._variables, self._p = below, variables, below.characteristic
        self._ring = TowerRing(self._p, below.levels)
        self._polynomials = Polynomials(self._ring, self._p, below.degree)
        self._names, generator = {variables[-1]: [0, 1]}, self._p
        for variable, level in zip(variables, below.levels, strict=False):
            self._names[variable] = [generator]
            generator **= len(level)

    def field(self, modulus: Expression, trusted: bool = False) -> TowerField:
        """A `trusted` polynomial is known to be irreducible. The label extends the one below."""
        if len(f := self._value(modulus)) < 3:
            raise InputError(f"the polynomial must have degree 2 or more in {self._variables[-1]}")
        f, below = self._polynomials.monic(f), self._below
        if not trusted:
            self._check_irreducible(f)
        label = f"{below.name}[{self._variables[-1]}]/({self._text(f)})"
        return TowerField(PrimeField(self._p), (*below.levels, tuple(f[:-1])), label=label)

    def _text(self, f: Polynomial) -> str:
        return step_text(self._p, (*self._below.levels, f[:-1]), self._variables)

    def _check_irreducible(self, f: Polynomial) -> None:
        if len(f) ** 2 * (len(f) * self._below.degree + self._p.bit_length()) >= _SLOW_WORK:
            warn(
                f"testing a step of degree {len(f) - 1} for irreducibility, which can take minutes"
            )
        if factor := self._polynomials.find_factor(f):
            raise InputError(f"the polynomial is reducible: it has the factor {self._text(factor)}")

    def _check_degree(self, degree: int) -> None:
        if degree * self._below.degree > limits.TOWER_DEGREE:
            raise InputError(f"it is over a tower's limit of total degree {limits.TOWER_DEGREE}")
        if self._below.order**degree > 1 << limits.FIELD_BITS:
            raise InputError(f"it is over the limit of {limits.FIELD_BITS:,} bits")

    def _value(self, expression: Expression) -> Polynomial:
        match expression:
            case Number(value, spells_bits):
                return self._number(value, spells_bits)
            case Name(text, ()) if text in self._names:
                return self._names[text]
            case Name(text):
                *lower, top = self._variables
                known = f"{top}, with coefficients in {' and '.join(lower)}"
                raise InputError(f"the polynomial is in {known}; '{excerpt(text)}' is neither")
            case Negation(operand):
                return self._polynomials.sub([], self._value(operand))
            case Power(base, exponent):
                return self._power(self._value(base), integer_value(exponent))
            case Chain(_, ((operator, _), *_)) if operator in SHIFTS:
                return self._number(integer_value(expression), True)
            case Chain(first, rest):
                result = self._value(first)
                for operator, operand in rest:
                    result = self._combine(result, operator, self._value(operand))
                return result
        raise InputError("expected a polynomial")

    def _number(self, value: int, spells_bits: bool) -> Polynomial:
        if self._p > 2 or not spells_bits:
            return trimmed([value % self._p])
        if not 0 <= value < self._below.order:
            raise InputError(f"{excerpt(hex(value))} is no element of the field below")
        return trimmed([value])

    def _combine(self, a: Polynomial, operator: str, b: Polynomial) -> Polynomial:
        if operator in "+-":
            return (self._polynomials.add if operator == "+" else self._polynomials.sub)(a, b)
        if operator == "/":
            if len(b) != 1:
                raise InputError("a polynomial can only be divided by a non-zero coefficient")
            b = [self._ring.inv(b[0])]
        self._check_degree(len(a) + len(b) - 2)
        return self._polynomials.multiply(a, b)

    def _power(self, base: Polynomial, exponent: int) -> Polynomial:
        if exponent < 0 and len(base) == 1:
            base, exponent = [self._ring.inv(base[0])], -exponent
        if not 0 <= exponent <= limits.NUMBER_BITS:
            raise InputError(f"an exponent is negative or over the limit of {limits.FIELD_BITS:,}")
        self._check_degree(max(len(base) - 1, 0) * exponent)
        result = [1]
        for bit in f"{exponent:b}":
            result = self._polynomials.multiply(result, result)
            if bit == "1":
                result = self._polynomials.multiply(result, base)
        return result
