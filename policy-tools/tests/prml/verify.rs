//! Each way of not being canonical is refused on its line, by the name of its rule.

use std::fmt::Write;

use policy_compiler::{Kind, Source};
use policy_tools::prml;

fn report(bytes: &[u8]) -> String {
    let error = prml::verify(bytes).expect_err(&String::from_utf8_lossy(bytes));
    assert!(error.help().is_some(), "{error}");
    error.render(&Source::read("m.yaml", bytes).unwrap())
}

#[track_caller]
fn refuses(cases: &[(&str, usize, &str)]) {
    for (text, line, rule) in cases {
        let report = report(text.as_bytes());
        let heading = report.lines().next().unwrap();
        assert!(heading.starts_with(&format!("m.yaml: line {line} ")) && heading.contains(rule), "{text:?}\n{report}");
    }
}

#[test]
fn bytes_and_line_ends() {
    refuses(&[
        ("\u{feff}a: 1\n", 1, "byte order mark"),
        ("\u{feff}a: 1\r\n", 1, "byte order mark"),
        ("a: 1\r\nb: 2\r\n", 1, "CRLF"),
        ("a: 1\nb: 2\nc: 3\r\n", 3, "CRLF"),
        ("a: 1\rb: 2\r", 1, "ends in CR,"),
        ("a: 1\nb: 2", 2, "does not end in LF"),
        ("a: 1\n\n", 2, "blank"),
        ("a: 1\nb: 2 \n", 2, "trailing"),
        ("a:\n- \n", 2, "trailing"),
        ("a:\n\tb: 2\n", 2, "tab"),
        ("a: 1\nb: x\u{2028}\n", 2, "U+2028"),
        ("a: \u{e9}\nb: e\u{301}\n", 2, "NFC"),
    ]);
    assert!(report(b"").contains("no manifest"));
    assert!(report(b"a: 1\r\nb: \xff\n").starts_with("m.yaml: line 2 col 4: the file is not UTF-8"));
}

#[test]
fn layout() {
    refuses(&[
        ("# note\na: 1\n", 1, "comments"),
        ("a: 1 # note\n", 1, "comments"),
        ("a: 'on' # note\n", 1, "comments"),
        ("---\na: 1\n", 1, "document markers"),
        ("- a\n", 1, "root"),
        ("a:1\n", 1, "key: value"),
        ("{}\na: 1\n", 1, "key: value"),
        ("a: wrapped\n  text\n", 2, "key: value"),
        ("a:  1\n", 1, "extra spaces"),
        ("a : 1\n", 1, "extra spaces"),
        ("a:\n-  1\n", 2, "extra spaces"),
        ("a:\n", 1, "no value"),
        ("a:\nb: 1\n", 1, "no value"),
        ("  a: 1\n", 1, "indent"),
        ("a:\n b: 1\n", 2, "indent"),
        ("a:\n    b: 1\n", 2, "indent"),
        ("a:\n  b: 1\n c: 1\n", 3, "indent"),
        ("a: 1\n  b: 1\n", 2, "indent"),
        ("a:\n  - 1\n", 2, "key's indent"),
        ("a: 1\n- 2\n", 2, "no list"),
        ("a:\n-\n  b: 1\n", 2, "line of its dash"),
        ("a:\n- - 1\n", 2, "directly in a list"),
        ("a:\n- []\n", 2, "directly in a list"),
        ("a: [1]\n", 1, "brackets"),
    ]);
}

#[test]
fn keys() {
    refuses(&[
        ("b: 1\na: 1\n", 2, "sorted"),
        ("l:\n- b: 1\n  a: 1\n", 3, "sorted"),
        ("a: 1\na: 1\n", 2, "duplicate key 'a'"),
        ("a: 1\nb: 1\na: 1\n", 3, "duplicate key 'a'"),
        ("1: a\n", 1, "needs quotes"),
        (": a\n", 1, "needs quotes"),
        ("'a': 1\n", 1, "must not be quoted"),
    ]);
}

#[test]
fn scalars() {
    refuses(&[
        ("a: 'x'\n", 1, "must not be quoted"),
        ("a: '2e3'\n", 1, "must not be quoted"),
        ("a: \"on\"\n", 1, "double quotes"),
        ("a: on\n", 1, "needs quotes"),
        ("a: ~\n", 1, "needs quotes"),
        ("a: 007\n", 1, "needs quotes"),
        ("a: b: c\n", 1, "needs quotes"),
        ("a: '\n", 1, "closing quote"),
        ("a: 'it's'\n", 1, "closing quote"),
        ("a: -0\n", 1, "canonical spelling"),
        ("a: 0.00001\n", 1, "canonical spelling"),
        ("a: 1.0e-5\n", 1, "canonical spelling"),
        ("a: 1.0e+999\n", 1, "not a finite"),
        ("a: 1\nthreshold: 3\nversion: prml/0.1\n", 2, "kind of number"),
        ("a: 1\nthreshold: 3.0\nversion: prml/0.2\n", 2, "kind of number"),
        (&format!("a: 1\nthreshold: {}\nversion: prml/0.2\n", "9".repeat(400)), 2, "not a finite"),
    ]);
}

#[test]
fn nesting_stops_after_100_levels() {
    // `end` completes the only key of the mapping at `depth`.
    let nested = |depth: usize, end: &str| {
        let mut text = "k:".to_owned();
        for level in 1..depth {
            write!(text, "\n{}k:", "  ".repeat(level)).unwrap();
        }
        text + &end.replace('\n', &format!("\n{}", "  ".repeat(depth - 1))) + "\n"
    };
    for (deepest, end, line) in
        [(100, " 1", 100), (99, " {}", 100), (99, " []", 100), (99, "\n- 1", 100), (98, "\n- a: 1", 100)]
    {
        assert_eq!(prml::verify(nested(deepest, end).as_bytes()), Ok(()), "{end}");
        refuses(&[(&nested(deepest + 1, end), line, "100 deep")]);
    }
}

#[test]
fn a_report_gives_the_place_the_rule_and_the_fix() {
    let text = b"name: gate\nrate: 0.50\n";
    assert_eq!(prml::verify(text).unwrap_err().kind(), &Kind::Manifest);
    assert_eq!(
        report(text),
        "\
m.yaml: line 2 col 7: the number '0.50' is not in its canonical spelling
  | rate: 0.50
  |       ^^^^
help: write 0.5"
    );
}

#[test]
fn too_many_mappings_are_refused_before_memory_runs_out() {
    let text = format!("a:\n{}", "- b: c\n".repeat(1_200_000));
    assert!(prml::verify(text.as_bytes()).unwrap_err().message().contains("1,200,000 mappings"));
    let json = Source::new(&format!("{{\"a\":[{}1]}}", "{\"b\":1},".repeat(1_200_000)));
    assert!(prml::emit(&json, prml::Format::Json).unwrap_err().message().contains("1,200,000 mappings"));
}
