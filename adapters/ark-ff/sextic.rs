//! Fp2[v]/(v^3 - K - i).

pub type Elt = Fp6;

include!("arithmetic.rs");
include!("fp6_config.rs");

impl Ctx {
    #[inline(always)]
    pub fn mul_base(&self, a: &Elt, b: &Elt) -> Elt {
        a.mul_by_base_prime_field(&b.c0.c0)
    }
    #[inline(always)]
    pub fn frobenius(&self, a: &Elt, k: u32) -> Elt {
        a.frobenius_map(k as usize)
    }
}
