//! The runtime where `usize` has 16 bits: each check has numbers that pass 65,535, or a layout of its own.

#![no_std]
#![no_main]

use core::hint::black_box;

use policy_core::Symbol;

include!(concat!(env!("OUT_DIR"), "/policies.rs"));

mod refund {
    policy_core::contract!(
        "CONTRACT Cap { CONTEXT { ENTITIES { cents: int } } TRIGGER { pay } PROHIBITION { FORBID pay WHEN cents > 70000.5 } }"
    );
}

const _: () = assert!(usize::BITS == 16);

fn names_are_found() -> bool {
    rules::Event::ALL.iter().all(|&event| rules::Event::from_name(black_box(event.name())) == Some(event))
        && rules::Event::from_name(black_box("e40")).is_none()
}

fn refusals_name_their_rules() -> bool {
    use rules::{Event, Machine, Rule};
    (0..32).all(|stops: usize| {
        let is_stopped = |stop: usize| stops >> stop & 1 == 1;
        let mut machine = Machine::new();
        (0..5).filter(|&stop| is_stopped(stop)).all(|stop| machine.step(Event::ALL[40 + stop]).is_ok())
            && Event::ALL.iter().all(|&event| {
                let refuses = |rule: &Rule| rule.index() % 40 == event.index() && is_stopped(rule.index() % 5);
                machine.refusing_rules(event).eq(Rule::ALL.iter().copied().filter(refuses))
            })
    })
}

fn actions_are_proposed() -> bool {
    use actions::{Event, Machine};
    Event::ALL
        .iter()
        .all(|&event| matches!(Machine::new().step(black_box(event)), Ok(Some(it)) if it.index() == event.index()))
}

fn states_are_stepped_and_restored() -> bool {
    use ring::{Event, Machine};
    let mut machine = Machine::new();
    (1..=257).all(|steps| {
        machine.step(Event::Go).is_ok()
            && machine.state().index() == steps % 257
            && Machine::restore(&black_box(machine.save())).as_ref() == Ok(&machine)
    })
}

fn contracts_compare_wide_numbers() -> bool {
    let permits = |cents| refund::check(refund::Trigger::Pay, &refund::Facts { cents: black_box(cents) }).permitted();
    permits(70_000) && !permits(70_001) && !permits(1 << 32)
}

/// Writes to the first serial port of an `ATmega1284P`.
fn print(text: &str) {
    const STATUS: *mut u8 = 0xc0 as _;
    const CONTROL: *mut u8 = 0xc1 as _;
    const DATA: *mut u8 = 0xc6 as _;
    const TRANSMIT: u8 = 1 << 3;
    const READY: u8 = 1 << 5;
    for byte in text.bytes() {
        // SAFETY: these are the port's registers, and nothing else uses them.
        unsafe {
            CONTROL.write_volatile(TRANSMIT);
            while STATUS.read_volatile() & READY == 0 {}
            DATA.write_volatile(byte);
        }
    }
}

unsafe extern "C" {
    /// In `halt.s`.
    safe fn halt() -> !;
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let checks = [
        ("names", names_are_found()),
        ("refusals", refusals_name_their_rules()),
        ("actions", actions_are_proposed()),
        ("states", states_are_stepped_and_restored()),
        ("contracts", contracts_compare_wide_numbers()),
    ];
    for (name, passed) in checks {
        print(name);
        print(if passed { ": ok\n" } else { ": FAILED\n" });
    }
    if checks.iter().all(|(_, passed)| *passed) {
        print("all passed\n");
    }
    halt()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    print("panicked\n");
    halt()
}
