//! Radix2EvaluationDomain over the prime field. It computes its twiddles in every call, and has no
//! way to keep them.

include!("common.rs");

use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use std::ops::{Add, AddAssign, MulAssign, Sub, SubAssign};

/// An element that a twiddle of the prime field can scale, which ark-ff's Fp2 is not by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Point(Elt);

macro_rules! operator {
    ($plain:ident::$apply:ident, $assigning:ident::$assign:ident) => {
        impl $plain for Point {
            type Output = Point;
            #[inline(always)]
            fn $apply(self, other: Point) -> Point {
                Point(self.0.$apply(other.0))
            }
        }
        impl $assigning for Point {
            #[inline(always)]
            fn $assign(&mut self, other: Point) {
                self.0.$assign(other.0);
            }
        }
    };
}

operator!(Add::add, AddAssign::add_assign);
operator!(Sub::sub, SubAssign::sub_assign);

impl MulAssign<Base> for Point {
    #[inline(always)]
    fn mul_assign(&mut self, twiddle: Base) {
        self.0 = self.0.mul_by_base_prime_field(&twiddle);
    }
}

impl ark_ff::Zero for Point {
    fn zero() -> Point {
        Point(Elt::ZERO)
    }
    fn is_zero(&self) -> bool {
        self.0 == Elt::ZERO
    }
}

pub struct Arrays {
    domain: Radix2EvaluationDomain<Base>,
    a: Vec<Point>,
    b: Vec<Point>,
    spare: Vec<Point>,
    c: Vec<Point>,
}

/// The steps of DensePolynomial's product, less the inversions that make its domain each time.
fn multiply(call: &mut Arrays) {
    for (values, factor) in [(&mut call.c, &call.a), (&mut call.spare, &call.b)] {
        values.clone_from(factor);
        call.domain.fft_in_place(values);
    }
    for (a, b) in call.c.iter_mut().zip(&call.spare) {
        a.0 *= &b.0;
    }
    call.domain.ifft_in_place(&mut call.c);
}

impl Ctx {
    pub fn arrays_prepare(&self, task: &fqb::Task) -> Arrays {
        let mut domain = Radix2EvaluationDomain::<Base>::new(task.results)
            .unwrap_or_else(|| fqb::refuse("Radix2EvaluationDomain::new", "it returned None"));
        if TASK != TaskKind::Polymul {
            // The root's order divides p - 1, so it lies in the prime field.
            let root = self.load(task.root());
            domain.group_gen = root.to_base_prime_field_elements().next().unwrap();
            domain.group_gen_inv = domain.group_gen.inverse().unwrap();
        }
        let (a, b, spare, c) = Default::default();
        Arrays {
            domain,
            a,
            b,
            spare,
            c,
        }
    }
    pub fn arrays_load(&self, call: &mut Arrays, a: &[u8], b: &[u8], _: &[u8]) {
        let points = |bytes| read_all(self, bytes).into_iter().map(Point).collect();
        match TASK {
            TaskKind::Polymul => (call.a, call.b) = (points(a), points(b)),
            _ => call.c = points(a),
        }
    }
    pub fn arrays_run(&self, call: &mut Arrays) {
        match TASK {
            TaskKind::Ntt => call.domain.fft_in_place(&mut call.c),
            TaskKind::Intt => call.domain.ifft_in_place(&mut call.c),
            _ => multiply(call),
        }
    }
    pub fn arrays_store(&self, call: &mut Arrays, c: &mut [u8]) {
        write_all(self, c, call.c.iter().map(|point| point.0));
    }
}
