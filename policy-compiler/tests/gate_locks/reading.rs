//! A lock file is canonical, reads back as the same gate, and is refused after any other edit.

use policy_compiler::gate::{Gate, GateRule, Logic};
use policy_compiler::{Lock, Model, Options, Source, Translation, compile, diff};
use policy_tools::prml;

use crate::{gate, locked, model, with_rules};

const POLICY: &str = include_str!("../data/locks/gate.policy");
const GOLDEN: &str = include_str!("../data/locks/gate.lock");

#[track_caller]
fn assert_reads_back(text: &str) {
    let model = model(text);
    prml::verify(Lock::new(model.clone()).text().as_bytes()).unwrap();
    let locked = locked(&model);
    assert_eq!(locked.fingerprint(), model.fingerprint(), "{text}");
    assert_eq!(diff(&locked, &model, &Translation::default()), Ok(Vec::new()), "{text}");
    let [Gate { arguments, rules, .. }, read] = [gate(&model), gate(&locked)];
    assert_eq!(*arguments, read.arguments, "{text}");
    for rule in rules {
        let GateRule { keys, receptions, logic, .. } = &read.rules[read.find_rule(&rule.name).unwrap()];
        assert_eq!((keys, receptions), (&rule.keys, &rule.receptions), "{text}");
        assert!(matches!(logic, Logic::Machine { .. }) || *logic == rule.logic, "{text}");
    }
}

#[test]
fn the_golden_file_is_written_and_read() {
    let lock = Lock::new(model(POLICY));
    assert_eq!(lock.text(), GOLDEN);
    assert_eq!(lock.check(&Source::new(&GOLDEN.replace('\n', " \r\n"))), Ok(None));
    assert_eq!(Lock::read(&Source::new(GOLDEN)).unwrap().text(), GOLDEN);
    assert_reads_back(POLICY);
}

#[test]
fn every_kind_of_body_reads_back() {
    let bodies = [
        "test(pay) requires test(ok) within 90s undone by test(reset)",
        "test(pay) only after test(ok) within 1500us until test(reset) if cents > 5",
        "never test(pay) after test(ok) | test(reset) within 36500d until test(ping)",
        "never test(pay) before test(ok) if true",
        "never test(pay) | test(ok) if false",
        "test(pay) only if guard(a) or not (guard(\"b c\") and rush)",
        "test(ok) leads to test(pay) within 2h",
        "at most 0 test(pay)",
        "at most 4294967295 cents of test(pay where rush) | test(pay where fee < -1) within 1d",
        "at most 3 test(pay) until test(pay where rush)",
        "never test(pay) after test(ping where n < -2147483648 or n == 4294967295)",
        "(test(ok) ; test(pay where cents > 5) | test(pay where guard(g)))*",
        "(except(pay) | test(pay where why == late))* ; any",
        "not(any* ; test(pay where rush) ; test(ok) ; any*)",
        "chart { start a  from a on ok goto \"b: '\"  from \"b: '\" on pay goto a  from a on else goto a }",
        "statechart { state a { on pay if cents > 999 goto b else if rush goto a  on ok } state b { on reset goto a } }",
        "statechart ordered { var k: 0..=2 = 0  state a { on pay if k < 2 and guard(g) set(k = k + 1) raise(up) \
         on up if k == 2 goto b  on up } state b { on ok, reset goto a } }",
        "statechart { parallel p { state a { on pay if why == lost } state b { on pay if cents > fee else refuse } } }",
    ];
    for body in bodies {
        for keys in ["", "per order"] {
            assert_reads_back(&with_rules(&format!(
                "rule r {keys} {{ {body} }} rule a {{ never test(ping) if guard(h) }}"
            )));
        }
    }
    assert_reads_back(&with_rules(
        "rule r { eventually test(ok) } rule nothing { eps } rule s { statechart { state a } }",
    ));
}

#[test]
fn keys_that_a_condition_gives_read_back() {
    for body in [
        "never test(pay where user == who) after test(ok where who == by)",
        "never test(pay where (rush or cents > 1) and user == who) after test(ok where by == who and by != order)",
        "at most 2 test(pay where user == who) | test(pay where order == who) until test(reset)",
        "(test(pay where user == who) ; test(pay where order == who and rush) | test(ping))*",
    ] {
        assert_reads_back(&with_rules(&format!("rule r per who {{ {body} }}")));
    }
}

fn condition(random: &mut fastrand::Rng, depth: usize) -> String {
    let atoms = [
        "rush",
        "rush == false",
        "true != rush",
        "true",
        "false",
        "guard(g)",
        "5 < cents",
        "cents >= fee",
        "fee != -5",
        "why == late",
        "lost != why",
        "order == user",
        "order != \"\"",
        "cents <= 2 * 3 + 1",
    ];
    match random.usize(..if depth == 0 { 1 } else { 5 }) {
        0 => atoms[random.usize(..atoms.len())].to_owned(),
        1 => format!("not {}", condition(random, depth - 1)),
        2 => format!("({})", condition(random, depth - 1)),
        3 => format!("({} and {})", condition(random, depth - 1), condition(random, depth - 1)),
        _ => format!("({} or {})", condition(random, depth - 1), condition(random, depth - 1)),
    }
}

#[test]
fn random_conditions_read_back() {
    for seed in 0..150 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let [a, b, c] = [(); 3].map(|()| condition(random, 4));
        assert_reads_back(&with_rules(&format!(
            "rule p per order {{ never test(pay where {a} or cents == 77) after test(ok) if {b} }}
             rule q {{ test(pay) only if {c} }}
             rule s per user {{ statechart {{ state a {{ on pay if {b} goto b }} state b {{ on pay if {c} goto a }} }} }}"
        )));
    }
}

#[test]
fn odd_names_and_texts_read_back() {
    let odd = [
        "a: b",
        "'",
        " #",
        "\\\"",
        "\\\\u{41}",
        "\\n",
        "\\u{1b}",
        "\\u{1f600}",
        "e\\u{301}",
        " ",
        "}",
        "a/1",
        "*/",
        "//",
        "null",
        "1",
        "any",
        "else",
        "system",
        "rule",
        "ignore",
        "events",
        "const",
        "where",
        "per",
        "assert",
        "rules:",
    ];
    for name in odd {
        assert_reads_back(&format!(
            "events \"{name}\"(t: text(9)), z
             system {{
                 rule \"{name}\" per t {{ never test(\"{name}\" where t == \"{name}\") after test(z) if guard(\"{name}\") }}
                 rule m {{ test(\"{name}\" where t != \"{name}\") ; test(\"{name}\") }}
                 rule s {{ statechart {{ state a {{ on \"{name}\" if guard(\"{name}\") }} }} }}
             }}"
        ));
        assert_reads_back(&format!("ignore \"{name}\" system {{ rule r {{ at most 1 test(z) }} }}"));
    }
    for name in ["of", "per", "test", "where", "guard", "in", "min", "null", "yes", "text", "int"] {
        assert_reads_back(&format!(
            "events e({name}: 0..=9), f(w: [{name}, z])
             system {{ rule r per {name} {{ at most 9 {name} of test(e where {name} > 1) }}
                       rule s {{ never test(f where w == {name}) }} }}"
        ));
    }
}

#[test]
fn a_system_that_only_an_assertion_makes_a_gate_reads_back_as_one() {
    assert_reads_back("system { rule r { never test(a) if guard(g) } } assert never test(a where guard(g))");
}

#[test]
fn the_deepest_condition_reads_back() {
    let nested = |depth: usize| {
        let condition = format!("{}rush == false{}", "(cents == 1 or ".repeat(depth), ")".repeat(depth));
        with_rules(&format!("rule r {{ never test(pay where cents == 2 or {condition}) }}"))
    };
    let compiles = |text: &String| compile(&Source::new(text), &Options::default()).is_ok();
    let deepest = (1..1000).map(nested).take_while(compiles).last().unwrap();
    assert!(deepest.matches(" or ").count() > 30);
    assert_reads_back(&deepest);
}

#[test]
fn an_ignored_event_keeps_its_arguments() {
    assert_reads_back("events a(n: int), b(n: int) ignore b system { rule r { never test(a where n > 0) } }");
}

#[test]
fn a_key_cannot_be_named_like_a_word_of_its_events() {
    let text = "events e(why: [late, lost]), f(late: int)
                system { rule r per late { statechart { state a { on e if why == late  on f } } } }";
    let error = compile(&Source::new(text), &Options::default()).unwrap_err();
    assert_eq!(error.first().message(), "'late' is both a key and a word of 'e'");
}

#[test]
fn what_the_writer_would_not_write_is_refused() {
    let edits = [
        ("within 1h", "within 60min"),
        ("[damaged, late, other]", "[late, damaged, other]"),
        ("cents > 10000", "10000 < cents"),
        ("- refund/3\n", ""),
        ("- refund/3\n", "- refund/03\n"),
        ("- refund/3\n", "- refund/3\n    - refund/64\n"),
        ("    per: user\n", "    per: user \"why\"\n"),
        ("- budget:", "- zudget:"),
        ("- flow:", "- budget:"),
        ("test(send_mail) within 1min", "test(send_mail) within 1min } rule z { never test(refund)"),
        ("property: at most 60 test(send_mail) within 1min", "property: test(send_mail)"),
        ("ignored:\n- ping", "ignored:\n- new_day\n- ping"),
        ("goto held", "act(x) goto held"),
    ];
    for (old, new) in edits {
        assert!(GOLDEN.contains(old), "{old}");
        let error = Lock::read(&Source::new(&GOLDEN.replacen(old, new, 1))).err();
        assert!(error.is_some_and(|it| it.message().starts_with("this is not a policy's lock file")), "{new}");
    }
}

#[test]
fn a_file_that_lacks_or_repeats_a_line_is_refused_or_is_another_gate() {
    let manifest = model(POLICY).manifest();
    let lines: Vec<&str> = manifest.split_inclusive('\n').collect();
    for at in 0..lines.len() {
        for edited in [[&lines[..at], &lines[at + 1..]], [&lines[..=at], &lines[at..]]] {
            let text = edited.concat().concat();
            let read = Model::from_lock(&Source::new(&text));
            assert!(read.map_or(true, |model| model.manifest() == text), "{text}");
        }
    }
}

#[test]
fn a_check_names_what_has_changed() {
    let notes = |text: &str| Lock::new(model(text)).check(&Source::new(GOLDEN)).unwrap_err().notes().to_vec();
    assert_eq!(
        notes(&POLICY.replace("15min", "16min").replace("text(64)", "text(65)").replace("rule rate", "rule pace")),
        ["event changed: fetch", "rule changed: large", "rule added: pace", "rule removed: rate"]
    );
    assert_eq!(notes(&POLICY.replace("host approve, ", "host ")), ["event approve: `host` is gone"]);
    assert!(notes(&POLICY.replace("held", "on_hold"))[0].starts_with("both decide alike"));
    assert_eq!(notes("test(a)").last().unwrap(), "the locked policy is a gate, and this one is not");
}
