use serde_json::{from_value, json, to_value};
use serde_test::{Compact, Configure, Token, assert_de_tokens, assert_de_tokens_error, assert_tokens};

use crate::access::{Event, Machine, State};
use crate::refund;

const S2: &str = "016723c525d3f93e2f3001000aa7b50d";

#[test]
fn enums_are_their_names() {
    assert_eq!(to_value(refund::State::InReview).unwrap(), "in_review");
    assert_eq!(from_value::<Event>(json!("submit")).unwrap(), Event::Submit);
    let error = from_value::<Event>(json!("Submit")).unwrap_err();
    assert_eq!(error.to_string(), "invalid value: string \"Submit\", expected a name from the policy");
}

#[test]
fn a_machine_is_hex_for_people_and_goes_through_the_check() {
    assert_eq!(to_value(Machine::at(State::S2)).unwrap(), S2);
    assert_eq!(from_value::<Machine>(json!(S2.to_uppercase())).unwrap(), Machine::at(State::S2));
    for (text, cause) in [
        (S2.replace("0d", "0c"), "corrupt"),
        (S2[1..].to_owned(), "32 hex digits"),
        (format!("+{}", &S2[1..]), "32 hex digits"),
        ("s2".to_owned(), "32 hex digits"),
    ] {
        let error = from_value::<Machine>(json!(text)).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    assert!(from_value::<refund::Machine>(json!(S2)).unwrap_err().to_string().contains("another policy"));
}

#[test]
fn a_machine_is_its_bytes_in_a_binary_format() {
    let machine = Machine::at(State::S2);
    assert_tokens(&machine.clone().compact(), &[Token::Bytes(machine.save().to_vec().leak())]);

    let sequence = |extra: &[Token]| [&[Token::Seq { len: None }], &machine.save().map(Token::U8)[..], extra].concat();
    assert_de_tokens(&machine.clone().compact(), &sequence(&[Token::SeqEnd]));
    let too_long = sequence(&[Token::U8(0), Token::SeqEnd]);
    assert_de_tokens_error::<Compact<Machine>>(&too_long, "a snapshot has 16 bytes, not 17");
}

#[test]
fn a_decision_is_a_record_for_an_audit_log() {
    let decision = refund::Machine::new().decide_name("settle", &refund::facts(5_001, "NL"));
    let violations = json!([{
        "contract": "Refunds",
        "clause": "FORBID pay WHEN Refund.cents > small",
        "source": "large",
        "mode": "enforced",
    }]);
    let expected = json!({
        "event": "settle",
        "status": "blocked",
        "verdict": "abstain",
        "action": null,
        "before": "requested",
        "after": "requested",
        "reason": decision.reason.to_string(),
        "rules": [],
        "violations": violations,
        "logs": ["refund held back"],
        "certificate": {
            "star_height": 0,
            "nfa_states": 0,
            "dfa_states": 4,
            "max_star_height": 3,
            "max_nfa_states": 512,
            "max_dfa_states": 256,
            "progress": true,
            "assertions": refund::CERTIFICATE.assertions,
        },
        "fingerprint": refund::FINGERPRINT.to_string(),
    });
    assert_eq!(to_value(decision).unwrap(), expected);
    let outcome = json!({ "permitted": false, "violations": violations, "logs": ["refund held back"] });
    assert_eq!(to_value(decision.outcome).unwrap(), outcome);
}

#[test]
fn a_derive_of_serde_spells_names_as_the_feature_does() {
    use serde::Deserialize;

    policy_core::policy!("test(send_mail)", derive(serde::Serialize, Deserialize, Display), allow(derived_serde));
    assert_eq!(to_value(Event::SendMail).unwrap(), "send_mail");
    assert_eq!(from_value::<Event>(json!("send_mail")).unwrap(), Event::SendMail);
}

#[test]
fn a_derive_of_serde_still_reads_the_numbers_that_it_stored() {
    use serde::Deserialize;
    use serde::de::value::{Error, U32Deserializer};

    policy_core::policy!("test(b) | test(a)", derive(Deserialize), allow(derived_serde));
    assert_eq!(
        [0, 1].map(|number| Event::deserialize(U32Deserializer::<Error>::new(number))),
        [Ok(Event::A), Ok(Event::B)]
    );
}
