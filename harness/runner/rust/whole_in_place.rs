//! The rounds of a whole workload that feed each other, on a copy of the start.

use crate::unit::context;
use crate::variant::{Call, Ctx};
use std::hint::black_box;

static mut RUNNING: Option<Call> = None;

#[inline(always)]
pub unsafe fn run(rounds: u32, _: &mut [u8], call: &mut Call) {
    let running = RUNNING.insert(call.clone());
    for _ in 0..rounds {
        Ctx::step(context(), black_box(&mut *running));
    }
}

pub unsafe fn finish(results: &mut [u8]) {
    if let Some(running) = &RUNNING {
        Ctx::finish(context(), results, running);
    }
}
