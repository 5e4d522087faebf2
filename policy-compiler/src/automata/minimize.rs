//! Hopcroft's minimization, in O(edges × log states).
//!
//! Two states behave alike when both accept or neither does, and every run of events is handled
//! by both or neither, with the same actions, ending in states that again agree on accepting.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::model::answers::{guard_of, holds};
use crate::model::{Chart, State, StateId, Step};
use crate::search::interner::Interner;
use crate::settings::{Budget, Budgeted};

/// The most edges that spelling out the guards' answers may make.
const MAX_SPELLED_OUT: usize = 1 << 18;

/// The states, ordered so that each block is a range of them.
struct Partition {
    order: Vec<usize>,
    position: Vec<usize>,
    block_of: Vec<usize>,
    blocks: Vec<Range<usize>>,
    /// How many of each block's states are marked. They stand first.
    marked: Vec<usize>,
}

impl Partition {
    fn whole(states: usize) -> Self {
        let order: Vec<usize> = (0..states).collect();
        let blocks = std::iter::once(0..states).collect();
        Self { position: order.clone(), order, block_of: vec![0; states], blocks, marked: vec![0] }
    }

    /// Splits each block into its states that are among `states`, all different, and the rest.
    /// The smaller half becomes the new block.
    fn split(&mut self, states: &[usize]) {
        let mut touched = Vec::new();
        for &state in states {
            let block = self.block_of[state];
            if self.marked[block] == 0 {
                touched.push(block);
            }
            let from = self.position[state];
            let to = self.blocks[block].start + self.marked[block];
            self.position.swap(state, self.order[to]);
            self.order.swap(from, to);
            self.marked[block] += 1;
        }
        for block in touched {
            let Range { start, end } = self.blocks[block];
            let middle = start + std::mem::take(&mut self.marked[block]);
            if middle == end {
                continue;
            }
            let (small, large) = if middle - start <= end - middle {
                (start..middle, middle..end)
            } else {
                (middle..end, start..middle)
            };
            for &state in &self.order[small.clone()] {
                self.block_of[state] = self.blocks.len();
            }
            self.blocks[block] = large;
            self.blocks.push(small);
            self.marked.push(0);
        }
    }
}

/// For each event, the guards whose answers its labels spell out in full, so that the order of asking does not
/// count. Where that would take too many labels it has none, and states that ask differently are kept apart.
fn guards_to_spell_out(chart: &Chart) -> Vec<BTreeSet<usize>> {
    let mut guards = vec![BTreeSet::new(); chart.events.len()];
    for step in chart.steps.iter().filter(|step| step.answers != 0) {
        guards[step.event.index()].extend(chart.answers[step.answers].iter().map(|&answer| guard_of(answer)));
    }
    let cells = chart.states.len() * guards.iter().filter(|asked| !asked.is_empty()).count();
    let most = (MAX_SPELLED_OUT / cells.max(1)).checked_ilog2().unwrap_or(0) as usize;
    guards.iter_mut().filter(|asked| asked.len() > most).for_each(BTreeSet::clear);
    guards
}

/// For each state, a number that it shares with the states that behave alike, and with no other.
pub(crate) fn classes(chart: &Chart, budget: &mut Budget) -> Budgeted<Vec<usize>> {
    refined(chart, Partition::whole(chart.states.len()), budget)
}

fn refined(chart: &Chart, mut partition: Partition, budget: &mut Budget) -> Budgeted<Vec<usize>> {
    let accepting: Vec<usize> = chart.states().filter(|&it| chart.is_accepting(it)).map(StateId::index).collect();
    partition.split(&accepting);

    // An edge's label numbers what it shows to the outside: its event, its answers and its actions.
    let mut labels = Interner::new();
    let mut incoming: Vec<Vec<(usize, usize)>> = vec![Vec::new(); chart.states.len()];
    let spelled_out = guards_to_spell_out(chart);
    for state in chart.states() {
        for step in chart.row(state) {
            let mut add = |answers: usize| {
                let label = labels.intern(&[step.event.index(), answers, step.output]);
                incoming[step.target.index()].push((label, state.index()));
            };
            let guards = &spelled_out[step.event.index()];
            if guards.is_empty() {
                add(step.answers);
                continue;
            }
            let mut asked = 0;
            let mut held = 0;
            for &answer in &chart.answers[step.answers] {
                let bit = 1 << guards.range(..guard_of(answer)).count();
                (asked, held) = (asked | bit, if holds(answer) { held | bit } else { held });
            }
            // Every subset of the guards that the step does not ask.
            let free: usize = ((1 << guards.len()) - 1) & !asked;
            for others in std::iter::successors(Some(free), |others| others.checked_sub(1).map(|less| less & free)) {
                add(held | others);
            }
        }
    }
    // Every block splits the others once. A block that shrinks afterwards need not go again,
    // because the half that it lost does.
    let mut sources: Vec<Vec<usize>> = vec![Vec::new(); labels.len()];
    let mut splitter = 0;
    while let Some(block) = partition.blocks.get(splitter) {
        let mut seen_labels = Vec::new();
        for &state in &partition.order[block.clone()] {
            budget.spend(Budget::LOOKUP * (1 + incoming[state].len()))?;
            for &(label, source) in &incoming[state] {
                if sources[label].is_empty() {
                    seen_labels.push(label);
                }
                sources[label].push(source);
            }
        }
        for label in seen_labels {
            partition.split(&sources[label]);
            sources[label].clear();
        }
        splitter += 1;
    }
    Ok(partition.block_of)
}

/// An expression's chart with one state for each class. States lose their own actions; edges keep theirs.
///
/// `keeps_ends` also tells a state that may end from one that accepts only by its action.
pub(crate) fn minimize(chart: &Chart, keeps_ends: bool, budget: &mut Budget) -> Budgeted<Chart> {
    let mut partition = Partition::whole(chart.states.len());
    if keeps_ends {
        partition.split(&(0..chart.states.len()).filter(|&state| chart.states[state].may_end).collect::<Vec<usize>>());
    }
    let classes = refined(chart, partition, budget)?;
    let mut kept: Vec<StateId> = Vec::new();
    let mut numbers: Vec<Option<StateId>> = vec![None; classes.len()];
    let mut number_of = |state: StateId| {
        *numbers[classes[state.index()]].get_or_insert_with(|| {
            kept.push(state);
            StateId::new(kept.len() - 1)
        })
    };
    let merged: Vec<StateId> = chart.states().map(&mut number_of).collect();
    let mut minimal = Chart::empty(chart.alphabet.clone());
    minimal.start = merged[chart.start.index()];
    for state in kept {
        minimal.states.push(State { action: None, ..chart.states[state.index()].clone() });
        for event in chart.events() {
            for step in chart.cell(state, event) {
                minimal.steps.push(Step { target: merged[step.target.index()], ..*step });
            }
            minimal.end_cell();
        }
    }
    Ok(minimal)
}
