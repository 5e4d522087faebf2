//! A constant stands for its literal, wherever that can stand.

use policy_compiler::{Model, Options};

use crate::language::wrong;
use crate::support::{cases, compiled, diagnostics, joined, model, refused};

/// `text` is the same policy with `K` for its `#`, as with `literal`.
#[track_caller]
fn stands_for(literal: &str, text: &str) {
    let named = model(&format!("const K = {literal}\n{}", text.replace('#', "K")));
    let plain = model(&text.replace('#', literal));
    assert_eq!(named.manifest(), plain.manifest());
    let delays = |model: &Model| model.timers().into_iter().map(|(_, timer)| timer.delay.clone()).collect::<Vec<_>>();
    assert_eq!(delays(&named), delays(&plain));
}

#[track_caller]
fn misused(text: &str, place: &str, says: &str) {
    wrong(&format!("{text}\nstatechart {{ state a }}"), place, says);
}

cases! {
    in_a_count: stands_for("2", "(test(a){#} ; test(b){1,#} ; test(c){#,3})*");
    in_a_rule: stands_for("2", "system { rule r { test(a){0,#} } }");
    in_a_range: stands_for("3", "param p: -#..=#\nstatechart { var n: # - 1..=# * 2 = # state a }");
    in_values: stands_for("3", "statechart { var n: 0..=9 = 0 state a { on e if n < # set(n = min(#, n * # + #) % #) } }");
    behind_a_minus: stands_for("3", "statechart { var n: -9..=9 = -# state a { on e if -# % 2 == 1 set(n = max(-#, 2 * -#)) } }");
    negative: stands_for("-3", "statechart { var n: #..=0 = # state a { on e if n > # set(n = 0 * #) } }");
    in_a_capacity: stands_for("2", "statechart { state a { defer e up to #  on go goto b } state b { on e } }");
    in_timers: stands_for("1.5s", "statechart { state a { after # goto a  every # act(x) } }");
    in_hexadecimal: assert_eq!(model("test(a){0x1f}"), model("test(a){31}"));
    in_another: assert_eq!(model("const A = 2\nconst B = A * 3 + 1\ntest(a){B}"), model("test(a){7}"));
    in_an_assertion: refused("const K = 1\nstatechart { var n: 0..=1 = 0 state a { on e set(n = 1) } } assert always n < K", "assertion", "trace: e");

    with_a_type: misused("const K: u8 = 1", ":", "a constant has no type");
    twice: misused("const K = 1\nconst K = 2", "K", "is a constant already");
    before_its_line: misused("const A = B\nconst B = 1", "B", "there is no constant 'B'");
    misspelled: misused("const TRIES = 1\nconst B = TRIS", "TRIS", "did you mean 'TRIES'?");
    a_condition: misused("const K = true", "true", "this is no number");
    too_large: misused("const K = 0xffffffff + 1", "0xffffffff + 1", "neither `u32` nor `i32`");
    too_small: misused("const K = -2147483648 - 1", "-2147483648 - 1", "neither `u32` nor `i32`");
    no_hexadecimal_digit: refused("const K = 0xfg\ntest(a)", "parse", "0x0c");
    a_duration_for_a_number: misused("const D = 1s\nconst K = 2 * D", "D", "is a duration");
    a_number_for_a_duration: wrong("const K = 5\nstatechart { state a { after K } }", "K", "const K = 5ms");
    as_a_variable: wrong("const n = 1\nstatechart { var n: bool = true state a }", "n", "is a constant already");
    in_a_statechart: wrong("const K = 1 state a", "const", "move it above `statechart`");
    a_negative_count: refused("const K = -1\ntest(a){K}", "parse", "this count is negative");
    every_without_one: wrong("state a { every beat act(x) }", "every beat act(x)", "`every` needs a fixed duration");
    every_without_time: wrong("state a { every 0s act(x) }", "every 0s", "no time passing");
}

#[test]
fn a_mistake_in_its_line_is_not_reported_at_its_uses() {
    for line in ["const K = 5 5s", "const K = 5q", "const K 5", "const K = $", "} const K = 5", "const $ K = 5"] {
        let text =
            format!("{line}\nstatechart {{\nvar n: 2..=K = 2\nstate a {{\nafter K goto a\non e set(n = n % K)\n}}\n}}");
        assert_eq!(diagnostics(&text, &Options::default()).len(), 1, "{line}");
    }
}

#[test]
fn there_may_be_4096() {
    let text = |count| joined(count, "", |n| format!("const K{n} = {n}\n")) + "test(a)";
    compiled(&text(4096));
    refused(&text(4097), "table-limit", "more than 4,096 constants");
}
