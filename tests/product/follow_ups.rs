//! Calls and deferred events on a machine without handlers.

use policy_core::Status;
use policy_core::composite::Awaited;

policy_core::policy! {
    const TRIES = 1
    statechart {
        var n: 0..=TRIES = 0
        state idle { on print set(n = 0) goto feeding  on clean act(wipe) }
        state feeding {
            exit act(release)
            always act(grip) call(feed) {
                on fed goto printing
                on jammed if n < TRIES set(n = n + 1) else act(give_up) goto idle
            }
        }
        state printing { defer print up to 2  defer clean  on page_out goto idle }
    }
    assert act(give_up) requires test(feed.jammed)
}

fn after(events: &[Event]) -> Machine {
    let mut machine = Machine::new();
    for &event in events {
        let _ = machine.step(event).unwrap();
    }
    machine
}

#[test]
fn a_step_ends_at_its_call_and_each_outcome_is_a_step_from_the_same_state() {
    let mut machine = Machine::new();
    assert_eq!(machine.step(Event::Print).unwrap(), [Action::Grip, Action::Feed]);
    assert_eq!((machine.state(), machine.awaited()), (State::Feeding, Some(Awaited::Outcome(Action::Feed))));
    assert_eq!(machine.peek(Event::FeedFed).unwrap(), [Action::Release]);
    assert_eq!(machine.step(Event::FeedJammed).unwrap(), [Action::Grip, Action::Feed]);
    assert_eq!(machine.step(Event::FeedJammed).unwrap(), [Action::Release, Action::GiveUp]);
    assert_eq!((machine.state(), machine.awaited()), (State::Idle, None));
}

#[test]
fn only_the_outcomes_are_taken_while_a_call_waits_and_only_then() {
    let mut machine = after(&[Event::Print]);
    assert!(machine.allowed().eq([Event::FeedFed, Event::FeedJammed]));
    assert_eq!(
        machine.step(Event::Clean).unwrap_err().to_string(),
        "event 'clean' is not handled in state 'feeding': it awaits an outcome of 'feed'"
    );
    assert!(Machine::new().step(Event::FeedFed).is_err());
}

#[test]
fn no_name_from_outside_is_an_outcome_or_an_offer() {
    for (event, name) in [(Event::FeedFed, "feed.fed"), (Event::PrintKept, "print.kept")] {
        assert!(event.is_follow_up() && name.parse::<Event>().is_err());
        assert!(serde_json::from_value::<Event>(name.into()).is_err());
        assert_eq!((Event::from_name(name), Event::from_trusted_name(name)), (None, Some(event)));
    }
    let mut machine = after(&[Event::Print]);
    assert_eq!(machine.decide_name("feed.fed").status, Status::Refused);
    assert_eq!(machine.allowed_by_name().count(), 0);
}

#[test]
fn deferred_events_are_kept_up_to_their_number() {
    let mut machine = after(&[Event::Print, Event::FeedFed]);
    for event in [Event::Print, Event::Clean, Event::Print] {
        assert!(machine.step(event).unwrap().is_empty());
    }
    assert!(machine.kept().eq([Event::Print, Event::Clean, Event::Print]));
    assert!(machine.allowed().eq([Event::PageOut]));
    assert_eq!(
        machine.step(Event::Clean).unwrap_err().to_string(),
        "event 'clean' is not handled in state 'printing': no more of it can be kept"
    );
}

#[test]
fn kept_events_are_offered_in_their_order_before_any_other() {
    let mut machine = after(&[Event::Print, Event::FeedFed, Event::Clean, Event::Print, Event::PageOut]);
    assert_eq!(machine.awaited(), Some(Awaited::Offer(Event::CleanKept)));
    assert!(machine.allowed().eq([Event::CleanKept]));
    assert_eq!(machine.step(Event::CleanKept).unwrap(), [Action::Wipe]);
    assert_eq!(machine.step(Event::PrintKept).unwrap(), [Action::Grip, Action::Feed]);
    assert_eq!(machine.kept().count(), 0);
}

#[test]
fn a_snapshot_has_the_waiting_call_and_the_queue() {
    let events = [Event::Print, Event::FeedFed, Event::Print, Event::Clean, Event::PageOut, Event::PrintKept];
    let machine = Machine::restore(&after(&events).save()).unwrap();
    assert_eq!(machine.awaited(), Some(Awaited::Outcome(Action::Feed)));
    assert!(machine.kept().eq([Event::Clean]));
}

#[test]
fn a_machine_is_put_in_a_state_at_rest_and_with_nothing_kept() {
    assert_eq!(Machine::at_with(State::Printing, Vars { n: 0 }), Some(after(&[Event::Print, Event::FeedFed])));
    assert_eq!(Machine::at_with(State::Feeding, Vars { n: 0 }), None);
}
