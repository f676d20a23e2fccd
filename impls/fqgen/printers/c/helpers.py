"""The operations on scalars that C has no operator for, as small functions.

In each text, $name is the function's name, and $word its type.
"""

import re
from string import Template

from fqgen.ir.types import Word

_MAC_64 = """\
#ifdef FQ_INT128
  __extension__ unsigned __int128 t = (unsigned __int128)a * b + c + d;
  *high = (uint64_t)(t >> 64);
  return (uint64_t)t;
#else
  const uint64_t m = 0xffffffffu;
  uint64_t t0 = FQ_TIMES(uint64_t, a & m, b & m) + (c & m) + (d & m);
  uint64_t t1 = FQ_TIMES(uint64_t, a >> 32, b & m) + (t0 >> 32) + (c >> 32);
  uint64_t t2 = FQ_TIMES(uint64_t, a & m, b >> 32) + (t1 & m) + (d >> 32);
  *high = FQ_TIMES(uint64_t, a >> 32, b >> 32) + (t1 >> 32) + (t2 >> 32);
  t0 = t2 << 32 | (t0 & m);
  FQ_BLUR(t0);
  return t0;
#endif"""
_MAC = """\
  $double t = ($double)(FQ_TIMES($double, a, b) + c + d);
  *high = ($word)(t >> $bits);
  return ($word)t;"""
_CARRY_64 = """\
  uint64_t s = a $sign b, t = s $sign c;
  FQ_BLUR(t);
#if defined(__x86_64__) || defined(__aarch64__) /* Elsewhere a comparison may be a branch. */
  *carry = $compared;
#else
  *carry = ($top_bits) >> 63;
#endif
  FQ_HIDE(*carry);
  return t;"""
_CARRY = """\
  $double t = ($double)(($double)a $sign b $sign c);
  FQ_BLUR(t);
  *carry = ($word)(t >> $bits & 1);
  return ($word)t;"""
_CARRIES = {
    "adc": ("+", "(uint64_t)(s < b) + (uint64_t)(t < c)", "(a & b) | ((a | b) & ~t)"),
    "sbb": ("-", "(uint64_t)(a < b) + (uint64_t)(s < c)", "(~a & b) | ((~a | b) & t)"),
}
_TEXTS = {
    "mac": """\
/* a*b + c + d, which fits two words. */
FQ_INLINE $word $name($word *high, $word a, $word b, $word c, $word d) {
$mac
}""",
    "carry": """\
/* a $sign b $sign c, for c of 0 or 1. */
FQ_INLINE $word $name($word *carry, $word a, $word b, $word c) {
  FQ_BLUR(a);
  FQ_BLUR(b);
$carry
}""",
    "put": """\
/* Stores every other word as signed. Else gcc packs neighbours into a vector, which is slower. */
FQ_INLINE void $name(uint64_t *place, uint64_t word) { *(int64_t *)place = (int64_t)word; }""",
    "conceal": """\
/* a itself, but the compiler can neither regroup what leads to it nor move that to vectors. */
FQ_INLINE $word $name($word a) {
#ifdef __GNUC__
  __asm__("" : "+r"(a));
#endif
  return a;
}""",
    "rest": """\
/* a mod b. Small processors cannot divide. */
FQ_INLINE $word $name($word a, $word b) {
  while (a >= b) a -= b;
  return a;
}""",
    "log2": """\
FQ_INLINE $word $name($word a) {
  $word log = 0;
  while (a >>= 1) log++;
  return log;
}""",
    "hide": """\
FQ_INLINE double $name(double a) {
#ifdef __x86_64__
  __asm__ volatile("" : "+x"(a));
#else
  FQ_FORGET(a);
#endif
  return a;
}""",
    "shr": """\
/* a / power, rounded down. Every double here is an integer below 2^53, so nothing else rounds. */
FQ_INLINE double $name(double a, double power) { return (double)(int64_t)(a * (1 / power)); }""",
    "and": """\
/* a mod power */
FQ_INLINE double $name(double a, double power) {
  FQ_AS_WRITTEN
  return a - (double)(int64_t)(a * (1 / power)) * power;
}""",
}

# Of the doubles x, y and z, which the words a, b and c spell.
ON_DOUBLES = {
    "fadd": "x + y",
    "fsub": "x - y",
    "fmul": "x * y",
    "fmadd": "FQ_FMA(x, y, z)",
    "fmsub": "FQ_FMA(x, y, -z)",
    "fnmadd": "FQ_FMA(-x, y, z)",
}


def on_doubles(operation: str, words: str, result: str) -> str:
    """Statements that set `result` from the operands' words, which `words` lists."""
    formula = ON_DOUBLES[operation]
    names = "xyz" if "z" in formula else "xy"
    pairs = zip(names, words.split(), strict=False)
    members = re.sub("[xyz]", r"\g<0>.real", formula)
    return (
        "union { uint64_t bits; double real; } "
        + ", ".join(f"{name} = {{{word}}}" for name, word in pairs)
        + f";\n    x.real = {members};\n    {result} x.bits;"
    )


def scalar_helper(operation: str, word: Word, name: str, type_name: str) -> str:
    if operation in ON_DOUBLES:
        listed = ", ".join(
            f"uint64_t {each}" for each in "abc"[: 2 + ("z" in ON_DOUBLES[operation])]
        )
        statements = on_doubles(operation, "a b c", "return")
        return f"FQ_INLINE uint64_t {name}({listed}) {{\n  FQ_AS_WRITTEN\n  {statements}\n}}\n"
    sign, compared, top_bits = _CARRIES.get(operation, ("", "", ""))
    values = {"sign": sign, "compared": compared, "top_bits": top_bits, "bits": word.bits}
    values |= {"name": name, "word": type_name, "double": f"uint{2 * word.bits}_t"}
    for key, long, other in (("mac", _MAC_64, _MAC), ("carry", _CARRY_64, _CARRY)):
        values[key] = Template(long if word.bits == 64 else other).substitute(values)
    return Template(_TEXTS["carry" if sign else operation]).substitute(values) + "\n"
