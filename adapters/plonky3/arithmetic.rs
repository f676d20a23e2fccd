// What scalar and packed elements share. The file that includes this defines Elt.

use super::{Base, LANES, Scalar};
use p3_field::{BasedVectorSpace, Field, PrimeCharacteristicRing, PrimeField64};

const DEGREE: usize = <Scalar as BasedVectorSpace<Base>>::DIMENSION;

pub fn read_scalar(bytes: &[u8]) -> Scalar {
    let coefficient = |i: usize| Base::from_u64(fqb::read_words::<1>(&bytes[8 * i..])[0]);
    <Scalar as BasedVectorSpace<Base>>::from_basis_coefficients_fn(coefficient)
}

pub fn write_scalar(bytes: &mut [u8], a: &Scalar) {
    let coefficients: &[Base] = a.as_basis_coefficients_slice();
    for (bytes, coefficient) in bytes.chunks_mut(8).zip(coefficients) {
        fqb::write_words(bytes, &[coefficient.as_canonical_u64()]);
    }
}

#[inline(always)]
fn invert(a: &Scalar) -> Scalar {
    a.try_inverse().unwrap_or_else(|| match a.is_zero() {
        true => Scalar::ZERO,
        false => fqb::refuse("try_inverse", "it returned None"),
    })
}

pub struct Ctx;

impl Ctx {
    pub fn setup(_: &fqb::Field) -> Ctx {
        Ctx
    }
    #[inline(always)]
    pub fn add(&self, a: &Elt, b: &Elt) -> Elt {
        *a + *b
    }
    #[inline(always)]
    pub fn sub(&self, a: &Elt, b: &Elt) -> Elt {
        *a - *b
    }
    #[inline(always)]
    pub fn neg(&self, a: &Elt) -> Elt {
        -*a
    }
    #[inline(always)]
    pub fn mul(&self, a: &Elt, b: &Elt) -> Elt {
        *a * *b
    }
    #[inline(always)]
    pub fn sqr(&self, a: &Elt) -> Elt {
        a.square()
    }
}
