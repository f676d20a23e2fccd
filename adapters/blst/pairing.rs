//! blst's pairing, or one half of it: MILLER and FINAL say which.

use blst::{blst_fp, blst_fp2, blst_fp12, blst_p1_affine, blst_p2_affine};

pub struct Ctx;

#[derive(Clone, Default)]
pub struct Call {
    p: blst_p1_affine,
    q: blst_p2_affine,
    f: blst_fp12,
    reduced: blst_fp12,
}

fn read_fp2(inputs: &[u8], place: usize) -> blst_fp2 {
    let fp = [0, 48].map(|half| {
        let mut r = blst_fp::default();
        unsafe { blst::blst_fp_from_lendian(&mut r, inputs[96 * place + half..].as_ptr()) };
        r
    });
    blst_fp2 { fp }
}

impl Ctx {
    pub fn setup(_: &fqb::Field) -> Ctx {
        Ctx
    }
    pub fn prepare(&self, inputs: &[u8], _: &[u8]) -> Call {
        let (mut call, read) = (Call::default(), |place| read_fp2(inputs, place));
        if MILLER!() {
            (call.p.x, call.p.y) = (read(0).fp[0], read(1).fp[0]);
            (call.q.x, call.q.y) = (read(2), read(3));
        } else {
            (0..6).for_each(|i| call.f.fp6[i / 3].fp2[i % 3] = read(i));
        }
        call
    }
    pub fn step(&self, call: &mut Call) {
        if MILLER!() {
            unsafe { blst::blst_miller_loop(&mut call.f, &call.q, &call.p) };
        }
        if FINAL!() {
            unsafe { blst::blst_final_exp(&mut call.reduced, &call.f) };
        }
    }
    pub fn finish(&self, results: &mut [u8], call: &Call) {
        let value = if FINAL!() { &call.reduced } else { &call.f };
        let parts = value.fp6.iter().flat_map(|x| &x.fp2).flat_map(|x| &x.fp);
        for (bytes, part) in results.chunks_mut(48).zip(parts) {
            unsafe { blst::blst_lendian_from_fp(bytes.as_mut_ptr(), part) };
        }
    }
}
