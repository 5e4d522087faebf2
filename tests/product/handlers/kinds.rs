//! Every kind of policy calls its methods, with a contract and without.

use policy_core::{Refusal, Status};

use super::{Log, noted};

#[test]
fn an_expression_calls_its_actions_and_shows_steps_and_refusals() {
    policy_core::policy!("test(order) ; test(pay) ; act(ship)", handlers);
    impl Handlers for Log {
        noted!(ship);
        fn on_step(&mut self, step: &Step) {
            self.note(format!("{} {}", step.event, step.status));
        }
    }
    let mut runner = Runner::new(Log::default());
    assert_eq!(runner.handle(Event::Pay), Machine::new().step(Event::Pay).map(drop).map_err(RunError::Refused));
    runner.handle(Event::Order).unwrap();
    runner.handle(Event::Pay).unwrap();
    assert!(runner.machine().is_final());
    assert_eq!(runner.into_handlers().take(), "pay refused, order handled, pay handled, ship");
}

#[test]
fn rules_give_their_refusal() {
    policy_core::policy!(
        "rule ask { test(send) requires test(approve) } rule work { (test(send) ; act(deliver))* }",
        handlers
    );
    impl Handlers for Log {
        noted!(deliver);
    }
    let mut runner = Runner::new(Log::default());
    assert!(runner.handle(Event::Send).unwrap_err().refusal().unwrap().rules().eq([Rule::Ask]));
    runner.handle(Event::Approve).unwrap();
    runner.handle(Event::Send).unwrap();
    assert_eq!(runner.handlers_mut().take(), "deliver");
}

#[test]
fn a_statechart_starts_asks_guards_and_is_restored_without_entries() {
    policy_core::policy!(
        "statechart {
            state on {
                entry act(power) exit act(cut)
                state idle { entry act(dim) on go if guard(go) act(click) goto off }
            }
            state off { entry act(sleep) }
        }",
        handlers
    );
    impl Handlers for Log {
        noted!(power cut dim click sleep);
        fn go(&self) -> bool {
            self.0.is_empty()
        }
    }
    let mut runner = Runner::new(Log::default());
    assert!(runner.handle(Event::Go).is_err());
    assert_eq!(runner.handlers_mut().take(), "power, dim");
    let mut runner = Runner::restore(Log::default(), Machine::restore(&runner.save().unwrap()).unwrap());
    runner.handle(Event::Go).unwrap();
    assert_eq!(runner.handlers_mut().take(), "cut, click, sleep");
}

#[test]
fn names_become_methods() {
    policy_core::policy!(
        r#"statechart {
            state only
            on go if guard(ready) act(ready) act(type) act("Low-Risk") act(send_2fa) act(into) act(on_step) act(old)
        }"#,
        rename(old = NewName),
        handlers(rename(guard(ready) = is_ready, act(on_step) = stepped)),
    );
    impl Handlers for Log {
        noted!(ready r#type low_risk send_2fa into stepped new_name);
        fn is_ready(&self) -> bool {
            true
        }
    }
    let mut runner = Runner::new(Log::default());
    runner.handle(Event::Go).unwrap();
    assert_eq!(runner.handlers_mut().take(), "ready, r#type, low_risk, send_2fa, into, stepped, new_name");
}

#[test]
fn a_contract_blocks_a_flat_step_before_any_method() {
    mod gated {
        policy_core::policy!(
            "test(settle) ; act(pay) | test(review) ; act(pay_reviewed)",
            contract = "examples/policies/refund.contract",
            handlers
        );
    }
    use gated::entities::{Customer, Refund};
    impl gated::Handlers for Log {
        noted!(pay pay_reviewed);
        fn on_step(&mut self, step: &gated::Step) {
            assert_eq!(step.status == Status::Blocked, !step.outcome.unwrap().permitted());
            self.note(step.status.name());
        }
    }
    let facts = |cents| gated::Facts {
        refund: Refund { cents, order_cents: 30_000 },
        customer: Customer { risk: 0.1, country: "NL" },
    };
    let mut runner = gated::Runner::new(Log::default());
    assert!(matches!(
        runner.handle(gated::Event::Settle, &facts(25_000)),
        Err(gated::RunError::Refused(Refusal::Blocked(_)))
    ));
    runner.handle(gated::Event::Settle, &facts(100)).unwrap();
    assert_eq!(runner.handlers_mut().take(), "blocked, handled, pay");
}

#[test]
fn a_statechart_without_conditions_calls_what_its_steps_propose() {
    policy_core::policy!(
        "statechart {
            parallel both {
                state left { state a { exit act(w) on go goto b } state b { on go, back act(x) goto a } }
                state right { state c { on turn act(y) goto d } state d { entry act(z) on back goto c } }
            }
        }",
        handlers
    );
    impl Handlers for Log {
        noted!(w x y z);
    }
    let (mut runner, mut machine, mut random) =
        (Runner::new(Log::default()), Machine::new(), fastrand::Rng::with_seed(1));
    for event in std::iter::repeat_with(|| random.choice(Event::ALL).unwrap()).take(200) {
        let expected = machine.step(event).map(|actions| actions.map(Action::name).collect::<Vec<_>>().join(", "));
        assert_eq!(runner.handle(event).map(|()| runner.handlers_mut().take()), expected.map_err(RunError::Refused));
    }
}
