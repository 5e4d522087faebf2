//! Names, types, shared facts, and matching a policy's actions.

use policy_compiler::contract::{Contracts, Type};

use crate::support::{accepted, context, forbid, refused};

fn words(contracts: &Contracts) -> Vec<String> {
    contracts.fields.iter().map(ToString::to_string).collect()
}

fn two(first: &str, second: &str) -> String {
    format!("{}\n{}", context(first), context(second).replace("Lift", "Door"))
}

fn triggered(blocks: &str, condition: &str) -> String {
    format!("CONTRACT A {{ CONTEXT {{ {blocks} }} TRIGGER {{ go WHEN {condition} }} }}")
}

#[test]
fn contracts_have_distinct_names() {
    let error = refused("CONTRACT A {} CONTRACT A {}", "semantic[duplicate-contract]", "A", "two contracts");
    assert_eq!((error.places()[0].range.start, error.places()[1].range.start), (23, 9));
}

#[test]
fn contracts_are_checked_in_order_once_all_have_parsed() {
    let text = "CONTRACT A { TRIGGER { go WHEN p == 1 } } CONTRACT B { TRIGGER { go WHEN q == 1 } }";
    refused(text, "unsupported[unknown-name]", "p", "'p'");
    refused(&format!("{text} ?"), "syntax[unexpected]", "?", "'?'");
}

#[test]
fn names_resolve_within_their_own_contract() {
    let first = context("ENTITIES { n: int } CONSTANTS { k: int = 1 }");
    refused(&(first.clone() + &triggered("", "n == 1")), "unsupported[unknown-name]", "n", "another contract");
    refused(&(first + &triggered("", "k == 1")), "unsupported[unknown-name]", "k", "declare it");
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    for word in ["Cabin.laod", "cabin.load", "load", "Door.load"] {
        let text = triggered("ENTITIES Cabin { load: int }", &format!("{word} > 1"));
        refused(&text, "unsupported[unknown-name]", word, "did you mean 'Cabin.load'?");
    }
    refused(&forbid("b == True"), "unsupported[unknown-name]", "True", "did you mean 'true'?");
    refused(&forbid("s == lobby"), "unsupported[unknown-name]", "lobby", "double quotes");
}

#[test]
fn contracts_share_facts_in_order_of_first_declaration() {
    let contracts = accepted(&two(
        "ENTITIES Cabin { load: float } ENTITIES { hour: int } ENTITIES { note: string }",
        "ENTITIES Bay { load: bool } ENTITIES Cabin { floor: int load: float }",
    ));
    assert_eq!(words(&contracts), ["Cabin.load", "hour", "note", "Bay.load", "Cabin.floor"]);
    let kinds: Vec<Type> = contracts.fields.iter().map(|field| field.kind).collect();
    assert_eq!(kinds, [Type::Float, Type::Int, Type::String, Type::Bool, Type::Int]);
    assert_eq!(contracts.entities, ["Cabin", "Bay"]);
}

#[test]
fn contracts_agree_on_a_shared_fields_type() {
    let pair = |first: &str, second: &str| {
        two(&format!("ENTITIES C {{ n: {first} }}"), &format!("ENTITIES C {{ n: {second} }}"))
    };
    for (first, second) in [("int", "float"), ("int", "Mass"), ("Mass", "int"), ("Set<int>", "Set<bool>")] {
        refused(&pair(first, second), "semantic[field-type]", second, "'C.n'");
    }
    refused(&pair("int", "int // kg\n"), "semantic[field-type]", "int // kg", "move the comment");
    assert_eq!(accepted(&pair("Map<int,A>", "Map < int, A >")).fields, []);
}

#[test]
fn a_field_of_another_type_is_left_out_and_cannot_be_used() {
    let blocks = "ENTITIES Log { stops: Map<string, List<int>> } ENTITIES { at: Time n: int }";
    let contracts = accepted(&context(blocks));
    assert_eq!((words(&contracts), contracts.entities), (vec!["n".to_owned()], vec!["Log".to_owned()]));
    refused(&triggered(blocks, "Log.stops == 1"), "unsupported[unknown-name]", "Log.stops", "not primitive");
}

#[test]
fn a_constant_stands_for_its_value() {
    let condition = |word: &str| {
        let text = triggered("CONSTANTS Max { load: int == 630 [SOURCE:plate] tilt: float = 0.5 }", word);
        accepted(&text).contracts[0].triggers[0].when.clone()
    };
    assert_eq!(condition("load > tilt"), condition("630 > 0.5"));
    assert_eq!(condition("Max.load > Max.tilt"), condition("630 > 0.5"));
}

#[test]
fn a_constants_value_has_its_declared_type() {
    let literals = [("int", "1"), ("float", "1.5"), ("bool", "true"), ("string", "\"a\"")];
    for (kind, _) in literals {
        for (actual, literal) in literals {
            let text = context(&format!("CONSTANTS {{ k: {kind} == {literal} }}"));
            if kind == actual {
                accepted(&text);
            } else {
                refused(&text, "semantic[constant-type]", literal, kind);
            }
        }
    }
    refused(&context("CONSTANTS { k: float = 1 }"), "semantic[constant-type]", "1", "write 1.0");
    refused(&context("CONSTANTS { k: Mass = 1 }"), "semantic[constant-type]", "Mass", "not primitive");
}

#[test]
fn numbers_take_six_comparisons_and_strings_and_bools_two() {
    for left in ["n", "x", "b", "s"] {
        for right in ["n", "x", "b", "s"] {
            for sign in ["==", "!=", "<", "<=", ">", ">="] {
                let condition = format!("{left} {sign} {right}");
                let numbers = "nx".contains(left) && "nx".contains(right);
                if numbers || (left == right && matches!(sign, "==" | "!=")) {
                    accepted(&forbid(&condition));
                } else {
                    refused(&forbid(&condition), "semantic[comparison-type]", &condition, "cannot compare");
                }
            }
        }
    }
}

#[test]
fn duplicate_names_are_refused() {
    for text in [
        context("ENTITIES C { a: int a: int }"),
        context("ENTITIES { a: Mass } ENTITIES { a: int }"),
        context("ENTITIES a { m: int } ENTITIES a { n: int }"),
        context("CONSTANTS { a: int = 1 a: int = 1 }"),
        context("ENTITIES { a: int } CONSTANTS Max { a: int = 1 }"),
        context("ENTITIES a { n: int } CONSTANTS a { n: int = 1 }"),
        context("ENTITIES a { n: int } ENTITIES { a: int }"),
        two("ENTITIES { a: int }", "ENTITIES a { n: int }"),
        "CONTRACT A { TRIGGER { a b a() } }".to_owned(),
    ] {
        let error = refused(&text, "semantic[duplicate-name]", "a", "declared twice");
        assert!(error.places()[1].range.start < error.places()[0].range.start, "{text}");
    }
}

#[test]
fn a_name_that_could_mean_two_things_is_refused() {
    refused(&context("ENTITIES { true: bool }"), "semantic[ambiguous-name]", "true", "boolean");
    refused(&context("CONSTANTS { false: int = 0 }"), "semantic[ambiguous-name]", "false", "boolean");
    assert_eq!(words(&accepted(&context("ENTITIES C { true: bool }"))), ["C.true"]);
    let text = "CONTRACT A { TRIGGER { violation } OBSERVABILITY { LOG \"m\" ON violation } }";
    refused(text, "semantic[ambiguous-name]", "violation", "rename the action");
}

#[test]
fn clauses_and_logs_name_an_action_of_their_own_trigger() {
    let text =
        |section: &str| format!("CONTRACT A {{ TRIGGER {{ open }} }} CONTRACT B {{ TRIGGER {{ depart }} {section} }}");
    refused(&text("GUARANTEE { ENSURE open }"), "semantic[missing-trigger]", "open", "add the action");
    refused(&text("PROHIBITION { FORBID dpeart }"), "semantic[missing-trigger]", "dpeart", "mean 'depart'?");
    refused(&text("OBSERVABILITY { LOG \"m\" ON open }"), "semantic[missing-trigger]", "open", "neither");
    refused(
        &text("OBSERVABILITY { LOG \"m\" ON violations }"),
        "semantic[missing-trigger]",
        "violations",
        "mean 'violation'?",
    );
}

#[test]
fn every_trigger_is_an_action_of_the_policy() {
    let text = "CONTRACT A { TRIGGER { open depart } }";
    let check =
        |actions: &[&str]| accepted(text).check_actions(&actions.iter().map(ToString::to_string).collect::<Vec<_>>());
    assert_eq!(check(&["wait", "depart", "open"]), Ok(()));
    let error = check(&["open", "departs"]).unwrap_err();
    assert_eq!(error.message(), "semantic[unknown-action]: 'depart' is no action of the policy");
    assert_eq!((&text[error.places()[0].range.clone()], error.help()), ("depart", Some("did you mean 'departs'?")));
    assert_eq!(check(&["wait"]).unwrap_err().help(), Some("name one of the policy's actions: 'wait'"));
}

#[test]
fn a_policy_needs_at_least_one_contract() {
    let error = accepted("// later").check_actions(&["open".to_owned()]).unwrap_err();
    assert_eq!(error.kind().code(), "semantic[no-contract]");
}
