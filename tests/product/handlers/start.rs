//! The start's actions pass the contract like any others.

use policy_core::Symbol;

use super::{Log, noted};

macro_rules! paying {
    ($($options:tt)*) => {
        policy_core::policy!(
            "statechart { state only { entry act(pay_reviewed) act(pay) } }",
            contract = "examples/policies/refund.contract",
            handlers($($options)*),
        );

        pub fn facts(cents: i64) -> Facts<'static> {
            Facts {
                refund: entities::Refund { cents, order_cents: 30_000 },
                customer: entities::Customer { risk: 0.1, country: "NL" },
            }
        }
    };
}

mod plain {
    paying!();
}

mod failing {
    paying!(fallible(pay));
}

#[test]
fn a_machine_does_not_start_against_its_contract() {
    let blocked = plain::Machine::start_with(&plain::facts(25_000)).unwrap_err();
    assert!(blocked.to_string().starts_with("action 'pay' of the start is blocked by contract Refunds"), "{blocked}");
    let (_, actions) = plain::Machine::start_with(&plain::facts(100)).unwrap();
    assert!(actions.map(Symbol::name).eq(["pay_reviewed", "pay"]));
}

impl plain::Handlers for Log {
    noted!(pay pay_reviewed);
}

#[test]
fn a_blocked_start_runs_no_action_and_gives_the_handlers_back() {
    let refused = plain::Runner::new(Log::default(), &plain::facts(25_000)).unwrap_err();
    assert_eq!(refused.blocked.action, plain::Action::Pay);
    let runner = plain::Runner::new(refused.handlers, &plain::facts(100)).unwrap();
    assert_eq!(runner.into_handlers().take(), "pay_reviewed, pay");
}

impl failing::Handlers for Log {
    type Error = ();
    noted!(pay_reviewed);
    fn pay(&mut self) -> Result<(), ()> {
        Err(())
    }
}

#[test]
fn a_permitted_start_can_still_fail() {
    assert!(failing::Runner::new(Log::default(), &failing::facts(25_000)).is_err());
    let failed = failing::Runner::new(Log::default(), &failing::facts(100)).unwrap().unwrap_err();
    assert_eq!(failed.runner.unfinished().unwrap().action, Some(failing::Action::Pay));
}
