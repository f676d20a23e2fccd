// The members that all its fields share. The file that includes this defines Elt.

use super::Base;
use ark_ff::{AdditiveGroup, Field, PrimeField};

pub struct Ctx {
    coefficient_bytes: usize,
}

impl Ctx {
    pub fn setup(field: &fqb::Field) -> Ctx {
        let coefficient_bytes = 8 * field.words as usize;
        Ctx { coefficient_bytes }
    }
    pub fn element_bytes(&self) -> usize {
        self.coefficient_bytes * Elt::extension_degree() as usize
    }
    pub fn load(&self, bytes: &[u8]) -> Elt {
        let coefficient = |bytes| Base::from_bigint(ark_ff::BigInt(fqb::read_words(bytes)));
        let coefficients = bytes.chunks(self.coefficient_bytes).flat_map(coefficient);
        Elt::from_base_prime_field_elems(coefficients)
            .unwrap_or_else(|| fqb::refuse("from_bigint", "it returned None"))
    }
    pub fn store(&self, bytes: &mut [u8], a: &Elt) {
        let places = bytes.chunks_mut(self.coefficient_bytes);
        for (bytes, coefficient) in places.zip(a.to_base_prime_field_elements()) {
            fqb::write_words(bytes, coefficient.into_bigint().as_ref());
        }
    }
    #[inline(always)]
    pub fn pin(&self, r: &mut Elt) {
        fqb::pin_words(r);
    }
    #[inline(always)]
    pub fn add(&self, a: &Elt, b: &Elt) -> Elt {
        *a + b
    }
    #[inline(always)]
    pub fn sub(&self, a: &Elt, b: &Elt) -> Elt {
        *a - b
    }
    #[inline(always)]
    pub fn neg(&self, a: &Elt) -> Elt {
        -*a
    }
    #[inline(always)]
    pub fn mul(&self, a: &Elt, b: &Elt) -> Elt {
        *a * b
    }
    #[inline(always)]
    pub fn sqr(&self, a: &Elt) -> Elt {
        a.square()
    }
    #[inline(always)]
    pub fn inv(&self, a: &Elt) -> Elt {
        a.inverse().unwrap_or_else(|| match *a == Elt::ZERO {
            true => Elt::ZERO,
            false => fqb::refuse("inverse", "it returned None"),
        })
    }
}
