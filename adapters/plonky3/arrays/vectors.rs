//! Routines on slices of packed elements. An array, or a row of a matrix, fills whole vectors.

include!("common.rs");

use super::{DOT_CHUNK, Elt, LANES, gather, lane};

/// What fills the last vector: it must change no sum, and have an inverse where one is taken.
const PADDING: Scalar = match TASK {
    TaskKind::BatchInv => Scalar::ONE,
    _ => Scalar::ZERO,
};

pub struct Arrays {
    n: usize,
    a: &'static mut [Elt],
    b: &'static mut [Elt],
    c: &'static mut [Elt],
    s: Scalar,
    /// The second matrix, row by row. Each run packs its columns into `b`.
    matrix: Vec<Scalar>,
    sums: Vec<Scalar>,
}

#[inline(always)]
fn pack(vectors: &mut [Elt], n: usize, element: impl Fn(usize) -> Scalar) {
    let (whole, rest) = vectors.split_at_mut(n / LANES);
    for (i, vector) in whole.iter_mut().enumerate() {
        *vector = gather(|k| element(LANES * i + k));
    }
    if let Some(vector) = rest.first_mut() {
        let first = n - n % LANES;
        *vector = gather(|k| {
            if first + k < n {
                element(first + k)
            } else {
                PADDING
            }
        });
    }
}

#[inline(always)]
fn packed_dot(a: &[Elt], b: &[Elt]) -> Scalar {
    let sums = dot::<_, DOT_CHUNK>(a, b);
    let lanes: [Scalar; LANES] = std::array::from_fn(|i| lane(&sums, i));
    Scalar::sum_array::<LANES>(&lanes)
}

#[inline(always)]
fn each(c: &mut [Elt], a: &[Elt], b: &[Elt], operation: impl Fn(Elt, Elt) -> Elt) {
    for ((c, a), b) in c.iter_mut().zip(a).zip(b) {
        *c = operation(*a, *b);
    }
}

fn multiply_matrices(call: &mut Arrays) {
    let (n, width) = (call.n, call.n.div_ceil(LANES));
    for (j, column) in call.b.chunks_exact_mut(width).enumerate() {
        pack(column, n, |i| call.matrix[n * i + j]);
    }
    for (row, sums) in call
        .a
        .chunks_exact(width)
        .zip(call.sums.chunks_exact_mut(n))
    {
        for (column, sum) in call.b.chunks_exact(width).zip(sums) {
            *sum = packed_dot(row, column);
        }
    }
}

impl Ctx {
    pub fn arrays_prepare(&self, task: &fqb::Task) -> Arrays {
        let vectors = task.elements / task.n * task.n.div_ceil(LANES);
        let summed = matches!(TASK, TaskKind::Dot | TaskKind::Matmul);
        Arrays {
            n: task.n,
            a: aligned(vectors),
            b: aligned(vectors),
            c: aligned(if summed { 0 } else { vectors }),
            s: Scalar::ZERO,
            matrix: Vec::new(),
            sums: Scalar::zero_vec(if summed { task.results } else { 0 }),
        }
    }
    pub fn arrays_load(&self, call: &mut Arrays, a: &[u8], b: &[u8], s: &[u8]) {
        let (n, b) = (call.n, read_all(b));
        for (vectors, row) in call
            .a
            .chunks_mut(n.div_ceil(LANES))
            .zip(read_all(a).chunks(n))
        {
            pack(vectors, n, |i| row[i]);
        }
        match TASK {
            TaskKind::BatchInv => {}
            TaskKind::Matmul => call.matrix = b,
            _ => pack(call.b, n, |i| b[i]),
        }
        call.s = read_all(s).pop().unwrap_or_default();
    }
    pub fn arrays_run(&self, call: &mut Arrays) {
        match TASK {
            TaskKind::VecAdd => each(call.c, call.a, call.b, |a, b| a + b),
            TaskKind::VecMul => each(call.c, call.a, call.b, |a, b| a * b),
            TaskKind::Axpy => {
                let s = gather(|_| call.s);
                each(call.c, call.a, call.b, |a, b| a * s + b)
            }
            TaskKind::BatchInv => {
                let invert = p3_field::invert_packed_extension::<Base, Scalar>;
                p3_field::batch_multiplicative_inverse_general(call.a, call.c, invert)
            }
            TaskKind::Dot => call.sums[0] = packed_dot(call.a, call.b),
            _ => multiply_matrices(call),
        }
    }
    pub fn arrays_store(&self, call: &mut Arrays, c: &mut [u8]) {
        match call.sums.is_empty() {
            true => write_all(c, |i| lane(&call.c[i / LANES], i % LANES)),
            false => write_all(c, |i| call.sums[i]),
        }
    }
}
