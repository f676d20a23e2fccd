"""What a generated header promises of a valid element, as a claim for the prover.

It is read from the comment on the element's type, so what is proved is what the user is told.
"""

import re
from collections.abc import Callable

from fqbench.contract.model import Representation
from fqbench.fields.model import Field

_TYPE = re.compile(r"^/\*((?:[^*]|\*(?!/))*)\*/\ntypedef struct \{", re.MULTILINE)
_LIMBS = r"for B = 2\^(\d+)\..* valid when "


def _value(most: int) -> Representation:
    return Representation(value_max=most, strict=False, any_small=True)


def _limbs(bits: int, most: int, value: int | None = None) -> Representation:
    return Representation((bits,), most, value, strict=value is not None, any_small=True)


# Each is given the field, and the number in the phrase.
_PHRASES: dict[str, Callable[[Field, int], Representation]] = {
    r"Invariant: v < p\.|mod p, below p\.": lambda field, _: _value(field.characteristic - 1),
    r"Invariant: v < 2p\.": lambda field, _: _value(2 * field.characteristic - 1),
    r"Invariant: v <= (0x[\w ]+)\.": lambda _, most: _value(most),
    r"Invariant: none\.": lambda _, __: Representation(unbounded=True, any_small=True),
    _LIMBS + "each limb is at most 17B/16": lambda _, n: _limbs(n, 17 << n >> 4),
    _LIMBS + "that is below 2p and each limb is below B": lambda field, n: _limbs(
        n, 2**n - 1, 2 * field.characteristic - 1
    ),
    r"Any polynomial of (\d+) words": lambda _, words: _value(2 ** (64 * words) - 1),
    r"held as a\*x\^(\d+), fully reduced": lambda field, n: _value(field.order - 1 << n),
    r"bits from (\d+) up are zero": lambda _, bits: _value(2**bits - 1),
}


def representation(declarations: str, field: Field) -> Representation:
    """By the first type, of which an extension's elements are made."""
    first = _TYPE.search(declarations)
    said = " ".join(re.sub(r"\n \*", " ", first[1]).split()) if first else ""
    for phrase, meaning in _PHRASES.items():
        if found := re.search(phrase, said):
            number = found[1].replace(" ", "") if found.groups() else "0"  # A long one is wrapped.
            return meaning(field, int(number, 0))
    return Representation(any_small=True)
