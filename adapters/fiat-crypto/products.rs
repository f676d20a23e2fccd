//! A form for which the crate has only a product and a square, so the conversions are ours.

use super::*;

pub struct Ctx {
    prime: [u64; 5],
}
pub type Elt = [u64; LIMBS];

impl Ctx {
    pub fn setup(field: &fqb::Field) -> Ctx {
        let mut prime = [0; 5];
        prime[..4].copy_from_slice(field.prime());
        Ctx { prime }
    }
    pub fn load(&self, bytes: &[u8]) -> Elt {
        let mut r = [0; LIMBS];
        for bit in 0..256 {
            r[bit / LIMB_BITS] |= u64::from(bytes[bit / 8] >> (bit % 8) & 1) << (bit % LIMB_BITS);
        }
        r
    }
    /// The limbs overlap, and their sum is below 3p.
    pub fn store(&self, bytes: &mut [u8], a: &Elt) {
        let mut columns = [0i128; 5];
        for (i, &limb) in a.iter().enumerate() {
            columns[i * LIMB_BITS / 64] += i128::from(limb) << (i * LIMB_BITS % 64);
        }
        loop {
            let (mut words, mut carry) = ([0; 5], 0);
            for i in 0..5 {
                carry += columns[i];
                (words[i], carry) = (carry as u64, carry >> 64);
                columns[i] -= i128::from(self.prime[i]);
            }
            if carry < 0 {
                return;
            }
            fqb::write_words(bytes, &words[..4]);
        }
    }
    #[inline(always)]
    pub fn pin(&self, r: &mut Elt) {
        fqb::pin_words(r);
    }
    #[inline(always)]
    pub fn mul(&self, a: &Elt, b: &Elt) -> Elt {
        let mut r = [0; LIMBS];
        mul(&mut r, a, b);
        r
    }
    #[inline(always)]
    pub fn sqr(&self, a: &Elt) -> Elt {
        let mut r = [0; LIMBS];
        square(&mut r, a);
        r
    }
}
