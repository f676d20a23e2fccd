//! The clock of the programs in bin/, which time every way that a library offers to do a task.
//! They take a prime, a task and a size, and print the cycles and the name of each way.

use std::arch::asm;
use std::time::{Duration, Instant};

/// A named way to do a task. It keeps its operands and plans between runs.
pub type Call = (&'static str, Box<dyn FnMut()>);

const SAMPLE: Duration = Duration::from_micros(100);
const EACH_TASK: Duration = Duration::from_millis(150);
const CHAIN: u32 = 1 << 15;

/// Of a chain of dependent rotations, which take one core cycle each.
fn seconds_per_cycle() -> f64 {
    let (start, mut x) = (Instant::now(), 1u64);
    for _ in 0..CHAIN / 32 {
        for _ in 0..32 {
            x = x.rotate_left(7);
            unsafe { asm!("/* {0} */", inout(reg) x, options(nomem, nostack)) };
        }
    }
    start.elapsed().as_secs_f64() / f64::from(CHAIN)
}

fn seconds(run: &mut dyn FnMut(), times: u32) -> f64 {
    let start = Instant::now();
    (0..times).for_each(|_| run());
    start.elapsed().as_secs_f64() / f64::from(times)
}

/// The lower quartile of the samples. The clock's rate may change at any time and noise only slows
/// the chain, so each sample goes by the faster of the readings on its two sides.
fn cycles(run: &mut dyn FnMut(), budget: Duration) -> f64 {
    run();
    let times = (SAMPLE.as_secs_f64() / seconds(run, 1)).ceil() as u32;
    let (start, mut samples, mut before) = (Instant::now(), Vec::new(), seconds_per_cycle());
    while samples.len() < 2 || start.elapsed() < budget {
        let (taken, after) = (seconds(run, times), seconds_per_cycle());
        samples.push(taken / before.min(after));
        before = after;
    }
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 4]
}

/// A seeded stream of words, by SplitMix64.
pub fn words(mut state: u64) -> impl FnMut() -> u64 {
    move || {
        state = state.wrapping_add(0x9e3779b97f4a7c15);
        let z = (state ^ state >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d049bb133111eb);
        z ^ z >> 31
    }
}

/// `call!("name", [a, b], body)` gives the body its own copies of a and b.
#[macro_export]
macro_rules! call {
    ($name:expr, [$($own:ident),*], $body:expr) => {{
        $(#[allow(unused_mut)] let mut $own = $own.clone();)*
        let run = move || {
            $(std::hint::black_box(&mut $own);)*
            std::hint::black_box($body);
        };
        ($name, Box::new(run) as Box<dyn FnMut()>)
    }};
}

pub fn main(calls: fn(&str, &str, usize) -> Vec<Call>) {
    let [_, prime, task, size] = &Vec::from_iter(std::env::args())[..] else {
        panic!("give a prime, a task and a size")
    };
    let calls = calls(prime, task, size.parse().expect("the size is a number"));
    let budget = EACH_TASK / calls.len().max(1) as u32;
    for (name, mut run) in calls {
        println!("{:.0} {name}", cycles(&mut run, budget));
    }
}
