//! The rounds of a whole workload that starts from the same operands each time.

use crate::unit::context;
use crate::variant::{Call, Ctx};
use std::hint::black_box;

#[inline(always)]
pub unsafe fn run(rounds: u32, results: &mut [u8], call: &mut Call) {
    for _ in 0..rounds {
        Ctx::run(context(), black_box(&mut *results), black_box(&mut *call));
    }
}

pub unsafe fn finish(_: &mut [u8]) {}
