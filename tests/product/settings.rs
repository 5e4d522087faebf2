//! Constants, parameters, words, and starts that are not fixed.

use std::time::Duration;

use policy_core::InRange;

#[test]
fn constants_are_consts_of_the_narrowest_type() {
    policy_core::policy! {
        const MASK = 0x1f
        const window = MASK * 100
        const FLOOR = -40
        const PAUSE = 1.5s
        statechart {
            var n: 0..=MASK = 1
            state on { every PAUSE set(n = (n * 6) % MASK) }
        }
    }
    const ALL: (u8, u16, i8, Duration) = (MASK, WINDOW, FLOOR, PAUSE);
    assert_eq!(ALL, (31, 3100, -40, Duration::from_millis(1500)));

    let (mut machine, first) = Machine::start();
    let timer = first.timers().next().unwrap();
    assert_eq!((timer.event, timer.duration.fixed(), timer.repeats), (Event::OnTick, Some(PAUSE), true));
    for n in [6, 5] {
        assert_eq!(machine.step(timer.event).unwrap().timers().count(), 0);
        assert_eq!((machine.vars().n, machine.timers().next()), (n, Some(timer)));
    }
}

mod node {
    // Generated code may count on no name but its own.
    #![no_implicit_prelude]

    ::policy_core::policy! {
        param passive: bool
        param quorum: 1..=3
        param role: [voter, witness]
        statechart {
            var votes: 0..=3 = 0
            state following {
                on vote if passive or role == witness refuse
                    else if votes + 1 < quorum set(votes = votes + 1)
                    else goto leading
            }
            state leading { entry act(claim) }
        }
        assert act(claim) only if not passive
    }
}

fn node(passive: bool, quorum: i64, role: node::RoleValue) -> node::Machine {
    node::Machine::start_given(node::Params { passive, quorum: InRange::new(quorum).unwrap(), role }).0
}

#[test]
fn parameters_decide_steps_and_outlast_a_snapshot() {
    use node::{Event, Machine, RoleValue, State};
    for quorum in 1..=3 {
        let mut machine = node(false, quorum, RoleValue::Voter);
        for _ in 0..quorum {
            machine = Machine::restore(&machine.save()).unwrap();
            assert!(machine.step(Event::Vote).is_ok());
        }
        assert_eq!((machine.state(), i64::from(machine.vars().quorum)), (State::Leading, quorum));
    }
    for machine in [node(true, 1, RoleValue::Voter), node(false, 1, RoleValue::Witness)] {
        assert!(Machine::restore(&machine.save()).unwrap().step(Event::Vote).is_err());
    }
}

#[test]
fn a_record_has_the_parameters() {
    let record = serde_json::to_value(node(false, 2, node::RoleValue::Voter).decide(node::Event::Vote)).unwrap();
    assert_eq!(record["params"], serde_json::json!({ "passive": false, "quorum": 2, "role": "voter" }));
    assert_eq!(record.get("guards"), None);
}

#[test]
fn a_variable_may_be_a_word_and_an_effect_sees_the_sets_before_it() {
    policy_core::policy! {
        statechart {
            var gear: [low, high, back] = low
            state driving {
                on shift if gear == low set(gear = high) goto driving else set(gear = back) goto driving
                entry if gear == low { act(creep) } else if gear != back { act(cruise) } else { act(beep) act(creep) }
                exit if guard(is_rolling) { act(brake) }
            }
        }
    }
    let (mut machine, first) = Machine::start();
    assert_eq!(first, [Action::Creep]);
    assert_eq!(machine.step(Event::Shift, |_| false).unwrap(), [Action::Cruise]);
    assert_eq!(machine.vars().gear, GearValue::High);
    assert_eq!(machine.step(Event::Shift, |_| true).unwrap(), [Action::Brake, Action::Beep, Action::Creep]);
    assert_eq!(serde_json::to_value(machine.vars()).unwrap(), serde_json::json!({ "gear": "back" }));
}

#[test]
fn the_start_may_ask_guards() {
    policy_core::policy! {
        statechart {
            state booting { always if guard(is_warm) goto ready else goto heating }
            state heating { entry act(heat)  after 5s goto ready }
            state ready { on reset goto booting }
        }
    }
    let (warm, first) = Machine::start_given((), |Guard::IsWarm| true);
    assert!(warm.state() == State::Ready && first.is_empty());
    let (cold, first) = Machine::start_given((), |Guard::IsWarm| false);
    assert_eq!(first, [Action::Heat]);
    assert_eq!((cold.state(), first.timers().count()), (State::Heating, 1));
}
