/// What a function of fiat-crypto writes to its first argument, as bare limbs.
macro_rules! result {
    ($function:ident($($argument:expr),*) -> $kind:ident) => {{
        let mut r = $kind([0; LIMBS]);
        $function(&mut r, $(&$argument),*);
        r.0
    }};
}
