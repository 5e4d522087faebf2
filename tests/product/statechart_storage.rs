//! Stored statecharts. Users keep snapshots, so the golden ones here must never change.

use policy_core::RestoreError;

mod oven {
    policy_core::policy!(
        file = "policy-compiler/tests/data/locks/statechart.policy",
        lock = "policy-compiler/tests/data/locks/statechart.full.lock",
        allow(restarted_timer, unused_action),
    );
}

/// The regions are one, `level` is wider, `lit` is gone, and cooking asks another guard.
mod newer {
    policy_core::policy!(
        "ignore ping
         statechart {
             var level: -1..=300 = -1
             start shut
             state open { on close goto last }
             state shut {
                 deep history last goto cold
                 on open goto open
                 state cold { on cook if guard(loaded) and guard(latched) goto warm else goto stuck }
                 state warm { on tick set(level = 0) after heating as warm_timeout goto hot }
                 state hot { on tick goto cold }
             }
             state stuck
         }",
        migrate(
            "policy-compiler/tests/data/locks/statechart.lock",
            oven => cold,
            warm => after(cook(loaded = true, latched = true)),
            hot => hot,
            ajar => refuse,
            "ajar[level = 0, lit = true, last = hot+slow]" => "open[level = 0, last = hot]",
            spent => refuse,
        ),
        allow(restarted_timer, no_progress),
    );
}

fn after(events: &[oven::Event]) -> oven::Machine {
    let mut machine = oven::Machine::new();
    for &event in events {
        let _ = machine.step(event, |_| true).unwrap();
    }
    machine
}

#[test]
fn golden_snapshots_keep_history_variables_and_timers() {
    use oven::Event::{Close, Cook, Open, Tick, WarmTimeout};
    let golden = [
        (&[][..], "012fe4a684a5ae3abbd605007074c668"),
        (&[Cook], "012fe4a684a5ae3abbd609007c3b73c4"),
        (&[Cook, Tick, WarmTimeout, Open], "012fe4a684a5ae3abbd60200b7e28727"),
        (&[Cook, Tick, Open, Close], "012fe4a684a5ae3abbd60b00fe5945f6"),
        (&[Cook, WarmTimeout, Tick], "012fe4a684a5ae3abbd60c0039cf04b9"),
    ];
    for (events, snapshot) in golden {
        assert_eq!(serde_json::to_value(after(events)).unwrap(), snapshot);
        assert_eq!(serde_json::from_value::<oven::Machine>(snapshot.into()).unwrap(), after(events));
    }
}

#[test]
fn old_snapshots_open_where_the_entries_send_them() {
    use newer::{DelayName, State};
    use oven::Event::{Cook, Open, Tick, WarmTimeout};
    let migrated = |events: &[oven::Event]| newer::Machine::restore(&after(events).save());
    let place = |machine: newer::Machine| (machine.active().next().unwrap(), machine.vars().level);
    assert_eq!(migrated(&[]).map(place), Ok((State::Cold, -1)));
    assert_eq!(migrated(&[Cook, Tick, WarmTimeout]).map(place), Ok((State::Hot, 0)));
    let timer = migrated(&[Cook]).unwrap().timers().next().unwrap();
    assert_eq!(timer.duration, policy_core::composite::Delay::Named(DelayName::Heating));
    let mut ajar = migrated(&[Cook, Tick, WarmTimeout, Open]).unwrap();
    assert!(ajar.step(newer::Event::Close, |_| true).unwrap().is_empty());
    assert_eq!(place(ajar), (State::Hot, 0));
    assert!(matches!(migrated(&[Open]), Err(error) if error != RestoreError::Corrupt));
}
