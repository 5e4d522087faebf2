//! Drives four radios at random, and prints each step as it serializes, with the device's number beside it.

use std::time::Duration;

fsm::policy!(file = "radio.policy", handlers);

struct Radio(u8);

impl Handlers for Radio {
    type Instant = Duration;
    fn instant_after(now: Duration, duration: Duration) -> Option<Duration> { now.checked_add(duration) }
    fn alone(&self) -> bool { fastrand::bool() }
    fn clear(&self) -> bool { fastrand::u8(..4) > 0 }
    fn locked(&self) -> bool { fastrand::bool() }
    fn start_tx(&mut self) -> StartTxOutcome { if fastrand::bool() { StartTxOutcome::Busy } else { StartTxOutcome::Started } }
    fn boost(&mut self) {}
    fn drop(&mut self) {}
    fn give_up(&mut self) {}
    fn keep_alive(&mut self) {}
    fn retune(&mut self) {}

    fn on_step(&mut self, step: &Step) {
        let mut record = serde_json::to_value(step).unwrap();
        record["device"] = self.0.to_string().into();
        println!("{record}");
    }
}

fn main() {
    fastrand::seed(22);
    let mut now = Duration::ZERO;
    let mut radios = [0, 1, 2, 3].map(|number| {
        let power = if number < 2 { PowerValue::High } else { PowerValue::Low };
        let channel = fsm::InRange::new((number % 2 + 1).into()).unwrap();
        Runner::new(Radio(number), Params { listen_only: number == 0, channel, power }, now)
    });
    for _ in 0..2000 {
        now += Duration::from_millis(fastrand::u64(..1500));
        let event = fastrand::choice([Event::Send, Event::Send, Event::Tune, Event::TxDone]).unwrap();
        let _ = radios[fastrand::usize(..4)].handle(event, now);
    }
}
