//! `manifest`.

use insta::assert_snapshot;

use crate::session::Session;

#[test]
fn emit_hash_and_verify() {
    let mut session = Session::new();
    session.write("a.json", "\u{feff}{\"b\": 1.50,\r\n\"a\": \"on\"}");
    session.write("a.YML", "b: 1.5\na: on\n");
    session.write("twice.json", r#"{"a": 1, "a": 2}"#);
    session.run("manifest emit a.json");
    session.run("manifest hash a.json");
    session.run("manifest hash a.YML");
    session.run("manifest emit a.YML --format json");
    session.run("manifest emit twice.json");
    session.pipe("{}", "manifest emit -");
    for text in ["a: 'on'\nb: 1.5\n", "a: 1\r\n", "\u{feff}a: 1\n", "b: 1\na: 2\n", ""] {
        session.pipe(text, "manifest verify -");
    }
    assert_snapshot!(session.transcript);
}
