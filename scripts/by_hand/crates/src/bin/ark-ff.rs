//! The ways of ark-ff and ark-poly to do each task.

use ark_ff::{Fp64, Fp256, MontBackend, MontConfig, PrimeField, SmallFp, SmallFpConfig};
use ark_poly::univariate::DensePolynomial;
use ark_poly::{DenseUVPolynomial, EvaluationDomain, Radix2EvaluationDomain};
use by_hand::{Call, call, words};

/// A prime below 2^64, in both of ark-ff's types.
macro_rules! small_prime {
    ($name:ident, $modulus:tt, $generator:tt) => {
        mod $name {
            use super::*;
            pub const PRIME: &str = $modulus;
            #[derive(MontConfig)]
            #[modulus = $modulus]
            #[generator = $generator]
            pub struct Word;
            #[derive(SmallFpConfig)]
            #[modulus = $modulus]
            #[generator = $generator]
            pub struct Small;
            pub fn calls(task: &str, n: usize) -> Vec<Call> {
                let mut calls = in_field::<Fp64<MontBackend<Word, 1>>>(task, n);
                calls.extend(in_field::<SmallFp<Small>>(task, n));
                calls
            }
        }
    };
}

small_prime!(babybear, "2013265921", "31");
small_prime!(ntt50, "1108307720798209", "11");
small_prime!(goldilocks, "18446744069414584321", "7");

#[derive(MontConfig)]
#[modulus = "52435875175126190479447740508185965837690552500527637822603658699938581184513"]
#[generator = "7"]
struct Scalars;

fn random<F: PrimeField>(n: usize, seed: u64) -> Vec<F> {
    let mut word = words(seed);
    (0..n).map(|_| F::from(word()).pow([5])).collect()
}

fn plain_dot<F: PrimeField>(a: &[F], b: &[F]) -> F {
    a.iter().zip(b).map(|(a, b)| *a * b).sum()
}

fn dot<F: PrimeField, const N: usize>(a: &[F], b: &[F]) -> F {
    let pairs = a.as_chunks::<N>().0.iter().zip(b.as_chunks::<N>().0);
    pairs.map(|(a, b)| F::sum_of_products(a, b)).sum()
}

fn by_dots<F: PrimeField>(a: &[F], b: &[F], n: usize, dot: impl Fn(&[F], &[F]) -> F) -> Vec<F> {
    let columns = Vec::from_iter((0..n * n).map(|i| b[i % n * n + i / n]));
    let mut c = Vec::with_capacity(n * n);
    for row in a.chunks(n) {
        c.extend(columns.chunks(n).map(|column| dot(row, column)));
    }
    c
}

fn polynomial_products<F: PrimeField>(a: Vec<F>, b: Vec<F>) -> Vec<Call> {
    let domain = Radix2EvaluationDomain::<F>::new(2 * a.len() - 1).unwrap();
    let [a, b] = [a, b].map(DensePolynomial::from_coefficients_vec);
    let mut calls = vec![
        call!("DensePolynomial::mul", [a, b], &a * &b),
        call!("fft on a prepared domain", [a, b], {
            let (mut x, y) = (domain.fft(&a), domain.fft(&b));
            x.iter_mut().zip(y).for_each(|(x, y)| *x *= y);
            domain.ifft_in_place(&mut x);
            x
        }),
    ];
    if a.len() <= 256 {
        calls.push(call!("naive_mul", [a, b], a.naive_mul(&b)));
    }
    calls
}

fn in_field<F: PrimeField>(task: &str, n: usize) -> Vec<Call> {
    let elements = if task == "matmul" { n * n } else { n };
    let (a, b) = (random::<F>(elements, 1), random::<F>(elements, 2));
    match task {
        "dot" => vec![
            call!("products", [a, b], plain_dot(&a, &b)),
            call!("sum_of_products<2>", [a, b], dot::<F, 2>(&a, &b)),
            call!("sum_of_products<16>", [a, b], dot::<F, 16>(&a, &b)),
            call!("sum_of_products<64>", [a, b], dot::<F, 64>(&a, &b)),
        ],
        "matmul" => vec![
            call!("products", [a, b], by_dots(&a, &b, n, plain_dot)),
            call!(
                "sum_of_products<16>",
                [a, b],
                by_dots(&a, &b, n, dot::<F, 16>)
            ),
        ],
        "ntt" => {
            let domain = Radix2EvaluationDomain::<F>::new(n).unwrap();
            vec![call!("fft_in_place", [a], domain.fft_in_place(&mut a))]
        }
        _ => polynomial_products(a, b),
    }
}

fn calls(prime: &str, task: &str, n: usize) -> Vec<Call> {
    match prime {
        babybear::PRIME => babybear::calls(task, n),
        ntt50::PRIME => ntt50::calls(task, n),
        goldilocks::PRIME => goldilocks::calls(task, n),
        _ if prime == Scalars::MODULUS.to_string() => {
            in_field::<Fp256<MontBackend<Scalars, 4>>>(task, n)
        }
        _ => Vec::new(),
    }
}

fn main() {
    by_hand::main(calls);
}
