//! The USB Power Delivery sink that feeds the controller: a statechart, with its timer and its guard.

use core::hint::black_box;

use policy_core::composite::Timer;

use crate::board::say;

policy_core::policy!(file = "../policies/usb-pd-sink.policy");

/// Saved on a 64-bit host, with a contract in place.
const STORED: &[u8] = include_bytes!("../contract.snapshot");

/// Each event with the millisecond of its arrival. The source is silent until it is reset.
const TRAFFIC: [(u32, Event); 11] = [
    (0, Event::ResetComplete),
    (10, Event::VbusPresent),
    (600, Event::DefaultReached),
    (601, Event::ResetComplete),
    (900, Event::VbusPresent),
    (950, Event::SourceCapabilities),
    (951, Event::Sent),
    (960, Event::Accept),
    (970, Event::VbusPresent),
    (1200, Event::PsRdy),
    (1300, Event::GetSinkCap),
];

struct Port {
    machine: Machine,
    /// This policy runs one timer at a time.
    deadline: Option<(u32, Event)>,
}

impl Port {
    fn handle(&mut self, now: u32, event: Event) {
        let Ok(actions) = self.machine.step(event, |Guard::SinkTxOk| black_box(true)) else {
            return say(&["pd ", event.name(), ": refused"]);
        };
        self.machine.active().for_each(|state| say(&["pd ", event.name(), ": ", state.name()]));
        actions.for_each(|action| say(&["  do ", action.name()]));
        let kept = self.deadline.filter(|&(_, event)| self.machine.timers().any(|timer| timer.event == event));
        self.deadline = actions.timers().find_map(|timer| deadline(now, timer)).or(kept);
    }
}

fn deadline(now: u32, timer: Timer<ThisPolicy>) -> Option<(u32, Event)> {
    let length = u32::try_from(timer.duration.fixed()?.as_millis()).ok()?;
    Some((now.saturating_add(length), timer.event))
}

pub fn run() {
    let (machine, actions) = Machine::start();
    actions.for_each(|action| say(&["pd start: ", action.name()]));
    let mut port = Port { machine, deadline: None };
    for (now, event) in black_box(TRAFFIC) {
        while let Some((due, timeout)) = port.deadline.take_if(|&mut (due, _)| due <= now) {
            port.handle(due, timeout);
        }
        port.handle(now, event);
        if Machine::restore(&black_box(port.machine.save())).as_ref() != Ok(&port.machine) {
            say(&["pd: the snapshot is lost"]);
        }
    }
    say(&["pd saves ", if port.machine.save() == STORED { "the host's bytes" } else { "other bytes" }]);

    match Machine::restore(black_box(STORED)) {
        Ok(machine) => Port { machine, deadline: None }.handle(0, black_box(Event::NewPowerNeeded)),
        Err(_) => say(&["pd: the host's snapshot is refused"]),
    }
}
