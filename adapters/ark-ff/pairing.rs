//! The pairing of one of arkworks' curve crates, or one half of it: MILLER and FINAL say which.

use super::Curve;
use ark_ec::pairing::{MillerLoopOutput, Pairing};
use ark_ff::{Field, PrimeField};

type Base = <Curve as Pairing>::BaseField;
type G1 = <Curve as Pairing>::G1Affine;
type G2 = <Curve as Pairing>::G2Affine;
type Target = <Curve as Pairing>::TargetField;

const BYTES: usize = size_of::<Base>();

pub struct Ctx;

#[derive(Clone, Default)]
pub struct Call {
    p: G1,
    q: G2,
    f: Target,
    result: Target,
}

/// The element whose coefficients begin at that element of Fp2.
fn read<F: Field<BasePrimeField = Base>>(inputs: &[u8], place: usize) -> F {
    let parts = inputs.chunks(BYTES).skip(2 * place);
    let own = parts.take(F::extension_degree() as usize);
    F::from_base_prime_field_elems(own.map(Base::from_le_bytes_mod_order)).expect("a whole element")
}

impl Ctx {
    pub fn setup(_: &fqb::Field) -> Ctx {
        Ctx
    }
    pub fn prepare(&self, inputs: &[u8], _: &[u8]) -> Call {
        let mut call = Call::default();
        if super::MILLER {
            call.p = G1::new_unchecked(read(inputs, 0), read(inputs, 1));
            call.q = G2::new_unchecked(read(inputs, 2), read(inputs, 3));
        } else {
            call.f = read(inputs, 0);
        }
        call
    }
    pub fn step(&self, call: &mut Call) {
        let mut f = call.f;
        if super::MILLER {
            f = Curve::miller_loop(call.p, call.q).0;
        }
        if super::FINAL {
            f = match Curve::final_exponentiation(MillerLoopOutput(f)) {
                Some(value) => value.0,
                None => fqb::refuse("final_exponentiation", "it returned None"),
            };
        }
        call.result = f;
    }
    pub fn finish(&self, results: &mut [u8], call: &Call) {
        let parts = call.result.to_base_prime_field_elements();
        for (bytes, part) in results.chunks_mut(BYTES).zip(parts) {
            fqb::write_words(bytes, &part.into_bigint().0);
        }
    }
}
