//! An expression rule is minimized.

use std::collections::BTreeSet;

use fastrand::Rng;
use policy_compiler::{Chart, Source, StateId, compile};

use crate::random::{EVENTS, term};
use crate::support::{AsModel, compiled_with, diff, step, uncapped};

/// Whether no run from two states tells them apart, by what it proposes or whether it may end.
pub fn behave_alike(chart: &Chart, one: StateId, other: StateId) -> bool {
    let (mut pending, mut seen) = (vec![(one, other)], BTreeSet::new());
    while let Some((one, other)) = pending.pop() {
        if chart.is_accepting(one) != chart.is_accepting(other) {
            return false;
        }
        for event in EVENTS {
            let (mut one, mut other) = (one, other);
            let outcome = step(chart, &mut one, event);
            if outcome != step(chart, &mut other, event) {
                return false;
            }
            pending.extend(outcome.map(|_| (one, other)).filter(|&pair| seen.insert(pair)));
        }
    }
    true
}

#[test]
fn a_rule_has_one_state_for_each_behaviour() {
    let mut rng = Rng::with_seed(9);
    let mut shrunk = 0;
    for _ in 0..400 {
        let text = term(&mut rng, 5).to_string();
        let Ok(full) = compile(&Source::new(&text), &uncapped()).map(|it| it.chart()) else { continue };
        let minimal = compiled_with(&format!("rule r {{ {text} }}"), &uncapped()).chart();
        let is_first = |state: &StateId| !full.states().take(state.index()).any(|it| behave_alike(&full, it, *state));
        assert_eq!(minimal.states().len(), full.states().filter(is_first).count(), "{text}");
        assert_eq!(diff(&full, &minimal).unwrap(), [], "{text}");
        shrunk += usize::from(minimal.states().len() < full.states().len());
    }
    assert!(shrunk > 100, "only {shrunk} had states to merge");
}

/// Splitting off the larger half instead would take quadratic work, and exhaust the budget.
#[test]
fn long_chains_are_minimized() {
    for (rule, states) in [
        ("test(a){20000}", 20_001),
        ("(test(a){20000})*", 20_000),
        ("(test(a) ; act(x)){9000}", 9001),
        ("test(b) ; test(a){10000} | test(c) ; test(a){10000}", 10_002),
    ] {
        assert_eq!(compiled_with(&format!("rule r {{ {rule} }}"), &uncapped()).chart().states().len(), states);
    }
}
