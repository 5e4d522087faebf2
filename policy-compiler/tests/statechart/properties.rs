//! The compiler and the model give the same verdict on every kind of property.

use std::collections::{BTreeMap, BTreeSet};

use policy_compiler::{Diagnostic, Rejection, Source, compile};

use crate::agreement::sound;
use crate::model::graph::{Graph, Step};
use crate::model::random::{ACTIONS, Author};
use crate::model::tree::{ALL_ANSWERS, Condition, GUARDS, IGNORED};

const KINDS: usize = 11;

/// Events and actions have different names.
struct Letters(Vec<String>);

impl Letters {
    fn new(author: &mut Author, text: &str) -> Self {
        let actions = ACTIONS.into_iter().filter(|action| text.contains(action)).map(str::to_owned);
        let all: Vec<String> = actions.chain(events(author, text)).collect();
        Self((0..author.rng.usize(1..3)).map(|_| author.rng.choice(&all).unwrap().clone()).collect())
    }

    fn text(&self) -> String {
        let letter =
            |name: &String| format!("{}({name})", if ACTIONS.contains(&name.as_str()) { "act" } else { "test" });
        self.0.iter().map(letter).collect::<Vec<_>>().join(" | ")
    }

    fn has(&self, letter: &str) -> bool {
        self.0.iter().any(|name| name == letter)
    }

    fn are_in(&self, step: &Step) -> bool {
        step.target.is_some() && letters(step).any(|letter| self.has(letter))
    }
}

/// Those that a property may name.
fn events(author: &Author, text: &str) -> Vec<String> {
    let is_named = |event: &&str| *event != IGNORED && !text.contains(&format!("raise({event})"));
    author.chart.events().into_iter().filter(is_named).map(str::to_owned).collect()
}

fn letters(step: &Step) -> impl Iterator<Item = &str> {
    std::iter::once(step.event.as_str()).chain(step.actions.iter().copied())
}

/// Whether `read`, which keeps one bit, never gives `None` on any run.
fn monitor(graph: &Graph, read: impl Fn(bool, &str) -> Option<bool>) -> bool {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![(false, &graph.start)]);
    while let Some((bit, step)) = pending.pop() {
        let Some(target) = step.target else { continue };
        let Some(bit) = letters(step).try_fold(bit, &read) else { return false };
        if seen.insert((bit, target)) {
            pending.extend(graph.steps[target].iter().map(|step| (bit, step)));
        }
    }
    true
}

/// For each world, whether steps that are `usable` lead from it to one that is `reached`.
fn leads_to(graph: &Graph, mut reached: Vec<bool>, usable: impl Fn(&Step) -> bool) -> Vec<bool> {
    loop {
        let before = reached.clone();
        for (world, steps) in graph.steps.iter().enumerate().rev() {
            reached[world] |=
                steps.iter().any(|step| usable(step) && step.target.is_some_and(|target| reached[target]));
        }
        if reached == before {
            return reached;
        }
    }
}

/// A property of that kind, and whether it holds.
fn property(kind: usize, author: &mut Author, graph: &Graph, text: &str) -> (String, bool) {
    let [x, y, z] = [(); 3].map(|()| Letters::new(author, text));
    let asks = matches!(kind, 6..=8) && GUARDS.iter().all(|guard| text.contains(&format!("guard({guard})")));
    let (when, goal, events) = (author.condition(2, asks), author.state(), events(author, text));
    let named: Vec<String> = (0..author.rng.usize(1..3)).map(|_| author.rng.choice(&events).unwrap().clone()).collect();
    let (xs, ys, zs, condition, list) = (x.text(), y.text(), z.text(), author.chart.condition(&when), named.join(", "));
    let holds = |world: usize, answers| graph.worlds[world].judge(&when, answers).0;
    let mut steps = graph.steps.iter().enumerate().flat_map(|(world, steps)| steps.iter().map(move |it| (world, it)));
    let mut worlds = 0..graph.worlds.len();
    match kind {
        0 => (format!("never {xs}"), monitor(graph, |_, it| (!x.has(it)).then_some(false))),
        1 => (
            format!("{xs} requires {ys}"),
            monitor(graph, |bit, it| if x.has(it) { bit.then_some(false) } else { Some(bit || y.has(it)) }),
        ),
        2 => (
            format!("never {xs} before {ys}"),
            monitor(graph, |bit, it| (bit || !x.has(it)).then_some(bit || y.has(it))),
        ),
        3 => (
            format!("never {xs} after {ys}"),
            monitor(graph, |bit, it| (!bit || !x.has(it)).then_some(bit || y.has(it))),
        ),
        4 => (
            format!("never {xs} after {ys} until {zs}"),
            monitor(graph, |bit, it| (!bit || !x.has(it)).then_some(y.has(it) || (bit && !z.has(it)))),
        ),
        5 => (format!("always {condition}"), worlds.all(|world| holds(world, 0))),
        6 => (
            format!("{xs} only if {condition}"),
            !x.are_in(&graph.start) && steps.all(|(world, step)| !x.are_in(step) || holds(world, step.answers)),
        ),
        7 => (
            format!("{xs} ensures {condition}"),
            steps.all(|(_, step)| !x.are_in(step) || holds(step.target.unwrap(), step.answers))
                && (!x.are_in(&graph.start) || ALL_ANSWERS.into_iter().all(|answers| holds(0, answers))),
        ),
        8 => (
            format!("always handles {list} if {condition}"),
            steps.all(|(world, it)| it.target.is_some() || !named.contains(&it.event) || !holds(world, it.answers)),
        ),
        _ => {
            let has_timers = text.contains("after ");
            let (by, any, timers) = match author.rng.u8(..3) {
                0 => (String::new(), true, false),
                1 if has_timers => (format!(" by {list}, timers"), false, true),
                _ => (format!(" by {list}"), false, false),
            };
            let usable = |step: &Step| any || named.contains(&step.event) || (timers && step.event.starts_with('t'));
            let (goal, reached) = if kind == 9 {
                (xs, graph.steps.iter().map(|steps| steps.iter().any(|it| usable(it) && x.are_in(it))).collect())
            } else {
                let text = author.chart.condition(&Condition::In(goal));
                (text, graph.worlds.iter().map(|world| world.active.contains(&goal)).collect())
            };
            let reached = leads_to(graph, reached, usable);
            (format!("always reachable {goal}{by} if {condition}"), worlds.all(|it| reached[it] || !holds(it, 0)))
        }
    }
}

#[test]
fn verdicts_agree_with_the_model() {
    let mut counts = BTreeMap::<(usize, bool), usize>::new();
    for (mut author, graph) in sound(150) {
        let (text, mut assertions, mut expected) = (author.chart.text(), String::new(), Vec::new());
        for kind in 0..KINDS {
            let (property, holds) = property(kind, &mut author, &graph, &text);
            *counts.entry((kind, holds)).or_default() += 1;
            assertions.extend(["assert ", &property, "\n"]);
            expected.extend((!holds).then(|| format!("assertion failed: {property}")));
        }
        let outcome = compile(&Source::new(&format!("{text}{assertions}")), &crate::support::lenient());
        let found: Vec<&str> =
            outcome.as_ref().err().into_iter().flat_map(Rejection::errors).map(Diagnostic::message).collect();
        assert_eq!(found, expected, "{text}{assertions}");
    }
    println!("{counts:?}");
    assert!(counts.len() == 2 * KINDS && counts.values().all(|&count| count >= 2));
}
