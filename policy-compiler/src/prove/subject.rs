//! The machine that claims are about, and where it is in each of its states.

use std::sync::Arc;

use crate::automata::part::Part;
use crate::chart::answers::{Answer, answer_to};
use crate::chart::condition::{Condition, Scene, Spot, Test};
use crate::chart::system::System;
use crate::chart::{Chart, EventId, StateId, position};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::text::{first_names, nearest, quoted, spelled};
use crate::lower::rules::Rule;
use crate::resolve::claim::Claim;
use crate::resolve::report::unknown;
use crate::resolve::scope::Scope;
use crate::resolve::vocabulary::Vocabulary;
use crate::settings::{Budget, Budgeted};
use crate::syntax::term::StatePath;
use crate::syntax::tree;

/// How many rules a message lists.
const LISTED: usize = 6;

pub(crate) struct Subject<'a> {
    pub(crate) chart: &'a Chart,
    /// By number.
    rules: Vec<Factor<'a>>,
    /// Whether its own states mean anything to an author.
    is_whole: bool,
}

/// One of the rules whose product a subject is.
struct Factor<'a> {
    /// What a [`Spot`] calls it.
    number: usize,
    name: &'a str,
    chart: &'a Chart,
    own_states: &'a [StateId],
    /// For a bare rule, whether each event goes to it. A system's has only those that do.
    receives: Option<&'a [bool]>,
}

impl<'a> Subject<'a> {
    /// Of a system, it serves only to look up names.
    pub(crate) fn new(chart: &'a Chart, rules: &'a [Rule]) -> Self {
        let bare = rules.iter().enumerate().map(|(number, rule)| Factor {
            number,
            name: &rule.name,
            chart: &rule.chart,
            own_states: &rule.own_states,
            receives: Some(&rule.receives),
        });
        let mut rules: Vec<Factor<'a>> = bare.collect();
        if let Some(system) = chart.system() {
            rules.extend((0..system.members.len()).map(|number| Factor::of(system, number, &[])));
        }
        Self { chart, rules, is_whole: chart.system.is_none() }
    }

    pub(super) fn of_part(system: &'a System, part: &'a Part) -> Self {
        let rules = part
            .members
            .iter()
            .zip(&part.own_states)
            .map(|(&number, own_states)| Factor::of(system, number, own_states));
        Self { chart: &part.chart, rules: rules.collect(), is_whole: false }
    }

    pub(crate) fn claim(&self, claim: &tree::Claim, vocabulary: &Vocabulary) -> Result<Claim, Diagnostic> {
        let variables = self.chart.statechart().map_or(&[][..], |nested| nested.variables());
        Claim::new(claim, vocabulary, &Scope { guards: &self.chart.guards, variables, spot: &|path| self.spot(path) })
    }

    fn spot(&self, StatePath { rule, state }: &StatePath) -> Result<Spot, Diagnostic> {
        let rule = rule.as_ref().and_then(|name| self.rules.iter().find(|rule| rule.name == name.text));
        let chart = rule.map_or(self.chart, |rule| rule.chart);
        // The names were checked with the text. What can still be missing is a number, or a history.
        let meant = || nearest(&state.text, chart.written_states());
        let found = chart.find_written(&state.text).ok_or_else(|| unknown("the policy", "state", state, meant()))?;
        Ok(Spot { rule: rule.map(|rule| rule.number), state: found })
    }

    fn is_in(&self, state: StateId, spot: Spot) -> bool {
        let Some(number) = spot.rule else { return self.chart.is_in(state, spot.state) };
        let rule = &self.rules[self.rules.partition_point(|rule| rule.number < number)];
        rule.chart.is_in(rule.own_states[state.index()], spot.state)
    }

    /// Answers that go on from `given`, and for which `condition` comes to `wanted` in `state`.
    pub(super) fn witness(
        &self,
        condition: &Condition,
        wanted: bool,
        state: StateId,
        given: &[Answer],
        budget: &mut Budget,
    ) -> Budgeted<Option<Vec<Answer>>> {
        condition.witness(wanted, &mut At(self, state), given, budget)
    }

    /// For each state, whether some answers make `condition` true there.
    pub(super) fn states_where(&self, condition: &Condition, budget: &mut Budget) -> Budgeted<Vec<bool>> {
        self.chart.states().map(|state| Ok(self.witness(condition, true, state, &[], budget)?.is_some())).collect()
    }

    /// A state in words. A product's numbers say little, so its rules' own states follow.
    pub(super) fn describe(&self, state: StateId) -> String {
        let own = |rule: &Factor<'_>| {
            format!("{}.{}", spelled(rule.name), spelled(rule.chart.state_name(rule.own_states[state.index()])))
        };
        let rules = first_names(self.rules.iter().filter(|rule| rule.chart.authored).map(own), LISTED);
        let name = if self.is_whole {
            format!("state {}", quoted(self.chart.state_name(state)))
        } else {
            "a state".to_owned()
        };
        if rules.is_empty() { name } else { format!("{name} ({rules})") }
    }

    /// Such as ", by rule 'mail'", or nothing.
    pub(super) fn refusers(&self, state: StateId, event: EventId, answers: &[Answer]) -> String {
        let refuses = |rule: &&Factor<'_>| {
            let own = rule
                .chart
                .find_event(self.chart.event_name(event))
                .filter(|own| rule.receives.is_none_or(|it| it[own.index()]));
            let mut ask = |guard: usize| answer_to(position(&self.chart.guards, &rule.chart.guards[guard])?, answers);
            own.is_some_and(|own| rule.chart.pick(rule.own_states[state.index()], own, &mut ask) == Ok(None))
        };
        let rules = first_names(self.rules.iter().filter(refuses).map(|rule| quoted(rule.name)), LISTED);
        if rules.is_empty() { rules } else { format!(", by rule {rules}") }
    }
}

impl<'a> Factor<'a> {
    fn of(system: &'a System, number: usize, own_states: &'a [StateId]) -> Self {
        let member = &system.members[number];
        Self { number, name: &member.name, chart: &member.chart, own_states, receives: None }
    }
}

struct At<'a>(&'a Subject<'a>, StateId);

impl Scene for At<'_> {
    fn is_in(&self, spot: Spot) -> bool {
        self.0.is_in(self.1, spot)
    }

    fn passes(&mut self, test: &Arc<Test>) -> bool {
        test.given(self.0.chart.statechart().map_or(&[], |nested| nested.values(self.1)))
    }
}
