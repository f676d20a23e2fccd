"""What a body or a module needs of the user's compiler, as conditions of `cfg`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

Terms: TypeAlias = tuple[str, ...]  # All of them hold. The first names the processor.
Condition: TypeAlias = tuple[Terms, ...]  # One of them holds.

ALWAYS: Condition = ((),)
LONG_WORDS: Condition = (('target_pointer_width = "64"',),)
# `--cfg fq_portable` leaves out all assembly and intrinsics. Miri can run neither.
_TUNED = *LONG_WORDS[0], "not(any(miri, fq_portable))"


def _on(arch: str, features: Iterable[str], *more: str) -> Condition:
    listed = (f'target_feature = "{feature}"' for feature in features)
    return ((f'target_arch = "{arch}"', *listed, *more, *_TUNED),)


def x86(*features: str) -> Condition:
    return _on("x86_64", features)


def arm(*features: str) -> Condition:
    """Lanes are numbered as they lie in memory only if the low byte comes first."""
    return _on("aarch64", features, *['target_endian = "little"'] * bool(features))


# By the name of a need, for which C has the macro FQ_NEED.
CFG = {
    "": ALWAYS,
    "x86_64": x86(),
    "x86_64_adx": x86("adx", "bmi2"),
    "x86_64_avx2": x86("adx", "bmi2", "avx2"),
    "x86_64_ifma": x86("adx", "bmi2", "avx2", "avx512f", "avx512vl", "avx512dq", "avx512ifma"),
    "aarch64": arm(),
    "carryless": x86("sse2", "pclmulqdq") + arm("neon", "aes"),
    "doubles": x86("sse2") + arm("neon"),
}


def _weakest(choices: Sequence[Terms]) -> Condition:
    """Without those that imply another."""
    return tuple(dict.fromkeys(x for x in choices if not any({*y} < {*x} for y in choices)))


def _joined(operator: str, parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"{operator}({', '.join(parts)})"


def _unless(terms: Terms, earlier: Sequence[Terms]) -> Terms:
    rivals = [x for x in earlier if not terms or x[0] == terms[0]]
    rest = _weakest([tuple(term for term in x if term not in terms) for x in rivals])
    return (*terms, f"not({_joined('any', [_joined('all', x) for x in rest])})") if rest else terms


def alternatives(items: Sequence[tuple[Condition, str]]) -> Iterator[str]:
    """The best first, each under an attribute that rules out those before it.

    Equal neighbours stand once.
    """
    kept: list[tuple[Condition, str]] = []
    for condition, item in items:
        if kept and kept[-1][1] == item:
            condition = _weakest(kept.pop()[0] + condition)
        kept.append((condition, item))
    earlier: Condition = ()
    for condition, item in kept:
        choices = [_unless(terms, earlier) for terms in condition]
        whole = _joined("any", [_joined("all", terms) for terms in choices])
        yield f"#[cfg({whole})]\n{item}" if any(choices) else item
        earlier += condition
