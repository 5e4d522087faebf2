//! A fingerprint covers what gives a saved state its meaning, and nothing else.

use std::collections::BTreeSet;

use fastrand::Rng;
use policy_compiler::Fingerprint;

use crate::random::Table;
use crate::support::{compiled_with, model, uncapped};

fn fingerprint(text: &str) -> Fingerprint {
    model(text).fingerprint()
}

#[test]
fn the_order_of_rows_does_not_count() {
    let mut rng = Rng::with_seed(16);
    for _ in 0..100 {
        let text = Table::new(&mut rng, 5).to_string();
        let mut lines: Vec<&str> = text.lines().collect();
        let last = lines.len() - 1;
        rng.shuffle(&mut lines[1..last]);
        assert_eq!(fingerprint(&lines.join(" ")), fingerprint(&text), "{text}");
    }
}

#[test]
fn the_way_that_a_machine_is_written_does_not_count() {
    for (one, other) in [
        ("test(a) ; act(x)", "# note\r\n( test( \"\\x61\" );act(x) ) assert act(x) requires test(a)"),
        ("test(a) | test(b)", "let spare = test(c) let f = test(b) f | test(a)"),
        ("not(test(a) ; act(x))", "not(test(a) ; act(y))"),
        ("rule a { test(a) } rule b { test(b)* }", "rule z { test(b)** } rule y { test(a) }"),
        ("chart { start p from p on a, b }", "chart { from any on a from p on b goto p start p }"),
        ("ignore a chart { start p }", "chart { start p from p on a }"),
    ] {
        assert_eq!(fingerprint(one), fingerprint(other), "{one}");
        assert_eq!(fingerprint(one), compiled_with(one, &uncapped()).model.fingerprint(), "{one}");
    }
}

#[test]
fn each_part_of_the_machine_counts() {
    let base = "chart { start s0 from s0 on a act(x) goto s1 from s1 on b act(y) goto s0 }";
    let edits = [
        ("", ""),
        ("start s0", "start s1"),
        ("s1", "s2"),
        ("on b", "on c"),
        ("act(x)", "act(z)"),
        ("act(x)", ""),
        ("goto s0", "goto s1"),
        ("}", "from s0 on b }"),
        ("}", "from s0 on c refuse }"),
        ("}", "state s1 accept }"),
        ("}", "state s1 act(x) }"),
    ];
    let mut texts = edits.map(|(from, to)| base.replace(from, to)).to_vec();
    // The same names and table, but generated.
    texts.push(format!("rule r {{ {base} }}"));
    let distinct: BTreeSet<Fingerprint> = texts.iter().map(|text| fingerprint(text)).collect();
    assert_eq!(distinct.len(), texts.len());
}

#[test]
fn names_that_look_alike_differ() {
    let names = [r"\u00e9", r"e\u0301", r"\\u{e9}", "'a'", "a", "a ", "A"];
    let distinct: BTreeSet<Fingerprint> = names.iter().map(|name| fingerprint(&format!("test(\"{name}\")"))).collect();
    assert_eq!(distinct.len(), names.len());
}
