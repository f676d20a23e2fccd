// What the array routines share.

use super::{Base, Ctx, Scalar, read_scalar, write_scalar};
use fqb::{TASK, TaskKind};
use p3_field::{BasedVectorSpace, Field, PrimeCharacteristicRing};

const DEGREE: usize = <Scalar as BasedVectorSpace<Base>>::DIMENSION;

fn read_all(bytes: &[u8]) -> Vec<Scalar> {
    bytes.chunks(8 * DEGREE).map(read_scalar).collect()
}

fn write_all(bytes: &mut [u8], element: impl Fn(usize) -> Scalar) {
    for (i, bytes) in bytes.chunks_mut(8 * DEGREE).enumerate() {
        write_scalar(bytes, &element(i));
    }
}

/// Zeros from the start of a cache line, so that no vector lies across two.
fn aligned<T: PrimeCharacteristicRing + Copy>(count: usize) -> &'static mut [T] {
    #[derive(Clone)]
    #[repr(align(64))]
    struct Line([u8; 64]);
    let lines = vec![Line([0; 64]); (count * size_of::<T>()).div_ceil(64)].leak();
    // Plonky3's elements are plain integers, and its zero has no bit set.
    unsafe { std::slice::from_raw_parts_mut(lines.as_mut_ptr().cast(), count) }
}

/// `dot_product` delays its reductions, but takes a length that is fixed at compile time.
#[inline(always)]
fn dot<T: PrimeCharacteristicRing + Copy, const CHUNK: usize>(a: &[T], b: &[T]) -> T {
    #[inline(always)]
    fn take<T: PrimeCharacteristicRing, const N: usize>(sum: T, a: &mut &[T], b: &mut &[T]) -> T {
        let (left, right);
        ((left, *a), (right, *b)) = (a.as_chunks::<N>(), b.as_chunks::<N>());
        let pairs = left.iter().zip(right);
        pairs.fold(sum, |sum, (a, b)| sum + T::dot_product(a, b))
    }
    let (a, b) = (&mut { a }, &mut &b[..a.len()]);
    let mut sum = take::<T, CHUNK>(T::ZERO, a, b);
    if CHUNK > 64 {
        sum = take::<T, 64>(sum, a, b);
    }
    sum = take::<T, 4>(sum, a, b);
    take::<T, 1>(sum, a, b)
}
