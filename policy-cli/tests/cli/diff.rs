//! `diff` and `lock`.

use insta::assert_snapshot;

use crate::session::Session;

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
fn a_lock_is_a_canonical_manifest_that_hashes_to_the_fingerprint() {
    let mut session = Session::new();
    let lock = session.run("lock access.policy").stdout;
    let fingerprint = session.run("check --json access.policy").json_lines()[0]["chart"]["fingerprint"].clone();
    assert_eq!(session.pipe(&lock, "manifest verify -").code, 0);
    assert_eq!(session.pipe(&lock, "manifest hash --format yaml -").stdout.trim_end(), fingerprint);
    assert_eq!(session.pipe(&lock, "show -"), session.run("show access.policy"));
}
