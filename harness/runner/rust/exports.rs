//! What the prover calls beside the operations: the counterpart of unit_exports.h.

use crate::unit::{context, element_bytes, enter_field};
use crate::variant::{Ctx, Elt};
use crate::{LEVELS, MODULUS, PRIME, SIZES};
use std::slice;

/// `fqb_field`, whose twin `Field` keeps its pointers to itself.
#[repr(C)]
struct Plain([u32; 5], [*const u64; 3]);

#[unsafe(no_mangle)]
unsafe extern "C" fn prove_setup() -> &'static Ctx {
    let field = Plain(SIZES, [PRIME.as_ptr(), MODULUS.as_ptr(), LEVELS.as_ptr()]);
    enter_field(&*Box::into_raw(Box::new(field)).cast());
    context()
}

#[unsafe(no_mangle)]
extern "C" fn prove_size() -> usize {
    size_of::<Elt>()
}

#[unsafe(no_mangle)]
extern "C" fn prove_alignment() -> usize {
    align_of::<Elt>()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn prove_load(ctx: &Ctx, r: *mut Elt, bytes: *const u8) {
    r.write(Ctx::load(
        ctx,
        slice::from_raw_parts(bytes, element_bytes()),
    ));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn prove_store(ctx: &Ctx, bytes: *mut u8, a: &Elt) {
    Ctx::store(ctx, slice::from_raw_parts_mut(bytes, element_bytes()), a);
}
