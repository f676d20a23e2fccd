"""The arithmetic expressions that fields, traces and operand tables share.

Errors raised here name no place: the caller knows the file and line, and adds them by `located`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import NoReturn, TypeAlias, TypeVar

from fqbench import limits
from fqbench.errors import InputError, suggestion
from fqbench.text import excerpt, plain_formula

_TOKEN = re.compile(
    r"[A-Za-z][A-Za-z0-9_]*"
    r"|0[xX]_?[0-9a-fA-F]+(?:[\s_]+[0-9a-fA-F]+(?![A-Za-z0-9]))*"
    r"|[0-9]+(?:[\s_]+[0-9]+)*"
    r"|\.\.|->|\S"
)
_SEPARATORS = re.compile(r"[\s_]")
_Item = TypeVar("_Item")


@dataclass(frozen=True, slots=True)
class Number:
    value: int
    hexadecimal: bool = False


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    subscripts: tuple[Expression | Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Span:
    """first..last, both included."""

    first: Expression
    last: Expression


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Negation:
    operand: Expression


@dataclass(frozen=True, slots=True)
class Power:
    base: Expression
    exponent: Expression


@dataclass(frozen=True, slots=True)
class Chain:
    """Operands joined by + and -, or by * and /. It is flat, so that length is not depth."""

    first: Expression
    rest: tuple[tuple[str, Expression], ...]


Expression: TypeAlias = Number | Name | Call | Negation | Power | Chain


@contextmanager
def located(file: object, line: int | None, prefix: str = "") -> Iterator[None]:
    """Gives a place to the errors that have none."""
    try:
        yield
    except InputError as error:
        if error.file is not None or error.line is not None:
            raise
        raise InputError(prefix + error.cause, file, line) from None


def is_name(token: str) -> bool:
    return token[:1].isalpha() and token.isascii()


class Parser:
    """A cursor over the tokens of one line. With `juxtaposition`, 3t and 2(…) are products."""

    def __init__(self, text: str, juxtaposition: bool = False) -> None:
        if len(text) > limits.LINE_LENGTH:
            raise InputError(f"longer than the limit of {limits.LINE_LENGTH:,} characters")
        self._tokens: list[str] = [*_TOKEN.findall(plain_formula(text)), "", ""]
        self._position = 0
        self._depth = 0
        self._juxtaposition = juxtaposition

    @property
    def tokens(self) -> list[str]:
        return self._tokens[:-2]

    def peek(self, ahead: int = 0) -> str:
        """The next token, or the one after it; empty at the end."""
        return self._tokens[self._position + ahead]

    def accept(self, token: str) -> bool:
        found = self._tokens[self._position] == token
        self._position += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            self.fail(f"'{token}'")

    def finish(self) -> None:
        if self.peek():
            self.fail("an operator or the end")

    def fail(self, wanted: str) -> NoReturn:
        after = f" after '{excerpt(self.peek(-1))}'" if self._position else ""
        found = f"'{excerpt(self.peek())}'" if self.peek() else "nothing"
        raise InputError(f"expected {wanted}{after}, found {found}")

    def word(self, wanted: str = "a name") -> str:
        if not is_name(self.peek()):
            self.fail(wanted)
        return self._take()

    def name(self) -> Name:
        text, subscripts = self.word(), []
        while self.accept("["):
            subscripts.append(self._nested(self.span))
            self.expect("]")
        return Name(text, tuple(subscripts))

    def span(self) -> Expression | Span:
        first = self.expression()
        return Span(first, self.expression()) if self.accept("..") else first

    def several(self, item: Callable[[], _Item]) -> tuple[_Item, ...]:
        items = [item()]
        while self.accept(","):
            items.append(item())
        return tuple(items)

    def bracketed(self, item: Callable[[], _Item]) -> tuple[_Item, ...]:
        self.expect("(")
        items = () if self.peek() == ")" else self.several(item)
        self.expect(")")
        return items

    def expression(self) -> Expression:
        first, rest = self._product(), []
        while self.peek() in ("+", "-"):
            rest.append((self._take(), self._product()))
        return Chain(first, tuple(rest)) if rest else first

    def _product(self) -> Expression:
        first, rest = self._factor(), []
        while True:
            token = self.peek()
            if token in ("*", "/"):
                rest.append((self._take(), self._factor()))
            elif self._juxtaposition and (token == "(" or is_name(token)):
                rest.append(("*", self._factor()))
            else:
                return Chain(first, tuple(rest)) if rest else first

    def _factor(self) -> Expression:
        if self.peek() in ("+", "-"):
            sign, operand = self._take(), self._nested(self._factor)
            return Negation(operand) if sign == "-" else operand
        base = self._atom()
        return Power(base, self._nested(self._factor)) if self.accept("^") else base

    def _atom(self) -> Expression:
        token = self.peek()
        if is_name(token):
            if self.peek(1) == "(" and not self._juxtaposition:
                return Call(self._take(), self._nested(lambda: self.bracketed(self.expression)))
            return self.name()
        if "0" <= token[:1] <= "9":
            return _number(self._take())
        if not self.accept("("):
            self.fail("a name or a number")
        inner = self._nested(self.expression)
        self.expect(")")
        return inner

    def _nested(self, part: Callable[[], _Item]) -> _Item:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise InputError(f"nested more than {limits.NESTING} deep")
        result = part()
        self._depth -= 1
        return result

    def _take(self) -> str:
        self._position += 1
        return self._tokens[self._position - 1]


def _number(token: str) -> Number:
    hexadecimal = token[1:2] in ("x", "X")
    digits = _SEPARATORS.sub("", token[2:] if hexadecimal else token).lstrip("0") or "0"
    if len(digits) > limits.NUMBER_BITS // 4:
        raise too_large()
    return Number(int(digits, 16 if hexadecimal else 10), hexadecimal)


def too_large() -> InputError:
    return InputError(f"a number here is over the limit of {limits.FIELD_BITS:,} bits")


def parse_expression(text: str, juxtaposition: bool = False) -> Expression:
    parser = Parser(text, juxtaposition)
    expression = parser.expression()
    parser.finish()
    return expression


def _size(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def combine(left: Fraction, operator: str, right: Fraction) -> Fraction:
    """One step of exact arithmetic. A result over the limit is refused before it is computed."""
    if operator == "^":
        if right.denominator != 1:
            raise InputError("an exponent must be a whole number")
        if (_size(left) - 1) * abs(right.numerator) > limits.NUMBER_BITS:
            raise too_large()
    if (operator == "/" and not right) or (operator == "^" and not left and right < 0):
        raise InputError("division by zero")
    match operator:
        case "+":
            result = left + right
        case "-":
            result = left - right
        case "*":
            result = left * right
        case "/":
            result = left / right
        case _:
            result = left**right.numerator
    if _size(result) > limits.NUMBER_BITS:
        raise too_large()
    return result


def rational_value(expression: Expression, names: Mapping[str, Fraction]) -> Fraction:
    match expression:
        case Number(value):
            return Fraction(value)
        case Name(text, ()) if text in names:
            return names[text]
        case Negation(operand):
            return -rational_value(operand, names)
        case Power(base, exponent):
            return combine(rational_value(base, names), "^", rational_value(exponent, names))
        case Chain(first, rest):
            result = rational_value(first, names)
            for operator, operand in rest:
                result = combine(result, operator, rational_value(operand, names))
            return result
        case Name(text) | Call(text):
            raise InputError(f"expected a number, found '{excerpt(text)}'{suggestion(text, names)}")
    raise AssertionError(expression)


def integer_value(expression: Expression, names: Mapping[str, Fraction] | None = None) -> int:
    value = rational_value(expression, names or {})
    if value.denominator != 1:
        raise InputError("expected a whole number, found a fraction")
    return value.numerator
