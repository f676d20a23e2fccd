//! The parts of unit.h that every Rust unit shares. The runner calls a unit from one thread.

use crate::Field;
use crate::variant::Ctx;
use std::ptr::null;

/// `fqb_work`.
#[repr(C)]
pub struct Work {
    pub first: u32,
    pub epochs: u32,
    pub rounds: u32,
    pub stride: u32,
    pub pause: Option<extern "C" fn()>,
}

static mut FIELD: *const Field = null();
static mut CTX: *const Ctx = null();

/// Sets the variant up, unless this is the field of the call before.
pub unsafe fn enter_field(field: &'static Field) {
    if FIELD != field {
        // One line, since the last lines that a crashed process wrote go into the report.
        std::panic::set_hook(Box::new(|panic| {
            eprintln!("{}", panic.to_string().replace('\n', " "))
        }));
        FIELD = field;
        CTX = Box::leak(Box::new(Ctx::setup(field)));
    }
}

pub unsafe fn element_bytes() -> usize {
    (*FIELD).element_bytes() * crate::LANES
}

#[inline(always)]
pub unsafe fn context() -> &'static Ctx {
    &*CTX
}

/// Makes the compiler forget what every slot in memory holds. It costs no instruction, and leaves
/// local variables alone.
#[inline(always)]
pub unsafe fn touch() {
    std::arch::asm!("", options(nostack, preserves_flags));
}
