//! What contracts say about an action, given facts.

use policy_compiler::Source;
use policy_compiler::contract::Value::{Bool, Float, Int};
use policy_compiler::contract::{Contracts, Value, compile};
use policy_tools::contract::evaluate;

/// Contracts over the facts `n`, `x` and `y`, each given as a mode and the sections after `CONTEXT`.
fn contracts(bodies: &[(&str, &str)]) -> Contracts {
    let texts = bodies.iter().enumerate().map(|(index, (mode, body))| {
        format!("CONTRACT C{index} {{ {mode} CONTEXT {{ ENTITIES {{ n: int x: float y: float }} }} {body} }}")
    });
    compile(&Source::new(&texts.collect::<Vec<_>>().join("\n"))).unwrap()
}

fn facts(n: i64, x: f64, y: f64) -> [Value; 3] {
    [Int(n), Float(x), Float(y)]
}

fn violated<'a>(contracts: &'a Contracts, action: &str, facts: &[Value]) -> Vec<&'a str> {
    let outcome = evaluate(contracts, action, facts).unwrap();
    outcome.violations.iter().map(|(_, clause)| clause.source.as_deref().unwrap()).collect()
}

fn logged<'a>(contracts: &'a Contracts, action: &str, facts: &[Value]) -> Vec<&'a str> {
    evaluate(contracts, action, facts).unwrap().logs.iter().map(|(_, log)| &*log.message).collect()
}

/// Which of the signs hold between two facts.
fn holding(left: Value, right: Value, signs: &[&str]) -> String {
    let clauses: Vec<_> = signs.iter().map(|sign| format!("FORBID go WHEN l {sign} r [SOURCE:{sign}]")).collect();
    let text = format!(
        "CONTRACT A {{ CONTEXT {{ ENTITIES {{ l: {} r: {} }} }} TRIGGER {{ go }} PROHIBITION {{ {} }} }}",
        left.kind().name(),
        right.kind().name(),
        clauses.join(" "),
    );
    violated(&compile(&Source::new(&text)).unwrap(), "go", &[left, right]).join(" ")
}

#[test]
fn numbers_compare_exactly() {
    const SIGNS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
    const TWO_TO_53: f64 = 9_007_199_254_740_992.0;
    const TWO_TO_63: f64 = 9_223_372_036_854_775_808.0;
    for (less, greater) in [
        (Int(1), Int(2)),
        (Float(0.25), Float(0.5)),
        (Int(1), Float(1.5)),
        (Float(-1.5), Int(-1)),
        (Float(-0.5), Int(0)),
        (Float(TWO_TO_53), Int((1 << 53) + 1)),
        (Int(i64::MAX), Float(TWO_TO_63)),
        (Float(-TWO_TO_63), Int(i64::MIN + 1)),
        (Int(i64::MAX), Float(f64::INFINITY)),
        (Float(f64::NEG_INFINITY), Int(i64::MIN)),
    ] {
        assert_eq!(holding(less.clone(), greater.clone(), &SIGNS), "!= < <=", "{less:?} {greater:?}");
        assert_eq!(holding(greater, less, &SIGNS), "!= > >=");
    }
    for (left, right) in
        [(Int(3), Int(3)), (Int(0), Float(-0.0)), (Float(0.0), Float(-0.0)), (Float(-TWO_TO_63), Int(i64::MIN))]
    {
        assert_eq!(holding(left, right, &SIGNS), "== <= >=");
    }
}

#[test]
fn strings_and_bools_are_equal_or_not() {
    let string = |text: &str| Value::String(text.into());
    assert_eq!(holding(string("up"), string("up"), &["==", "!="]), "==");
    assert_eq!(holding(string("up"), string("Up"), &["==", "!="]), "!=");
    assert_eq!(holding(Bool(false), Bool(false), &["==", "!="]), "==");
    assert_eq!(holding(Bool(false), Bool(true), &["==", "!="]), "!=");
}

#[test]
fn a_false_ensure_or_a_true_forbid_is_a_violation() {
    let body = "TRIGGER { go } GUARANTEE { ENSURE go WHEN n > 0 AND n < 5 [SOURCE:e] }
                PROHIBITION { FORBID go WHEN n == 3 OR n > 8 [SOURCE:f] }";
    let contracts = contracts(&[("", body)]);
    for (n, expected) in [(0, &["e"][..]), (1, &[]), (3, &["f"]), (9, &["e", "f"])] {
        assert_eq!(violated(&contracts, "go", &facts(n, 0.0, 0.0)), expected);
    }
}

#[test]
fn no_when_means_true() {
    let body = "TRIGGER { go } GUARANTEE { ENSURE go [SOURCE:e] } PROHIBITION { FORBID go [SOURCE:f] }";
    assert_eq!(violated(&contracts(&[("", body)]), "go", &facts(0, 0.0, 0.0)), ["f"]);
}

#[test]
fn a_contract_applies_to_a_listed_action_when_its_trigger_holds() {
    let contracts = contracts(&[
        (
            "",
            "TRIGGER { go WHEN n > 0 stop } GUARANTEE { ENSURE go WHEN n > 5 [SOURCE:e] } PROHIBITION { FORBID go [SOURCE:f] }",
        ),
        ("", "TRIGGER { open } PROHIBITION { FORBID open [SOURCE:other] }"),
    ]);
    assert_eq!(violated(&contracts, "go", &facts(1, 0.0, 0.0)), ["e", "f"]);
    assert!(violated(&contracts, "go", &facts(0, 0.0, 0.0)).is_empty());
    assert!(violated(&contracts, "stop", &facts(1, 0.0, 0.0)).is_empty());
}

#[test]
fn a_nan_violates_the_clauses_that_mention_it_whatever_else_they_say() {
    let body = "TRIGGER { go WHEN n > 0 } GUARANTEE { ENSURE go WHEN n == n OR x > 0 [SOURCE:e] }
                PROHIBITION { FORBID go WHEN n != n AND 0 < x [SOURCE:f] FORBID go WHEN y > 1 [SOURCE:y] }";
    let contracts = contracts(&[("", body)]);
    assert!(violated(&contracts, "go", &facts(1, f64::INFINITY, 0.0)).is_empty());
    assert_eq!(violated(&contracts, "go", &facts(1, f64::NAN, 0.0)), ["e", "f"]);
    assert_eq!(violated(&contracts, "go", &facts(0, f64::NAN, 0.0)), ["e", "f"]);
}

#[test]
fn a_nan_in_a_trigger_violates_every_clause_about_that_action() {
    let body = "TRIGGER { go WHEN n > 0 AND y > 0 stop }
                GUARANTEE { ENSURE go [SOURCE:a] ENSURE go WHEN y == x OR x == 1 [SOURCE:b] ENSURE stop [SOURCE:c] }";
    let contracts = contracts(&[("", body)]);
    assert_eq!(violated(&contracts, "go", &facts(0, 1.0, f64::NAN)), ["a", "b"]);
    assert!(violated(&contracts, "stop", &facts(0, 1.0, f64::NAN)).is_empty());
}

#[test]
fn only_an_enforced_contract_blocks_and_every_mode_reports() {
    let body = "TRIGGER { go } PROHIBITION { FORBID go }";
    let modes = [("", false), ("ENFORCEMENT_MODE: enforced", false), ("ENFORCEMENT_MODE: advisory", true)];
    for (mode, permitted) in modes {
        let contracts = contracts(&[("ENFORCEMENT_MODE: audit", body), (mode, body)]);
        let outcome = evaluate(&contracts, "go", &facts(0, 0.0, 0.0)).unwrap();
        assert_eq!(outcome.permitted(), permitted, "{mode}");
        assert_eq!(outcome.violations.iter().map(|(contract, _)| &*contract.name).collect::<Vec<_>>(), ["C0", "C1"]);
    }
}

#[test]
fn logs_follow_their_own_contracts_trigger_and_violations() {
    let contracts = contracts(&[
        (
            "",
            r#"TRIGGER { go WHEN n > 0 AND x < 1 stop } PROHIBITION { FORBID go WHEN n > 5 OR y > 1 }
               OBSERVABILITY { LOG "bad" ON violation LOG "go" ON go LOG "stop" ON stop }"#,
        ),
        ("", r#"TRIGGER { go } OBSERVABILITY { LOG "never" ON violation LOG "seen" ON go }"#),
    ]);
    assert_eq!(logged(&contracts, "go", &facts(0, 0.0, 0.0)), ["seen"]);
    assert_eq!(logged(&contracts, "go", &facts(1, 0.0, 0.0)), ["go", "seen"]);
    assert_eq!(logged(&contracts, "go", &facts(6, 0.0, 0.0)), ["bad", "go", "seen"]);
    assert_eq!(logged(&contracts, "go", &facts(0, f64::NAN, 0.0)), ["bad", "go", "seen"]);
    assert_eq!(logged(&contracts, "go", &facts(0, 0.0, f64::NAN)), ["bad", "seen"]);
    assert_eq!(logged(&contracts, "stop", &facts(6, 0.0, 0.0)), ["stop"]);
}

#[test]
fn an_unknown_action_or_wrong_facts_are_errors() {
    let contracts = contracts(&[("", "TRIGGER { depart }")]);
    let error = |action: &str, facts: &[Value]| evaluate(&contracts, action, facts).unwrap_err().to_string();
    assert_eq!(error("dpeart", &facts(0, 0.0, 0.0)), "no TRIGGER lists the action 'dpeart'; did you mean 'depart'?");
    assert_eq!(error("depart", &[Int(0)]), "the fact 'x' is missing");
    assert_eq!(error("depart", &[Int(0), Float(0.0), Int(0)]), "the fact 'y' must have the type float, not int");
    assert_eq!(error("depart", &[Int(0), Float(0.0), Float(0.0), Int(0)]), "too many facts: expected 3, found 4");
}
