//! Finds where one rule has more, or less, to do with another's events than its text suggests.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind, Lint};
use crate::lower::Lowered;
use crate::model::kinds::Model;
use crate::model::statechart::hierarchy::Trigger;
use crate::model::{Chart, Origin};
use crate::resolve::mentions::Mentions;
use crate::settings::warnings::Warnings;
use crate::settings::{Budget, Budgeted};
use crate::syntax::name::{Name, Span};
use crate::syntax::statechart::TriggerText;
use crate::syntax::tree::{Body, ChartText, Effect, RuleText};

/// Lock files may hold such rules, so this is no part of lowering.
pub(super) fn raised_and_sent(rules: &[RuleText], bodies: &[Mentions<'_>]) -> Result<(), Diagnostic> {
    // Of two rules that raise an event, one is not the rule that takes it.
    let mut raisers: BTreeMap<&str, Vec<(usize, &Name)>> = BTreeMap::new();
    for (rule, body) in bodies.iter().enumerate() {
        for &name in &body.raised {
            let known = raisers.entry(&name.text).or_default();
            if known.len() < 2 && known.iter().all(|&(other, _)| other != rule) {
                known.push((rule, name));
            }
        }
    }
    for (rule, body) in bodies.iter().enumerate() {
        for name in body.events.iter().map(|&(name, _)| name).chain(body.excepted()) {
            let mut others = raisers.get(name.text.as_str()).into_iter().flatten();
            let Some(&(raiser, raise)) = others.find(|&&(raiser, _)| raiser != rule) else { continue };
            let [event, taker, raiser] = [name, &rules[rule].name, &rules[raiser].name].map(|it| quoted(&it.text));
            let message = format!("the rule {taker} takes {event} from outside, and the rule {raiser} raises it");
            return Err(Diagnostic::new(Kind::Name, message)
                .at(name.span.clone())
                .labelled(raise.span.clone(), "raised here")
                .with_note(
                    "a raised event stays in its rule, while one that the `events` line lists reaches that rule from outside too",
                )
                .with_help("give the raised event a name of its own; to tell another rule, propose an action and let the program send the event"));
        }
    }
    Ok(())
}

/// One `else` brings every event to its rule, also in the states that have none, which refuse them.
pub(super) fn partial_else(
    rules: &[RuleText],
    Lowered { model, vocabulary, mentions, .. }: &Lowered<'_>,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Budgeted<()> {
    let expected = mentions.iter().flat_map(|body| &body.events).filter(|(_, refused)| !refused);
    let mut expected: BTreeSet<&str> = expected.map(|(name, _)| name.text.as_str()).collect();
    for timer in mentions.iter().flat_map(|body| &body.timers) {
        expected.remove(timer.text.as_str());
    }
    budget.spend(Budget::LOOKUP * vocabulary.events.len())?;
    for (number, (rule, body)) in rules.iter().zip(mentions).enumerate().filter(|(_, (_, body))| body.has_else) {
        budget.spend(Budget::LOOKUP * 2 * (body.events.len() + body.raised.len()))?;
        let own = body.events.iter().map(|&(name, _)| name).chain(body.raised.iter().copied());
        let own: BTreeSet<&str> = own.map(|name| name.text.as_str()).collect();
        let Some(foreign) = expected.iter().find(|event| !own.contains(*event)) else { continue };
        let (gap, row) = match &rule.body {
            Body::Chart(text) => (gap_in_chart(text), "`from any on else`"),
            Body::Statechart(text) => {
                let rows = text.rows();
                let place = rows.iter().find(|(_, row)| matches!(row.trigger, TriggerText::Else));
                let chart = match model {
                    Model::Gate(gate) => gate.rules[number].chart(),
                    Model::Single(_) | Model::Product(_) | Model::System(_) => Some(&*model.rules()[number].chart),
                };
                let state = chart.map(|chart| gap_in_statechart(chart, budget)).transpose()?.flatten();
                (state.zip(place.map(|(_, row)| &row.span)), "`on else` outside every state")
            }
            Body::Expr(_) | Body::Enforced(..) | Body::Budget(_) => continue,
        };
        let Some((state, place)) = gap else { continue };
        let message = format!(
            "this `else` brings every event to the rule {}, which then refuses {} in state {} too",
            quoted(&rule.name.text),
            quoted(foreign),
            quoted(state)
        );
        warnings.add(Lint::PartialElse, &message, |warning| {
            warning
                .at(place.clone())
                .with_help(format!("add {row} to let other rules' events pass, or the same with `refuse` to stop them"))
        });
    }
    Ok(())
}

/// A state that no `else` covers, and the place of an `else`.
fn gap_in_chart(text: &ChartText) -> Option<(&str, &Span)> {
    let mut covered = BTreeSet::new();
    for row in text.rows.iter().filter(|row| row.on.is_none()) {
        covered.extend(row.from.as_ref()?.iter().map(|state| state.text.as_str()));
    }
    let targets = text.rows.iter().filter_map(|row| match &row.effect {
        Effect::Step { goto, .. } => goto.as_ref(),
        Effect::Refuse => None,
    });
    let state = [&text.start].into_iter().chain(targets).find(|state| !covered.contains(state.text.as_str()))?;
    Some((&state.text, &text.rows.iter().find(|row| row.on.is_none())?.span))
}

/// An innermost state of a configuration in which no active state has an `else`.
fn gap_in_statechart<'a>(chart: &'a Chart, budget: &mut Budget) -> Budgeted<Option<&'a str>> {
    let statechart = match &chart.origin {
        Origin::Generated | Origin::Authored => return Ok(None),
        Origin::Statechart(statechart) => statechart,
    };
    let nodes = &statechart.hierarchy.nodes;
    let covers: Vec<bool> = nodes.iter().map(|node| node.rows.iter().any(|row| row.trigger == Trigger::Else)).collect();
    for configuration in statechart.folded.configurations.iter().filter(|it| !it.has_ended && !covers[0]) {
        budget.spend(Budget::LOOKUP + configuration.active.len())?;
        if !configuration.active.iter().any(|&state| covers[state]) {
            return Ok(configuration.active.last().map(|&state| nodes[state].name.as_str()));
        }
    }
    Ok(None)
}
