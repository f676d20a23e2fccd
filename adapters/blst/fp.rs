//! The base field.

pub use blst::blst_fp as Elt;
use blst::{blst_fp_add as add, blst_fp_cneg as cneg, blst_fp_inverse as inverse};
use blst::{blst_fp_mul as mul, blst_fp_sqr as sqr, blst_fp_sub as sub};

include!("arithmetic.rs");

impl Ctx {
    pub fn load(&self, bytes: &[u8]) -> Elt {
        let mut r = Elt::default();
        unsafe { blst::blst_fp_from_uint64(&mut r, fqb::read_words::<6>(bytes).as_ptr()) };
        r
    }
    pub fn store(&self, bytes: &mut [u8], a: &Elt) {
        let mut words = [0; 6];
        unsafe { blst::blst_uint64_from_fp(words.as_mut_ptr(), a) };
        fqb::write_words(bytes, &words);
    }
}
