"""The word-level programs, interpreted: each representation, product and word size."""

import random
from dataclasses import replace

import pytest

from fqgen.prime.functions import functions, wide_limit
from fqgen.prime.pseudo_mersenne import LazyPseudoMersenne
from fqgen.prime.variants import representations
from fqgen.words.products import COLUMNS, KARATSUBA
from generator import primes
from generator.interpreter import Interpreter


def operations(form):
    """(name, limit of a, limit of b, the result's residue, its limit)."""
    limit, scale = form.limit, pow(2, -form.radix_bits, form.p)
    lazy = isinstance(form, LazyPseudoMersenne)
    top = form.magnitude_limit(form.top_magnitude) if lazy else limit
    yield "mul", top, top, lambda a, b: a * b * scale, limit
    yield "sqr", top, 0, lambda a, _: a * a * scale, limit
    if form.product in (COLUMNS, KARATSUBA):
        return
    yield "add", limit, limit, lambda a, b: a + b, limit
    yield "sub", limit, limit, lambda a, b: a - b, limit
    yield "neg", limit, 0, lambda a, _: -a, limit
    yield "mul_small", top, 2**32 - 1, lambda a, b: a * b, limit
    yield "reduce", wide_limit(form), 0, lambda a, _: a * scale, limit
    yield "to_words", limit, 0, lambda a, _: a, form.p - 1
    if lazy:
        yield "carry", top, 0, lambda a, _: a, limit
        for name, formula in (("add", lambda a, b: a + b), ("sub", lambda a, b: a - b)):
            accepts, gives = form.lazy_bounds[name]
            for pair in {accepts, (1, 1)}:
                most = sum(x * y for x, y in zip(gives, (1, *pair), strict=False))
                a_limit, b_limit, r_limit = map(form.magnitude_limit, (*pair, most))
                yield f"{name}_lazy", a_limit, b_limit, formula, r_limit


def check(p, word_bits, samples):
    rng, forms = random.Random(p), representations(p, word_bits)
    for form in [*forms, *(replace(forms[0], product=way) for way in (COLUMNS, KARATSUBA))]:
        table = functions(form, "t")
        for name, a_limit, b_limit, formula, limit in operations(form):
            xs, ys = (primes.awkward(top, p, word_bits, rng, 8) for top in (a_limit, b_limit))
            drawn = [(rng.choice(xs), rng.choice(ys)) for _ in range(samples)]
            for a, b in [(a_limit, b_limit), (0, b_limit), *drawn]:
                code = Interpreter(word_bits, a=a, b=b)
                table[name].program(code)
                assert code.stored <= limit, (form, name, a, b)
                assert code.stored % p == formula(a, b) % p, (form, name, a, b)


@pytest.mark.parametrize("word_bits", [32, 64])
def test_named_primes(word_bits):
    for p in primes.NAMED:
        if word_bits == 64 or p < 2**256:
            check(p, word_bits, 1)


def test_primes_around_each_word_boundary():
    for words in range(1, 5):
        for p in primes.around_boundary(words):
            check(p, 64, 1)


def test_bytes_as_words():
    for p in (
        3,
        127,
        251,
        257,
        65521,
        2**24 - 3,
        2**31 - 1,
        2**32 - 5,
        2**40 - 1307,
        primes.GOLDILOCKS,
    ):
        check(p, 8, 4)


@pytest.mark.sweep
@pytest.mark.parametrize("word_bits", [8, 16, 32, 64])
def test_every_short_prime_and_many_long_ones(word_bits):
    short = [p for p in range(3, 1100) if primes.is_prime(p)]
    for p in [*short, *primes.NAMED, *primes.seeded(90, word_bits)]:
        if p.bit_length() <= min(576, 16 * word_bits):
            check(p, word_bits, 3)
