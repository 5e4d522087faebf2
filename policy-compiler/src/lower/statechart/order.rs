//! The lasting order of configurations. Snapshots count by it, so it is part of the format: see `docs/formats.md`.

use super::explore::Exploration;
use crate::model::Alphabet;
use crate::model::statechart::folded::Configuration;
use crate::model::statechart::hierarchy::{Hierarchy, Signal};
use crate::model::statechart::print::{Printer, canonical_name};
use crate::settings::{Budget, Budgeted};

/// The calls as a lock file has them within each state, which is the same however the text orders its rows.
pub(super) struct CallOrder {
    /// For each call, its place among those of its state.
    places: Vec<usize>,
    /// For each call, how many of the same name come before it in its state.
    pub(super) namesakes: Vec<usize>,
}

impl CallOrder {
    pub(super) fn new(hierarchy: &Hierarchy, alphabet: &Alphabet, budget: &mut Budget) -> Budgeted<Self> {
        let count = hierarchy.calls.len();
        let mut order = Self { places: vec![0; count], namesakes: vec![0; count] };
        let printer = Printer { alphabet, hierarchy, name: canonical_name, shows_delays: false };
        for node in hierarchy.nodes.iter().filter(|_| count > 0) {
            let mut rows: Vec<_> = node.rows.iter().collect();
            if !hierarchy.ordered {
                rows.sort_by_cached_key(|row| printer.row(row));
            }
            let calls: Vec<usize> = rows.into_iter().flat_map(|row| hierarchy.calls_in(row)).collect();
            budget.spend(calls.len() * calls.len())?;
            for (place, &call) in calls.iter().enumerate() {
                let is_namesake = |&&other: &&usize| hierarchy.calls[other].action == hierarchy.calls[call].action;
                order.places[call] = place;
                order.namesakes[call] = calls[..place].iter().filter(is_namesake).count();
            }
        }
        Ok(order)
    }
}

/// The configurations in order, and the number that each was found as.
pub(super) fn sorted_configurations(
    found: &mut Exploration<'_>,
    calls: &CallOrder,
) -> Budgeted<(Vec<Configuration>, Vec<usize>)> {
    let layout = found.layout;
    let hierarchy = found.layout.hierarchy;
    // The root is 1, and 0 ends a list.
    let mut ranks = vec![1; hierarchy.nodes.len()];
    for (rank, &node) in hierarchy.by_name.iter().enumerate() {
        ranks[node] = rank + 2;
    }
    let mut all = Vec::new();
    for number in 0..found.configurations.len() {
        let configuration = layout.configuration(found.configurations.get(number));
        let Configuration { active, timers, memories, calls: waiting, raised, kept, .. } = &configuration;
        let innermost = active.iter().filter(|&&state| layout.innermost.has(state)).map(|&state| (ranks[state], 0));
        let timers = timers.iter().map(|&timer| &hierarchy.timers[timer]).map(|it| (ranks[it.state], it.event.index()));
        let memories =
            memories.iter().flat_map(|(history, states)| states.iter().map(|&it| (ranks[*history], ranks[it])));
        let mut key: Vec<(usize, usize)> = Vec::new();
        for mut set in [innermost.collect(), timers.collect(), memories.collect::<Vec<(usize, usize)>>()] {
            set.sort_unstable();
            key.append(&mut set);
            key.push((0, 0));
        }
        let cost = 300 + 40 * (key.len() + layout.memories.len()) + 10 * active.len() + layout.timers.len();
        found.run.budget.spend(cost + 40 * (waiting.len() + raised.len() + kept.len()))?;
        key.extend(waiting.iter().map(|&call| (ranks[hierarchy.calls[call].state], calls.places[call])));
        key.push((0, 0));
        key.extend(raised.iter().map(|signal| match *signal {
            Signal::Event(event) => (1, event.index()),
            Signal::Internal(event) => (2, event),
            Signal::Done(state) => (3, ranks[state]),
        }));
        key.push((0, 0));
        key.extend(kept.iter().map(|event| (1, event.index())));
        all.push((key, number, configuration));
    }
    all.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(all.into_iter().map(|(_, number, configuration)| (configuration, number)).collect())
}
