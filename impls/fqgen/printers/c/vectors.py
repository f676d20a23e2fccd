"""Each operation on vectors as a small function: instructions where there are some, else a loop.

So a function on vectors is printed once, and has a portable twin. The intrinsics headers are
avoided: they take longer to compile than a whole kernel.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from string import Template
from typing import Any

from fqgen.ir.types import Word
from fqgen.printers.c.helpers import ON_DOUBLES, on_doubles

_NEEDS = {128: "FQ_VECTORS_128", 256: "FQ_VECTORS_256", 512: "FQ_VECTORS_512"}


def _need(word: Word) -> str:
    return f"defined({_NEEDS[word.bits * word.lanes]})"


def vector_type(word: Word, name: str) -> str:
    item = f"uint{word.bits}_t"
    return f"""\
#if {_need(word)}
typedef {item} {name} __attribute__((vector_size({word.bits * word.lanes // 8})));
#define {name}_at(x, i) (x)[i]
#define {name}_function FQ_INLINE
#else
typedef struct {{
  {item} lanes[{word.lanes}];
}} {name};
#define {name}_at(x, i) (x).lanes[i]
#define {name}_function FQ_STATIC
#endif
"""


@dataclass(frozen=True)
class _Helper:
    """`tuned` returns the result. `lane` sets $r, a lane of r, from $x, $y and $z of a, b, c."""

    parameters: str
    tuned: str
    lane: str
    also_needs: str = ""
    neon: str = ""  # In place of `tuned`, in 128 bits on AArch64.


def _operator(sign: str) -> _Helper:
    return _Helper("$v a, $v b", f"return a {sign} b;", f"$r = $x {sign} $y;")


def _shift(sign: str) -> _Helper:
    return _Helper("$v a, unsigned n", f"return a {sign} n;", f"$r = $x {sign} n;")


def _x86(mnemonic: str, output: str, first: str, second: str) -> str:
    text = f"{{{mnemonic} %2, %1, %0|{mnemonic} %0, %1, %2}}"
    return f'__asm__("{text}" : {output} : "$v_in"({first}), {second});\n  return a;'


def _barrier(volatile: str) -> _Helper:
    tuned = f'__asm__ {volatile}("" : "+$v_in"(a));\n  return a;'
    return _Helper("$v a", tuned.replace(" (", "("), "{ $s t = $x; FQ_HIDE(t); $r = t; }")


# Given the choice of memory, clang always spills.
_MUL32 = f"""\
#ifdef __clang__
  {_x86("vpmuludq", '"=$v_in"(a)', "a", '"$v_in"(b)')}
#else
  {_x86("vpmuludq", '"=$v_in"(a)', "a", '"${v_in}m"(b)')}
#endif"""
_MAC52_HIGH = """{
    const uint64_t m = 0x3ffffff, y0 = $y & m, y1 = $y >> 26 & m, z0 = $z & m, z1 = $z >> 26 & m;
    const uint64_t middle = FQ_TIMES(uint64_t, y0, z1) + FQ_TIMES(uint64_t, y1, z0);
    $r = $x + FQ_TIMES(uint64_t, y1, z1) + ((middle + (FQ_TIMES(uint64_t, y0, z0) >> 26)) >> 26);
  }"""
_MUL32_NEON = """\
typedef uint32_t halves __attribute__((vector_size(8)));
  const halves x = __builtin_convertvector(a, halves), y = __builtin_convertvector(b, halves);
  __asm__("umull %0.2d, %1.2s, %2.2s" : "=w"(a) : "w"(x), "w"(y));
  return a;"""
_LESS = """{
    const $s x = $x, y = $y;
    $s less = 0 - (((~x & y) | (~(x ^ y) & (x - y))) >> $top);
    FQ_HIDE(less);
    """
_HELPERS = {
    **{name: _operator(sign) for name, sign in (("add", "+"), ("sub", "-"), ("and", "&"))},
    **{name: _operator(sign) for name, sign in (("or", "|"), ("xor", "^"), ("shr_each", ">>"))},
    "shl": _shift("<<"),
    "shr": _shift(">>"),
    "mul": _Helper("$v a, $v b", "return a * b;", "$r = FQ_TIMES($s, $x, $y);"),
    "sar": _Helper(
        "$v a, unsigned n",
        "typedef int${bits}_t lanes __attribute__((vector_size(sizeof a)));\n"
        "  return ($v)((lanes)a >> n);",
        "{ $s t = ($s)((int${bits}_t)$x >> n); FQ_HIDE(t); $r = t; }",
    ),
    "below": _Helper("$v a, $v b", "return ($v)(a < b);", _LESS + "$r = less;\n  }"),
    "mul32": _Helper(
        "$v a, $v b",
        _MUL32,
        "$r = FQ_TIMES(uint64_t, (uint32_t)$x, (uint32_t)$y);",
        neon=_MUL32_NEON,
    ),
    "mac52_low": _Helper(
        "$v a, $v b, $v c",
        _x86("vpmadd52luq", '"+v"(a)', "b", '"v"(c)'),
        "$r = $x + (FQ_TIMES(uint64_t, $y, $z) & 0xfffffffffffffu);",
        "__AVX512IFMA__",
    ),
    "mac52_high": _Helper(
        "$v a, $v b, $v c",
        _x86("vpmadd52huq", '"+v"(a)', "b", '"v"(c)'),
        _MAC52_HIGH,
        "__AVX512IFMA__",
    ),
    "min": _Helper(
        "$v a, $v b",
        _x86("vpminud", '"=$v_in"(a)', "a", '"$v_in"(b)'),
        _LESS + "$r = y ^ ((x ^ y) & less);\n  }",
        neon='__asm__("umin %0.4s, %1.4s, %2.4s" : "=w"(a) : "w"(a), "w"(b));\n  return a;',
    ),
    "hide": _barrier("volatile"),
    "conceal": _barrier(""),
    "all": _Helper("$s a", "const $v zero = {0};\n  return zero + a;", "$r = a;"),
    "read": _Helper("const $s *a", "$v r;\n  memcpy(&r, a, sizeof r);\n  return r;", "$r = a[i];"),
}


def _gather(word: Word, *_: Any) -> _Helper:
    listed = [f"a{i}" for i in range(word.lanes)]
    braced = f"{{{', '.join(listed)}}}"
    parameters = ", ".join(f"$s {name}" for name in listed)
    lane = f"{{ const $s all[] = {braced}; $r = all[i]; }}"
    return _Helper(parameters, f"const $v r = {braced};\n  return r;", lane)


def _shuffle(word: Word, pattern: tuple[int, ...]) -> _Helper:
    listed, n = ", ".join(map(str, pattern)), word.lanes
    tuned = f"""\
#ifdef __clang__
  return __builtin_shufflevector(a, b, {listed});
#else
  const $v pattern = {{{listed}}};
  return __builtin_shuffle(a, b, pattern);
#endif"""
    lane = f"""{{
    static const int from[] = {{{listed}}};
    $r = from[i] < {n} ? ${{v}}_at(a, from[i] % {n}) : ${{v}}_at(b, from[i] % {n});
  }}"""
    return _Helper("$v a, $v b", tuned, lane)


def _recut(word: Word, source: str) -> _Helper:
    if word.bits == 32:
        lane = f"$r = (uint32_t)({source}_at(a, i / 2) >> i % 2 * 32);"
    else:
        lane = f"$r = (uint64_t){source}_at(a, 2 * i + 1) << 32 | {source}_at(a, 2 * i);"
    return _Helper(f"{source} a", "return ($v)a;", lane)


def _clmul(_: Word, a_lane: int, b_lane: int) -> _Helper:
    """It has no portable twin: a binary field has a module on words for that."""
    arm = "pmull2 %0.1q, %1.2d, %2.2d" if a_lane else "pmull %0.1q, %1.1d, %2.1d"
    crossed = f"b[{a_lane}] = b[{b_lane}]; /* PMULL cannot cross lanes. */\n  " * (a_lane != b_lane)
    tuned = f"""\
#ifdef __x86_64__
  typedef long long signed_lanes __attribute__((vector_size(16)));
  return ($v)__builtin_ia32_pclmulqdq128((signed_lanes)a, (signed_lanes)b, 0x{b_lane}{a_lane});
#else
  {crossed}__asm__(".arch_extension aes\\n\\t{arm}" : "=w"(a) : "w"(a), "w"(b));
  return a;
#endif"""
    return _Helper("$v a, $v b", tuned, "")


def _on_doubles(operation: str, word: Word) -> _Helper:
    formula, fused = ON_DOUBLES[operation], "z" in ON_DOUBLES[operation]
    pairs = list(zip("xyz"[: 2 + fused], "abc", strict=False))
    head = (
        "FQ_AS_WRITTEN\n  typedef double reals __attribute__((vector_size(sizeof a)));\n"
        f"  const reals {', '.join(f'{x} = (reals){a}' for x, a in pairs)};\n"
    )
    tuned = f"{head}  return ($v)({formula.replace('FQ_FMA', f'FQ_FMA_{64 * word.lanes}')});"
    lane = f"{{\n    FQ_AS_WRITTEN\n    {on_doubles(operation, '$x $y $z', '$r =')}\n  }}"
    parameters = ", ".join(f"$v {a}" for _, a in pairs)
    return _Helper(parameters, tuned, lane, "FQ_FUSED", neon=tuned)


_MADE: dict[str, Callable[..., _Helper]] = {
    "gather": _gather,
    "shuffle": _shuffle,
    "recut": _recut,
    "clmul": _clmul,
    **{name: partial(_on_doubles, name) for name in ON_DOUBLES},
}


def vector_helper(operation: str, word: Word, name: str, type_name: str, *detail: Any) -> str:
    if operation == "write":
        head = f"{type_name}_function void {name}(uint{word.bits}_t *r, {type_name} a)"
        return f"{head} {{ memcpy(r, &a, sizeof a); }}\n"
    if operation == "pin":
        return f"""\
{type_name}_function void {name}({type_name} a) {{
#if {_need(word)}
  __asm__ volatile("" : : FQ_VECTOR_REGISTER(a));
#endif
  (void)a;
}}
"""
    helper = _MADE[operation](word, *detail) if operation in _MADE else _HELPERS[operation]
    tuned = helper.tuned if helper.tuned[0] == "#" else f"  {helper.tuned}"
    short = word.bits * word.lanes == 128
    if short and "$v_in" in tuned and not helper.neon:
        x86, arm = (tuned.replace("$v_in", letter) for letter in "vw")
        tuned = f"#ifdef __x86_64__\n{x86}\n#else\n{arm}\n#endif"
    if helper.lane:
        need = _need(word) + f" && defined({helper.also_needs})" * bool(helper.also_needs)
        loop = (
            f"  $v r = {{0}};\n  for (int i = 0; i < {word.lanes}; i++) {helper.lane}\n  return r;"
        )
        if short and helper.neon:
            x86 = "" if helper.also_needs else f"#elif defined(FQ_VECTORS_256)\n{tuned}\n"
            tuned = f"#if defined(FQ_NEON)\n  {helper.neon}\n{x86}#else\n{loop}\n#endif"
        else:
            tuned = f"#if {need}\n{tuned}\n#else\n{loop}\n#endif"
    lanes = {key: f"{type_name}_at({of}, i)" for key, of in zip("rxyz", "rabc", strict=True)}
    return Template(f"${{v}}_function $v {name}({helper.parameters}) {{\n{tuned}\n}}\n").substitute(
        lanes, v=type_name, s=f"uint{word.bits}_t", bits=word.bits, top=word.bits - 1, v_in="v"
    )
