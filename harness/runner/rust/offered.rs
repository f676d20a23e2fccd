//! What a Rust adapter may use from the harness, as `fqb::NAME`.

use std::arch::asm;
use std::mem::{MaybeUninit, align_of, size_of};
use std::slice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Kind {
    Prime,
    Binary,
    /// A tower too.
    Extension,
}

/// The `fqb_field` of fqb.h. An element travels as `coefficients` little-endian integers of
/// `words` 64-bit words each, constant term first.
#[repr(C)]
pub struct Field {
    pub kind: Kind,
    /// Over the prime field.
    pub degree: u32,
    /// The degree in an extension field, else 1.
    pub coefficients: u32,
    /// Of one coefficient, like `words`.
    pub bits: u32,
    pub words: u32,
    prime: *const u64,
    modulus: *const u64,
    levels: *const u64,
}

impl Field {
    /// The characteristic, least word first.
    pub fn prime(&self) -> &'static [u64] {
        unsafe { slice::from_raw_parts(self.prime, self.words as usize) }
    }

    /// Each level's degree over the one below. Only a tower has more than one.
    pub fn levels(&self) -> &'static [u64] {
        let count = (0..).take_while(|&i| unsafe { *self.levels.add(i) } != 0);
        unsafe { slice::from_raw_parts(self.levels, count.count()) }
    }

    /// Binary: the polynomial, leading term included. Extension: for each level, the lower
    /// coefficients of its monic modulus, laid out as an element of that level. Prime: nothing.
    pub fn modulus(&self) -> &'static [u64] {
        let words = match self.kind {
            Kind::Prime => return &[],
            Kind::Binary => self.degree / 64 + 1,
            Kind::Extension => {
                let levels = self.levels().iter().rev();
                levels.fold(0, |above, &degree| degree as u32 * (1 + above)) * self.words
            }
        };
        unsafe { slice::from_raw_parts(self.modulus, words as usize) }
    }

    /// The length of one lane of one element, as `load` and `store` see it.
    pub fn element_bytes(&self) -> usize {
        8 * self.coefficients as usize * self.words as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum TaskKind {
    VecAdd = 1,
    VecMul,
    Axpy,
    BatchInv,
    Dot,
    Ntt,
    Intt,
    Polymul,
    Matmul,
}

/// The `fqb_task` of fqb.h.
#[derive(Clone, Copy)]
pub struct Task {
    pub kind: TaskKind,
    pub n: usize,
    /// Of a, and of b: n, or n * n for matrices.
    pub elements: usize,
    /// Of c.
    pub results: usize,
    /// Of one element as it travels.
    pub bytes: usize,
    pub(crate) constants: &'static [u8],
}

impl Task {
    /// For ntt and intt alike, the w of order n that the ntt uses.
    pub fn root(&self) -> &'static [u8] {
        &self.constants[..self.bytes]
    }
}

/// i with its log2(n) bits in reverse order. n is a power of 2.
pub fn bit_reversed(i: usize, n: usize) -> usize {
    i.reverse_bits()
        .checked_shr(usize::BITS - n.ilog2())
        .unwrap_or(0)
}

/// Ends the cell as the library's refusal, like `fqb_refuse` of fqb_refuse.h.
#[cold]
#[inline(never)]
pub fn refuse(routine: &str, reason: &str) -> ! {
    unsafe extern "C" {
        fn _Exit(status: i32) -> !;
    }
    eprintln!("\nfqb_refuse: {routine}: {reason}");
    unsafe { _Exit(1) }
}

/// The first N little-endian words of the bytes.
pub fn read_words<const N: usize>(bytes: &[u8]) -> [u64; N] {
    std::array::from_fn(|i| u64::from_le_bytes(bytes[8 * i..][..8].try_into().unwrap()))
}

/// Writes the words, little-endian, at the start of the bytes.
pub fn write_words(bytes: &mut [u8], words: &[u64]) {
    for (i, word) in words.iter().enumerate() {
        bytes[8 * i..][..8].copy_from_slice(&word.to_le_bytes());
    }
}

/// Passes each `$part` of `$value` through an empty instruction. MaybeUninit admits padding.
macro_rules! pin_parts {
    ($value:expr, $part:ty, $class:ident) => {{
        let parts = ($value as *mut T).cast::<MaybeUninit<$part>>();
        for i in 0..size_of::<T>() / size_of::<$part>() {
            unsafe {
                let mut part = parts.add(i).read_unaligned();
                asm!("/* {0} */", inout($class) part, options(nomem, nostack, preserves_flags));
                parts.add(i).write_unaligned(part);
            }
        }
    }};
}

/// For `pin`: the compiler must hold each limb in an integer register and forget what it knew of
/// it. A limb is as wide as the type's alignment, up to 64 bits.
#[inline(always)]
pub fn pin_words<T: Copy>(value: &mut T) {
    match align_of::<T>() {
        #[cfg(target_arch = "x86_64")]
        1 => pin_parts!(value, u8, reg_byte),
        #[cfg(not(target_arch = "x86_64"))]
        1 => pin_parts!(value, u8, reg),
        2 => pin_parts!(value, u16, reg),
        4 => pin_parts!(value, u32, reg),
        _ => pin_parts!(value, u64, reg),
    }
}

/// Likewise in the widest vector registers that divide the type; if none does, as `pin_words`.
#[inline(always)]
pub fn pin_vectors<T: Copy>(value: &mut T) {
    match size_of::<T>().trailing_zeros() {
        #[cfg(target_feature = "avx512f")]
        6.. => pin_parts!(value, std::arch::x86_64::__m512i, zmm_reg),
        #[cfg(target_feature = "avx2")]
        5.. => pin_parts!(value, std::arch::x86_64::__m256i, ymm_reg),
        #[cfg(target_arch = "x86_64")]
        4.. => pin_parts!(value, std::arch::x86_64::__m128i, xmm_reg),
        #[cfg(target_arch = "aarch64")]
        4.. => pin_parts!(value, std::arch::aarch64::uint64x2_t, vreg),
        _ => pin_words(value),
    }
}
