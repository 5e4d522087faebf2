//! The example policies are the protocols that their graphs draw.

use std::collections::BTreeMap;

use policy_core::{Machine, Policy, Symbol};
use serde_json::Value;

/// Walks graph and machine together, and requires their states to match one to one.
fn assert_same_graph<P: Policy>(graph: &str) {
    let graph: Value = serde_json::from_str(graph).unwrap();
    let edges = graph["edges"].as_array().unwrap();
    let start = graph["start"].as_str().unwrap();
    let mut partners = BTreeMap::from([(start, P::START)]);
    let mut pending = vec![start];
    let mut walked = 0;
    while let Some(node) = pending.pop() {
        for &event in P::Event::ALL {
            let mut machine = Machine::<P>::at(partners[node]);
            let drawn = edges.iter().find(|edge| edge["from"] == node && edge["on"] == event.name());
            let proposed = machine.step(event).ok().map(|action| action.map(Symbol::name));
            assert_eq!(proposed, drawn.map(|edge| edge["act"].as_str()), "{node} on {event}");
            let Some(target) = drawn.and_then(|edge| edge["goto"].as_str()) else { continue };
            walked += 1;
            let partner = partners.entry(target).or_insert_with(|| {
                pending.push(target);
                machine.state()
            });
            assert_eq!(*partner, machine.state(), "{node} on {event}");
        }
    }
    assert_eq!((walked, partners.len()), (edges.len(), P::State::ALL.len()));
    assert!(P::CERTIFICATE.assertions.len() >= 3);
}

macro_rules! machines {
    ($($name:ident: $policy:literal, $graph:literal;)*) => {$(
        #[test]
        fn $name() {
            policy_core::policy!(file = $policy);
            assert_same_graph::<ThisPolicy>(include_str!($graph));
        }
    )*};
}

machines! {
    guardrails: "examples/policies/guardrails.policy", "../data/machines/guardrails.json";
    mqtt: "examples/policies/mqtt.policy", "../data/machines/mqtt.json";
    payment: "examples/policies/payment.policy", "../data/machines/payment.json";
    tcp: "examples/policies/tcp.policy", "../data/machines/tcp.json";
    usb_dfu: "examples/policies/usb-dfu.policy", "../data/machines/usb-dfu.json";
}
