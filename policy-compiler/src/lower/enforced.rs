//! A property as a rule: the chart that refuses just the events which would break it.

use super::Lowering;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::answers::{Answer, answer, both_ways};
use crate::model::condition::{Condition, Constants};
use crate::model::rules::Enforced;
use crate::model::statechart::hierarchy::Hierarchy;
use crate::model::statechart::print::{Printer, canonical_name};
use crate::model::{Alphabet, Chart, State, StateId, Step};
use crate::resolve::monitor::{Monitor, RunLetter};
use crate::resolve::scope::Scope;
use crate::search::interner::Interner;
use crate::settings::Budgeted;
use crate::syntax::name::Name;
use crate::syntax::term::{StatePath, Term};
use crate::syntax::tree::{Relation, Safety};

impl Lowering<'_, '_> {
    /// The start is s0, and the monitor's other state s1, if a run gets there.
    pub(super) fn enforced(
        &mut self,
        safety: &Safety<Name>,
        condition: Option<&Term>,
    ) -> Result<(Chart, Enforced), Diagnostic> {
        let monitor = Monitor::of_rule(safety, self.vocabulary);
        let mut chart = Chart::empty(self.vocabulary.alphabet.clone());
        let state_ref = |path: &StatePath| {
            Err(Diagnostic::new(Kind::Name, "the condition of a rule has guards alone, so that no rule reads another")
                .at(path.state.span.clone())
                .with_help("write the events that lead to that state into this rule, or prove this with `assert`"))
        };
        let condition = condition
            .map(|term| Scope { guards: &chart.guards, variables: &[], state_ref: &state_ref }.condition(term))
            .transpose()?;
        let mut answers = Interner::with_empty();
        let exemptions = match &condition {
            Some(condition) => self
                .ways(condition, safety.relation == Relation::OnlyIf)?
                .iter()
                .map(|way| answers.intern(way))
                .collect(),
            None => Vec::new(),
        };
        let start = monitor.permits_at_start();
        let is_obligation = safety.relation.is_obligation();
        let moves = chart.events().any(|event| monitor.after(start, RunLetter::Event(event)) != start);
        let mut next = Vec::new();
        for (number, permitted) in [start, !start].into_iter().take(1 + usize::from(moves)).enumerate() {
            let accepting = permitted || !is_obligation;
            chart.states.push(State { name: format!("s{number}"), action: None, accepting, may_end: accepting });
            for event in chart.events() {
                let target = StateId::new(usize::from(monitor.after(permitted, RunLetter::Event(event)) != start));
                let ways =
                    if monitor.is_broken_by(permitted, RunLetter::Event(event)) { &exemptions[..] } else { &[0] };
                self.budget.spend(8 * ways.len().saturating_sub(1))?;
                chart.steps.extend(ways.iter().map(|&answers| Step { event, target, answers, output: 0 }));
                chart.end_cell();
                next.push(target);
            }
        }
        chart.answers = answers.into_lists();
        let text = canonical_text(safety, condition.as_ref(), &chart);
        Ok((chart, Enforced { text, is_obligation, next }))
    }

    /// Each way to answer the guards for which `condition` comes to `wanted`.
    fn ways(&mut self, condition: &Condition, wanted: bool) -> Budgeted<Vec<Vec<Answer>>> {
        let size = condition.size();
        let mut ways = Vec::new();
        let mut pending = vec![Vec::new()];
        while let Some(answers) = pending.pop() {
            self.budget.spend(60 + size * (6 + answers.len()))?;
            match condition.evaluate(&mut Constants, &answers) {
                Ok(holds) => ways.extend((holds == wanted).then_some(answers)),
                Err(guard) => pending.extend(both_ways(&answers, answer(guard, true))),
            }
        }
        Ok(ways)
    }
}

/// Lock files hold this text, so it never changes.
fn canonical_text(safety: &Safety<Name>, condition: Option<&Condition>, alphabet: &Alphabet) -> String {
    let [x, y, z] = [&safety.x, &safety.y, &safety.z].map(|names| {
        let mut letters: Vec<String> =
            names.iter().map(|name| format!("test({})", canonical_name(&name.text))).collect();
        letters.sort();
        letters.dedup();
        letters.join(" | ")
    });
    let text = match safety.relation {
        Relation::Requires => format!("{x} requires {y}"),
        Relation::Never => format!("never {x}"),
        Relation::Before => format!("never {x} before {y}"),
        Relation::After if z.is_empty() => format!("never {x} after {y}"),
        Relation::After => format!("never {x} after {y} until {z}"),
        Relation::OnlyAfter if z.is_empty() => format!("{x} only after {y}"),
        Relation::OnlyAfter => format!("{x} only after {y} until {z}"),
        Relation::OnlyIf => format!("{x} only"),
        Relation::LeadsTo => format!("{x} leads to {y}"),
        Relation::Eventually => format!("eventually {x}"),
    };
    let printer = Printer { alphabet, hierarchy: &Hierarchy::default(), name: canonical_name, shows_delays: false };
    condition.iter().fold(text, |text, condition| format!("{text} if {}", printer.condition(condition)))
}
