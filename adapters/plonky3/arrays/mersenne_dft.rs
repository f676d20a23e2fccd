//! Polynomial products over Mersenne31, whose roots of unity lie in its complex extension.

include!("common.rs");

use p3_field::extension::Complex;
use p3_matrix::dense::RowMajorMatrix;
use p3_mersenne_31::Mersenne31Dft;

type Dft = p3_dft::Radix2DFTSmallBatch<Complex<Base>>;

pub struct Arrays {
    /// A column for each, with zeros up to the transform's size.
    factors: RowMajorMatrix<Base>,
    c: Vec<Base>,
}

impl Ctx {
    pub fn arrays_prepare(&self, task: &fqb::Task) -> Arrays {
        let factors = RowMajorMatrix::default(2, (2 * task.n).next_power_of_two());
        let c = Vec::new();
        Arrays { factors, c }
    }
    pub fn arrays_load(&self, call: &mut Arrays, a: &[u8], b: &[u8], _: &[u8]) {
        let pairs = read_all(a).into_iter().zip(read_all(b));
        for (row, (a, b)) in call.factors.rows_mut().zip(pairs) {
            row.copy_from_slice(&[a, b]);
        }
    }
    pub fn arrays_run(&self, call: &mut Arrays) {
        let both = Mersenne31Dft::dft_batch::<Dft>(&call.factors);
        let products = both.row_slices().map(|row| row[0] * row[1]).collect();
        call.c = Mersenne31Dft::idft_batch::<Dft>(&RowMajorMatrix::new_col(products)).values;
    }
    pub fn arrays_store(&self, call: &mut Arrays, c: &mut [u8]) {
        write_all(c, |i| call.c[i]);
    }
}
