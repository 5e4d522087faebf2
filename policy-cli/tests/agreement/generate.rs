//! Random contracts and facts, drawn from few values so that ties and boundaries are common.

use std::fmt::Write;

use fastrand::Rng;

pub const ACTIONS: [&str; 3] = ["a", "b", "c"];

const INTS: [i64; 9] = [0, 1, -1, 2, 1 << 53, (1 << 53) + 1, -(1 << 53) - 1, i64::MAX, i64::MIN];
const FLOATS: [f64; 8] = [0.0, -0.0, 0.5, 1.0, -1.0, 9.007_199_254_740_992e15, 9.223_372_036_854_776e18, -9.3e18];
const STRINGS: [&str; 4] = ["", "eu", "é \"x\"", "\\"];

pub struct Facts {
    pub ints: [i64; 2],
    pub floats: [f64; 2],
    pub string: &'static str,
    pub flag: bool,
}

fn pick<T: Copy>(random: &mut Rng, values: &[T]) -> T {
    values[random.usize(..values.len())]
}

pub fn facts(random: &mut Rng) -> Facts {
    let float = |random: &mut Rng| match random.u8(..12) {
        0 => f64::NAN,
        1 => f64::INFINITY,
        _ => pick(random, &FLOATS),
    };
    Facts {
        ints: [pick(random, &INTS), pick(random, &INTS)],
        floats: [float(random), float(random)],
        string: pick(random, &STRINGS),
        flag: random.bool(),
    }
}

fn number(random: &mut Rng) -> String {
    match random.u8(..4) {
        0 => pick(random, &INTS).to_string(),
        1 => format!("{:.1}", pick(random, &FLOATS)),
        _ => pick(random, &["E.i", "j", "E.x", "y", "cap"]).to_owned(),
    }
}

fn condition(random: &mut Rng, depth: u8) -> String {
    let equality = pick(random, &["==", "!="]);
    match random.u8(..if depth == 0 { 4 } else { 7 }) {
        0 => format!("E.s {equality} {:?}", pick(random, &STRINGS)),
        1 => format!("{} {equality} flag", random.bool()),
        2 | 3 => format!("{} {} {}", number(random), pick(random, &["==", "!=", "<", "<=", ">", ">="]), number(random)),
        4 => format!("({})", condition(random, depth - 1)),
        _ => {
            let (left, right) = (condition(random, depth - 1), condition(random, depth - 1));
            format!("{left} {} {right}", pick(random, &["AND", "OR"]))
        }
    }
}

fn when(random: &mut Rng, omitted_of_8: u8) -> String {
    if random.u8(..8) < omitted_of_8 { String::new() } else { format!("WHEN {}", condition(random, 3)) }
}

/// Up to four contracts, often with more clauses than one word of an outcome holds.
pub fn source(random: &mut Rng) -> String {
    let mut text = String::new();
    for contract in 0..random.usize(1..=4) {
        let actions = if contract == 0 { &ACTIONS[..] } else { &ACTIONS[random.usize(..3)..] };
        let (mode, cap) = (pick(random, &["enforced", "advisory", "audit"]), pick(random, &INTS));
        writeln!(text, "CONTRACT C{contract} {{ ENFORCEMENT_MODE: {mode}").unwrap();
        text += "CONTEXT { ENTITIES E { i: int x: float s: string } ENTITIES { j: int y: float flag: bool }";
        writeln!(text, " CONSTANTS {{ cap: int == {cap} }} }} TRIGGER {{").unwrap();
        for action in actions {
            writeln!(text, "{action} {}", when(random, 4)).unwrap();
        }
        for (section, keyword) in [("GUARANTEE", "ENSURE"), ("PROHIBITION", "FORBID")] {
            writeln!(text, "}} {section} {{").unwrap();
            for clause in 0..pick(random, &[0, 1, 3, 20]) {
                let tag = if random.bool() { format!("[SOURCE:{keyword} {clause}]") } else { String::new() };
                writeln!(text, "{keyword} {} {} {tag}", pick(random, actions), when(random, 1)).unwrap();
            }
        }
        text += "} OBSERVABILITY {\n";
        for log in 0..random.usize(..4) {
            let on = if random.bool() { "violation" } else { pick(random, actions) };
            writeln!(text, "LOG \"message {contract}.{log}\" ON {on}").unwrap();
        }
        text += "} }\n";
    }
    text
}
