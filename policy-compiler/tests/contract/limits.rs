//! Both sides of every limit, and damaged text.

use policy_compiler::Source;
use policy_compiler::contract::{Condition, Value, compile};
use policy_tools::contract::evaluate;

use crate::support::{accepted, context, forbid, refused};

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn a_source_has_from_1_to_65536_bytes() {
    refused("", "limit[source-size]", "", "empty");
    assert_eq!(accepted(" ").contracts, []);
    let full = format!("//{}", "\u{e9}".repeat(32_767));
    assert_eq!((full.len(), accepted(&full).contracts), (65_536, vec![]));
    refused(&(full + "+"), "limit[source-size]", "", "65537 bytes");
}

#[test]
fn the_size_does_not_count_carriage_returns_or_a_byte_order_mark() {
    assert_eq!(accepted(&format!("\u{feff}{}", "\r\n".repeat(65_536))).contracts, []);
}

#[test]
fn conditions_values_and_types_nest_64_deep() {
    type Shape = fn(usize) -> String;
    let shapes: [(&str, Shape); 4] = [
        ("(", |depth| forbid(&nested("(", "n == 1", ")", depth))),
        ("(", |depth| forbid(&format!("n == {}", nested("(", "1", ")", depth)))),
        ("(", |depth| forbid(&nested("(", &format!("n == {}", nested("(", "1", ")", depth - 32)), ")", 32))),
        ("<", |depth| context(&format!("ENTITIES {{ a: {} }}", nested("L<", "int", ">", depth)))),
    ];
    for (bracket, shape) in shapes {
        assert_eq!(accepted(&shape(64)).contracts.len(), 1);
        for depth in [65, 20_000] {
            refused(&shape(depth), "limit[nesting]", bracket, "64 deep");
        }
    }
}

#[test]
fn calls_and_arguments_nest_64_deep() {
    let call = |depth| nested("f(", "1", ")", depth);
    let trigger = |depth| format!("CONTRACT A {{ TRIGGER {{ {} }} }}", call(depth));
    refused(&forbid(&call(64)), "unsupported[condition-form]", &call(64), "a call");
    refused(&trigger(64), "unsupported[arguments]", &call(63), "arguments");
    for depth in [65, 20_000] {
        refused(&forbid(&call(depth)), "limit[nesting]", "(", "64 deep");
        refused(&trigger(depth), "limit[nesting]", "(", "64 deep");
    }
}

#[test]
fn the_deepest_and_the_longest_conditions_fit_a_small_stack() {
    let run = || {
        let deep = accepted(&forbid(&nested("n == 1 OR n == 2 AND (", "n == 2", ")", 64)));
        let long = accepted(&forbid(&format!("{}n==2", "n==1OR ".repeat(9_000))));
        let siblings = accepted(&forbid(&format!("{}n==2", "(n==1)OR".repeat(100))));
        assert!(matches!(&long.contracts[0].clauses[0].when, Some(Condition::Any(parts)) if parts.len() == 9_001));
        for contracts in [deep, long, siblings] {
            let facts = [Value::Int(2), Value::Float(0.0), Value::Bool(true), Value::String("".into())];
            assert!(!evaluate(&contracts, "depart", &facts).unwrap().permitted());
        }
        refused(
            &forbid(&format!("n{} > 1", "-1".repeat(30_000))),
            "unsupported[arithmetic]",
            &format!("n{}", "-1".repeat(30_000)),
            "...",
        );
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn damaged_text_gives_the_same_well_formed_answer_twice() {
    const WHOLE: &str = "CONTRACT A { ENFORCEMENT_MODE: audit CONTEXT { ENTITIES C { n: int x: float l: L<int, M> }
        CONSTANTS K { s: string = \"a\\\"\" [SOURCE:t] } } TRIGGER { go() WHEN C.x > -1.5 stop } // note
        GUARANTEE { ENSURE go WHEN (C.n == (1) OR s != \"\u{e9}\") AND true == false [SOURCE:u] }
        PROHIBITION { FORBID stop } OBSERVABILITY { LOG \"m\" ON violation } }";
    let pieces: Vec<char> = "(){}[]<>=!\"\\/-.,:1a \n\r\0\u{e9}\u{201c}\u{1f6d7}".chars().collect();
    assert_eq!(accepted(WHOLE).fields.len(), 2);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let mut text: Vec<char> = WHOLE.chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..=text.len());
            let end = if random.u8(..8) == 0 { text.len() } else { text.len().min(at + random.usize(..4)) };
            text.splice(at..end, random.bool().then(|| pieces[random.usize(..pieces.len())]));
        }
        let source = Source::new(&text.into_iter().collect::<String>());
        let result = compile(&source);
        assert_eq!(result, compile(&source));
        if let Err(error) = result {
            let report = error.render(&source);
            assert!(error.message().starts_with(error.kind().code()), "{report}");
            assert!(error.places().iter().all(|place| source.text().get(place.range.clone()).is_some()), "{report}");
        }
    }
}
