"""`ff::Field` and `ff::PrimeField`, for a prime field."""

from collections.abc import Mapping
from dataclasses import dataclass
from string import Template


@dataclass(frozen=True)
class Release:
    """The versions of the crates, and how an element is drawn."""

    ff: str
    rand_core: str
    random: str


_RANDOM = """fn random(mut rng: impl rand_core::RngCore) -> Self {
        let radix = Self::set_u64(1 << 32).sqr();
        (0..$words).fold(Self::ZERO, |sum, _| sum * radix + Self::set_u64(rng.next_u64()))
    }"""
_TRY_RANDOM = """\
fn try_random<R: rand_core::TryRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let radix = Self::set_u64(1 << 32).sqr();
        (0..$words).try_fold(Self::ZERO, |sum, _| {
            Ok(sum * radix + Self::set_u64(rng.try_next_u64()?))
        })
    }"""
RELEASES = {"ff": Release("0.14", "0.10", _TRY_RANDOM), "ff-0.13": Release("0.13", "0.6", _RANDOM)}

_ARRAY = "/// Little-endian bytes.\npub type Repr = [u8; BYTES];\n"
# An array of more than 32 has no Default.
_STRUCT = """\
/// Little-endian bytes.
#[derive(Clone, Copy, Debug)]
pub struct Repr(pub [u8; BYTES]);

impl Default for Repr {
    fn default() -> Self {
        Self([0; BYTES])
    }
}

impl From<[u8; BYTES]> for Repr {
    fn from(bytes: [u8; BYTES]) -> Self {
        Self(bytes)
    }
}

impl AsRef<[u8]> for Repr {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl AsMut<[u8]> for Repr {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
"""
_TRAITS = """\
fn choice(bit: bool) -> subtle::Choice {
    u8::from(bit).into()
}

impl subtle::ConstantTimeEq for Elt {
    fn ct_eq(&self, other: &Self) -> subtle::Choice {
        choice(self.equal(other))
    }
}

impl subtle::ConditionallySelectable for Elt {
    fn conditional_select(a: &Self, b: &Self, choice: subtle::Choice) -> Self {
        a.select(b, choice.unwrap_u8() != 0)
    }
}

impl ff::Field for Elt {
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;

    /// It reduces 128 bits more than p has, so its bias is below 2^-128.
    $random

    #[inline]
    fn square(&self) -> Self {
        self.sqr()
    }

    #[inline]
    fn double(&self) -> Self {
        self + self
    }

    fn invert(&self) -> subtle::CtOption<Self> {
        subtle::CtOption::new(self.inv(), !choice(Self::is_zero(self)))
    }

    fn sqrt(&self) -> subtle::CtOption<Self> {
        let (root, found) = Self::sqrt(self);
        subtle::CtOption::new(root, choice(found))
    }

    fn sqrt_ratio(num: &Self, div: &Self) -> (subtle::Choice, Self) {
        let ratio = num / div;
        let (root, found) = Self::sqrt(&ratio);
        let (other, _) = Self::sqrt(&(ratio * <Self as ff::PrimeField>::ROOT_OF_UNITY));
        let defined = choice(Self::is_zero(num)) | !choice(Self::is_zero(div));
        (choice(found) & defined, other.select(&root, found))
    }
}

impl ff::PrimeField for Elt {
    type Repr = Repr;

    const MODULUS: &'static str = "$modulus";
    const NUM_BITS: u32 = $bits;
    const CAPACITY: u32 = $capacity;
    const S: u32 = $adicity;
    /// $generator
    const MULTIPLICATIVE_GENERATOR: Self = Self(kernel::ELT_MULTIPLICATIVE_GENERATOR);
    const TWO_INV: Self = Self(kernel::ELT_TWO_INV);
    const ROOT_OF_UNITY: Self = Self(kernel::ELT_ROOT_OF_UNITY);
    const ROOT_OF_UNITY_INV: Self = Self(kernel::ELT_ROOT_OF_UNITY_INV);
    const DELTA: Self = Self(kernel::ELT_DELTA);

    fn from_repr(repr: Repr) -> subtle::CtOption<Self> {
        let (element, valid) = Self::from_bytes_checked(&repr$inside);
        subtle::CtOption::new(element, choice(valid))
    }

    fn to_repr(&self) -> Repr {
        self.to_bytes()$wrapped
    }

    fn is_odd(&self) -> subtle::Choice {
        choice(Self::is_odd(self))
    }
}
"""


def _adicity(p: int) -> int:
    return ((p - 1) & (1 - p)).bit_length() - 1


def constants(p: int, generator: int) -> Mapping[str, int]:
    s = _adicity(p)
    root = pow(generator, p >> s, p)
    return {
        "MULTIPLICATIVE_GENERATOR": generator,
        "TWO_INV": (p + 1) // 2,
        "ROOT_OF_UNITY": root,
        "ROOT_OF_UNITY_INV": pow(root, -1, p),
        "DELTA": pow(generator, 1 << s, p),
    }


def traits(p: int, release: Release, generator: int, unfactored: int) -> str:
    """`unfactored` is 0, or the least that a prime factor of p − 1 can be if it was not found."""
    bits = p.bit_length()
    doubt = (
        f", unless it is a q-th power for a prime q above {unfactored} that\n"
        "    /// divides p - 1, which was not factored further"
    )
    long = bits > 256
    text = Template(_TRAITS.replace("$random", release.random)).substitute(
        words=-(-bits // 64) + 2,
        modulus=hex(p),
        bits=bits,
        capacity=bits - 1,
        adicity=_adicity(p),
        generator=f"{generator}, the least generator{doubt if unfactored else ''}.",
        inside=".0" * long,
        wrapped=".into()" * long,
    )
    return f"{_STRUCT if long else _ARRAY}\n{text}"
