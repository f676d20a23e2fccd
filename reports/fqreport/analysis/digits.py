"""Numbers with only the digits that mean something."""

import math
from collections.abc import Mapping

# Figures repeat to about 1%, so a fourth digit is noise however tight one run's interval is.
MOST_DIGITS = 3
FEWEST_DIGITS = 2


def _decimals(value: float, digits: int) -> int:
    return digits - 1 - int(f"{value:.{digits - 1}e}".partition("e")[2])


def _fixed(value: float, decimals: int) -> str:
    return f"{round(value, decimals):,.{max(decimals, 0)}f}"


def significant(value: float, digits: int = MOST_DIGITS) -> str:
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    return _fixed(value, _decimals(value, digits))


def measured(value: float, lo: float, hi: float) -> str:
    """The value, without its last digit if the interval reaches over ten units of that digit."""
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    decimals = _decimals(value, MOST_DIGITS)
    vague = (hi - lo) / 2 >= 10.0 ** (1 - decimals)
    return significant(value, FEWEST_DIGITS) if vague else _fixed(value, decimals)


def bound(value: float, upper: bool = True) -> str:
    """`≤125` or `≥2.49`, rounded outwards so that it stays true."""
    decimals = _decimals(value, MOST_DIGITS)
    units = round(value * 10.0**decimals, 6)  # Floating-point dust is no reason to round up.
    rounded = (math.ceil if upper else math.floor)(units) / 10.0**decimals
    return ("≤" if upper else "≥") + significant(rounded)


def counted(value: float) -> str:
    """A count, such as a simulator's cycles: exact if whole, and else a mean."""
    return f"{value:,.0f}" if value >= 100 or float(value).is_integer() else f"{value:.1f}"


def interval(lo: float, hi: float) -> str:
    """Both ends, with one digit more than a figure so that they differ."""
    return f"{significant(lo, MOST_DIGITS + 1)}–{significant(hi, MOST_DIGITS + 1)}"


def change(ratio: float) -> str:
    return f"{ratio - 1:+.1%}".replace("-", "−")


def operation_count(counts: Mapping[str, float]) -> str:
    """As papers write it: `1I + 5M + 4S + 1C + 8A`."""
    return " + ".join(counted(counts[letter]) + letter for letter in "IMSCA" if counts.get(letter))


def byte_count(count: int) -> str:
    """`96 B`, `1.5 KiB`, `128 MiB`"""
    power = min(max(count.bit_length() - 1, 0) // 10, 3)
    return f"{count / 1024**power:.4g} {('B', 'KiB', 'MiB', 'GiB')[power]}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
