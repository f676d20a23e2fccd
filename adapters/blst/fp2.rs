//! The base field with a square root of -1.

pub use blst::blst_fp2 as Elt;
use blst::{blst_fp2_add as add, blst_fp2_cneg as cneg, blst_fp2_inverse as inverse};
use blst::{blst_fp2_mul as mul, blst_fp2_sqr as sqr, blst_fp2_sub as sub};

include!("arithmetic.rs");

#[inline(always)]
fn coefficient(a: &Cell<Elt>, i: usize) -> *mut blst::blst_fp {
    unsafe { &raw mut (*a.as_ptr()).fp[i] }
}

impl Ctx {
    pub fn load(&self, bytes: &[u8]) -> Elt {
        let mut r = Elt::default();
        for (part, bytes) in r.fp.iter_mut().zip(bytes.chunks(48)) {
            unsafe { blst::blst_fp_from_lendian(part, bytes.as_ptr()) };
        }
        r
    }
    pub fn store(&self, bytes: &mut [u8], a: &Elt) {
        for (part, bytes) in a.fp.iter().zip(bytes.chunks_mut(48)) {
            unsafe { blst::blst_lendian_from_fp(bytes.as_mut_ptr(), part) };
        }
    }
    /// The constant term goes last, since r may be b.
    #[inline(always)]
    pub fn mul_base(&self, r: &Cell<Elt>, a: &Cell<Elt>, b: &Cell<Elt>) {
        for i in [1, 0] {
            unsafe { blst::blst_fp_mul(coefficient(r, i), coefficient(a, i), coefficient(b, 0)) }
        }
    }
    /// The conjugate.
    #[inline(always)]
    pub fn frobenius(&self, r: &Cell<Elt>, a: &Cell<Elt>, _: u32) {
        unsafe {
            *coefficient(r, 0) = *coefficient(a, 0);
            blst::blst_fp_cneg(coefficient(r, 1), coefficient(a, 1), true);
        }
    }
}
