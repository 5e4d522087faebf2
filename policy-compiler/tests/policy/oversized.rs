//! Text far past a limit gets that limit's refusal, even with every cap raised.

use policy_compiler::{Options, Source};

use crate::support::{AsModel, cases, compiled_with, joined, on_small_stack, refused_with, ring, uncapped};

const MIB: usize = 1 << 20;

fn refuses(text: &str, code: &str, says: &str) {
    on_small_stack(|| drop(refused_with(text, &uncapped(), code, says)));
}

fn exhausts_the_budget(text: &str) {
    refuses(text, "work-limit", "too complex");
}

/// Its DFA remembers the last `length` events.
fn exponential(length: usize) -> String {
    format!("(test(a)|test(b))* ; test(a) ; (test(a)|test(b)){{{length}}}")
}

fn events(count: usize) -> String {
    joined(count, "|", |event| format!("test(e{event})"))
}

/// Names of letters only, each one letter away from many others.
fn lookalike(number: usize, length: usize) -> String {
    let letters = (0..4).map(|place| char::from(b"abcdefghijklmnop"[number >> (4 * place) & 15]));
    "wxyz".chars().cycle().take(length - 4).chain(letters).collect()
}

cases! {
    long_text: refuses(&"test(a);".repeat(MIB), "text-limit", "over 1 MiB");
    parentheses: refuses(&"(".repeat(MIB), "nesting-limit", "128 levels");
    nested_nots: refuses(&"not(".repeat(MIB / 4), "nesting-limit", "128 levels");
    stacked_stars: refuses(&format!("eps{}", "*".repeat(MIB - 3)), "nesting-limit", "128 levels");
    chained_fragments: {
        let chain = joined(30_000, "\n", |n| format!("let f{} = f{n} ; eps", n + 1));
        refuses(&format!("let f0 = eps {chain} f30000"), "nesting-limit", "128 levels");
    };
    doubling_fragments: {
        let chain = joined(100, "\n", |n| format!("let f{} = f{n} ; f{n}", n + 1));
        refuses(&format!("let f0 = test(a) {chain} f100"), "nfa-limit", "NFA has at least");
    };
    huge_count: refuses("test(a){1000000}", "nfa-limit", "NFA has 2000000 states");
    huge_counts: refuses("not(test(a)){99999999999999999999999}{7}", "nfa-limit", "NFA has at least");
    long_union: refuses(&format!("let f = eps f{}", "|f".repeat(MIB / 2 - 8)), "nfa-limit", "NFA has");
    long_sequence: refuses(&format!("eps{}", ";eps".repeat(MIB / 4 - 1)), "nfa-limit", "NFA has");
    exponential_subsets: refuses(&exponential(40), "dfa-limit", "DFA exceeded 65535 states");
    exponential_subsets_by_default: refused_with(&exponential(40), &Options::default(), "dfa-limit", "256 states");
    large_closures: exhausts_the_budget(&format!("(eps{{30000}} ; (test(a)|test(b)))* ; {}", exponential(30)));
    large_kernels: exhausts_the_budget("test(a){0,10000}");
    many_small_nots: refuses(&joined(MIB / 10, "|", |_| "not(eps)".to_owned()), "nfa-limit", "NFA has");
    many_large_nots: exhausts_the_budget(&joined(5000, "|", |_| format!("not({})", exponential(12))));
    many_wide_nots: exhausts_the_budget(&format!("({}) ; not(any{{9}}){{4000}}", events(4096)));
    many_classes: exhausts_the_budget(&format!("({}) ; any{{25000}}", events(4096)));
    many_events: refuses(&events(70_000), "table-limit", "more than 4,096 events");
    many_actions: refuses(&joined(70_000, "|", |n| format!("act(x{n})")), "table-limit", "more than 4,096 actions");
    wide_expression: refuses(&format!("({})*", events(4096)), "table-limit", "1,000,000 cells");
    long_wide_expression: refuses(&format!("({}) ; any{{3000}}", events(400)), "table-limit", "1,000,000 cells");
    wide_chart: refuses(&ring(20_000, 4096), "table-limit", "1,000,000 cells");
    repetitive_row: {
        let list = ",a".repeat(MIB / 4 - 16);
        exhausts_the_budget(&format!("chart {{ start a from a{list} on a{list} }}"));
    };
    rule_product: {
        let rules = joined(20, "\n", |n| format!("rule r{n} {{ test(x{n}) requires test(y{n}) }}"));
        refuses(&rules, "table-limit", "1,000,000 cells");
    };
    narrow_rule_product: {
        let rules = [251, 257, 263].map(|n| format!("rule r{n} {{ (test(a){{{n}}})* }}"));
        refuses(&rules.join("\n"), "dfa-limit", "put `system { ... }` around the rules");
    };
    many_rules: {
        let rules = joined(20_000, "\n", |n| format!("rule r{n}{{chart{{start q from q on a}}}}"));
        exhausts_the_budget(&format!("rule long {{ test(a){{30000}} }} {rules}"));
    };
    many_expression_rules: exhausts_the_budget(&joined(40_000, "\n", |n| format!("rule r{n}{{test(a){{9}}}}")));
    many_wide_rules: {
        let rules = joined(40_000, "\n", |n| format!("rule r{n}{{any}}"));
        exhausts_the_budget(&format!("rule all {{ {} }} {rules}", ring(1, 4096)));
    };
    many_rules_on_a_large_table: {
        let rules = joined(500, "\n", |n| format!("rule r{n} {{ test(e0)* }}"));
        exhausts_the_budget(&format!("rule all {{ {} }} {rules}", ring(1000, 1000)));
    };
    many_large_rules: exhausts_the_budget(&joined(50, "\n", |n| format!("rule r{n} {{ {} }}", exponential(13))));
    many_large_chart_rules: exhausts_the_budget(&joined(35, "\n", |n| format!("rule r{n} {{ {} }}", ring(240, 4000))));
    many_assertions: {
        let chart = ring(1000, 999).replace(" }", " from any on stop refuse }");
        exhausts_the_budget(&format!("{chart} {}", "assert never test(stop) after test(e1) ".repeat(10_000)));
    };
    many_reachability_assertions: {
        exhausts_the_budget(&format!("{} {}", ring(1000, 1000), "assert always reachable test(e1) ".repeat(10_000)));
    };
    many_assertions_on_many_states: {
        exhausts_the_budget(&format!("(test(a){{30000}})* {}", "assert always reachable test(a) ".repeat(10_000)));
    };
    many_wide_assertions: {
        exhausts_the_budget(&format!("let f = {} eps {}", events(4096), "assert f requires f ".repeat(40_000)));
    };
    long_names_in_a_trace: {
        let name = "n".repeat(MIB / 2);
        exhausts_the_budget(&format!("test({name}) ; any{{30000}} ; (act(x) | act(y))"));
    };
    long_names_in_a_trace_of_rules: {
        let name = "n".repeat(MIB / 2);
        let rules = format!("rule a {{ test({name}) ; any{{30000}} ; act(x) }} rule b {{ any{{30001}} ; act(y) }}");
        exhausts_the_budget(&rules);
    };
    long_names_in_warnings: {
        let name = "n".repeat(MIB / 2);
        exhausts_the_budget(&format!("test({name}) ; any{{100}} {}", "; not(test(z))".repeat(20)));
    };
    long_names_in_counterexamples: {
        let (name, assertion) = ("n".repeat(1500), "assert never act(x) before test(b) ");
        exhausts_the_budget(&format!("test({name}) ; except(b){{30000}} ; act(x) ; test(b) {}", assertion.repeat(20)));
    };
    long_names_in_the_manifest: {
        refuses(&format!("test({}) ; any{{30000}}", "n".repeat(MIB / 2)), "table-limit", "manifest would be larger");
    };
    suggestion_among_many_states: {
        let rows = joined(5500, "\n", |n| format!("from {} on a goto {}", lookalike(n, 80), lookalike(n + 1, 80)));
        let text = format!("chart {{ start {} {rows} state {} }}", lookalike(0, 80), lookalike(9999, 80));
        refuses(&text, "unreachable", "did you mean");
    };
    suggestion_among_many_fragments: {
        let fragments = joined(11_000, "\n", |n| format!("let {} = eps", lookalike(n, 80)));
        refuses(&format!("{fragments} {}", lookalike(60_000, 80)), "parse", "unknown fragment");
    };
    many_lookalike_events: {
        let names = joined(4096, ",", |n| lookalike(n, 80));
        refuses(&format!("chart {{ start q from q on {names} refuse }}"), "misspelled_event", "did you mean");
    };
    many_failed_assertions: {
        refuses(&format!("test(a) {}", "assert test(a) requires test(a) ".repeat(30_000)), "assertion", "failed");
    };
}

#[test]
fn many_warnings_far_down_are_few_and_can_be_drawn() {
    let fragments = joined(1000, " ", |n| format!("let f{n} = eps"));
    let nots = joined(25, "|", |n| format!("test(e{n}) ; not(test(a) ; act(x{n})) ; not(test(b))"));
    let text = format!("{}allow(not_single_event) {fragments} {nots}", "\n".repeat(MIB - 20_000));
    let (source, warnings) = (Source::new(&text), compiled_with(&text, &uncapped()).warnings);
    assert_eq!(warnings.len(), 3 * 20 + 1);
    assert!(warnings.iter().all(|warning| warning.render(&source).starts_with("line 1028577 col ")));
}

#[test]
fn typos_are_sought_among_many_long_states() {
    let leaves = joined(9000, "\n", |n| format!("from q{} on e{} goto {}", n / 90, n % 90, lookalike(n, 80)));
    let spine = joined(99, "\n", |n| format!("from q{n} on next goto q{}", n + 1));
    let text = format!("chart {{ start q0 {spine} {leaves} }}");
    assert_eq!(crate::support::diagnostics(&text, &uncapped()).len(), 20);
}

#[test]
fn the_deepest_trees_fit_a_small_stack() {
    for (open, close) in [("(eps|eps;", ")"), ("not(eps|eps;", ")"), ("", "*"), ("", "?")] {
        let text = format!("{}test(a){}", open.repeat(128), close.repeat(128));
        on_small_stack(|| assert_eq!(compiled_with(&text, &uncapped()).chart().events().len(), 1));
    }
}
