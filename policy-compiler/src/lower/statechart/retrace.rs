//! Takes steps of a chart again, to learn which written branches they take. The chart keeps only their outcome.

use std::collections::BTreeSet;

use super::layout::Layout;
use super::run::{Halt, Interpreter};
use crate::model::answers::{answer, guard_of, holds};
use crate::model::statechart::Statechart;
use crate::model::{Chart, Start, Visit};
use crate::settings::Budget;

impl Statechart {
    /// The numbers of the branches that `starts` take, and then of those that each visit takes. `chart` is its own.
    #[must_use]
    pub fn taken_branches(&self, chart: &Chart, starts: &[Start], visits: &[Visit]) -> Vec<BTreeSet<usize>> {
        let mut all = vec![BTreeSet::new(); visits.len() + 1];
        // Each of these steps was taken when the chart was made, so none fails.
        let _ = self.retrace(chart, starts, visits, &mut all);
        all
    }

    fn retrace(
        &self,
        chart: &Chart,
        starts: &[Start],
        visits: &[Visit],
        all: &mut [BTreeSet<usize>],
    ) -> Result<(), Halt> {
        let mut budget = Budget::for_unfolding();
        let layout = Layout::new(&self.hierarchy, chart, &mut budget)?;
        let mut run = Interpreter::new(&layout, chart, &mut budget);
        for &start in starts {
            let values = self.variables().iter().zip(self.values(start.target));
            let values: Vec<i64> = values.map(|(variable, &value)| variable.initial.unwrap_or(value)).collect();
            let holds = |guard: usize| chart.answers[start.answers()].contains(&answer(guard, true));
            repeat(&mut run, &holds, &|run| run.start(&values))?;
            all[0].extend(&run.taken);
        }
        for (visit, taken) in visits.iter().zip(&mut all[1..]).filter(|(visit, _)| !chart.is_ignored(visit.event)) {
            let key = layout.key(self.configuration(visit.state));
            repeat(&mut run, &|guard| visit.answers.contains(&(guard, true)), &|run| {
                run.load(&key, self.values(visit.state));
                run.step(visit.event).map(|_| ())
            })?;
            taken.extend(&run.taken);
        }
        Ok(())
    }
}

/// A guard that was given no answer says no, so this corrects the first wrong answer until none is left.
fn repeat(
    run: &mut Interpreter<'_>,
    guard_holds: &dyn Fn(usize) -> bool,
    step: &dyn Fn(&mut Interpreter<'_>) -> Result<(), Halt>,
) -> Result<(), Halt> {
    *run.budget = Budget::for_unfolding();
    run.answers.clear();
    loop {
        step(run)?;
        let is_wrong = |&given: &usize| !holds(given) && guard_holds(guard_of(given));
        let Some(at) = run.answers.iter().position(is_wrong) else { return Ok(()) };
        run.answers.truncate(at + 1);
        run.answers[at] = answer(guard_of(run.answers[at]), true);
    }
}
