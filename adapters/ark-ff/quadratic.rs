//! A quadratic extension.

pub type Elt = ark_ff::Fp2<Config>;

include!("arithmetic.rs");
include!("fp2_config.rs");

impl Ctx {
    #[inline(always)]
    pub fn mul_base(&self, a: &Elt, b: &Elt) -> Elt {
        let mut r = *a;
        r.mul_assign_by_fp(&b.c0);
        r
    }
    /// The conjugate, which `frobenius_map` would reach by a product.
    #[inline(always)]
    pub fn frobenius(&self, a: &Elt, _: u32) -> Elt {
        *a.clone().conjugate_in_place()
    }
}
