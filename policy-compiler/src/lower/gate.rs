//! A gate's machines, each to a chart over its letters.

use std::sync::Arc;

use super::Lowering;
use crate::automata::minimize::minimize;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::gate::{Gate, GateRule, Logic};
use crate::model::{Alphabet, position};
use crate::resolve::gate::{Lettered, ResolvedGate};
use crate::resolve::mentions::Mentions;
use crate::resolve::vocabulary::Vocabulary;
use crate::syntax::tree::{Body, Declared, RuleText};

impl<'p> Lowering<'_, 'p> {
    pub(super) fn gate(
        &mut self,
        alphabet: Alphabet,
        texts: &[RuleText],
        resolved: &'p ResolvedGate,
    ) -> Result<Gate, Diagnostic> {
        let mut rules = Vec::new();
        for (text, (rule, lettered)) in texts.iter().zip(&resolved.rules) {
            let mut rule = rule.clone();
            if let Some(lettered) = lettered {
                self.machine(&mut rule, lettered, &alphabet.guards).map_err(|error| error.or_at(&text.name.span))?;
            }
            rules.push(rule);
        }
        Ok(Gate::new(alphabet, resolved.arguments.clone(), rules))
    }

    fn machine(&mut self, rule: &mut GateRule, lettered: &'p Lettered, guards: &[String]) -> Result<(), Diagnostic> {
        let names: Vec<_> = lettered.letters.iter().flatten().map(|(_, name)| name.clone()).collect();
        let count = names.len();
        let declared = Declared { events: Some(names), ..Declared::default() };
        let vocabulary = &Vocabulary::new(&declared, &[Mentions::of(&lettered.body, &declared, self.budget)?])?;
        if vocabulary.events.len() != count {
            return Err(Diagnostic::new(
                Kind::Name,
                "an event of this rule has the name of another, a slash and a number",
            )
            .with_help("rename it, for the rule's chart tells the calls of one event apart by such names"));
        }
        let mut own = Lowering {
            vocabulary,
            options: self.options,
            budget: self.budget,
            unfolding: self.unfolding,
            notes: self.notes,
        };
        let mut chart = own.body(&lettered.body)?.0;
        if matches!(lettered.body, Body::Expr(_)) {
            chart = minimize(&chart, true, self.budget)?;
        } else if !chart.has_fixed_start() {
            return Err(Diagnostic::new(Kind::Name, "the start of this rule would ask a guard")
                .with_help("a system starts without asking; wait in a state for a first event, and ask on that"));
        }
        for (reception, letters) in rule.receptions.iter_mut().zip(&lettered.letters) {
            reception.letters = letters.iter().map(|(mask, name)| (*mask, vocabulary.event(name))).collect();
        }
        let guards = chart.guards.iter().filter_map(|name| position(guards, name)).collect();
        rule.logic = Logic::Machine { chart: Arc::new(chart), guards };
        Ok(())
    }
}
