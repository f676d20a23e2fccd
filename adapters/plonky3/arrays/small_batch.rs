//! Radix2DFTSmallBatch, over the field `Roots` that holds the roots of unity. Each coefficient over
//! that field is a column of its matrix, and a product's two factors share one matrix.

include!("common.rs");

use super::Roots;
use p3_dft::{Radix2DFTSmallBatch, TwoAdicSubgroupDft};
use p3_field::TwoAdicField;
use p3_matrix::dense::RowMajorMatrix;
use std::mem::take;

pub struct Arrays {
    dft: Radix2DFTSmallBatch<Roots>,
    factors: Vec<Scalar>,
    both: Vec<Scalar>,
    c: Vec<Scalar>,
}

fn multiply(call: &mut Arrays) {
    let (low, high) = call.both.split_at_mut(call.factors.len());
    low.copy_from_slice(&call.factors);
    high.fill(Scalar::ZERO);
    let both = RowMajorMatrix::new(take(&mut call.both), 2);
    call.both = call.dft.dft_algebra_batch(both).values;
    for (product, [a, b]) in call.c.iter_mut().zip(call.both.as_chunks().0) {
        *product = *a * *b;
    }
    call.c = call.dft.idft_algebra(take(&mut call.c));
}

impl Ctx {
    pub fn arrays_prepare(&self, task: &fqb::Task) -> Arrays {
        let size = task.results.next_power_of_two();
        Arrays {
            dft: Radix2DFTSmallBatch::new(size),
            factors: Vec::new(),
            both: Scalar::zero_vec(if TASK == TaskKind::Polymul {
                2 * size
            } else {
                0
            }),
            c: Scalar::zero_vec(size),
        }
    }
    pub fn arrays_load(&self, call: &mut Arrays, a: &[u8], b: &[u8], _: &[u8]) {
        let (a, b) = (read_all(a), read_all(b));
        match TASK {
            TaskKind::Polymul => {
                call.factors = a.iter().zip(b).flat_map(|(a, b)| [*a, b]).collect()
            }
            _ => call.c.copy_from_slice(&a),
        }
    }
    pub fn arrays_run(&self, call: &mut Arrays) {
        match TASK {
            TaskKind::Ntt => call.c = call.dft.dft_algebra(take(&mut call.c)),
            TaskKind::Intt => call.c = call.dft.idft_algebra(take(&mut call.c)),
            _ => multiply(call),
        }
    }
    pub fn arrays_store(&self, call: &mut Arrays, c: &mut [u8]) {
        write_all(c, |i| call.c[i]);
    }
    pub fn arrays_root(&self, call: &mut Arrays, w: &mut [u8]) {
        write_all(w, |_| {
            Roots::two_adic_generator(call.c.len().ilog2() as usize).into()
        });
    }
}
