//! What fqbench calls. docs/reference/rust.md in fqbench lists every member.

/// State for one field. A fixed field needs none.
pub struct Ctx;
pub type Elt = kernel::Element;

impl Ctx {
    pub fn setup(_: &fqb::Field) -> Ctx {
        Ctx
    }

    // Not timed. The bytes are little-endian, and the value is below p both ways.
    pub fn load(&self, bytes: &[u8]) -> Elt {
        fqb::read_words(bytes)
    }
    pub fn store(&self, bytes: &mut [u8], a: &Elt) {
        fqb::write_words(bytes, &kernel::canonical(a));
    }

    // Timed.
    #[inline(always)]
    pub fn add(&self, a: &Elt, b: &Elt) -> Elt {
        kernel::add(a, b)
    }
    #[inline(always)]
    pub fn sub(&self, a: &Elt, b: &Elt) -> Elt {
        kernel::sub(a, b)
    }
    #[inline(always)]
    pub fn mul(&self, a: &Elt, b: &Elt) -> Elt {
        kernel::mul(a, b)
    }

    /// Lets elements stay in registers between operations. It emits no instruction.
    #[inline(always)]
    pub fn pin(&self, r: &mut Elt) {
        fqb::pin_words(r);
    }
}
