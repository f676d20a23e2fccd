// What the array routines share.

use super::{Base, Ctx, Elt};
use ark_ff::{AdditiveGroup, Field};
use fqb::{TASK, TaskKind};

fn read_all(ctx: &Ctx, bytes: &[u8]) -> Vec<Elt> {
    let elements = bytes.chunks(ctx.element_bytes());
    elements.map(|bytes| ctx.load(bytes)).collect()
}

/// ark-poly drops a polynomial's leading zeros, and the harness has zeroed the bytes.
fn write_all(ctx: &Ctx, bytes: &mut [u8], elements: impl Iterator<Item = Elt>) {
    for (bytes, element) in bytes.chunks_mut(ctx.element_bytes()).zip(elements) {
        ctx.store(bytes, &element);
    }
}
