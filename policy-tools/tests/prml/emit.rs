//! The canonical spelling of each kind of value. Every expected text must also verify.

use policy_compiler::Source;
use policy_tools::prml::{self, Format};

#[track_caller]
fn emits(json: &str, canonical: &str) {
    assert_eq!(prml::emit(&Source::new(json), Format::Json).as_deref(), Ok(canonical), "{json}");
    assert_eq!(prml::verify(canonical.as_bytes()), Ok(()), "{canonical}");
}

#[track_caller]
fn spells_string(string: &str, spelling: &str) {
    let json = serde_json::json!({ string: string, "\u{4e00}": [string, { string: 1 }] });
    emits(&json.to_string(), &format!("{spelling}: {spelling}\n\u{4e00}:\n- {spelling}\n- {spelling}: 1\n"));
}

#[test]
fn lists_stand_at_their_keys_indent() {
    emits(
        r#"{"z": {"rows": [{"to": {"id": 1}, "by": ["a", {"b": null}]}, {}, true], "none": []}, "a": {}, "b": false}"#,
        "\
a: {}
b: false
z:
  none: []
  rows:
  - by:
    - a
    - b: null
    to:
      id: 1
  - {}
  - true
",
    );
}

#[test]
fn an_empty_root_is_braces() {
    emits("{ }", "{}\n");
}

#[test]
fn keys_sort_by_their_unquoted_utf8_bytes() {
    emits(
        r#"{"\ud83d\udd12": 1, "\uff21": 2, "a": 3, "B": 4, "on": 5, "9": 6, "10": 7}"#,
        "'10': 7\n'9': 6\nB: 4\na: 3\n'on': 5\n\u{ff21}: 2\n\u{1f512}: 1\n",
    );
}

#[test]
fn strings_that_read_back_as_strings_are_plain() {
    let words = "n Y tRUE nULL inf 2e3 2.0e3 2e+3 0o7 09 0b 0b2 0x 0X1 -.5 . ._1 +.nan 1.2.3 1:60 0:30 1:2.0e+1 _1 \
                 --- --x ...y ?x :x a:b a#b it's a\"b a,b a[0] < == ~~ 2031-1-2 2031-01-02T03:04 caf\u{e9} \u{a0}";
    for string in words.split(' ').chain(["two  words", "a - b", "2031-01-02 03:04:05 UTC", &"long ".repeat(99)[..494]])
    {
        spells_string(string, string);
    }
}

#[test]
fn other_strings_are_single_quoted() {
    let indicators = "#a ,a [a ]a {a }a &a *a !a |a >a \"a %a @a `a ? : - a: [] {}";
    let words = "yes No ON off True FALSE null Null ~ << =";
    let numbers = "0 -7 +7 1_0 0_ 017 0b1_0 -0xfF 2:05 1:2:3 3. 3.5 03.5 .5 1_0.5e-3 0:5.5 -.inf .NaN";
    let dates = "2031-01-02 2031-1-2t3:04:05 2031-01-02T03:04:05.Z 2031-01-02T03:04:05.67-8:30";
    let spaced = ["", " a", "a ", "- a", "? a", ": a", "a: b", "a #b", "2031-01-02  03:04:05 +01"];
    for string in [indicators, words, numbers, dates].iter().flat_map(|list| list.split(' ')).chain(spaced) {
        spells_string(string, &format!("'{string}'"));
    }
    spells_string("'", "''''");
    spells_string("'a': 'b'", "'''a'': ''b'''");
}

#[test]
fn numbers_keep_their_kind_and_take_one_spelling() {
    for (number, spelling) in [
        ("-0", "0"),
        ("-340282366920938463463374607431768211457", "-340282366920938463463374607431768211457"),
        ("-0.0", "-0.0"),
        ("0e7", "0.0"),
        ("2.500", "2.5"),
        ("12E2", "1200.0"),
        ("1.5e-4", "0.00015"),
        ("-0.000015", "-1.5e-05"),
        ("2e15", "2000000000000000.0"),
        ("2e16", "2.0e+16"),
        ("0.30000000000000004", "0.30000000000000004"),
        ("1.7976931348623157e308", "1.7976931348623157e+308"),
        ("4.9e-324", "5.0e-324"),
        ("1e-400", "0.0"),
        // Ties go to the even digit, downwards and upwards.
        ("562949953421312.25", "562949953421312.2"),
        ("562949953421312.75", "562949953421312.8"),
        // Here the even digit would read back as the float below 2^-24.
        ("5.9604644775390625e-8", "5.960464477539063e-08"),
    ] {
        emits(&format!(r#"{{"n": {number}}}"#), &format!("n: {spelling}\n"));
    }
}

#[test]
fn an_integer_may_have_a_million_digits() {
    let digits = "7".repeat(1_000_000);
    emits(&format!(r#"{{"n": {digits}}}"#), &format!("n: {digits}\n"));
}

#[test]
fn the_version_decides_the_kind_of_threshold() {
    for (version, number, spelling) in [
        ("prml/0.1", "3", "3.0"),
        ("prml/0.1", "-0", "0.0"),
        ("prml/0.1", "\"high\"", "high"),
        ("prml/0.2", "3.0", "3"),
        ("prml/0.2", "-0.0", "0"),
        ("prml/0.2", "3.25", "3.25"),
        ("prml/0.2", "-9007199254740991.0", "-9007199254740991"),
        ("prml/0.2", "-9007199254740992", "-9007199254740992.0"),
        ("other", "3", "3"),
        ("other", "3.0", "3.0"),
    ] {
        emits(
            &format!(r#"{{"version": "{version}", "threshold": {number}}}"#),
            &format!("threshold: {spelling}\nversion: {version}\n"),
        );
    }
}

#[test]
fn a_threshold_below_the_root_keeps_its_kind() {
    emits(
        r#"{"version": "prml/0.1", "a": {"version": "prml/0.1", "threshold": 3}}"#,
        "a:\n  threshold: 3\n  version: prml/0.1\nversion: prml/0.1\n",
    );
}
