"""The operators and the standard traits of `Elt`, on its methods."""

from collections.abc import Iterator

from fqgen.ir.functions import Module
from fqgen.printers.rust.spelling import INLINE

_OPERATORS = """\
macro_rules! operator {
    ($Trait:ident, $method:ident, $Assign:ident, $assign:ident, $function:expr) => {
        operator!($Trait, $method, $function, Elt, Elt);
        operator!($Trait, $method, $function, Elt, &Elt);
        operator!($Trait, $method, $function, &Elt, Elt);
        operator!($Trait, $method, $function, &Elt, &Elt);
        operator!($Assign, $assign, $function, Elt);
        operator!($Assign, $assign, $function, &Elt);
    };
    ($Trait:ident, $method:ident, $function:expr, $Left:ty, $Right:ty) => {
        impl core::ops::$Trait<$Right> for $Left {
            type Output = Elt;
            @inline
            fn $method(self, other: $Right) -> Elt {
                $function(&self, &other)
            }
        }
    };
    ($Assign:ident, $assign:ident, $function:expr, $Right:ty) => {
        impl core::ops::$Assign<$Right> for Elt {
            @inline
            fn $assign(&mut self, other: $Right) {
                *self = $function(self, &other);
            }
        }
    };
}

fn quotient(a: &Elt, b: &Elt) -> Elt {
    Elt::mul(a, &b.inv())
}

operator!(Add, add, AddAssign, add_assign, Elt::add);
operator!(Sub, sub, SubAssign, sub_assign, Elt::sub);
operator!(Mul, mul, MulAssign, mul_assign, Elt::mul);
operator!(Div, div, DivAssign, div_assign, quotient);

impl core::ops::Neg for Elt {
    type Output = Self;
    @inline
    fn neg(self) -> Self {
        Self::neg(&self)
    }
}

impl core::ops::Neg for &Elt {
    type Output = Elt;
    @inline
    fn neg(self) -> Elt {
        Elt::neg(self)
    }
}

impl Default for Elt {
    fn default() -> Self {
        Self::ZERO
    }
}

/// In constant time.
impl PartialEq for Elt {
    fn eq(&self, other: &Self) -> bool {
        @equal
    }
}

impl Eq for Elt {}

/// The canonical integer of each lane, in hexadecimal. It is not constant-time.
impl core::fmt::Debug for Elt {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        for (index, lane) in self.to_bytes().chunks(BYTES).enumerate() {
            f.write_str(if index == 0 { "0x" } else { ", 0x" })?;
            for byte in lane.iter().rev() {
                write!(f, "{byte:02x}")?;
            }
        }
        Ok(())
    }
}

impl Elt {
    /// 0
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
    /// 1
    pub const ONE: Self = Self(kernel::ELT_ONE);
}

impl From<u64> for Elt {
    fn from(k: u64) -> Self {
        Self::set_u64(k)
    }
}

impl<T: core::borrow::Borrow<Self>> core::iter::Sum<T> for Elt {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| sum + term.borrow())
    }
}

impl<T: core::borrow::Borrow<Self>> core::iter::Product<T> for Elt {
    fn product<I: Iterator<Item = T>>(factors: I) -> Self {
        factors.fold(Self::ONE, |product, factor| product * factor.borrow())
    }
}
"""
_IN_PLACE = """\
impl Elt {
    /// Replaces each element by its inverse, and keeps 0. It takes one inversion for every 32.
    pub fn batch_inv_in_place(a: &mut [Self]) {
        let start = a.as_mut_ptr().cast();
        unsafe { kernel::batch_inv(start, start, a.len()) };
    }
}
"""
_OF_WIDE = """\
impl core::fmt::Debug for Wide {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("Wide").field(&self.reduce()).finish()
    }
}
"""


def operators(module: Module) -> Iterator[str]:
    equal = "self.equal(other)" + " == (1 << LANES) - 1" * ("LANES" in module.constants)
    yield _OPERATORS.replace("@inline", INLINE).replace("@equal", equal)
    yield from [_IN_PLACE] * ("batch_inv" in module.exports)
    yield from [_OF_WIDE] * ("wide" in module.exports)
