//! The array members of a variant that has only scalar ones: the counterpart of array_loops.h.

use crate::variant::{Ctx, Elt};
use crate::*;
use std::mem::{MaybeUninit, zeroed};

// The constants of array_shape.h.
const ROOT: usize = 0;
const INVERSE_ROOT: usize = 1;
const INVERSE_N: usize = 2;
const ONE: usize = 3;
const FERMAT: usize = 4;

pub struct Arrays {
    task: Task,
    a: Vec<Elt>,
    b: Vec<Elt>,
    c: Vec<Elt>,
    s: Elt,
    /// [0] is s or 1/n; [h + j] is the j-th power of the root of order 2h. One of the two is used.
    fixed: Vec<MaybeUninit<Fixed>>,
    plain: Vec<Elt>,
    reversed: Vec<u32>,
}

impl Arrays {
    fn constant(&self, which: usize) -> &'static [u8] {
        &self.task.constants[which * self.task.bytes..][..self.task.bytes]
    }

    unsafe fn fix(&mut self, ctx: &Ctx, place: usize, factor: *mut Elt) {
        match HAS_FIXED {
            true => fqb_fix(ctx, self.fixed[place].as_mut_ptr(), factor),
            false => self.plain[place] = Elt::clone(&*factor),
        }
    }

    #[inline(always)]
    unsafe fn scale(&self, ctx: &Ctx, r: *mut Elt, a: *mut Elt, place: usize) {
        match HAS_FIXED {
            true => loop_mul_fixed(ctx, r, a, self.fixed.as_ptr().add(place).cast_mut().cast()),
            false => loop_mul(ctx, r, a, self.plain.as_ptr().add(place).cast_mut()),
        }
    }

    unsafe fn twiddles(&mut self, ctx: &Ctx) {
        let n = self.task.n;
        self.reversed = (0..n).map(|i| bit_reversed(i, n) as u32).collect();
        self.fix(ctx, 0, &mut Ctx::load(ctx, self.constant(INVERSE_N)));
        let which = if self.task.kind == TaskKind::Ntt {
            ROOT
        } else {
            INVERSE_ROOT
        };
        let mut root = Ctx::load(ctx, self.constant(which));
        for half in (0..n.ilog2()).rev().map(|level| 1 << level) {
            let mut power = Ctx::load(ctx, self.constant(ONE));
            for j in 0..half {
                self.fix(ctx, half + j, &raw mut power);
                loop_mul(ctx, &raw mut power, &raw mut power, &raw mut root);
            }
            loop_mul(ctx, &raw mut root, &raw mut root, &raw mut root);
        }
    }

    #[inline(never)]
    unsafe fn invert(&self, ctx: &Ctx, a: *mut Elt) -> Elt {
        let mut result = Elt::clone(&*a);
        let (r, exponent) = (&raw mut result, self.constant(FERMAT));
        if HAS_INV {
            loop_inv(ctx, r, a);
            return result;
        }
        let bits = (0..8 * exponent.len())
            .rev()
            .map(|i| exponent[i / 8] >> (i % 8) & 1 == 1);
        for bit in bits.skip_while(|bit| !bit).skip(1) {
            loop_mul(ctx, r, r, r);
            if bit {
                loop_mul(ctx, r, r, a);
            }
        }
        result
    }

    unsafe fn batch_inv(&self, ctx: &Ctx, c: *mut Elt, a: *mut Elt, n: usize) {
        *c = Elt::clone(&*a);
        for i in 1..n {
            loop_mul(ctx, c.add(i), c.add(i - 1), a.add(i));
        }
        let mut inverse = self.invert(ctx, c.add(n - 1));
        for i in (1..n).rev() {
            loop_mul(ctx, c.add(i), c.add(i - 1), &raw mut inverse);
            loop_mul(ctx, &raw mut inverse, &raw mut inverse, a.add(i));
        }
        *c = inverse;
    }

    /// Decimation in time. The first level has no products, and does the reordering.
    unsafe fn transform(&self, ctx: &Ctx, c: *mut Elt, a: *mut Elt, n: usize) {
        let mut product = Elt::clone(&*a);
        *c = Elt::clone(&*a);
        for i in (0..n - 1).step_by(2) {
            let x = a.add(self.reversed[i] as usize);
            loop_add(ctx, c.add(i), x, x.add(n / 2));
            loop_sub(ctx, c.add(i + 1), x, x.add(n / 2));
        }
        for half in (1..n.ilog2()).map(|level| 1 << level) {
            for x in (0..n).step_by(2 * half).map(|first| c.add(first)) {
                for j in 0..half {
                    self.scale(ctx, &raw mut product, x.add(half + j), half + j);
                    loop_sub(ctx, x.add(half + j), x.add(j), &raw mut product);
                    loop_add(ctx, x.add(j), x.add(j), &raw mut product);
                }
            }
        }
        if self.task.kind == TaskKind::Intt {
            (0..n).for_each(|i| self.scale(ctx, c.add(i), c.add(i), 0));
        }
    }
}

/// r is the sum of the first products, as many as one reduction takes. Returns how many.
#[inline(always)]
unsafe fn terms(ctx: &Ctx, r: *mut Elt, a: *mut Elt, b: *mut Elt, n: usize) -> usize {
    if WIDE_TERMS == 0 {
        loop_mul(ctx, r, a, b);
        return 1;
    }
    let (mut sum, mut term, n) = (zeroed::<Wide>(), zeroed::<Wide>(), n.min(WIDE_TERMS));
    loop_mul_wide(ctx, &raw mut sum, a, b);
    for i in 1..n {
        loop_mul_wide(ctx, &raw mut term, a.add(i), b.add(i));
        loop_add_wide(ctx, &raw mut sum, &raw mut sum, &raw mut term);
    }
    loop_reduce(ctx, r, &raw mut sum);
    n
}

unsafe fn dot(ctx: &Ctx, r: *mut Elt, a: *mut Elt, b: *mut Elt, n: usize) {
    let (mut sum, mut part) = (Elt::clone(&*a), Elt::clone(&*a));
    let mut done = terms(ctx, &raw mut sum, a, b, n);
    while done < n {
        done += terms(ctx, &raw mut part, a.add(done), b.add(done), n - done);
        loop_add(ctx, &raw mut sum, &raw mut sum, &raw mut part);
    }
    *r = sum;
}

/// Has the array members, as `Ctx` has for a routine.
pub struct Loops;

impl Loops {
    pub unsafe fn arrays_prepare(ctx: &Ctx, task: &Task) -> Arrays {
        let transform = matches!(task.kind, TaskKind::Ntt | TaskKind::Intt);
        let factors = if transform { task.n } else { 1 };
        let one = Ctx::load(ctx, &task.constants[ONE * task.bytes..][..task.bytes]);
        let mut call = Arrays {
            task: *task,
            a: vec![one.clone(); task.elements],
            b: vec![one.clone(); if transform { 0 } else { task.elements }],
            c: vec![one.clone(); task.results],
            fixed: (0..factors).map(|_| MaybeUninit::uninit()).collect(),
            plain: vec![one.clone(); if HAS_FIXED { 0 } else { factors }],
            s: one,
            reversed: Vec::new(),
        };
        if transform {
            call.twiddles(ctx);
        }
        call
    }

    /// b is held reversed or transposed, so that every sum of products reads neighbours.
    pub fn arrays_load(ctx: &Ctx, call: &mut Arrays, a: &[u8], b: &[u8], s: &[u8]) {
        let Task { kind, n, bytes, .. } = call.task;
        for (i, element) in a.chunks(bytes).enumerate() {
            call.a[i] = Ctx::load(ctx, element);
        }
        for (i, element) in b.chunks(bytes).enumerate() {
            let at = match kind {
                TaskKind::Polymul => n - 1 - i,
                TaskKind::Matmul => i % n * n + i / n,
                _ => i,
            };
            call.b[at] = Ctx::load(ctx, element);
        }
        if !s.is_empty() {
            call.s = Ctx::load(ctx, s);
        }
    }

    pub unsafe fn arrays_run(ctx: &Ctx, call: &mut Arrays) {
        let (a, b, c) = (
            call.a.as_mut_ptr(),
            call.b.as_mut_ptr(),
            call.c.as_mut_ptr(),
        );
        let n = call.task.n;
        match call.task.kind {
            TaskKind::VecAdd => (0..n).for_each(|i| loop_add(ctx, c.add(i), a.add(i), b.add(i))),
            TaskKind::VecMul => (0..n).for_each(|i| loop_mul(ctx, c.add(i), a.add(i), b.add(i))),
            TaskKind::Axpy => {
                let mut product = call.s.clone();
                call.fix(ctx, 0, &raw mut product); // s is an operand, so this is timed.
                for i in 0..n {
                    call.scale(ctx, &raw mut product, a.add(i), 0);
                    loop_add(ctx, c.add(i), &raw mut product, b.add(i));
                }
            }
            TaskKind::BatchInv => call.batch_inv(ctx, c, a, n),
            TaskKind::Dot => dot(ctx, c, a, b, n),
            TaskKind::Ntt | TaskKind::Intt => call.transform(ctx, c, a, n),
            TaskKind::Polymul => {
                (0..n).for_each(|k| dot(ctx, c.add(k), a, b.add(n - 1 - k), k + 1));
                (1..n).for_each(|k| dot(ctx, c.add(n - 1 + k), a.add(k), b, n - k));
            }
            TaskKind::Matmul => {
                for i in 0..n {
                    (0..n).for_each(|j| dot(ctx, c.add(i * n + j), a.add(i * n), b.add(j * n), n));
                }
            }
        }
    }

    pub fn arrays_store(ctx: &Ctx, call: &mut Arrays, c: &mut [u8]) {
        for (bytes, element) in c.chunks_mut(call.task.bytes).zip(&call.c) {
            Ctx::store(ctx, bytes, element);
        }
    }
}
