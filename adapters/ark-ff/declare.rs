//! Three ways to declare the prime field `Base`, from its size in words, its modulus, a non-square
//! and a root of unity whose order is the largest power of two.

macro_rules! small_field {
    ($words:tt, $modulus:tt, $generator:tt, $root:tt) => {
        #[derive(ark_ff::SmallFpConfig)]
        #[modulus = $modulus]
        #[generator = $generator]
        pub struct BaseConfig;
        pub type Base = ark_ff::SmallFp<BaseConfig>;
    };
}

macro_rules! derived_field {
    ($words:tt, $modulus:tt, $generator:tt, $root:tt) => {
        #[derive(ark_ff::MontConfig)]
        #[modulus = $modulus]
        #[generator = $generator]
        pub struct BaseConfig;
        pub type Base = ark_ff::Fp<ark_ff::MontBackend<BaseConfig, $words>, $words>;
    };
}

macro_rules! generic_field {
    ($words:tt, $modulus:tt, $generator:tt, $root:tt) => {
        pub struct BaseConfig;
        impl ark_ff::MontConfig<$words> for BaseConfig {
            const MODULUS: ark_ff::BigInt<$words> = ark_ff::BigInt!($modulus);
            const GENERATOR: Base = ark_ff::MontFp!($generator);
            const TWO_ADIC_ROOT_OF_UNITY: Base = ark_ff::MontFp!($root);
        }
        pub type Base = ark_ff::Fp<ark_ff::MontBackend<BaseConfig, $words>, $words>;
    };
}
