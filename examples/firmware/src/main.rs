//! A charging station on a Cortex-M4. `cargo run --release` runs it under QEMU.
//!
//! That it links is two proofs. There is no global allocator, so nothing allocates. The panic
//! handler calls a function that does not exist, so nothing can panic. `black_box` stands for
//! input from outside, and keeps the optimizer from proving that of these inputs alone.

#![no_std]
#![no_main]

mod board;
mod cards;
mod shell;
mod sink;

use core::hint::black_box;

use policy_core::{Decision, RestoreError};

use crate::board::say;
use crate::charger::{Event, Facts, Machine, SessionState, ThisPolicy, entities::Outlet};

mod charger {
    policy_core::policy!(
        file = "charger.policy",
        contract = "charger.contract",
        lock = "charger.lock",
        migrate("v1.lock"),
    );
}

/// What flash could hold at boot. The two snapshots were saved on a 64-bit host.
const STORED: [(&str, &[u8]); 4] = [
    ("erased", &[0xff; 16]),
    ("torn", b"\x01 half a write.."),
    ("version 1", include_bytes!("../v1-charging.snapshot")),
    ("this version", include_bytes!("../authorized.snapshot")),
];

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut station = Machine::new();
    for (label, bytes) in black_box(STORED) {
        match Machine::restore(bytes) {
            Ok(restored) => {
                station = restored;
                let saved = if station.save() == bytes { "the same bytes" } else { "new bytes" };
                say(&[label, ": resumes ", SessionState::of(station.state()).name(), ", and saves ", saved]);
            }
            Err(RestoreError::Erased) => say(&[label, ": first boot"]),
            Err(_) => say(&[label, ": refused"]),
        }
    }

    for (name, celsius) in black_box([
        ("charge", 82.5),
        ("charge", f64::NAN),
        ("charge", 31.0),
        ("trip", 31.0),
        ("charge", 31.0),
        ("free_power", 31.0),
        ("inspect", 31.0),
    ]) {
        report(&station.decide_name(name, &measure(celsius)));
    }
    for event in black_box([Event::Charge, Event::Plug, Event::Unplug]) {
        let result = match station.step(event, &measure(31.0)) {
            Ok(action) => action.map_or("nothing to do", charger::Action::name),
            Err(_) => "refused",
        };
        say(&[event.name(), ": ", result]);
    }
    station.allowed().for_each(|event| say(&["waiting for ", event.name()]));

    shell::run(black_box(&["version", "erase", "login", "erase", "format"]));
    sink::run();
    cards::run();

    #[cfg(feature = "panic-path")]
    say(&[STORED[black_box(0)].0]);
    board::halt()
}

fn measure(celsius: f64) -> Facts<'static> {
    black_box(Facts { outlet: Outlet { celsius, amps: 16, cable_amps: 32.0, connector: "type2" } })
}

fn report(decision: &Decision<'_, ThisPolicy>) {
    say(&[decision.event.name(), ": ", decision.status.name()]);
    decision.action.into_iter().for_each(|action| say(&["  do ", action.name()]));
    decision.rules().for_each(|rule| say(&["  by rule ", rule.name()]));
    decision.violations().for_each(|violation| say(&["  by clause ", violation.source.unwrap_or(violation.clause)]));
    decision.logs().for_each(|message| say(&["  log ", message]));
}
