//! Comments change nothing, and `///` is kept for what it describes.

use policy_compiler::{Compiled, Options, Source, Topic, compile};

fn compiled(text: &str) -> Compiled {
    compile(&Source::new(text), &crate::support::lenient()).unwrap()
}

fn docs(text: &str) -> Vec<(Topic, String)> {
    compiled(text).docs.into_iter().map(|((topic, name), doc)| (topic, format!("{name}: {}", doc.trim()))).collect()
}

#[test]
fn every_kind_of_comment_is_white_space() {
    let plain = compiled("test(a)* ; test(\"é/*\")").model;
    let commented = compiled("//! é\r\ntest(/**/a)*/* ; /* é */\n# */; // /*\n/// é\ntest(\"\\u{e9}/*\") //").model;
    assert_eq!(plain.fingerprint(), commented.fingerprint());
    for text in ["test(a) /*/", "test(a) /", "test(a) // b\rtest(c)", "test(\"\\u{}\")", "test(\"\\u{d800}\")"] {
        assert!(compile(&Source::new(text), &Options::default()).is_err(), "{text}");
    }
}

#[test]
fn what_looks_like_conditional_compilation_is_no_comment() {
    for line in ["#[cfg(test)]", "#![allow(x)]", "#ifdef X", "#ifndef X", "#endif"] {
        for text in [format!("{line}\ntest(a)"), format!("test(a)\n  {line}\n| test(b)"), format!("test(a) {line}")] {
            crate::support::refused(&text, "parse", "has no effect in a policy");
        }
    }
    compiled("# [1]\n#if it rains\n// #[cfg(test)]\n# see #[cfg]\n/* #[x] */ test(\"#[x]\")");
}

#[test]
fn a_guard_has_the_comment_of_its_line() {
    let text = "/// Shut.\nguards shut  statechart { state s { on a if guard(shut) } }";
    assert_eq!(docs(text), [(Topic::Guard, "shut: Shut.".to_owned())]);
}

#[test]
fn a_list_shares_its_comment_with_the_names_that_have_none() {
    let text = "/// Shared.\n///\n/// More.\nevents a, /// Own.\n b
                //// No.\n# /// No.\n/*\n/// No.\n*/ actions x\n /// Noise.\n ignore c
                /// Of nothing.\n test(a) ; test(b) ; act(x)";
    let expected = ["a: Shared.\n\nMore.", "b: Own.", "c: Noise."];
    assert_eq!(docs(text), expected.map(|doc| (Topic::Event, doc.to_owned())));
}

#[test]
fn rules_keep_their_states_apart() {
    let text = "/// One.\nrule one { chart { start s\n/// First.\nstate s from s on a } }
                rule two { chart { start s\n/// Second.\nstate s from s on b } }";
    let state = |rule: &str| Topic::State(Some(rule.to_owned()));
    let expected = [(Topic::Rule, "one: One."), (state("one"), "s: First."), (state("two"), "s: Second.")];
    assert_eq!(docs(text), expected.map(|(topic, doc)| (topic, doc.to_owned())));
}

#[test]
fn one_long_comment_cannot_be_copied_without_end() {
    let names: Vec<String> = (0..4000).map(|number| format!("e{number}")).collect();
    let text = format!("/// {}\nevents {} any", "x".repeat(500_000), names.join(", "));
    assert_eq!(compile(&Source::new(&text), &Options::default()).unwrap_err().first().kind().code(), "work-limit");
}
