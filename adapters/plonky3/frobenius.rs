//! A member that only scalar extensions have.

use super::{Base, Ctx, Elt};
use p3_field::extension::HasFrobenius;

impl Ctx {
    #[inline(always)]
    pub fn frobenius(&self, a: &Elt, k: u32) -> Elt {
        match k {
            1 => HasFrobenius::<Base>::frobenius(a),
            _ => HasFrobenius::<Base>::repeated_frobenius(a, k as usize),
        }
    }
}
