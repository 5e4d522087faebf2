//! Says what multiplies, in a statechart with too many combinations.

use super::layout::Layout;
use crate::diagnostic::text::{first_names, quoted};
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::EventId;
use crate::search::bits::Bits;
use crate::search::explorer::Explorer;
use crate::search::interner::Interner;
use crate::syntax::statechart::NodeKind;

/// How many factors are named.
const LISTED: usize = 8;
/// Bounds the counting, in parts of combinations looked at.
const MOST_LOOKS: usize = 400_000;

pub(super) fn too_many(
    layout: &Layout<'_>,
    configurations: &Interner,
    combinations: &Explorer<(EventId, usize)>,
    max: u16,
) -> Diagnostic {
    let hierarchy = layout.hierarchy;
    // Each with how many values it has taken.
    let mut factors: Vec<(usize, String, &str)> = Vec::new();
    let distinct = |count: usize, parts: usize, value: &dyn Fn(usize) -> Vec<usize>| {
        let mut seen = Interner::new();
        for number in (0..count).step_by(1 + count * parts / MOST_LOOKS) {
            seen.intern(&value(number));
        }
        (0..seen.len()).filter(|&value| !seen.get(value).is_empty()).count()
    };
    for (index, variable) in hierarchy.variables.iter().enumerate() {
        let values = distinct(combinations.len(), hierarchy.variables.len(), &|number| {
            vec![combinations.node(number)[1 + index]]
        });
        factors.push((
            values,
            format!("the {} {}", if variable.is_param() { "parameter" } else { "variable" }, quoted(&variable.name)),
            "values",
        ));
    }
    let parts = hierarchy
        .nodes
        .iter()
        .enumerate()
        .skip(1)
        .filter(|(_, node)| node.is_history() || hierarchy.nodes[node.parent].kind == NodeKind::Parallel);
    let count = (parts.clone().count() + 1) * (1 + layout.bit_count / 512);
    let bits = |number: usize| Bits { words: configurations.get(number).into() };
    let members = |from: usize, end: usize| {
        distinct(configurations.len(), count, &|number| {
            let mut members = Vec::new();
            bits(number).list(from, end, &mut members);
            members
        })
    };
    let fired = |number: usize| {
        let bits = bits(number);
        (0..hierarchy.timers.len())
            .filter(|&timer| bits.has(hierarchy.timers[timer].state) && !bits.has(layout.timer_bit(timer)))
            .collect()
    };
    for (state, node) in parts {
        factors.push(if node.is_history() {
            let values = distinct(configurations.len(), count, &|number| layout.recall(state, &bits(number)));
            (values, format!("the history {}", quoted(&node.name)), "values")
        } else {
            (members(state, node.end), format!("the region {}", quoted(&node.name)), "states")
        });
    }
    let is_outside =
        |&state: &usize| hierarchy.ancestors(state).all(|around| hierarchy.nodes[around].kind != NodeKind::Parallel);
    let outside: Vec<usize> = (1..hierarchy.nodes.len()).filter(is_outside).collect();
    let states = distinct(configurations.len(), 1 + outside.len() / 8, &|number| {
        let bits = bits(number);
        outside.iter().copied().filter(|&state| bits.has(state)).collect()
    });
    factors.push((states, "the states outside every region".to_owned(), "of them"));
    let sets = 1 + distinct(configurations.len(), hierarchy.timers.len(), &fired);
    factors.push((sets, "the timers that fire and leave their state active".to_owned(), "sets"));
    let words = Bits::new(layout.bit_count).words.len();
    let backlogs = 1 + distinct(configurations.len(), 1, &|number| configurations.get(number)[words..].to_vec());
    factors.push((backlogs, "the kept events and the calls that wait".to_owned(), "queues"));
    factors.retain(|&(values, ..)| values > 1);
    factors.sort_by_key(|&(values, ..)| std::cmp::Reverse(values));
    let listed = first_names(factors.iter().map(|(values, what, unit)| format!("{what} ({values} {unit})")), LISTED);
    let raise = if max < u16::MAX { ", or raise `max_combinations` (up to 65535)" } else { "" };
    Diagnostic::new(Kind::CombinationLimit, format!("the statechart has more than {max} combinations of states, history, timers and variables"))
        .with_note(if factors.is_empty() { "it has that many states".to_owned() } else { format!("these multiply, counted so far: {listed}") })
        .with_help(format!("reset a variable when it is no longer needed, narrow its range, give independent regions policies of their own{raise}"))
}
