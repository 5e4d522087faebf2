//! One function steps, decides, saves and restores every kind of machine.

use policy_core::{DecisionRecord, FactsOf, StateMachine, Status, Symbol};

/// Takes the names in turn, through a restart before each, and gives each status with its actions.
fn replay<M: StateMachine>(names: &[&str], facts: &FactsOf<'_, M>) -> Vec<String> {
    let mut machine = M::start_with(facts).unwrap().0;
    let take = |name: &&str| {
        machine = M::restore(machine.save().as_ref()).unwrap();
        let mut twin = machine.clone();
        let step = M::Event::from_name(name).and_then(|event| twin.step_with(event, facts, |_| true).ok());
        let decision = machine.decide_name_with(name, facts, |_| true);
        assert_eq!((step.is_some(), &twin), (decision.status() == Status::Handled, &machine));
        assert!(step.into_iter().flatten().eq(decision.actions()));
        decision.actions().fold(decision.status().to_string(), |line, action| format!("{line} {action}"))
    };
    names.iter().map(take).collect()
}

#[test]
fn the_same_behaviour_in_each_kind_gives_the_same_run() {
    macro_rules! check {
        ($policy:literal) => {{
            policy_core::policy!($policy);
            let run = replay::<Machine>(&["pay", "order", "reset", "pay", "refund"], &());
            assert_eq!(run, ["refused", "handled", "refused", "handled ship", "unknown_event"], "{}", $policy);
        }};
    }
    check!("host reset  test(order) ; (test(pay) ; act(ship) | test(reset))");
    check!("host reset  rule sale { test(order) ; (test(pay) ; act(ship) | test(reset)) }");
    check!("host reset  system { rule sale { test(order) ; (test(pay) ; act(ship) | test(reset)) } }");
    check!(
        "host reset
        statechart {
            state cart { on order goto due }
            state due { on pay if guard(stocked) act(ship) goto cart  on reset goto cart }
        }"
    );
}

#[test]
fn a_contract_is_asked() {
    use crate::refund::{Machine, facts};

    assert_eq!(replay::<Machine>(&["settle"], &facts(5_001, "NL")), ["blocked"]);
    assert_eq!(replay::<Machine>(&["settle"], &facts(100, "NL")), ["handled pay"]);
}
