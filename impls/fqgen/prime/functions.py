"""The C functions of a representation on saturated words, each with its word-level program."""

from collections.abc import Callable

from fqgen.backends.function import Function
from fqgen.prime.pseudo_mersenne import LazyPseudoMersenne
from fqgen.prime.representation import Representation
from fqgen.words.routine import Routine
from fqgen.words.values import ZERO, Number, single, word_count

WIDE_TERMS = 256
_MOST_WORDS_INLINED = 6


def wide_limit(form: Representation) -> int:
    return WIDE_TERMS * form.limit**2


def functions(form: Representation, tag: str) -> dict[str, Function]:
    """By name, without the prefix."""
    fq, word = f"fq_{tag}", f"uint{form.word_bits}_t"
    short = form.words <= _MOST_WORDS_INLINED
    # A parameter is its C type and its bound.
    element, wide = (f"{fq}_elt", form.limit), (f"{fq}_wide", wide_limit(form))
    top = (
        (element[0], form.magnitude_limit(form.top_magnitude))
        if isinstance(form, LazyPseudoMersenne)
        else element
    )
    table: dict[str, Function] = {}

    def define(
        name: str,
        comment: str,
        operation: Callable[..., Number],
        result: tuple[str, int],
        *operands: tuple[str, int],
        inline: bool = True,
    ) -> None:
        parameters, places, requires = [f"{result[0]} *r"], {"r": "r->v[{}]"}, []
        for letter, (kind, bound) in zip("ab", operands, strict=False):
            if kind == "uint32_t":
                parameters.append(f"{kind} {letter}")
                shifted = f"({word})({letter} >> {form.word_bits} * {{}})"
                places[letter] = letter if form.word_bits >= 32 else shifted
            else:
                parameters.append(f"const {kind} *{letter}")
                places[letter] = f"{letter}->v[{{}}]"
                requires += check(letter, kind, bound)

        def program(code: Routine) -> None:
            loaded = [code.load(n, bound) for n, (_, bound) in zip("ab", operands, strict=False)]
            value = operation(code, *loaded)
            assert value.max <= result[1]
            code.store(
                "r", value, word_count(result[1], form.word_bits) if result == wide else form.words
            )

        storage = "FQ_INLINE" if inline else "FQ_STATIC"
        signature = f"{storage} void {fq}_{name}({', '.join(parameters)})"
        table[name] = Function(comment, signature, places, program, requires, check("r", *result))

    def check(letter: str, kind: str, bound: int) -> list[str]:
        if kind != element[0] or bound >= form.capacity - 1:
            return []
        return [f"{fq}_within({letter}, {-(-bound // form.limit)})"]

    def neg(code: Routine, a: Number) -> Number:
        return form.sub(code, single(ZERO), a)

    def add_wide(code: Routine, a: Number, b: Number) -> Number:
        return code.add(a, b, bound=wide[1])

    define("add", "r = a + b", form.add, element, element, element)
    define("sub", "r = a - b", form.sub, element, element, element)
    define("neg", "r = -a", neg, element, element)
    define("mul", "r = a*b", form.mul, element, top, top, inline=short)
    define("sqr", "r = a*a", form.sqr, element, top, inline=short)
    define(
        "mul_small",
        "r = a*b, for any 32-bit b",
        form.mul_small,
        element,
        top,
        ("uint32_t", 2**32 - 1),
    )
    multiply, square = form.product.multiply, form.product.square
    define("mul_wide", "r = a*b, unreduced", multiply, wide, element, element, inline=short)
    define("sqr_wide", "r = a*a, unreduced", square, wide, element, inline=short)
    summed = f"r = a + b, which together hold at most {WIDE_TERMS} products"
    define("add_wide", summed, add_wide, wide, wide, wide)
    define("reduce", "r = a, reduced", form.reduce, element, wide, inline=short)
    if isinstance(form, LazyPseudoMersenne):
        most = f"of magnitude up to {form.top_magnitude}"
        define("carry", f"r = a, for a {most}. So may a factor be.", form.fold, element, top)
        for name, sign, operation in (("add", "+", form.add_lazy), ("sub", "-", form.sub_lazy)):
            accepts, gives = form.lazy_bounds[name]
            terms = zip(gives, ("", "a's", "b's"), strict=False)
            comment = (
                f"r = a {sign} b, for magnitudes up to {accepts[0]} and {accepts[1]}. "
                f"That of r is {' + '.join(text or str(n) for n, text in terms if n)}."
            )
            operands = [(element[0], form.magnitude_limit(magnitude)) for magnitude in accepts]
            define(f"{name}_lazy", comment, operation, top, *operands)
    return table | _moves(form, fq) | _conversions(form, fq)


def _moves(form: Representation, fq: str) -> dict[str, Function]:
    elt, anything = f"{fq}_elt", form.capacity - 1
    places = {name: f"{name}->v[{{}}]" for name in "rab"} | {"bit": f"(uint{form.word_bits}_t)bit"}

    def copy(code: Routine) -> None:
        code.store("r", code.load("a", anything), form.words)

    def select(code: Routine) -> None:
        mask = code.mask(code.load("bit", 1).word(0))
        code.store(
            "r", code.select(mask, code.load("a", anything), code.load("b", anything)), form.words
        )

    def cswap(code: Routine) -> None:
        mask = code.mask(code.load("bit", 1).word(0))
        a, b = code.load("a", anything), code.load("b", anything)
        first, second = code.emit_swap(mask, a.words, b.words)
        code.store("a", code.number(first), form.words)
        code.store("b", code.number(second), form.words)

    void, bit = f"FQ_INLINE void {fq}", ["bit <= 1"]
    return {
        "copy": Function("r = a", f"{void}_copy({elt} *r, const {elt} *a)", places, copy),
        "select": Function(
            "r = a if bit is 0, and b if it is 1",
            f"{void}_select({elt} *r, const {elt} *a, const {elt} *b, unsigned bit)",
            places,
            select,
            bit,
        ),
        "cswap": Function(
            "Exchanges a and b if bit is 1, and not if it is 0.",
            f"{void}_cswap({elt} *a, {elt} *b, unsigned bit)",
            places,
            cswap,
            bit,
        ),
    }


def _conversions(form: Representation, fq: str) -> dict[str, Function]:
    elt, word = f"{fq}_elt", f"uint{form.word_bits}_t"

    def to_words(code: Routine) -> None:
        code.store("r", form.canonical(code, code.load("a", form.limit)), form.words)

    def absorb(code: Routine) -> None:
        most = 256 ** word_count(form.p, 8) - 1
        code.store("r", form.fold(code, code.load("a", most)), form.words)

    return {
        "to_words": Function(
            "The words that a holds, reduced below p.",
            f"FQ_STATIC void {fq}_to_words({word} *r, const {elt} *a)",
            {"r": "r[{}]", "a": "a->v[{}]"},
            to_words,
            [f"{fq}_within(a, 1)"],
        ),
        "absorb": Function(
            f"Holds a number of {fq.upper()}_BYTES bytes as an element.",
            f"FQ_STATIC void {fq}_absorb({elt} *r, const {word} *a)",
            {"r": "r->v[{}]", "a": "a[{}]"},
            absorb,
        ),
    }
