"""The operations on scalars that Rust has no operator for, as small functions.

In each text, $name is the function's name, and $word its type.
"""

from string import Template

from fqgen.ir.types import DOUBLE, U64, Word
from fqgen.printers.rust.needs import ALWAYS, CFG, LONG_WORDS, alternatives, x86
from fqgen.printers.rust.spelling import INLINE, short

_WITH_ASSEMBLY = CFG["x86_64"] + CFG["aarch64"]
_TEXTS = {
    "mac": """(a: $word, b: $word, c: $word, d: $word) -> ($word, $word) {
    let t = $double::from(a).wrapping_mul(b.into()).wrapping_add(c.into()).wrapping_add(d.into());
    (t as $word, (t >> $bits) as $word)
}""",
    "mac_by_halves": """(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    let (m, mac) = (0xffffffff, |x: u64, y: u64, z: u64, w: u64| {
        x.wrapping_mul(y).wrapping_add(z).wrapping_add(w)
    });
    let (a, b) = ((&raw const a).read_volatile(), (&raw const b).read_volatile());
    let t0 = mac(a & m, b & m, c & m, d & m);
    let t1 = mac(a >> 32, b & m, t0 >> 32, c >> 32);
    let t2 = mac(a & m, b >> 32, t1 & m, d >> 32);
    ((t2 << 32) | (t0 & m), mac(a >> 32, b >> 32, t1 >> 32, t2 >> 32))
}""",
    "carry": """(a: $word, b: $word, c: $word) -> ($word, $word) {
    let t = a.wrapping_$verb(b).wrapping_$verb(c);
    (t, $hide(($top_bits) >> $top))
}""",
    "flagged": """(a: $word, b: $word, c: $word) -> ($word, $word) {
    let (s, first) = a.overflowing_$verb(b);
    let (t, second) = s.overflowing_$verb(c);
    (t, $hide($word::from(first | second)))
}""",
    "in_register": """(a: $word) -> $word {
    let mut word = a$widened;
    core::arch::asm!("/* {0} */", inout(reg) word, options(${pure}nomem, nostack, preserves_flags));
    word$narrowed
}""",
    "in_memory": "(a: $word) -> $word {\n    core::ptr::read_volatile(&raw const a)\n}",
    "itself": "(a: $word) -> $word {\n    a\n}",
    "shr": """(a: f64, power: f64) -> f64 {
    truncate_f64(a * (1.0 / power)) as f64
}""",
    "and": """(a: f64, power: f64) -> f64 {
    a - truncate_f64(a * (1.0 / power)) as f64 * power
}""",
    "by_sse": """(a: f64) -> i64 {
    core::arch::x86_64::_mm_cvttsd_si64(core::arch::x86_64::_mm_set_sd(a))
}""",
    "saturating": "(a: f64) -> i64 {\n    a as i64\n}",
    "forget": """(a: *mut u8, _: usize) {
    core::arch::asm!("/* {0} */", in(reg) a, options(nostack, preserves_flags));
}""",
    "rewrite": """(a: *mut u8, size: usize) {
    for i in 0..size {
        a.add(i).write_volatile(a.add(i).read());
    }
}""",
}
_CARRIES = {
    "adc": ("add", "(a & b) | ((a | b) & !t)"),
    "sbb": ("sub", "(!a & b) | ((!a | b) & t)"),
}
# With assembly, and without. There a comparison may be a branch.
_PAIRS = {
    **dict.fromkeys(_CARRIES, ("flagged", "carry")),
    **dict.fromkeys(("hide", "conceal"), ("in_register", "in_memory")),
    "blur": ("itself", "in_memory"),
    # For 32-bit RISC-V, LLVM 19 to 22 miscompile some products of a u64 and a constant, such as
    # (x + 1)·(1 − 2^61). So a factor is hidden there, here and in mac_by_halves.
    "factor": ("itself", "in_memory"),
    "forget": ("forget", "rewrite"),
    "truncate": ("by_sse", "saturating"),  # On x86-64, `as` compares its operand with the limits.
}
_CONDITIONS = {"truncate": x86("sse2"), "factor": LONG_WORDS}


def helper_name(operation: str, word: Word) -> str:
    return f"{operation}_{short(word)}"


def scalar_helper(operation: str, word: Word) -> tuple[str, list[tuple[str, Word]]]:
    """Its text, and the helpers that it calls."""
    verb, top_bits = _CARRIES.get(operation, ("", ""))
    kind, narrow = short(word), word.bits < 64
    values = {
        "word": kind,
        "double": f"u{2 * word.bits}",
        "bits": word.bits,
        "top": word.bits - 1,
        "verb": verb,
        "top_bits": top_bits,
        "hide": helper_name("conceal", word),
        "pure": "pure, " * (operation == "conceal"),
        "widened": ".to_bits()" if word == DOUBLE else " as u64" * narrow,
        "narrowed": f" as {kind}" * narrow,
    }

    def item(key: str) -> str:
        text = (
            Template(_TEXTS[key]).substitute(values).replace("word as f64", "f64::from_bits(word)")
        )
        return f"{INLINE}\nunsafe fn {helper_name(operation, word)}{text}\n"

    if (operation, word) == ("mac", U64):  # On 32-bit RISC-V, a sum of u128 branches on its carry.
        choices = [(LONG_WORDS, item("mac")), (ALWAYS, item("mac_by_halves"))]
        return "".join(alternatives(choices)), []
    if operation not in _PAIRS:
        return item(operation), [("truncate", word)] * (word == DOUBLE)
    tuned, plain = map(item, _PAIRS[operation])
    condition = _CONDITIONS.get(operation, _WITH_ASSEMBLY)
    text = "".join(alternatives([(condition, tuned), (ALWAYS, plain)]))
    return text, [("conceal", word)] if verb else []
