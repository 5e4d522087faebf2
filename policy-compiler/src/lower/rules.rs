//! Rules to the one chart that runs them side by side.

use super::Lowering;
use crate::automata::minimize::minimize;
use crate::automata::product::{Factor, Obstacle, Product, Proposal, product};
use crate::chart::trace::spell;
use crate::chart::{Chart, EventId, StateId};
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::resolve::mentions::Mentions;
use crate::resolve::vocabulary::Vocabulary;
use crate::settings::Budget;
use crate::settings::limits::too_many_states;
use crate::syntax::name::Span;
use crate::syntax::tree::{Body, RuleText};

const AS_A_SYSTEM: &str = "put `system { ... }` around the rules, which keeps them apart and still proves them";

/// One rule of a policy made of rules. Its methods take ids of the whole policy's chart.
#[derive(Clone, Debug)]
pub struct Rule {
    pub(crate) name: String,
    pub(crate) message: Option<String>,
    /// Its canonical text, if it is an obligation.
    pub(crate) obligation: Option<String>,
    pub(crate) span: Span,
    pub(crate) chart: Chart,
    /// For each event, whether it goes to this rule.
    pub(crate) receives: Vec<bool>,
    /// For each state of the product, this rule's own.
    pub(crate) own_states: Vec<StateId>,
}

impl Rule {
    /// The rule's name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What to tell whoever it refuses.
    #[must_use]
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }

    /// Whether it is an obligation that is open while the policy is in `state`.
    #[must_use]
    pub fn is_pending(&self, state: StateId) -> bool {
        self.obligation.is_some() && !self.chart.is_accepting(self.own_states[state.index()])
    }

    /// Whether this rule refuses `event` while the policy is in `state`.
    #[must_use]
    pub fn refuses(&self, state: StateId, event: EventId) -> bool {
        self.receives[event.index()] && self.chart.edge(self.own_states[state.index()], event).is_none()
    }

    /// The names of the rule's states in order, if it is a `chart`.
    #[must_use]
    pub fn state_names(&self) -> Option<Vec<&str>> {
        self.chart.authored.then(|| self.chart.states().map(|state| self.chart.state_name(state)).collect())
    }

    /// Where in [`Rule::state_names`] the rule is while the policy is in `state`.
    #[must_use]
    pub fn state_index(&self, state: StateId) -> usize {
        self.own_states[state.index()].index()
    }
}

impl<'p> Lowering<'_, 'p> {
    /// The product, and the rules by name. One that `keeps_ends` serves only a proof, and has no cap of its own.
    pub(super) fn rules(
        &mut self,
        texts: &'p [RuleText],
        mentions: &[Mentions<'_>],
        keeps_ends: bool,
    ) -> Result<(Chart, Vec<Rule>), Diagnostic> {
        let mut rules = Vec::new();
        for (RuleText { name, message, body }, mentions) in texts.iter().zip(mentions) {
            let (chart, property) = self.body(body)?;
            rules.push(Rule {
                name: name.text.clone(),
                message: message.clone(),
                obligation: property.filter(|property| property.is_obligation).map(|property| property.text),
                span: name.span.clone(),
                chart: if matches!(body, Body::Expr(_)) { minimize(chart, keeps_ends, self.budget)? } else { chart },
                receives: self.vocabulary.received_by(mentions),
                own_states: Vec::new(),
            });
        }
        let max_states = if keeps_ends { u16::MAX } else { self.options.max_dfa_states };
        let chart = multiply(&mut rules, self.vocabulary, max_states, self.budget)?;
        rules.sort_by(|a, b| a.name.cmp(&b.name));
        Ok((chart, rules))
    }
}

/// Builds the product, and tells each rule where it is in each of the product's states.
fn multiply(
    rules: &mut [Rule],
    vocabulary: &Vocabulary,
    max_states: u16,
    budget: &mut Budget,
) -> Result<Chart, Diagnostic> {
    let factors: Vec<Factor<'_>> =
        rules.iter().map(|rule| Factor { chart: &rule.chart, receives: &rule.receives }).collect();
    let Product { chart, tuples } = match product(&factors, vocabulary.empty_chart(), max_states, budget) {
        Ok(product) => product,
        Err(Obstacle::Limit(error)) => return Err(error.with_help(AS_A_SYSTEM)),
        Err(Obstacle::TooManyStates) => {
            return Err(too_many_states(max_states)
                .at(rules[0].span.clone())
                .with_note("rules multiply: each combination of their states is a state of the policy")
                .with_help(format!("{AS_A_SYSTEM}, or raise `max_dfa_states` (up to 65535)")));
        }
        Err(Obstacle::Clash { state, trace, proposals }) => {
            let error = ambiguous(rules, state, proposals, trace[trace.len() - 1]);
            return Err(error.with_trace(spell(budget, &vocabulary.events, &trace)?));
        }
    };
    for (index, rule) in rules.iter_mut().enumerate() {
        rule.own_states = (0..tuples.len()).map(|state| StateId::new(tuples.node(state)[index])).collect();
    }
    Ok(chart)
}

fn ambiguous(rules: &[Rule], state: usize, proposals: [Proposal; 2], event: EventId) -> Diagnostic {
    let chart = &rules[0].chart;
    let state = format!("s{state}");
    let [first, second] = proposals.map(|(rule, action)| {
        format!("rule {} proposes {}", quoted(&rules[rule].name), quoted(chart.action_name(action)))
    });
    let message = format!(
        "the rules are ambiguous: on {} in state {state}, {first} and {second}",
        quoted(chart.event_name(event))
    );
    let mut actions = proposals.map(|(_, action)| chart.action_name(action).to_owned()).to_vec();
    actions.sort();
    Diagnostic::new(Kind::Ambiguous { state, actions }, message)
        .labelled(rules[proposals[0].0].span.clone(), first)
        .labelled(rules[proposals[1].0].span.clone(), second)
        .with_help("let only one rule propose on this event, or let both propose the same action")
}
