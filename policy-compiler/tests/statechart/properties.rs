//! The compiler and the model give the same verdict on every kind of property.

use std::collections::{BTreeMap, BTreeSet};

use policy_compiler::{Diagnostic, Rejection, Source, compile};

use crate::agreement::{Sample, in_any_order};
use crate::model::graph::{Graph, Step};
use crate::model::random::{ACTIONS, Author};
use crate::model::tree::{ALL_ANSWERS, Answers, CALLS, Condition, GUARDS, IGNORED, Statechart, Value};

const KINDS: usize = 11;

/// Events and actions have different names.
struct Letters(Vec<String>);

impl Letters {
    fn new(author: &mut Author, text: &str) -> Self {
        let all: Vec<String> = actions(text).map(str::to_owned).chain(events(author, text)).collect();
        Self((0..author.rng.usize(1..3)).map(|_| author.rng.choice(&all).unwrap().clone()).collect())
    }

    fn text(&self) -> String {
        self.0.iter().map(|name| letter(name)).collect::<Vec<_>>().join(" | ")
    }

    fn has(&self, letter: &str) -> bool {
        self.0.iter().any(|name| name == letter)
    }

    fn are_in(&self, step: &Step) -> bool {
        step.target.is_some() && letters(step).any(|letter| self.has(letter))
    }
}

/// Every action that a statechart can have, with the calls.
pub fn all_actions() -> impl Iterator<Item = &'static str> {
    ACTIONS.into_iter().chain(CALLS.map(|call| call.0))
}

pub fn actions(text: &str) -> impl Iterator<Item = &'static str> {
    all_actions().filter(|action| text.contains(action))
}

/// Those that a property may name.
pub fn events(author: &Author, text: &str) -> Vec<String> {
    let is_named =
        |event: &String| event != IGNORED && !event.contains(".kept") && !text.contains(&format!("raise({event})"));
    author.chart.events().into_iter().filter(is_named).collect()
}

/// An action or an event, as a property spells it.
pub fn letter(name: &str) -> String {
    format!("{}({name})", if all_actions().any(|action| action == name) { "act" } else { "test" })
}

/// Whether a `by` with these names takes in `event`.
pub fn is_taken_in(named: &[String], event: &str) -> bool {
    let is_unnamed = |call: &str| named.iter().all(|name| name.split_once('.').is_none_or(|it| it.0 != call));
    named.iter().any(|name| name == event) || event.split_once('.').is_some_and(|it| is_unnamed(it.0))
}

fn letters(step: &Step) -> impl Iterator<Item = &str> {
    step.letter.as_deref().into_iter().chain(step.actions.iter().copied())
}

/// Whether it names nothing but parameters and guards.
fn is_known_at_the_start(chart: &Statechart, condition: &Condition) -> bool {
    fn is_known(chart: &Statechart, value: &Value) -> bool {
        match value {
            Value::Literal(_) | Value::Word(_) => true,
            Value::Variable(variable) => chart.variables[*variable].initial.is_none(),
            Value::Binary(_, both) => both.iter().all(|it| is_known(chart, it)),
            Value::Remainder(value, _) => is_known(chart, value),
        }
    }
    match condition {
        Condition::Literal(_) | Condition::Guard(_) => true,
        Condition::In(_) => false,
        Condition::Flag(variable) => is_known(chart, &Value::Variable(*variable)),
        Condition::Compare(_, a, b) => is_known(chart, a) && is_known(chart, b),
        Condition::Not(inner) => is_known_at_the_start(chart, inner),
        Condition::And(both) | Condition::Or(both) => both.iter().all(|it| is_known_at_the_start(chart, it)),
    }
}

/// Whether each step with an X ends where `holds`, or in calls after which it does.
fn ensures(graph: &Graph, x: &Letters, holds: impl Fn(usize, Answers) -> bool) -> bool {
    let is_calling = |world: usize| !graph.worlds[world].calls.is_empty();
    let breaks = |world| !is_calling(world) && !ALL_ANSWERS.into_iter().all(|answers| holds(world, answers));
    let is_outcome = |step: &Step| CALLS.iter().any(|call| step.event.starts_with(call.0));
    let spoiled = graph.leads_to((0..graph.worlds.len()).map(breaks).collect(), is_outcome);
    graph.steps.iter().flatten().chain(&graph.starts).filter(|step| x.are_in(step)).all(|step| {
        let target = step.target.unwrap();
        if is_calling(target) { !spoiled[target] } else { holds(target, step.answers) }
    })
}

/// Whether `read`, which keeps one bit, never gives `None` on any run.
fn monitor(graph: &Graph, read: impl Fn(bool, &str) -> Option<bool>) -> bool {
    let (mut seen, mut pending) =
        (BTreeSet::new(), graph.starts.iter().map(|start| (false, start)).collect::<Vec<_>>());
    while let Some((bit, step)) = pending.pop() {
        let Some(target) = step.target else { continue };
        let Some(bit) = letters(step).try_fold(bit, &read) else { return false };
        if seen.insert((bit, target)) {
            pending.extend(graph.steps[target].iter().map(|step| (bit, step)));
        }
    }
    true
}

/// A property of that kind, and whether it holds.
fn property(kind: usize, author: &mut Author, graph: &Graph, text: &str) -> (String, bool) {
    let [x, y, z] = [(); 3].map(|()| Letters::new(author, text));
    let asks = matches!(kind, 6..=8) && GUARDS.iter().all(|guard| text.contains(&format!("guard({guard})")));
    let (when, goal, events) = (author.condition(2, asks), author.state(), events(author, text));
    // An outcome is always handled, so `always handles` may name none.
    let events: Vec<String> = events.into_iter().filter(|event| kind != 8 || !event.contains('.')).collect();
    let named: Vec<String> = (0..author.rng.usize(1..3)).map(|_| author.rng.choice(&events).unwrap().clone()).collect();
    let (xs, ys, zs, condition, list) = (x.text(), y.text(), z.text(), author.chart.condition(&when), named.join(", "));
    let holds = |world: usize, answers| graph.worlds[world].judge(&when, answers).0;
    let mut steps = graph.steps.iter().enumerate().flat_map(|(world, steps)| steps.iter().map(move |it| (world, it)));
    let mut worlds = (0..graph.worlds.len()).filter(|&world| graph.worlds[world].calls.is_empty());
    let varies = author.chart.settings().len() > 1 || graph.starts.iter().any(|start| start.needed != 0);
    let is_judged = varies && is_known_at_the_start(&author.chart, &when);
    let is_excused = |start: &Step| is_judged && holds(start.target.unwrap(), start.answers);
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
            graph.starts.iter().all(|start| !x.are_in(start) || is_excused(start))
                && steps.all(|(world, step)| !x.are_in(step) || holds(world, step.answers)),
        ),
        7 => (format!("{xs} ensures {condition}"), ensures(graph, &x, holds)),
        8 => (
            format!("always handles {list} if {condition}"),
            steps
                .filter(|(world, it)| {
                    named.contains(&it.event) && graph.worlds[*world].awaited(&author.chart).is_none()
                })
                .all(|(world, it)| it.target.is_some() || !holds(world, it.answers)),
        ),
        _ => {
            let has_timers = text.contains("after ") || text.contains("every ");
            let (by, any, timers) = match author.rng.u8(..3) {
                0 => (String::new(), true, false),
                1 if has_timers => (format!(" by {list}, timers"), false, true),
                _ => (format!(" by {list}"), false, false),
            };
            let usable =
                |step: &Step| any || is_taken_in(&named, &step.event) || (timers && step.event.starts_with('t'));
            let (goal, reached) = if kind == 9 {
                (xs, graph.steps.iter().map(|steps| steps.iter().any(|it| usable(it) && x.are_in(it))).collect())
            } else {
                let text = author.chart.condition(&Condition::In(goal));
                (
                    text,
                    graph.worlds.iter().map(|world| world.calls.is_empty() && world.active.contains(&goal)).collect(),
                )
            };
            let reached = graph.leads_to(reached, usable);
            (format!("always reachable {goal}{by} if {condition}"), worlds.all(|it| reached[it] || !holds(it, 0)))
        }
    }
}

#[test]
fn verdicts_agree_with_the_model() {
    let mut counts = BTreeMap::<(usize, bool), usize>::new();
    let mut sample = Sample::default();
    for (mut author, graph, text) in in_any_order(250) {
        sample.add(&author.chart, &graph);
        let mut assertions = String::new();
        let mut expected = Vec::new();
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
    sample.assert_every_form();
    assert!(counts.len() == 2 * KINDS && counts.values().all(|&count| count >= 2));
}
