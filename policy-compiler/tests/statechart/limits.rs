//! Both sides of each limit, and text far past one.

use policy_compiler::{Model, Options, Source};

use crate::support::{AsModel, cases, compiled, compiled_with, joined, on_small_stack, refused, refused_with};

fn widest() -> Options {
    let mut options = Options::default();
    options.max_combinations = u16::MAX;
    options
}

/// What `size` makes of `most` builds and can be locked. What it makes of one more is refused.
pub fn edge(most: usize, says: &str, size: impl Fn(usize) -> String + Sync) {
    on_small_stack(|| {
        let model = compiled(&format!("statechart {{ {} }}", size(most))).model;
        assert_eq!(Model::from_lock(&Source::new(&model.manifest())).unwrap().fingerprint(), model.fingerprint());
        let source = Source::new(&format!("statechart {{ {} }}", size(most + 1)));
        let error = policy_compiler::compile(&source, &Options::default()).unwrap_err();
        assert!(error.first().message().contains(says), "{error}");
    });
}

fn refuses(items: &str, code: &str, says: &str) {
    on_small_stack(|| drop(refused_with(&format!("statechart {{ {items} }}"), &widest(), code, says)));
}

fn counter(values: usize) -> String {
    format!("var n: 0..=4294967295 = 0 state a {{ on e set(n = (n + 1) % {values}) }}")
}

fn switches(count: usize) -> String {
    let switch = |n| format!("state r{n} {{ state a{n} {{ on e{n} goto b{n} }} state b{n} {{ on e{n} goto a{n} }} }}");
    format!("parallel p {{ {} }}", joined(count, " ", switch))
}

fn nested(depth: usize, innermost: &str) -> String {
    format!("{} {innermost} {}", joined(depth, " ", |n| format!("state q{n} {{")), "}".repeat(depth))
}

cases! {
    combinations: edge(16_384, "more than 16384 combinations", counter);
    states: edge(4096, "more than 4,096 states", |count| joined(count, " ", |n| format!("state q{n}")));
    variables: edge(256, "more than 256 variables", |count| joined(count, " ", |n| format!("var v{n}: bool = true")) + " state a");
    nested_states: edge(128, "128 levels", |depth| nested(depth, "on e goto q0"));
    nested_nots: edge(127, "128 levels", |depth| format!("state a {{ on e if {} guard(g) }}", "not ".repeat(depth)));
    nested_negations: edge(127, "128 levels", |depth| format!("state a {{ on e if {}1{} < 2 }}", "-(".repeat(depth), ")".repeat(depth)));
    rounds: edge(1000, "within 1,000 rows", |count| format!("var n: 0..=2000 = 0 state a {{ always if n < {count} set(n = n + 1) }}"));
    literals: edge(0xffff_ffff, "too large", |most| format!("var n: 0..={most} = 0 state a"));
    signed_ranges: edge(0x7fff_ffff, "neither `u32` nor `i32`", |most| format!("var n: -1..={most} = 0 state a"));

    wide_variable: refuses(&counter(4_000_000_000), "combination-limit", "the variable 'n' (");
    many_regions: refused(&format!("statechart {{ {} }}", switches(30)), "combination-limit", "the region 'r0' (2 states)");
    very_many_regions: refuses(&switches(1300), "combination-limit", "the region");
    many_histories: {
        let room = |n| format!("state r{n} {{ history h{n} goto a{n} state a{n} {{ on f goto b{n} }} state b{n} }} on e{n} goto h{n}");
        refused(&format!("statechart {{ {} }}", joined(30, " ", room)), "combination-limit", "the history 'h")
    };
    many_timers: {
        let timers = joined(40, " ", |n| format!("after 1s as t{n}"));
        refused(&format!("statechart {{ state a {{ {timers} }} }}"), "combination-limit", "the timers that fire")
    };
    many_guards_on_one_event: {
        let regions = joined(60, " ", |n| format!("state r{n} {{ on e if guard(g{n}) act(x{n}) }}"));
        refuses(&format!("parallel p {{ {regions} }}"), "work-limit", "guards on one event");
    };
    many_rows_to_tell_apart: {
        let rows = joined(20_000, " ", |n| format!("on e if n == {n} set(n = {})", n + 1));
        refuses(&format!("var n: 0..=20000 = 0 state a {{ {rows} }}"), "work-limit", "too complex");
    };
    a_flood_of_raised_events: refuses(&format!("state a {{ on e raise(r) on r {} }}", "raise(r) ".repeat(100_000)), "unsettled", "1,000");
    many_dones: refuses(&format!("parallel p {{ {} }} {}", joined(2000, " ", |n| format!("state r{n} {{ final f{n} }}")), "on done(p) ".repeat(80_000)), "work-limit", "too complex");
    deep_states: refuses(&"state a {".repeat(100_000), "nesting-limit", "128 levels");
    stacked_remainders: refuses(&format!("state a {{ on e if 1{} < 2 }}", "%2".repeat(400_000)), "nesting-limit", "128 levels");
}

#[test]
fn the_cap_can_be_raised_and_cells_are_not_counted() {
    let text =
        |values| format!("statechart {{ {} on {} refuse }}", counter(values), joined(20, ", ", |n| format!("f{n}")));
    assert_eq!(compiled_with(&text(65_535), &widest()).chart().states().len(), 65_535);
    refused_with(&text(65_536), &widest(), "combination-limit", "more than 65535");
}

#[test]
fn an_infusion_pump_fits_the_defaults() {
    let pump = compiled(include_str!("../data/pump.policy"));
    assert!((12_500..14_000).contains(&pump.chart().states().len()), "{}", pump.certificate);
    assert_eq!((pump.warnings, pump.certificate.assertions.len()), (vec![], 9));
}
