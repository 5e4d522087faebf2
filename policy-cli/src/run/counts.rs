//! What the steps of a statechart or a system came to. A flat policy counts by cell instead.

use policy_compiler::{ActionId, Alphabet};

use super::stepper::Tally;

pub(super) struct Counts {
    pub handled: u64,
    pub refused: u64,
    /// For each action.
    proposed: Vec<u64>,
}

impl Counts {
    pub(super) fn new(alphabet: &Alphabet) -> Self {
        Self { handled: 0, refused: 0, proposed: vec![0; alphabet.actions().len()] }
    }

    pub(super) fn propose(&mut self, actions: &[ActionId]) {
        for action in actions {
            self.proposed[action.index()] += 1;
        }
    }

    /// With nothing yet about transitions or rules.
    pub(super) fn tally<'a>(&self, alphabet: &'a Alphabet) -> Tally<'a> {
        let actions = alphabet.actions().map(|action| (alphabet.action_name(action), self.proposed[action.index()]));
        let actions = actions.filter(|&(_, count)| count > 0).collect();
        Tally { handled: self.handled, refused: self.refused, actions, ..Tally::default() }
    }
}
