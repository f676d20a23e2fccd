"""Reads a field from any of its spellings, and refuses what is not a field."""

import dataclasses
import re
import tomllib
from fractions import Fraction
from functools import cache, lru_cache

from fqbench.fields import binary_polynomials, dialects, polynomials, primes
from fqbench.fields.model import BinaryField, ExtensionField, Field, PrimeField, step_text
from fqbench.fields.modulus import from_integer, read_modulus
from fqbench.fields.tower_steps import Step
from fqbench.syntax import limits
from fqbench.syntax.errors import InputError, suggestion, warn
from fqbench.syntax.expressions import (
    Expression,
    Parser,
    Power,
    integer_value,
    located,
    parse_expression,
)
from fqbench.syntax.numerals import padding_warning
from fqbench.syntax.text import excerpt, plain_formula
from fqbench.system.locations import data_folder

_FONT = re.compile(r"\\(?:mathbb|mathbf|mathrm|operatorname|text)\s*(?:\((\w+)\)|(\w))")
_QUOTIENT = re.compile(r"([^\[]+)\[ ?([a-z]\w*) ?\] ?/ ?(.+)")
_STEP = re.compile(r"\[ ?([a-z]\w*) ?\] ?/ ?")
_GALOIS = re.compile(r"(?:gf|f)(?: ?_? ?(\(.*\))|_?([0-9]+))")
_GROUPED_BASE = re.compile(r"^[0-9]+(?: [0-9]+)*? [0-9]{2,}(?= ?\^ ?\(?[0-9]+\)?$)")
_ADJACENT_POWERS = re.compile(r"(\^ ?[0-9]+) (?=[1-9][0-9]* ?\^)")  # 2^216 3^137
_C_SUFFIX = re.compile(r"(?<=[0-9])(?:ull|ul|ll)(?= ?<<)")
# A search for a polynomial is announced from these sizes, where it begins to take seconds.
_SLOW_BINARY_DEGREE, _SLOW_ODD_WORK = 1_000, 10_000
_RANGE = re.compile(r"gf ?\((.+)\^\(? ?([0-9]{1,9}) ?\.\. ?([0-9]{1,9}) ?\)? ?\)")

_BY_STEPS = (
    "write one step at a time, each with a Latin letter and its polynomial, as in "
    "GF(7)[i]/(i^2+1)[u]/(u^2-2-i)"
)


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


def leaves_polynomial_open(text: str) -> bool:
    """Whether a field's spelling gives only its order, so that the polynomial is our choice."""
    galois = _GALOIS.fullmatch(plain := _plain(text))
    if not galois or _QUOTIENT.fullmatch(plain) or dialects.recognise(plain):
        return False
    return _key((galois[1] or "")[1:-1]) not in _names_by_key() and _read(text).degree > 1


def named_fields() -> dict[str, Field]:
    return {name: _read(name) for name in field_definitions()}


@cache
def field_definitions() -> dict[str, dict[str, str]]:
    """Each name's entry in datasets/fields/named.toml: `field`, `about`, and perhaps `alias`."""
    return tomllib.loads((data_folder("datasets") / "fields" / "named.toml").read_text("utf-8"))


@cache
def curve_fields() -> dict[str, str]:
    """The spelling of each curve's base field, from datasets/fields/curves.toml."""
    table = tomllib.loads((data_folder("datasets") / "fields" / "curves.toml").read_text("utf-8"))
    return {curve: spelling for spelling, curves in table.items() for curve in curves}


@cache
def _names_by_key() -> dict[str, str]:
    """A curve whose field has a name of its own goes by that."""
    curves = {
        _key(curve): spelling if spelling in field_definitions() else curve
        for curve, spelling in curve_fields().items()
    }
    return curves | {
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
    text = _C_SUFFIX.sub("", _ADJACENT_POWERS.sub(r"\1*", text))
    return re.sub(r"^[pq] ?:?= ?", "", text)


def _tidy(text: str) -> str:
    text = re.sub(r"\)(?=[0-9])", ")*", re.sub(r"[ _]", "", text))
    return re.sub(r"\^\(([0-9]+)\)", r"^\1", text)


@lru_cache(maxsize=1024)
def _read(spelling: str) -> Field:
    if len(spelling) > limits.LINE_LENGTH:
        raise InputError(f"longer than the limit of {limits.LINE_LENGTH:,} characters")
    text = _plain(spelling)
    if not text:
        raise InputError("it is empty; give a prime such as 2^255-19, GF(2^251) or a name")
    if text.count(".extension") + text.count("ext<") > 1:
        raise InputError(f"for a tower, {_BY_STEPS}")
    if isinstance(given := dialects.recognise(text), dialects.Construction):
        return _constructed(given)
    text = (given or text).strip()
    if name := _names_by_key().get(_key(re.sub(r"^(?:nist|ansi(?:x9)?)[-_ ]?", "", text))):
        return _named(name)
    return _spelt(text)


def _named(name: str) -> Field:
    entry = field_definitions().get(name)
    return dataclasses.replace(
        _spelt(_plain(entry["field"] if entry else curve_fields()[name]), True), label=name
    )


def _spelt(text: str, trusted: bool = False) -> Field:
    if _QUOTIENT.fullmatch(text):
        return _stepped(text, trusted)
    if "[" in text:
        raise InputError(_BY_STEPS)
    if galois := _GALOIS.fullmatch(text):
        return _of_order(galois[1][1:-1].strip() if galois[1] else galois[2])
    if re.fullmatch(r"[a-z][-\w ]*", text) or _is_bare_hexadecimal(text):
        raise _unknown_name(text)
    return _prime(integer_value(_expression(text)), _tidy(text))


def _expression(text: str, variable: str = "") -> Expression:
    parser = Parser(text, juxtaposition=True, variables=variable)
    expression = parser.whole()
    if parser.padded:
        warn(padding_warning(parser.padded))
    return expression


def _is_bare_hexadecimal(text: str) -> bool:
    return bool(re.fullmatch(r"(?!0b[01 ]+$)(?=.*[a-f])[0-9a-f ]{8,}", text))


def _unknown_name(text: str) -> InputError:
    if normal := re.fullmatch(r"c2onb(191|239)v[45]", _key(text)):
        return InputError(
            "this curve is defined over a normal basis, and fields here have a polynomial basis; "
            f"GF(2^{normal[1]}) is the same field, but its elements have other bits and other costs"
        )
    longer = [name for name in field_definitions() if _key(name).startswith(_key(text))]
    if len(longer) > 1 and len(text) > 2:
        return InputError(f"the name is ambiguous; say {', '.join(longer[:-1])} or {longer[-1]}")
    hint = suggestion(text, [*field_definitions(), *curve_fields()])
    if _is_bare_hexadecimal(text):
        hint = "; a hexadecimal number starts with 0x"
    return InputError(f"no field has this name{hint or '; `fqbench list fields` shows the names'}")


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
    p, degree, label = _order(text)
    return _prime(p, label) if degree == 1 else _extension(p, degree, label)


def _order(text: str) -> tuple[int, int, str]:
    """The p and m of an order p^m, and a label for p. If m is 1, p may yet be composite."""
    if _key(text) in _names_by_key():
        field = _read(text)
        return field.characteristic, field.degree, field.name
    names, text = {}, dialects.without_dumps(text)
    if named := re.fullmatch(r"\(?([a-z][-\w]*)\)? ?(\^.*)", text):
        if not isinstance(base := _read(named[1]), PrimeField):
            raise InputError(
                f"{base.name} is no prime field, so give the polynomial: {base.name}[z]/(...)"
            )
        text, names = f"p{named[2]}", {"p": Fraction(base.p)}
    # In GF(65 537^2) the space is no product, which could not be a prime's power.
    expression = _expression(_GROUPED_BASE.sub(lambda base: base[0].replace(" ", ""), text))
    if isinstance(expression, Power):
        p, degree = integer_value(expression.base, names), integer_value(expression.exponent)
        if p > 1 and degree > 1:
            _check_size(p, degree)
            if primes.is_prime(p):
                written = _tidy(text).rpartition("^")[0]
                written = written[1:-1] if re.fullmatch(r"\([^()]*\)", written) else written
                label = written if _spells(written, p) else str(p)
                return p, degree, named[1] if named else label
    order = integer_value(expression, names)
    _check_size(abs(order))
    is_composite = order > 3 and not primes.is_prime(order)
    if is_composite and (power := _as_prime_power(order, primes.find_factor(order))):
        return *power, str(power[0])
    return order, 1, _tidy(text)


def _constructed(call: dialects.Construction) -> Field:
    p, degree, label = _order(call.order)
    if degree == 1:
        field = _prime(p, label)
        if call.polynomial and len(_modulus(call.polynomial, call.variable, p, True)) != 2:
            raise InputError("the order is prime, but the polynomial's degree is not 1")
        return field
    ours = f"GF({label}^{degree})" if label.isalnum() else f"GF(({label})^{degree})"
    if not call.polynomial:
        raise InputError(
            "Sage, Magma and galois choose their own polynomial, usually Conway's, and ours may "
            f"differ. For ours write {ours}; for theirs write GF({label})[x]/(...) with what "
            ".modulus(), DefiningPolynomial() or .irreducible_poly gives"
        )
    f = _modulus(call.polynomial, call.variable, p, True)
    if len(f) - 1 != degree:
        raise InputError(f"{ours} needs a polynomial of degree {degree}, not {max(len(f) - 1, 0)}")
    return _field_modulo(None if p == 2 else PrimeField(p, label=label), f, call.variable)


def _spells(text: str, p: int) -> bool:
    try:
        return integer_value(parse_expression(text, juxtaposition=True)) == p
    except InputError:
        return False


@lru_cache(maxsize=1024)
def _extension(p: int, degree: int, base_label: str) -> Field:
    if p == 2:
        polynomial = tabulated_polynomials().get(degree)
        if degree >= _SLOW_BINARY_DEGREE:
            _announce_search("2", degree)
        polynomial = polynomial or binary_polynomials.lowest_weight_polynomial(degree)
        return BinaryField(polynomial, label=f"GF(2^{degree})")
    if degree > limits.SEARCHED_DEGREE and not polynomials.has_binomial(p, degree):
        raise InputError(
            f"no binomial is irreducible, and the search for another polynomial has a limit of "
            f"degree {limits.SEARCHED_DEGREE}; give one, as in GF({base_label})[t]/(...)"
        )
    if degree**2 * p.bit_length() >= _SLOW_ODD_WORK and not polynomials.has_binomial(p, degree):
        _announce_search(base_label, degree)
    return _labelled(PrimeField(p, label=base_label), polynomials.default_modulus(p, degree))


def _announce_search(base_label: str, degree: int) -> None:
    warn(
        f"searching for an irreducible polynomial of degree {degree}, which can take minutes; "
        f"giving one, as in GF({excerpt(base_label)})[x]/(x^{degree}+...), skips this"
    )


def _labelled(base: PrimeField, modulus: tuple[int, ...]) -> ExtensionField:
    field = ExtensionField(base, modulus)
    return dataclasses.replace(field, label=f"GF({base.name})[t]/({field.modulus_text})")


def _base(text: str) -> Field | None:
    """The field under a polynomial. None is GF(2)."""
    if re.fullmatch(r"(?:g?f|(?:finite|galois)field)[_( ]*2[) ]*|z_2|z ?/ ?2 ?z", text):
        return None
    return _read(text)


def _steps(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The field at the bottom, then each step's variable and polynomial.

    Brackets around a lower part, as in GF(GF(7)[i]/(i^2+1))[u]/(...), are dropped.
    """
    bottom, *parts = (part.strip() for part in _STEP.split(text))
    for place in range(1, len(parts) - 1, 2):
        while (
            parts[place].endswith(")")
            and parts[place].count(")") > parts[place].count("(")
            and (opening := re.match(r"(?:gf ?)?\( ?", bottom))
        ):
            bottom, parts[place] = bottom[opening.end() :], parts[place][:-1].strip()
    moduli = (re.sub(r"^[<⟨](.*)[>⟩]$", r"\1", each) for each in parts[1::2])
    return bottom, list(zip(parts[::2], moduli, strict=True))


def _stepped(text: str, trusted: bool) -> Field:
    """An extension or a tower. One step over a prime field is an extension."""
    bottom, steps = _steps(text)
    field = _base(bottom)
    if field and field.levels:  # Its generators go by the letters of its definition.
        spelling = field_definitions().get(field.name, {}).get("field", field.canonical)
        variables = _STEP.findall(spelling)
        if _STEP.search(field.name):
            return _tower(field, variables, steps, trusted)
        label = field.name if field.name.startswith("GF") else f"GF({field.name})"
        return _tower(dataclasses.replace(field, label=label), variables, steps, trusted)
    base = PrimeField(field.characteristic, label=field.name) if field else None
    (variable, modulus), *upper = steps
    with located(None, None, "level 1: " if upper else ""):
        field = _field_modulo(base, _modulus(modulus, variable, base.p if base else 2), variable)
    if not upper:
        return field
    shown = step_text(field.characteristic, field.levels, [variable])
    label = f"GF({base.name if base else 2})[{variable}]/({shown})"
    return _tower(dataclasses.replace(field, label=label), [variable], upper, trusted)


def _tower(
    field: Field, variables: list[str], steps: list[tuple[str, str]], trusted: bool
) -> Field:
    for variable, modulus in steps:
        variables = [*variables, variable]
        with located(None, None, f"level {len(variables)}: "):
            letters = "".join(each for each in variables if len(each) == 1)
            field = Step(field, variables).field(_expression(modulus, letters), trusted)
    return field


def _modulus(
    text: str, variable: str, p: int, is_degree_known: bool = False
) -> polynomials.Polynomial:
    """A polynomial in its terms, or as its own integer.

    Tables give that integer in octal and binary too, so a decimal one needs a degree to check it.
    """
    text = dialects.without_dumps(text)
    expression = _expression(text, variable)
    if dialects.variable_of(text):
        return read_modulus(expression, variable, p)
    number = integer_value(expression)
    spells_bits = p == 2 and re.search(r"0[xb]|<<|\^", text)
    if spells_bits and number > 3 and number.bit_count() % 2 == 0:
        raise InputError(
            f"the polynomial is reducible: it has the factor {variable}+1; if its highest term is "
            f"left out, add it, as in {variable}^8+0x1b"
        )
    if spells_bits or is_degree_known:
        return from_integer(number, p)
    if p == 2 and number > 3:
        digits = excerpt(str(number), 30) if number >> 4000 == 0 else "..."
        other = f"0b{digits}" if set(digits) <= set("01.") and digits != "..." else f"0x{digits}"
        raise InputError(
            f"the polynomial's bits could be those of {excerpt(hex(number), 30)} or of {other}; "
            "write one of those, or its terms"
        )
    raise InputError(f"the polynomial must have degree 2 or more; write its terms in {variable}")


def _field_modulo(base: PrimeField | None, f: polynomials.Polynomial, variable: str) -> Field:
    p = base.p if base else 2
    if len(f) < 3:
        raise InputError(f"the polynomial must have degree 2 or more modulo {excerpt(str(p))}")
    _check_size(p, len(f) - 1)
    f = polynomials.monic(f, p)
    if base is None:
        return _binary_quotient(sum(c << i for i, c in enumerate(f)), variable)
    if factor := polynomials.find_factor(f, p):
        shown = step_text(p, [factor[:-1]], [variable])
        raise InputError(f"the polynomial is reducible: it has the factor {shown}")
    return _labelled(base, tuple(f[:-1]))


def _binary_quotient(f: int, variable: str) -> BinaryField:
    if binary_polynomials.is_irreducible(f):
        return BinaryField(f, label=BinaryField(f).canonical)
    cause = "the polynomial is reducible"
    if factor := binary_polynomials.find_factor(f):
        shown = step_text(2, BinaryField(factor).levels, [variable])
        cause += f": it has the factor {shown}"
    raise InputError(f"{cause}; GF(2^{f.bit_length() - 1}) picks an irreducible one")
