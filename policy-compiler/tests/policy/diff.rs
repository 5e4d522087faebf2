//! `diff` finds a shortest run for each kind of change.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use policy_compiler::{Change, Chart, Response};

use crate::random::Table;
use crate::support::{Outcome, after, chart, diff, step};

const ALL_EVENTS: [&str; 4] = ["a", "b", "c", "d"];

fn change(old: Outcome<'_>, new: Outcome<'_>) -> Option<Change> {
    match (old, new) {
        _ if old == new => None,
        (None, _) => Some(Change::NewlyAllowed),
        (_, None) => Some(Change::NewlyRefused),
        _ => Some(Change::AnotherAction),
    }
}

/// Tries the runs of each length in turn, keeping of them only where they end.
fn shortest_lengths(old: &Chart, new: &Chart) -> Vec<(Change, usize)> {
    let (mut ends, mut lengths) = (BTreeSet::from([(old.start(), new.start())]), BTreeMap::new());
    for length in 1..=old.states().len() * new.states().len() {
        for (before, behind) in std::mem::take(&mut ends) {
            for event in ALL_EVENTS {
                let (mut before, mut behind) = (before, behind);
                let outcomes = (step(old, &mut before, event), step(new, &mut behind, event));
                if let Some(change) = change(outcomes.0, outcomes.1) {
                    lengths.entry(change).or_insert(length);
                }
                ends.extend(outcomes.0.and(outcomes.1).map(|_| (before, behind)));
            }
        }
    }
    lengths.into_iter().collect()
}

fn response(chart: &Chart, trace: &[String]) -> Response {
    let (last, run) = trace.split_last().unwrap();
    let outcome = step(chart, &mut after(chart, run).unwrap(), last);
    outcome.map_or(Response::Refuses, |action| Response::Handles(action.into_iter().map(str::to_owned).collect()))
}

#[test]
fn differences_equal_a_brute_force_search() {
    let mut rng = Rng::with_seed(14);
    let mut by_count = [0; 4];
    for _ in 0..400 {
        let old = Table::new(&mut rng, 5);
        let mut new = old.unrolled(&mut rng);
        for _ in 0..rng.usize(..5) {
            new = new.edited(&mut rng);
        }
        let renamed = rng.choice([("", ""), ("", ""), (" on a ", " on d "), ("(x)", "(z)")]).unwrap();
        let texts = [old.to_string(), new.to_string().replace(renamed.0, renamed.1)];
        let [old, new] = texts.each_ref().map(|text| chart(text));
        let differences = diff(&old, &new).unwrap();
        let lengths: Vec<_> = differences.iter().map(|it| (it.change, it.trace.events.len())).collect();
        assert_eq!(lengths, shortest_lengths(&old, &new), "{}\n{}", texts[0], texts[1]);
        for it in &differences {
            let (last, run) = it.trace.events.split_last().unwrap();
            let [before, behind] = [&old, &new].map(|chart| step(chart, &mut after(chart, run).unwrap(), last));
            assert_eq!(change(before, behind), Some(it.change), "{}\n{}", texts[0], texts[1]);
            assert_eq!(it.responses, [&old, &new].map(|chart| response(chart, &it.trace.events)));
        }
        by_count[differences.len()] += 1;
    }
    assert!(by_count.iter().all(|&count| count > 10), "{by_count:?}");
}

#[test]
fn the_form_of_a_policy_makes_no_difference() {
    let expression = chart("(test(a) ; test(b) ; act(x))*");
    let named = chart("chart { start p from p on a goto q from q on b act(x) goto p from any on c refuse }");
    assert_eq!(diff(&expression, &named).unwrap(), []);
}

#[test]
fn changes_and_responses_have_their_words() {
    let differences = diff(&chart("test(a) | test(b) ; act(x)"), &chart("test(b) | test(c)")).unwrap();
    let lines = differences.iter().map(|it| format!("{}: {}, {}", it.change.code(), it.responses[0], it.responses[1]));
    assert!(lines.eq([
        "newly-allowed: refuses it, handles it and proposes nothing",
        "newly-refused: handles it and proposes nothing, refuses it",
        "another-action: proposes 'x', handles it and proposes nothing",
    ]));
}
