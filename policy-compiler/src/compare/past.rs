//! Finds the old states whose histories proposed other actions than the new chart would have.
//!
//! Each pair of states gets the actions by which one side is ahead of the other. A later step may even that out, as
//! when an action has moved. Two different leads at one pair cannot both be evened out, so such a pair has lost
//! count, and so has all that follows it. A pair is therefore visited at most twice.

use std::collections::VecDeque;

use super::diff::proposal;
use super::doubt::{Cause, Doubt, History};
use super::pairs::{PairStep, Pairs};
use crate::settings::{Budget, Budgeted};

/// A side that is further ahead has lost count.
const LONGEST_LEAD: usize = 16;

/// A step from a pair of states, on which the old and the new chart propose different actions.
#[derive(Clone, Copy)]
struct ChangedStep {
    pair: usize,
    /// The start has none.
    paired: Option<PairStep>,
    outputs: [usize; 2],
}

#[derive(Clone)]
struct Past {
    /// What each side has proposed and the other has not yet, unless count is lost. One of them is empty.
    leads: Option<[VecDeque<usize>; 2]>,
    /// Where the sides stopped being even.
    since: Option<ChangedStep>,
}

impl Past {
    fn then(&self, step: ChangedStep, pairs: &Pairs<'_>) -> Self {
        let Some([mut old, mut new]) = self.leads.clone() else { return self.clone() };
        let [before, now] = pairs.actions(step.outputs);
        old.extend(before);
        new.extend(now);
        while !old.is_empty() && old.front() == new.front() {
            old.pop_front();
            new.pop_front();
        }
        let is_even = old.is_empty() && new.is_empty();
        let keeps_count = (old.is_empty() || new.is_empty()) && old.len() + new.len() <= LONGEST_LEAD;
        Self { leads: keeps_count.then_some([old, new]), since: (!is_even).then(|| self.since.unwrap_or(step)) }
    }
}

#[derive(Default)]
struct Pasts {
    by_pair: Vec<Option<Past>>,
    /// The pairs whose past has changed.
    pending: VecDeque<usize>,
}

impl Pasts {
    fn arrive(&mut self, pair: usize, arriving: Past) {
        self.by_pair.resize(self.by_pair.len().max(pair + 1), None);
        self.by_pair[pair] = match &self.by_pair[pair] {
            None => Some(arriving),
            Some(known) if known.leads.is_none() || known.leads == arriving.leads => return,
            Some(known) => Some(Past { leads: None, since: known.since.or(arriving.since) }),
        };
        self.pending.push_back(pair);
    }
}

/// For each old state, the doubt if it has another past. `pairs` begins at the starts.
pub(super) fn other_pasts(pairs: &mut Pairs<'_>) -> Budgeted<Vec<Option<Doubt>>> {
    let [old, new] = pairs.charts;
    let mut budget = Budget::for_comparing();
    budget.widen();
    let even = Past { leads: Some(Default::default()), since: None };
    let mut pasts = Pasts::default();
    for start in &pairs.starts {
        if let ([Some(before), Some(after)], Some(pair)) = (start.sides, start.pair) {
            pasts.arrive(
                pair,
                even.then(ChangedStep { pair, paired: None, outputs: [before.output, after.output] }, pairs),
            );
        }
    }
    while let Some(pair) = pasts.pending.pop_front() {
        let Some(past) = pasts.by_pair[pair].clone() else { continue };
        for paired in pairs.steps(pair, &mut budget)? {
            let [Some(before), Some(after)] = paired.sides else { continue };
            let Some(next) = pairs.follow(pair, paired) else { continue };
            let step = ChangedStep { pair, paired: Some(paired), outputs: [before.output, after.output] };
            pasts.arrive(next, past.then(step, pairs));
        }
    }

    let mut doubts = vec![None; old.states.len()];
    for (pair, past) in pasts.by_pair.iter().enumerate() {
        let Some(step) = past.as_ref().and_then(|past| past.since) else { continue };
        doubts[pairs.states(pair).0.index()].get_or_insert_with(|| {
            let actions = [old.action_names(step.outputs[0]), new.action_names(step.outputs[1])];
            let history = History::new(pairs, step.pair, step.paired);
            Doubt(Cause::OtherAction(history, actions.map(|actions| proposal(&actions))))
        });
    }
    Ok(doubts)
}
