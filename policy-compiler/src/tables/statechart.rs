//! Packs the folded form into a table. `private/folded.rs` of policy-core reads it.
//!
//! A cell holds an outcome above a number. An outcome is a list's index, then one value for "refused",
//! then a program's. For a list, the number is the next configuration, and for a refusal its reason from 1.
//! A program is the shape of a decision tree: it gives the place of a leaf, and the number says where that tree's leaves are, past
//! the last row. So regions multiply cells, and not code.
//!
//! The fastest form has a row of configurations for each event. In the smallest, a row has each of its cells once,
//! and a configuration chooses one with as few bits as that takes. A row may also count its next configurations
//! from the current one. Then a move in one region is mostly the same cell wherever the other regions are.

use super::{Cell, Numbers, bits_for, matrix};
use crate::model::StateId;
use crate::model::statechart::Statechart;
use crate::model::statechart::folded::{Awaited, Configuration, Folded, Op, Tree};
use crate::search::interner::Interner;

/// One step of a program. A program lists its tree's nodes in preorder, with the no before the yes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// The op of this index.
    Op(usize),
    /// Ends with the leaf at this place.
    Leaf(usize),
}

/// One form of the table of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells {
    /// A row for each event, and then the programs' leaves.
    pub cells: Numbers,
    /// How many low bits of a cell are its number.
    pub shift: usize,
    /// Where the leaves begin.
    pub leaves: usize,
    /// With these, a row has each of its cells once.
    pub choices: Option<Choices>,
}

/// Which cell of each row each configuration has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choices {
    /// For each row, twice the place of its first cell, and one more if its numbers are relative.
    pub firsts: Numbers,
    /// The running sum of the rows' bits for one configuration, from 0.
    pub widths: Numbers,
    /// Row after row, with room to read four bytes from any.
    pub bits: Vec<u8>,
    /// Relative numbers wrap around past this.
    pub mask: usize,
}

/// The code that reads `Choices` takes about this many bytes more on a Cortex-M.
const READER_BYTES: usize = 96;

impl Cells {
    fn new(mut cells: Vec<Cell>, leaves: Vec<Cell>, choices: Option<Choices>) -> Self {
        let first_leaf = cells.len();
        cells.extend(leaves);
        let (cells, shift) = Numbers::of_cells(&cells);
        Self { cells, shift, leaves: first_leaf, choices }
    }

    fn size(&self) -> usize {
        let choices = |it: &Choices| it.firsts.bytes.len() + it.widths.bytes.len() + it.bits.len();
        self.cells.bytes.len() + self.choices.as_ref().map_or(0, choices)
    }
}

/// All that the runtime reads of a statechart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packed {
    /// For 64-bit targets.
    pub fastest: Cells,
    /// For the others, if it is smaller.
    pub smallest: Option<Cells>,
    /// Each once.
    pub programs: Vec<Vec<Instruction>>,
    /// Where each list begins in `items`, and where the last ends.
    pub bounds: Numbers,
    /// Each list's tasks.
    pub items: Numbers,
    /// For each configuration, a bit for each written state by name if it is active, and one if it has ended.
    pub active: Vec<u8>,
    /// For each configuration, a bit for each timer if it runs.
    pub running: Vec<u8>,
    /// The places by name of the innermost states, in the order of the text.
    pub innermost: Vec<usize>,
    /// Each run of combinations in which only the last variable counts up: the number of its first, and that one's
    /// configuration and offsets. Without variables there is none, for a combination is its configuration.
    pub runs: Numbers,
    /// How many runs there are.
    pub run_count: usize,
    /// Unless the start is fixed, its program, and the configuration and the list of each of that one's leaves.
    pub start: Option<(usize, Numbers)>,
    /// Unless it is always at rest, a number for each configuration: 0, or else the call whose outcome it awaits from
    /// 1, or the event that it offers, counted on from the last action.
    pub awaited: Option<Numbers>,
    /// If it keeps events, where each configuration's begin and the last one's end, and then all of them.
    pub kept: Option<(Numbers, Numbers)>,
}

impl Packed {
    /// Packs a statechart that has so many actions.
    #[must_use]
    pub fn new(statechart: &Statechart, actions: usize) -> Self {
        let folded = &statechart.folded;
        let mut packer = Packer::new(folded);
        let fastest = packer.fastest();
        let smallest = packer.smallest();
        let start = folded.start.map(|tree| packer.start(tree));
        let awaited = folded.configurations.iter().map(|configuration| match configuration.awaited {
            None => 0,
            Some(Awaited::Outcome(call)) => 1 + call.index() as u64,
            Some(Awaited::Offer(offer)) => (1 + actions + offer.index()) as u64,
        });
        let awaited: Vec<u64> = awaited.collect();
        let kept: Vec<Vec<usize>> =
            folded.configurations.iter().map(|it| it.kept.iter().map(|event| event.index()).collect()).collect();
        let (bounds, items) = Numbers::of_lists(folded.lists.iter().map(|list| &list.tasks[..]));
        let columns = columns(statechart);
        let ended = statechart.states().count();
        let active = folded.configurations.iter().map(|Configuration { active, has_ended, .. }| {
            active.iter().map(|&state| columns[state]).chain(has_ended.then_some(ended))
        });
        let running = folded.configurations.iter().map(|it| it.timers.iter().copied());
        let innermost = statechart.states().filter(|&(_, _, is_innermost)| is_innermost);
        let runs = runs(statechart);
        Self {
            smallest: Some(smallest).filter(|smallest| smallest.size() + READER_BYTES < fastest.size()),
            fastest,
            programs: packer.programs,
            bounds,
            items,
            active: matrix(ended + 1, active),
            running: matrix(statechart.timers().len(), running),
            innermost: innermost.map(|(number, ..)| columns[number]).collect(),
            runs: Numbers::new(&runs.concat()),
            run_count: runs.len(),
            start,
            awaited: awaited.iter().any(|&it| it != 0).then(|| Numbers::new(&awaited)),
            kept: kept.iter().any(|it| !it.is_empty()).then(|| Numbers::of_lists(kept.iter().map(Vec::as_slice))),
        }
    }

    /// How many bytes the tables of a step take on a microcontroller.
    #[must_use]
    pub fn size(&self) -> usize {
        self.smallest.as_ref().unwrap_or(&self.fastest).size() + self.bounds.bytes.len() + self.items.bytes.len()
    }
}

/// For each combination, a bit for each written state by name if it is active.
#[must_use]
pub fn active_by_combination(statechart: &Statechart) -> Vec<u8> {
    let columns = columns(statechart);
    let configurations = statechart.configurations.iter().map(|&it| &statechart.folded.configurations[it]);
    matrix(statechart.states().count(), configurations.map(|it| it.active.iter().map(|&state| columns[state])))
}

/// For each node that is a written state, its place among those by name.
fn columns(statechart: &Statechart) -> Vec<usize> {
    let mut columns = vec![0; statechart.hierarchy.nodes.len()];
    for (column, (_, node)) in statechart.states_by_name().enumerate() {
        columns[node] = column;
    }
    columns
}

fn runs(statechart: &Statechart) -> Vec<Vec<u64>> {
    let variables = statechart.variables();
    let mut runs = Vec::new();
    let mut expected = Vec::new();
    for (number, &configuration) in statechart.configurations.iter().enumerate().filter(|_| !variables.is_empty()) {
        let values = variables.iter().zip(statechart.values(StateId::new(number)));
        let mut row = vec![configuration as u64];
        row.extend(values.map(|(variable, &value)| variable.offset_of(value) as u64));
        if row != expected {
            runs.push([&[number as u64], &row[..]].concat());
        }
        expected = row;
        expected[variables.len()] += 1;
    }
    runs
}

struct Packer<'a> {
    folded: &'a Folded,
    height: usize,
    events: usize,
    mask: usize,
    shapes: Interner,
    programs: Vec<Vec<Instruction>>,
    /// For each node that is the root of some tree, its program and its leaves.
    trees: Vec<Option<(usize, Vec<Tree>)>>,
}

/// The programs' leaves, with each tree's once.
struct Leaves {
    known: Interner,
    firsts: Vec<usize>,
    cells: Vec<Cell>,
}

impl Leaves {
    fn new() -> Self {
        Self { known: Interner::new(), firsts: Vec::new(), cells: Vec::new() }
    }

    /// The cell for what `Packer::describe` gave.
    fn cell(&mut self, description: &[usize], refused: usize) -> Cell {
        let outcome = description[0];
        let rest = &description[1..];
        if outcome <= refused {
            return [outcome, rest[0]];
        }
        let number = self.known.intern(rest);
        if number == self.firsts.len() {
            self.firsts.push(self.cells.len());
            self.cells.extend(rest.as_chunks().0);
        }
        [outcome, self.firsts[number]]
    }
}

impl<'a> Packer<'a> {
    fn new(folded: &'a Folded) -> Self {
        let height = folded.configurations.len();
        let events = folded.trees.len() / height;
        let mask = height.next_power_of_two() - 1;
        let trees = vec![None; folded.nodes.len()];
        Self { folded, height, events, mask, shapes: Interner::new(), programs: Vec::new(), trees }
    }

    fn fastest(&mut self) -> Cells {
        let mut cells = Vec::new();
        let mut leaves = Leaves::new();
        let mut description = Vec::new();
        for event in 0..self.events {
            for configuration in 0..self.height {
                self.describe(event, configuration, 0, &mut description);
                cells.push(leaves.cell(&description, self.folded.lists.len()));
            }
        }
        Cells::new(cells, leaves.cells, None)
    }

    fn smallest(&mut self) -> Cells {
        let mut cells = Vec::new();
        let mut leaves = Leaves::new();
        let mut firsts = Vec::new();
        let mut widths = vec![0];
        let mut bits = Vec::new();
        for event in 0..self.events {
            let absolute = self.row(event, false);
            let relative = self.row(event, true);
            let is_relative = relative.0.len() < absolute.0.len();
            let (distinct, choices) = if is_relative { relative } else { absolute };
            firsts.push(2 * cells.len() as u64 + u64::from(is_relative));
            cells.extend((0..distinct.len()).map(|it| leaves.cell(distinct.get(it), self.folded.lists.len())));

            let before = widths[event];
            let width = bits_for(distinct.len() as u64 - 1);
            widths.push(before + width);
            bits.resize((before + width) * self.height / 8 + 4, 0);
            for (configuration, choice) in choices.into_iter().enumerate().filter(|&(_, choice)| choice != 0) {
                let bit = before * self.height + width * configuration;
                let window = (choice << (bit % 8)).to_le_bytes();
                for (byte, more) in bits[bit / 8..].iter_mut().zip(&window) {
                    *byte |= more;
                }
            }
        }
        let widths: Vec<u64> = widths.into_iter().map(|width| width as u64).collect();
        let choices = Choices { firsts: Numbers::new(&firsts), widths: Numbers::new(&widths), bits, mask: self.mask };
        Cells::new(cells, leaves.cells, Some(choices))
    }

    /// The distinct descriptions of an event's cells, and each configuration's among them.
    fn row(&mut self, event: usize, is_relative: bool) -> (Interner, Vec<usize>) {
        let mut distinct = Interner::new();
        let mut description = Vec::new();
        let mut choices = Vec::new();
        for configuration in 0..self.height {
            self.describe(event, configuration, if is_relative { configuration } else { 0 }, &mut description);
            choices.push(distinct.intern(&description));
        }
        (distinct, choices)
    }

    /// A cell, or a program's outcome and its leaves' cells. Next configurations count from `origin`.
    fn describe(&mut self, event: usize, configuration: usize, origin: usize, description: &mut Vec<usize>) {
        let refused = self.folded.lists.len();
        let mask = self.mask;
        let leaf = |tree: Tree| match tree {
            Tree::Go { next, list } => [list, next.wrapping_sub(origin) & mask],
            Tree::Refuse(Some(reason)) => [refused, reason + 1],
            _ => [refused, 0],
        };
        description.clear();
        match self.folded.trees[configuration * self.events + event] {
            Tree::Node(root) => {
                let (program, leaves) = self.trees[root].take().unwrap_or_else(|| self.split(Tree::Node(root)));
                description.push(refused + 1 + program);
                for &tree in &leaves {
                    description.extend_from_slice(&leaf(tree));
                }
                self.trees[root] = Some((program, leaves));
            }
            tree => description.extend_from_slice(&leaf(tree)),
        }
    }

    fn start(&mut self, tree: Tree) -> (usize, Numbers) {
        let (program, leaves) = self.split(tree);
        let leaf = |tree: Tree| if let Tree::Go { next, list } = tree { [next as u64, list as u64] } else { [0; 2] };
        (program, Numbers::new(&leaves.into_iter().flat_map(leaf).collect::<Vec<u64>>()))
    }

    /// A tree's program and its leaves.
    fn split(&mut self, root: Tree) -> (usize, Vec<Tree>) {
        let mut shape = Vec::new();
        let mut program = Vec::new();
        let mut leaves = Vec::new();
        let mut pending = vec![root];
        while let Some(tree) = pending.pop() {
            if let Tree::Node(node) = tree {
                let node = self.folded.nodes[node];
                let ways = if matches!(self.folded.ops[node.op], Op::Set(_)) { 1 } else { 2 };
                pending.extend((0..ways).rev().map(|way| node.next[way]));
                shape.push(node.op);
                program.push(Instruction::Op(node.op));
            } else {
                shape.push(usize::MAX);
                program.push(Instruction::Leaf(leaves.len()));
                leaves.push(tree);
            }
        }
        let number = self.shapes.intern(&shape);
        if number == self.programs.len() {
            self.programs.push(program);
        }
        (number, leaves)
    }
}
