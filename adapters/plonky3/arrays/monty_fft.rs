//! The transforms inside RecursiveDft, for BabyBear and KoalaBear. Called directly, they spare its
//! allocation and its two copies. An extension's elements are held as one array per coefficient.

include!("common.rs");

use super::{Elt, LANES};
use p3_field::{PackedValue, TwoAdicField, scale_slice_in_place_single_core};

type Vector = <Base as Field>::Packing;
type Planes = [&'static mut [Base]; DEGREE];

pub struct Arrays {
    /// Of the transform.
    size: usize,
    roots: Vec<Vec<Base>>,
    inverse_roots: Vec<Vec<Base>>,
    inverse_size: Base,
    /// A product's factors, and room for the second one's transform.
    a: Planes,
    b: Planes,
    spare: Planes,
    c: Planes,
}

fn planes(length: usize) -> Planes {
    std::array::from_fn(|_| aligned(length))
}

fn spread(planes: &mut Planes, bytes: &[u8], place: impl Fn(usize) -> usize) {
    for (i, element) in read_all(bytes).iter().enumerate() {
        let coefficients: &[Base] = element.as_basis_coefficients_slice();
        for (plane, coefficient) in planes.iter_mut().zip(coefficients) {
            plane[place(i)] = *coefficient;
        }
    }
}

fn pad(padded: &mut [Base], coefficients: &[Base]) {
    let (low, high) = padded.split_at_mut(coefficients.len());
    low.copy_from_slice(coefficients);
    high.fill(Base::ZERO);
}

fn multiply(call: &mut Arrays) {
    for k in 0..DEGREE {
        pad(call.c[k], call.a[k]);
        pad(call.spare[k], call.b[k]);
        scale_slice_in_place_single_core(&mut call.c[k][..call.a[k].len()], call.inverse_size);
        Base::forward_fft(call.c[k], &call.roots);
        Base::forward_fft(call.spare[k], &call.roots);
    }
    let count = call.size / LANES;
    let c = call
        .c
        .each_mut()
        .map(|plane| &mut Vector::pack_slice_mut(plane)[..count]);
    let spare = call
        .spare
        .each_ref()
        .map(|plane| &Vector::pack_slice(plane)[..count]);
    for i in 0..count {
        let left = <Elt as BasedVectorSpace<Vector>>::from_basis_coefficients_fn(|k| c[k][i]);
        let right = <Elt as BasedVectorSpace<Vector>>::from_basis_coefficients_fn(|k| spare[k][i]);
        let product = left * right;
        let coefficients: &[Vector] = product.as_basis_coefficients_slice();
        for k in 0..DEGREE {
            c[k][i] = coefficients[k];
        }
    }
    for plane in &mut call.c {
        Base::backward_fft(plane, &call.inverse_roots);
    }
}

impl Ctx {
    pub fn arrays_prepare(&self, task: &fqb::Task) -> Arrays {
        let (size, factor, spare) = match task.results.next_power_of_two().max(LANES) {
            size if TASK == TaskKind::Polymul => (size, task.n, size),
            _ => (task.n, 0, 0),
        };
        let roots = Base::roots_of_unity_table(size.max(2));
        let invert = |roots: &Vec<Base>| p3_field::batch_multiplicative_inverse(roots);
        Arrays {
            size,
            inverse_roots: roots.iter().map(invert).collect(),
            roots,
            inverse_size: Base::from_usize(size).inverse(),
            a: planes(factor),
            b: planes(factor),
            spare: planes(spare),
            c: planes(size),
        }
    }
    pub fn arrays_load(&self, call: &mut Arrays, a: &[u8], b: &[u8], _: &[u8]) {
        match TASK {
            TaskKind::Ntt => spread(&mut call.c, a, |i| i),
            TaskKind::Intt => spread(&mut call.c, a, |i| fqb::bit_reversed(i, call.size)),
            _ => {
                spread(&mut call.a, a, |i| i);
                spread(&mut call.b, b, |i| i);
            }
        }
    }
    pub fn arrays_run(&self, call: &mut Arrays) {
        if TASK == TaskKind::Polymul {
            return multiply(call);
        }
        for plane in &mut call.c {
            if TASK == TaskKind::Ntt {
                Base::forward_fft(plane, &call.roots);
            } else {
                Base::backward_fft(plane, &call.inverse_roots);
                scale_slice_in_place_single_core(plane, call.inverse_size);
            }
        }
    }
    pub fn arrays_store(&self, call: &mut Arrays, c: &mut [u8]) {
        let place = |i| match TASK {
            TaskKind::Ntt => fqb::bit_reversed(i, call.size),
            _ => i,
        };
        write_all(c, |i| {
            BasedVectorSpace::<Base>::from_basis_coefficients_fn(|k| call.c[k][place(i)])
        });
    }
    pub fn arrays_root(&self, call: &mut Arrays, w: &mut [u8]) {
        write_all(w, |_| {
            Base::two_adic_generator(call.size.ilog2() as usize).into()
        });
    }
}
