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
use super::facts::{Facts, Nesting};
use crate::chart::Chart;
use crate::chart::statechart::Statechart;
use crate::chart::statechart::folded::Folded;
use crate::diagnostic::Diagnostic;
use crate::resolve::statechart::model;
use crate::syntax::statechart::StatechartText;

impl<'p> Lowering<'_, 'p> {
    pub(super) fn statechart(&mut self, text: &'p StatechartText) -> Result<Chart, Diagnostic> {
        let model = model(text, self.vocabulary, self.budget)?;
        let mut names = self.vocabulary.empty_chart();
        names.authored = true;
        let mut layout = Layout::new(&model, &names.ignored, self.budget)?;
        for (owner, name) in self.options.owners.iter().enumerate() {
            if let Some(node) = model.find(name) {
                layout.owners[node] = Some(owner);
            }
        }
        let mut found = Exploration::new(&layout, &names, self.unfolding)?;
        found.explore(self.options.max_combinations)?;
        let Unfolded { mut chart, configurations, forest, lists, owners, values, step_lists, proposals } =
            unfold(&mut found, names.clone())?;

        let oddities = found.oddities()?;
        let run = found.run;
        self.notes.facts.push(Facts::Statechart(Nesting {
            text,
            vocabulary: Box::new(self.vocabulary.clone()),
            entered: run.entered,
            oddities,
        }));
        let folded = Folded {
            configurations,
            ops: run.journal.ops,
            nodes: forest.nodes,
            lists,
            start_list: 0,
            trees: forest.trees,
        };
        chart.statechart =
            Some(Arc::new(Statechart { model, folded, configurations: owners, values, step_lists, proposals }));
        Ok(chart)
    }
}
