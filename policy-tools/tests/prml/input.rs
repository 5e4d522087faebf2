//! What the JSON and YAML readers accept, and how they refuse the rest.

use policy_compiler::{Diagnostic, Kind, Source};
use policy_tools::prml;
use policy_tools::prml::Format::{self, Json, Yaml};

fn emit(format: Format, text: &str) -> Result<String, Diagnostic> {
    prml::emit(&Source::new(text), format)
}

#[track_caller]
fn refuses(format: Format, text: &str, line: usize, cause: &str) {
    let error = emit(format, text).expect_err(text);
    let report = error.render(&Source::new(text));
    assert!(report.starts_with(&format!("line {line} ")) && error.message().contains(cause), "{report}");
    assert!(error.kind() == &Kind::Manifest && error.help().is_some(), "{report}");
}

#[test]
fn both_formats_refuse_what_no_manifest_may_hold() {
    for format in [Json, Yaml] {
        let refuses_entry = |entry: &str, cause| refuses(format, &format!("{{\"a\": 1,\n {entry}}}"), 2, cause);
        refuses_entry(r#""\u0061": 1"#, "duplicate key 'a'");
        refuses_entry(r#""b": [1, []]"#, "directly in a list");
        refuses_entry(r#""b": -2e308"#, "not a finite");
        refuses_entry(r#""b": "cafe\u0301""#, "NFC");
        refuses_entry(r#""\u212b": 1"#, "NFC");
        refuses_entry(r#""b": "\udc00""#, "invalid");
        refuses_entry(r#""b": "\ud800x""#, "invalid");
        refuses_entry("\"b\": \"\u{10ffff}\"", "U+10FFFF");
        for code in ["0000", "0009", "000A", "001F", "007F", "0080", "009F", "2028", "2029", "FEFF", "FFFE", "FFFF"] {
            refuses_entry(&format!(r#""b": "x\u{code}""#), code);
            refuses_entry(&format!(r#""x\u{code}": 1"#), code);
        }
        refuses_entry(&format!("\"threshold\": {},\n \"version\": \"prml/0.1\"", "9".repeat(400)), "not a finite");
        refuses(format, "\n[1]", 2, "root");
        refuses(format, "\"word\"", 1, "root");
    }
}

#[test]
fn nesting_stops_after_100_levels() {
    let maps = |depth: usize| format!("{}1{}", "{\"k\": ".repeat(depth), "}".repeat(depth));
    for format in [Json, Yaml] {
        assert_eq!(prml::verify(emit(format, &maps(100)).unwrap().as_bytes()), Ok(()));
        refuses(format, &maps(101), 1, "100 deep");
        refuses(format, &"{\"k\": [".repeat(100_000), 1, "100 deep");
    }
    refuses(Json, &"[".repeat(100_000), 1, "root");
    refuses(Yaml, &"[".repeat(100_000), 1, "100 deep");
    refuses(Yaml, &format!("k:\n{}", "- ".repeat(100_000)), 2, "directly in a list");
}

#[test]
fn empty_input_is_refused() {
    for (format, text) in [(Json, ""), (Json, " \n"), (Yaml, ""), (Yaml, "\u{feff}"), (Yaml, "# later\n")] {
        assert_eq!(emit(format, text).unwrap_err().message(), "the file holds no manifest");
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    assert_eq!(emit(Json, "\u{feff}{\r\n\"a\": \"x y\"\r\n}\r\n").unwrap(), "a: x y\n");
    assert_eq!(emit(Yaml, "\u{feff}a: >-\r\n  x\r\n  y\r\n").unwrap(), "a: x y\n");
}

#[test]
fn another_encoding_is_refused() {
    let source = Source::read("m.yaml", &b"a: caf\xe9\n"[..]).unwrap();
    assert_eq!(prml::emit(&source, Yaml).unwrap_err().kind(), &Kind::Encoding);
}

#[test]
fn json_is_strict() {
    for rest in ["1,}", "01}", "NaN}", "'x'}", "1} {}", "1 // why\n}", "\"x", "\u{201c}x\u{201d}}"] {
        refuses(Json, &format!("{{\n\"a\": {rest}"), 2, "invalid JSON");
    }
}

#[test]
fn yaml_words_follow_yaml_1_2() {
    let yaml =
        "---\n# note\nl: [yes, off, True, ~, NULL, 3e-7, -0, '3', inf, 0o8, <<] # more\nempty:\non: \"x\"\n...\n";
    let items = "- 'yes'\n- 'off'\n- true\n- null\n- null\n- 3.0e-07\n- 0\n- '3'\n- inf\n- 0o8\n- '<<'\n";
    assert_eq!(emit(Yaml, yaml).unwrap(), format!("empty: null\nl:\n{items}'on': x\n"));
}

#[test]
fn yaml_refuses_words_that_parsers_read_differently() {
    let numbers = "007 09 0xff 0o7 0b11 2_500 4:20 4:20.5 .25 -.25 3. 3.e2 +3 +3e2";
    for (words, cause) in [
        (numbers, "looks like a number"),
        (".inf -.INF .NaN", "not a finite"),
        ("2031-01-02 2031-01-02T03:04:05Z", "timestamp"),
    ] {
        for word in words.split(' ') {
            refuses(Yaml, &format!("a: 1\nb: {word}\n"), 2, cause);
            assert!(emit(Yaml, &format!("b: '{word}'\n")).unwrap().contains(word));
        }
    }
}

#[test]
fn yaml_refuses_what_json_cannot_say() {
    for (rest, cause) in [
        ("b: &one 1", "anchor"),
        ("b: &list [x, x]\nc: &more [*list, *list]", "anchor"),
        ("b: &map {}", "anchor"),
        ("b: *nowhere", "anchor"),
        ("b: !!binary AAAA", "tag"),
        ("b: !!set {x}", "tag"),
        ("b: !mine []", "tag"),
        ("<<: {b: 1}", "merge"),
        ("7: x", "key must be a string"),
        ("false: x", "key must be a string"),
        ("~: x", "key must be a string"),
        ("[b]: x", "key must be a string"),
        ("---\nb: 1", "second YAML document"),
        ("b: c: d", "invalid YAML"),
    ] {
        refuses(Yaml, &format!("a: 1\n{rest}\n"), 2, cause);
    }
    refuses(Yaml, "a: |\n  text\n", 1, "line break");
}

#[test]
fn pasted_text_gets_its_own_fix() {
    for (format, text, fix) in [
        (Json, "```json\n{}\n```\n", "Markdown fence"),
        (Yaml, "```yaml\na: 1\n```\n", "Markdown fence"),
        (Json, "{\"a\": Infinity}", "finite number"),
        (Json, "{\u{201c}a\u{201d}: 1}", "curly quote"),
        (Yaml, "a:\u{a0}1\n", "no-break space"),
    ] {
        assert!(emit(format, text).unwrap_err().help().unwrap().contains(fix), "{text}");
    }
}

#[test]
fn the_caret_follows_non_ascii_text() {
    for (format, text) in [
        (Json, "{\"\u{e9}\u{e9}\": 1,\n \"\u{e9}\": 1, \"b\": 1e999}"),
        (Yaml, "# \u{e9}\u{e9}\n{\u{e9}\u{e9}: 1, # \u{e9}\n \u{e9}: 1, b: 1e999}"),
    ] {
        assert_eq!(&text[emit(format, text).unwrap_err().places()[0].range.clone()], "1e999");
    }
}
