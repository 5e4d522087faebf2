//! A tiny model of gates, which shares no code with the product: random rules, and a judge that keeps the whole history
//! and reads it again for each call. Times are in microseconds.

pub mod calls;
pub mod history;
pub mod rules;

pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GATE_SEEDS").map_or(usual, |count| count.parse().unwrap())
}
