//! `diff` and `lock`.

use insta::assert_snapshot;

use crate::session::{Session, repository};

#[test]
fn each_kind_of_difference() {
    let mut session = Session::new();
    session.write("old.policy", "test(a) ; act(x) | test(b)");
    for new in [
        "test(b) | test(a) ; act(x)",
        "chart { start one  from one on a act(x) goto two  from one on b goto two }",
        "test(a) ; act(x) | test(b) ; test(c)",
        "test(a) ; act(x)",
        "test(a) ; act(x) | test(c)",
        "test(a) ; act(y) | test(b)",
        "test(",
    ] {
        session.pipe(new, "diff old.policy -");
    }
    session.pipe("test(a) | test(c)", "diff old.policy -");
    session.pipe("test(a) | test(c)", "diff old.policy - --json");
    session.run("diff old.policy old.policy --json");
    session.run("diff - -");
    assert_snapshot!(session.transcript);
}

#[test]
fn lock_files_give_the_mapping() {
    let mut session = Session::new();
    let lock = session.run("lock door.policy").stdout;
    session.write("v1.lock", &lock);
    session.write("crlf.lock", lock.replace('\n', "\r\n"));
    session.write("edited.lock", lock.replace("goto: open", "goto: ajar"));
    session.write(
        "odd.policy",
        r#"chart { start "refuse"  from "refuse" on push act(creak) goto "a b"  from "a b" on pull goto "refuse" }"#,
    );
    session.write("once.policy", "test(push) ; act(creak)");
    session.run("diff crlf.lock door.policy");
    session.run("diff v1.lock odd.policy");
    session.run("diff odd.policy v1.lock");
    session.pipe(&lock, "diff - once.policy");
    session.run("diff v1.lock once.policy --json");
    session.run("diff edited.lock door.policy");
    assert_snapshot!(session.transcript);
}

#[test]
fn a_lock_is_a_canonical_manifest_whose_first_part_hashes_to_the_fingerprint() {
    let mut session = Session::new();
    let lock = session.run("lock access.policy").stdout;
    let fingerprint = session.run("check --json access.policy").json_lines()[0]["chart"]["fingerprint"].clone();
    assert_eq!(session.pipe(&lock, "manifest verify -").code, 0);
    let hashed = lock.split_once("unhashed:").unwrap().0;
    assert_eq!(session.pipe(hashed, "manifest hash --format yaml -").stdout.trim_end(), fingerprint);
    assert_eq!(session.pipe(&lock, "show -"), session.run("show access.policy"));
}

fn upgrade(file: &str) -> Vec<u8> {
    std::fs::read(repository().join("policy-compiler/tests/data/upgrades").join(file)).unwrap()
}

#[test]
fn risky_upgrades() {
    let mut session = Session::new();
    for name in ["ships-twice", "never-charged", "lockout", "new-rule", "host", "duration", "obligation"] {
        let old = upgrade(&format!("{name}.old.policy"));
        session.write(&format!("{name}.lock"), Session::new().pipe(&old, "lock -").stdout);
        session.write("new.policy", upgrade(&format!("{name}.new.policy")));
        assert_eq!(session.run(&format!("diff {name}.lock new.policy")).code, 1);
        let mut unlocked = Session::new();
        unlocked.write("new.policy", upgrade(&format!("{name}.new.policy")));
        assert_eq!(unlocked.pipe(&old, "diff - new.policy").code, 1);
    }
    session.run("diff obligation.lock new.policy --json --allow surprising_migration");
    session.write("no-newline.lock", upgrade("no-newline.lock"));
    assert_eq!(session.run("diff no-newline.lock access.policy").code, 0);
    assert_snapshot!(session.transcript);
}

#[test]
fn timers_that_change_places_are_not_equivalent() {
    let mut session = Session::new();
    let mut compare = |old: &str, new: &str| {
        session.write("old.policy", old);
        session.write("old.lock", Session::new().pipe(old, "lock -").stdout);
        session.write("new.policy", new);
        for old in ["old.policy", "old.lock"] {
            assert_eq!(session.run(&format!("diff {old} new.policy")).code, 1);
        }
        session.run("diff old.policy new.policy --json");
        assert_eq!(session.command("diff old.lock old.policy").output().unwrap().status.code(), Some(0));
    };
    let alarm = |start: &str, urgent: &str, normal: &str| {
        format!(
            "statechart {{ start {start}  state idle {{ on urgent goto {urgent}  on normal goto {normal} }}
                state fast {{ after 1s as late act(alarm) goto idle }}
                state slow {{ after 1h as late act(alarm) goto idle }} }}"
        )
    };
    compare(&alarm("idle", "fast", "slow"), &alarm("idle", "slow", "fast"));
    compare(&alarm("fast", "fast", "slow"), &alarm("slow", "fast", "slow"));
    let timed = |name: &str| format!("statechart {{ state up {{ every 1s as {name} act(after_{name}) }} }}");
    let rules = |l: &str, r: &str| format!("system {{ rule l {{ {} }} rule r {{ {} }} }}", timed(l), timed(r));
    compare(&rules("flush", "report"), &rules("report", "flush"));
    assert_snapshot!(session.transcript);
}

#[test]
fn timers_in_an_open_order_are_equivalent_only_to_themselves() {
    let policy = |left: &str, right: &str| {
        format!(
            "statechart {{ state idle {{ on left goto {left}  on right goto {right} }}
                state p {{ after 1s as flush act(write)  after 1s as report act(send) }}
                state q {{ after 1s as report act(send)  after 1s as flush act(write) }} }}"
        )
    };
    let mut session = Session::new();
    session.write("old.policy", policy("p", "q"));
    session.write("old.lock", Session::new().pipe(policy("p", "q"), "lock -").stdout);
    for arguments in ["diff old.policy -", "diff old.lock -"] {
        assert_eq!(session.pipe(policy("p", "q"), arguments).code, 0);
        let swapped = session.pipe(policy("q", "p"), arguments);
        assert!(swapped.code == 2 && swapped.stderr.contains("in different orders"), "{swapped:?}");
    }
}

#[test]
fn equal_traces_do_not_hide_a_restarted_timer_or_an_obligation() {
    let mut session = Session::new();
    let watchdog = |ping: &str| format!("statechart {{ state up {{ {ping} after 5s act(bark) goto up }} }}");
    session.write("old.policy", watchdog("on ping goto up"));
    session.pipe(watchdog("on ping"), "diff old.policy -");
    session.pipe(watchdog("on ping"), "diff - old.policy --json");
    session.pipe(format!("system {{ rule r {{ {} }} }}", watchdog("on ping goto up")), "diff old.policy -");
    session.pipe(format!("system {{ rule r {{ {} }} rule s {{ test(ping)* }} }}", watchdog("")), "diff old.policy -");
    session.pipe(
        watchdog("on ping goto up").replace("up", "alive"),
        "diff old.policy - --rename up_timeout=alive_timeout",
    );

    let owing = "host b  system { rule work { (test(a) | test(b))* } rule done { test(a) leads to test(b) } }";
    let lock = Session::new().pipe(owing, "lock -").stdout;
    session.write("older.lock", lock.split_once("unhashed:").unwrap().0);
    session.write("owing.policy", owing);
    session.pipe("system { rule work { (test(a) | test(b))* } }", "diff older.lock -");
    session.pipe(owing.replace('b', "c"), "diff owing.policy - --rename b=c");
    assert_snapshot!(session.transcript);
}
