//! What `run` decides and reports.

use std::collections::BTreeMap;

use insta::assert_snapshot;

use crate::session::Session;

#[test]
fn decisions_and_summary() {
    let mut session = Session::new();
    let log = "submit\n\napprove\napprove\nsubmt\nzzz\n";
    for flags in ["", "--quiet", "--json", "--json --quiet"] {
        session.pipe(log, format!("run access.policy {flags}").trim_end());
    }
    session.pipe("push\npull", "run door.policy -");
    assert_snapshot!(session.transcript);
}

#[test]
fn refusals_name_their_rules_and_ignored_events_are_no_transitions() {
    let mut session = Session::new();
    session.write(
        "agent.policy",
        "ignore search
         rule mail { never test(send) after test(read) }
         rule once { never test(send) after test(send) }",
    );
    session.pipe("send\nsend\nread\nsearch\nsend\n", "run agent.policy");
    session.pipe("read\nsend\n", "run agent.policy --json --quiet");
    assert_snapshot!(session.transcript);
}

#[test]
fn a_key_starts_in_the_state_of_its_first_row() {
    let mut session = Session::new();
    let run = "run door.policy --key-column id --state-column was --format";
    session.pipe("id,event,was\n1,pull,open\n2,push,\n1,pull,open\n2,pull,unread\n", &format!("{run} csv"));
    session.pipe(
        "{\"id\":1,\"event\":\"pull\",\"was\":\"open\"}\n{\"id\":\"1\",\"event\":\"push\"}",
        &format!("{run} jsonl"),
    );
    session.pipe("id,event,was\n1,push,shut\n2,pull,opne\n", &format!("{run} csv"));
    session.pipe("{\"id\":1,\"event\":\"push\",\"state\":\"open\"}", &format!("{run} jsonl"));
    session.pipe("event,was\npull,open\n", "run door.policy --state-column was --format csv");
    assert_snapshot!(session.transcript);
}

#[test]
fn many_interleaved_keys_each_have_their_own_machine() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut log, mut is_open, mut refused) = (vec!["id,event".to_owned()], BTreeMap::new(), Vec::new());
    for line in 2..80_000 {
        let (key, is_push) = (random.usize(..20_000), random.bool());
        log.push(format!("{}{key},{}", "k".repeat(key % 50), if is_push { "push" } else { "pull" }));
        if is_open.insert(key, is_push).unwrap_or(false) == is_push {
            refused.push(line);
        }
    }
    let mut session = Session::new();
    session.write("log.csv", log.join("\n"));
    let lines = session.run("run door.policy log.csv --key-column id --json").json_lines();
    let refusals = lines.iter().filter(|line| line["status"] == "refused");
    assert_eq!(refusals.map(|line| line["line"].as_u64().unwrap()).collect::<Vec<_>>(), refused);

    let summary = &lines[lines.len() - 1]["summary"];
    assert_eq!((&summary["keys"], &summary["refused"]), (&is_open.len().into(), &refused.len().into()));
    assert_eq!(summary["first_refusals"].as_array().unwrap().len(), 10);
    assert_eq!(&session.run("run door.policy log.csv --key-column id --json -q").json_lines()[0]["summary"], summary);
}

#[test]
fn the_earliest_mistake_in_a_file_is_the_one_reported() {
    let mut session = Session::new();
    session.write("log.csv", "id,event,was\n1,push,\n2,push,ajar\nragged\n");
    let ran = session.run("run door.policy log.csv --key-column id --state-column was");
    assert_eq!((ran.code, ran.stdout.lines().count()), (2, 1));
    assert!(ran.stderr.starts_with("error: log.csv: line 3: the policy has no state 'ajar'"), "{ran:?}");
}
