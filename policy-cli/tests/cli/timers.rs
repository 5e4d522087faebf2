//! Timers by the clock of a log, in `run` and `audit`.

use std::fmt::Write;

use serde_json::json;

use crate::session::{Ran, Session};
use crate::trust::{assert_says, summary};

const FRESH: &str = "statechart {
    state none { on approve goto valid }
    state valid { on pay goto none  on approve goto valid  on look  after 1.5s goto none }
}";
const CLOCK: &str = "--time-column t --time-format %s%.f";

/// `rows` are such as `approve,0 pay,2`.
fn replay(command: &str, policy: &str, rows: &str, flags: &str) -> Ran {
    let mut session = Session::new();
    session.write("p.policy", policy);
    session.pipe(format!("event,t\n{}", rows.replace(' ', "\n")), &format!("{command} p.policy --format csv {flags}"))
}

fn events(policy: &str, rows: &str, flags: &str) -> String {
    let lines = replay("run", policy, rows, &format!("--json {CLOCK} {flags}")).json_lines();
    lines.iter().filter_map(|line| line["event"].as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_key_has_its_own_deadline() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut log, mut deadlines, mut refused) = ("id,event,t\n".to_owned(), [0; 5], Vec::new());
    let mut now = 1_930_122_000_000_u64;
    for line in 2..2000 {
        now += 250 * random.u64(..3);
        let (key, event) = (random.usize(..5), random.choice(["approve", "pay", "look"]).unwrap());
        writeln!(log, "{key},{event},{now}").unwrap();
        match event {
            "approve" => deadlines[key] = now + 1500,
            _ if now >= deadlines[key] => refused.push((line, key)),
            "pay" => deadlines[key] = 0,
            _ => {}
        }
    }
    for policy in [FRESH.to_owned(), format!("system {{ rule other {{ test(look)* }} rule fresh {{ {FRESH} }} }}")] {
        let mut session = Session::new();
        session.write("p.policy", policy);
        let mut lines = |command: &str, status: &str| -> Vec<u64> {
            let ran =
                session.pipe(&log, &format!("{command} p.policy --format csv --key-column id --time-column t --json"));
            ran.json_lines().iter().filter(|it| it["status"] == status).map(|it| it["line"].as_u64().unwrap()).collect()
        };
        assert_eq!(lines("run", "refused"), refused.iter().map(|it| it.0).collect::<Vec<_>>());
        let mut firsts: Vec<u64> = (0..5).map(|key| refused.iter().find(|it| it.1 == key).unwrap().0).collect();
        firsts.sort_unstable();
        assert_eq!(lines("audit", "violated"), firsts);
    }
}

#[test]
fn timers_fire_by_deadline_then_by_text_and_count_from_their_deadline() {
    let policy = "system {
        rule z { statechart { state a { on go  after 4s as late  after 2s as tie_z } } }
        rule a { statechart { state b { after 2s as tie_a goto c } state c { after 1s as chained } } }
    }";
    assert_eq!(events(policy, "go,10 go,11.999 go,14", ""), "go go tie_z tie_a chained late go");
    assert_eq!(events(policy, "go,10", ""), "go");
    assert_eq!(events(policy, "go,10", "--until 13"), "go tie_z tie_a chained");
    let summary = summary(&replay("run", policy, "go,10 go,20", &format!("--json {CLOCK}")));
    assert_eq!([&summary["events"], &summary["handled"], &summary["timers_fired"]], [2, 2, 4]);
    assert_says(
        &replay("run", policy, "go,10", &format!("{CLOCK} --until 9")),
        2,
        "line 2: the row is later than `--until`",
    );
}

#[test]
fn the_end_of_the_log_settles_an_obligation() {
    let policy = "statechart { state idle { on ask goto wait } state wait { after 1d act(give_up) goto idle } }
        assert test(ask) leads to act(give_up)";
    let code = |until| replay("audit", policy, "ask,2031-03-01", &format!("--time-column t --until {until}")).code;
    assert_eq!(["2031-03-01T23:59", "2031-03-02", "2031-03-02T00:00Z"].map(code), [1, 0, 2]);
}

#[test]
fn a_row_that_records_a_timer_takes_the_place_of_its_firing() {
    for command in ["run", "audit"] {
        let code = |rows, flags: &str| replay(command, FRESH, rows, flags).code;
        let recorded = "approve,0 valid_timeout,1.6 approve,2 pay,3";
        assert_eq!([CLOCK, "--recorded-timers"].map(|flags| code(recorded, flags)), [0, 0], "{command}");
        let starved = "approve,0 valid_timeout,1.6 approve,2 pay,60";
        assert_eq!(
            [CLOCK, &format!("{CLOCK} --recorded-timers")].map(|flags| code(starved, flags)),
            [1, 0],
            "{command}"
        );
    }
}

#[test]
fn one_row_for_a_timer_does_not_vouch_for_a_log_with_times() {
    let log = "case,event,time\nA,approve,2031-01-01T10:00:00Z\nA,valid_timeout,2031-01-01T10:15:00Z
        B,approve,2031-01-01T10:00:00Z\nB,pay,2031-03-01T10:00:00Z";
    let mut session = crate::trust::session();
    session.write("named.policy", FRESH.replace("1.5s", "limit"));
    session.write("timed.csv", log);
    session.write("bare.csv", "case,event\nA,approve\nA,valid_timeout\nB,approve\nB,pay");
    for command in ["run", "audit"] {
        let mut ran = |arguments: &str| session.run(&format!("{command} {arguments} --key-column case --json"));
        for arguments in [
            "expired.policy timed.csv",
            "expired.policy timed.csv --file-order",
            "named.policy timed.csv --time-column time",
        ] {
            let doubted = ran(arguments);
            assert_eq!((doubted.code, &summary(&doubted)["doubts"][0]["code"]), (1, &json!("timers")), "{arguments}");
            assert_eq!(ran(&format!("{arguments} --recorded-timers")).code, 0, "{arguments}");
        }
        assert_eq!(ran("expired.policy bare.csv").code, 0);
    }
}

#[test]
fn timers_that_nothing_could_fire_are_no_success() {
    let named = FRESH.replace("1.5s", "limit");
    for command in ["run", "audit"] {
        for (policy, flags, cause) in
            [(FRESH, "", "no clock"), (FRESH, "--time-column t", "no known unit"), (&named, CLOCK, "named duration")]
        {
            assert_says(&replay(command, policy, "approve,0 pay,1", flags), 1, cause);
            assert_eq!(replay(command, policy, "approve,0 pay,1", &format!("{flags} --recorded-timers")).code, 0);
            assert_eq!(replay(command, policy, "approve,0", flags).code, 0);
        }
        let mut session = Session::new();
        session.write("p.policy", FRESH);
        let flags = format!("--format csv --state-column was --json {CLOCK}");
        let ran = session.pipe("event,t,was\npay,0,valid", &format!("{command} p.policy {flags}"));
        assert_eq!((ran.code, &summary(&ran)["doubts"][0]["code"]), (1, &json!("timers")));
        assert_eq!(session.pipe("approve\npay", &format!("{command} p.policy")).code, i32::from(command == "audit"));
    }
}

#[test]
fn a_timer_that_cannot_be_followed_stops_the_replay() {
    let asking = "statechart { state a { on go  after 1s if guard(ok) goto b } state b }";
    assert_says(&replay("audit", asking, "go,0 go,5", CLOCK), 2, "'a_timeout' has no row, and asks the guard 'ok'");
    assert_says(&replay("audit", asking, "go,0 go,5", &format!("{CLOCK} --guard ok=true")), 1, "go, a_timeout, go");
    let spinning = "allow(zero_timer_loop) statechart { state a { on go  after 0s goto a } }";
    assert_says(&replay("run -q", spinning, "go,0", CLOCK), 2, "more than 1,000,000 times");
}

/// Runs the policy, its lock file, and that file as an older release wrote it.
fn replay_with_locks(policy: &str, rows: &str) -> [Ran; 3] {
    let mut session = Session::new();
    session.write("p.policy", policy);
    let lock = session.run("lock p.policy").stdout;
    session.write("old.lock", &lock[..lock.find("unhashed:").unwrap()]);
    session.write("p.lock", lock);
    let log = format!("event,t\n{}", rows.replace(' ', "\n"));
    ["p.policy", "p.lock", "old.lock"]
        .map(|file| session.pipe(&log, &format!("run {file} --format csv --json {CLOCK}")))
}

#[test]
fn a_lock_file_fires_timers_as_its_policy_does() {
    // In each, the order of the text is not that of the names, which a lock file sorts by.
    let tied =
        r#"statechart { state s { on go  after 2s as z  after 2s as "m, n"  after 2s as a  after 1500ms as q } }"#;
    let shared = r#"statechart { state "y, in x" { on go  after 1min as t goto x }  state x { on go  after 1s as t goto end }
        state end { on go } }"#;
    let rules = "system { rule z { statechart { state s { on go  after 1s as late } } }  rule m { test(go)* }
        rule a { statechart { state s { on go  after 1s as early } } } }";
    for (policy, rows, expected) in [
        (FRESH, "approve,0 look,1.4 pay,1.5", "approve|look|valid_timeout|pay"),
        (tied, "go,0 go,3", "go|q|z|m, n|a|go"),
        (shared, "go,0 go,59 go,60.5 go,61", "go|go|t|go|t|go"),
        (rules, "go,0 go,1", "go|late|early|go"),
    ] {
        let [written, locked, old] = replay_with_locks(policy, rows);
        for ran in [&written, &locked] {
            let lines = ran.json_lines();
            let events: Vec<&str> = lines.iter().filter_map(|line| line["event"].as_str()).collect();
            assert_eq!((events.join("|").as_str(), ran.code), (expected, written.code), "{ran:?}");
        }
        assert_eq!((old.code, &summary(&old)["doubts"][0]["code"]), (1, &json!("timers")));
    }
}

#[test]
fn a_lock_file_that_leaves_the_order_of_timers_open_fires_none() {
    let policy = "statechart { state p { on go goto q  after 1s as a  after 1s as b }
        state q { on go goto p  after 1s as b  after 1s as a } }";
    let [written, locked, _] = replay_with_locks(policy, "go,0 go,2");
    assert_eq!(written.code, 0, "{written:?}");
    assert_says(&locked, 1, "leaves the order of timers open");
}

#[test]
fn run_replays_a_timed_counterexample() {
    let mut session = Session::new();
    session.write(
        "p.policy",
        "param fast: bool
        latency 5ms
        statechart {
            state running { on halt if fast and guard(loaded) goto slowing }
            state slowing { after 60ms goto holding }
            state holding { after 30ms act(clamp) goto running }
        }
        assert test(halt) leads to act(clamp) within 99ms",
    );
    let record = session.run("check p.policy --json").json_lines().remove(0);
    assert_eq!(record["timeline"], json!({ "times": [0.0, 0.065], "end": 0.1, "lengths": [] }));
    let log = session.run("check p.policy --counterexample");
    let flags = log.stderr.rsplit_once("replays this log with ").unwrap().1.trim();
    let replayed = session.pipe(&log.stdout, &format!("run p.policy - --json {flags}"));
    assert_eq!((log.code, replayed.code), (1, 1));
    let lines = replayed.json_lines();
    let handled = lines.iter().filter(|line| line["status"] == "handled");
    assert!(handled.map(|line| &line["after"]).eq(["slowing[fast = true]", "holding[fast = true]"]), "{lines:?}");
}
