"""The key `representation` of a variant: what a proof is told of its elements."""

from dataclasses import dataclass
from fractions import Fraction

from fqbench.adapters.keys import Keys
from fqbench.contract.model import Representation
from fqbench.fields.model import Field
from fqbench.syntax.errors import InputError, suggestion
from fqbench.syntax.expressions import integer_value, parse_expression

_KEY = "representation"
_LIMITS = ("limbs_below", "value_below")


def _number(text: str, p: int) -> int:
    return integer_value(parse_expression(text, juxtaposition=True), {"p": Fraction(p)})


@dataclass(frozen=True)
class Declared:
    """The limits are formulas, in which p is the field's prime."""

    limb_bits: tuple[int, ...] = ()
    limbs_below: str = ""
    value_below: str = ""

    def for_field(self, field: Field) -> Representation:
        texts = (self.limbs_below, self.value_below)
        most = (_number(text, field.characteristic) - 1 if text else None for text in texts)
        return Representation(self.limb_bits, next(most), next(most))


def read_representation(keys: Keys) -> Declared:
    table = {name.replace("-", "_"): value for name, value in keys.table(_KEY).items()}
    for name in table.keys() - {"limb_bits", *_LIMITS}:
        near = suggestion(name, ("limb_bits", *_LIMITS))
        raise keys.error(_KEY, f"{_KEY} has no key {name}{near}")
    bits = table.get("limb_bits", [])
    bits = bits if isinstance(bits, list) else [bits]
    if not all(type(each) is int and 1 <= each <= 64 for each in bits):
        raise keys.error(
            _KEY, "limb_bits must be a number from 1 to 64, or a list such as [26, 25]"
        )
    limits = [str(table.get(name, "")).strip() for name in _LIMITS]
    for name, text in zip(_LIMITS, limits, strict=True):
        try:
            if text and _number(text, 2**61 - 1) < 2:
                raise InputError("it must be at least 2")
        except InputError as error:
            raise keys.error(_KEY, f'{name}: {error.cause}; write it as "2^52" or "2*p"') from None
    return Declared(tuple(bits), *limits)
