// Fp2[v]/(v^3 - K - i), for a small K. The parent gives the Frobenius maps' constants as pairs.

use super::{K, XI};
use ark_ff::Fp2Config;

include!("fp2_config.rs");

type Fp2 = ark_ff::Fp2<Config>;
pub type Fp6 = ark_ff::Fp6<Config>;

const fn in_fp2<const N: usize>(pairs: [[Base; 2]; N]) -> [Fp2; N] {
    let (mut elements, mut i) = ([Fp2::ZERO; N], 0);
    while i < N {
        elements[i] = Fp2::new(pairs[i][0], pairs[i][1]);
        i += 1;
    }
    elements
}

impl ark_ff::Fp6Config for Config {
    type Fp2Config = Config;
    const NONRESIDUE: Fp2 = in_fp2(XI)[0];
    const FROBENIUS_COEFF_FP6_C1: &[Fp2] = &in_fp2(super::FP6_C1);
    const FROBENIUS_COEFF_FP6_C2: &[Fp2] = &in_fp2(super::FP6_C2);

    /// By additions, as in the curve crates.
    #[inline(always)]
    fn mul_fp2_by_nonresidue_in_place(a: &mut Fp2) -> &mut Fp2 {
        let mut c0 = a.c1;
        Config::mul_fp_by_nonresidue_and_add(&mut c0, &times(&a.c0, K));
        *a = Fp2::new(c0, times(&a.c1, K) + a.c0);
        a
    }
}
