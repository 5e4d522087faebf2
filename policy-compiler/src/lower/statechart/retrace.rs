//! Takes steps of a chart again, to learn which written branches they take. The chart keeps only their outcome.

use std::collections::BTreeSet;

use super::layout::Layout;
use super::run::{Halt, Interpreter};
use crate::model::answers::{answer, guard_of, holds};
use crate::model::statechart::Statechart;
use crate::model::{Alphabet, StateId, Visit};
use crate::search::bits::Bits;
use crate::settings::Budget;

impl Statechart {
    /// The numbers of the branches that the start takes, and then of those that each visit takes.
    #[must_use]
    pub fn taken_branches(&self, alphabet: &Alphabet, visits: &[Visit]) -> Vec<BTreeSet<usize>> {
        let mut all = vec![BTreeSet::new(); visits.len() + 1];
        // Each of these steps was taken when the chart was made, so none fails.
        let _ = retrace(alphabet, self, visits, &mut |number, taken| all[number].extend(taken));
        all
    }
}

/// Tells the numbers of the branches that the start takes, as step 0, and then of those that each visit takes.
fn retrace(
    alphabet: &Alphabet,
    statechart: &Statechart,
    visits: &[Visit],
    tell: &mut dyn FnMut(usize, &[usize]),
) -> Result<(), Halt> {
    let mut budget = Budget::for_unfolding();
    let layout = Layout::new(&statechart.hierarchy, alphabet, &mut budget)?;
    let mut run = Interpreter::new(&layout, alphabet, &mut budget);
    run.start()?;
    tell(0, &run.taken);
    for (number, visit) in (1..).zip(visits).filter(|(_, visit)| !alphabet.is_ignored(visit.event)) {
        *run.budget = Budget::for_unfolding();
        run.answers.clear();
        // A guard that was given no answer says no, so correct the first wrong answer until none is left.
        loop {
            run.journal.bits = bits(&layout, statechart, visit.state);
            run.journal.values.copy_from_slice(statechart.values(visit.state));
            run.step(visit.event)?;
            let is_wrong = |&given: &usize| !holds(given) && visit.answers.contains(&(guard_of(given), true));
            let Some(at) = run.answers.iter().position(is_wrong) else { break };
            run.answers.truncate(at + 1);
            run.answers[at] = answer(guard_of(run.answers[at]), true);
        }
        tell(number, &run.taken);
    }
    Ok(())
}

fn bits(layout: &Layout<'_>, statechart: &Statechart, state: StateId) -> Bits {
    let configuration = statechart.configuration(state);
    let mut bits = Bits::new(layout.bit_count);
    let timers = configuration.timers.iter().map(|&timer| layout.timer_bit(timer));
    let memories = (configuration.memories.iter())
        .flat_map(|(history, states)| states.iter().map(|&state| layout.memory_bit(*history, state)));
    for bit in [0].into_iter().chain(configuration.active.iter().copied()).chain(timers).chain(memories) {
        bits.insert(bit);
    }
    bits
}
