//! Random manifests, from fixed seeds. A failure prints its input.

use fastrand::Rng;
use policy_compiler::Source;
use policy_tools::prml::{self, Format};
use serde_json::{Map, Value};

/// Pieces of strings, near the quoting rules. None makes a plain string that YAML input takes for
/// a number, such as `1e5`.
const PIECES: &[&str] =
    &["a", "on", "null", "1", "7", " ", ":", "#", "-", "?", "'", "\"", "[", "}", ",", "~", "\\", "\u{e9}", "\u{1f512}"];

fn string(rng: &mut Rng) -> String {
    (0..rng.usize(..4)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

fn mapping(rng: &mut Rng, depth: usize) -> Value {
    Value::Object((0..rng.usize(..5)).map(|_| (string(rng), value(rng, depth, true))).collect::<Map<_, _>>())
}

fn value(rng: &mut Rng, depth: usize, may_be_list: bool) -> Value {
    match rng.u8(..8) {
        0 => rng.choice([Value::Null, true.into(), false.into()]).unwrap(),
        1 => (rng.i64(..) >> rng.u8(..64)).into(),
        2 => f64::from_bits(rng.u64(..)).into(),
        3 | 4 if depth > 0 => mapping(rng, depth - 1),
        5 if depth > 0 && may_be_list => (0..rng.usize(..4)).map(|_| value(rng, depth - 1, false)).collect(),
        _ => string(rng).into(),
    }
}

fn emit(text: &str, format: Format) -> String {
    let source = Source::new(text);
    prml::emit(&source, format).unwrap_or_else(|error| panic!("{text}\n{}", error.render(&source)))
}

#[test]
fn canonical_text_verifies_and_reads_back_as_itself() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1000 {
        let json = mapping(&mut rng, 4).to_string();
        let canonical = emit(&json, Format::Json);
        assert_eq!(prml::verify(canonical.as_bytes()), Ok(()), "{json}");
        assert_eq!(emit(&canonical, Format::Yaml), canonical, "{json}");
        assert_eq!(emit(&json, Format::Yaml), canonical, "{json}");
    }
}

#[test]
fn a_float_keeps_its_bits() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..2000 {
        let float = (rng.f64() - 0.5) * 10_f64.powi(rng.i32(-8..20));
        let canonical = emit(&format!("{{\"n\": {float:.25e}}}"), Format::Json);
        assert_eq!(canonical["n:".len()..].trim().parse().map(f64::to_bits), Ok(float.to_bits()), "{canonical}");
    }
}

#[test]
fn edited_text_is_refused_or_still_canonical() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..3000 {
        let mut text = emit(&mapping(&mut rng, 3).to_string(), Format::Json);
        let (at, _) = rng.choice(text.char_indices().collect::<Vec<_>>()).unwrap();
        match rng.choice([None, None, Some(' '), Some('\n'), Some('\''), Some(':'), Some('#'), Some('a')]).unwrap() {
            Some(c) => text.insert(at, c),
            None => drop(text.remove(at)),
        }
        // Losing its point turns a float into a string that YAML input takes for a number.
        let holds_such_a_string = |word: &str| word.contains(['e', '.']) && word.parse::<f64>().is_ok();
        match prml::verify(text.as_bytes()) {
            Err(error) => assert!(text.get(error.places()[0].range.clone()).is_some(), "{text}"),
            Ok(()) if text.split([' ', '\n', ':']).any(holds_such_a_string) => {}
            Ok(()) => assert_eq!(emit(&text, Format::Yaml), text),
        }
    }
}
