policy_core::policy!(
    "ignore search
     rule mail { never test(send) after test(read) until test(approve) }
     rule link {
         chart {
             start down
             from down on connect act(greet) goto up
             from up on send, read
             from up on hang_up goto down
         }
     }"
);

#[test]
fn a_refusal_names_every_rule_that_caused_it_and_moves_none() {
    let mut machine = Machine::new();
    assert!(machine.refusing_rules(Event::Send).eq([Rule::Link]));
    assert!(machine.step(Event::Read).is_err());
    assert_eq!(machine.step(Event::Connect), Ok(Some(Action::Greet)));
    assert_eq!(machine.refusing_rules(Event::Send).count(), 0);

    machine.step(Event::Read).unwrap();
    assert!(machine.step(Event::Send).unwrap_err().rules().eq([Rule::Mail]));
    machine.step(Event::HangUp).unwrap();
    let refusal = machine.step(Event::Send).unwrap_err();
    assert_eq!(refusal, policy_core::Unhandled::new(machine.state(), Event::Send));
    assert!(refusal.to_string().ends_with("': refused by rule 'link' and rule 'mail'"), "{refusal}");
    assert!(policy_core::Refusal::from(refusal).rules().eq([Rule::Link, Rule::Mail]));
    assert!(machine.decide(Event::Send).rules().eq([Rule::Link, Rule::Mail]));
    assert_eq!(machine.decide_name("sned").rules().count(), 0);
}

#[test]
fn a_chart_rule_tells_its_own_state() {
    let mut machine = Machine::new();
    assert_eq!(LinkState::of(machine.state()), LinkState::Down);
    machine.step(Event::Connect).unwrap();
    machine.step(Event::Read).unwrap();
    assert_eq!(LinkState::of(machine.state()), LinkState::Up);
}

#[test]
fn an_ignored_event_is_always_handled_and_moves_nothing() {
    for state in State::ALL {
        let mut machine = Machine::at(state);
        assert_eq!((machine.step(Event::Search), machine.state()), (Ok(None), state));
    }
}
