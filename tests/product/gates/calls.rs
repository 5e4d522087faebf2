//! Arguments, from Rust and from JSON.

use policy_core::gate::{CallError, Problem};
use serde_json::{Deserializer, Value, json};

use super::secs;
use super::shop::{Call, Event, Gate, Refusal, refund};

fn arguments() -> Value {
    json!({ "order": "a\n1", "user": "ann", "cents": 5, "reason": "late", "note": [{ "cents": 7 }] })
}

#[test]
fn a_step_refuses_an_argument_that_is_not_of_its_type() {
    let mut gate = Gate::new([]);
    let mut refusal = |call| gate.step(&call, secs(0)).unwrap_err();
    assert_eq!(
        refusal(refund("a", "ann", 1_000_001)).to_string(),
        "the argument 'cents' of 'refund' must be a whole number from 0 to 1000000"
    );
    let Refusal::Argument(bad) = refusal(refund("a", "éééééééé!", 1)) else { panic!("it has 17 bytes") };
    assert_eq!((bad.name(), bad.problem()), ("user", Problem::TooLong));
    assert!(refusal(refund("a", "éééééééé", 1_000_000)).rule().is_some());
}

#[test]
fn an_event_that_no_rule_mentions_is_refused_unless_it_is_ignored() {
    policy_core::policy! {
        events pay(cents: 0..=9), shout, whisper
        ignore whisper
        allow(never_handled)
        system { rule few { at most 1 test(pay) } }
    }
    let mut gate = Gate::new([]);
    assert_eq!(gate.step(&Call::Shout, secs(0)), Err(Refusal::Stray(Event::Shout)));
    assert_eq!(gate.step(&Call::Whisper, secs(0)), Ok(()));
    assert_eq!(Call::parse("pay", json!({ "cents": 9 })).unwrap(), Call::Pay { cents: 9 });
}

#[test]
fn a_name_and_an_object_become_a_call() {
    assert_eq!(Call::parse("refund", &arguments()).unwrap(), refund("a\n1", "ann", 5));
    assert_eq!(Call::parse("fetch", &json!({ "trusted": true })).unwrap(), Call::Fetch { trusted: true });
    assert_eq!(Call::parse("send_mail", &Value::Null).unwrap(), Call::SendMail);
    assert!(matches!(Call::parse("refund", &json!(["a", "ann", 5, "late"])), Err(CallError::Malformed(_))));
}

#[test]
fn only_the_program_can_parse_a_hosts_event() {
    let arguments = json!({ "order": "a" });
    assert!(matches!(Call::parse("approve", &arguments), Err(CallError::UnknownName)));
    assert!(matches!(Call::parse("Look_up", &arguments), Err(CallError::UnknownName)));
    assert_eq!(Call::parse_trusted(Event::Approve, &arguments).unwrap(), Call::Approve { order: "a" });
}

#[test]
fn a_bad_argument_is_named() {
    let cases = [
        ("cents", json!("5"), Problem::IllTyped),
        ("cents", json!(5.5), Problem::IllTyped),
        ("cents", json!(true), Problem::IllTyped),
        ("cents", json!(null), Problem::IllTyped),
        ("cents", json!(-1), Problem::OutOfRange),
        ("cents", json!(u64::MAX), Problem::OutOfRange),
        ("order", json!(["a"]), Problem::IllTyped),
        ("order", json!({ "id": "a" }), Problem::IllTyped),
        ("user", json!("a".repeat(17)), Problem::TooLong),
        ("reason", json!("lost"), Problem::OutOfRange),
        ("reason", json!(0), Problem::IllTyped),
    ];
    for (name, value, problem) in cases {
        let mut arguments = arguments();
        arguments[name] = value;
        let Err(CallError::Argument(bad)) = Call::parse("refund", &arguments) else { panic!("{arguments}") };
        assert_eq!((bad.name(), bad.problem()), (name, problem));
    }
    assert_eq!(
        Call::parse("refund", &json!({ "order": "a", "user": "ann", "cents": 1 })).unwrap_err().to_string(),
        r#"the argument 'reason' of 'refund' is missing: it must be one of "damaged", "late", "other""#
    );
}

#[test]
fn text_that_is_read_directly_shows_duplicates_and_cannot_lend_escapes() {
    let parse = |text| Call::parse("look_up", &mut Deserializer::from_str(text)).map_err(|error| error.to_string());
    assert_eq!(parse(r#"{"order": "a"}"#), Ok(Call::LookUp { order: "a" }));
    assert_eq!(
        parse(r#"{"order": "a", "\u006frder": "b"}"#).unwrap_err(),
        "the argument 'order' of 'look_up' is given more than once"
    );
    assert!(parse(r#"{"order": "\u0061"}"#).unwrap_err().contains("'order' of 'look_up' is a text that this"));
    assert!(parse(r#"{"order": "a""#).unwrap_err().starts_with("the arguments cannot be read: EOF"));
}
