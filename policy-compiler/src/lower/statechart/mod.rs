//! A statechart to its folded form and its chart.

mod backlog;
mod dead_ends;
mod explore;
mod factors;
mod forest;
mod journal;
mod layout;
mod memory;
mod names;
mod order;
mod plan;
mod retrace;
mod run;
mod settings;
mod unfold;

use std::sync::Arc;

use self::explore::Exploration;
use self::layout::Layout;
use self::unfold::{Unfolded, unfold};
use super::Lowering;
use super::facts::{Facts, StatechartFacts};
use crate::diagnostic::Diagnostic;
use crate::model::statechart::Statechart;
use crate::model::statechart::folded::Folded;
use crate::model::{Chart, Origin};
use crate::resolve::statechart::hierarchy;
use crate::syntax::statechart::StatechartText;

impl<'p> Lowering<'_, 'p> {
    pub(super) fn statechart(&mut self, text: &'p StatechartText) -> Result<Chart, Diagnostic> {
        let hierarchy = hierarchy(text, self.vocabulary, self.budget)?;
        let settings = settings::settings(&hierarchy.variables)?;
        let mut alphabet = self.vocabulary.alphabet.clone();
        for values in &settings {
            let setting = settings::spelled(&hierarchy.variables, values);
            self.unfolding.spend(setting.iter().map(|(name, value)| 100 + name.len() + value.len()).sum())?;
            alphabet.settings.push(setting);
        }
        let mut layout = Layout::new(&hierarchy, &alphabet, self.budget)?;
        for (owner, name) in self.options.owners.iter().enumerate() {
            if let Some(node) = hierarchy.find(name) {
                layout.owners[node] = Some(owner);
            }
        }
        let mut found = Exploration::new(&layout, &alphabet, self.unfolding);
        found.start(&settings)?;
        found.explore(self.options.max_combinations)?;
        let Unfolded { mut chart, configurations, forest, lists, owners, values, step_lists, proposals } =
            unfold(&mut found, Chart::empty(alphabet.clone()), &settings)?;

        let hazards = found.hazards()?;
        let run = found.run;
        self.notes.facts.push(Facts::Statechart(StatechartFacts {
            text,
            vocabulary: Box::new(self.vocabulary.clone()),
            entered: run.entered,
            hazards,
        }));
        let folded = Folded {
            configurations,
            ops: run.journal.ops,
            nodes: forest.nodes,
            lists,
            start_list: 0,
            start: (!chart.has_fixed_start()).then_some(forest.start),
            trees: forest.trees,
        };
        chart.defers = hierarchy.nodes.iter().any(|node| !node.defers.is_empty());
        let statechart =
            Arc::new(Statechart { hierarchy, folded, configurations: owners, values, step_lists, proposals });
        chart.origin = Origin::Statechart(Arc::clone(&statechart));
        dead_ends::check(&chart, &statechart, self.unfolding)?;
        Ok(chart)
    }
}
