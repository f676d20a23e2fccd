//! Saturated limbs in Montgomery form, always below p.

use super::*;
use {montgomery_domain_field_element as Mont, non_montgomery_domain_field_element as Plain};

include!("result.rs");

pub struct Ctx;
pub type Elt = [u64; LIMBS];

impl Ctx {
    pub fn setup(_: &fqb::Field) -> Ctx {
        Ctx
    }
    pub fn load(&self, bytes: &[u8]) -> Elt {
        result!(to_montgomery(Plain(fqb::read_words(bytes))) -> Mont)
    }
    pub fn store(&self, bytes: &mut [u8], a: &Elt) {
        fqb::write_words(bytes, &result!(from_montgomery(Mont(*a)) -> Plain));
    }
    #[inline(always)]
    pub fn pin(&self, r: &mut Elt) {
        fqb::pin_words(r);
    }
    #[inline(always)]
    pub fn add(&self, a: &Elt, b: &Elt) -> Elt {
        result!(add(Mont(*a), Mont(*b)) -> Mont)
    }
    #[inline(always)]
    pub fn sub(&self, a: &Elt, b: &Elt) -> Elt {
        result!(sub(Mont(*a), Mont(*b)) -> Mont)
    }
    #[inline(always)]
    pub fn mul(&self, a: &Elt, b: &Elt) -> Elt {
        result!(mul(Mont(*a), Mont(*b)) -> Mont)
    }
    #[inline(always)]
    pub fn neg(&self, a: &Elt) -> Elt {
        result!(opp(Mont(*a)) -> Mont)
    }
    #[inline(always)]
    pub fn sqr(&self, a: &Elt) -> Elt {
        result!(square(Mont(*a)) -> Mont)
    }
}
