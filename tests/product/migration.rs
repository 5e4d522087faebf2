use policy_core::RestoreError;

use crate::snapshots::resealed;

mod v1 {
    policy_core::policy!("test(order) ; test(pay) ; act(ship)", lock = "tests/data/locks/order-v1.full.lock");
}

mod named {
    policy_core::policy!(
        "chart { start new  from new on order goto placed  from placed on pay act(ship) goto shipped }",
        lock = "tests/data/locks/order-chart.full.lock",
    );
}

fn saved_by_v1() -> [[u8; 16]; 3] {
    v1::State::ALL.map(|state| v1::Machine::at(state).save())
}

#[test]
fn inferred_states_follow_their_histories_from_several_versions() {
    policy_core::policy!(
        "chart {
            start open
            from open on order goto due
            from due on cancel goto closed
            from due on pay act(ship) goto sent
        }",
        migrate("tests/data/locks/order-v1.lock"),
        migrate("tests/data/locks/order-chart.lock"),
    );
    let expected = [State::Open, State::Due, State::Sent].map(|state| Ok(Machine::at(state)));
    assert_eq!(saved_by_v1().map(|bytes| Machine::restore(&bytes)), expected);
    assert_eq!(named::State::ALL.map(|state| Machine::restore(&named::Machine::at(state).save())), expected);

    let [first, ..] = saved_by_v1();
    let resaved = Machine::restore(&first).unwrap().save();
    assert!(matches!(v1::Machine::restore(&resaved), Err(RestoreError::OtherPolicy { .. })));
    assert_eq!(Machine::restore(&resealed(first, 10, 3)), Err(RestoreError::Corrupt));
}

#[test]
fn a_given_mapping_may_refuse_a_state_or_overrule_the_inference() {
    policy_core::policy!(
        "test(order) ; test(approve) ; test(pay) ; act(ship)",
        migrate("tests/data/locks/order-v1.lock", s1 => after(), s3 => refuse),
    );
    let restored = saved_by_v1().map(|bytes| Machine::restore(&bytes));
    assert_eq!(restored, [Ok(Machine::new()), Ok(Machine::new()), Err(RestoreError::RefusedState)]);
}

#[test]
fn by_name_maps_the_states_that_are_left() {
    policy_core::policy!(
        "chart {
            start new
            from new on order goto unapproved
            from unapproved on approve goto placed
            from placed on pay act(ship) goto shipped
        }",
        migrate("tests/data/locks/order-chart.lock", by_name),
        allow(surprising_migration),
    );
    let restored = named::State::ALL.map(|state| Machine::restore(&named::Machine::at(state).save()).unwrap().state());
    assert_eq!(restored, [State::New, State::Unapproved, State::Shipped]);
}

#[test]
fn comments_assertions_options_and_contracts_are_no_part_of_the_fingerprint() {
    mod dressed {
        policy_core::policy!(
            "# An order.\n(test(order);test(pay));act(ship) assert act(ship) requires test(pay)",
            max_dfa_states = 9,
            rename(pay = Settle),
        );
    }
    mod ungated {
        policy_core::policy!(file = "examples/policies/refund.policy");
    }
    assert_eq!(dressed::FINGERPRINT, v1::FINGERPRINT);
    assert_eq!(ungated::FINGERPRINT, crate::refund::FINGERPRINT);
    assert_ne!(named::FINGERPRINT, v1::FINGERPRINT);
}

#[test]
fn a_target_given_by_its_run_survives_renumbering() {
    policy_core::policy!(
        "test(order) ; (test(cancel) | test(approve) ; test(pay) ; act(ship))",
        migrate("tests/data/locks/order-v1.lock", s3 => after(order, "approve", pay)),
    );
    let [.., paid] = saved_by_v1();
    assert_eq!(Machine::restore(&paid).unwrap().state().action(), Some(Action::Ship));
}

mod renamed {
    policy_core::policy!(
        "test(place) ; test(settle) ; act(dispatch) ; test(deliver) ; act(thank)",
        migrate("examples/orders/v1.lock", rename(pay => settle, ship => dispatch)),
    );
}
mod dropped {
    policy_core::policy!(
        "test(pay) ; act(ship) ; test(deliver) ; act(thank)",
        migrate("examples/orders/v1.lock", drop(place)),
    );
}
mod first {
    policy_core::policy!(file = "examples/orders/v1.policy");
}

#[test]
fn a_snapshot_survives_renamed_and_dropped_events() {
    let mut old = first::Machine::new();
    old.step(first::Event::Place).unwrap();
    let mut new = renamed::Machine::restore(&old.save()).unwrap();
    assert_eq!(new.step(renamed::Event::Settle), Ok(Some(renamed::Action::Dispatch)));
    assert_eq!(dropped::Machine::restore(&old.save()), Ok(dropped::Machine::new()));
}

#[test]
fn an_allow_line_reaches_the_migration() {
    policy_core::policy!(
        "allow(uncertain_migration)  test(order) ; act(reserve) ; test(pay) ; act(ship)",
        migrate("tests/data/locks/order-v1.lock"),
    );
    let [_, ordered, _] = saved_by_v1();
    assert_eq!(Machine::restore(&ordered).unwrap().step(Event::Pay), Ok(Some(Action::Ship)));
}
