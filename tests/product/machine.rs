use std::collections::HashSet;
use std::error::Error;

use policy_core::{Definition, Policy, PolicyState, Symbol};

use crate::access::{Action, CERTIFICATE, Event, Machine, State, TRANSITIONS, ThisPolicy};

#[test]
fn a_step_moves_and_proposes() {
    let mut machine = Machine::new();
    assert_eq!(machine.step(Event::Submit), Ok(None));
    assert_eq!((machine.state(), machine.is_accepting()), (State::S2, false));
    assert_eq!(machine.step(Event::Approve), Ok(Some(Action::Provision)));
    assert_eq!((machine.state(), machine.is_accepting(), machine.is_final()), (State::S3, true, false));
    machine.reset();
    assert_eq!(machine.state(), State::S0);
}

#[test]
fn a_refusal_changes_nothing_and_names_state_and_event() {
    let mut machine = Machine::at(State::S3);
    let refusal = machine.step(Event::Approve).unwrap_err();
    assert_eq!((refusal.state, refusal.event, machine.state()), (State::S3, Event::Approve, State::S3));
    let error: &dyn Error = &refusal;
    assert_eq!(error.to_string(), "event 'approve' is not handled in state 's3'");
    assert_eq!(refusal.rules().count(), 0);
}

#[test]
fn peek_and_allowed_do_not_move() {
    let machine = Machine::at(State::S2);
    assert_eq!(machine.peek(Event::Reject), Ok(Some(Action::Close)));
    assert!(machine.peek(Event::Submit).is_err());
    assert!(machine.allowed().eq([Event::Approve, Event::Reject]));
    assert_eq!(machine.state(), State::S2);
}

#[test]
fn machines_in_one_state_are_equal_however_they_got_there() {
    let mut stepped = Machine::default();
    stepped.step(Event::Submit).unwrap();
    assert_eq!(stepped, Machine::at(State::S2));
    assert_ne!(stepped, Machine::new());
    assert_eq!(hash(stepped.clone()), hash(Machine::at(State::S2)));
    assert_ne!(hash(stepped.clone()), hash(Machine::new()));
    assert_eq!(format!("{stepped:?}"), "Machine(S2)");
}

fn hash(machine: Machine) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(machine)
}

#[test]
fn the_table_works_in_constants() {
    const MACHINE: Machine = Machine::new();
    const NEXT: Option<State> = State::S0.next(Event::Submit);
    const CELL: Option<(State, Option<Action>)> = TRANSITIONS.lookup(State::S2, Event::Reject);
    const CARRIED: (Option<Action>, bool, bool) = (State::S3.action(), State::S3.is_accepting(), State::S3.is_final());
    assert_eq!((MACHINE.state(), NEXT), (State::S0, Some(State::S2)));
    assert_eq!(CELL, Some((State::S4, Some(Action::Close))));
    assert_eq!(CARRIED, (Some(Action::Provision), true, false));
}

#[test]
fn a_machine_is_one_byte_up_to_256_states() {
    mod full {
        policy_core::policy!("test(a){255}", max_dfa_states = 300, max_nfa_states = 600);
    }
    mod larger {
        policy_core::policy!("test(a){256}", max_dfa_states = 300, max_nfa_states = 600);
    }
    assert_eq!((full::State::ALL.len(), size_of::<full::Machine>()), (256, 1));
    assert_eq!((larger::State::ALL.len(), size_of::<larger::Machine>()), (257, 2));
    assert_eq!((size_of::<Machine>(), size_of::<crate::refund::Machine>()), (1, 1));

    let mut machine = larger::Machine::new();
    assert_eq!(std::iter::from_fn(|| machine.step(larger::Event::A).ok()).take(999).count(), 256);
    assert!(machine.is_final() && machine.is_accepting());
    assert_eq!(larger::Machine::restore(&machine.save()), Ok(machine));
}

#[test]
fn the_certificate_has_the_measures_the_caps_and_the_proofs() {
    let certificate = CERTIFICATE;
    assert_eq!((certificate.star_height, certificate.nfa_states, certificate.dfa_states), (1, 14, 4));
    assert_eq!((certificate.max_star_height, certificate.max_nfa_states, certificate.max_dfa_states), (3, 512, 256));
    assert!(certificate.progress);
    assert_eq!(certificate.assertions[0], "act(provision) requires test(approve)");
    assert_eq!(certificate.to_string(), "star-height 1 ≤ 3; 4 states ≤ 256");
    assert_eq!(ThisPolicy::CERTIFICATE, &certificate);
}

#[test]
fn generic_code_sees_any_policy() {
    fn carried<P: Policy>() -> HashSet<&'static str> {
        P::State::ALL.iter().filter_map(|state| state.action()).map(Symbol::name).collect()
    }
    assert_eq!(carried::<ThisPolicy>(), HashSet::from(["close", "provision"]));
}

#[test]
fn the_text_may_be_raw_forwarded_or_given_to_the_macro_crate() {
    macro_rules! forward {
        ($name:ident, $kind:tt, $($text:tt)*) => {
            mod $name {
                macro_rules! inner {
                    ($literal:$kind) => { policy_core::policy!($literal); };
                }
                inner!($($text)*);
            }
        };
    }
    forward!(as_literal, literal, "test(ping) ; act(ack)");
    forward!(as_expression, expr, r#"test("ping") ; act(ack)"#);
    mod direct {
        policy_macros::policy!("test(ping) ; act(ack)", derive(Clone, Ord),);
    }
    assert_eq!(as_literal::FINGERPRINT, as_expression::FINGERPRINT);
    assert_eq!(as_literal::FINGERPRINT, direct::FINGERPRINT);
}

#[test]
fn a_machine_too_large_for_shifts_steps_alike() {
    policy_core::policy!("(test(tick){19} ; test(ring) ; act(chime))*");
    let mut machine = Machine::new();
    for _ in 0..19 {
        assert!(machine.step(Event::Ring).is_err());
        assert_eq!(machine.step(Event::Tick), Ok(None));
    }
    assert_eq!(machine.step(Event::Ring), Ok(Some(Action::Chime)));
}
