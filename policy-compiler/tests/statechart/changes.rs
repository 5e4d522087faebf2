//! Diff and migration, against the model's two graphs run side by side.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use policy_compiler::folded::Awaited;
use policy_compiler::{Change, Chart, Inference, StateId};

use crate::agreement::{Outcome, Sample, sound, start, step};
use crate::model::graph::{Graph, Step};
use crate::model::random::Author;
use crate::model::tree::{ALL_ANSWERS, Answers};
use crate::support::{chart, diff, event_names, infer_mapping, through_lock};

/// Each sound statechart, and a sound one with one row written anew.
fn edits() -> Vec<[(String, Graph); 2]> {
    let mut sample = Sample::default();
    let edit = |(mut author, old): (Author, Graph)| {
        let (before, state) = (author.chart.text(), author.state());
        let place = author.rng.choice(0..author.chart.states[state].rows.len())?;
        author.chart.states[state].rows[place] =
            author.row(state, author.chart.states[state].rows[place].trigger.clone());
        let behind = author.chart.text();
        let raised = |text: &str| ["raise(r)", "raise(s)"].map(|effect| text.contains(effect));
        let new = Graph::of(&author.chart).ok().filter(|_| raised(&before) == raised(&behind))?;
        sample.add(&author.chart, &new);
        Some([(before, old), (behind, new)])
    };
    let edits = sound(300).filter(|(_, graph)| graph.worlds.len() < 100).filter_map(edit).collect();
    sample.assert_every_form();
    edits
}

fn locked(text: &str) -> Chart {
    through_lock(&chart(text))
}

/// For each kind of change, the length of the shortest run that shows it.
fn changes(old: &Graph, new: &Graph) -> BTreeMap<Change, usize> {
    fn handled(graph: &Graph, world: usize) -> BTreeMap<(&str, Answers), &Step> {
        let steps = graph.steps[world].iter().filter(|step| step.target.is_some());
        steps.map(|step| ((step.event.as_str(), step.answers), step)).collect()
    }
    let (mut found, mut seen) = (BTreeMap::new(), BTreeSet::new());
    let mut pending: VecDeque<_> = old.starts.iter().zip(&new.starts).map(|(a, b)| (0, Some(a), Some(b))).collect();
    while let Some((length, before, now)) = pending.pop_front() {
        let change = match (before, now) {
            (None, _) => Some(Change::NewlyAllowed),
            (_, None) => Some(Change::NewlyRefused),
            (Some(before), Some(now)) => {
                if seen.insert((before.target, now.target)) {
                    let (a, b) = (handled(old, before.target.unwrap()), handled(new, now.target.unwrap()));
                    let letters = a.keys().chain(b.keys());
                    pending.extend(letters.map(|it| (length + 1, a.get(it).copied(), b.get(it).copied())));
                }
                (before.actions != now.actions).then_some(Change::AnotherAction)
            }
        };
        if let Some(change) = change {
            found.entry(change).or_insert(length);
        }
    }
    found
}

#[test]
fn diff_finds_each_kind_of_change_by_a_shortest_run() {
    let mut counts = [0; 4];
    for [(before, old), (behind, new)] in edits() {
        let found = diff(&locked(&before), &chart(&behind)).unwrap();
        let found: BTreeMap<Change, usize> = found.iter().map(|it| (it.change, it.trace.events.len())).collect();
        assert_eq!(found, changes(&old, &new), "{before}{behind}");
        counts[found.len()] += 1;
    }
    println!("edits by their number of changes: {counts:?}");
    assert!(counts.iter().all(|&count| count > 0));
}

fn letters(chart: &Chart) -> Vec<(&str, Answers)> {
    event_names(chart).into_iter().flat_map(|event| ALL_ANSWERS.map(move |answers| (event, answers))).collect()
}

fn is_calling(chart: &Chart, state: StateId) -> bool {
    matches!(chart.awaited(state), Some(Awaited::Outcome(_)))
}

/// A number for each state, which those that behave alike share.
fn classes(chart: &Chart) -> Vec<usize> {
    let steps = |state| letters(chart).iter().map(|&(event, answers)| step(chart, state, event, answers).0).collect();
    let steps: Vec<Vec<_>> = chart.states().map(steps).collect();
    let mut classes: Vec<usize> = chart.states().map(|state| chart.is_accepting(state).into()).collect();
    loop {
        let mut known = BTreeMap::new();
        let class = |(steps, own): (&Vec<Outcome>, &usize)| {
            let next: Vec<_> =
                steps.iter().map(|it| it.as_ref().map(|it| (classes[it.0.index()], it.1.join(" ")))).collect();
            let count = known.len();
            *known.entry((*own, next)).or_insert(count)
        };
        let finer: Vec<usize> = steps.iter().zip(&classes).map(class).collect();
        if finer == classes {
            return classes;
        }
        classes = finer;
    }
}

#[test]
fn a_combination_is_mapped_exactly_when_all_its_histories_say_where_it_goes() {
    let (mut proved, mut doubtful) = (0, 0);
    for [(before, graph), (behind, _)] in edits() {
        let (old, new) = (locked(&before), chart(&behind));
        let starts = |it: &Step| {
            let values = &graph.worlds[it.target.unwrap()].values;
            (start(&old, values, it.answers).0, Some(start(&new, values, it.answers).0))
        };
        let mut pending: Vec<_> = graph.starts.iter().map(starts).collect();
        let mut ends = BTreeSet::new();
        while let Some((state, partner)) = pending.pop() {
            for (event, answers) in if ends.insert((state, partner)) { letters(&old) } else { Vec::new() } {
                let next = |chart, state| step(chart, state, event, answers).0.map(|(next, _)| next);
                pending.extend(next(&old, state).map(|state| (state, partner.and_then(|it| next(&new, it)))));
            }
        }
        let classes = classes(&new);
        for (state, inference) in old.states().zip(infer_mapping(&old, &new).unwrap()) {
            // A snapshot from outside a call does not say its outcome.
            let fits = |&partner: &StateId| is_calling(&old, state) || !is_calling(&new, partner);
            let partners =
                ends.iter().filter(|end| end.0 == state).map(|end| end.1.filter(fits).map(|it| classes[it.index()]));
            let partners: BTreeSet<Option<usize>> = partners.collect();
            let expected = partners.first().copied().flatten().filter(|_| partners.len() == 1);
            let found = match inference {
                Inference::Proved(target) | Inference::Qualified(target, _) => Some(classes[target.index()]),
                _ => None,
            };
            assert_eq!(found, expected, "{} of\n{before}{behind}", old.state_name(state));
            *if found.is_some() { &mut proved } else { &mut doubtful } += 1;
        }
    }
    println!("{proved} proved, {doubtful} doubtful");
    assert!(proved > 100 && doubtful > 100);
}
