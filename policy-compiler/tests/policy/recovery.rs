//! The parser goes on after a mistake, and each mistake gives one error.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use policy_compiler::{Diagnostic, Kind, Source, Token, TokenKind, compile, tokens_and_errors};

use crate::support::{cases, compiled, joined, lenient, marked, refused, uncapped};

fn errors(text: &str) -> Vec<Diagnostic> {
    let mut options = uncapped();
    options.allow = lenient().allow;
    compile(&Source::new(text), &options).map_or_else(|it| it.errors().cloned().collect(), |_| Vec::new())
}

fn report(text: &str, errors: &[Diagnostic]) -> String {
    errors.iter().map(|error| error.render(&Source::new(text)) + "\n").collect()
}

/// The errors of `text` point at just these pieces of it.
#[track_caller]
fn errors_at(text: &str, places: &[&str]) {
    let errors = errors(text);
    let found: Vec<&str> = errors.iter().map(|error| marked(text, error)[0]).collect();
    assert_eq!(found, places, "{}", report(text, &errors));
}

cases! {
    in_declarations: errors_at("events a b\nactons x\nallow no_progress\ntest(a) ; act(x)", &["b", "actons", "no_progress"]);
    in_fragments: errors_at("let f = tset(a)\nlet g test(b)\nlet h = test(c);\nlet i = f | g | h\ni", &["tset", "test", ";"]);
    in_one_expression: errors_at("(test(a ;\n tset(b) ;\n act(x y))*", &["(", "tset", "y"]);
    between_steps: errors_at("test(a)\ntest(b)\nact(x)\ntest(c)", &["test", "act", "test"]);
    in_a_chart: errors_at("chart {\nstrat a\nfrom a go goto b\nfrom b on go -> a\n}", &["strat", "go", "->"]);
    in_rows_of_another_language: errors_at(
        "statechart { state a {\n  when x goto a\n  y -> a\n  upon z\n    twice\n  goto a\n} }",
        &["when", "y", "upon"],
    );
    in_rules: errors_at("rule a { nevr test(a) }\nrule { test(b) }\nrule c { test(c) requires }", &["nevr", "{", "}"]);
    in_a_system: errors_at("system {\nrule a { test(a }\nrul b { test(b) }\nrule c { test(c) $ }\n}", &["(", "rul", "$"]);
    in_states: errors_at(
        "statechart {\nvar n = 0\nstate a b {\n on go if n goto\n}\nstat c { on go goto a }\n}",
        &["=", "b", "}", "stat"],
    );
    in_assertions: errors_at("test(a)\nassert never\nassert test(a) needs test(a)\nassert always $", &["assert", "needs", "$"]);
    in_quotes: errors_at("chart {\nstart \"a\nfrom a on \"\\x\"\nfrom a on \"b\n}", &["\"a", "\\x", "\"b"]);

    unknown_events: errors_at("events a\ntest(b) ; test(c) ; test(b) ; except(d)", &["b", "c", "d"]);
    unknown_actions: errors_at("actions x\ntest(a) ; act(u) ; test(a) ; act(v)\nassert never act(w)", &["u", "v", "w"]);
    unknown_guards: errors_at(
        "guards g\nstatechart { state s { on a if guard(h) or guard(i) goto s } }\nassert test(a) only if guard(j)",
        &["h", "i", "j"],
    );
    unknown_states: errors_at(
        "statechart { state s { on a if in(t) goto u  on b goto u } }\nassert always in(v)",
        &["t", "u", "v"],
    );
    unknown_states_of_a_chart: errors_at("chart { start s from t on a from u on a state v accept }", &["t", "u", "v"]);
    unknown_states_of_rules: errors_at(
        "system { rule r { chart { start s from s on a } } }\nassert always in(r.t) or in(q.s) or in(u)",
        &["t", "q", "u"],
    );
    unknown_variables: errors_at("statechart { state s { on a if x set(y = 1) } }\nassert always z", &["x", "y", "z"]);
    unknown_fragments: errors_at("let f = g\nf ; h ; h\nassert never i", &["g", "h", "i"]);
    unknown_warnings: errors_at("allow(a, b)\ndeny(c)\neps", &["a", "b", "c"]);
    unknown_names_in_assertions: errors_at(
        "test(a)\nassert test(b) requires act(c)\nassert always handles d",
        &["b", "c", "d"],
    );
    unknown_names_of_three_kinds: errors_at(
        "allow(x)\nlet retry = test(a)\nrerty\nassert never test(a)\nassert never test(b)",
        &["x", "rerty", "b"],
    );
    syntax_and_names_together: errors_at(
        "events a\nstatechart {\nstate s {\non a goto t\non a if $\non b\n}\n}",
        &["t", "$", "b"],
    );

    a_misspelled_declaration_is_one_mistake: errors_at("statechart { state idel { on a goto idle on b goto idle } }", &["idle"]);
    a_broken_line_still_declares: errors_at("events a b, c\ntest(a) ; test(b) ; test(c)", &["b"]);
    a_broken_fragment_is_still_defined: errors_at("let f = test(a\nlet g = f\ng\nassert never test(a)", &["("]);
    a_copied_state_is_one_mistake: errors_at("statechart { state a { on go goto b } state a }", &["a"]);
    a_missing_brace_is_one_mistake: errors_at("statechart {\nfinal a {\nstate b\nstate c\n}\nassert always true", &["state"]);
}

#[test]
fn no_keyword_yields_to_a_fragment() {
    for word in ["events", "actions", "guards", "host", "allow", "deny", "system", "statechart", "eventually", "true"] {
        let text = format!("let {word} = test(a)\n{word} ; {word}");
        refused(&text, "name", "it is a keyword");
        errors_at(&text, &[word]);
    }
}

#[test]
fn a_fragment_is_told_from_a_variable_and_from_a_call() {
    compiled("let f = test(a) let g = act(x) (f ; g)* assert always reachable f | (g) assert always reachable (f | g)");
    compiled("let f = test(a) let g = f(g ; act(x))*");
}

#[test]
fn an_assertion_on_a_rules_variable_is_told_whose_it_is() {
    let text = "system { rule r { statechart { var n: 0..=3 = 0 state a { on go set(n = 1) } } } } assert always n < 3";
    refused(text, "name", "only the rule 'r' can read its variable 'n'");
    errors_at(text, &["n"]);
}

#[test]
fn errors_are_capped() {
    for text in [
        joined(100, "\n", |_| "assert $".to_owned()),
        joined(100, "\n", |_| "ignore \"".to_owned()),
        format!("allow({}) eps", joined(100, ", ", |number| format!("w{number}"))),
        joined(100, " ; ", |number| format!("f{number}")),
    ] {
        let errors = errors(&text);
        assert_eq!(errors.len(), 20);
        assert_eq!(errors[19].notes(), ["only 20 errors are shown; there are more"]);
    }
}

#[test]
fn a_limit_ends_the_search_for_errors() {
    let text = format!("let f = {}\nlet $\nunknown", "(".repeat(200));
    assert_eq!(errors(&text).iter().map(Diagnostic::kind).collect::<Vec<_>>(), [&Kind::NestingLimit]);
}

/// The policies in the workspace's examples, and one with all the forms that a driver needs.
pub fn real_policies() -> Vec<String> {
    let mut paths = Vec::new();
    for folder in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples")).unwrap() {
        paths.extend(fs::read_dir(folder.unwrap().path()).into_iter().flatten().map(|file| file.unwrap().path()));
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "policy"));
    paths.sort();
    assert!(paths.len() >= 10);
    paths.push(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/locks/driver.policy"));
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// `text` with one token dropped, doubled, misspelled or replaced, or with another put before it.
fn mutated(text: &str, tokens: &[Token<'_>], random: &mut Rng) -> String {
    const STRAYS: [&str; 14] = ["$", ";", ",", "(", ")", "{", "}", "|", "=", "\"", "7", "->", "oops", "é"];
    let token = &tokens[random.usize(..tokens.len() - 1)];
    let stray = STRAYS[random.usize(..STRAYS.len())];
    let replacement = match (random.u8(..5), &token.kind) {
        (0, _) => " ".to_owned(),
        (1, _) => format!("{0} {0}", token.text),
        (2, TokenKind::Word) => format!("{}q", token.text),
        (3, _) => format!(" {stray} "),
        _ => format!(" {stray} {}", token.text),
    };
    [&text[..token.span.start], &replacement, &text[token.span.end..]].concat()
}

fn seeds() -> u64 {
    std::env::var("MUTATION_SEEDS").map_or(40, |count| count.parse().unwrap())
}

#[test]
fn one_mistake_gives_one_error() {
    let mut mistakes = 0;
    let mut failures = Vec::new();
    for policy in real_policies() {
        let (tokens, _) = tokens_and_errors(&policy);
        for seed in 0..seeds() {
            // The unknown warning stops the compiler before it builds a machine, which would take long.
            let text = format!("allow(none)\n{}", mutated(&policy, &tokens, &mut Rng::with_seed(seed)));
            let errors = errors(&text);
            mistakes += usize::from(errors.len() > 1);
            if errors.len() > 2 {
                failures.push(report(&text, &errors[1..]));
            }
        }
    }
    assert!(mistakes > 300, "{mistakes}");
    assert!(failures.is_empty(), "{} of {mistakes}:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn any_text_is_kept_whole_and_its_errors_can_be_drawn() {
    for policy in real_policies() {
        let random = &mut Rng::with_seed(policy.len() as u64);
        let mut text = policy;
        for _ in 0..seeds() {
            let (tokens, _) = tokens_and_errors(&text);
            assert_eq!(tokens.iter().flat_map(|token| [token.trivia, token.text]).collect::<String>(), text);
            text = mutated(&text, &tokens, random);
            let text = format!("allow(none)\n{text}");
            let errors = errors(&text);
            assert!((1..=20).contains(&errors.len()));
            assert!(errors.iter().flat_map(Diagnostic::places).all(|place| text.get(place.range.clone()).is_some()));
            assert!(report(&text, &errors).contains("help: "));
        }
    }
}

#[test]
fn a_caret_stands_under_its_place_after_any_script() {
    for (name, columns) in [("น้ำดื่มที่นี่", 6), ("注文する", 8), ("🚀👍🏽", 4), ("e\u{301}", 1)]
    {
        let text = format!("test(\"{name}\") $");
        let report = report(&text, &errors(&text));
        assert_eq!(report.lines().nth(2).unwrap(), format!("  | {}^", " ".repeat(columns + 9)), "{name}");
    }
}
