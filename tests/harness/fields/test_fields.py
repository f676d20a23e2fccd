import itertools
import math
import random
import time

import pytest

from fqbench.fields import binary_polynomials, polynomials, primes
from fqbench.fields.model import BinaryField, ExtensionField, PrimeField
from fqbench.fields.reader import named_fields, parse_field, parse_fields, tabulated_polynomials
from fqbench.syntax.errors import InputError

P25519 = 2**255 - 19
OEF = ExtensionField(PrimeField(2**32 - 5), (2**32 - 7, 0, 0, 0, 0))
B163 = BinaryField(1 << 163 | 0b11001001)


@pytest.mark.parametrize(
    "text",
    [
        "2^255-19", " 2 ^ 255 - 19 ;", "2**255-19", "2²⁵⁵ − 19", "2^{255}-19", "$2^{255} - 19$",
        "GF(2^255-19)", "gf( 2^255 – 19 )", r"\mathbb{F}_{2^{255}-19}", "𝔽(2^255-19)", "P25519",
        "p = 2^255 - 19", "2·2^254 - 19", r"2 \times 2^{254}-19", "2×2^254−19",
        "\ufeff2^255-19\r\n",
        "2^255\u00a0-\u202f19", str(P25519), f"{P25519:_}", f"{P25519:,}".replace(",", " "),
        hex(P25519), hex(P25519).upper(), "0x7FFFFFFF " + "FFFFFFFF " * 6 + "FFFFFFED",
        f"{P25519:#_x}", f"00{P25519}", "GF((2^255-19)^1)",
    ],
)  # fmt: skip
def test_spellings_of_a_prime(text):
    field = parse_field(text)
    assert field == PrimeField(P25519)
    assert parse_field(field.name) == field


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GF(2^163)", B163),
        ("GF(2¹⁶³)", B163),
        ("F_{2^{163}}", B163),
        ("GF(2)[x]/(x^163+x^7+x^6+x^3+1)", B163),
        ("F₂[T] / (1 + T³ + T⁶ + T⁷ + T¹⁶³)", B163),
        ("GF(2)[z]/<z**163 - z^7 + z^6 + z^3 + 3>", B163),
        ("GF(256)", BinaryField(0x11B)),
        ("GF(2^32-5)[t]/(t^5-2)", OEF),
        ("GF((2^32-5)^5)", OEF),
        ("GF((2³² − 5)⁵)", OEF),
        ("GF(4294967291^5)", OEF),
        ("GF(2^32-5)[u]/(3u^5 - 6)", OEF),
        ("GF(9)", ExtensionField(PrimeField(3), (1, 0))),
        ("GF(7)[t]/((t+1)^2 + 1)", ExtensionField(PrimeField(7), (2, 2))),
        ("GF(Baby-Bear^4)", ExtensionField(PrimeField(2013265921), (2013265921 - 11, 0, 0, 0))),
        ("GF(2^8+1)", PrimeField(257)),
        ("P-256", PrimeField(2**256 - 2**224 + 2**192 + 2**96 - 1)),
        ("2^31-1", PrimeField(2**31 - 1)),
    ],
)
def test_other_spellings(text, expected):
    field = parse_field(text)
    assert field == expected
    assert parse_field(field.name) == parse_field(field.canonical) == field


def test_labels_are_tidy_and_show_a_chosen_modulus():
    assert parse_field("GF(2¹²⁷ − 735)").name == "2^127-735"
    assert parse_field("BN254_Scalar").name == "bn254-scalar"
    assert parse_field("GF((2^20-3)^4)").name == "GF(2^20-3)[t]/(t^4-2)"
    assert parse_field("GF((2^8+1)^8)").name == "GF(2^8+1)[t]/(t^8-3)"
    assert parse_field("GF(5^3)").name == "GF(5)[t]/(t^3+t+1)"  # No binomial, as 3 ∤ 4.


def test_primes_of_no_special_form_follow_their_rule():
    for name, bits in [("p50b", 50), *((f"p{words}w", 64 * words) for words in range(1, 10))]:
        above = itertools.count(math.isqrt(3 << 2 * bits - 2) + 1)
        assert named_fields()[name].p == next(filter(primes.is_prime, above))


def test_pairing_primes_follow_their_polynomials():
    fields, z, w = named_fields(), 4965661367192848881, -0xD201000000010000
    assert fields["bn254-base"].p == 36 * z**4 + 36 * z**3 + 24 * z**2 + 6 * z + 1
    assert fields["bn254-scalar"].p == 36 * z**4 + 36 * z**3 + 18 * z**2 + 6 * z + 1
    assert fields["bls12-381-scalar"].p == w**4 - w**2 + 1
    assert fields["bls12-381-base"].p == (w - 1) ** 2 * (w**4 - w**2 + 1) // 3 + w
    assert fields["bls12-381-fp2"] == ExtensionField(fields["bls12-381-base"], (1, 0))


def test_shipped_polynomials_are_those_of_the_search():
    assert set(tabulated_polynomials()) == {*range(2, 257), 283, 409, 571}
    for n, polynomial in tabulated_polynomials().items():
        assert binary_polynomials.lowest_weight_polynomial(n) == polynomial
    assert parse_field("GF(2^521)").polynomial == 1 << 521 | 1 << 32 | 1


def test_primality_against_a_sieve_and_on_pseudoprimes():
    start, size = 1_000_000, 60_000  # Just above where trial division stops deciding.
    composite = {m for d in range(2, 1100) for m in range(-start % d, size, d)}
    assert [primes.is_prime(start + i) for i in range(size)] == [
        i not in composite for i in range(size)
    ]
    for n in (1093**2, 25326001, 3825123056546413051, 318665857834031151167461, 2**67 - 1):
        assert not primes.is_prime(n)


@pytest.mark.parametrize(("p", "m", "count"), [(3, 4, 18), (3, 6, 116), (5, 4, 150), (7, 3, 112)])
def test_irreducible_polynomials_are_as_many_as_gauss_counted(p, m, count):
    found = 0
    for lower in itertools.product(range(p), repeat=m):
        factor = polynomials.find_factor([*lower, 1], p)
        found += factor is None
        if factor:
            assert 1 < len(factor) <= m and not polynomials.remainder([*lower, 1], factor, p)
    assert found == count


@pytest.mark.parametrize(("n", "count"), [(2, 1), (6, 9), (8, 30), (10, 99)])
def test_irreducible_binary_polynomials_are_as_many_as_gauss_counted(n, count):
    reducible = [f for f in range(1 << n, 2 << n) if not binary_polynomials.is_irreducible(f)]
    assert len(reducible) == 2**n - count
    for f in reducible:
        factor = binary_polynomials.find_factor(f)
        assert 1 < factor < 1 << n and binary_polynomials.remainder(f, factor) == 0


def test_a_factor_is_named_even_if_none_is_small():
    with pytest.raises(InputError, match=r"factor x\^113\+x\^(9|15)\+1"):
        parse_field("GF(2)[x]/((x^113+x^9+1)(x^113+x^15+1))")
    with pytest.raises(InputError, match=r"factor x\^127\+x\+1"):
        parse_field("GF(2)[x]/((x^127+x+1)(x^233+x^74+1))")
    assert parse_field("GF(3)[t]/(t^97+t^12+2)").degree == 97
    with pytest.raises(InputError, match=r"factor t\^97\+t\^12-1"):
        parse_field("GF(3)[t]/((t^97+t^12+2)(t^193+t^12+2))")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2^255-21", "composite.*divisible by 11"),
        ("561", "divisible by 3"),
        ("2^64+1", "divisible by 274177"),
        ("(2^127-1)*(2^255-19)", "composite"),
        ("2^251", r"write GF\(2\^251\)"),
        ("GF(6^2)", "composite"),
        ("GF(15)[t]/(t^2+1)", "divisible by 3"),
        ("GF(2)[x]/(x^8+x+1)", r"reducible.*factor x\^2\+x\+1"),
        ("GF(13)[t]/(t^2+1)", r"reducible.*factor t[-+]5"),
        ("GF(7)[t]/(t^4-3)", r"reducible.*factor t\^2"),
        ("GF(7)[t]/(t^2)", "factor t$"),
        ("GF(7)[t]/(7t^2+t)", "degree 2 or more"),
        ("GF(7)[t]/(x^2+1)", "in t, not 'x'"),
        ("GF(9)[t]/(t^2+t+2)", "t already stands for a lower level"),
        ("bn254", "ambiguous; say bn254-base, bn254-scalar"),
        ("secp256k2", "did you mean secp256k1"),
        ("ffffffff00000001", "starts with 0x"),
        ("", "empty"),
        ("0", "not prime"),
        ("1", "not prime"),
        ("-7", "not prime"),
        ("2", "too small"),
        ("7/2", "whole number"),
        ("1/0", "division by zero"),
        ("2^255-", "expected a name or a number"),
        ("(2^255-19", r"expected '\)'"),
        ("__import__('os')", "expected"),
        ("9^9^9^9", "limit"),
        ("2^8192+1", "limit"),
        ("GF(2^8193)", "limit"),
        ("GF(3^5170)", "limit"),
        ("GF(3^509)", "limit of degree 128; give one"),
        ("GF(2^9^9^9)", "limit"),
        ("GF((2^4423-1)^2)", "limit"),
        ("GF(2)[x]/(x^9^9+1)", "limit"),
        ("GF(3)[x]/((x^4000+1)^4000)", "limit"),
        pytest.param("9" * 50_000, "limit", id="digits"),
        pytest.param("1+" * 2_000_000, "limit", id="length"),
        pytest.param("(" * 5000 + "7" + ")" * 5000, "nested", id="brackets"),
        pytest.param("-" * 5000 + "7", "nested", id="signs"),
    ],
)
def test_bad_fields_are_refused_at_once_with_place_and_cause(text, cause):
    start = time.process_time()
    with pytest.raises(InputError, match=cause) as refusal:
        parse_field(text, "suite.toml", 3)
    assert time.process_time() - start < 2
    assert str(refusal.value).startswith("suite.toml:3: field '") and len(str(refusal.value)) < 300


def test_ranges():
    assert [field.degree for field in parse_fields("GF(2^2..5)")] == [2, 3, 4, 5]
    assert parse_fields("GF((2^32-5)^{4..5})")[1] == OEF
    with pytest.raises(InputError, match="limit"):
        parse_fields("GF(2^2..99999)")


def test_mangled_fields_give_a_field_or_an_input_error():
    rng, samples = (
        random.Random(1),
        ["GF(2)[x]/(x^8+x^4+x^3+x+1)", "GF((2^8+1)^4)", "F(p50b)[t]/(t^2-7)"],
    )
    for _ in range(2000):
        text = list(rng.choice(samples))
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(len(text))] = rng.choice(["", *"()[]^*/-+.,_ 01xt²\0"])
        try:
            field = parse_field("".join(text))
        except InputError:
            continue
        assert parse_field(field.name) == field, "".join(text)
