// What fqbench calls, here on num-bigint. docs/reference/rust.md in fqbench lists every member.
use num_bigint::BigUint;

/// State for one field. A fixed field needs none.
pub struct Ctx {
    p: BigUint,
}
pub type Elt = BigUint;

impl Ctx {
    /// Not timed. The prime comes as 64-bit words, the lowest first.
    pub fn setup(field: &fqb::Field) -> Ctx {
        let bytes: Vec<u8> = field.prime().iter().flat_map(|w| w.to_le_bytes()).collect();
        Ctx {
            p: BigUint::from_bytes_le(&bytes),
        }
    }

    // Not timed, so convert to and from Montgomery form here. The bytes are little-endian, 8 for
    // each word, and the value is below p both ways. Those of `store` start as zeros.
    pub fn load(&self, bytes: &[u8]) -> Elt {
        BigUint::from_bytes_le(bytes)
    }
    pub fn store(&self, bytes: &mut [u8], a: &Elt) {
        let own = a.to_bytes_le();
        bytes[..own.len()].copy_from_slice(&own);
    }

    // Timed.
    #[inline(always)]
    pub fn add(&self, a: &Elt, b: &Elt) -> Elt {
        let sum = a + b;
        if sum >= self.p { sum - &self.p } else { sum }
    }
    #[inline(always)]
    pub fn sub(&self, a: &Elt, b: &Elt) -> Elt {
        if a >= b { a - b } else { a + &self.p - b }
    }
    #[inline(always)]
    pub fn mul(&self, a: &Elt, b: &Elt) -> Elt {
        a * b % &self.p
    }
    /// The inverse of 0 is 0.
    #[inline(always)]
    pub fn inv(&self, a: &Elt) -> Elt {
        a.modinv(&self.p).unwrap_or_default()
    }
}
