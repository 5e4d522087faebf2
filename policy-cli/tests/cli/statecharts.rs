//! Every command on a statechart.

use serde_json::{Value, json};

use crate::session::Session;

const GATE: &str = "statechart {
    var tries: 0..=1 = 0
    entry act(boot)
    state shut {
        on push if guard(paid) act(thank) goto open else if tries < 1 set(tries = 1) else refuse
    }
    state open { entry act(lift) act(beep)  after 5s set(tries = 0) goto shut }
}";

const FAN: &str = r#"ignore tick  guards dusty, "a|b"
statechart {
    on kill goto dead
    state off { on power goto last  on demo goto fast, loud }
    parallel "on <b>" {
        exit act(park)
        on power goto off
        on reset goto "on <b>"
        deep history last goto motor
        state motor {
            on calm within slow
            state slow { on up if guard(dusty) act(warn) else if guard("a|b") raise(rev) goto fast else refuse }
            state fast
        }
        state alarm { state quiet { on rev act(beep) goto loud }  state loud }
    }
    final dead
}"#;

fn session() -> Session {
    let session = Session::new();
    session.write("gate.policy", GATE);
    session.write("fan.policy", FAN);
    session
}

fn column(lines: &[Value], key: &str) -> Value {
    lines[1..lines.len() - 1].iter().map(|line| line[key].clone()).collect()
}

#[test]
fn tables_and_diagrams() {
    let mut session = session();
    for command in ["check gate.policy", "show fan.policy", "graph fan.policy", "graph fan.policy --format dot"] {
        assert_eq!(session.run(command).code, 0);
    }
    let lock = session.run("lock gate.policy").stdout;
    session.pipe(lock, "show -");
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn a_counterexample_marks_the_branches_that_its_answers_and_raised_events_take() {
    let mut session = session();
    session.write("beep.policy", format!("{FAN} assert never act(beep)"));
    session.write("refusal.policy", format!("{GATE} assert always handles push if in(shut)"));
    for command in
        ["show beep.policy", "show refusal.policy", "graph refusal.policy", "graph refusal.policy --format dot"]
    {
        assert_eq!(session.run(command).code, 1);
    }
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn replays_in_words() {
    let mut session = session();
    session.pipe("push\npush\nopen_timeout\npsh\n", "run gate.policy --guard paid=false");
    session.pipe("power\ntick\nup\npower\npower\n", "run fan.policy --guard dusty=0 --guard 'a|b=true'");
    session.pipe("push\n", "run gate.policy --skip-bad-rows");
    for flags in ["--guard pad=true", "--guard paid", "--guard paid=true --guard paid=false"] {
        assert_eq!(session.pipe("push\n", &format!("run gate.policy {flags}")).code, 2);
    }
    session.pipe("push\n", "run door.policy --guard paid=true");
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn json_has_the_start_and_then_active_states_and_all_actions() {
    let lines = session().pipe("push\npush\nopen_timeout\n", "run gate.policy --json --guard paid=true").json_lines();
    assert_eq!(lines[0], json!({"start": {"active": ["shut"], "actions": ["boot"]}}));
    assert_eq!(column(&lines, "active"), json!([["open"], ["open"], ["shut"]]));
    assert_eq!(column(&lines, "actions"), json!([["thank", "lift", "beep"], [], []]));
    assert_eq!(column(&lines, "guards"), json!([{"paid": true}, {}, {}]));
    assert_eq!(column(&lines, "status"), json!(["handled", "refused", "handled"]));
    let summary = &lines[4]["summary"];
    assert_eq!(summary["actions"], json!({"boot": 1, "thank": 1, "lift": 1, "beep": 1}));
    assert_eq!(summary["transitions"], 3);
    let untaken = json!({"state": "shut", "event": "push", "condition": "else if tries < 1", "next": null});
    assert_eq!(summary["never_taken"], json!([untaken]));
}

#[test]
fn a_row_outranks_the_flag() {
    let mut session = session();
    session.write("a.csv", "event,paid\npush,\npush,true\n");
    session.write("a.jsonl", "{\"event\":\"push\"}\n{\"event\":\"push\",\"guards\":{\"paid\":true}}\n");
    for log in ["a.csv", "a.jsonl"] {
        let lines = session.run(&format!("run gate.policy {log} --json --guard paid=false")).json_lines();
        assert_eq!(column(&lines, "after"), json!(["shut[tries = 1]", "open[tries = 1]"]), "{log}");
        let unanswered = session.run(&format!("run gate.policy {log} --json"));
        assert_eq!((unanswered.code, unanswered.json_lines().len()), (2, 1), "{log}");
    }
}

#[test]
fn a_key_starts_in_a_combination() {
    let mut session = session();
    let flags = "--format csv --key-column id --state-column state --json --guard paid=false";
    let log = "id,state,event\na,shut[tries = 1],push\nb,,push\n";
    let lines = session.pipe(log, &format!("run gate.policy {flags}")).json_lines();
    assert_eq!(column(&lines, "status"), json!(["refused", "handled"]));
    assert_eq!(lines[3]["summary"]["actions"], json!({"boot": 1}));
    let unclear = session.pipe("id,state,event\na,shut,push\n", &format!("run gate.policy {flags}"));
    assert!(unclear.stderr.contains("the state 'shut' stands for 2 combinations"), "{unclear:?}");
}

#[test]
fn check_lists_every_step_and_the_answers_of_a_trace() {
    let mut session = session();
    let chart = &session.run("check gate.policy --json").json_lines()[0]["chart"];
    assert_eq!(
        [&chart["guards"], &chart["timers"], &chart["start_actions"]],
        [&json!(["paid"]), &json!(["open_timeout"]), &json!(["boot"])]
    );
    let steps = json!([
        {"event": "push", "answers": {"paid": false}, "next": "shut[tries = 1]", "actions": []},
        {"event": "push", "answers": {"paid": true}, "next": "open[tries = 0]", "actions": ["thank", "lift", "beep"]},
    ]);
    assert_eq!(chart["states"]["shut[tries = 0]"], json!({"accepting": false, "active": ["shut"], "steps": steps}));

    let failed = &session.pipe(format!("{GATE} assert never act(beep)"), "check - --json").json_lines()[0];
    assert_eq!([&failed["answers"], &failed["diagnostics"][0]["answers"]], [&json!([{"paid": true}]); 2]);
}

#[test]
fn diff_gives_answers_and_all_actions() {
    let mut session = session();
    let record = &session.pipe(GATE.replace("act(beep)", ""), "diff gate.policy - --json").json_lines()[0];
    let difference = json!({
        "kind": "another-action",
        "trace": ["push"],
        "answers": [{"paid": true}],
        "old": {"status": "handled", "action": "thank", "actions": ["thank", "lift", "beep"]},
        "new": {"status": "handled", "action": "thank", "actions": ["thank", "lift"]},
    });
    assert_eq!(record["differences"], json!([difference]));
    let lock = session.run("lock gate.policy").stdout;
    assert_eq!(session.pipe(lock, "diff - gate.policy").code, 0);
}
