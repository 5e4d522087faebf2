//! The start of each image that `src/flash.rs` measures. A `mod machine` follows.

#![no_std]
#![no_main]
#![allow(dead_code, unreachable_patterns, reason = "generated for the peers")]

use core::mem::MaybeUninit;

use machine::{Action, Event, Machine};

#[unsafe(no_mangle)]
static mut MACHINE: MaybeUninit<Machine> = MaybeUninit::uninit();

#[unsafe(no_mangle)]
fn new() -> Machine {
    machine::new()
}

#[unsafe(no_mangle)]
fn step(machine: &mut Machine, event: Event) -> Result<Option<Action>, ()> {
    machine::step(machine, event)
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
