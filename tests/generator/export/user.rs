//! Uses the module `field`, for 2^255 - 19, which the test declares.

use field::{BYTES, Elt};

fn main() {
    let mut bytes = [0; BYTES];
    bytes[0] = 5;
    let (a, b) = (Elt::from_bytes(&bytes), Elt::from(7));
    let mut c = (a + b) * -a / b - Elt::ONE;
    c += a;
    c *= &b;
    c -= a.inv();
    c /= a;
    println!("{c:?}");
    let list = [a, b, Elt::default()];
    let (sum, product): (Elt, Elt) = (list.iter().sum(), list[..2].iter().copied().product());
    println!("{sum:?} {product:?} {:?}", a.mul_wide(&b));
    println!("{} {} {}", a == b, a == Elt::from(5), field::self_test());
    println!("{}", c.to_bytes()[0]);
}
