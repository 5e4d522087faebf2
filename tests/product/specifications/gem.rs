//! The communications and control state models of SEMI E30.

use super::{play, timers};

policy_core::policy!(file = "examples/policies/gem-equipment.policy");

fn communicating() -> Machine {
    play(Machine::new(), "enable => send_s1f13 @ wait_cra\n s1f14 commack_accepted => @ communicating")
}

fn remote() -> Machine {
    play(communicating(), "go_online => send_s1f1 @ attempt_online\n s1f2 => @ local\n switch_remote => @ remote")
}

#[test]
fn the_tool_asks_for_communications_until_the_host_agrees() {
    let machine = play(
        Machine::new(),
        "s1f13 => refused
         enable => send_s1f13 @ wait_cra
         s1f17 => refused
         wait_cra_timeout => @ wait_delay
         wait_delay_timeout => send_s1f13 @ wait_cra
         s1f14 => @ wait_delay",
    );
    assert_eq!(timers(&machine), ["comm_delay"]);
    play(machine.clone(), "s1f17 => send_s1f13 @ wait_cra");
    assert_eq!(play(machine, "s1f13 => send_s1f14 @ communicating"), communicating());
}

#[test]
fn going_on_line_needs_the_operator_and_the_host() {
    let machine = play(
        communicating(),
        "s1f17 => deny_online @ equipment_offline
         host_start => send_abort @ equipment_offline
         go_online => send_s1f1 @ attempt_online
         go_offline => refused",
    );
    play(machine.clone(), "s1f0 => @ equipment_offline");
    play(machine.clone(), "attempt_online_timeout => @ equipment_offline");
    play(machine, "link_lost => send_s1f13 @ equipment_offline");
}

#[test]
fn the_tool_comes_back_on_line_as_the_operator_left_it() {
    play(
        remote(),
        "s1f17 => already_online @ remote
         s1f15 => send_s1f16 @ host_offline
         s1f17 => accept_online @ remote
         switch_local => @ local
         go_offline => @ equipment_offline
         go_online => send_s1f1 @ attempt_online
         s1f2 => @ local
         host_start material_ready => deny_command @ idle",
    );
}

#[test]
fn a_job_outlives_the_link_and_resumes_at_its_stage() {
    let machine = play(
        remote(),
        "operator_start material_ready => refused
         host_start => deny_command @ idle
         host_start material_ready => accept_command lock_door load @ loading
         stage_complete => chamber_on heat @ heating
         stage_complete => deposit @ depositing
         link_lost => send_s1f13 @ depositing
         pause => chamber_off @ paused
         resume => chamber_on deposit @ depositing",
    );
    assert!(machine.active().eq([State::WaitCra, State::Remote, State::Depositing]));
    play(machine.clone(), "abort => chamber_off unlock_door @ idle");
    play(machine, "stage_complete => chamber_off unload @ unloading\n stage_complete => unlock_door @ idle");
}
