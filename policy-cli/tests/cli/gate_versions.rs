//! `check`, `show`, `graph`, `lock` and `diff` on gates.

use serde_json::json;

use crate::session::Session;

const V1: &str = r#"events approve(order: text(8)), refund(order: text(8), cents: 0..=999, why: [late, lost]), reset
host approve
system {
    rule large per order "Ask first.\u{1b}" { test(refund where cents > 100) requires test(approve) within 15min }
    rule budget { at most 5000 cents of test(refund) until test(reset) }
    rule once per order { (test(refund where why == late) | test(refund where cents < 10))? }
    rule held per order { never test(approve) after test(refund) until test(reset) }
}
"#;

/// The folder has `v1.policy`, `v1.lock`, and the same with these edits as `v2.policy`.
fn session(edits: &[(&str, &str)]) -> Session {
    let session = Session::new();
    session.write("v1.policy", V1);
    session.write("v1.lock", session.command("lock v1.policy").output().unwrap().stdout);
    session.write("v2.policy", edits.iter().fold(V1.to_owned(), |text, (old, new)| text.replace(old, new)));
    session
}

#[test]
fn check_gives_the_arguments_and_the_keys() {
    let chart = session(&[]).run("check --json v1.policy").json_lines()[0]["chart"].take();
    let order = json!([{ "name": "order", "type": "text(8)" }]);
    assert_eq!((&chart["arguments"]["approve"], &chart["arguments"]["reset"]), (&order, &json!([])));
    assert_eq!(chart["rules"], json!(["budget", "held", "large", "once"]));
    let text = "test(refund where cents > 100) requires test(approve) within 15min";
    assert_eq!(
        chart["gate"]["large"],
        json!({ "keys": order, "property": text, "window": 900.0, "states": null, "events": ["approve", "refund"] })
    );
    assert_eq!((&chart["gate"]["once"]["states"], &chart["gate"]["once"]["property"]), (&json!(2), &json!(null)));
    assert_eq!((&chart["messages"], &chart["host"]), (&json!({ "large": "Ask first.\u{1b}" }), &json!(["approve"])));
}

#[test]
fn a_trace_has_its_arguments_as_json_values() {
    let policy = r#"events go, pay(to: text(8), memo: text(2), n: int, rush: bool, why: [late, lost])
        system { rule r { test(pay) requires test(go) } }
        assert never test(pay where to == "\"é\\" and memo == "12" and n == -3 and rush and why == lost)"#;
    let record = Session::new().pipe(policy, "check --json -").json_lines().remove(0);
    assert_eq!(record["arguments"], json!([{}, { "to": "\"é\\", "memo": "12", "n": -3, "rush": true, "why": "lost" }]));
    assert_eq!(record["diagnostics"][0]["arguments"], record["arguments"]);
}

#[test]
fn tables_and_diagrams() {
    let mut session = session(&[("    rule once", "// ")]);
    for command in [
        "check v1.policy",
        "show v1.policy",
        "show v1.lock --rule once --rule large",
        "show v1.policy --rule onse",
        "graph v1.policy",
        "graph v1.policy --rule once --format dot",
        "graph v1.policy --rule once --rule budget",
        "graph v2.policy",
    ] {
        session.run(command);
    }
    session.pipe(format!("{V1}assert never test(refund)"), "show - --rule budget");
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn a_lock_file_is_written_again_as_it_is() {
    let mut session = session(&[]);
    let lock = session.run("lock v1.policy");
    assert!(lock.stdout.contains("format: policy-lock/4\n"));
    assert_eq!(session.pipe(&lock.stdout, "lock -"), lock);
}

#[test]
fn upgrades() {
    let mut session = session(&[
        ("15min", "10min"),
        ("]), reset", "]), reset(order: text(8))"),
        ("cents < 10)", "cents < 20)"),
        (
            "rule budget { at most 5000 cents of test(refund) until test(reset) }",
            "rule cap { never test(refund where cents > 900) }",
        ),
    ]);
    session.run("diff v1.lock v1.policy");
    session.run("diff v1.lock v2.policy");
    session.pipe(V1.replace("host approve", ""), "diff v1.lock -");
    session.pipe(V1.replace("reset", "new_day"), "diff v1.lock - --rename reset=new_day");
    session.run("diff v1.lock v1.policy --drop reset");
    session.run("diff door.policy v1.lock");
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn a_changed_text_is_called_neither_equivalent_nor_different() {
    let mut session = session(&[("cents > 100", "cents >= 101")]);
    let ran = session.run("diff v1.lock v2.policy --json");
    let record = &ran.json_lines()[0];
    assert_eq!((ran.code, record.get("equivalent"), &record["differences"]), (1, Some(&json!(null)), &json!([])));
    assert_eq!(record["rules"], json!({ "added": [], "changed": ["large"], "moved": [], "removed": [] }));
    assert!(record["edits"][0]["old"].as_str().unwrap().contains("cents > 100"));
    assert!(record["edits"][0]["new"].as_str().unwrap().contains("cents >= 101"));
    assert_eq!(record["migration"]["kept"], json!(["budget", "held", "once"]));
    assert_eq!(record["migration"]["option"], "migrate(\"v1.lock\", rule large => start)");
    assert_eq!(session.run("diff v1.lock v1.policy --json").json_lines()[0]["equivalent"], true);
}

#[test]
fn equal_files_are_not_equivalent_once_two_events_swap_names() {
    let mut session = Session::new();
    session.write("g.policy", "system { rule r { at most 1 test(a) until test(b) } }");
    assert_eq!(session.run("diff g.policy g.policy").code, 0);
    assert!(session.run("diff g.policy g.policy --rename a=b --rename b=a").stdout.starts_with("changed"));
}
