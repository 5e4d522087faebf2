//! A file means the same however it was saved, or its message names the cause.

use policy_compiler::{Options, Position, Source, compile};

use crate::support::{chart, refused};

const POLICY: &str = "# größe\ntest(a) # one\n  ; act(x)\n";

fn report(bytes: &[u8]) -> String {
    let source = Source::read("p.policy", bytes).unwrap();
    compile(&source, &Options::default()).unwrap_err().first().render(&source)
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let windows = format!("\u{feff}{}", POLICY.replace('\n', "\r\n"));
    let source = Source::read("p.policy", windows.as_bytes()).unwrap();
    assert_eq!(source.text(), POLICY);
    assert_eq!(chart(&windows), chart(POLICY));
    assert_eq!(report(format!("{windows}$").as_bytes()), report(format!("{POLICY}$").as_bytes()));
    assert_eq!(Source::new("\r\r\n\n\r").text(), "\r\n\n\r");
}

#[test]
fn utf_16_is_named_with_or_without_a_byte_order_mark() {
    for text in ["test(a)", "# one\r\ntest(a)", "\u{feff}test(a)", POLICY] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let report = report(&text.encode_utf16().flat_map(order).collect::<Vec<u8>>());
            assert!(report.starts_with("p.policy: the file is not UTF-8") && report.contains("UTF-16"), "{report}");
        }
    }
}

#[test]
fn latin_1_is_named_where_it_starts() {
    assert!(report(b"test(a) ;\n# gr\xf6\xdfe").starts_with("p.policy: line 2 col 5: the file is not UTF-8"));
}

#[test]
fn characters_that_editors_put_in_are_named() {
    for (text, cause) in [
        ("test(“a”)", "curly quote"),
        ("test(\"a”)", "curly quote"),
        ("test(‘a’)", "curly quote"),
        ("test(a)\u{a0}; act(x)", "no-break space"),
        ("test\u{a0}(a)", "no-break space"),
        ("chart { start\u{a0}a }", "no-break space"),
        ("test(a) ;\u{feff} act(x)", "byte order mark"),
        ("test(a\u{200b})", "invisible"),
        ("te\u{200b}st(a)", "invisible"),
        ("let\u{a0}f = eps f", "no-break space"),
        ("test(a–b)", "dash"),
        ("# one\rtest(a)", "carriage return"),
    ] {
        refused(text, "parse", cause);
    }
}

#[test]
fn bad_escapes_are_named() {
    for (escape, cause) in [
        (r"\N{DASH}", r"\N{..}"),
        (r"\ud800", "surrogate"),
        (r"\U00110000", "past the last"),
        (r"\UFFFFFFFF", "past the last"),
        (r"\xe", "2 hexadecimal digits"),
        (r"\u12é4", "4 hexadecimal digits"),
        ("\\", "never ends"),
        ("\\\n", "never ends"),
    ] {
        refused(&format!("test(\"{escape}\")"), "parse", cause);
    }
}

#[test]
fn columns_count_characters() {
    let source = Source::new("é\n🦀é$\n");
    let positions = [0, 2, 3, 5, 9, 11, 99].map(|offset| source.position(offset));
    let expected = [(1, 1), (1, 2), (2, 1), (2, 1), (2, 3), (3, 1), (3, 1)];
    assert_eq!(positions, expected.map(|(line, column)| Position { line, column }));
}
