//! unit.h for an array task: the counterpart of unit_arrays.h and array_shape.h.

use crate::unit::{Work, context, enter_field};
use crate::{Arrays, Field, Members, OWN_ROOT, Task, TaskKind, own_root};
use std::hint::black_box;
use std::slice;

#[repr(C)]
struct Shape {
    kind: usize,
    n: usize,
    a: usize,
    b: usize,
    s: usize,
    c: usize,
}

struct State {
    shape: &'static Shape,
    bytes: usize,
    call: Arrays,
    tapes: Vec<*const u8>,
    /// The start that the call holds, and its runs since it was loaded.
    held: u32,
    runs: u64,
}

static mut STATE: *mut State = std::ptr::null_mut();

#[inline(never)]
unsafe fn hold(state: &mut State, start: u32) {
    let [a, b, s] = [state.shape.a, state.shape.b, state.shape.s].map(|n| n * state.bytes);
    let tape = slice::from_raw_parts(state.tapes[start as usize], a + b + s);
    let (a, b, s) = (&tape[..a], &tape[a..a + b], &tape[a + b..]);
    Members::arrays_load(context(), &mut state.call, a, b, s);
    (state.held, state.runs) = (start, 0);
}

/// The one copy of the routine's code, so that what is checked is what was timed.
#[inline(never)]
unsafe fn repeat(state: &mut State, calls: u64) {
    state.runs += calls;
    let (ctx, call) = (context(), &raw mut state.call);
    for _ in 0..calls {
        Members::arrays_run(ctx, &mut *call);
        std::arch::asm!("/* {0} */", in(reg) call, options(nostack, preserves_flags));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fqb_unit_open(field: &'static Field, _: u32, starts: u32, at: *const Shape) {
    enter_field(field);
    let (shape, bytes) = (&*at, field.element_bytes());
    let task = Box::leak(Box::new(Task {
        kind: std::mem::transmute::<u32, TaskKind>(shape.kind as u32),
        n: shape.n,
        elements: shape.a,
        results: shape.c,
        bytes,
        constants: slice::from_raw_parts(at.add(1).cast(), 5 * bytes),
    }));
    let call = Members::arrays_prepare(context(), task);
    let tapes = vec![std::ptr::null(); starts as usize];
    STATE = Box::leak(Box::new(State {
        shape,
        bytes,
        call,
        tapes,
        held: 0,
        runs: 0,
    }));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fqb_unit_load(start: u32, _: *const u8, tape: *const u8) {
    let state = &mut *STATE;
    state.tapes[start as usize] = tape;
    if start == 0 {
        hold(state, 0);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fqb_unit_run(work: &Work) {
    let state = &mut *STATE;
    if work.first != state.held {
        hold(state, work.first);
    }
    repeat(state, u64::from(work.epochs) * u64::from(work.rounds));
}

/// A routine may work in place, so only its first run on the operands has a known answer.
#[unsafe(no_mangle)]
unsafe extern "C" fn fqb_unit_store(results: *mut u8) {
    let state = &mut *STATE;
    if state.runs != 1 {
        hold(state, state.held);
        repeat(state, black_box(1));
    }
    let size = state.shape.c * state.bytes;
    Members::arrays_store(
        context(),
        &mut state.call,
        slice::from_raw_parts_mut(results, size),
    );
    if OWN_ROOT {
        let root = slice::from_raw_parts_mut(results.add(size), state.bytes);
        own_root(context(), &mut state.call, root);
    }
}
