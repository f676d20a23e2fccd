//! unit.h for a variant that computes a whole workload.

use crate::unit::{Work, context, element_bytes, enter_field};
use crate::variant::{Call, Ctx};
use crate::{Field, INPUTS, OUTPUTS, SCALAR_BYTES};
use std::slice;

static mut CALLS: Vec<Option<Call>> = Vec::new();
static mut RESULTS: &mut [u8] = &mut [];

#[unsafe(no_mangle)]
unsafe extern "C" fn fqb_unit_open(field: &'static Field, _: u32, starts: u32, _: *const u8) {
    enter_field(field);
    CALLS = (0..starts).map(|_| None).collect();
    let size = OUTPUTS * element_bytes();
    RESULTS = slice::from_raw_parts_mut(vec![0u64; size / 8].leak().as_mut_ptr().cast(), size);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fqb_unit_load(start: u32, inputs: *const u8, tape: *const u8) {
    let inputs = slice::from_raw_parts(inputs, INPUTS * element_bytes());
    let scalars = slice::from_raw_parts(tape, SCALAR_BYTES);
    CALLS[start as usize] = Some(Ctx::prepare(context(), inputs, scalars));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fqb_unit_run(work: &Work) {
    let mut start = work.first as usize;
    for _ in 0..work.epochs {
        let call = CALLS[start].as_mut().expect("the start was loaded");
        crate::rounds::run(work.rounds, RESULTS, call);
        start = (start + 1) % CALLS.len();
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fqb_unit_store(results: *mut u8) {
    crate::rounds::finish(RESULTS);
    results.copy_from(RESULTS.as_ptr(), RESULTS.len());
}
