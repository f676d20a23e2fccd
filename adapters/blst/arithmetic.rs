// The members that all its fields share. The file that includes this names blst's functions.

use std::cell::Cell;

pub struct Ctx;

impl Ctx {
    pub fn setup(_: &fqb::Field) -> Ctx {
        Ctx
    }
    #[inline(always)]
    pub fn add(&self, r: &Cell<Elt>, a: &Cell<Elt>, b: &Cell<Elt>) {
        unsafe { add(r.as_ptr(), a.as_ptr(), b.as_ptr()) }
    }
    #[inline(always)]
    pub fn sub(&self, r: &Cell<Elt>, a: &Cell<Elt>, b: &Cell<Elt>) {
        unsafe { sub(r.as_ptr(), a.as_ptr(), b.as_ptr()) }
    }
    #[inline(always)]
    pub fn mul(&self, r: &Cell<Elt>, a: &Cell<Elt>, b: &Cell<Elt>) {
        unsafe { mul(r.as_ptr(), a.as_ptr(), b.as_ptr()) }
    }
    #[inline(always)]
    pub fn neg(&self, r: &Cell<Elt>, a: &Cell<Elt>) {
        unsafe { cneg(r.as_ptr(), a.as_ptr(), true) }
    }
    #[inline(always)]
    pub fn sqr(&self, r: &Cell<Elt>, a: &Cell<Elt>) {
        unsafe { sqr(r.as_ptr(), a.as_ptr()) }
    }
    #[inline(always)]
    pub fn inv(&self, r: &Cell<Elt>, a: &Cell<Elt>) {
        unsafe { inverse(r.as_ptr(), a.as_ptr()) }
    }
}
