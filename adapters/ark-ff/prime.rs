//! A prime field.

pub type Elt = Base;

include!("arithmetic.rs");
