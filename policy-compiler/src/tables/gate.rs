//! The tables of a gate's rule that is a machine. `gate/machine.rs` of policy-core reads them.

use std::collections::BTreeMap;

use super::Numbers;
use crate::model::Chart;
use crate::model::gate::GateRule;

/// A *node* is 0 to refuse, from 1 for each state to go there, and after those for each question to ask it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packed {
    /// For each column, the index of an event and a mask of its mentions. Sorted.
    pub letters: Vec<(usize, u32)>,
    /// A node for each state and letter.
    pub cells: Numbers,
    /// For each question: the gate's guard, the node for no, and the node for yes.
    pub questions: Numbers,
}

impl Packed {
    /// `chart` and `guards` are those of the rule's logic.
    #[must_use]
    pub fn new(rule: &GateRule, chart: &Chart, guards: &[usize]) -> Self {
        let mut letters = Vec::new();
        let mut columns = Vec::new();
        for reception in &rule.receptions {
            letters.extend(reception.letters.iter().map(|&(mask, _)| (reception.event.index(), mask)));
            columns.extend(reception.letters.iter().map(|&(_, letter)| letter.index()));
        }
        let mut nodes = BTreeMap::new();
        let mut questions = Vec::new();
        let mut cells = Vec::new();
        for state in chart.states() {
            let mut row = vec![0; chart.events().len()];
            // From the last step to the first, so that a wrong answer leads to the next step of the event.
            for (visit, target, _) in chart.steps(state).collect::<Vec<_>>().into_iter().rev() {
                let otherwise = row[visit.event.index()];
                let mut node = target.index() as u64 + 1;
                for &(guard, holds) in visit.answers.iter().rev() {
                    let [no, yes] = if holds { [otherwise, node] } else { [node, otherwise] };
                    node = *nodes.entry([guards[guard] as u64, no, yes]).or_insert_with_key(|question| {
                        questions.extend(question);
                        (chart.states().len() + questions.len() / 3) as u64
                    });
                }
                row[visit.event.index()] = node;
            }
            cells.extend(columns.iter().map(|&letter| row[letter]));
        }
        Self { letters, cells: Numbers::new(&cells), questions: Numbers::new(&questions) }
    }
}
