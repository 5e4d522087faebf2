//! What an author can say in `migrate(..)` about a statechart.

use policy_compiler::{Inference, Overrides, Target, Trace, Translation, migration};

use crate::support::{AsModel, chart, diff, infer_mapping, joined, through_lock};

/// Each old combination and where it goes, or the error's message.
fn mapping(old: &str, new: &str, entries: &[(&str, Target)]) -> Result<Vec<String>, String> {
    translated(old, new, entries, Translation::default())
}

pub fn translated(
    old: &str,
    new: &str,
    entries: &[(&str, Target)],
    translation: Translation,
) -> Result<Vec<String>, String> {
    let (old, new) = (through_lock(&chart(old)), chart(new));
    let states = entries.iter().map(|(name, target)| ((*name).to_owned(), target.clone())).collect();
    let found = migration(
        &old.model(),
        &new,
        &Overrides { states, translation, ..Overrides::default() },
        &crate::support::lenient(),
    );
    let targets = found.map_err(|error| error.message().to_owned())?.states;
    let line = |state| {
        format!("{} => {}", old.state_name(state), targets[state.index()].map_or("refuse", |it| new.state_name(it)))
    };
    Ok(old.states().map(line).collect())
}

pub fn state(name: &str) -> Target {
    Target::State(name.to_owned())
}

#[test]
fn a_chart_that_is_rewritten_as_a_statechart_needs_no_mapping_and_neither_does_the_way_back() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..100 {
        let count = rng.usize(1..6);
        let mut rows = |state: usize| {
            let other = rng.bool().then(|| format!("on b act(x{}) goto q{}", rng.u8(..2), rng.usize(..count)));
            [format!("on a goto q{}", (state + 1) % count)].into_iter().chain(other).collect()
        };
        let rows: Vec<Vec<String>> = (0..count).map(&mut rows).collect();
        let flat = joined(count, " ", |it| joined(rows[it].len(), " ", |row| format!("from q{it} {}", rows[it][row])));
        let nested = joined(count, " ", |it| format!("state q{it} {{ {} }}", rows[it].join(" ")));
        let (flat, nested) = (
            chart(&format!("chart {{ start q0 {flat} }}")),
            chart(&format!("statechart {{ state all {{ {nested} }} }}")),
        );
        assert_eq!(diff(&flat, &nested).unwrap(), []);
        for (old, new) in [(&flat, &nested), (&nested, &flat)] {
            let namesakes = old.states().map(|state| Inference::Proved(new.find_state(old.state_name(state)).unwrap()));
            assert_eq!(infer_mapping(old, new).unwrap(), namesakes.collect::<Vec<_>>());
        }
    }
}

#[test]
fn states_that_counted_become_a_variable() {
    let old = "chart { start none from none on fail goto one from one on fail act(lock) goto two }";
    let new = "statechart { var n: 0..=1 = 0 state open { on fail if n < 1 set(n = 1) else act(lock) goto shut } state shut }";
    assert_eq!(mapping(old, new, &[]).unwrap(), ["none => open[n = 0]", "one => open[n = 1]", "two => shut[n = 1]"]);
}

#[test]
fn a_guard_that_the_old_version_lacked_counts_with_both_answers() {
    let old = "statechart { state a { on e goto b } state b }";
    let new = "statechart { state a { on e if guard(g) goto b else goto c } state b state c { on f } }";
    let after = |answers: &[bool]| {
        let answers = vec![answers.iter().map(|&answer| ("g".to_owned(), answer)).collect()];
        mapping(old, new, &[("b", Target::After(Trace { events: vec!["e".to_owned()], answers, ..Trace::default() }))])
    };
    assert!(mapping(old, new, &[]).unwrap_err().contains("1 saved state has no certain counterpart"));
    assert_eq!(after(&[true]).unwrap(), ["a => a", "b => b"]);
    assert_eq!(after(&[false]).unwrap(), ["a => a", "b => c"]);
    assert!(after(&[]).unwrap_err().contains("asks the guard 'g'"));
}

#[test]
fn a_written_state_covers_its_combinations_and_the_rest_is_kept() {
    let old = "statechart { var n: 0..=1 = 0 on bump set(n = 1) state a { on e goto b } state busy { state b { on e goto c } state c } }";
    let new =
        "statechart { var n: 0..=1 = 0 on bump if n == 0 set(n = 1) else act(x) state a { on f goto d } state d }";
    let found = mapping(old, new, &[("busy", state("d")), ("c", Target::Refuse)]).unwrap();
    assert_eq!(
        found[2..],
        ["b[n = 0] => d[n = 0]", "b[n = 1] => d[n = 1]", "c[n = 0] => refuse", "c[n = 1] => refuse"]
    );
    let unsure = mapping("statechart { state a { on e goto b } state b }", new, &[("b", state("d"))]);
    assert!(unsure.unwrap_err().contains("does not say where 'b' goes"));
}

#[test]
fn a_combination_has_one_name_whatever_the_order_of_the_text() {
    let text = |rows: &str| format!("statechart {{ state a {{ {rows} }} }}");
    let (old, new) = (text("after 1s as u after 2s as t"), text("after 2s as t after 1s as u on e"));
    let found = mapping(&old, &new, &[("a[t fired, u fired]", Target::Refuse)]).unwrap();
    assert_eq!(found[0], "a[t fired, u fired] => refuse");
    assert!(chart(&old).find_state("a[t fired, u fired]").is_some());
}

#[test]
fn states_that_ask_the_same_guards_in_another_order_behave_alike() {
    let old = chart("statechart { state a { on e, f goto b } state b }");
    let new = |second: &str| {
        chart(&format!(
            "statechart {{ state a {{ on e goto b on f goto c }}
             state b {{ on go if guard(g) and guard(h) }} state c {{ on go if {second} }} }}"
        ))
    };
    let is_doubtful = |second| matches!(infer_mapping(&old, &new(second)).unwrap()[1], Inference::Doubtful(_));
    assert!(!is_doubtful("guard(h) and guard(g)") && is_doubtful("guard(h) or guard(g)") && is_doubtful("guard(h)"));
}
