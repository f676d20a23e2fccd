//! The routines that need no roots of unity.

include!("common.rs");

use super::CHUNK;
use ark_poly::{DenseUVPolynomial, univariate::DensePolynomial};

pub struct Arrays {
    n: usize,
    a: DensePolynomial<Elt>,
    b: DensePolynomial<Elt>,
    c: Vec<Elt>,
}

/// `sum_of_products` shares its reductions, but takes a length that is fixed at compile time.
#[inline(always)]
fn dot(a: &[Elt], b: &[Elt]) -> Elt {
    let (a, b) = (a.chunks_exact(CHUNK), b.chunks_exact(CHUNK));
    let rest = a.remainder().iter().zip(b.remainder()).map(|(a, b)| *a * b);
    let sums = a
        .zip(b)
        .map(|(a, b)| Elt::sum_of_products::<CHUNK>(a.try_into().unwrap(), b.try_into().unwrap()));
    sums.sum::<Elt>() + rest.sum::<Elt>()
}

impl Ctx {
    pub fn arrays_prepare(&self, task: &fqb::Task) -> Arrays {
        let (a, b) = Default::default();
        let (n, c) = (task.n, vec![Elt::ZERO; task.results]);
        Arrays { n, a, b, c }
    }
    pub fn arrays_load(&self, call: &mut Arrays, a: &[u8], b: &[u8], _: &[u8]) {
        let (a, b) = (read_all(self, a), read_all(self, b));
        match TASK {
            TaskKind::BatchInv => call.c = a,
            TaskKind::Polymul => {
                [call.a, call.b] = [a, b].map(DensePolynomial::from_coefficients_vec)
            }
            _ => (call.a.coeffs, call.b.coeffs) = (a, b),
        }
    }
    pub fn arrays_run(&self, Arrays { n, a, b, c }: &mut Arrays) {
        match TASK {
            TaskKind::BatchInv => ark_ff::batch_inversion(c),
            TaskKind::Dot => c[0] = dot(a, b),
            TaskKind::Polymul => *c = a.naive_mul(b).coeffs,
            _ => {
                let mut columns = Vec::with_capacity(b.len());
                (0..*n).for_each(|j| columns.extend(b[j..].iter().step_by(*n)));
                for (row, results) in a.chunks_exact(*n).zip(c.chunks_exact_mut(*n)) {
                    for (column, result) in columns.chunks_exact(*n).zip(results) {
                        *result = dot(row, column);
                    }
                }
            }
        }
    }
    pub fn arrays_store(&self, call: &mut Arrays, c: &mut [u8]) {
        write_all(self, c, call.c.iter().copied());
    }
}
