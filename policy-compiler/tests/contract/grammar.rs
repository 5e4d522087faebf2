//! The shape of contracts and of their conditions.

use policy_compiler::Source;
use policy_compiler::contract::{ClauseKind, Comparison, Condition, LogOn, Mode, Operand, Value};

use crate::support::{accepted, context, forbid, refused};

const SECTIONS: [&str; 6] = [
    "ENFORCEMENT_MODE: audit",
    "CONTEXT {}",
    "TRIGGER { depart }",
    "GUARANTEE {}",
    "PROHIBITION {}",
    "OBSERVABILITY {}",
];

fn when(condition: &str) -> Condition {
    accepted(&forbid(condition)).contracts[0].clauses[0].when.clone().unwrap()
}

fn n_is(value: i64) -> Condition {
    Condition::Compare(Operand::Field(0), Comparison::Eq, Operand::Value(Value::Int(value)))
}

#[test]
fn a_source_holds_any_number_of_contracts() {
    assert_eq!(accepted(" \n// none yet").contracts, []);
    let contracts = accepted("CONTRACT B {} // first\nCONTRACT A {}").contracts;
    assert_eq!(contracts.iter().map(|contract| &*contract.name).collect::<Vec<_>>(), ["B", "A"]);
    refused("CONTRACT A {}; CONTRACT B {}", "syntax[unexpected]", ";", "expected 'CONTRACT'");
    refused("contract A {}", "syntax[unexpected]", "contract", "did you mean 'CONTRACT'?");
}

#[test]
fn every_section_is_optional() {
    for chosen in 0..64 {
        let sections: Vec<&str> = (0..6).filter(|bit| chosen >> bit & 1 == 1).map(|bit| SECTIONS[bit]).collect();
        let contracts = accepted(&format!("CONTRACT A {{ {} }}", sections.join(" ")));
        assert_eq!(contracts.triggers.len(), chosen >> 2 & 1);
    }
}

#[test]
fn a_section_out_of_order_or_repeated_is_refused_where_it_begins() {
    for (index, first) in SECTIONS.iter().enumerate() {
        for second in &SECTIONS[..=index] {
            let text = format!("CONTRACT A {{ {first}\n{second} }}");
            let keyword = second.split([' ', ':']).next().unwrap();
            let error = refused(&text, "syntax[section-order]", keyword, "expected '}'");
            assert_eq!(error.places()[0].range.start, text.find('\n').unwrap() + 1);
        }
    }
}

#[test]
fn entities_come_before_the_one_constants_block() {
    refused(&context("CONSTANTS {} ENTITIES { n: int }"), "syntax[section-order]", "ENTITIES", "come first");
    refused(&context("CONSTANTS {} CONSTANTS {}"), "syntax[section-order]", "CONSTANTS", "at most one");
}

#[test]
fn modes_are_all_lower_or_all_upper_case() {
    for mode in [Mode::Enforced, Mode::Advisory, Mode::Audit] {
        for name in [mode.name().to_owned(), mode.name().to_uppercase()] {
            assert_eq!(accepted(&format!("CONTRACT A {{ ENFORCEMENT_MODE: {name} }}")).contracts[0].mode, mode);
        }
    }
    refused("CONTRACT A { ENFORCEMENT_MODE: Audit }", "syntax[unexpected]", "Audit", "did you mean");
}

#[test]
fn commas_do_not_separate_fields_or_constants() {
    refused(&context("ENTITIES { n: int, b: bool }"), "syntax[unexpected]", ",", "white space");
    refused(&context("CONSTANTS { j: int = 1, k: int = 2 }"), "syntax[unexpected]", ",", "white space");
}

#[test]
fn entities_and_trigger_cannot_be_empty() {
    refused(&context("ENTITIES Cabin {}"), "syntax[unexpected]", "}", "at least one");
    refused("CONTRACT A { TRIGGER {} }", "syntax[unexpected]", "}", "at least one");
}

#[test]
fn a_missing_brace_is_named() {
    refused("CONTRACT A { TRIGGER { depart GUARANTEE {} }", "syntax[unexpected]", "{", "lacks its closing }");
    refused("CONTRACT A { TRIGGER { depart }\n", "syntax[unexpected]", "", "lacks its closing }");
}

#[test]
fn each_kind_of_clause_has_its_own_section() {
    refused("CONTRACT A { GUARANTEE { FORBID depart } }", "syntax[unexpected]", "FORBID", "inside PROHIBITION");
    refused("CONTRACT A { PROHIBITION { ENSURE depart } }", "syntax[unexpected]", "ENSURE", "inside GUARANTEE");
}

#[test]
fn and_binds_tighter_than_or() {
    let expected = Condition::Any(vec![n_is(1), Condition::All(vec![n_is(2), n_is(3)]), n_is(4)]);
    assert_eq!(when("n == 1 OR n == 2 AND n == 3 OR n == 4"), expected);
    assert_eq!(when("(n == 1 OR n == 2) AND n == 3"), Condition::All(vec![when("n == 1 OR n == 2"), n_is(3)]));
}

#[test]
fn parentheses_are_not_nodes() {
    assert_eq!(when("((n == 1))"), n_is(1));
    assert_eq!(when("(n == 1 OR n == 2) OR n == 3"), when("n == 1 OR n == 2 OR n == 3"));
    assert_eq!(when("(n == 1 AND n == 2) AND n == 3"), when("n == 1 AND n == 2 AND n == 3"));
}

#[test]
fn a_value_takes_parentheses_only_on_the_right_or_as_an_argument() {
    assert_eq!(when("n == ((1))"), n_is(1));
    refused(&forbid("(n) == 1"), "syntax[unexpected]", "=", "no parentheses around its left");
    refused(&forbid("n = (1)"), "unsupported[condition-form]", "=", "write ==");
    refused(&forbid("f((1)) == 1"), "unsupported[condition-form]", "f((1))", "a call");
}

#[test]
fn a_single_equals_sign_assigns_after_a_word_and_is_a_syntax_error_elsewhere() {
    for word in ["n", "Cabin.load", "true"] {
        refused(&forbid(&format!("{word} = 1")), "unsupported[condition-form]", "=", "write ==");
    }
    for operand in ["1", "1.5", "\"a\"", "f()"] {
        refused(&forbid(&format!("{operand} = n")), "syntax[unexpected]", "=", "write ==");
    }
}

#[test]
fn operators_of_other_languages_get_their_spelling_here() {
    refused(&forbid("n > 1 && n < 3"), "syntax[unexpected]", "&", "write AND");
    refused(&forbid("n > 1 || n < 3"), "syntax[unexpected]", "|", "write OR");
    refused(&forbid("n > 1 and n < 3"), "syntax[unexpected]", "and", "did you mean 'AND'?");
    refused(&forbid("!b"), "syntax[unexpected]", "!", "== false");
    refused(&forbid("n => 1"), "syntax[unexpected]", ">", "the comparisons are");
    refused(&forbid("1 < n < 3"), "syntax[unexpected]", "<", "two sides");
}

#[test]
fn bare_operands_calls_and_arguments_are_refused() {
    refused(&forbid("b"), "unsupported[condition-form]", "b", "b == true");
    refused(&forbid("n > 1 AND 2"), "unsupported[condition-form]", "2", "alone");
    refused(&forbid("full()"), "unsupported[condition-form]", "full()", "a call");
    refused(&forbid("n < max(1, top)"), "unsupported[condition-form]", "max(1, top)", "a call");
    refused("CONTRACT A { TRIGGER { depart(1, n) } }", "unsupported[arguments]", "1, n", "'depart'");
    refused("CONTRACT A { TRIGGER { a } GUARANTEE { ENSURE a(2) } }", "unsupported[arguments]", "2", "empty");
}

#[test]
fn the_model_keeps_clauses_and_logs_as_written() {
    let contracts = accepted(
        "CONTRACT A { TRIGGER { open() depart } GUARANTEE { ENSURE open( ) }
         PROHIBITION { FORBID depart  WHEN\t\"a  // b\"!=\"c\" // why\n  OR 1>2 // more\n [SOURCE:rule 4] }
         OBSERVABILITY { LOG \"say \\\"go\\\"\" ON depart // note\n LOG \"\" ON violation } }",
    );
    assert_eq!(contracts.triggers, ["depart", "open"]);
    let (clauses, logs) = (&contracts.contracts[0].clauses, &contracts.contracts[0].logs);
    assert_eq!((clauses[0].kind, &*clauses[0].text, &clauses[0].source), (ClauseKind::Ensure, "ENSURE open( )", &None));
    assert_eq!(clauses[1].text, "FORBID depart WHEN \"a  // b\"!=\"c\" OR 1>2");
    assert_eq!((clauses[1].kind, clauses[1].source.as_deref()), (ClauseKind::Forbid, Some("rule 4")));
    assert_eq!((&*logs[0].message, &logs[0].on), ("say \"go\"", &LogOn::Action("depart".into())));
    assert_eq!(logs[1].on, LogOn::Violation);
}

#[test]
fn a_report_has_line_column_code_caret_and_help() {
    let text = "CONTRACT A {\n  TRIGGER { go WHEN n = 1 }\n}";
    let report = refused(text, "unsupported[condition-form]", "=", "assigns").render(&Source::new(text));
    let expected = [
        "line 2 col 23: unsupported[condition-form]: '=' assigns, which a condition cannot do",
        "  |   TRIGGER { go WHEN n = 1 }",
        "  |                       ^",
        "help: write == to compare",
    ];
    assert_eq!(report, expected.join("\n"));
}
