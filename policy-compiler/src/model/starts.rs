//! The ways in which a chart starts. There are several where parameters or guards decide.

use super::answers::{guard_of, holds};
use super::{ActionId, Chart, StateId, Step};
use crate::diagnostic::Beginning;

/// One way in which a chart starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    /// The state that it leads to.
    pub target: StateId,
    /// What it proposes, in `Chart::outputs`.
    pub(crate) output: usize,
    /// What a run begins with to say that it started so, unless nothing decides that.
    pub(crate) step: Option<Step>,
}

impl Start {
    /// The run that has no event yet.
    pub(crate) fn run(self) -> Vec<Step> {
        Vec::from_iter(self.step)
    }

    /// What the guards must answer, in `Chart::answers`.
    pub(crate) fn answers(self) -> usize {
        self.step.map_or(0, |step| step.answers)
    }
}

impl Chart {
    /// Every way in which it starts.
    #[must_use]
    pub fn starts(&self) -> Vec<Start> {
        if self.has_fixed_start() {
            return vec![Start { target: self.start, output: self.start_output, step: None }];
        }
        self.start_steps
            .iter()
            .map(|&step| Start { target: step.target, output: step.output, step: Some(step) })
            .collect()
    }

    /// Whether it has no parameter, and its start asks no guard.
    #[must_use]
    pub fn has_fixed_start(&self) -> bool {
        self.start_steps.is_empty()
    }

    /// The actions that a start proposes, in order.
    #[must_use]
    pub fn start_proposals(&self, start: Start) -> &[ActionId] {
        &self.outputs[start.output]
    }

    /// The parameters and the answers that lead to a start.
    #[must_use]
    pub fn beginning(&self, start: Start) -> Beginning {
        self.trace(&self.letters(&start.run())).start
    }

    /// The start that these pick. `param` gives the value of the parameter of an index among the variables, and `ask`
    /// answers the guard of an index. There is none if a value is out of its range.
    ///
    /// # Errors
    /// The index of a guard that is needed, and that `ask` has no answer to.
    #[doc(hidden)]
    pub fn pick_start(
        &self,
        param: &dyn Fn(usize) -> i64,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> Result<Option<Start>, usize> {
        let params = || self.variables().iter().enumerate().filter(|(_, it)| it.is_param()).map(|(index, _)| index);
        'starts: for start in self.starts() {
            if params().any(|index| self.values(start.target)[index] != param(index)) {
                continue;
            }
            for &answer in &self.answers[start.answers()] {
                if ask(guard_of(answer)).ok_or(guard_of(answer))? != holds(answer) {
                    continue 'starts;
                }
            }
            return Ok(Some(start));
        }
        Ok(None)
    }

    /// The parameters' names and values at a start.
    pub(crate) fn setting(&self, start: Start) -> &[(String, String)] {
        start.step.map_or(&[], |step| &self.settings[step.event.index() - self.events.len()])
    }
}
