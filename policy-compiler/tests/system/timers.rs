//! A timer belongs to one rule.

use policy_compiler::Kind;

use crate::run::attempt;

#[test]
fn a_timer_that_two_rules_start_belongs_to_the_first() {
    let text = "system {
        rule door { statechart { state ajar { after 5s as late goto shut } state shut { after 9s as late goto ajar } } }
        rule lamp { statechart { state lit { after 7s as late goto dark } state dark } }
    }";
    let rejection = attempt(text).unwrap_err();
    let error = rejection.first();
    assert_eq!(error.message(), "'late' is a timer of the rule 'door', so no other rule may name it");
    let starts: Vec<_> = error.places().iter().map(|place| place.range.start).collect();
    assert_eq!(starts, ["late goto dark", "late goto ajar"].map(|place| text.find(place).unwrap()));
}

#[test]
fn a_loop_of_instant_timers_bars_a_way_in_rules_that_share_no_event_with_it() {
    let policy = |last: &str, claim: &str| {
        format!(
            "system {{
                rule spin {{ statechart {{
                    state idle {{ after 1s goto p }} state p {{ after 0s goto q }} state q {{ after 0s goto {last} }}
                }} }}
                rule work {{ statechart {{ state a {{ after 5s goto b }} state b {{ on go goto a }} }} }}
            }} assert {claim}"
        )
    };
    for claim in ["always reachable test(go)", "eventually test(go)"] {
        assert_eq!(*attempt(&policy("p", claim)).unwrap_err().first().kind(), Kind::Assertion, "{claim}");
        assert!(attempt(&policy("idle", claim)).is_ok(), "{claim}");
    }
}
