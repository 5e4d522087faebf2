//! The product of some rules of a system. Leaving rules out only adds runs, so a part is an abstraction of the whole.

use std::collections::BTreeSet;

use super::product::{Obstacle, SeveralActions, product};
use crate::model::rules::{Product, RuleSet};
use crate::model::{EventId, StateId};
use crate::settings::{Budget, Budgeted, OutOfBudget};

pub(crate) struct Part {
    /// It has the system's actions and guards, and some of its events.
    pub(crate) product: Product,
    /// For each of its events, the system's.
    pub(crate) events: Vec<EventId>,
    /// For each of its rules, the system's. Sorted.
    pub(crate) rules: Vec<usize>,
}

impl Part {
    /// It has the events of `rules`, and the `further` ones.
    pub(crate) fn new(
        system: &RuleSet,
        rules: &BTreeSet<usize>,
        further: &[EventId],
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let rules: Vec<usize> = rules.iter().copied().collect();
        let mut events = further.to_vec();
        for &rule in &rules {
            events.extend(&system.rules[rule].events);
        }
        budget.spend(500 + Budget::LOOKUP * (3 * events.len() + system.actions.len() + system.guards.len()))?;
        events.sort();
        events.dedup();
        match product(system.subset(&rules, &events), SeveralActions::AreAList, u16::MAX.into(), budget) {
            Ok(product) => Ok(Self { product, events, rules }),
            Err(Obstacle::OutOfBudget(cause)) => Err(cause),
            Err(Obstacle::TooManyStates(_) | Obstacle::Clash(_)) => Err(OutOfBudget::Multiplying),
        }
    }

    /// Where a rule of the system, which must be in this part, is in one of its states.
    pub(crate) fn own_state(&self, state: StateId, rule: usize) -> StateId {
        self.product.tuple(state)[self.rules.partition_point(|&other| other < rule)]
    }
}
