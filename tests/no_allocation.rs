//! Nothing that a running policy does allocates.

#![expect(unsafe_code, reason = "an allocator cannot be written without")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::io::{Cursor, Write};
use std::time::Duration;

policy_core::policy!(
    file = "examples/firmware/charger.policy",
    contract = "examples/firmware/charger.contract",
    migrate("examples/firmware/v1.lock"),
);

mod access {
    policy_core::policy!(file = "examples/policies/access.policy");
}

mod charger {
    policy_core::policy!(file = "examples/policies/charger.policy");
}

mod system {
    policy_core::policy!(file = "policy-compiler/tests/data/locks/system.policy");
}

mod gate {
    policy_core::policy!(file = "examples/firmware/cards.policy");
}

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn the_counter_counts() {
    assert_eq!(allocations_in(|| drop(black_box(Box::new(1)))), 1);
}

#[test]
fn stepping_deciding_and_saving_allocate_nothing() {
    let work = || {
        let mut machine = access::Machine::new();
        for event in access::Event::ALL.into_iter().cycle().take(50) {
            let mut log = Cursor::new([0; 2000]);
            let _ = black_box((machine.peek(event), machine.step(event), machine.allowed().count()));
            write!(log, "{} {:?}", machine.decide(event).reason, machine.decide_name("unknown")).unwrap();
            machine = access::Machine::restore(&machine.save()).unwrap();
        }
    };
    assert_eq!(allocations_in(work), 0);
}

#[test]
fn contracts_rules_migration_and_serde_allocate_nothing() {
    let work = || {
        for (state, celsius) in State::ALL.into_iter().flat_map(|state| [(state, 20.0), (state, 90.0)]) {
            let facts = Facts { outlet: entities::Outlet { celsius, amps: 16, cable_amps: 32.0, connector: "type2" } };
            for event in Event::ALL {
                let decision = Machine::at(state).decide_name(event.name(), &facts);
                serde_json::to_writer(Cursor::new([0; 2000]), &decision).unwrap();
            }
        }
        black_box(Machine::restore(include_bytes!("../examples/firmware/v1-charging.snapshot")).unwrap());
    };
    assert_eq!(allocations_in(work), 0);
}

#[test]
fn a_statechart_allocates_nothing() {
    let work = || {
        let mut machine = charger::Machine::new();
        for (round, event) in charger::Event::ALL.into_iter().rev().cycle().take(100).enumerate() {
            let (mut log, guards) = (Cursor::new([0; 4000]), |_| round % 5 > 1);
            black_box((machine.allowed(guards).count(), machine.timers().count(), machine.active().count()));
            write!(log, "{machine:?} {:?}", machine.peek(event, guards)).unwrap();
            serde_json::to_writer(log, &(machine.decide(event, guards), &machine)).unwrap();
            machine = charger::Machine::restore(&machine.save()).unwrap();
        }
    };
    assert_eq!(allocations_in(work), 0);
}

#[test]
fn a_runner_allocates_nothing() {
    mod link {
        policy_core::policy!(
            "statechart { state down { on up act(greet) goto up } state up { after 1s goto down } }",
            handlers(async, fallible, payloads(up: &str), data(up: usize)),
        );
    }
    struct Failing;
    impl link::Handlers for Failing {
        type Error = ();
        type Instant = u64;
        fn instant_after(now: u64, duration: std::time::Duration) -> Option<u64> {
            now.checked_add(duration.as_secs())
        }
        async fn greet(&mut self, _: &str) -> Result<(), ()> {
            Err(())
        }
        fn make_up(&mut self, name: &str) -> usize {
            name.len()
        }
    }
    let work = std::pin::pin!(async {
        let (mut runner, input) = (link::Runner::new(Failing, 0).await.unwrap(), link::Input::Up("peer"));
        assert!(runner.handle(&input, 0).await.is_err());
        runner.skip(Some(&input), 0).await.unwrap();
        assert_eq!(runner.data().up, Some(&4));
        runner.poll(1).await.unwrap();
        assert!(runner.machine().is_in(link::State::Down));
    });
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    assert_eq!(allocations_in(|| assert!(work.poll(&mut context).is_ready())), 0);
}

#[test]
fn calls_and_deferred_events_allocate_nothing() {
    mod radio {
        policy_core::policy!(
            "statechart {
                state idle { on send call(start) { on started act(count) goto sending  on busy } }
                state sending { defer send up to 2  on sent goto idle }
            }",
            handlers(payloads(send: [u8; 8], start.started: usize)),
        );
    }
    impl radio::Handlers for usize {
        fn start(&mut self, frame: &[u8; 8]) -> radio::StartOutcome {
            radio::StartOutcome::Started(frame.len())
        }
        fn count(&mut self, length: &usize) {
            *self += length;
        }
    }
    let work = || {
        let mut runner = radio::Runner::new(0);
        for input in [radio::Input::Send([1; 8]), radio::Input::Send([2; 8]), radio::Input::Sent] {
            runner.handle(input).unwrap();
        }
        assert_eq!(runner.into_handlers(), 16);
    };
    assert_eq!(allocations_in(work), 0);
}

#[test]
fn a_system_allocates_nothing() {
    let work = || {
        let mut machine = system::Machine::new();
        for (round, event) in system::Event::ALL.into_iter().rev().cycle().take(100).enumerate() {
            let (mut log, guards) = (Cursor::new([0; 4000]), |_| round % 5 > 1);
            black_box((machine.allowed(guards).count(), machine.refusing_rules(event, guards).count()));
            black_box((machine.timers().count(), machine.pending().count()));
            write!(log, "{machine:?} {:?}", machine.peek(event, guards)).unwrap();
            serde_json::to_writer(log, &(machine.decide(event, guards), &machine)).unwrap();
            machine = system::Machine::restore(&machine.save()).unwrap();
        }
    };
    assert_eq!(allocations_in(work), 0);
}

#[test]
fn a_gate_allocates_nothing() {
    let arguments =
        ["a", "b\n", "c", "too long for a card"].map(|card| serde_json::json!({ "card": card, "wh": 9000 }));
    let mut permitted = 0;
    let work = || {
        let mut gate = gate::Gate::new([gate::Slot::EMPTY; 4]);
        let calls = gate::Event::ALL.into_iter().cycle().zip(arguments.iter().cycle());
        for (now, (event, arguments)) in (0..100).map(Duration::from_secs).zip(calls) {
            let mut log = Cursor::new([0; 4000]);
            match gate::Call::parse_trusted(event, arguments).map(|call| gate.step(&call, now, |_| true)) {
                Ok(Ok(())) => permitted += 1,
                Ok(Err(refusal)) => write!(log, "{refusal}").unwrap(),
                Err(error) => write!(log, "{error}").unwrap(),
            }
            gate.pending(now).for_each(|obligation| write!(log, "{obligation}").unwrap());
            let len = gate.save(now, log.get_mut()).unwrap();
            gate = gate::Gate::restore(gate.into_slots(), &log.get_ref()[..len], Duration::ZERO, now).unwrap();
        }
    };
    assert_eq!(allocations_in(work), 0);
    assert!((10..70).contains(&permitted), "{permitted}");
}
