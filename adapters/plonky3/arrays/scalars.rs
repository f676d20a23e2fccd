//! Routines on slices of single elements, which the compiler may vectorise by itself.

include!("common.rs");

use p3_matrix::dense::RowMajorMatrixView;

/// The length that `dot_product` takes at the least cost for each product.
const CHUNK: usize = 256;

pub struct Arrays {
    n: usize,
    a: &'static mut [Scalar],
    b: &'static mut [Scalar],
    c: Vec<Scalar>,
}

fn multiply_matrices<const CHUNK: usize>(c: &mut [Scalar], a: &[Scalar], b: &[Scalar], n: usize) {
    let columns = RowMajorMatrixView::new(b, n).transpose();
    for (row, results) in a.chunks_exact(n).zip(c.chunks_exact_mut(n)) {
        for (column, result) in columns.row_slices().zip(results) {
            *result = dot::<_, CHUNK>(row, column);
        }
    }
}

impl Ctx {
    pub fn arrays_prepare(&self, task: &fqb::Task) -> Arrays {
        let (a, b) = (aligned(task.elements), aligned(task.elements));
        let (n, c) = (task.n, Scalar::zero_vec(task.results));
        Arrays { n, a, b, c }
    }
    pub fn arrays_load(&self, call: &mut Arrays, a: &[u8], b: &[u8], _: &[u8]) {
        call.a.copy_from_slice(&read_all(a));
        if !b.is_empty() {
            call.b.copy_from_slice(&read_all(b));
        }
    }
    pub fn arrays_run(&self, Arrays { n, a, b, c }: &mut Arrays) {
        match TASK {
            TaskKind::BatchInv => *c = p3_field::batch_multiplicative_inverse(a),
            TaskKind::Dot => c[0] = dot::<_, CHUNK>(a, b),
            _ if *n < CHUNK => multiply_matrices::<64>(c, a, b, *n),
            _ => multiply_matrices::<CHUNK>(c, a, b, *n),
        }
    }
    pub fn arrays_store(&self, call: &mut Arrays, c: &mut [u8]) {
        write_all(c, |i| call.c[i]);
    }
}
