//! Fp6[w]/(w^2 - v).

pub type Elt = ark_ff::Fp12<Config>;

include!("arithmetic.rs");
include!("fp6_config.rs");

impl ark_ff::Fp12Config for Config {
    type Fp6Config = Config;
    const NONRESIDUE: Fp6 = Fp6::new(Fp2::ZERO, Fp2::ONE, Fp2::ZERO);
    const FROBENIUS_COEFF_FP12_C1: &[Fp2] = &in_fp2(super::FP12_C1);
}

impl Ctx {
    #[inline(always)]
    pub fn mul_base(&self, a: &Elt, b: &Elt) -> Elt {
        a.mul_by_base_prime_field(&b.c0.c0.c0)
    }
    /// The sixth power is the conjugate, which `frobenius_map` would reach by products.
    #[inline(always)]
    pub fn frobenius(&self, a: &Elt, k: u32) -> Elt {
        match k {
            6 => *a.clone().conjugate_in_place(),
            _ => a.frobenius_map(k as usize),
        }
    }
}
