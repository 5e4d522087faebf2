//! Systems far too large to multiply out are decided within the work budget.

use policy_compiler::system::Provenance;
use policy_compiler::{Change, Kind, Options, SystemPreview, Translation, diff};

use crate::run::{attempt, model_of, rules_of};

/// Each tool needs the one before it and a key of its own.
fn ladder(tools: usize, more: &str) -> String {
    let rung = |at: usize| {
        format!(
            "rule a{at} {{ never test(t{at}) before test(t{}) }} rule b{at} {{ never test(t{at}) before test(k{at}) }}\n",
            at - 1
        )
    };
    format!("system {{ {} {more} }}", (1..=tools).map(rung).collect::<Vec<String>>().concat())
}

#[test]
fn what_one_rule_states_is_proved_however_much_its_events_need() {
    for property in ["never test(t90) after test(t100) until test(t0)", "test(t90) requires test(t80)"] {
        let compiled =
            attempt(&format!("{} assert {property}", ladder(100, &format!("rule it {{ {property} }}")))).unwrap();
        assert_eq!((compiled.certificate.caveats, compiled.warnings), (vec![None], Vec::new()));
    }
}

#[test]
fn a_long_chain_of_rules_is_proved() {
    let compiled = attempt(&format!("{} assert never test(t500) before test(t450)", ladder(512, ""))).unwrap();
    assert_eq!((compiled.certificate.caveats, compiled.warnings), (vec![None], Vec::new()));
}

#[test]
fn a_claim_past_the_budget_is_undecided_and_names_its_rules() {
    let rejection = attempt(&format!("{} assert always reachable test(t1)", ladder(20, ""))).unwrap_err();
    assert_eq!(*rejection.first().kind(), Kind::WorkLimit);
    assert!(rejection.first().notes()[0].contains("'a1', 'b1', 'a2'"), "{rejection:?}");
}

#[test]
fn one_changed_rule_among_a_thousand_is_compared_and_migrated() {
    let [old, new] = [9, 7].map(|most| model_of(&ladder(500, &format!("rule quota {{ test(t4){{0,{most}}} }}"))));
    let found: Vec<_> = diff(&old, &new, &Translation::default())
        .unwrap()
        .iter()
        .map(|it| (it.change, it.trace.events.len()))
        .collect();
    assert_eq!(found, [(Change::NewlyRefused, 16)]);
    let mapping = SystemPreview::new(&new, rules_of(&old), &Translation::default(), &Options::default()).unwrap();
    assert!(!mapping.origins.contains(&Provenance::Unknown));
    assert_eq!(mapping.origins.iter().filter(|origin| matches!(origin, Provenance::Kept(_))).count(), 1000);
}

#[test]
fn the_first_rule_past_four_million_cells_is_named() {
    let events: Vec<String> = (0..1000).map(|event| format!("e{event}")).collect();
    let rows: Vec<String> = (0..250).map(|state| format!("from s{state} on e0 goto s{}", (state + 1) % 250)).collect();
    let rule = |at| format!("rule r{at} {{ chart {{ start s0 {} from any on else goto s0 }} }}\n", rows.join(" "));
    // Sixteen of them have exactly that many.
    let text = format!("events {}\nsystem {{ {} }}", events.join(", "), (1..=18).map(rule).collect::<String>());
    let rejection = attempt(&text).unwrap_err();
    assert_eq!(rejection.first().message(), "the tables of the system's rules exceed 4,000,000 cells");
    assert_eq!(&text[rejection.first().places()[0].range.clone()], "r17");
}
