//! The scalar field.

pub use blst::blst_fr as Elt;
use blst::{blst_fr_add as add, blst_fr_cneg as cneg, blst_fr_inverse as inverse};
use blst::{blst_fr_mul as mul, blst_fr_sqr as sqr, blst_fr_sub as sub};

include!("arithmetic.rs");

impl Ctx {
    pub fn load(&self, bytes: &[u8]) -> Elt {
        let mut r = Elt::default();
        unsafe { blst::blst_fr_from_uint64(&mut r, fqb::read_words::<4>(bytes).as_ptr()) };
        r
    }
    pub fn store(&self, bytes: &mut [u8], a: &Elt) {
        let mut words = [0; 4];
        unsafe { blst::blst_uint64_from_fr(words.as_mut_ptr(), a) };
        fqb::write_words(bytes, &words);
    }
}
