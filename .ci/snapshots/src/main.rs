//! Prints the snapshots that runs of some policies reach, each with the step that first reaches it. If two versions
//! print the same, each number in a snapshot stands for the same state in both. `SAMPLE` names a file that
//! `.ci/fingerprints` has written.

// Generated policies draw every warning, and use few of their items.
#![allow(warnings)]

const MOST_SNAPSHOTS: usize = 500;

/// A machine after a step, with its snapshot, or `None` if the event is refused.
type Step<'a, M> = &'a dyn Fn(&M, usize, usize) -> Option<(M, Vec<u8>)>;

/// Goes breadth first through the events and the answers of the guards.
fn explore<M>(file: &str, start: (M, Vec<u8>), events: &[&str], guards: usize, step: Step<'_, M>) {
    println!("{file}: start {:02x?}", start.1);
    let mut found = vec![start];
    let mut next = 0;
    while next < found.len() && found.len() < MOST_SNAPSHOTS {
        for (event, name) in events.iter().enumerate() {
            for answers in 0..1 << guards {
                let Some((machine, snapshot)) = step(&found[next].0, event, answers) else { continue };
                if found.iter().all(|known| known.1 != snapshot) {
                    println!("{file}: from {next} on {name:?} with answers {answers:b} {snapshot:02x?}");
                    found.push((machine, snapshot));
                }
            }
        }
        next += 1;
    }
}

/// The parts in which the kinds of machine differ.
macro_rules! part {
    (flat) => { Machine::new() };
    (composite) => { Machine::start().0 };
    (unguarded) => { 0 };
    (guarded) => { Guard::ALL.len() };
    (unguarded $machine:ident $event:ident $answers:ident) => { $machine.step(Event::ALL[$event]) };
    (guarded $machine:ident $event:ident $answers:ident) => {
        $machine.step(Event::ALL[$event], |guard| $answers >> guard as usize & 1 == 1)
    };
}

macro_rules! walk {
    ($start:ident $guards:ident $file:tt, $($options:tt)*) => {{
        mod locked {
            policy_core::policy!(file = $file, $($options)*);
        }
        use locked::*;

        fn saved(machine: Machine) -> (Machine, Vec<u8>) {
            let snapshot = machine.save();
            // Only today's side restores, so a change to that method needs no second spelling here.
            #[cfg(feature = "today")]
            assert!(Machine::restore(&snapshot).is_ok_and(|restored| restored == machine), "{}", $file);
            (machine, snapshot.to_vec())
        }

        let events = Event::ALL.map(|event| event.name());
        explore($file, saved(part!($start)), &events, part!($guards), &|machine, event, answers| {
            let mut machine = machine.clone();
            part!($guards machine event answers).is_ok().then(|| saved(machine))
        });
    }};
}

fn main() {
    include!(env!("SAMPLE"))
}
