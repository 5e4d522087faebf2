//! Breadth-first search over the memories of some instances, with a zone for the times in them.
//!
//! In a node, each time of a windowed memory is the number of its variable in the zone.

use std::collections::BTreeMap;
use std::time::Duration;

use super::letters::Letter;
use super::{GateProver, Instance, Question, Scenario, Sight, TimedCall};
use crate::model::answers::answer_to;
use crate::model::gate::{Logic, Memory};
use crate::prove::earliest::{duration, earliest};
use crate::prove::zone::{Constraint, NOW, Source, ZERO, Zone, at_most, micros};
use crate::settings::{Budget, Budgeted};

/// A windowed budget forgets the oldest of its least calls past this many, which only adds runs.
const MOST_TIMES: usize = 4;
/// The time of the call that is being made.
const FRESH: Duration = Duration::MAX;

struct Node {
    /// For each instance.
    memories: Vec<Memory>,
    zone: Zone,
    arrival: Option<Arrival>,
}

struct Arrival {
    from: usize,
    letter: usize,
    /// Over the variables of that node.
    guard: Vec<Constraint>,
    /// For each variable of this node, that of the other.
    sources: Vec<usize>,
}

/// A node at the moments when some of its windows have run out, and the others have not.
#[derive(Clone)]
struct Moment {
    memories: Vec<Memory>,
    zone: Zone,
    guard: Vec<Constraint>,
}

fn variable_of(time: Duration) -> usize {
    usize::try_from(time.as_secs()).unwrap_or(NOW)
}

/// A run that the `followed` permit, and whose last call answers the question. The first of them is the observer.
pub(super) fn shortest_run(
    prover: &GateProver<'_>,
    (question, scenario): (Question<'_>, &Scenario),
    followed: &[Instance<'_>],
    budget: &mut Budget,
) -> Budgeted<Option<Vec<TimedCall>>> {
    let mut last_letters = prover.letters_of(scenario.event, scenario.choice(), followed, budget)?;
    last_letters
        .retain(|letter| letter.readings[0].fits != 0 && !(question.is_permitted && overspends(letter, followed)));
    if last_letters.is_empty() {
        return Ok(None);
    }
    let letters = prover.letters(scenario, followed, budget)?;
    let memories = followed.iter().map(|instance| instance.rule.start()).collect();
    let mut nodes = vec![Node { memories, zone: Zone::present(), arrival: None }];
    let mut known: BTreeMap<Vec<Memory>, Vec<usize>> = BTreeMap::from([(nodes[0].memories.clone(), vec![0])]);
    let mut next = 0;
    while let Some(node) = nodes.get(next) {
        for moment in moments(node, followed, budget)? {
            let cost = Budget::LOOKUP * (8 + 6 * followed.len());
            budget.spend(cost * (letters.len() + last_letters.len()))?;
            if let Some(last) = last_letters.iter().find(|letter| answers(question, &moment.memories, letter, followed))
            {
                return timed(&nodes, (next, &moment.guard, last), &letters, budget);
            }
            for (number, letter) in letters.iter().enumerate() {
                let mut memories = moment.memories.clone();
                // A run in which the observer has refused a call has a shorter one that answers for it.
                if step(&mut memories, letter, followed) != (true, true) {
                    continue;
                }
                let sources = renumber(&mut memories, followed);
                let zone = moment
                    .zone
                    .derived(&sources.iter().map(|&it| Source::after(it, 0)).collect::<Vec<Source>>())
                    .future();
                let alike = known.entry(without_sums(&memories, followed)).or_default();
                budget.spend(cost + Zone::cost(zone.size()) * (2 + alike.len() / 4))?;
                let covers = |node: &Node| {
                    node.zone.includes(&zone)
                        && node.memories.iter().zip(&memories).all(|(a, b)| a.spent() <= b.spent())
                };
                if !alike.iter().any(|&other| covers(&nodes[other])) {
                    alike.push(nodes.len());
                    let arrival = Arrival { from: next, letter: number, guard: moment.guard.clone(), sources };
                    nodes.push(Node { memories, zone, arrival: Some(arrival) });
                }
            }
        }
        next += 1;
    }
    Ok(None)
}

/// Whether a budget refuses this call after any run.
fn overspends(letter: &Letter, followed: &[Instance<'_>]) -> bool {
    followed.iter().zip(&letter.readings).skip(1).any(|(Instance { rule, .. }, reading)| {
        let counts = rule.reception(letter.call.event).is_some_and(|it| it.roles[0] & reading.fits != 0);
        matches!(rule.logic, Logic::Budget { limit, .. } if counts && reading.amount > limit)
    })
}

/// A node that has spent more of a budget without a window, and is otherwise the same, has no other runs.
fn without_sums(memories: &[Memory], followed: &[Instance<'_>]) -> Vec<Memory> {
    let own = |(memory, instance): (&Memory, &Instance<'_>)| match memory {
        Memory::Spent(_) if instance.rule.window().is_none() => Memory::Clear,
        other => other.clone(),
    };
    memories.iter().zip(followed).map(own).collect()
}

/// Those at which nothing has run out come first.
fn moments(node: &Node, followed: &[Instance<'_>], budget: &mut Budget) -> Budgeted<Vec<Moment>> {
    let mut moments = vec![Moment { memories: node.memories.clone(), zone: node.zone.clone(), guard: Vec::new() }];
    for (at, instance) in followed.iter().enumerate() {
        let Some(window) = instance.rule.window() else { continue };
        for &mut time in node.memories[at].clone().times_mut() {
            let counts = Constraint::new(NOW, variable_of(time), at_most(micros(window)));
            let has_run_out = Constraint::new(variable_of(time), NOW, at_most(-micros(window) - 1));
            for moment in std::mem::take(&mut moments) {
                budget.spend(4 * Zone::cost(moment.zone.size()) + 4 * Budget::LOOKUP * followed.len())?;
                for constraint in [counts, has_run_out] {
                    let Some(zone) = moment.zone.clone().with(constraint) else { continue };
                    let mut memories = moment.memories.clone();
                    memories[at].forget(|own| own == time && constraint.later != NOW);
                    moments.push(Moment { memories, zone, guard: [&moment.guard[..], &[constraint]].concat() });
                }
            }
        }
    }
    Ok(moments)
}

/// Moves the memories. It gives whether the observer permits the call, and whether all others do.
fn step(memories: &mut [Memory], letter: &Letter, followed: &[Instance<'_>]) -> (bool, bool) {
    let mut verdicts = followed.iter().zip(memories).zip(&letter.readings).map(|((instance, memory), &reading)| {
        instance.rule.reception(letter.call.event).is_none_or(|reception| {
            let ask = &mut |guard| answer_to(guard, &letter.answers);
            instance.rule.step(memory, (reception, &letter.call, reading), FRESH, ask) == Ok(true)
        })
    });
    (verdicts.next() == Some(true), verdicts.all(|permits| permits))
}

fn answers(question: Question<'_>, memories: &[Memory], letter: &Letter, followed: &[Instance<'_>]) -> bool {
    let (observer_permits, others_permit) = step(&mut memories.to_vec(), letter, followed);
    let fits = |role: usize| {
        question.observer.reception(letter.call.event).is_some_and(|it| it.roles[role] & letter.readings[0].fits != 0)
    };
    let is_seen = match question.sight {
        Sight::Refuses => !observer_permits,
        Sight::Fits(role) => fits(role),
        Sight::Permits => fits(0) && observer_permits,
    };
    is_seen && (others_permit || !question.is_permitted)
}

/// Numbers the times anew, and gives the old variable of each new one.
fn renumber(memories: &mut [Memory], followed: &[Instance<'_>]) -> Vec<usize> {
    let mut sources = vec![NOW];
    for (memory, _) in memories.iter_mut().zip(followed).filter(|(_, instance)| instance.rule.window().is_some()) {
        if let Memory::Spent(entries) = memory
            && entries.len() > MOST_TIMES
            && let Some(least) = (0..entries.len()).min_by_key(|&at| entries[at].1)
        {
            entries.remove(least);
        }
        for time in memory.times_mut() {
            sources.push(if *time == FRESH { NOW } else { variable_of(*time) });
            *time = Duration::from_secs(sources.len() as u64 - 1);
        }
    }
    sources
}

/// The run to a node and then a last call under its guard, with each call as early as it can be.
fn timed(
    nodes: &[Node],
    (end, guard, last): (usize, &[Constraint], &Letter),
    letters: &[Letter],
    budget: &mut Budget,
) -> Budgeted<Option<Vec<TimedCall>>> {
    let back = std::iter::successors(nodes[end].arrival.as_ref(), |arrival| nodes[arrival.from].arrival.as_ref());
    let mut steps: Vec<(&Letter, &[Constraint], &[usize])> = vec![(last, guard, &[])];
    steps.extend(back.map(|it| (&letters[it.letter], &it.guard[..], &it.sources[..])));
    steps.reverse();
    // For each variable of the zone, the step whose time it is. The start is step 0.
    let mut times = vec![0];
    let mut constraints = Vec::new();
    for (number, (_, guard, sources)) in (1..).zip(&steps) {
        times[NOW] = number;
        constraints.push(Constraint::new(number - 1, number, ZERO));
        constraints.extend(guard.iter().map(|it| Constraint::new(times[it.later], times[it.earlier], it.bound)));
        times = sources.iter().map(|&source| times[source]).collect();
    }
    // Each path of the search is a run in time.
    let times = earliest(1 + steps.len(), &constraints, budget)?.unwrap_or_else(|| vec![0; 1 + steps.len()]);
    let call = |((letter, ..), &time): (&(&Letter, _, _), &i128)| TimedCall {
        call: letter.call.clone(),
        answers: letter.answers.clone(),
        time: duration(time),
    };
    Ok(Some(steps.iter().zip(&times[1..]).map(call).collect()))
}
