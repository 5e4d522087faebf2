//! A timer belongs to one rule.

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
