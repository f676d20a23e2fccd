//! axpy in place, and an NTT with the inverse root that leaves its output bit-reversed.

pub struct Ctx(u64);

#[derive(Default)]
pub struct Arrays {
    a: Vec<u64>,
    c: Vec<u64>,
    s: u64,
}

fn words(bytes: &[u8]) -> Vec<u64> {
    bytes
        .chunks(8)
        .map(|each| fqb::read_words::<1>(each)[0])
        .collect()
}

impl Ctx {
    pub fn setup(field: &fqb::Field) -> Ctx {
        Ctx(field.prime()[0])
    }

    fn power(&self, x: u64, exponent: usize) -> u64 {
        (0..exponent).fold(1, |product, _| product * x % self.0)
    }

    pub fn arrays_prepare(&self, task: &fqb::Task) -> Arrays {
        let s = self.power(words(task.root())[0], task.n - 1);
        Arrays {
            s,
            ..Default::default()
        }
    }

    pub fn arrays_load(&self, call: &mut Arrays, a: &[u8], b: &[u8], s: &[u8]) {
        (call.a, call.c) = (words(a), words(if b.is_empty() { a } else { b }));
        call.s = words(s).pop().unwrap_or(call.s);
    }

    pub fn arrays_run(&self, call: &mut Arrays) {
        let n = call.a.len();
        for k in 0..n {
            call.c[k] = if fqb::TASK == fqb::TaskKind::Axpy {
                (call.s * call.a[k] + call.c[k]) % self.0
            } else {
                let x = self.power(call.s, fqb::bit_reversed(k, n));
                call.a.iter().rev().fold(0, |sum, a| (sum * x + a) % self.0)
            };
        }
    }

    pub fn arrays_store(&self, call: &mut Arrays, c: &mut [u8]) {
        let n = call.c.len();
        for (k, bytes) in c.chunks_mut(8).enumerate() {
            let at = if fqb::TASK == fqb::TaskKind::Ntt {
                fqb::bit_reversed(k, n)
            } else {
                k
            };
            fqb::write_words(bytes, &[call.c[at]]);
        }
    }

    pub fn arrays_root(&self, call: &mut Arrays, w: &mut [u8]) {
        fqb::write_words(w, &[call.s]);
    }
}
