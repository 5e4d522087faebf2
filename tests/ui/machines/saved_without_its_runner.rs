policy_core::policy!("statechart { state armed { after 30s goto locked } state locked }", handlers);

struct Door;

impl Handlers for Door {
    type Instant = u64;

    fn instant_after(now: u64, duration: std::time::Duration) -> Option<u64> {
        now.checked_add(duration.as_secs())
    }

    fn on_step(&mut self, step: &Step) {
        step.after.save();
    }
}

fn main() {
    let bytes = Runner::new(Door, 0).machine().save();
    Runner::restore(Door, Machine::restore(&bytes).unwrap(), 86_400);
}
