//! An order service is upgraded to a policy that renumbers its states, and resumes every order.
//!
//! `cargo run -p orders` plays both releases, one after the other, on one database.

mod store;

use std::collections::BTreeMap;

use policy_core::Policy;
use rusqlite::Connection;

use crate::store::{Result, Store};

mod v1 {
    policy_core::policy!(file = "v1.policy", lock = "v1.lock");
}

mod v2 {
    policy_core::policy!(file = "v2.policy", lock = "v2.lock", migrate("v1.lock"));
}

/// Some other program's policy, which has written to the table by mistake.
mod stranger {
    policy_core::policy!("test(place) ; test(steal)");
}

const ORDERS: i64 = 900;
const STRAY_ORDER: i64 = -1;

fn main() -> Result<()> {
    let mut store = Store::new(Connection::open_in_memory()?)?;
    run_version_1(&mut store)?;
    store.handle::<stranger::ThisPolicy>(STRAY_ORDER, stranger::Event::Place)?;
    census::<v1::ThisPolicy>("version 1", &store)?;
    census::<v2::ThisPolicy>("version 2, at its start", &store)?;
    run_version_2(&mut store)?;
    census::<v2::ThisPolicy>("version 2, later", &store)
}

/// Leaves a third of the orders at each stage.
fn run_version_1(store: &mut Store) -> Result<()> {
    let stages = [v1::Event::Place, v1::Event::Pay, v1::Event::Deliver];
    for (order, reached) in (0..ORDERS).zip((1..=stages.len()).cycle()) {
        stages[..reached].iter().try_for_each(|&event| store.handle::<v1::ThisPolicy>(order, event))?;
    }
    Ok(())
}

/// Takes each order on from where version 1 left it.
fn run_version_2(store: &mut Store) -> Result<()> {
    let next = [v2::Event::Cancel, v2::Event::Deliver, v2::Event::SendBack];
    (0..ORDERS)
        .zip(next.into_iter().cycle())
        .try_for_each(|(order, event)| store.handle::<v2::ThisPolicy>(order, event))
}

fn census<P: Policy>(title: &str, store: &Store) -> Result<()> {
    println!("{title}");
    let mut counts: BTreeMap<P::State, usize> = BTreeMap::new();
    for (order, machine) in store.orders::<P>()? {
        match machine {
            Ok(machine) => *counts.entry(machine.state()).or_default() += 1,
            Err(error) => println!("  order {order} is left as it is: {error}"),
        }
    }
    for (state, count) in counts {
        println!("  {count} orders in {state}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use policy_core::{Machine, RestoreError};

    use super::*;

    fn after_version_1() -> Store {
        let mut store = Store::new(Connection::open_in_memory().unwrap()).unwrap();
        run_version_1(&mut store).unwrap();
        store
    }

    fn proposed(store: &Store, action: &str) -> i64 {
        store.0.query_row("SELECT count(*) FROM outbox WHERE action = ?", [action], |row| row.get(0)).unwrap()
    }

    #[test]
    fn the_upgrade_renumbers_states() {
        let paid_1 = v1::Machine::new().state().next(v1::Event::Place).and_then(|it| it.next(v1::Event::Pay));
        let paid_2 = v2::Machine::new().state().next(v2::Event::Place).and_then(|it| it.next(v2::Event::Pay));
        assert_ne!(paid_1.unwrap().name(), paid_2.unwrap().name());
    }

    #[test]
    fn every_order_resumes_and_no_action_repeats() {
        let mut store = after_version_1();
        run_version_2(&mut store).unwrap();
        let counts = ["ship", "thank", "release", "refund"].map(|action| proposed(&store, action));
        assert_eq!(counts, [600, 600, 300, 300]);
    }

    #[test]
    fn a_snapshot_of_an_unknown_policy_is_reported_and_left() {
        let mut store = after_version_1();
        store.handle::<stranger::ThisPolicy>(STRAY_ORDER, stranger::Event::Place).unwrap();
        let error = store.handle::<v2::ThisPolicy>(STRAY_ORDER, v2::Event::Place).unwrap_err();
        assert!(matches!(error.downcast_ref(), Some(RestoreError::OtherPolicy { .. })), "{error}");
        let stray = store.orders::<stranger::ThisPolicy>().unwrap()[0].clone();
        assert_eq!(stray, (STRAY_ORDER, Ok(Machine::at(stranger::State::S1))));
    }
}
