//! `policy audit`: its report, and what it makes of each kind of policy.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::session::{Ran, Session};

const ORDERS: &str = r#"
    rule paid "Take the money first." { never test(ship) before test(pay) }
    rule shipped { never test(deliver) before test(ship) }
    rule delivered { test(ship) leads to test(deliver) }
    rule frozen { never test(ship) after test(freeze) }"#;

fn audit(policy: &str, log: &str, flags: &str) -> Ran {
    let mut session = Session::new();
    session.write("p.policy", policy);
    session.pipe(log, &format!("audit p.policy {flags}"))
}

fn summary(policy: &str, log: &str, flags: &str) -> Value {
    audit(policy, log, &format!("--json {flags}")).json_lines().pop().unwrap()["summary"].take()
}

#[test]
fn reports() {
    let mut session = Session::new();
    session.write("orders.policy", ORDERS);
    session.write("listed.policy", format!("events pay, ship, deliver, freeze, note {ORDERS}"));
    session.write("a.csv", "id,event\nA,pay\nB,ship\nA,ship\nB,deliver\nC,ship\nC,ship\nD,ship\n");
    session.write("b.csv", "id,event\nE,ship\nE,delivre\nE,note\n\u{1b}[1m,\u{1b}[2J\n(4 rows)\n");
    session.run("audit orders.policy a.csv b.csv --key-column id --skip-bad-rows");
    session.run("audit listed.policy a.csv b.csv --key-column id --skip-bad-rows");
    session.run("audit listed.policy a.csv b.csv --key-column id --skip-bad-rows --json");
    session.run("audit orders.policy a.csv b.csv --key-column id");
    session.pipe("push\npush\npull\npull\n", "audit door.policy");
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn allow_open_forgives_obligations_and_nothing_else() {
    let codes = |log| ["", "--allow-open"].map(|flags| audit(ORDERS, log, flags).code);
    assert_eq!(["pay\nship\ndeliver", "pay\nship", "ship", "pay\nwho"].map(codes), [[0, 0], [1, 0], [1, 1], [1, 1]]);
    assert_eq!(summary(ORDERS, "pay\nship", "--allow-open")["conforming"], 0);
}

#[test]
fn a_rule_is_untested_until_the_log_has_what_it_is_about() {
    for (rule, idle, testing) in [
        ("test(x) requires test(y)", "y", "y\nx"),
        ("never test(x) before test(y)", "y", "y\nx"),
        ("never test(x) after test(y)", "x", "x\ny"),
        ("never test(x) after test(y) until test(z)", "y\nz", "y\nz\nx"),
        ("never test(x)", "other", "x"),
        ("test(x) only if guard(g)", "other", "x"),
        ("test(x) leads to test(y)", "y", "x\ny"),
        ("(test(x) ; test(y))*", "other", "x"),
    ] {
        let flags = if rule.contains("guard") { "--guard g=true" } else { "" };
        let untested = |log| summary(&format!("system {{ rule r {{ {rule} }} }}"), log, flags)["untested"].take();
        assert_eq!([untested(idle), untested(testing)], [json!(["r"]), json!([])], "{rule}");
    }
    assert_eq!(summary("rule r { eventually test(x) }", "other", "")["untested"], json!([]));
}

#[test]
fn a_policy_without_rules_is_one_and_refuses_what_is_only_listed() {
    let rules = |log| summary("events a, b, c  ignore tick  (test(a) ; test(b))*", log, "")["rules"].take();
    let counts =
        |policy, events| json!({"policy": {"violated": policy, "open": 0}, "events": {"violated": events, "open": 0}});
    assert_eq!(
        ["a\ntick", "b", "a\nc", "a\nd\nb"].map(rules),
        [counts(0, 0), counts(1, 0), counts(1, 0), counts(0, 1)]
    );
}

#[test]
fn nothing_is_multiplied_out_or_proved() {
    let mut policy = String::new();
    (0..300).for_each(|n| writeln!(policy, "rule r{n} {{ test(x{n}) requires test(y{n}) }}").unwrap());
    let summary = summary(&format!("{policy} assert never test(x0)"), "y0\nx0\nx299", "");
    assert_eq!([&summary["rules"]["r0"]["violated"], &summary["rules"]["r299"]["violated"]], [0, 1]);
}

#[test]
fn a_guard_is_needed_only_where_it_matters() {
    let policy = "statechart { state shut { on push if guard(free) goto open } state open { on pull goto shut } }";
    let ran = audit(policy, "push", "");
    assert!(ran.code == 2 && ran.stderr.contains("line 1: the event 'push' asks the guard 'free'"), "{ran:?}");
    assert_eq!(["true", "false"].map(|it| audit(policy, "push", &format!("--guard free={it}")).code), [0, 1]);
    assert_eq!(audit(policy, "pull\npush", "").code, 1);
}

#[test]
fn a_case_of_one_chart_may_begin_in_a_named_state() {
    let (log, flags) = ("id,event,was\nA,pull,open\nB,pull,\n", "--format csv --key-column id --state-column was");
    for policy in [
        "chart { start shut  from shut on push goto open  from open on pull goto shut }",
        "statechart { state shut { on push goto open } state open { on pull goto shut } }",
    ] {
        let lines = audit(policy, log, &format!("--json {flags}")).json_lines();
        assert_eq!((lines.len(), &lines[0]["key"]), (2, &json!("B")));
        assert!(audit(policy, &log.replace("open", "opne"), flags).stderr.contains("did you mean 'open'?"));
    }
    assert!(audit(ORDERS, log, flags).stderr.contains("is not one chart or statechart"));
}

#[test]
fn the_names_of_unknown_events_are_kept_up_to_a_limit() {
    let log: Vec<String> = (0..10_005).map(|n| format!("e{n}")).collect();
    let lines = audit("test(a)", &(log.join("\n") + "\na\na"), "--json").json_lines();
    assert_eq!(lines[0]["last_events"], json!(["e9999", null, null, null, null, null, "a", "a"]));
    let summary = &lines[1]["summary"];
    assert_eq!((&summary["unknown"], summary["unknown_events"].as_object().unwrap().len()), (&json!(10_005), 10_000));
}

#[test]
fn what_cannot_be_audited_says_why() {
    let lock = Session::new().run("lock door.policy").stdout;
    for (policy, log, code, cause) in [
        (&*lock, "push", 2, "this is a lock file"),
        ("events a  rule events { test(a) }", "a", 2, "give the rule another name"),
        ("test(a)", "", 2, "the log holds no event"),
        ("test(a", "a", 1, "line 1"),
    ] {
        let ran = audit(policy, log, "");
        assert!(ran.code == code && ran.stderr.contains(cause) && ran.stdout.is_empty(), "{ran:?}");
    }
}
