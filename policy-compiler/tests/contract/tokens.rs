//! How contract text is read: the scan, keywords, words, comments and literals.

use policy_compiler::Source;
use policy_compiler::contract::{Condition, Mode, Operand, Type, Value, compile};

use crate::support::{accepted, context, forbid, refused};

fn when(condition: &str) -> Condition {
    accepted(&forbid(condition)).contracts[0].clauses[0].when.clone().unwrap()
}

fn right_side(condition: &str) -> Value {
    match when(condition) {
        Condition::Compare(_, _, Operand::Value(value)) => value,
        other => panic!("{other:?}"),
    }
}

#[test]
fn crlf_and_a_byte_order_mark_change_nothing() {
    let text = forbid("n > top\n// why\nAND b == true [SOURCE:two\nlines]");
    assert_eq!(accepted(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), accepted(&text));
}

#[test]
fn a_file_that_is_not_utf8_is_refused_though_its_start_is_valid() {
    let source = Source::read("lift.contract", &b"CONTRACT A {} \xff"[..]).unwrap();
    assert_eq!(compile(&source).unwrap_err().kind().code(), "encoding");
}

#[test]
fn a_keyword_matches_the_start_of_a_name() {
    assert_eq!(accepted("CONTRACTLift {}").contracts[0].name, "Lift");
    assert_eq!(when("n == 1ANDb == true ORn == 2"), when("n == 1 AND b == true OR n == 2"));
    refused(&forbid("n == 1 ORIGIN == 2"), "unsupported[unknown-name]", "IGIN", "'ORIGIN' reads as 'OR' followed by");
    refused("CONTRACT A { ENFORCEMENT_MODE: auditing }", "syntax[unexpected]", "ing", "reads as 'audit'");
}

#[test]
fn a_primitive_type_matches_the_start_of_a_name() {
    let fields = accepted(&context("ENTITIES { a: interval: bool }")).fields;
    assert_eq!((fields[0].kind, &*fields[1].name), (Type::Int, "erval"));
    refused(&context("ENTITIES { a: boolean }"), "syntax[unexpected]", "}", "'boolean' reads as 'bool' followed by");
}

#[test]
fn keywords_are_not_reserved_elsewhere() {
    let contracts = accepted(
        "CONTRACT CONTRACT { CONTEXT { ENTITIES TRIGGER { AND: int } ENTITIES { WHEN: int } }
         TRIGGER { LOG WHEN WHEN == TRIGGER.AND } }",
    );
    assert_eq!(contracts.fields.iter().map(ToString::to_string).collect::<Vec<_>>(), ["TRIGGER.AND", "WHEN"]);
    assert_eq!(contracts.triggers, ["LOG"]);
}

#[test]
fn words_are_greedy() {
    refused(&forbid("b == falseOR"), "unsupported[unknown-name]", "falseOR", "no field or constant");
    refused(&forbid("b == falseOR n == 1"), "syntax[unexpected]", "n", "space before OR");
    refused(&context("CONSTANTS { a: bool = trueb: bool = true }"), "syntax[unexpected]", "trueb", "true or false");
}

#[test]
fn names_are_ascii_and_only_words_have_dots() {
    assert_eq!(accepted("CONTRACT _a9 {}").contracts[0].name, "_a9");
    refused("CONTRACT 9a {}", "syntax[unexpected]", "9a", "expected a name");
    refused("CONTRACT caf\u{e9} {}", "syntax[unexpected]", "\u{e9}", "only ASCII");
    refused("CONTRACT a.b {}", "syntax[unexpected]", ".b", "expected '{'");
}

#[test]
fn a_word_swallows_a_comment_on_its_line() {
    refused(&forbid("n > top // floors"), "unsupported[unknown-name]", "top // floors", "a line of its own");
    refused(&forbid("n// floor\n > 1"), "unsupported[unknown-name]", "n// floor", "part of the word");
    refused(&forbid("b == true // shut"), "unsupported[unknown-name]", "true // shut", "part of the word");
}

#[test]
fn a_type_swallows_a_comment_on_its_line() {
    assert_eq!(accepted(&context("ENTITIES { n: int // floor\n}")).fields, []);
    let used = forbid("n > 1").replace("n: int", "n: int // floor\n");
    let error = refused(&used, "unsupported[unknown-name]", "n", "part of the type");
    assert_eq!(&used[error.places()[1].range.clone()], "int // floor");
    refused(&context("CONSTANTS { k: int // top\n = 1 }"), "semantic[constant-type]", "int // top", "part of the type");
}

#[test]
fn other_comments_are_harmless() {
    for condition in ["n > top\n  // own line", "n > top [SOURCE:t] // after", "n > 9 // number", "(n > top) // group"]
    {
        assert_eq!(when(condition), when("n > 9"), "{condition}");
    }
    assert_eq!(accepted(&context("ENTITIES { n: int\n // floor\n }")).fields.len(), 1);
    assert_eq!(accepted("CONTRACT A { ENFORCEMENT_MODE: audit // for now\n }").contracts[0].mode, Mode::Audit);
    assert_eq!(accepted("// ends at a lone CR\rCONTRACT A {}").contracts.len(), 1);
}

#[test]
fn there_are_no_block_comments() {
    refused("/* lift */ CONTRACT A {}", "unsupported[arithmetic]", "/", "no block comments");
}

#[test]
fn the_scan_refuses_not_even_inside_a_name() {
    refused(&forbid("NOT b == true"), "unsupported[not-operator]", "NOT", "== false");
    let error = refused(&context("ENTITIES { KNOTS: int }"), "unsupported[not-operator]", "NOT", "'KNOTS' contains");
    assert_eq!(error.help(), Some("write the name in lower case: 'knots'"));
    assert_eq!(accepted(&context("ENTITIES { knots: int Notes: string }")).fields.len(), 2);
}

#[test]
fn the_scan_refuses_arithmetic() {
    for sign in ["+", "-", "*", "/", "^"] {
        refused(&forbid(&format!("n {sign} top > 1")), "unsupported[arithmetic]", sign, "as a field");
    }
    refused("CONTRACT goods-lift {}", "unsupported[arithmetic]", "-", "underscore");
}

#[test]
fn the_scan_runs_before_the_parser() {
    refused("} NOT", "unsupported[not-operator]", "NOT", "operator");
    refused("} +", "unsupported[arithmetic]", "+", "arithmetic");
}

#[test]
fn the_scan_skips_strings_comments_and_tags() {
    let contracts = accepted(&forbid("s == \"NOT \\\" + // [\" [SOURCE:NOT \" a-b // c] // NOT * \""));
    assert_eq!(contracts.contracts[0].clauses[0].source.as_deref(), Some("NOT \" a-b // c"));
}

#[test]
fn a_minus_sign_belongs_to_a_number_only_directly_before_a_digit() {
    assert_eq!(right_side("n > -2"), Value::Int(-2));
    refused(&forbid("n > - 2"), "unsupported[arithmetic]", "-", "no space");
    refused(&forbid("n > top -2 -3"), "unsupported[arithmetic]", "top -2 -3", "subtraction");
    refused(&forbid("n-1 > 2"), "unsupported[arithmetic]", "n-1", "subtraction");
}

#[test]
fn an_integer_must_fit_in_i64() {
    assert_eq!(right_side("n == 9223372036854775807"), Value::Int(i64::MAX));
    assert_eq!(right_side("n == -9223372036854775808"), Value::Int(i64::MIN));
    for digits in ["9223372036854775808", "-9223372036854775809"] {
        refused(&forbid(&format!("n == {digits}")), "syntax[number]", digits, "does not fit");
    }
}

#[test]
fn a_float_is_digits_a_dot_and_digits_and_finite() {
    assert_eq!(right_side("x == -0.25"), Value::Float(-0.25));
    assert_eq!(right_side(&format!("x == 1{}.0", "0".repeat(308))), Value::Float(1e308));
    let huge = format!("2{}.0", "0".repeat(308));
    refused(&forbid(&format!("x == {huge}")), "syntax[number]", &huge, "too large");
    refused(&forbid("x == .5"), "syntax[unexpected]", ".5", "both sides");
}

#[test]
fn a_numbers_suffix_does_not_become_an_action() {
    for number in ["1e6", "1_000", "0x10", "5kg", "1.", "1.2.3"] {
        let text = format!("CONTRACT A {{ TRIGGER {{ depart WHEN 2 > {number} }} }}");
        refused(&text, "syntax[number]", number, "plain digits");
    }
}

#[test]
fn a_string_is_on_one_line_with_two_escapes() {
    assert_eq!(right_side("s == \"\u{e9} \\\" \\\\\""), Value::String("\u{e9} \" \\".into()));
    refused(&forbid(r#"s == "a\n""#), "syntax[string]", r"\n", "only escapes");
    refused(&forbid("s == \"a-b\nc\""), "syntax[string]", "\"a-b", "not closed");
    refused(&forbid("s == 'a'"), "syntax[unexpected]", "'", "double quotes");
}

#[test]
fn a_source_tag_runs_to_the_first_bracket() {
    assert_eq!(accepted(&forbid("n > 1 [SOURCE: a[b ]")).contracts[0].clauses[0].source.as_deref(), Some("a[b"));
    refused(&forbid("n > 1 [SOURCE:a[b]]"), "syntax[unexpected]", "]", "expected");
    refused(&forbid("n > 1 [SOURCE:a"), "syntax[source-tag]", "[SOURCE:", "not closed");
    refused(&forbid("n > 1 [source:a-b]"), "syntax[source-tag]", "[", "[SOURCE:text]");
}

#[test]
fn an_unclosed_tag_does_not_swallow_the_next_clause() {
    refused(&forbid("n > 1 [SOURCE:a\nFORBID depart [SOURCE:b]"), "syntax[source-tag]", "[SOURCE:", "not closed");
}

#[test]
fn lookalike_characters_are_named() {
    refused(&forbid("s == \u{201c}a-b\u{201d}"), "syntax[unexpected]", "\u{201c}", "curly quote");
    refused("CONTRACT\u{a0}A {}", "syntax[unexpected]", "\u{a0}", "no-break space");
}
