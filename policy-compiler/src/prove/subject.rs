//! The machine that claims are about, and where it is in each of its states.

use std::sync::Arc;

use crate::automata::part::Part;
use crate::diagnostic::text::{first_names, quoted, spelled};
use crate::model::answers::{Answer, answer_to};
use crate::model::condition::{Condition, StateRef, Test, Valuation};
use crate::model::rules::{Product, Rule};
use crate::model::{Chart, EventId, StateId};
use crate::settings::{Budget, Budgeted};

/// How many rules a message lists.
const LISTED: usize = 6;

#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Single(&'a Chart),
    Product(&'a Product),
    Part(&'a Part),
}

impl<'a> Subject<'a> {
    pub(super) fn chart(self) -> &'a Chart {
        match self {
            Self::Single(chart) => chart,
            Self::Product(product) | Self::Part(Part { product, .. }) => &product.chart,
        }
    }

    /// The rules, and where each is in `state`.
    fn rules(self, state: StateId) -> (&'a [Rule], &'a [StateId]) {
        match self {
            Self::Single(_) => (&[], &[]),
            Self::Product(product) | Self::Part(Part { product, .. }) => (&product.factors.rules, product.tuple(state)),
        }
    }

    fn is_in(self, state: StateId, state_ref: StateRef) -> bool {
        let Some(rule) = state_ref.rule else { return self.chart().is_in(state, state_ref.state) };
        let place = match self {
            Self::Single(_) | Self::Product(_) => rule,
            Self::Part(part) => part.rules.partition_point(|&other| other < rule),
        };
        let (rules, tuple) = self.rules(state);
        rules[place].chart.is_in(tuple[place], state_ref.state)
    }

    /// Answers that go on from `given`, and for which `condition` comes to `wanted` in `state`.
    pub(super) fn witness(
        self,
        condition: &Condition,
        wanted: bool,
        state: StateId,
        given: &[Answer],
        budget: &mut Budget,
    ) -> Budgeted<Option<Vec<Answer>>> {
        condition.witness(wanted, &mut At(self, state), given, budget)
    }

    /// For each state, whether some answers make `condition` true there.
    pub(super) fn states_where(self, condition: &Condition, budget: &mut Budget) -> Budgeted<Vec<bool>> {
        self.chart().states().map(|state| Ok(self.witness(condition, true, state, &[], budget)?.is_some())).collect()
    }

    /// A state in words. A product's numbers say little, so its rules' own states follow.
    pub(super) fn describe(self, state: StateId) -> String {
        let (rules, tuple) = self.rules(state);
        let named = rules.iter().zip(tuple).filter(|(rule, _)| rule.chart.has_authored_states());
        let named =
            named.map(|(rule, &own)| format!("{}.{}", spelled(&rule.name), spelled(rule.chart.state_name(own))));
        let rules = first_names(named, LISTED);
        let name = match self {
            Self::Single(_) | Self::Product(_) => format!("state {}", quoted(self.chart().state_name(state))),
            Self::Part(_) => "a state".to_owned(),
        };
        if rules.is_empty() { name } else { format!("{name} ({rules})") }
    }

    /// Such as ", by rule 'mail'", or nothing.
    pub(super) fn refusers(self, state: StateId, event: EventId, answers: &[Answer]) -> String {
        let refuses = |&(rule, &own_state): &(&Rule, &StateId)| {
            let mut ask = |guard: usize| answer_to(rule.guard(guard), answers);
            let own = rule.events.binary_search(&event).map(EventId::new);
            own.is_ok_and(|own| rule.chart.pick(own_state, own, &mut ask) == Ok(None))
        };
        let (rules, tuple) = self.rules(state);
        let rules = first_names(rules.iter().zip(tuple).filter(refuses).map(|(rule, _)| quoted(&rule.name)), LISTED);
        if rules.is_empty() { rules } else { format!(", by rule {rules}") }
    }
}

struct At<'a>(Subject<'a>, StateId);

impl Valuation for At<'_> {
    fn is_in(&self, state_ref: StateRef) -> bool {
        self.0.is_in(self.1, state_ref)
    }

    fn passes(&mut self, test: &Arc<Test>) -> bool {
        test.given(self.0.chart().values(self.1))
    }
}
