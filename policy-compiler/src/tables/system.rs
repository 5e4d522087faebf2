//! Packs a system's states into words, and its steps into tables. `private/system.rs` of policy-core reads them.
//!
//! Most rules need no table for an event: they ask for one state or any, and then stay, flip or go to one
//! state. Those become masks, which a step applies to whole words at once.
//!
//! The others have a cell for each state: an outcome above a number. Outcome 0 refuses. Outcome 1 asks a
//! guard, and the number is where the guard's index and the cells for no and yes stand. Any other is a
//! list's index plus 2, and the number is the next state.

use super::{Cell, Numbers, bits};
use crate::model::answers::{guard_of, holds};
use crate::model::rules::{Rule, RuleSet};
use crate::model::{ActionId, EventId, StateId};
use crate::search::interner::Interner;

const ASK: usize = 1;
const NO_EFFECT: [u64; 4] = [0, 0, u64::MAX, 0];

/// Where a rule's state is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Field {
    /// The index of its word.
    pub word: usize,
    /// Its lowest bit there.
    pub shift: usize,
    /// How many bits it takes.
    pub bits: usize,
    /// How many states the rule has.
    pub states: usize,
}

/// Some states of one rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    /// The rule's place by name.
    pub rule: usize,
    /// A bit for each of its states.
    pub states: Vec<u8>,
}

/// What all events do to all words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Masks {
    /// Up to four words, the parts for each event and each word, which spares a step all branches.
    pub dense: Vec<Vec<[u64; 4]>>,
    /// Past that, only the masks that do something, event after event.
    pub sparse: Vec<Mask>,
    /// Where each event's sparse masks begin, and where the last event's end.
    pub bounds: Vec<u64>,
}

impl Masks {
    fn new(rows: &[Vec<Mask>], words: usize) -> Self {
        if words > 4 {
            let ends = rows.iter().scan(0, |end, row| {
                *end += row.len() as u64;
                Some(*end)
            });
            return Self { sparse: rows.concat(), bounds: [0].into_iter().chain(ends).collect(), ..Self::default() };
        }
        let parts = |row: &[Mask], word| row.iter().find(|mask| mask.word == word).map_or(NO_EFFECT, |mask| mask.parts);
        let dense = rows.iter().map(|row| (0..words).map(|word| parts(row, word)).collect()).collect();
        Self { dense, ..Self::default() }
    }
}

/// What one event does to one word: `word & care` must be `want`, and it becomes `word & keep ^ flip`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask {
    /// The index of the word.
    pub word: usize,
    /// `care`, `want`, `keep` and `flip`.
    pub parts: [u64; 4],
}

/// Tables of rules, listed by event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rows {
    /// Where each event's entries begin, and where the last event's end.
    pub bounds: Numbers,
    /// Three numbers each: the rule's place by name, its first cell, and its slot for a list.
    pub entries: Numbers,
    /// The cells.
    pub cells: Numbers,
    /// How many low bits of a cell are its number.
    pub shift: usize,
}

/// All that the runtime reads of a system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packed {
    /// 8, 16, 32 or 64.
    pub word_bits: usize,
    /// The words at the start.
    pub start: Vec<u64>,
    /// For each word, the bits that are stored inverted. It is empty if steps compare with `want`.
    pub inverted: Vec<u64>,
    /// For each rule, by name.
    pub fields: Vec<Field>,
    /// Most of what a step does.
    pub masks: Masks,
    /// What the masks leave to do.
    pub rest: Rows,
    /// Every rule that receives each event, by name, to say which refuse.
    pub all: Rows,
    /// The most lists that one step has.
    pub slots: usize,
    /// The lists of the start.
    pub start_lists: Vec<usize>,
    /// Where each list begins in `items`, and where the last ends. The first is empty.
    pub bounds: Numbers,
    /// Each list's actions, and then its timers, whose indexes count on from the last action's.
    pub items: Numbers,
    /// For each timer, where it runs.
    pub running: Vec<Flag>,
    /// For each rule with states that do not accept, those.
    pub unfinished: Vec<Flag>,
    /// The same for each obligation.
    pub open: Vec<Flag>,
}

impl Packed {
    /// How many bytes the tables of a step take.
    #[must_use]
    pub fn size(&self) -> usize {
        let Rows { bounds, entries, cells, .. } = &self.rest;
        let masks = self.masks.dense.len() * self.start.len() * 4 + self.masks.sparse.len() * 5;
        masks * self.word_bits / 8
            + [bounds, entries, cells, &self.bounds, &self.items].iter().map(|it| it.bytes.len()).sum::<usize>()
    }

    /// Packs a system.
    #[must_use]
    pub fn new(system: &RuleSet) -> Self {
        let word_bits = system.bits().next_power_of_two().clamp(8, 64);
        let mut fields = Vec::new();
        let mut start = vec![0];
        let mut used = 0;
        for rule in &system.rules {
            if used + rule.bits() > word_bits {
                start.push(0);
                used = 0;
            }
            let field = Field {
                word: start.len() - 1,
                shift: used % word_bits,
                bits: rule.bits(),
                states: rule.chart.states.len(),
            };
            start[field.word] |= (rule.chart.start.index() as u64) << field.shift;
            fields.push(field);
            used += rule.bits();
        }
        let packer = Packer::new(system);
        let mut masks = Vec::new();
        let mut rest = Table::new();
        let mut all = Table::new();
        let mut slots = 0;
        for (event, receivers) in system.events().zip(&system.receivers) {
            let mut row = Vec::<Mask>::new();
            let mut slot = 0;
            let mut is_banned = system.is_stray(event);
            for &(number, own) in receivers {
                let rule = &system.rules[number];
                is_banned |= rule.chart.states().all(|state| rule.chart.cell(state, own).is_empty());
                if let Some(parts) = packer.masks(number, own) {
                    add_mask(&mut row, fields[number], parts);
                } else {
                    let has_list =
                        rule.chart.states().any(|state| packer.lists_of(number, state, own).any(|list| list != 0));
                    packer.add(&mut rest, number, own, if has_list { slot + 1 } else { 0 });
                    slot += usize::from(has_list);
                }
            }
            let mut by_name = receivers.clone();
            by_name.sort_by_key(|&(number, _)| packer.places[number]);
            for (number, own) in by_name {
                packer.add(&mut all, number, own, 0);
            }
            // No word has a bit that it was not asked about.
            masks.push(if is_banned { vec![Mask { word: 0, parts: [0, 1, u64::MAX, 0] }] } else { row });
            slots = slots.max(slot);
            rest.end_event();
            all.end_event();
        }
        let start_lists: Vec<usize> = packer.starts.iter().copied().filter(|&list| list != 0).collect();
        let flag = |rule: usize, holds: &dyn Fn(StateId) -> bool| Flag {
            rule: packer.places[rule],
            states: bits(system.rules[rule].chart.states().map(holds)),
        };
        let mut running = Vec::new();
        for (number, rule) in system.rules.iter().enumerate() {
            let timers = 0..rule.chart.timers().len();
            running
                .extend(timers.map(|timer| flag(number, &|state| rule.chart.running_timers(state).contains(&timer))));
        }
        let mut unfinished = Vec::new();
        let mut open = Vec::new();
        for number in system.by_name() {
            let chart = &system.rules[number].chart;
            let waiting = flag(number, &|state| !chart.is_accepting(state));
            open.extend(system.rules[number].is_obligation().then(|| waiting.clone()));
            unfinished.extend(chart.states.iter().any(|state| !state.accepting).then_some(waiting));
        }
        let inverted = invert_wanted_bits(&mut start, &mut masks);
        let (bounds, items) = Numbers::of_lists(packer.lists.into_lists().iter().map(|list| &list[..]));
        let slots = slots.max(start_lists.len());
        Self {
            word_bits,
            masks: Masks::new(&masks, start.len()),
            start,
            inverted,
            fields: system.by_name().into_iter().map(|rule| fields[rule]).collect(),
            rest: rest.finish(),
            all: all.finish(),
            slots,
            start_lists,
            bounds,
            items,
            running,
            unfinished,
            open,
        }
    }
}

/// Inverts each bit that an event wants set, so that a step only has to see that certain bits are clear, and gives
/// those bits. It changes nothing and gives none if some bit is wanted both ways, or an event is always refused.
fn invert_wanted_bits(start: &mut [u64], masks: &mut [Vec<Mask>]) -> Vec<u64> {
    let mut inverted = vec![0; start.len()];
    for &Mask { word, parts: [care, want, ..] } in masks.iter().flatten() {
        inverted[word] |= care & want;
    }
    if masks.iter().flatten().any(|&Mask { word, parts: [care, want, ..] }| want != care & inverted[word]) {
        return Vec::new();
    }
    for mask in masks.iter_mut().flatten() {
        let [care, _, keep, flip] = mask.parts;
        mask.parts = [care, 0, keep, flip ^ (inverted[mask.word] & !keep)];
    }
    for (word, inverted) in start.iter_mut().zip(&inverted) {
        *word ^= inverted;
    }
    inverted
}

fn add_mask(row: &mut Vec<Mask>, Field { word, shift, bits, .. }: Field, [care, want, keep, flip]: [u64; 4]) {
    let ones = (1 << bits) - 1;
    let care = care & ones;
    let cleared = !keep & ones;
    if care | cleared | flip == 0 {
        return;
    }
    // Fields come in the order of the rules, as receivers do.
    if row.last().is_none_or(|mask| mask.word != word) {
        row.push(Mask { word, parts: NO_EFFECT });
    }
    if let Some(Mask { parts, .. }) = row.last_mut() {
        *parts = [
            parts[0] | care << shift,
            parts[1] | want << shift,
            parts[2] & !(cleared << shift),
            parts[3] | flip << shift,
        ];
    }
}

struct Table {
    bounds: Vec<u64>,
    entries: Vec<u64>,
    cells: Vec<Cell>,
}

impl Table {
    fn new() -> Self {
        Self { bounds: vec![0], entries: Vec::new(), cells: Vec::new() }
    }

    fn end_event(&mut self) {
        self.bounds.push(self.entries.len() as u64 / 3);
    }

    fn finish(self) -> Rows {
        let (cells, shift) = Numbers::of_cells(&self.cells);
        Rows { bounds: Numbers::new(&self.bounds), entries: Numbers::new(&self.entries), cells, shift }
    }
}

struct Packer<'a> {
    rules: &'a [Rule],
    /// For each rule, its place by name.
    places: Vec<usize>,
    lists: Interner,
    /// For each rule, the list of each of its steps.
    step_lists: Vec<Vec<usize>>,
    /// For each rule, the list of its start.
    starts: Vec<usize>,
}

impl<'a> Packer<'a> {
    fn new(system: &'a RuleSet) -> Self {
        let rules = &system.rules;
        let mut this = Self {
            rules,
            places: vec![0; rules.len()],
            lists: Interner::with_empty(),
            step_lists: Vec::new(),
            starts: Vec::new(),
        };
        for (place, rule) in system.by_name().into_iter().enumerate() {
            this.places[rule] = place;
        }
        let mut first_timer = system.actions.len();
        for rule in rules {
            let chart = &rule.chart;
            let mut list = |output: usize, timers: &[usize]| {
                let items =
                    rule.output(output).map(ActionId::index).chain(timers.iter().map(|timer| first_timer + timer));
                if output == 0 && timers.is_empty() { 0 } else { this.lists.intern(&items.collect::<Vec<usize>>()) }
            };
            this.starts.push(list(chart.start_output, chart.running_timers(chart.start)));
            let steps = chart.steps.iter().enumerate();
            this.step_lists.push(steps.map(|(at, step)| list(step.output, chart.timers_started_at(at))).collect());
            first_timer += chart.timers().len();
        }
        this
    }

    fn lists_of(&self, rule: usize, state: StateId, own: EventId) -> impl Iterator<Item = usize> {
        self.step_lists[rule][self.rules[rule].chart.cell_range(state, own)].iter().copied()
    }

    /// The masks for one rule's own bits, if masks can say what it does.
    fn masks(&self, rule: usize, own: EventId) -> Option<[u64; 4]> {
        let chart = &self.rules[rule].chart;
        let mut moves = Vec::new();
        for state in chart.states() {
            match chart.cell(state, own) {
                [] => {}
                [step] if step.answers == 0 && self.lists_of(rule, state, own).eq([0]) => {
                    moves.push([state.index() as u64, step.target.index() as u64]);
                }
                _ => return None,
            }
        }
        let [from, to] = moves.first().copied().unwrap_or_default();
        let [care, want] = match moves.len() {
            count if count == 0 || count == chart.states.len() => [0, 0],
            1 => [u64::MAX, from],
            _ => return None,
        };
        if moves.iter().all(|step| step[0] ^ step[1] == from ^ to) {
            Some([care, want, u64::MAX, from ^ to])
        } else {
            moves.iter().all(|step| step[1] == to).then_some([care, want, 0, to])
        }
    }

    /// Slots count from 1, and 0 is none.
    fn add(&self, table: &mut Table, number: usize, own: EventId, slot: usize) {
        let rule = &self.rules[number];
        let first = table.cells.len();
        table.entries.extend([self.places[number] as u64, first as u64, slot as u64]);
        table.cells.resize(first + rule.chart.states.len(), [0, 0]);
        for state in rule.chart.states() {
            for (step, list) in rule.chart.cell(state, own).iter().zip(self.lists_of(number, state, own)) {
                let mut cell = first + state.index();
                for answer in rule.answers(step) {
                    if table.cells[cell][0] != ASK {
                        table.cells[cell] = [ASK, table.cells.len()];
                        table.cells.extend([[0, guard_of(answer)], [0, 0], [0, 0]]);
                    }
                    cell = table.cells[cell][1] + 1 + usize::from(holds(answer));
                }
                table.cells[cell] = [list + 2, step.target.index()];
            }
        }
    }
}
