"""Reads a field from any of its spellings, and refuses what is not a field."""

import dataclasses
import re
import tomllib
from fractions import Fraction
from functools import cache, lru_cache

from fqbench import limits
from fqbench.errors import InputError, suggestion
from fqbench.expressions import Expression, Power, integer_value, located, parse_expression
from fqbench.fields import binary_polynomials, polynomials, primes
from fqbench.fields.model import BinaryField, ExtensionField, Field, PrimeField
from fqbench.fields.modulus import read_modulus
from fqbench.locations import data_folder
from fqbench.text import excerpt, plain_formula

_FONT = re.compile(r"\\(?:mathbb|mathbf|mathrm|operatorname|text)\s*(?:\((\w+)\)|(\w))")
_QUOTIENT = re.compile(r"([^\[]+)\[ ?([a-z]\w*) ?\] ?/ ?(.+)")
_GALOIS = re.compile(r"(?:gf|f)(?: ?_? ?(\(.*\))|_?([0-9]+))")
_RANGE = re.compile(r"gf ?\((.+)\^\(? ?([0-9]{1,9}) ?\.\. ?([0-9]{1,9}) ?\)? ?\)")


def parse_field(text: str, file: object = None, line: int | None = None) -> Field:
    """The field that `text` spells or names. `file` and `line` say where it was written."""
    with located(file, line, f"field '{excerpt(text.strip())}': "):
        return _read(text)


def parse_fields(text: str, file: object = None, line: int | None = None) -> list[Field]:
    """Like parse_field, but also takes a range of degrees such as GF(2^2..256)."""
    if not (found := _RANGE.fullmatch(_plain(text[: limits.LINE_LENGTH]))):
        return [parse_field(text, file, line)]
    base, first, last = found[1], int(found[2]), int(found[3])
    if first > last:
        raise InputError(f"the range '{excerpt(text)}' is empty", file, line)
    # From the top, so that a range over the limit is refused at once.
    return [parse_field(f"GF({base}^{m})", file, line) for m in range(last, first - 1, -1)][::-1]


def named_fields() -> dict[str, Field]:
    return {name: _read(name) for name in field_definitions()}


@cache
def field_definitions() -> dict[str, dict[str, str]]:
    """Each name's entry in datasets/fields/named.toml: `field`, `about`, and perhaps `alias`."""
    return tomllib.loads((data_folder("datasets") / "fields" / "named.toml").read_text("utf-8"))


@cache
def _names_by_key() -> dict[str, str]:
    return {
        _key(spelling): name
        for name, entry in field_definitions().items()
        for spelling in (name, entry.get("alias", name))
    }


@cache
def tabulated_polynomials() -> dict[int, int]:
    """The lowest-weight polynomials that are shipped, to spare the search."""
    table = tomllib.loads((data_folder("datasets") / "fields" / "binary.toml").read_text("utf-8"))
    return {int(n): sum(1 << e for e in (int(n), *middle, 0)) for n, middle in table.items()}


def _key(name: str) -> str:
    """Hyphens are ignored in a word, but in 2^255-19 they are minus signs."""
    return re.sub(r"[-_ ]" if name[:1].isalpha() else r"[_ ]", "", name.lower())


def _plain(text: str) -> str:
    text = _FONT.sub(lambda font: font[1] or font[2], plain_formula(text))
    text = " ".join(text.lower().split()).rstrip("; ")
    return re.sub(r"^[pq] ?= ?", "", text)


def _tidy(text: str) -> str:
    return re.sub(r"\^\(([0-9]+)\)", r"^\1", re.sub(r"[ _]", "", text))


@lru_cache(maxsize=1024)
def _read(spelling: str) -> Field:
    if len(spelling) > limits.LINE_LENGTH:
        raise InputError(f"longer than the limit of {limits.LINE_LENGTH:,} characters")
    text = _plain(spelling)
    if not text:
        raise InputError("it is empty; give a prime such as 2^255-19, GF(2^251) or a name")
    if name := _names_by_key().get(_key(text)):
        return dataclasses.replace(_spelt(_plain(field_definitions()[name]["field"])), label=name)
    return _spelt(text)


def _spelt(text: str) -> Field:
    if quotient := _QUOTIENT.fullmatch(text):
        return _quotient(quotient[1].strip(), quotient[2], quotient[3])
    if galois := _GALOIS.fullmatch(text):
        return _of_order(galois[1][1:-1].strip() if galois[1] else galois[2])
    if re.fullmatch(r"[a-z][-\w ]*", text):
        raise _unknown_name(text)
    return _prime(integer_value(_expression(text)), _tidy(text))


def _expression(text: str) -> Expression:
    return parse_expression(text, juxtaposition=True)


def _unknown_name(text: str) -> InputError:
    longer = [name for name in field_definitions() if _key(name).startswith(_key(text))]
    if len(longer) > 1 and len(text) > 2:
        return InputError(f"the name is ambiguous; say {', '.join(longer[:-1])} or {longer[-1]}")
    hint = suggestion(text, field_definitions()) or "; `fqbench list fields` shows the names"
    if re.fullmatch(r"[0-9a-f ]{8,}", text):
        hint = "; a hexadecimal number starts with 0x"
    return InputError(f"no field has this name{hint}")


def _check_size(p: int, degree: int = 1) -> None:
    if (p.bit_length() - 1) * degree > limits.FIELD_BITS or p**degree > 1 << limits.FIELD_BITS:
        raise InputError(f"it is over the limit of {limits.FIELD_BITS:,} bits")


def _as_prime_power(n: int, factor: int | None) -> tuple[int, int] | None:
    if factor is None or not primes.is_prime(factor):
        return None
    degree = 0
    while n % factor == 0:
        n, degree = n // factor, degree + 1
    return (factor, degree) if n == 1 else None


def _prime(p: int, label: str) -> PrimeField:
    _check_size(abs(p))
    if p == 2:
        raise InputError("GF(2) is too small to measure; the smallest are GF(3) and GF(2^2)")
    if p < 2:
        raise InputError(f"{excerpt(str(p))} is not prime")
    if primes.is_prime(p):
        return PrimeField(p, label=label)
    factor = primes.find_factor(p)
    cause = "the modulus is composite, not prime"
    if factor:
        cause += f": it is divisible by {factor}"
    if power := _as_prime_power(p, factor):
        cause += f"; for the field of that order write GF({power[0]}^{power[1]})"
    raise InputError(cause)


def _of_order(text: str) -> Field:
    """What GF(text) means."""
    if _key(text) in _names_by_key():
        return _read(text)
    names = {}
    if (named := re.fullmatch(r"\(?([a-z][-\w]*)\)? ?(\^.*)", text)) and (
        isinstance(base := _read(named[1]), PrimeField)
    ):
        text, names = f"p{named[2]}", {"p": Fraction(base.p)}
    expression = _expression(text)
    if isinstance(expression, Power):
        p, degree = integer_value(expression.base, names), integer_value(expression.exponent)
        if p > 1 and degree > 1:
            _check_size(p, degree)
            if primes.is_prime(p):
                written = _tidy(text).rpartition("^")[0]
                written = written[1:-1] if re.fullmatch(r"\([^()]*\)", written) else written
                label = written if _spells(written, p) else str(p)
                return _extension(p, degree, named[1] if named else label)
    order = integer_value(expression, names)
    _check_size(abs(order))
    is_composite = order > 3 and not primes.is_prime(order)
    if is_composite and (power := _as_prime_power(order, primes.find_factor(order))):
        return _extension(*power, str(power[0]))
    return _prime(order, _tidy(text))


def _spells(text: str, p: int) -> bool:
    try:
        return integer_value(_expression(text)) == p
    except InputError:
        return False


def _extension(p: int, degree: int, base_label: str) -> Field:
    if p == 2:
        polynomial = tabulated_polynomials().get(degree)
        polynomial = polynomial or binary_polynomials.lowest_weight_polynomial(degree)
        return BinaryField(polynomial, label=f"GF(2^{degree})")
    if degree > limits.SEARCHED_DEGREE and not polynomials.has_binomial(p, degree):
        raise InputError(
            f"no binomial is irreducible, and the search for another polynomial has a limit of "
            f"degree {limits.SEARCHED_DEGREE}; give one, as in GF({base_label})[t]/(...)"
        )
    return _labelled(PrimeField(p, label=base_label), polynomials.default_modulus(p, degree))


def _labelled(base: PrimeField, modulus: tuple[int, ...]) -> ExtensionField:
    field = ExtensionField(base, modulus)
    return dataclasses.replace(field, label=f"GF({base.name})[t]/({field.modulus_text})")


def _quotient(base_text: str, variable: str, modulus_text: str) -> Field:
    """What base[variable]/(modulus) means."""
    base = None if re.fullmatch(r"g?f[_( ]*2[) ]*", base_text) else _read(base_text)
    if base is not None and not isinstance(base, PrimeField):
        raise InputError("the base must be a prime field; write a tower as one extension of GF(p)")
    p = base.p if base else 2
    f = read_modulus(_expression(re.sub(r"^[<⟨](.*)[>⟩]$", r"\1", modulus_text)), variable, p)
    if len(f) < 3:
        raise InputError(f"the polynomial must have degree 2 or more modulo {excerpt(str(p))}")
    _check_size(p, len(f) - 1)
    f = polynomials.monic(f, p)
    if base is None:
        return _binary_quotient(sum(c << i for i, c in enumerate(f)), variable)
    if factor := polynomials.find_factor(f, p):
        shown = ExtensionField(base, tuple(factor[:-1])).modulus_text.replace("t", variable)
        raise InputError(f"the polynomial is reducible: it has the factor {shown}")
    return _labelled(base, tuple(f[:-1]))


def _binary_quotient(f: int, variable: str) -> BinaryField:
    if binary_polynomials.is_irreducible(f):
        return BinaryField(f, label=BinaryField(f).canonical)
    cause = "the polynomial is reducible"
    if factor := binary_polynomials.find_factor(f):
        shown = BinaryField(factor).canonical.partition("/")[2][1:-1].replace("x", variable)
        cause += f": it has the factor {shown}"
    raise InputError(f"{cause}; GF(2^{f.bit_length() - 1}) picks an irreducible one")
