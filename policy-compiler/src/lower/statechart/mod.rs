//! A statechart to its folded form and its chart.

mod explore;
mod factors;
mod forest;
mod journal;
mod layout;
mod memory;
mod plan;
mod retrace;
mod run;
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
        let alphabet = self.vocabulary.alphabet();
        let mut layout = Layout::new(&hierarchy, &alphabet, self.budget)?;
        for (owner, name) in self.options.owners.iter().enumerate() {
            if let Some(node) = hierarchy.find(name) {
                layout.owners[node] = Some(owner);
            }
        }
        let mut found = Exploration::new(&layout, &alphabet, self.unfolding)?;
        found.explore(self.options.max_combinations)?;
        let Unfolded { mut chart, configurations, forest, lists, owners, values, step_lists, proposals } =
            unfold(&mut found, Chart::empty(alphabet.clone()))?;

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
            trees: forest.trees,
        };
        chart.origin = Origin::Statechart(Arc::new(Statechart {
            hierarchy,
            folded,
            configurations: owners,
            values,
            step_lists,
            proposals,
        }));
        Ok(chart)
    }
}
