//! The kinds of policy, each with its generator. Statecharts and systems come from those of the compiler's tests.

#[allow(dead_code)]
#[path = "../../../policy-compiler/tests/statechart/model/mod.rs"]
mod statechart;
#[allow(dead_code, unused_imports)]
#[path = "../../../policy-compiler/tests/system/model/mod.rs"]
mod system;

use fastrand::Rng;

use crate::flat;

pub struct Kind {
    /// As `.ci/releases` spells it.
    pub name: &'static str,
    pub generate: fn(seed: u64) -> String,
    pub seeds: u64,
    /// Whether its `Machine` has `new()` whatever the policy.
    pub is_flat: bool,
}

pub const KINDS: [Kind; 6] = [
    Kind { name: "expression", generate: flat::expression, seeds: 2000, is_flat: true },
    Kind { name: "chart", generate: flat::chart, seeds: 2000, is_flat: true },
    Kind { name: "rules", generate: flat::rules, seeds: 2000, is_flat: true },
    Kind { name: "statechart", generate: statechart, seeds: 600, is_flat: false },
    Kind { name: "system", generate: system, seeds: 300, is_flat: false },
    Kind { name: "nested", generate: nested, seeds: 400, is_flat: false },
];

fn statechart(seed: u64) -> String {
    statechart::random::Author::plain(seed).chart.text()
}

fn system(seed: u64) -> String {
    let forms = if seed.is_multiple_of(3) { system::Forms::Wild } else { system::Forms::All };
    system::Set::small(&mut Rng::with_seed(seed), forms).system()
}

/// A system in which a rule has history, variables and timers, between two whose bits lie on either side of its own.
fn nested(seed: u64) -> String {
    statechart(1_000_000 + seed).replacen("statechart", "system { rule middle { statechart", 1)
        + "} rule first { test(a) requires test(b) } rule last { (test(c) ; test(c) ; test(c))* } }"
}
