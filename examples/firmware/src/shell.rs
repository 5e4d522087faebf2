//! The service port. It has enough commands for names to be found by their hash.

use crate::board::say;

policy_core::policy!(
    "ignore help, version, serial, uptime, clock, status, faults, history, meter, energy, power, voltage, current,
            frequency, temperature, humidity, pilot, proximity, relay, latch, leds, network, signal, address, ping,
            tariff, sessions, config, log, stats
     (test(login) ; ((test(erase) | test(calibrate)) ; act(run))* ; test(logout))*"
);

pub fn run(commands: &[&str]) {
    let mut port = Machine::new();
    for command in commands {
        say(&["> ", command, ": ", port.decide_name(command).status.name()]);
    }
}
