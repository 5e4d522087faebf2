//! A gate with keys, windows and a budget, in two slots on the stack, across a restart.

use core::hint::black_box;
use core::time::Duration;

use policy_core::gate::Value;

use crate::board::say;

policy_core::policy!(file = "cards.policy");

type Cards = Gate<[Slot; 2]>;

pub fn run() {
    let mut gate = Cards::with_seed([Slot::EMPTY; 2], black_box(7));
    let charge = |card| Call::Charge { card, wh: 20_000 };
    for (second, call) in black_box([
        (0, charge("ann")),
        (1, Call::Tap { card: "ann" }),
        (2, charge("ann")),
        (3, Call::Tap { card: "bob" }),
        (4, Call::Tap { card: "cyd" }),
        (5, Call::Tap { card: "much too long" }),
        (70, Call::Tap { card: "cyd" }),
    ]) {
        report(&mut gate, &call, second);
    }

    let mut flash = [0; 256];
    let saved = gate.save(black_box(Duration::from_secs(80)), &mut flash).ok().and_then(|len| flash.get(..len));
    let [off_for, boot] = black_box([Duration::from_secs(4000), Duration::ZERO]);
    let Some(Ok(mut gate)) = saved.map(|bytes| Cards::restore([Slot::EMPTY; 2], black_box(bytes), off_for, boot))
    else {
        return say(&["cards: lost"]);
    };
    for obligation in gate.overdue(boot) {
        say(&["cards: overdue ", obligation.rule.name(), " of ", card(obligation.key.as_ref())]);
    }
    for (second, call) in black_box([(1, Call::Tap { card: "ann" }), (2, charge("ann")), (3, Call::LockDown)]) {
        report(&mut gate, &call, second);
    }
}

fn report(gate: &mut Cards, call: &Call<'_>, second: u64) {
    let event = call.event().name();
    match gate.step(call, Duration::from_secs(second), |_| black_box(true)) {
        Ok(()) => say(&["cards ", event, ": permitted"]),
        Err(Refusal::Rule { rule, key, retry_after }) => {
            let when = if retry_after.is_some() { " for now" } else { "" };
            say(&["cards ", event, ": ", rule.name(), " refuses ", card(key.as_ref()), when]);
        }
        Err(Refusal::Full) => say(&["cards ", event, ": full"]),
        Err(Refusal::Argument(bad)) => say(&["cards ", event, ": bad ", bad.name()]),
        Err(Refusal::Stray(_)) => say(&["cards ", event, ": stray"]),
    }
}

fn card(key: Option<&policy_core::gate::Key<ThisPolicy>>) -> &str {
    if let Some(Value::Text(card)) = key.and_then(|key| key.get("card")) { card } else { "all" }
}
