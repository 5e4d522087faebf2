//! A tiny model of time, which shares no code with the product: random charts with timers, their meaning, and a
//! checker that steps time on a grid. Times are in nanoseconds.

pub mod chart;
pub mod claims;
pub mod grid;
pub mod world;

pub const MS: i64 = 1_000_000;

pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("TIME_SEEDS").map_or(usual, |count| count.parse().unwrap())
}
