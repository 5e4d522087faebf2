//! RFC 2131. The numbers are its sections.

use super::{play, timers};

policy_core::policy!(file = "examples/policies/dhcp.policy");

/// 3.1, figure 3.
fn bound() -> Machine {
    play(
        Machine::new(),
        "start => send_discover @ selecting
         offer => refused
         ack => refused
         offer offer_acceptable => send_request @ requesting
         offer offer_acceptable => refused
         ack address_free => configure record_lease @ bound",
    )
}

/// 4.1 and 3.1, step 5.
#[test]
fn lost_packets_are_sent_again_with_a_growing_delay() {
    let mut machine = play(Machine::new(), "start => send_discover @ selecting");
    for seconds in [4, 8, 16, 32, 64, 64] {
        assert_eq!((timers(&machine), 4 << machine.vars().retries), (vec!["backoff".into()], seconds));
        machine = play(machine, "discovering_timeout => send_discover @ selecting");
    }
    machine = play(machine, "offer offer_acceptable => send_request @ requesting");
    for seconds in [4, 8, 16, 32] {
        assert_eq!(4 << machine.vars().retries, seconds);
        machine = play(machine, "requesting_timeout => send_request @ requesting");
    }
    assert_eq!(play(machine, "requesting_timeout => send_discover @ selecting").vars().retries, 0);
}

/// 3.1, step 5.
#[test]
fn an_address_in_use_is_declined_and_the_client_waits_ten_seconds() {
    let machine = play(
        Machine::new(),
        "start => send_discover @ selecting
         offer offer_acceptable => send_request @ requesting
         ack => send_decline forget_lease @ declined
         offer offer_acceptable => refused",
    );
    assert_eq!(timers(&machine), ["10s"]);
    play(machine, "declined_timeout => send_discover @ selecting");
}

/// 3.2 and 3.7.
#[test]
fn a_remembered_address_is_confirmed_before_it_is_used_again() {
    let machine = play(
        bound(),
        "link_down => deconfigure @ stopped
         start remembers_lease => send_reboot_request @ rebooting",
    );
    play(machine.clone(), "ack address_free => configure record_lease @ bound");
    play(machine, "nak => forget_lease send_discover @ selecting");
}

/// 4.4.5.
#[test]
fn a_renewal_keeps_the_address_and_starts_all_three_timers_again() {
    let mut machine = play(bound(), "ack => refused\n nak => refused\n renew => send_renew @ renewing");
    let resent = machine.step(Event::RenewingTimeout, |_| false).unwrap();
    assert!(resent == [Action::SendRenew] && resent.timers().map(|timer| timer.event).eq([Event::RenewingTimeout]));
    assert_eq!(timers(&machine), ["lease", "t2", "half_to_t2"]);

    let renewed = machine.step(Event::Ack, |_| false).unwrap();
    assert_eq!(machine, bound());
    assert!(renewed == [Action::RecordLease] && renewed.timers().eq(machine.timers()));
    assert_eq!(timers(&machine), ["lease", "t2", "t1"]);
}

/// 4.4.5.
#[test]
fn without_its_server_the_client_asks_any_and_then_gives_the_address_up() {
    let machine = play(
        bound(),
        "renew => send_renew @ renewing
         rebind => send_rebind @ rebinding
         rebinding_timeout => send_rebind @ rebinding",
    );
    assert_eq!(timers(&machine), ["lease", "half_to_expiry"]);
    play(machine.clone(), "ack => record_lease @ bound");
    play(machine.clone(), "nak => deconfigure forget_lease send_discover @ selecting");
    play(machine, "expired => deconfigure forget_lease send_discover @ selecting");
}

/// 4.4.6.
#[test]
fn a_release_is_sent_before_the_address_goes() {
    assert_eq!(play(bound(), "release => send_release forget_lease deconfigure @ stopped"), Machine::new());
}
