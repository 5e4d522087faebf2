//! Policies of the core language with their expected charts and rejections, kept as data.

use policy_compiler::{Compiled, Diagnostic, Kind, Lint, Options, Source, compile};
use serde_json::{Map, Value, json};

use crate::support::{AsModel, event_names};

fn options(limits: &Value) -> Options {
    let mut options = Options::default();
    // The cases pin what such a `not` means.
    options.allow.insert(Lint::NotSingleEvent);
    for (name, value) in limits.as_object().into_iter().flatten() {
        let cap = match name.as_str() {
            "max_star_height" => &mut options.max_star_height,
            "max_nfa_states" => &mut options.max_nfa_states,
            "max_dfa_states" => &mut options.max_dfa_states,
            other => panic!("unknown limit {other}"),
        };
        *cap = value.as_u64().unwrap().try_into().unwrap();
    }
    options
}

fn accepted(compiled: Compiled) -> Value {
    let chart = compiled.chart();
    let certificate = compiled.certificate;
    let describe = |state| {
        let on = chart.row(state).iter().map(|step| (chart.event_name(step.event), chart.state_name(step.target)));
        let description = json!({
            "action": chart.action_of(state).map(|action| chart.action_name(action)),
            "accepting": chart.is_accepting(state),
            "priority": chart.priority(state),
            "on": on.collect::<Value>(),
        });
        (chart.state_name(state).to_owned(), description)
    };
    json!({"chart": {
        "star_height": certificate.star_height,
        "nfa_states": certificate.nfa_states,
        "events": event_names(&chart),
        "progress": certificate.progress,
        "states": chart.states().map(describe).collect::<Map<_, _>>(),
    }})
}

fn rejected(error: &Diagnostic) -> Value {
    let code = error.kind().code();
    match error.kind() {
        Kind::StarHeight { height } => json!({"error": code, "star_height": height}),
        Kind::NfaLimit { states } => json!({"error": code, "nfa_states": states}),
        Kind::Ambiguous { state, actions } => {
            json!({"error": code, "state": state, "trace": error.trace(), "actions": actions})
        }
        _ => json!({"error": code}),
    }
}

#[test]
fn every_case_has_its_expected_outcome() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/policies.json")).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let outcome = compile(&Source::new(case["policy"].as_str().unwrap()), &options(&case["limits"]));
        let outcome = outcome.map_or_else(|rejection| rejected(rejection.first()), accepted);
        assert_eq!(outcome, case["expect"], "{}", case["policy"]);
    }
}
