//! `--each` and `--where`, which choose the rows for any policy.

use insta::assert_snapshot;
use serde_json::json;

use crate::session::Session;

/// Each decision of a replay, as its line, key and event.
fn rows(log: &str, flags: &str) -> Vec<String> {
    let ran = Session::new().pipe(log, &format!("run access.policy --json {flags}"));
    assert_eq!(ran.stderr, "");
    let decisions = ran.json_lines().into_iter().filter(|line| line["event"].is_string());
    decisions.map(|it| format!("{} {} {}", it["line"], it["key"], it["event"]).replace('"', "")).collect()
}

#[test]
fn elements_keep_their_order_and_reach_the_row_around_them() {
    let log = r#"{"s": "b", "time": 1930000002, "calls": [{"f": {"name": "submit"}}, {"f": {"name": "reject"}}]}
        {"role": "user"}
        {"calls": null}
        {"s": "a", "time": 1930000001, "calls": [{"f": {"name": "submit"}}, {"f": {"name": "approve"}}]}
        {"calls": []}"#;
    let flags = "--format jsonl --each calls --event-column f.name --key-column s --time-column time";
    assert_eq!(rows(log, flags), ["4 a submit", "4 a approve", "1 b submit", "1 b reject"]);
}

#[test]
fn arrays_nest_and_a_prefix_says_whose_field_is_meant() {
    let parts = json!([{ "type": "text" }, { "type": "tool_use", "id": 3, "name": "submit" }]);
    let messages = json!([{ "id": 2, "content": "hello" }, { "id": 2, "content": parts }]);
    let log = json!({ "id": 1, "chat": { "messages": messages } }).to_string();
    let flags = "--format jsonl --each chat.messages --each content --where type=tool_use --event-column name";
    for (column, key) in [(".id", 1), ("chat.messages.id", 2), ("content.id", 3)] {
        assert_eq!(rows(&log, &format!("{flags} --key-column {column}")), [format!("1 {key} submit")]);
    }
}

#[test]
fn a_row_needs_one_value_of_each_name_and_the_others_need_no_event() {
    let flags = "--where by=ann --where ok=true --where BY=bob";
    let csv = "event,by,ok\nsubmit,ann,true\n,cy,true\nreject,bob,false\napprove,bob,true\n";
    assert_eq!(rows(csv, &format!("--format csv --key-column by {flags}")), ["2 ann submit", "5 bob approve"]);
    let json = r#"{"event": "submit", "by": "ann", "ok": true}
        {"by": "Ann", "ok": true}
        {"event": "reject", "by": "bob"}"#;
    assert_eq!(rows(json, &format!("--format jsonl {flags}")), ["1 null submit"]);
    let xes = r#"<log><trace><string key="by" value="ann"/>
        <event><string key="concept:name" value="submit"/><boolean key="ok" value="true"/></event>
        <event><string key="concept:name" value="reject"/></event></trace><trace/></log>"#;
    assert_eq!(rows(xes, &format!("--format xes {flags}")), ["2 #1 submit"]);
}

#[test]
fn doubtful_picks_stop_the_replay() {
    let mut session = Session::new();
    session.write("log.jsonl", r#"{"id": 1, "calls": [{"id": 2, "event": "submit"}], "more": {"event": "submit"}}"#);
    session.write("log.csv", "event,by\nsubmit,ann\n");
    for arguments in [
        "log.jsonl --each calls --key-column id",
        "log.jsonl --each call",
        "log.jsonl --each more",
        "log.csv --each calls",
        "log.csv --where by=Ann",
        "log.csv --where who=ann",
        "log.csv --where by!=ann",
    ] {
        assert_eq!(session.run(&format!("audit access.policy {arguments}")).code, 2);
    }
    assert_snapshot!(session.transcript);
}
