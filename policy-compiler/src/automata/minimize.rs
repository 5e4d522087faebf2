//! Hopcroft's minimization, in O(edges × log states).
//!
//! Two states behave alike when both accept or neither does, and every run of events is handled
//! by both or neither, with the same actions, ending in states that again agree on accepting.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::chart::State;
use crate::limits::Budget;
use crate::{ActionId, Chart, Diagnostic, Edge, EventId, StateId};

/// What an edge shows to the outside.
type Label = (EventId, Option<ActionId>);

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
            let (from, to) = (self.position[state], self.blocks[block].start + self.marked[block]);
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

/// For each state, a number that it shares with exactly the states that behave alike.
pub(crate) fn classes(chart: &Chart, budget: &mut Budget) -> Result<Vec<usize>, Diagnostic> {
    let mut partition = Partition::whole(chart.states.len());
    let accepting: Vec<usize> = chart.states().filter(|&it| chart.is_accepting(it)).map(StateId::index).collect();
    partition.split(&accepting);

    let mut incoming: Vec<Vec<(Label, usize)>> = vec![Vec::new(); chart.states.len()];
    for state in chart.states() {
        for (event, edge) in chart.edges(state) {
            incoming[edge.target.index()].push(((event, edge.action), state.index()));
        }
    }
    // Every block splits the others once. A block that shrinks afterwards need not go again,
    // because the half that it lost does.
    let mut splitter = 0;
    while let Some(block) = partition.blocks.get(splitter) {
        let mut sources: BTreeMap<Label, Vec<usize>> = BTreeMap::new();
        for &state in &partition.order[block.clone()] {
            budget.spend(Budget::LOOKUP * (1 + incoming[state].len()))?;
            for &(label, source) in &incoming[state] {
                sources.entry(label).or_default().push(source);
            }
        }
        for states in sources.values() {
            partition.split(states);
        }
        splitter += 1;
    }
    Ok(partition.block_of)
}

/// The chart with one state for each class. States lose their own actions; edges keep theirs.
pub(crate) fn minimize(chart: &Chart, budget: &mut Budget) -> Result<Chart, Diagnostic> {
    let classes = classes(chart, budget)?;
    let mut kept: Vec<StateId> = Vec::new();
    let mut numbers: HashMap<usize, StateId> = HashMap::new();
    let mut number_of = |state: StateId| {
        *numbers.entry(classes[state.index()]).or_insert_with(|| {
            kept.push(state);
            StateId::new(kept.len() - 1)
        })
    };
    let merged: Vec<StateId> = chart.states().map(&mut number_of).collect();
    let redirect = |edge: Edge| Edge { target: merged[edge.target.index()], ..edge };
    Ok(Chart {
        start: merged[chart.start.index()],
        states: kept.iter().map(|state| State { action: None, ..chart.states[state.index()].clone() }).collect(),
        edges: kept.iter().flat_map(|&state| chart.row(state)).map(|edge| edge.map(redirect)).collect(),
        ..chart.clone()
    })
}
