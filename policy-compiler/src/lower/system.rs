//! A system's rules, each to a chart over its own names.

use std::collections::BTreeMap;

use super::Lowering;
use crate::automata::minimize::minimize;
use crate::chart::Chart;
use crate::chart::system::Member;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::resolve::mentions::Mentions;
use crate::syntax::tree::{Body, RuleText};

/// The most steps of all rules together. Each is a cell of the generated tables.
const MAX_STEPS: usize = 4_000_000;

impl<'p> Lowering<'_, 'p> {
    pub(super) fn system(&mut self, rules: &'p [RuleText], mentions: &[Mentions<'_>]) -> Result<Chart, Diagnostic> {
        check_timers(rules, mentions)?;
        let mut members = Vec::new();
        let mut size = 0;
        for (RuleText { name, message, body }, mentions) in rules.iter().zip(mentions) {
            let placed =
                |error: Diagnostic| if error.places().is_empty() { error.at(name.span.clone()) } else { error };
            let vocabulary = &self.vocabulary.of_rule(mentions)?;
            let mut own = Lowering {
                vocabulary,
                options: self.options,
                budget: self.budget,
                unfolding: self.unfolding,
                notes: self.notes,
            };
            let (chart, property) = own.body(body).map_err(placed)?;
            let chart = if matches!(body, Body::Expr(_)) {
                minimize(chart, true, self.budget).map_err(|cause| cause.at(name.span.clone()))?
            } else {
                chart
            };
            size += chart.size();
            if size > MAX_STEPS {
                return Err(Diagnostic::new(
                    Kind::TableLimit,
                    "the tables of the system's rules exceed 4,000,000 cells",
                )
                .at(name.span.clone())
                .with_help("give large rules fewer states, or name their events in place of `any` and `else`"));
            }
            members.push(Member::new(name.text.clone(), message.clone(), chart, property));
        }
        Ok(self.vocabulary.empty_chart().into_system(members))
    }
}

/// A timer's event goes to its own rule alone.
fn check_timers(rules: &[RuleText], mentions: &[Mentions<'_>]) -> Result<(), Diagnostic> {
    // Backwards, so that of several owners the first counts.
    let mut owners = Vec::new();
    for (rule, body) in mentions.iter().enumerate().rev() {
        owners.extend(body.timers.iter().map(|&timer| (timer.text.as_str(), (rule, timer))));
    }
    let owners = BTreeMap::from_iter(owners);
    if owners.is_empty() {
        return Ok(());
    }
    for (rule, body) in mentions.iter().enumerate() {
        for name in body.events.iter().map(|&(name, _)| name).chain(body.excepted()) {
            if let Some(&(owner, timer)) = owners.get(name.text.as_str()).filter(|(owner, _)| *owner != rule) {
                let message = format!(
                    "{} is a timer of the rule {}, so no other rule may name it",
                    quoted(&name.text),
                    quoted(&rules[owner].name.text)
                );
                return Err(Diagnostic::new(Kind::Name, message)
                    .at(name.span.clone())
                    .labelled(timer.span.clone(), "the timer")
                    .with_help("give each timer a name of its own: `after 5s as name`"));
            }
        }
    }
    Ok(())
}
