//! Calls, deferred events, parameters, repeating timers and reasons, in each command.

use serde_json::{Value, json};

use crate::session::{Ran, Session};
use crate::trust::{assert_says, summary};

const RADIO: &str = include_str!("radio.policy");
const SETTINGS: &str = "--param listen_only=false --param power=low --guard clear=true";
const CLOCK: &str = "--format csv --time-column t --time-format %s%.f";

fn session(policy: &str) -> Session {
    let session = Session::new();
    session.write("p.policy", policy);
    session
}

/// `rows` are such as `send,0 tx_done,2`.
fn timed(command: &str, policy: &str, rows: &str, flags: &str) -> Ran {
    let log = format!("event,t\n{}", rows.replace(' ', "\n"));
    session(policy).pipe(log, &format!("{command} p.policy --json {CLOCK} {flags}"))
}

/// The events of all steps. One that has no row is in parentheses.
fn events(ran: &Ran) -> String {
    let shown = |line: &Value| {
        let event = line["event"].as_str()?;
        Some(if line["line"].is_null() { format!("({event})") } else { event.to_owned() })
    };
    ran.json_lines().iter().filter_map(shown).collect::<Vec<_>>().join(" ")
}

#[test]
fn replays_in_words() {
    let mut session = session(RADIO);
    let log = "tune\nsend\nstart_tx.bussy\ntune\nstart_tx.started\nsend\nsend\ntx_done";
    session.pipe(log, &format!("run p.policy {SETTINGS} --guard locked=false"));
    session.pipe("send", "run p.policy --param listen_only=true --param power=high -q");
    session.pipe("send\nstart_tx.started\nsend\ntx_done", &format!("audit p.policy {SETTINGS} --recorded-timers"));
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn a_refusal_has_its_reason_and_its_guard() {
    let flags = "--param listen_only=true --param power=low --guard locked=false";
    let lines = session(RADIO).pipe("send\ntune\ntx_done", &format!("run p.policy --json {flags}")).json_lines();
    let causes: Vec<Value> = lines[1..4].iter().map(|it| json!([it["refusal_reason"], it["refusal_guard"]])).collect();
    assert_eq!(causes, [json!(["muted", null]), json!(["unlocked", "locked"]), json!([null, null])]);
}

#[test]
fn an_offer_is_taken_once_whether_or_not_a_row_records_it() {
    for (offer, shown, taken) in [("", "(send.kept)", json!(1)), ("send.kept,2 ", "send.kept", Value::Null)] {
        let rows = format!("send,0 start_tx.started,0 send,1 tx_done,2 {offer}start_tx.started,2");
        let ran = timed("run", RADIO, &rows, SETTINGS);
        assert_eq!(events(&ran), format!("send start_tx.started send tx_done {shown} start_tx.started"));
        for ran in [ran, timed("audit", RADIO, &rows, SETTINGS)] {
            assert_eq!((ran.code, &summary(&ran)["offers_taken"]), (0, &taken), "{ran:?}");
        }
    }
    assert_says(&timed("run", RADIO, "send.kept,0", SETTINGS), 1, r#""status":"refused""#);
}

#[test]
fn the_timers_of_an_offer_count_from_the_step_that_made_it_due() {
    let policy = "statechart {
        state busy { defer job  after 2s goto free }
        state free { on job goto working }
        state working { after 3s goto over }
        final over
    }";
    assert_eq!(events(&timed("run", policy, "job,0", "--until 4.9")), "job (busy_timeout) (job.kept)");
    assert_eq!(events(&timed("run", policy, "job,0", "--until 5")), "job (busy_timeout) (job.kept) (working_timeout)");
}

#[test]
fn an_assertion_sees_a_kept_event_when_it_is_offered() {
    let policy = "statechart { state shut { defer job  on open goto ready } state ready { on job act(work) } }
        assert test(job) requires test(open)";
    let ran = session(policy).pipe("job\nopen", "audit p.policy --json");
    assert_eq!((ran.code, &summary(&ran)["untested"]), (0, &json!([])), "{ran:?}");

    let ran = session(&format!("{policy} assert never act(work)")).pipe("job\nopen", "audit p.policy --json");
    let finding = &ran.json_lines()[0];
    assert_eq!(finding["rule"], "assert never act(work)");
    assert_eq!((&finding["line"], &finding["last_events"]), (&json!(2), &json!(["job", "open", "job.kept"])));
}

const BEACON: &str = "statechart {
    state up { every 10s act(beat)  on look  on read call(read) { on ok, failed act(note) } }
}";

#[test]
fn a_repeating_timer_does_not_drift() {
    assert_eq!(events(&timed("run", BEACON, "look,0 look,29.9", "")), "look (up_tick) (up_tick) look");
    assert_eq!(
        events(&timed("run", BEACON, "look,0 up_tick,13 look,19.9 look,20", "")),
        "look up_tick look (up_tick) look"
    );
    assert_eq!(summary(&timed("audit", BEACON, "look,0", "--until 1000"))["timers_fired"], 100);
}

#[test]
fn missed_beats_come_as_one() {
    let late = events(&timed("run", BEACON, "look,0 up_tick,35 look,39 look,40", ""));
    assert_eq!(late, "look up_tick look (up_tick) look");
    let held_up = events(&timed("run", BEACON, "read,0 read.ok,35 look,39 look,40", ""));
    assert_eq!(held_up, "read read.ok (up_tick) look (up_tick) look");
}

#[test]
fn a_log_may_end_in_a_call() {
    for command in ["run", "audit"] {
        let ran = timed(command, BEACON, "read,0", "--until 100");
        let summary = summary(&ran);
        assert_eq!((ran.code, &summary["waiting_calls"]), (0, &json!({ "read": 1 })), "{ran:?}");
        assert_eq!(summary["timers_fired"], Value::Null);
    }
}

const TUNER: &str = "param band: 1..=3
    statechart { state s { on go if band > 1 act(high) else refuse(low) } }";

#[test]
fn the_first_row_of_a_key_outranks_the_flag() {
    let log = r#"{"id": 1, "t": 3, "event": "go", "params": {"band": 1}}
        {"id": 2, "t": 4, "event": "go"}
        {"id": 3, "t": 5, "event": "go", "params": {"band": "3"}}
        {"id": 1, "t": 6, "event": "go", "params": null}"#;
    for order in ["", "--time-column t"] {
        let flags = format!("p.policy --json --format jsonl --key-column id --param band=2 {order}");
        let lines = session(TUNER).pipe(log, &format!("run {flags}")).json_lines();
        let bands: Vec<&Value> = lines.iter().filter_map(|line| line["start"]["params"].get("band")).collect();
        assert_eq!(bands, [1, 2, 3]);
        assert_eq!(lines.last().unwrap()["summary"]["refused"], 2);
        assert_eq!(summary(&session(TUNER).pipe(log, &format!("audit {flags}")))["conforming"], 2);
    }
}

#[test]
fn a_parameter_is_never_guessed() {
    for (row, flags, words) in [
        ("null", "", "line 1: the start needs the parameter 'band'"),
        ("null", "--param band", "such as listen_only=true"),
        ("null", "--param bnd=1", "did you mean 'band'?"),
        ("null", "--param band=4", "give one of 1..=3"),
        ("null", "--param band=1 --param band=2", "has two values"),
        (r#"{"bnd": 1}"#, "--param band=1", "line 1: the policy has no parameter 'bnd'"),
        (r#"{"band": true}"#, "", "'true' is no value of the parameter 'band'"),
        ("[1]", "", "which is no object"),
    ] {
        for command in ["run", "audit"] {
            let log = format!(r#"{{"event": "go", "params": {row}}}"#);
            assert_says(&session(TUNER).pipe(log, &format!("{command} p.policy --format jsonl {flags}")), 2, words);
        }
    }
    let other = Session::new().pipe(r#"{"event": "push", "params": [1]}"#, "run door.policy --format jsonl");
    assert_eq!(other.code, 0, "without parameters the field is the log's own");
}

#[test]
fn a_guard_picks_the_start_and_its_timers() {
    let policy = "statechart {
        state boot { always if guard(warm) goto ready else goto heating }
        state heating { after 5s goto ready }
        state ready { on brew }
    }";
    assert_eq!(events(&timed("run", policy, "brew,0 brew,5", "--guard warm=false")), "brew (heating_timeout) brew");
    for command in ["run", "audit"] {
        assert_eq!(timed(command, policy, "brew,0", "--guard warm=true").code, 0);
        assert_eq!(timed(command, policy, "brew,0", "--guard warm=false").code, 1);
        assert_says(&timed(command, policy, "brew,0", ""), 2, "the start asks the guard 'warm'");
    }
}

#[test]
fn check_lists_what_a_driver_supplies() {
    let chart = &session(RADIO).run("check p.policy --json").json_lines()[0]["chart"];
    assert_eq!(chart["calls"], json!({ "start_tx": ["busy", "started"] }));
    assert_eq!(chart["params"], json!({ "listen_only": "bool", "power": "[high, low]" }));
    assert_eq!((&chart["deferred"], &chart["reasons"]), (&json!(["send"]), &json!(["muted", "unlocked"])));
    assert_eq!((&chart["start"], chart["starts"].as_array().unwrap().len()), (&Value::Null, 4));

    let failed = &session(&format!("{RADIO} assert never act(trim)")).run("check p.policy --json").json_lines()[0];
    assert_eq!(failed["diagnostics"][0]["start"]["params"]["power"], "low");
}

#[test]
fn tables_and_diagrams() {
    let mut session = session(RADIO);
    for command in ["show p.policy", "graph p.policy", "graph p.policy --format dot"] {
        assert_eq!(session.run(command).code, 0);
    }
    // The second `job` is refused, and only the `defer` of the active state keeps the first.
    let kept = "statechart {
        state shut { on open call(unlock) { on ok goto warming  on stuck } on job }
        state warming { defer job  on warm goto ready }
        state ready { on job act(work)  on leave goto cooling }
        state cooling { defer job  on cold goto shut }
    } assert always handles job";
    session.write("kept.policy", kept);
    for command in ["show kept.policy", "graph kept.policy --format dot"] {
        assert_eq!(session.run(command).code, 1);
    }
    insta::assert_snapshot!(session.transcript);
}

#[test]
fn a_lock_file_stands_for_its_policy() {
    let mut session = session(RADIO);
    let lock = session.run("lock p.policy").stdout;
    session.write("p.lock", &lock);
    assert_eq!(session.run("lock p.lock").stdout, lock);
    assert_says(&session.run("diff p.lock p.policy"), 0, "the fingerprint is the same");
    let log = "event,t\nsend,0\nstart_tx.started,0\nsend,1\nstart_tx.started,5\ntune,71";
    let [by_policy, by_lock] = ["p.policy", "p.lock"].map(|file| {
        let ran = session.pipe(log, &format!("run {file} --json {CLOCK} {SETTINGS} --guard locked=false"));
        ran.json_lines().into_iter().filter(|line| line.get("summary").is_none()).collect::<Vec<_>>()
    });
    assert_eq!(by_policy.len(), 11);
    assert_eq!(by_policy, by_lock);
}

#[test]
fn diff_sees_a_change_of_each_form() {
    let mut session = session(RADIO);
    let lock = session.run("lock p.policy").stdout;
    session.write("p.lock", lock);
    for (old, new, code, words) in [
        ("TRIES = 1", "TRIES = 0x1 * 1", 0, "the fingerprint is the same"),
        ("TRIES = 1", "TRIES = 2", 1, "the old policy proposes 'give_up', 'boost'; the new one proposes 'start_tx'"),
        ("30s", "20s", 1, "duration idle_tick: was `30s`, and is `20s`"),
        ("every 30s", "after 30s as idle_tick", 1, "idle_tick, idle_tick\n"),
        ("defer send", "defer send up to 2", 1, "start_tx.started, send, send\n"),
        ("on started", "on started, late", 1, "start_tx.late\n"),
        ("act(trim)", "act(boost)", 1, "at the start the old policy proposes 'trim'"),
        ("high, low", "high, low, off", 1, "at the start the old policy has no such value of a parameter"),
        ("muted", "quiet", 0, "migrate(\"p.lock\")"),
    ] {
        session.write("new.policy", RADIO.replace(old, new));
        assert_says(&session.run("diff p.lock new.policy"), code, words);
    }
}

#[test]
fn a_new_parameter_gets_a_value_in_the_migration() {
    let mut session = session("statechart { state s { on go act(high) } }");
    let lock = session.run("lock p.policy").stdout;
    session.write("p.lock", lock);
    session.write("new.policy", TUNER);
    assert_says(&session.run("diff p.lock new.policy"), 1, "assumed for saved states: band = 1");
    let record = &session.run("diff p.lock new.policy --json").json_lines()[0];
    assert_eq!(record["assumed_params"], json!({ "band": 1 }));
    assert_eq!(record["differences"][0]["start"]["params"], json!({ "band": 1 }));
    assert_says(&session.run("diff p.lock new.policy --param band=2"), 0, r#"migrate("p.lock", param band = 2)"#);
    assert_says(&session.run("diff p.lock new.policy --param bnd=2"), 2, "did you mean 'band'?");
    assert_says(&session.run("diff p.lock new.policy --param band=9"), 2, "'band'");
}

#[test]
fn a_rule_of_a_system_may_repeat_a_timer() {
    let system = "system { rule r { statechart { state up { every 10s act(beat)  on look } } } }";
    assert_eq!(events(&timed("run", system, "look,0 up_tick,25 look,40", "")), "look up_tick (up_tick) (up_tick) look");
}
