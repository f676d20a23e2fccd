//! Unsaturated limbs. Whether they are tight or loose is known to the harness, from the bounds in
//! fiat_modules.py, so an element is bare limbs.

use super::*;
use {loose_field_element as Loose, tight_field_element as Tight};

include!("result.rs");

pub struct Ctx;
pub type Elt = [u64; LIMBS];

impl Ctx {
    pub fn setup(_: &fqb::Field) -> Ctx {
        Ctx
    }
    pub fn load(&self, bytes: &[u8]) -> Elt {
        result!(from_bytes(*bytes.first_chunk::<BYTES>().unwrap()) -> Tight)
    }
    pub fn store(&self, bytes: &mut [u8], a: &Elt) {
        to_bytes(bytes.first_chunk_mut().unwrap(), &Tight(*a));
    }
    #[inline(always)]
    pub fn pin(&self, r: &mut Elt) {
        fqb::pin_words(r);
    }
    #[inline(always)]
    pub fn add(&self, a: &Elt, b: &Elt) -> Elt {
        result!(add(Tight(*a), Tight(*b)) -> Loose)
    }
    #[inline(always)]
    pub fn sub(&self, a: &Elt, b: &Elt) -> Elt {
        result!(sub(Tight(*a), Tight(*b)) -> Loose)
    }
    #[inline(always)]
    pub fn neg(&self, a: &Elt) -> Elt {
        result!(opp(Tight(*a)) -> Loose)
    }
    #[inline(always)]
    pub fn carry(&self, a: &Elt) -> Elt {
        result!(carry(Loose(*a)) -> Tight)
    }
    #[inline(always)]
    pub fn mul(&self, a: &Elt, b: &Elt) -> Elt {
        result!(carry_mul(Loose(*a), Loose(*b)) -> Tight)
    }
    #[inline(always)]
    pub fn sqr(&self, a: &Elt) -> Elt {
        result!(carry_square(Loose(*a)) -> Tight)
    }
    /// The crate has a function for the constant of X25519. Any other k is a tight element.
    #[inline(always)]
    pub fn mul_small(&self, a: &Elt, k: u32) -> Elt {
        use fiat_crypto::curve25519_64::*;
        let mut r = [0; LIMBS];
        if (BYTES, k) == (32, 121666) {
            let loose = fiat_25519_loose_field_element(a[..].try_into().unwrap());
            let mut product = fiat_25519_tight_field_element([0; 5]);
            fiat_25519_carry_scmul_121666(&mut product, &loose);
            r.copy_from_slice(&product.0);
            return r;
        }
        r[0] = k.into();
        self.mul(a, &r)
    }
}
