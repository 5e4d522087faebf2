use policy_core::{Contract, Mode, NoContract, Refusal, Status, Verdict};

use crate::refund::{Action, Event, Machine, State, ThisContract, Trigger, check, facts};

#[test]
fn a_blocked_step_carries_the_violations_and_does_not_move() {
    let mut machine = Machine::new();
    let refusal = machine.step(Event::Settle, &facts(40_000, "BE")).unwrap_err();
    assert_eq!(machine.state(), State::Requested);
    assert!(refusal.violations().filter_map(|it| it.source).eq(["within_order", "large", "domestic"]));
    let Refusal::Blocked(blocked) = refusal else { panic!("{refusal}") };
    assert_eq!((blocked.state, blocked.event, blocked.action), (State::Requested, Event::Settle, Action::Pay));
    assert_eq!(
        refusal.to_string(),
        "action 'pay' is blocked in state 'requested' by contract Refunds (enforced): 'ENSURE pay WHEN Refund.cents > 0 \
         AND Refund.cents <= Refund.order_cents', source 'within_order' and contract Refunds (enforced): \
         'FORBID pay WHEN Refund.cents > small', source 'large'"
    );
}

#[test]
fn a_blocked_decision_abstains() {
    let decision = Machine::new().decide_name("settle", &facts(5_001, "NL"));
    assert_eq!((decision.status, decision.verdict, decision.action), (Status::Blocked, Verdict::Abstain, None));
    assert_eq!((decision.before, decision.after), (State::Requested, State::Requested));
    assert!(decision.logs().eq(["refund held back"]));
    assert!(decision.reason.to_string().ends_with("source 'large'; nothing proposed"));
}

#[test]
fn an_advisory_violation_is_reported_and_permitted() {
    let mut machine = Machine::new();
    assert_eq!(machine.peek(Event::Settle, &facts(5_000, "BE")), Ok(Some(Action::Pay)));
    let decision = machine.decide(Event::Settle, &facts(5_000, "BE"));
    assert_eq!((decision.action, decision.after, machine.state()), (Some(Action::Pay), State::Paid, State::Paid));
    assert!(decision.violations().map(|it| (it.contract, it.mode)).eq([("Abroad", Mode::Advisory)]));
}

#[test]
fn an_action_that_no_contract_lists_passes() {
    let decision = Machine::new().decide(Event::Escalate, &facts(-1, "BE"));
    assert_eq!((decision.action, decision.outcome), (Some(Action::AskReviewer), None));
}

#[test]
fn an_event_out_of_turn_is_refused_before_the_contract_is_asked() {
    let (mut machine, facts) = (Machine::new(), facts(-1, "NL"));
    let refusal = machine.step(Event::Approve, &facts).unwrap_err();
    assert!(matches!(refusal, Refusal::Unhandled(_)) && refusal.violations().count() == 0);
    assert_eq!(machine.decide(Event::Approve, &facts).status, Status::Refused);
    assert_eq!(machine.decide_name("pay", &facts).status, Status::UnknownEvent);
}

#[test]
fn the_way_around_is_named_ungated() {
    let mut machine = Machine::new();
    assert_eq!((machine.step_ungated(Event::Settle), machine.state()), (Ok(Some(Action::Pay)), State::Paid));
    assert!(machine.step_ungated(Event::Settle).is_err());
}

#[test]
fn an_outcome_shows_what_it_holds() {
    assert_eq!(format!("{:?}", check(Trigger::Pay, &facts(1, "NL"))), "Permitted[]");
    let shown = format!("{:?}", ThisContract::check(Trigger::PayReviewed, &facts(0, "NL")));
    assert!(shown.starts_with("Blocked[Violation {") && shown.ends_with("\"refund held back\"]"), "{shown}");
    assert_eq!(size_of::<policy_core::Outcome<NoContract>>(), 0);
}

#[test]
fn an_int_and_a_float_compare_exactly() {
    policy_core::contract!(
        "CONTRACT Order {
            CONTEXT { ENTITIES { i: int  f: float } }
            TRIGGER { go }
            PROHIBITION {
                FORBID go WHEN i < f [SOURCE:less]
                FORBID go WHEN f == i [SOURCE:equal]
                FORBID go WHEN i > f [SOURCE:greater]
            }
        }"
    );
    let (two_53, two_63) = (2_f64.powi(53), 2_f64.powi(63));
    for (i, f, expected) in [
        ((1 << 53) + 1, two_53, &["greater"][..]),
        (-(1 << 53) - 1, -two_53, &["less"]),
        (1 << 53, two_53, &["equal"]),
        (i64::MAX, two_63, &["less"]),
        (i64::MIN, -two_63, &["equal"]),
        (0, -0.0, &["equal"]),
        (1, 0.5, &["greater"]),
        (i64::MAX, f64::INFINITY, &["less"]),
        (0, f64::NAN, &["less", "equal", "greater"]),
    ] {
        let found: Vec<_> = check(Trigger::Go, &Facts { i, f }).violations().filter_map(|it| it.source).collect();
        assert_eq!(found, expected, "{i} {f}");
    }
}
