//! The sink's state diagrams of USB Power Delivery.

use super::{play, timers};

policy_core::policy!(file = "examples/policies/usb-pd-sink.policy");

const ATTACH: &str = "reset_complete => @ discovery\n vbus_present => @ wait_for_capabilities";
const REQUEST: &str = "source_capabilities => evaluate_capabilities send_request @ select_capability
                       sent => @ awaiting_answer";
const RECOVER: &str = "hard_reset_sent => draw_default @ transition_to_default
                       default_reached => reset_protocol @ startup";

fn requested() -> Machine {
    play(play(Machine::start().0, ATTACH), REQUEST)
}

fn ready() -> Machine {
    play(requested(), "accept => draw_standby @ transition_sink\n ps_rdy => draw_contract @ ready")
}

#[test]
fn the_firmware_has_the_snapshot_of_a_contract() {
    assert_eq!(Machine::start().1, [Action::ResetProtocol]);
    assert_eq!(ready().vars(), Vars { contract: true, hard_resets: 0 });
    assert_eq!(ready().save(), *include_bytes!("../../../examples/firmware/contract.snapshot"));
}

#[test]
fn a_silent_source_gets_three_hard_resets() {
    let mut machine = play(Machine::start().0, ATTACH);
    for _ in 0..3 {
        assert_eq!(timers(&machine), ["465ms"]);
        machine = play(machine, "sink_wait_cap_timeout => send_hard_reset @ hard_reset");
        machine = play(play(machine, RECOVER), ATTACH);
    }
    machine = play(machine, "sink_wait_cap_timeout => report_unresponsive @ unresponsive");
    assert!(timers(&machine).is_empty());
    assert_eq!(play(machine, REQUEST).vars().hard_resets, 0);
}

#[test]
fn a_late_answer_or_supply_takes_a_hard_reset() {
    assert_eq!(timers(&requested()), ["27ms"]);
    play(requested(), "sender_response_timeout => send_hard_reset @ hard_reset");
    let machine = play(requested(), "accept => draw_standby @ transition_sink");
    assert_eq!(timers(&machine), ["500ms"]);
    play(machine.clone(), "ps_transition_timeout => send_hard_reset @ hard_reset");
    play(machine, "get_sink_cap => send_hard_reset @ hard_reset");
}

#[test]
fn reject_and_wait_keep_a_contract_that_there_is() {
    play(requested(), "reject => @ wait_for_capabilities");
    play(requested(), "wait => @ wait_for_capabilities");
    let machine = play(ready(), REQUEST);
    assert_eq!(play(machine.clone(), "reject => @ ready"), ready());
    let machine = play(machine, "wait => @ ready");
    assert_eq!(timers(&machine), ["100ms"]);
    play(machine, "sink_request_timeout sink_tx_ok => send_request @ select_capability");
}

#[test]
fn the_sink_begins_only_when_the_source_lets_it() {
    play(
        ready(),
        "get_sink_cap => send_sink_capabilities @ ready
         unsupported => send_not_supported @ ready
         new_power_needed => @ request_later
         sink_request_timeout => @ request_later
         sink_request_timeout sink_tx_ok => send_request @ select_capability",
    );
}

#[test]
fn a_protocol_error_takes_a_soft_reset_and_its_failure_a_hard_one() {
    let machine = play(ready(), "ps_rdy => reset_protocol send_soft_reset @ send_soft_reset");
    assert!(play(machine.clone(), "sent => @ awaiting_accept\n accept => @ wait_for_capabilities").vars().contract);
    play(machine, "send_failed => send_hard_reset @ hard_reset");
    play(ready(), "soft_reset => reset_protocol send_accept @ accept_soft_reset\n sent => @ wait_for_capabilities");
    assert!(!play(ready(), "hard_reset_received => draw_default @ transition_to_default").vars().contract);
}
