//! Every command on a system, and the messages of bare rules.

use serde_json::json;

use crate::session::Session;

const GATE: &str = r#"events read, send, approve, cancel, look, unused
ignore ping
host approve
allow(never_handled)
system {
    rule mail "Ask first.\u{1b}[2J" { never test(send) after test(read) until test(approve) }
    rule quota { (test(send) ; act(log)){0,2} }
    rule looked "Look it up." { test(cancel) requires test(look) }
    rule window { test(cancel) only if guard(recent) or guard(vip) }
    rule lamp { statechart { state off { entry act(dim) on look act(log) goto lit } state lit { on look after 1s goto off } } }
}
"#;
const BARE: &str = r#"host pay
rule paid "Pay first." { test(ship) requires test(pay) }
rule once { never test(ship) after test(ship) }
"#;

fn session() -> Session {
    let session = Session::new();
    session.write("gate.policy", GATE);
    session.write("bare.policy", BARE);
    session
}

fn lock(session: &Session, name: &str) {
    let output = session.command(&format!("lock {name}.policy")).output().unwrap();
    session.write(&format!("{name}.lock"), output.stdout);
}

#[test]
fn check_reports_the_rules_and_no_progress() {
    let mut session = session();
    let chart = session.run("check --json gate.policy").json_lines()[0]["chart"].take();
    assert!(chart["progress"].is_null() && chart["start"].is_null() && chart.get("states").is_none());
    assert_eq!(chart["rules"], json!(["lamp", "looked", "mail", "quota", "window"]));
    assert_eq!(
        (&chart["state_bits"], &chart["host"], &chart["start_actions"]),
        (&json!(5), &json!(["approve"]), &json!(["dim"]))
    );
    assert_eq!(chart["system"]["window"]["guards"], json!(["recent", "vip"]));
    let shown = session.run("check gate.policy").stdout;
    assert!(
        shown.contains("5 rules in 5 bits") && shown.contains(&format!("table: about {} bytes", chart["table_bytes"]))
    );
    assert_eq!(
        session.run("check --json bare.policy").json_lines()[0]["chart"]["messages"],
        json!({"paid": "Pay first."})
    );
}

#[test]
fn replays_in_words() {
    let mut session = session();
    let events = "read\nsend\napprove\nsend\nping\ncancel\nlook\ncancel\nlit_timeout\nunused\nsnd\n";
    session.pipe(events, "run gate.policy --guard recent=false --guard vip=true");
    session.pipe("look\ncancel\n", "run gate.policy --guard recent=false");
    session.pipe(r#"{"event": "look", "at": "s1"}"#, "run gate.policy --format jsonl --state-column at -q");
    session.pipe("ship\npay\nship\nship\n", "run bare.policy -q");
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn each_key_has_its_own_rules_and_each_row_its_answers() {
    let mut session = session();
    session.write("log.csv", "who,event,recent,vip\na,look,,\nb,cancel,,\na,cancel,0,0\na,cancel,1,\na,cancel,1,\n");
    lock(&session, "gate");
    let lines = session.run("run gate.policy log.csv --key-column who --json").json_lines();
    assert_eq!(lines[0], json!({"start": {"actions": ["dim"]}}));
    assert_eq!(lines[1]["moved"][1], json!({"rule": "lamp", "before": "off", "after": "lit"}));
    assert_eq!((&lines[2]["messages"], &lines[2]["guards"]), (&json!({"looked": "Look it up."}), &json!({})));
    assert_eq!(
        (&lines[3]["rules"], &lines[3]["guards"]),
        (&json!(["window"]), &json!({"recent": false, "vip": false}))
    );
    assert_eq!(lines[3]["allowed"], json!(["approve", "lit_timeout", "look", "ping", "read", "send"]));
    assert_eq!((&lines[4]["status"], &lines[5]["rules"]), (&json!("handled"), &json!(["looked"])));
    let summary = &lines[6]["summary"];
    assert_eq!(summary["actions"], json!({"dim": 2, "log": 1}));
    assert_eq!(summary["refused_by"], json!({"looked": 2, "window": 1}));
    let untaken = summary["never_taken"].as_array().unwrap();
    let count = |rule: &str| untaken.iter().filter(|it| it["rule"] == rule).count();
    assert_eq!(["lamp", "looked", "window"].map(count), [2, 1, 0]);

    let locked = session.run("run gate.lock log.csv --key-column who --json -q").json_lines();
    assert_eq!(locked[0]["summary"]["refused_by"], summary["refused_by"]);
}

#[test]
fn upgrades() {
    let mut session = session();
    let rules = "rule paid { test(ship) requires test(pay) }";
    session.write("v1.policy", format!("system {{ {rules} rule once {{ never test(ship) after test(ship) }} }}"));
    session.write("v2.policy", format!("system {{ {rules} rule held {{ never test(ship) after test(hold) }} }}"));
    session.write("v3.policy", format!("system {{ {rules} rule once {{ test(ship){{0,2}} }} }}"));
    session.write("v4.policy", format!("system {{ {rules} rule once {{ never test(ship) after test(pay) }} }}"));
    lock(&session, "bare");
    lock(&session, "v1");
    for pair in ["bare.lock v1.policy", "v1.lock v1.policy", "v1.lock bare.policy", "v1.policy v3.policy"] {
        session.run(&format!("diff {pair}"));
    }
    for new in ["v2.policy", "v2.policy --json", "v3.policy", "v4.policy --allow never_handled"] {
        session.run(&format!("diff v1.lock {new}"));
    }
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn tables_and_diagrams() {
    let mut session = session();
    lock(&session, "bare");
    session.run("show gate.policy");
    session.run("graph gate.policy --rule window");
    session.run("graph gate.policy --rule looked --rule window");
    session.run("graph gate.policy --rule looked --rule window --format dot");
    session.run("show bare.policy --rule paid");
    assert_eq!(session.run("show gate.policy --rule windw").code, 2);
    assert_eq!(session.run("show bare.lock --rule paid").code, 2);
    insta::assert_snapshot!(session.transcript);
    assert!(session.run("show door.policy --rule policy").stderr.contains("has no rules"));
}

#[test]
fn a_counterexample_moves_no_rule_on_a_step_that_another_refuses() {
    let mut session = session();
    let rules = "rule paid { chart { start no from any on pay goto yes from yes on ship goto no } } rule held { never test(ship) after test(hold) if guard(late) }";
    session.write("bad.policy", format!("system {{ {rules} }}\nassert always handles ship if in(paid.yes)"));
    assert_eq!(session.run("show bad.policy").code, 1);
    assert_eq!(session.run("graph bad.policy --rule paid").code, 1);
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn a_thousand_rules() {
    let mut session = Session::new();
    let system = |quota: usize| {
        let chain = (0..999).map(|at| format!("rule r{at} {{ test(e{}) requires test(e{at}) }}\n", at + 1));
        format!("system {{ {} rule quota {{ test(e0){{0,{quota}}} }} }}", chain.collect::<String>())
    };
    session.write("old.policy", system(1));
    session.write("new.policy", system(2));
    lock(&session, "old");
    assert!(session.run("check old.policy").stdout.contains("1000 rules in 1000 bits"));
    assert_eq!(session.run("show old.lock").stdout.lines().filter(|line| line.starts_with("rule ")).count(), 1000);

    let log = (0..1000).chain([999]).map(|at| format!("e{at}")).collect::<Vec<_>>().join("\n");
    let summary = session.pipe(log, "run old.lock --json -q").json_lines()[0]["summary"].take();
    assert_eq!((&summary["handled"], &summary["refused_by"]), (&json!(1000), &json!({"r998": 1})));

    let diff = session.run("diff old.lock new.policy --json").json_lines().remove(0);
    assert_eq!(
        (&diff["rules"]["changed"], &diff["differences"][0]["trace"]),
        (&json!(["quota"]), &json!(["e0", "e0"]))
    );
    assert_eq!(diff["migration"]["kept"].as_array().unwrap().len(), 999);
    assert_eq!(diff["migration"]["option"], r#"migrate("old.lock")"#);
}
