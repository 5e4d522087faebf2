//! Text never stands for an event that only the program may send.

use policy_core::{EventSymbol, Trusted};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{from_value, json, to_value};

mod rules {
    policy_core::policy! {
        host approve
        rule mail { never test(send) after test(read) until test(approve) }
    }
}

mod lockout {
    policy_core::policy! {
        host pardon
        statechart {
            state open { on login if guard(known) act(admit) on fail goto locked }
            state locked { on pardon goto open  on complain  after 1h goto open }
        }
    }
}

mod system {
    policy_core::policy! {
        host approve
        system {
            rule large { test(pay) requires test(approve) }
            rule pause { statechart { state ready { on pay goto resting } state resting { after 1s goto ready } } }
        }
    }
}

/// The names of the host's events and of the timers'.
fn reserved<E: EventSymbol + Serialize + DeserializeOwned>() -> [Vec<&'static str>; 2] {
    for &event in E::ALL {
        let name = event.name();
        let expected = Some(event).filter(|event| !event.is_host() && !event.is_timer());
        assert_eq!([E::from_name(name), name.parse().ok(), from_value(json!(name)).ok()], [expected; 3]);

        assert_eq!((E::from_trusted_name(name), name.parse()), (Some(event), Ok(Trusted(event))));
        assert_eq!(from_value::<Trusted<E>>(to_value(event).unwrap()).unwrap(), Trusted(event));
        assert_eq!(to_value(Trusted(event)).unwrap(), name);
    }
    [E::is_host, E::is_timer].map(|is_among| E::ALL.iter().filter(|&&it| is_among(it)).map(|it| it.name()).collect())
}

#[test]
fn only_the_trusted_ways_read_the_programs_events() {
    assert_eq!(reserved::<rules::Event>(), [vec!["approve"], vec![]]);
    assert_eq!(reserved::<lockout::Event>(), [["pardon"], ["locked_timeout"]]);
    assert_eq!(reserved::<system::Event>(), [["approve"], ["resting_timeout"]]);
    assert!(from_value::<rules::Event>(json!("approve")).unwrap_err().to_string().contains("Trusted<Event>"));
}

#[test]
fn a_derive_of_serde_refuses_them_too_and_keeps_its_numbers() {
    use serde::de::value::{Error, U32Deserializer};

    policy_core::policy!("host a  test(b) | test(a)", derive(Serialize, Deserialize), allow(derived_serde));
    let number = U32Deserializer::<Error>::new;
    assert!(Event::deserialize(number(0)).is_err() && from_value::<Event>(json!("a")).is_err());
    assert_eq!(Event::deserialize(number(1)), Ok(Event::B));
    assert_eq!(TrustedEvent::deserialize(number(0)).map(TrustedEvent::event), Ok(Event::A));
    assert_eq!(from_value::<TrustedEvent>(to_value(Event::A).unwrap()).unwrap().event(), Event::A);
}

#[test]
fn the_programs_own_enum_does_not_let_them_in() {
    #[derive(Deserialize)]
    enum Call {
        Approve,
        Pay,
    }
    policy_core::policy!("host approve  test(approve) ; test(pay)", handlers(input = Call));
    impl Handlers for () {}

    let mut runner = Runner::new(());
    assert_eq!(runner.handle(from_value::<Call>(json!("Approve")).unwrap()), Err(RunError::HostEvent));
    assert!(runner.handle(Call::Pay).is_err());
    runner.handle_trusted(Call::Approve).unwrap();
    runner.handle(Call::Pay).unwrap();
}

#[test]
fn allowed_by_name_lists_what_decide_name_takes() {
    macro_rules! check {
        ($machine:expr, $events:expr $(, $argument:expr)*) => {
            let mut machine = $machine;
            let mut random = fastrand::Rng::with_seed(1);
            for _ in 0..50 {
                let is_taken = |name| machine.clone().decide_name(name $(, $argument)*).is_handled();
                let taken = $events.into_iter().filter(|event| is_taken(event.name()));
                assert_eq!(machine.allowed_by_name($($argument),*).collect::<Vec<_>>(), taken.collect::<Vec<_>>());
                let _ = machine.step(random.choice($events).unwrap() $(, $argument)*);
            }
        };
    }
    check!(rules::Machine::new(), rules::Event::ALL);
    check!(lockout::Machine::new(), lockout::Event::ALL, |_| true);
    check!(lockout::Machine::new(), lockout::Event::ALL, |_| false);
    check!(system::Machine::new(), system::Event::ALL);
    check!(crate::refund::Machine::new(), crate::refund::Event::ALL, &crate::refund::facts(5_001, "NL"));
}
