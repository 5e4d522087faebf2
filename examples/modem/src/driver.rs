//! What the driver does. The policy says when.

use core::net::Ipv4Addr;
use core::time::Duration;

use embassy_time::{Instant, Timer};

use crate::board::say;
use crate::simulated::{Signal, WIRES};

policy_core::policy!(
    file = "modem.policy",
    handlers(
        payloads(reading: i16, connected: Ipv4Addr),
        data(online: Session),
        async(power_on, power_off, send_probe, dial, upload),
    ),
);

#[derive(Debug)]
pub struct Session {
    address: Ipv4Addr,
    uploads: u32,
}

pub struct Driver;

impl Handlers for Driver {
    type Instant = Instant;

    fn instant_after(now: Instant, duration: Duration) -> Option<Instant> {
        now.checked_add(duration.try_into().ok()?)
    }

    async fn power_on(&mut self) {
        WIRES.send(Signal::Power(true)).await;
    }

    /// Waits for the supply to drain, so that a `power_on` in the same step is a cold start.
    async fn power_off(&mut self) {
        WIRES.send(Signal::Power(false)).await;
        Timer::after_millis(200).await;
    }

    async fn send_probe(&mut self) {
        WIRES.send(Signal::Probe).await;
    }

    async fn dial(&mut self) {
        WIRES.send(Signal::Dial).await;
    }

    fn make_online(&mut self, address: &Ipv4Addr) -> Session {
        say(format_args!("online as {address}"));
        Session { address: *address, uploads: 0 }
    }

    async fn upload(&mut self, celsius: &i16, session: &mut Session) {
        WIRES.send(Signal::Data(*celsius)).await;
        session.uploads += 1;
    }

    fn report(&mut self, session: &mut Session) {
        say(format_args!("offline, with {} sent from {}", session.uploads, session.address));
    }
}
