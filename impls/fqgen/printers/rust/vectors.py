"""Each operation on vectors as a small function: intrinsics where there are some, else by lanes.

In each text, $v is the vector's type and $s a lane's. For x86-64, $m begins an intrinsic's name and
$e and $si end it. For AArch64, $u ends it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from string import Template
from typing import Any

from fqgen.ir.types import Word
from fqgen.printers.rust.helpers import helper_name
from fqgen.printers.rust.needs import ALWAYS, alternatives, arm, x86
from fqgen.printers.rust.spelling import INLINE, short

# By width: the feature, the intrinsics' prefix, and the class of registers.
_X86 = {
    128: ("sse2", "_mm", "xmm_reg"),
    256: ("avx2", "_mm256", "ymm_reg"),
    512: ("avx512f", "_mm512", "zmm_reg"),
}


def vector_type(word: Word) -> str:
    name, width = short(word).capitalize(), word.bits * word.lanes
    native = [(x86(_X86[width][0]), f"core::arch::x86_64::__m{width}i")]
    if width == 128:
        native.append((arm("neon"), f"core::arch::aarch64::uint{word.bits}x{word.lanes}_t"))
    kinds = [*native, (ALWAYS, f"[u{word.bits}; {word.lanes}]")]
    return "".join(alternatives([(need, f"type {name} = {kind};\n") for need, kind in kinds]))


@dataclass(frozen=True)
class _Helper:
    """`lane` is lane i of the result, from the arrays x, y and z of the lanes of a, b and c."""

    parameters: str
    lane: str
    x86: str = ""
    neon: str = ""
    # A width -> the features that it needs on x86-64 beyond its own, or None if it has no way.
    features: dict[int, tuple[str, ...] | None] = field(default_factory=dict)


_ONE, _TWO, _THREE, _SHIFT = "a: $v", "a: $v, b: $v", "a: $v, b: $v, c: $v", "a: $v, n: usize"
_BORROWS = "(!x[i] & y[i]) | (!(x[i] ^ y[i]) & x[i].wrapping_sub(y[i]))"
_LESS = f"$hide(0_$s.wrapping_sub(({_BORROWS}) >> $top))"
_COUNT = "_mm_cvtsi32_si128(n as i32)"
_IFMA: dict[int, tuple[str, ...] | None] = {
    **dict.fromkeys((128, 256), ("avx512ifma", "avx512vl")),
    512: ("avx512ifma",),
}


def _arithmetic(name: str) -> _Helper:
    return _Helper(
        _TWO, f"x[i].wrapping_{name}(y[i])", f"${{m}}_{name}_$e(a, b)", f"v{name}q_$u(a, b)"
    )


def _bitwise(name: str, sign: str, neon: str) -> _Helper:
    return _Helper(_TWO, f"x[i] {sign} y[i]", f"${{m}}_{name}_$si(a, b)", f"v{neon}q_$u(a, b)")


def _barrier(pure: str) -> _Helper:
    def text(registers: str, modifier: str) -> str:
        options = f"options({pure}nomem, nostack, preserves_flags)"
        statement = f'asm!("/* {{0{modifier}}} */", inout({registers}) r, {options});'
        return f"let mut r = a;\n    core::arch::{statement}\n    r"

    return _Helper(_ONE, "$hide(x[i])", text("$registers", ""), text("vreg", ":v"))


_HELPERS = {
    "add": _arithmetic("add"),
    "sub": _arithmetic("sub"),
    "and": _bitwise("and", "&", "and"),
    "or": _bitwise("or", "|", "orr"),
    "xor": _bitwise("xor", "^", "eor"),
    "shl": _Helper(
        _SHIFT, "x[i] << n", f"${{m}}_sll_$e(a, {_COUNT})", "vshlq_$u(a, vdupq_n_s$bits(n as _))"
    ),
    "shr": _Helper(
        _SHIFT,
        "x[i] >> n",
        f"${{m}}_srl_$e(a, {_COUNT})",
        "vshlq_$u(a, vdupq_n_s$bits(-(n as i$bits)))",
    ),
    "shr_each": _Helper(_TWO, "x[i] >> y[i]", "${m}_srlv_$e(a, b)", features={128: ("avx2",)}),
    "mul32": _Helper(
        _TWO,
        "(x[i] & 0xffffffff).wrapping_mul(y[i] & 0xffffffff)",
        'let r;\n    core::arch::asm!("vpmuludq {0}, {1}, {2}", lateout($registers) r, '
        "in($registers) a, in($registers) b,\n        "
        "options(pure, nomem, nostack, preserves_flags));\n    r",
        "vmull_u32(vmovn_u64(a), vmovn_u64(b))",
        {128: ("avx",)},
    ),
    "mac52_low": _Helper(
        _THREE,
        "x[i].wrapping_add(y[i].wrapping_mul(z[i]) & 0xfffffffffffff)",
        "${m}_madd52lo_epu64(a, b, c)",
        features=_IFMA,
    ),
    "mac52_high": _Helper(
        _THREE,
        "x[i].wrapping_add($mac(y[i] << 12, z[i] & 0xfffffffffffff, 0, 0).1)",
        "${m}_madd52hi_epu64(a, b, c)",
        features=_IFMA,
    ),
    "hide": _barrier(""),
    "conceal": _barrier("pure, "),
    "all": _Helper("a: $s", "a"),
}


def _mul(word: Word) -> _Helper:
    tuned = ("${m}_mullo_epi32(a, b)", "vmulq_u32(a, b)") if word.bits == 32 else ("", "")
    return _Helper(_TWO, "x[i].wrapping_mul(y[i])", *tuned, {128: ("sse4.1",)})


def _min(word: Word) -> _Helper:
    tuned = ("${m}_min_epu32(a, b)", "vminq_u32(a, b)") if word.bits == 32 else ("", "")
    return _Helper(_TWO, f"y[i] ^ ((x[i] ^ y[i]) & {_LESS})", *tuned, {128: ("sse4.1",)})


def _sar(word: Word) -> _Helper:
    tuned = f"${{m}}_sra_$e(a, {_COUNT})"
    if word.bits == 64 and word.lanes < 8:
        tuned = (
            "let sign = ${m}_cmpgt_epi64(${m}_setzero_$si(), a);\n    "
            f"${{m}}_xor_$si(${{m}}_srl_epi64(${{m}}_xor_$si(a, sign), {_COUNT}), sign)"
        )
    neon = "vreinterpretq_${u}_s$bits(vshlq_s$bits(vreinterpretq_s${bits}_$u(a), "
    neon += "vdupq_n_s$bits(-(n as i$bits))))"
    return _Helper(_SHIFT, "$hide((x[i] as i$bits >> n) as $s)", tuned, neon, {128: ("sse4.2",)})


def _below(word: Word) -> _Helper:
    if word.bits * word.lanes == 512:
        tuned = "_mm512_maskz_set1_$e(_mm512_cmplt_epu${bits}_mask(a, b), -1)"
    else:
        tuned = (
            f"let top = ${{m}}_set1_${{e}}{'x' * (word.bits == 64)}(i$bits::MIN);\n    "
            "${m}_cmpgt_$e(${m}_xor_$si(b, top), ${m}_xor_$si(a, top))"
        )
    return _Helper(_TWO, _LESS, tuned, "vcltq_$u(a, b)", {128: ("sse4.2",)})


def _shuffle(word: Word, pattern: tuple[int, ...]) -> _Helper:
    lanes = (f"{'xy'[each // word.lanes]}[{each % word.lanes}]" for each in pattern)
    return _Helper(_TWO, f"[{', '.join(lanes)}]")


def _recut(word: Word) -> _Helper:
    """Whatever the order of bytes."""
    source = Word(96 - word.bits, word.bits * word.lanes // (96 - word.bits))
    lane = "(x[i / 2] >> (i % 2 * 32)) as u32"
    if word.bits == 64:
        lane = "(u64::from(x[2 * i + 1]) << 32) | u64::from(x[2 * i])"
    neon = f"vreinterpretq_${{u}}_u{source.bits}(a)"
    return _Helper(f"a: {short(source).capitalize()}", lane, "a", neon)


def _clmul(_: Word, a_lane: int, b_lane: int) -> _Helper:
    """It has no portable twin: a binary field has a module on words for that."""
    factors = f"vgetq_lane_u64::<{a_lane}>(a), vgetq_lane_u64::<{b_lane}>(b)"
    tuned = f"_mm_clmulepi64_si128::<0x{b_lane}{a_lane}>(a, b)"
    return _Helper(_TWO, "", tuned, f"vreinterpretq_u64_p128(vmull_p64({factors}))")


_MADE: dict[str, Callable[..., _Helper]] = {
    "mul": _mul,
    "min": _min,
    "sar": _sar,
    "below": _below,
    "shuffle": _shuffle,
    "recut": _recut,
    "clmul": _clmul,
}


def lanes_of(vector: str, word: Word) -> str:
    kinds = f"{short(word).capitalize()}, [u{word.bits}; {word.lanes}]"
    return f"core::mem::transmute::<{kinds}>({vector})"


def vector_of(lanes: str, word: Word) -> str:
    return (
        f"core::mem::transmute::<[u{word.bits}; {word.lanes}], {short(word).capitalize()}>({lanes})"
    )


def _by_lanes(helper: _Helper, word: Word) -> str:
    lines = []
    for array, parameter in zip("xyz", helper.parameters.split(", "), strict=False):
        name, kind = parameter.split(": ")
        if f"{array}[" in helper.lane:
            bits = word.bits if kind == "$v" else 96 - word.bits
            source = Word(bits, word.bits * word.lanes // bits)
            lines.append(f"let {array} = {lanes_of(name, source)};")
        elif kind == "$v":
            lines.append(f"let _ = {name};")
    if helper.lane == "a":
        return vector_of(f"[a; {word.lanes}]", word)
    if helper.lane[0] == "[":
        return "\n    ".join([*lines, vector_of(helper.lane, word)])
    lines += [f"let mut r = [0; {word.lanes}];", f"for i in 0..{word.lanes} {{"]
    return "\n    ".join([*lines, f"    r[i] = {helper.lane};", "}", vector_of("r", word)])


def vector_helper(
    operation: str, word: Word, name: str, *detail: Any
) -> tuple[str, list[tuple[str, Word]]]:
    """Its text, and the helpers that it calls."""
    helper = _MADE[operation](word, *detail) if operation in _MADE else _HELPERS[operation]
    width = word.bits * word.lanes
    feature, prefix, registers = _X86[width]
    bodies = []
    if helper.x86 and (more := helper.features.get(width, ())) is not None:
        body = re.sub(r"\$\{m\}|\b_mm", r"core::arch::x86_64::\g<0>", helper.x86)
        bodies.append((x86(feature, *more), body))
    if helper.neon and width == 128:
        body = re.sub(r"\bv[a-z]+_", r"core::arch::aarch64::\g<0>", helper.neon)
        bodies.append((arm("neon"), body))
    bodies += [(ALWAYS, _by_lanes(helper, word))] if helper.lane else []
    head = f"unsafe fn {name}({helper.parameters}) -> $v"
    # A loop at every use would take minutes to compile.
    items = [
        (need, f"{'#[inline]' if need == ALWAYS else INLINE}\n{head} {{\n    {body}\n}}\n")
        for need, body in bodies
    ]
    text = Template("".join(alternatives(items))).substitute(
        v=short(word).capitalize(),
        s=short(word.scalar),
        bits=word.bits,
        top=word.bits - 1,
        hide=helper_name("hide", word.scalar),
        mac=helper_name("mac", word.scalar),
        m=prefix,
        e=f"epi{word.bits}",
        si=f"si{width}",
        u=f"u{word.bits}",
        registers=registers,
    )
    return text, [(each, word.scalar) for each in ("hide", "mac") if f"${each}" in helper.lane]
