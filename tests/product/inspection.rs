//! What a statechart tells a library's callers, a test and a log.

policy_core::policy!(
    {
        statechart {
            var is_bolted: bool = false
            state shut {
                on bolt set(is_bolted = true)
                on badge if is_bolted refuse(bolted)
                    else if not guard(known) refuse(stranger)
                    else if guard(on_shift) goto opening
            }
            state unlocked {
                on close goto shut
                state opening { on opened goto open }
                state open
            }
        }
    },
    handlers,
);

#[test]
fn a_refusal_has_its_reason_and_the_guard_that_settled_it() {
    let mut machine = Machine::new();
    let stranger = machine.step(Event::Badge, |_| false).unwrap_err();
    assert_eq!((stranger.reason(), stranger.guard()), (Some(RefusalReason::Stranger), Some(Guard::Known)));

    let off_shift = machine.step(Event::Badge, |guard| guard == Guard::Known).unwrap_err();
    assert_eq!((off_shift.reason(), off_shift.guard()), (None, Some(Guard::OnShift)));
    assert_eq!(off_shift.to_string(), "event 'badge' is not handled in state 'shut', since guard 'on_shift' is false");

    assert!(machine.step(Event::Bolt, |_| true).is_ok());
    let bolted = machine.step(Event::Badge, |_| true).unwrap_err();
    assert_eq!((bolted.reason(), bolted.guard()), (Some(RefusalReason::Bolted), None));
    assert_eq!(bolted.to_string(), "event 'badge' is not handled in state 'shut': refused as 'bolted'");
}

#[test]
fn the_state_is_an_enum_of_the_innermost_ones() {
    assert_eq!(InnermostState::ALL.map(State::from), [State::Open, State::Opening, State::Shut]);
    let mut machine = Machine::new();
    assert!(machine.step(Event::Badge, |_| true).is_ok());
    assert_eq!(machine.state(), InnermostState::Opening);
}

#[test]
fn a_machine_starts_in_a_named_state_where_that_says_enough() {
    assert_eq!(Machine::at(State::Open).unwrap().state(), InnermostState::Open);
    assert_eq!((Machine::at(State::Unlocked), Machine::at(State::Shut)), (None, None));
    assert_eq!(Machine::at_with(State::Shut, Vars { is_bolted: false }), Some(Machine::new()));
    assert_eq!(Machine::at_with(State::Open, Vars { is_bolted: true }), None);
}

#[test]
fn display_obeys_a_width_across_regions() {
    mod regions {
        policy_core::policy! { statechart { parallel both { state "süd" { on e } state west } } }
    }
    let machine = regions::Machine::new();
    assert_eq!(format!("{machine:10}|{machine:>10}|{machine:*^11}"), "süd+west  |  süd+west|*süd+west**");
    assert_eq!(format!("{machine:3}|{machine:6.5}"), "süd+west|süd+w ");
}

#[test]
fn a_serialized_step_has_the_answers_of_the_guards_that_it_asked() {
    struct Recorder(Vec<serde_json::Value>);
    impl Handlers for Recorder {
        fn known(&self) -> bool {
            !self.0.is_empty()
        }
        fn on_shift(&self) -> bool {
            true
        }
        fn on_step(&mut self, step: &Step) {
            self.0.push(serde_json::to_value(step).unwrap()["guards"].take());
        }
    }
    let mut runner = Runner::new(Recorder(Vec::new()));
    assert_eq!(runner.handle(Event::Badge).unwrap_err().refusal().unwrap().reason(), Some(RefusalReason::Stranger));
    runner.handle(Event::Badge).unwrap();
    runner.handle(Event::Close).unwrap();
    let expected = serde_json::json!([{ "known": false }, { "known": true, "on_shift": true }, {}]);
    assert_eq!(serde_json::Value::from(runner.into_handlers().0), expected);
}
