//! Verdicts about gates, and the runs that show them.

use std::fmt::Write;

use policy_compiler::{Lint, Source};

use crate::lenient;

const SHOP: &str =
    "events look_up(order: text(24)), approve(order: text(24), by: text(8)), log_in(by: text(8)), new_day
events refund(order: text(24), user: text(16), cents: 0..=1000000), refund_failed(order: text(24)), send_mail
system {
    rule looked per order { test(refund) only after test(look_up) within 1h }
    rule large per order {
        test(refund where cents > 10000) requires test(approve) within 15min undone by test(refund_failed)
    }
    rule known per by { test(approve) only after test(log_in) }
    rule budget per user { at most 50000 cents of test(refund) until test(new_day) }
    rule rate { at most 1 test(send_mail) within 1min }
}";

/// The whole error, unless it is proved.
fn failure(policy: &str, claim: &str) -> Option<String> {
    let text = format!("{policy}\nassert {claim}");
    lenient(&text, Lint::ALL).err().map(|errors| errors[0].render(&Source::new(&text)))
}

#[test]
fn these_hold_for_every_key() {
    for claim in [
        "per order never test(refund where cents > 10000) before test(approve)",
        "never test(refund) before test(look_up)",
        "per order test(refund) only after test(look_up) within 61min",
        "per order test(refund where cents > 10000) only after test(approve) within 15min",
        "never test(refund where cents > 50000)",
        "per user never test(refund where cents > 25000) after test(refund where cents > 25000) until test(new_day)",
        "test(refund) only if cents <= 50000",
        "never test(send_mail) after test(send_mail) within 1min",
    ] {
        assert_eq!(failure(SHOP, claim), None, "{claim}");
    }
}

#[test]
fn a_counterexample_has_keys_amounts_and_times() {
    for (claim, ending) in [
        (
            "per order never test(refund where cents >= 10000) before test(approve)",
            "trace: look_up(order = \"a\"), refund(order = \"a\", user = \"a\", cents = 10000)\n",
        ),
        ("per order test(refund) only after test(look_up) within 59min", "cents = 0) at 3540.000001s\n"),
        ("per order test(refund where cents > 10000) requires test(approve)", "refund_failed(order = \"a\"), refund("),
        ("never test(refund where cents >= 50000)", "cents = 50000)\n"),
        (
            "never test(refund where cents > 25000) after test(refund where cents > 25000) until test(new_day)",
            "user = \"b\"",
        ),
        ("never test(send_mail) after test(send_mail) within 61s", "trace: send_mail at 0s, send_mail at 60.000001s\n"),
    ] {
        let error = failure(SHOP, claim).expect(claim);
        assert!(error.contains(ending), "{error}");
    }
}

#[test]
fn what_rests_on_another_key_is_undecided() {
    let error = failure(SHOP, "never test(refund where cents > 10000) before test(log_in)").unwrap();
    assert!(error.contains("undecided") && error.contains("'large', 'known'"), "{error}");
}

#[test]
fn what_says_nothing_is_an_error() {
    let error = failure(SHOP, "test(refund where cents > 60000) requires test(send_mail)").unwrap();
    assert!(error.contains("what it restricts never occurs"), "{error}");
    let rules = |rules: &str| {
        let errors =
            lenient(&format!("events a(id: int, n: 5..=9), b(id: int)\nsystem {{ {rules} }}"), Lint::ALL).unwrap_err();
        errors.iter().map(|error| error.message().to_owned()).collect::<Vec<String>>()
    };
    assert_eq!(
        rules("rule r per id { test(a) requires test(b) } rule s per id { test(b) only after test(a) }"),
        ["the rule 'r' can never be met [unmeetable_rule]", "the rule 's' can never be met [unmeetable_rule]"]
    );
    assert_eq!(
        rules("rule r { at most 4 n of test(a) until test(b) }"),
        ["the rule 'r' can never be met [unmeetable_rule]"]
    );
    assert_eq!(
        rules("rule r { never test(b) after test(a where n > 7) } rule s { test(a) only if n < 8 }"),
        ["the rule 'r' never refuses a call [idle_rule]"]
    );
}

#[test]
fn an_event_that_could_give_the_key_must_give_it() {
    for (argument, name) in [("orderNo: int", "orderNo"), ("sure: bool, number: text(4)", "number")] {
        let events = format!("events approve({argument}), refund(order: text(8))");
        let policy = format!("{events}\nsystem {{ rule r per order {{ test(refund) requires test(approve) }} }}");
        let error = failure(&policy, "never test(refund) before test(approve)").unwrap();
        assert!(error.contains("[keyless_event]") && error.contains(&format!("`where {name} == order`")), "{error}");
    }
    let error = failure(SHOP, "per order never test(refund) before test(look_up) | test(log_in)").unwrap();
    assert!(error.contains("'log_in' has no argument 'order'"), "{error}");
}

#[test]
fn keys_have_only_the_values_of_their_type() {
    for rules in [
        "rule a { test(go) only after test(open where id == 1) } rule b { test(go) only after test(open where id == 2) }",
        "rule a per id { test(go) only after test(open) }",
    ] {
        let policy = format!("allow(vacuous_assertion)\nevents open(id: 1..=2), go\nsystem {{ {rules} }}");
        assert_eq!(failure(&policy, "per id test(go) only after test(open)"), None);
    }
}

#[test]
fn small_calls_do_not_hide_a_large_one_in_a_window() {
    let policy = "events pay(c: 1..=100)\nsystem { rule r { at most 100 c of test(pay) within 1min } }";
    assert_eq!(failure(policy, "never test(pay where c > 60) after test(pay where c > 60) within 1min"), None);
}

#[test]
fn no_call_exceeds_a_budget_with_a_window() {
    let policy = SHOP.replace("until test(new_day)", "within 24h").replace(", new_day", "");
    assert_eq!(failure(&policy, "never test(refund where cents > 50000)"), None);
}

#[test]
fn a_thousand_rules_are_checked_within_the_budget() {
    let mut text = String::new();
    let mut rules = String::new();
    for n in 0..250 {
        writeln!(
            text,
            "events look{n}(order: text(24)), ok{n}(order: text(24)), pay{n}(order: text(24), cents: 0..=9999)"
        )
        .unwrap();
        writeln!(
            rules,
            "rule looked{n} per order {{ test(pay{n}) only after test(look{n}) within 1h }}
            rule large{n} per order {{ test(pay{n} where cents > {n}) requires test(ok{n}) within 15min }}
            rule sum{n} per order {{ at most 5000 cents of test(pay{n}) within 1d }}
            rule once{n} per order {{ never test(ok{n}) after test(pay{n}) within 1min }}"
        )
        .unwrap();
    }
    let text =
        format!("{text}system {{ {rules} }}\nassert per order never test(pay7 where cents > 7) before test(ok7)");
    assert_eq!(lenient(&text, Lint::ALL).unwrap().warnings, []);
}
