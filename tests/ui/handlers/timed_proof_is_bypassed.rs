use std::time::Duration;

policy_core::policy!(
    "latency 5ms
    statechart { state running { on halt goto slowing }  state slowing { after 60ms act(clamp) goto running } }
    assert test(halt) leads to act(clamp) within 100ms",
    handlers,
);

impl Handlers for () {
    type Instant = Duration;

    fn instant_after(now: Duration, duration: Duration) -> Option<Duration> {
        now.checked_add(duration)
    }

    fn clamp(&mut self) {}
}

fn postpone(runner: &mut Runner<()>) {
    runner.set_deadline(Event::SlowingTimeout, None);
}

fn main() {
    postpone(&mut Runner::new((), Duration::ZERO));
}
