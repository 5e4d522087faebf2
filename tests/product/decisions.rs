use policy_core::{Input, Status, Verdict};

use crate::access::{Action, CERTIFICATE, Event, FINGERPRINT, Machine, State};

#[test]
fn a_proposal_is_recorded_with_the_policy_that_made_it() {
    let mut machine = Machine::at(State::S2);
    let decision = machine.decide(Event::Approve);
    assert_eq!((decision.event, decision.status), (Input::Event(Event::Approve), Status::Handled));
    assert_eq!((decision.verdict, decision.action), (Verdict::Act, Some(Action::Provision)));
    assert_eq!((decision.before, decision.after, machine.state()), (State::S2, State::S3, State::S3));
    assert_eq!(decision.reason.to_string(), "action 'provision' proposed");
    assert_eq!(format!("{:?}", decision.reason), "Reason(action 'provision' proposed)");
    assert_eq!((decision.certificate, decision.fingerprint), (&CERTIFICATE, &FINGERPRINT));
    assert_eq!(format!("{:<8}|{:>8}|{}", decision.event, decision.status, decision.verdict), "approve | handled|act");
}

#[test]
fn a_step_with_no_action_is_handled_and_abstains() {
    let decision = Machine::new().decide_name("submit");
    assert!(decision.is_handled());
    assert_eq!((decision.verdict, decision.action, decision.after), (Verdict::Abstain, None, State::S2));
    assert_eq!(decision.reason.to_string(), "no action marked on current state");
}

#[test]
fn a_refusal_does_not_repeat_the_action_of_its_state() {
    let decision = Machine::at(State::S3).decide(Event::Approve);
    assert!(!decision.is_handled());
    assert_eq!((decision.status, decision.verdict, decision.action), (Status::Refused, Verdict::Abstain, None));
    assert_eq!((decision.before, decision.after), (State::S3, State::S3));
    assert_eq!(decision.reason.to_string(), "event 'approve' is not handled in state 's3'; nothing proposed");
}

#[test]
fn an_unknown_name_is_borrowed_and_changes_nothing() {
    let (mut machine, name) = (Machine::new(), String::from("Submit"));
    let decision = machine.decide_name(&name);
    assert_eq!((decision.event, decision.status), (Input::Unknown("Submit"), Status::UnknownEvent));
    assert_eq!((decision.verdict, machine.state()), (Verdict::Abstain, State::S0));
}

#[test]
fn an_unknown_name_cannot_forge_a_line_of_a_log() {
    let reason = Machine::new().decide_name("é\n\x1b[2J\u{202e}").reason.to_string();
    assert_eq!(reason, r"event 'é\n\u{1b}[2J\u{202e}' is not handled in state 's0'; nothing proposed");
}
