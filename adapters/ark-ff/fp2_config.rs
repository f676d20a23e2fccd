// Base[t]/(t^2 - W). SMALL_W is W as a signed integer if that is small, and otherwise 0.

use super::{MINUS_ONE, SMALL_W, W};

#[derive(Clone, Copy)]
pub struct Config;

#[inline(always)]
fn times(a: &Base, factor: u32) -> Base {
    let mut total = *a;
    for bit in (0..factor.ilog2()).rev() {
        total.double_in_place();
        if factor >> bit & 1 == 1 {
            total += a;
        }
    }
    total
}

#[inline(always)]
fn times_magnitude(a: &Base) -> Base {
    times(a, SMALL_W.unsigned_abs())
}

/// Like the curve crates of arkworks, this replaces products by a small W with additions.
impl ark_ff::Fp2Config for Config {
    type Fp = Base;
    const NONRESIDUE: Base = W;
    const FROBENIUS_COEFF_FP2_C1: &[Base] = &[Base::ONE, MINUS_ONE];

    #[inline(always)]
    fn mul_fp_by_nonresidue_in_place(a: &mut Base) -> &mut Base {
        *a = match SMALL_W {
            0 => *a * W,
            1.. => times_magnitude(a),
            _ => -times_magnitude(a),
        };
        a
    }

    /// y = x + W y
    #[inline(always)]
    fn mul_fp_by_nonresidue_and_add(y: &mut Base, x: &Base) {
        *y = match SMALL_W {
            ..0 => *x - times_magnitude(y),
            _ => *x + *Self::mul_fp_by_nonresidue_in_place(y),
        };
    }

    /// y = x + (W + 1) y
    #[inline(always)]
    fn mul_fp_by_nonresidue_plus_one_and_add(y: &mut Base, x: &Base) {
        match SMALL_W {
            -1 => *y = *x,
            _ => Self::mul_fp_by_nonresidue_and_add(y, &(*x + *y)),
        }
    }

    /// y = x - W y
    #[inline(always)]
    fn sub_and_mul_fp_by_nonresidue(y: &mut Base, x: &Base) {
        *y = match SMALL_W {
            ..0 => *x + times_magnitude(y),
            _ => *x - *Self::mul_fp_by_nonresidue_in_place(y),
        };
    }
}
