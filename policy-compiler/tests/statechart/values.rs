//! Parameters, words, products, reasons and effects under a condition.

use crate::language::wrong;
use crate::limits::edge;
use crate::support::{cases, compiled, joined, refused};

const MODE: &str = "var m: [slow, fast] = slow";

cases! {
    a_parameter_with_a_value: wrong("param p: bool = true\nstatechart { state a }", "=", "has no value in the policy");
    a_parameter_with_a_type: wrong("param p: u8\nstatechart { state a }", "u8", "the proofs need the values");
    a_parameter_that_is_set: wrong("param p: bool\nstatechart { state a { on e set(p = true) } }", "p", "never changes");
    a_parameter_in_a_statechart: wrong("param p: bool state a", "param", "move it above `statechart`");
    a_parameter_of_an_expression: refused("param p: bool\ntest(a)", "parse", "only a policy that is one statechart");
    a_parameter_of_a_system: wrong("param p: bool\nsystem { rule r { statechart { state a } } }", "p", "in a rule, ask a guard");
    a_guard_at_the_start_of_a_rule: refused(
        "system { rule r { statechart { state a { entry if guard(g) { act(x) } on e } } } }",
        "name",
        "would ask the guard 'g'",
    );

    a_word_of_another_list: wrong(&format!("{MODE} var k: [up, down] = up state a {{ on e set(m = up) }}"), "up", "none of the words of 'm'");
    a_word_as_a_number: wrong(&format!("{MODE} state a {{ on e if m + 1 == 2 }}"), "m", "neither a number nor a condition");
    words_in_order: wrong(&format!("{MODE} state a {{ on e if m < fast }}"), "m < fast", "by `==` or `!=`");
    a_word_that_is_a_variable: wrong(&format!("{MODE} var fast: bool = true state a"), "fast", "both a word and a variable");
    a_number_for_a_word: wrong("var m: [slow, fast] = 0 state a", "0", "must be one of its words");
    a_wide_product: wrong("var n: 0..=4294967295 = 0 state a { on e if n * n > 0 }", "n * n", "may not fit 64 bits");
    a_wide_product_in_a_remainder: wrong("var n: 0..=4294967295 = 0 state a { on e if n * n % 2 > 0 }", "n * n % 2", "may not fit 64 bits");
    a_product_with_a_remainder: compiled("statechart { var n: 0..=4294967295 = 0 state a { on e if n * (n % 5) == 0 } }");
    a_reason_in_a_rule: wrong("system { rule r { statechart { state a { on e refuse(why) } } } }", "refuse", "give the rule a message");

    a_condition_without_braces: wrong("state a { entry if guard(g) act(x) }", "if", "stand in braces");
    a_target_in_braces: wrong("state a { on e if guard(g) { goto a } }", "goto", "these braces hold only");
    a_branch_behind_braces: wrong("state a { on e if guard(g) { act(x) } else goto a }", "else", "the branch is taken either way");

    nested_conditions: edge(127, "128 levels", |depth| format!("state a {{ on e {}{} }}", "if true { ".repeat(depth), "}".repeat(depth)));
    stacked_products: edge(127, "128 levels", |depth| format!("state a {{ on e if 1{} < 2 }}", " * 1".repeat(depth)));
}

#[test]
fn the_parameters_may_have_4096_settings() {
    let text = |most| format!("param p: bool\nparam n: 1..={most}\nstatechart {{ state a {{ on e if p and n > 1 }} }}");
    assert_eq!(compiled(&text(2048)).certificate.dfa_states, 4096);
    refused(&text(2049), "combination-limit", "more than 4,096 ways");
}

#[test]
fn parameters_count_as_variables() {
    let text =
        |count| joined(count, "", |n| format!("param p{n}: 0..=0\n")) + "statechart { var v: bool = true state a }";
    compiled(&text(255));
    refused(&text(256), "table-limit", "more than 256 variables");
}

#[test]
fn a_setting_that_never_changes_is_proved_as_a_parameter_and_not_as_a_guard() {
    let text = |setting: &str| {
        format!(
            "statechart {{
                state listening {{ on elected if not {setting} goto leading }}
                state leading {{ entry act(announce)  after 1s goto leading }}
            }}
            assert act(announce) only if not {setting}"
        )
    };
    refused(&text("guard(listen_only)"), "assertion", "leading_timeout(listen_only = true)");
    assert_eq!(compiled(&format!("param listen_only: bool\n{}", text("listen_only"))).certificate.assertions.len(), 1);
}

#[test]
fn a_trace_begins_with_the_parameters_and_answers_of_its_start() {
    let text = "param m: [slow, fast]
        statechart { var armed: bool = false  entry set(armed = guard(g))  state a { on e if armed and m == slow act(x) } }
        assert never act(x)";
    refused(text, "assertion", "trace: start(m = slow, g = true), e");
}
