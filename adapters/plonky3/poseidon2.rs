//! Plonky3's default Poseidon2, on LANES states of WIDTH words. `permutation` makes it.

use super::{Base, LANES, Permuter, WIDTH, Word, permutation};
use p3_field::{PackedValue, PrimeCharacteristicRing, PrimeField64};
use p3_symmetric::Permutation;

const _: () = assert!(
    <Word as PackedValue>::WIDTH == LANES,
    "a packed Poseidon2 must be built for this CPU's widest vectors; do not choose another CPU"
);

pub struct Ctx(Permuter);
pub type Call = [Word; WIDTH];

impl Ctx {
    pub fn setup(_: &fqb::Field) -> Ctx {
        Ctx(permutation())
    }
    pub fn prepare(&self, inputs: &[u8], _: &[u8]) -> Call {
        let read = |at: usize| Base::from_u64(fqb::read_words::<1>(&inputs[8 * at..])[0]);
        std::array::from_fn(|i| <Word as PackedValue>::from_fn(|lane| read(i * LANES + lane)))
    }
    #[inline(always)]
    pub fn step(&self, state: &mut Call) {
        self.0.permute_mut(state);
    }
    /// The state is both the outputs and the next inputs.
    pub fn finish(&self, results: &mut [u8], state: &Call) {
        let values = state.iter().flat_map(PackedValue::as_slice).cycle();
        for (bytes, value) in results.chunks_mut(8).zip(values) {
            fqb::write_words(bytes, &[value.as_canonical_u64()]);
        }
    }
}
