//! `run` and `audit` on gates.

use std::fmt::Write;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::session::Session;

const TYPES: &str = "events pay(id: text(3), n: 1..=9, any: int, sure: bool, why: [late, lost])
    system { rule once per id { at most 1 test(pay) } }";
const TIMED: &str = "events ask(id: int), answer(id: int), send, audit, spare
    allow(never_handled)
    system {
        rule told per id \"Answer soon.\" { test(ask) leads to test(answer) within 10s }
        rule rate { at most 2 test(send) within 1min }
        rule checked { eventually test(audit) }
    }";

fn with(policy: &str) -> Session {
    let session = Session::new();
    session.write("g.policy", policy);
    session
}

#[test]
fn a_bad_argument_is_refused_by_name_and_moves_no_rule() {
    let good = json!({ "id": "é1", "n": 9, "any": i64::MIN, "sure": true, "why": "lost", "other": [] });
    let cases = [
        ("id", json!("éé"), "oversized"),
        ("id", json!(7), "ill_typed"),
        ("id", Value::Null, "missing"),
        ("n", json!(0), "out_of_range"),
        ("n", json!(10), "out_of_range"),
        ("n", json!("1"), "ill_typed"),
        ("n", json!(1.0), "ill_typed"),
        ("any", json!(u64::MAX), "out_of_range"),
        ("sure", json!(1), "ill_typed"),
        ("why", json!("Late"), "out_of_range"),
    ];
    let mut log = String::new();
    for (name, value, _) in &cases {
        let mut args = good.clone();
        args[name] = value.clone();
        writeln!(log, "{}", json!({ "event": "pay", "args": args })).unwrap();
    }
    writeln!(log, "{}", json!({ "event": "pay", "args": good })).unwrap();
    let mut session = with(TYPES);
    for (command, status) in [("run", "refused"), ("audit", "violated")] {
        let ran = session.pipe(&log, &format!("{command} g.policy --format jsonl --json"));
        let lines = ran.json_lines();
        for (line, (name, _, problem)) in lines.iter().zip(&cases) {
            let bad = &line["bad_argument"];
            assert_eq!([&line["status"], &bad["name"], &bad["problem"]], [status, name, problem], "{line}");
        }
        assert_eq!(lines.iter().filter(|line| line["status"] == status).count(), cases.len());
        assert_eq!(ran.code, 1);
    }
}

#[test]
fn each_format_gives_the_same_call() {
    let mut session = with(TYPES);
    let args = json!({ "id": "007", "n": 2, "any": -5, "sure": true, "why": "late" });
    let xes = r#"<log><trace><string key="id" value="007"/><event><string key="concept:name" value="pay"/>
        <int key="n" value="2"/><int key="any" value="-5"/><boolean key="sure" value="true"/>
        <string key="why" value="late"/></event></trace></log>"#;
    let logs = [
        ("Event;ID;n;any;sure;why\npay; 007 ;2.0;-5;yes;late\n".to_owned(), "csv --key-column id"),
        (format!("event,input\npay,\"{}\"\n", args.to_string().replace('"', "\"\"")), "csv --args-column input"),
        (json!({ "event": "pay", "args": args.to_string() }).to_string(), "jsonl"),
        (json!({ "event": "pay", "tool": { "input": args } }).to_string(), "jsonl --args-column tool.input"),
        (xes.to_owned(), "xes"),
    ];
    for (log, flags) in logs {
        let ran = session.pipe(&log, &format!("run g.policy --json --format {flags}"));
        assert_eq!((ran.code, &ran.json_lines()[0]["args"]), (0, &args), "{log}");
    }
}

#[test]
fn a_cell_that_may_not_be_the_integer_it_looks_like_is_refused() {
    let mut session = with("events pay(n: int) system { rule once per n { at most 1 test(pay) } }");
    let ran = session.pipe("event,n\npay,1.000\npay,1e3\npay,9007199254740992.0\n", "run g.policy --format csv");
    assert!(ran.stdout.contains("0 handled, 3 refused") && ran.stdout.contains("no integer"), "{ran:?}");
}

#[test]
fn what_is_wrong_with_the_arguments_is_said_in_harmless_words() {
    let mut session = with("events say(to: text(9)) system { rule once per to { at most 1 test(say) } }");
    let log = r#"{"event": "say"}
        {"event": "say", "args": "{\"to\": \"a"}
        {"event": "say", "args": ["a"]}
        {"event": "say", "args": {"To": "a"}}
        {"event": "say", "args": {"to": "a", "to": "b"}}
        {"event": "say", "args": {"to": "\u001b[2J"}}
        {"event": "say", "args": {"to": "\u001b[2J"}}
        {"event": "sey"}"#;
    assert!(!session.pipe(log, "run g.policy --format jsonl").stdout.contains('\u{1b}'));
    session.pipe(log, "audit g.policy --format jsonl");
    session.pipe("say\n", "run g.policy -q");
    session.pipe("event,to\nsay,a\n", "run g.policy --format csv --args-column input");
    session.pipe("event,was\nsay,a\n", "audit g.policy --format csv --state-column was");
    session.pipe("event,input\nsubmit,{}\n", "run access.policy --format csv --args-column input");
    assert_snapshot!(session.transcript);
}

#[test]
fn windows_need_times_with_a_unit() {
    let mut session = with(TIMED);
    for command in ["run", "audit"] {
        for (flags, fix) in [("", "--time-column"), ("--time-column t", "--time-format")] {
            let ran = session.pipe("t,event\n1,send\n", &format!("{command} g.policy --format csv {flags}"));
            assert_eq!((ran.code, &*ran.stdout), (2, ""));
            assert!(ran.stderr.contains("rule told has a window") && ran.stderr.contains(fix), "{ran:?}");
        }
    }
}

#[test]
fn retries_and_obligations() {
    let mut session = with(TIMED);
    let log = "t,event,id\n0,ask,1\n1,ask,2\n2,send,\n3,send,\n4.5,send,\n11,answer,1\n12,ask,3\n12,spare,\n";
    session.write("log.csv", log);
    let flags = "g.policy log.csv --time-column t --time-format %s%.f";
    for command in ["run", "run -q --json", "audit", "audit --json --until 23"] {
        session.run(&format!("{command} {flags}"));
    }
    assert_snapshot!(session.transcript);
}

#[test]
fn an_obligation_fails_for_certain_only_after_its_last_instant() {
    let mut session = with(TIMED);
    session.write("log.csv", "t,event,id\n1969-12-31T23:59:55Z,ask,1\n1969-12-31T23:59:56Z,audit,\n");
    let mut codes = |until: &str| {
        ["run", "audit --allow-open", "audit"].map(|command| {
            session.run(&format!("{command} g.policy log.csv --time-column t --until 1970-01-01T00:00:{until}Z")).code
        })
    };
    assert_eq!(codes("05"), [0, 0, 1]);
    assert_eq!(codes("05.000001"), [1, 1, 1]);
}

#[test]
fn an_audit_judges_assertions_and_counts_the_calls_that_broke_a_rule() {
    let mut session = with(
        "events look(id: int), pay(id: int)
         system { rule looked per id { test(pay) only after test(look) } rule once per id { at most 1 test(pay) } }
         assert per id never test(pay) before test(look)",
    );
    let ran = session.pipe("event,id\npay,1\nlook,1\npay,1\n", "audit g.policy --format csv --json");
    let found: Vec<Value> = ran.json_lines().iter().take(3).map(|it| json!([it["line"], it["rule"]])).collect();
    let assertion = "assert per id never test(pay) before test(look)";
    assert_eq!(found, [json!([2, "looked"]), json!([2, assertion]), json!([4, "once"])]);
}

#[test]
fn no_live_key_is_forgotten_among_thousands_that_run_out() {
    let mut session = with(
        "events look(id: int), pay(id: int)
         system { rule looked per id { test(pay) only after test(look) within 100s } }",
    );
    let mut log = "t,event,id\n".to_owned();
    for second in 0..3000 {
        writeln!(log, "{second},look,{second}\n{second},pay,{}\n{second},pay,{}", second - 100, second - 101).unwrap();
    }
    let ran = session.pipe(log, "run g.policy -q --json --format csv --time-column t --time-format %s");
    assert_eq!(ran.json_lines()[0]["summary"]["refused"], 3000 + 100);
}

#[test]
fn a_counterexample_replays_with_the_flags_that_it_names() {
    let mut session = with(
        r#"events approve(order: text(8)), refund(order: text(8), cents: 0..=99, sure: bool, why: [late, lost])
           system { rule large per order { test(refund where cents > 10) requires test(approve) within 15min } }
           assert per order test(refund where cents > 10 and order == "é\"\\U") requires test(approve) within 10min"#,
    );
    let found = session.run("check g.policy --counterexample");
    assert_eq!(found.json_lines()[1]["args"]["order"], "é\"\\U", "{found:?}");
    let (_, flags) = found.stderr.split_once("replays this log with ").unwrap();
    let replayed = session.pipe(&found.stdout, &format!("run g.policy --json {flags}")).json_lines();
    assert_eq!(replayed[1]["args"], found.json_lines()[1]["args"]);
    assert_eq!([&replayed[2]["summary"]["events"], &replayed[2]["summary"]["handled"]], [2, 2]);
    let audited = session.pipe(&found.stdout, &format!("audit g.policy --json {flags}")).json_lines();
    assert!(audited[0]["rule"].as_str().unwrap().starts_with("assert per order"), "{audited:?}");
}
