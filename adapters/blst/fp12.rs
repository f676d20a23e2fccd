//! The pairing's tower. blst exports no sums for it, so those go by its six parts in Fp2.

pub use blst::blst_fp12 as Elt;
use blst::{blst_fp, blst_fp2};
use blst::{blst_fp12_inverse as inverse, blst_fp12_mul as mul, blst_fp12_sqr as sqr};

include!("arithmetic.rs");

#[inline(always)]
unsafe fn add(r: *mut Elt, a: *const Elt, b: *const Elt) {
    let (r, a, b) = (
        r.cast::<blst_fp2>(),
        a.cast::<blst_fp2>(),
        b.cast::<blst_fp2>(),
    );
    (0..6).for_each(|i| unsafe { blst::blst_fp2_add(r.add(i), a.add(i), b.add(i)) });
}

#[inline(always)]
unsafe fn sub(r: *mut Elt, a: *const Elt, b: *const Elt) {
    let (r, a, b) = (
        r.cast::<blst_fp2>(),
        a.cast::<blst_fp2>(),
        b.cast::<blst_fp2>(),
    );
    (0..6).for_each(|i| unsafe { blst::blst_fp2_sub(r.add(i), a.add(i), b.add(i)) });
}

#[inline(always)]
unsafe fn cneg(r: *mut Elt, a: *const Elt, flag: bool) {
    let (r, a) = (r.cast::<blst_fp2>(), a.cast::<blst_fp2>());
    (0..6).for_each(|i| unsafe { blst::blst_fp2_cneg(r.add(i), a.add(i), flag) });
}

#[inline(always)]
fn coefficient(a: *const Elt, i: usize) -> *mut blst_fp {
    a.cast::<blst_fp>().cast_mut().wrapping_add(i)
}

impl Ctx {
    pub fn load(&self, bytes: &[u8]) -> Elt {
        let mut r = Elt::default();
        for (i, bytes) in bytes.chunks(48).enumerate() {
            unsafe { blst::blst_fp_from_lendian(coefficient(&raw mut r, i), bytes.as_ptr()) };
        }
        r
    }
    pub fn store(&self, bytes: &mut [u8], a: &Elt) {
        for (i, bytes) in bytes.chunks_mut(48).enumerate() {
            unsafe { blst::blst_lendian_from_fp(bytes.as_mut_ptr(), coefficient(a, i)) };
        }
    }
    /// The constant term goes last, since r may be b.
    #[inline(always)]
    pub fn mul_base(&self, r: &Cell<Elt>, a: &Cell<Elt>, b: &Cell<Elt>) {
        let (r, a, b) = (r.as_ptr(), a.as_ptr(), b.as_ptr());
        for i in (0..12).rev() {
            unsafe { blst::blst_fp_mul(coefficient(r, i), coefficient(a, i), coefficient(b, 0)) }
        }
    }
    /// blst has the powers 1, 2 and 3, and the conjugate is the sixth.
    #[inline(always)]
    pub fn frobenius(&self, r: &Cell<Elt>, a: &Cell<Elt>, k: u32) {
        let (r, a, k) = (r.as_ptr(), a.as_ptr(), k as usize);
        unsafe {
            match k % 6 {
                0 => *r = *a,
                low => blst::blst_fp12_frobenius_map(r, a, low.min(3)),
            }
            if k % 6 > 3 {
                blst::blst_fp12_frobenius_map(r, r, k % 6 - 3);
            }
            if k >= 6 {
                blst::blst_fp12_conjugate(r);
            }
        }
    }
}
