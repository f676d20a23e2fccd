//! Plonky3's ways to do each task.

use by_hand::{Call, call, words};
use p3_baby_bear::BabyBear;
use p3_dft::{Radix2Bowers, Radix2DFTSmallBatch, Radix2Dit, Radix2DitParallel, TwoAdicSubgroupDft};
use p3_field::{Field, PackedField, PackedValue, PrimeCharacteristicRing, TwoAdicField};
use p3_goldilocks::Goldilocks;
use p3_matrix::{Matrix, bitrev::BitReversibleMatrix, dense::RowMajorMatrix};
use p3_monty_31::dft::RecursiveDft;
use std::mem::take;

fn random<F: Field>(n: usize, seed: u64) -> Vec<F> {
    let mut word = words(seed);
    (0..n).map(|_| F::from_u64(word())).collect()
}

fn dot<R: PrimeCharacteristicRing + Copy, const N: usize>(a: &[R], b: &[R]) -> R {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<N>(), b.as_chunks::<N>());
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| *a * *b).sum();
    a.iter()
        .zip(b)
        .fold(rest, |sum, (a, b)| sum + R::dot_product(a, b))
}

fn packed_dot<F: Field, const N: usize>(a: &[F], b: &[F]) -> F {
    let sums = dot::<_, N>(F::Packing::pack_slice(a), F::Packing::pack_slice(b));
    sums.as_slice().iter().copied().sum()
}

fn coeffwise_dot<F: Field>(a: &[F], b: &[F]) -> F {
    let (a, b) = (F::Packing::pack_slice(a), F::Packing::pack_slice(b));
    let sums = F::Packing::coeffwise_dot_product(1, a.chunks_exact(1).zip(b.iter().copied()));
    sums[0].as_slice().iter().copied().sum()
}

fn dots<F: Field>(n: usize) -> Vec<Call> {
    let (a, b) = (random::<F>(n, 1), random::<F>(n, 2));
    vec![
        call!("packed products", [a, b], packed_dot::<F, 1>(&a, &b)),
        call!("packed dot_product<4>", [a, b], packed_dot::<F, 4>(&a, &b)),
        call!("packed dot_product<6>", [a, b], packed_dot::<F, 6>(&a, &b)),
        call!("packed dot_product<8>", [a, b], packed_dot::<F, 8>(&a, &b)),
        call!(
            "packed dot_product<32>",
            [a, b],
            packed_dot::<F, 32>(&a, &b)
        ),
        call!("coeffwise_dot_product", [a, b], coeffwise_dot(&a, &b)),
        call!("dot_product<16>", [a, b], dot::<F, 16>(&a, &b)),
        call!("dot_product<64>", [a, b], dot::<F, 64>(&a, &b)),
        call!("dot_product<256>", [a, b], dot::<F, 256>(&a, &b)),
    ]
}

fn by_dots<F: Field>(
    a: &RowMajorMatrix<F>,
    b: &RowMajorMatrix<F>,
    dot: impl Fn(&[F], &[F]) -> F,
) -> Vec<F> {
    let (columns, mut c) = (b.transpose(), Vec::with_capacity(a.values.len()));
    for row in a.row_slices() {
        c.extend(columns.row_slices().map(|column| dot(row, column)));
    }
    c
}

fn matrix_products<F: Field>(n: usize) -> Vec<Call> {
    let [a, b] = [1, 2].map(|seed| RowMajorMatrix::new(random::<F>(n * n, seed), n));
    vec![
        call!("columnwise_dot_product", [a, b], {
            Vec::from_iter(a.row_slices().map(|row| b.columnwise_dot_product(row)))
        }),
        call!(
            "packed dot_product<4>",
            [a, b],
            by_dots(&a, &b, packed_dot::<F, 4>)
        ),
        call!(
            "packed dot_product<8>",
            [a, b],
            by_dots(&a, &b, packed_dot::<F, 8>)
        ),
        call!("dot_product<16>", [a, b], by_dots(&a, &b, dot::<F, 16>)),
        call!("dot_product<64>", [a, b], by_dots(&a, &b, dot::<F, 64>)),
        call!("dot_product<256>", [a, b], by_dots(&a, &b, dot::<F, 256>)),
    ]
}

fn multiply<F: Field>(a: &mut [F], b: &[F]) {
    let pairs = F::Packing::pack_slice_mut(a)
        .iter_mut()
        .zip(F::Packing::pack_slice(b));
    pairs.for_each(|(a, b)| *a *= *b);
}

fn pad<F: Field>(padded: &mut [F], a: &[F]) {
    padded[..a.len()].copy_from_slice(a);
    padded[a.len()..].fill(F::ZERO);
}

/// `reversed` says that the transform leaves its output in bit-reversed order.
fn by_dft<F: TwoAdicField>(
    name: &'static str,
    dft: impl TwoAdicSubgroupDft<F> + 'static,
    reversed: bool,
    (task, n): (&str, usize),
) -> Call {
    let (a, b) = (random::<F>(n, 1), random::<F>(n, 2));
    if task == "ntt" {
        return call!(name, [a], {
            let c = dft.dft_batch(RowMajorMatrix::new_col(take(&mut a)));
            a = match reversed {
                true => c.bit_reverse_rows().to_row_major_matrix().values,
                false => c.to_row_major_matrix().values,
            }
        });
    }
    let (x, y) = (F::zero_vec(2 * n), F::zero_vec(2 * n));
    call!(name, [a, b, x, y], {
        pad(&mut x, &a);
        pad(&mut y, &b);
        (x, y) = (dft.dft(take(&mut x)), dft.dft(take(&mut y)));
        multiply(&mut x, &y);
        x = dft.idft(take(&mut x));
    })
}

fn as_two_columns<F: TwoAdicField>(n: usize) -> Call {
    let (dft, factors) = (Radix2DFTSmallBatch::<F>::new(2 * n), random::<F>(2 * n, 1));
    let both = F::zero_vec(4 * n);
    call!("Radix2DFTSmallBatch on two columns", [factors, both], {
        pad(&mut both, &factors);
        both = dft
            .dft_batch(RowMajorMatrix::new(take(&mut both), 2))
            .values;
        dft.idft(both.chunks_exact(2).map(|row| row[0] * row[1]).collect())
    })
}

fn in_any_field<F: TwoAdicField + Ord>(task: &str, n: usize) -> Vec<Call> {
    let mut calls = match task {
        "dot" => dots::<F>(n),
        "matmul" => matrix_products::<F>(n),
        _ => vec![
            by_dft::<F>(
                "Radix2DFTSmallBatch",
                Radix2DFTSmallBatch::default(),
                false,
                (task, n),
            ),
            by_dft::<F>("Radix2Dit", Radix2Dit::default(), false, (task, n)),
            by_dft::<F>(
                "Radix2DitParallel",
                Radix2DitParallel::default(),
                true,
                (task, n),
            ),
            by_dft::<F>("Radix2Bowers", Radix2Bowers, false, (task, n)),
        ],
    };
    if task == "polymul" {
        calls.push(as_two_columns::<F>(n));
    }
    calls
}

fn by_forward_fft(task: &str, n: usize) -> Call {
    let (a, b) = (random::<BabyBear>(n, 1), random::<BabyBear>(n, 2));
    if task == "ntt" {
        let roots = BabyBear::roots_of_unity_table(n);
        return call!("forward_fft", [a], BabyBear::forward_fft(&mut a, &roots));
    }
    let roots = BabyBear::roots_of_unity_table(2 * n);
    let inverses = Vec::from_iter(
        roots
            .iter()
            .map(|each| p3_field::batch_multiplicative_inverse(each)),
    );
    let scale = BabyBear::from_usize(2 * n).inverse();
    let (x, y) = (BabyBear::zero_vec(2 * n), BabyBear::zero_vec(2 * n));
    call!("forward_fft", [a, b, x, y], {
        pad(&mut x, &a);
        pad(&mut y, &b);
        p3_field::scale_slice_in_place_single_core(&mut x[..n], scale);
        BabyBear::forward_fft(&mut x, &roots);
        BabyBear::forward_fft(&mut y, &roots);
        multiply(&mut x, &y);
        BabyBear::backward_fft(&mut x, &inverses);
    })
}

fn calls(prime: &str, task: &str, n: usize) -> Vec<Call> {
    if prime == Goldilocks::order().to_string() {
        return in_any_field::<Goldilocks>(task, n);
    }
    if prime != BabyBear::order().to_string() {
        return Vec::new();
    }
    let mut calls = in_any_field::<BabyBear>(task, n);
    if let "ntt" | "polymul" = task {
        calls.push(by_dft::<BabyBear>(
            "RecursiveDft",
            RecursiveDft::default(),
            true,
            (task, n),
        ));
        calls.push(by_forward_fft(task, n));
    }
    calls
}

fn main() {
    by_hand::main(calls);
}
