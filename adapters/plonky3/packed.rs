//! LANES elements. An extension has one vector for each coefficient.

use p3_field::{ExtensionField, PackedFieldExtension, PackedValue};

type Vector = <Base as Field>::Packing;
pub type Elt = <Scalar as ExtensionField<Base>>::ExtensionPacking;

include!("arithmetic.rs");

const _: () = assert!(
    Vector::WIDTH == LANES,
    "plonky3/packed must be built for this CPU's widest vectors; do not choose another CPU"
);

#[inline(always)]
pub fn gather(lane: impl Fn(usize) -> Scalar) -> Elt {
    <Elt as PackedFieldExtension<Base, Scalar>>::from_ext_fn(lane)
}

#[inline(always)]
pub fn lane(a: &Elt, i: usize) -> Scalar {
    PackedFieldExtension::<Base, Scalar>::extract(a, i)
}

impl Ctx {
    pub fn load(&self, bytes: &[u8]) -> Elt {
        gather(|i| read_scalar(&bytes[8 * DEGREE * i..]))
    }
    pub fn store(&self, bytes: &mut [u8], a: &Elt) {
        for (i, bytes) in bytes.chunks_mut(8 * DEGREE).enumerate() {
            write_scalar(bytes, &lane(a, i));
        }
    }
    #[inline(always)]
    pub fn pin(&self, r: &mut Elt) {
        fqb::pin_vectors(r);
    }
    /// Plonky3's division shares one inversion among the lanes, and panics if any is 0.
    #[inline(always)]
    pub fn inv(&self, a: &Elt) -> Elt {
        if (0..LANES).any(|i| lane(a, i).is_zero()) {
            return gather(|i| invert(&lane(a, i)));
        }
        Elt::ONE / *a
    }
    #[inline(always)]
    pub fn mul_base(&self, a: &Elt, b: &Elt) -> Elt {
        *a * BasedVectorSpace::<Vector>::as_basis_coefficients_slice(b)[0]
    }
}
