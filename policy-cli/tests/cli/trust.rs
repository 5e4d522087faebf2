//! An audit succeeds only on what it checked, and a log that could be read two ways stops it.

use std::fs;

use serde_json::{Value, json};

use crate::session::{Ran, Session, repository};

/// Its folder has the files of `cases/logs`.
pub fn session() -> Session {
    let session = Session::new();
    for entry in fs::read_dir(repository().join("policy-cli/tests/cli/cases/logs")).unwrap().map(Result::unwrap) {
        session.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    session
}

pub fn summary(ran: &Ran) -> Value {
    ran.json_lines().pop().unwrap_or_else(|| panic!("{ran:?}"))["summary"].take()
}

#[track_caller]
pub fn assert_says(ran: &Ran, code: i32, words: &str) {
    assert!(ran.code == code && (ran.stdout.contains(words) || ran.stderr.contains(words)), "{words}: {ran:#?}");
}

fn audit(policy: &str, log: &str, flags: &str) -> Ran {
    let mut session = Session::new();
    session.write("p.policy", policy);
    session.pipe(log, &format!("audit p.policy {flags}"))
}

#[test]
fn logs_that_must_not_pass_and_logs_that_must() {
    let mut session = session();
    session.write("a.policy", "(test(a) | test(ok) | test(pay))*");
    session.write("go.policy", "system { rule r { test(go) only if guard(ok) } }");
    for (arguments, code, words) in [
        ("tested.policy letter-case.csv --key-column service", 1, "letter case counts, so 'Deploy' is not 'deploy'"),
        ("tested.policy letter-case.csv --key-column service --allow-unknown", 1, "letter case"),
        ("paid.policy all-unknown.csv --key-column case --allow-unknown", 1, "nothing was checked"),
        ("slip.policy slip.log", 1, "[misspelled_event]"),
        ("assertion.policy assertion.log", 1, "until test(thaw): violated in 1 case"),
        ("unreceived.policy unreceived.log", 1, "1 drop_db"),
        ("unreceived.policy unreceived.log --allow-unknown", 0, "1 drop_db"),
        ("guard-slip.policy guard-slip.jsonl --guard small=true --skip-bad-rows", 2, "did you mean 'small'?"),
        ("tested.policy stray-quotes.csv --key-column service", 2, "in line 2 and one in line 4"),
        ("tested.policy stray-quotes.csv --key-column service --trust-quotes", 0, "1 event of 1 case"),
        ("tested.policy newest-first.csv --key-column service", 2, "pass `--time-column 'time'`"),
        ("tested.policy newest-first.csv --key-column service --file-order", 0, "kept"),
        ("tested.policy newest-first.csv --key-column service --time-column time", 1, "violated"),
        ("paid.policy joined-keys.csv --key-column user --key-column doc", 1, "2 cases: 1 conforming"),
        ("expired.policy expired.csv --key-column case --time-column time", 1, "approve, valid_timeout, pay"),
        ("expired.policy expired.csv --key-column case", 1, "pass `--time-column`"),
        ("expired.policy expired.csv --key-column case", 1, "rule fresh: not judged"),
        ("expired.policy expired.csv --key-column case", 1, "1 conforming as far as judged"),
        ("cooled.policy cooled.csv --time-column time", 0, "kept"),
        ("empty-trace.policy empty-trace.xes", 1, "1 event of 2 cases: 1 conforming"),
        ("empty-trace.policy empty-trace.xes --key-column case:concept:name", 1, "line 4: 'k2': no events"),
        ("lifecycle.policy lifecycle.xes", 0, "1 event of 1 case"),
        ("a.policy bigquery.csv --time-column t", 0, "kept"),
        ("a.policy sqlserver.csv --time-column t", 0, "kept"),
        ("paid.policy latin1.xes --key-column org:resource --event-column concept:name", 1, "1 a"),
        ("go.policy pg-bool.csv", 1, "pg-bool.csv: line 3: go, go"),
        ("a.policy ddmmyyyy.csv --time-column t", 2, "pass `--time-format`"),
        ("a.policy ddmmyyyy.csv --time-column t --time-format %d%m%Y", 0, "kept"),
        ("paid.policy space-quote.csv --key-column case", 2, "cell 3 has a space before its quote"),
    ] {
        assert_says(&session.run(&format!("audit {arguments}")), code, words);
    }
    assert_says(&session.run("run a.policy latin1.xes --key-column org:resource"), 0, "'Jörg'");
}

#[test]
fn allow_unknown_forgives_other_events_and_nothing_else() {
    for lines in ["", "events pay, ship"] {
        let policy = format!("{lines} rule paid {{ test(ship) requires test(pay) }}");
        let codes = |log| ["", "--allow-unknown"].map(|flags| audit(&policy, log, flags).code);
        assert_eq!(
            ["pay", "pay\nwho", "pay\nSHIP", "who", "who\nship"].map(codes),
            [[0, 0], [1, 0], [1, 1], [1, 1], [1, 1]]
        );
        let conforming = |flags| summary(&audit(&policy, "pay\nwho", flags))["conforming"].take();
        assert_eq!(["--json", "--json --allow-unknown"].map(conforming), [0, 1]);
    }
    let many: Vec<String> = (0..10_005).map(|n| format!("e{n}")).collect();
    let ran = audit("test(pay)*", &(many.join("\n") + "\npay\nPay"), "--allow-unknown");
    assert_says(&ran, 1, "'Pay' is not 'pay'");
    assert_says(&ran, 1, "1 e39 and 9960 more");
}

#[test]
fn a_log_in_another_format_is_named() {
    for (log, format) in [("id,event\n1,push", "csv"), ("event\npush", "csv"), (r#"{"event":"push"}"#, "json")] {
        for command in ["run", "audit"] {
            assert_says(
                &Session::new().pipe(log, &format!("{command} door.policy")),
                1,
                &format!("`--format {format}`"),
            );
        }
    }
}

#[test]
fn names_are_checked_as_by_check() {
    let slip = "rule a { test(deploy) requires test(tested) } rule b { never test(deplyo) }";
    assert_eq!(audit(slip, "tested", "--allow misspelled_event").code, 0);
    assert_says(&audit("test(pay)* assert never test(pya)", "pay", ""), 1, "did you mean 'pay'?");
    assert_says(&audit(r#"rule a { never test("drop_*") } rule b { test(drop_db)* }"#, "drop_db", ""), 1, "pattern");
}

#[test]
fn assertions_see_the_actions_that_the_rules_propose() {
    let policy = "statechart { entry act(boot) state s { on a act(x)  on b act(y)  on c if false } }
        assert act(y) requires act(x)  assert test(a) leads to act(y)  assert never test(a) before act(boot)
        assert always in(s)";
    let verdicts = |log| {
        let summary = summary(&audit(policy, log, "--json"));
        assert_eq!(summary["unjudged_assertions"], json!(["always in(s)"]));
        let rules = &summary["rules"];
        assert_eq!(rules["assert never test(a) before act(boot)"]["violated"], 0);
        json!([rules["assert act(y) requires act(x)"]["violated"], rules["assert test(a) leads to act(y)"]["open"]])
    };
    // After `c` nobody knows what the statechart proposes.
    assert_eq!(["a\nb", "b", "a", "c\nb"].map(verdicts), [json!([0, 0]), json!([1, 0]), json!([0, 1]), json!([0, 0])]);
}

#[test]
fn no_two_lists_of_cells_are_one_key() {
    let cells = ["a", "+", "\\", "a+", "+a", "\\+", "+\\", "a\\", "\\\\"];
    let rows: Vec<String> = cells.iter().flat_map(|x| cells.map(|y| format!("{x},{y},a"))).collect();
    let ran =
        audit("test(a)", &format!("x,y,event\n{}", rows.join("\n")), "--format csv --key-column x --key-column y");
    assert_says(&ran, 0, "81 events of 81 cases");
}

#[test]
fn keys_that_differ_only_in_letter_case_may_be_one() {
    for (keys, code) in [(["ada", "Ada"], 1), (["É", "é"], 1), (["Ada", "Adam"], 0)] {
        for command in ["run", "audit"] {
            let log = format!("id,event\n{},push\n{},push", keys[0], keys[1]);
            let ran =
                |flag| Session::new().pipe(&log, &format!("{command} door.policy --format csv --key-column id {flag}"));
            assert_says(&ran(""), code, if code == 1 { "differ only in letter case" } else { "2 events" });
            assert_eq!(ran("--exact-keys").code, 0);
        }
    }
}

#[test]
fn times_may_run_backwards_only_between_keys() {
    for (name, times) in [
        ("Time", ["2031-03-01T09:00:00Z", "2031-03-01T09:00:01Z", "2031-03-01T09:00:02Z"]),
        ("logged", ["2031-03-01T11:00:00+02:00", "2031-03-01T10:30:00+01:00", "2031-03-01T10:00:00+00:00"]),
        ("created_at", ["1930122000", "1930122000500", "1930122001"]),
        ("t", ["9", "10", "11"]),
        ("date", ["30/01/2031 09:00", "13/02/2031 09:00", "13/02/2031 10:00"]),
        ("date", ["12/31/2030 11:00 PM", "1/13/2031 11:00 AM", "1/13/2031 1:00 PM"]),
    ] {
        for (rows, code) in [
            ([("A", 0), ("A", 1), ("A", 2)], 0),
            ([("A", 2), ("B", 0), ("B", 1)], 0),
            ([("A", 1), ("B", 2), ("A", 1)], 0),
            ([("A", 1), ("B", 2), ("A", 0)], 2),
            ([("A", 2), ("B", 0), ("A", 1)], 2),
        ] {
            let [csv, json, xes] = [
                "KEY,a,TIME\n".to_owned(),
                format!("{{\"id\":\"KEY\",\"event\":\"a\",\"{name}\":\"TIME\"}}\n"),
                format!(r#"<event><id key="id" value="KEY"/><id key="event" value="a"/><id key="{name}" value="TIME"/></event>"#),
            ]
            .map(|row| rows.map(|(key, at)| row.replace("KEY", key).replace("TIME", times[at])).concat());
            for (format, log) in
                [("csv", format!("id,event,{name}\n{csv}")), ("json", json), ("xes", format!("<log>{xes}</log>"))]
            {
                let mut session = Session::new();
                session.write("p.policy", "test(a)*");
                session.write("log", &log);
                // A file is read again where a pipe is not.
                for path in ["log", "-"] {
                    let flags = format!("--format {format} --key-column id --event-column event");
                    let ran = session.pipe(&log, &format!("audit p.policy {path} {flags}"));
                    assert_says(&ran, code, if code == 0 { "kept" } else { "runs backwards within the key 'A'" });
                }
            }
        }
    }
}

#[test]
fn rotated_files_in_the_wrong_order_are_noticed() {
    let mut session = Session::new();
    session.write("a.csv", "event,time\npush,2031-03-02\n");
    session.write("a.csv.1", "event,time\npull,2031-03-01\n");
    assert_says(&session.run("run door.policy a.csv a.csv.1"), 2, "a.csv.1: line 2: the time in 'time' runs backwards");
    session.write("b.csv", "event,response_time\npush,90\npull,7\n");
    assert_eq!(session.run("run door.policy b.csv").code, 0);
}

#[test]
fn a_tie_in_a_log_that_is_newest_first_is_not_guessed() {
    let (log, flags) = ("event,t\nc,2\nb,1\na,1\n", "--format csv --time-column t");
    assert_says(&audit("test(b) ; test(a) ; test(c)", log, flags), 2, "line 4: the log is newest first, and line 3");
    assert_eq!(audit("test(b) ; test(a) ; test(c)", log, &format!("{flags} --file-order")).code, 0);
}

#[test]
fn digits_that_may_all_be_dates_ask_for_a_format() {
    let code = |times: &str| {
        let rows: Vec<String> = times.split(' ').map(|time| format!("a,{time}")).collect();
        audit("test(a)*", &format!("event,t\n{}", rows.join("\n")), "--format csv --time-column t").code
    };
    assert_eq!(["01022031", "1022031 15012031", "12312030", "311230", "311220300930"].map(code), [2; 5]);
    assert_eq!(["15012031 15012131", "20310301", "17"].map(code), [0; 3]);
}

#[test]
fn a_column_of_times_that_cannot_be_read_asks_which_order_counts() {
    let ran = |name: &str, [first, second]: [&str; 2], flags: &str| {
        let log = format!("{name},event\n{first},tests_pass\n{second},deploy");
        audit("rule tested { test(deploy) requires test(tests_pass) }", &log, &format!("--format csv {flags}"))
    };
    let dated =
        ["2026-03-02 09:04:00 CET", "02-MAR-26 09.04.00.000000 AM", "02/Mar/2026:09:04:00 +0000", "Mar 2 09:04:00"];
    let cases = ["time", "created_at", "log_time"].into_iter().flat_map(|name| dated.map(|time| (name, time)));
    for (name, time) in cases.chain([("time", "09:04:00"), ("t", "09:04"), ("@timestamp", "09.04.00")]) {
        let times = [time, &time.replace("04", "00")];
        assert_says(&ran(name, times, ""), 2, &format!("pass `--time-column '{name}'` with `--time-format`"));
        assert_eq!(ran(name, times, "--file-order").code, 0, "{name}: {time}");
    }
    assert_says(&ran("time", ["", "09:00:00"], ""), 2, "line 3: the time '09:00:00' in 'time' cannot be read");
    assert_says(&ran("date,time", ["2026-03-02,09:04", "2026-03-02,09:00"], ""), 2, "in 'time' cannot be read");
    let times = ["02/Mar/2026:09:04:00", "02/Mar/2026:09:00:00"];
    assert_says(&ran("time", times, "--time-column time --time-format %d/%b/%Y:%T"), 1, "violated");
    for (name, cell) in [
        ("response_time", "00:00:01.5"),
        ("response_time", "12ms"),
        ("time", "1.5 s"),
        ("time", "1m30s"),
        ("time", "n/a"),
        ("t", "v2"),
        ("t", r#""[{""id"":1}]""#),
        ("timezone", "+01:00"),
        ("updated_by", "mark2"),
        ("timestamp,time", "2026-03-02T09:00:00Z,09:00"),
    ] {
        assert_eq!(ran(name, [cell; 2], "").code, 0, "{name}: {cell}");
    }
}

#[test]
fn an_ignored_event_is_not_one_that_was_checked() {
    for policy in ["ignore hb  rule r { never test(deploy) after test(freeze) }", "ignore hb  test(deploy)*"] {
        for log in ["hb\nDeploy_prod", "hb"] {
            assert_says(&audit(policy, log, "--allow-unknown"), 1, "nothing was checked");
        }
        assert_eq!(audit(policy, "hb\ndeploy\nother", "--allow-unknown").code, 0);
    }
}

#[test]
fn a_misplaced_answer_does_not_leave_its_guard_to_the_flag() {
    let ran = |format: &str, log: &str| {
        let policy = "system { rule a { test(pay) only if guard(small) } }";
        audit(policy, log, &format!("--format {format} --guard small=true --skip-bad-rows"))
    };
    let xes = r#"<log><trace><event><string key="concept:name" value="pay"/>
        <boolean key="samll" value="false"/></event></trace></log>"#;
    for (format, log) in [
        ("csv", "event,smal\npay,\npay,false"),
        ("csv", "event,guards.small\npay,0"),
        ("json", r#"{"event":"pay","small":false}"#),
        ("json", r#"{"event":"pay","guards":{},"Smal":"no"}"#),
        ("json", r#"{"event":"pay","guard":{"small":false}}"#),
        ("xes", xes),
    ] {
        assert_says(&ran(format, log), 2, "seems to answer the guard 'small'");
    }
    for (format, log) in [
        ("csv", "event,mall,urgent\npay,Westgate,false"),
        ("csv", "event,small,smell\npay,,false"),
        ("json", r#"{"event":"pay","small":false,"guards":{"small":true}}"#),
        ("json", r#"{"event":"pay","urgent":false}"#),
    ] {
        assert_says(&ran(format, log), 0, "kept");
    }
}

#[test]
fn an_activity_counts_once() {
    let events = |transitions: &str, flags: &str| {
        let event = |word: &str| {
            let (name, transition) = word.split_once(':').unwrap();
            format!(
                r#"<event><string key="concept:name" value="{name}"/><string key="lifecycle:transition" value="{transition}"/></event>"#
            )
        };
        let log = format!("<log><trace>{}</trace></log>", transitions.split(' ').map(event).collect::<String>());
        let lines = Session::new().pipe(log, &format!("run door.policy --format xes --json {flags}")).json_lines();
        lines.iter().filter_map(|line| line["event"].as_str()).collect::<Vec<_>>().join(" ")
    };
    for (transitions, counted) in [
        ("a:start b:start b:complete a:complete", "b a"),
        ("a:SCHEDULE a:START a:suspend a:resume a:COMPLETE a:complete", "a a"),
        ("a:start a:start b:complete a:complete", "a b a"),
        ("a:start a:ate_abort b:Queued", "b"),
    ] {
        assert_eq!(events(transitions, ""), counted, "{transitions}");
    }
    let flags = "--event-column concept:name --event-column lifecycle:transition";
    assert_eq!(events("a:start a:complete", flags), "a+start a+complete");
}
