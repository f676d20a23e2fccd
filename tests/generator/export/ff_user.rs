//! Prints what ff's traits give, for Python to check. The test appends `Counter` and `main`.

use ff::PrimeField;

fn hex<F: PrimeField>(a: F) -> String {
    let digits = |byte: &u8| [byte >> 4, byte & 15].map(u32::from);
    let repr = a.to_repr();
    let all = repr.as_ref().iter().rev().flat_map(digits);
    all.filter_map(|digit| char::from_digit(digit, 16))
        .collect()
}

fn show<F: PrimeField>(random: F) {
    let constants = [
        F::MULTIPLICATIVE_GENERATOR,
        F::TWO_INV,
        F::ROOT_OF_UNITY,
        F::ROOT_OF_UNITY_INV,
        F::DELTA,
        random,
    ];
    print!(
        "{} {:x} {:x} {:x}",
        F::MODULUS,
        F::NUM_BITS,
        F::CAPACITY,
        F::S
    );
    for each in constants {
        print!(" {}", hex(each));
    }
    println!();

    let (g, a) = (F::MULTIPLICATIVE_GENERATOR, random);
    assert_eq!(F::from_repr(a.to_repr()).unwrap(), a);
    let mut modulus = (-F::ONE).to_repr();
    modulus.as_mut()[0] += 1;
    assert!(bool::from(F::from_repr(modulus).is_none()));
    assert_eq!(a.invert().unwrap() * a, F::ONE);
    assert!(bool::from(F::ZERO.invert().is_none()));
    assert_eq!(a.double(), a * F::from(2));
    assert_eq!(a.pow([3]), a.square() * a);
    assert_eq!(F::conditional_select(&a, &g, 0.into()), a);
    assert_eq!(F::conditional_select(&a, &g, 1.into()), g);
    assert!(bool::from((a.is_odd() ^ (-a).is_odd()) & F::ONE.is_odd()));
    assert!(bool::from(a.ct_eq(&a) & !a.ct_eq(&-a) & F::ZERO.is_zero()));
    assert_eq!(a.square().sqrt().unwrap().square(), a.square());
    assert!(bool::from(g.sqrt().is_none()));
    for (top, bottom, found, square) in [
        (a.square() * g, g, true, a.square()),
        (a * g, a, false, g * F::ROOT_OF_UNITY),
        (F::ZERO, a, true, F::ZERO),
        (F::ZERO, F::ZERO, true, F::ZERO),
        (a, F::ZERO, false, F::ZERO),
    ] {
        let (choice, root) = F::sqrt_ratio(&top, &bottom);
        assert_eq!((choice.into(), root.square()), (found, square));
    }
}
