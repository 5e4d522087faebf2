//! `--contract` in `run` and `audit`.

use insta::assert_snapshot;
use serde_json::Value;

use crate::session::Session;

const CONTRACT: &str = r#"CONTRACT Lift {
    CONTEXT { ENTITIES Cabin { load: int  shut: bool } }
    TRIGGER { depart }
    PROHIBITION { FORBID depart WHEN Cabin.load > 630 [SOURCE:heavy] }
    OBSERVABILITY { LOG "held" ON violation }
}"#;
const CHART: &str = "chart { start idle  from idle on go act(depart) goto moving  from moving on stop goto idle }";
const JSON: &str = r#"{"event": "go", "Cabin": {"load": 631, "shut": true}}
    {"event": "go", "Cabin": {"load": 630, "shut": true}}
    {"event": "stop"}"#;
const CSV: &str = "event,Cabin.load,Cabin.shut\ngo,631,yes\ngo,630,yes\nstop,,\n";

fn with(policy: &str) -> Session {
    let session = Session::new();
    session.write("lift.contract", CONTRACT);
    session.write("lift.policy", policy);
    session
}

#[test]
fn a_blocked_step_moves_no_kind_of_machine_and_is_a_violation_in_an_audit() {
    for policy in [
        CHART,
        "statechart { state idle { on go act(depart) goto moving } state moving { on stop goto idle } }",
        "system { rule trips { (test(go) ; act(depart) ; test(stop))* } }",
    ] {
        let mut session = with(policy);
        for (log, format, first) in [(JSON, "jsonl", 1), (CSV, "csv", 2)] {
            let flags = format!("lift.policy --contract lift.contract --json --format {format}");
            let ran = session.pipe(log, &format!("run {flags}"));
            let statuses: Vec<Value> = ran.json_lines().iter().filter_map(|it| it.get("status").cloned()).collect();
            assert_eq!(statuses, ["blocked", "handled", "handled"], "{policy}{ran:?}");
            assert_eq!(ran.code, 1);
            let found = &session.pipe(log, &format!("audit {flags}")).json_lines()[0];
            assert_eq!((&found["rule"], &found["line"]), (&"contract Lift".into(), &first.into()), "{policy}");
        }
    }
}

#[test]
fn reports_and_what_stops_them() {
    let mut session = with(CHART);
    session.write("timed.policy", "statechart { state idle { on stop  after 1s act(depart) goto gone } state gone }");
    session.write("eager.policy", "statechart { state idle { entry act(depart)  on go } }");
    session.write("gate.policy", "system { rule once { at most 1 test(go) } }");
    let flags = "--contract lift.contract --format csv";
    session.pipe(CSV, &format!("run lift.policy {flags}"));
    session.pipe("event,Cabin.load,Cabin.shut\ngo,631,yes\nstop,,\n", &format!("audit lift.policy {flags}"));
    session.pipe("event,Cabin.load\ngo,1\n", &format!("run lift.policy {flags}"));
    session.pipe("event,Cabin.load,Cabin.shut\ngo,1.5,no\n", &format!("audit lift.policy {flags}"));
    session.pipe("event,t\nstop,0\nstop,5\n", &format!("run timed.policy -q {flags} --time-column t --time-format %s"));
    for policy in ["eager", "gate", "door"] {
        session.pipe("event\ngo\n", &format!("audit {policy}.policy {flags}"));
    }
    assert_snapshot!(session.transcript);
}
