//! Walks two charts through the same histories.

use std::sync::Arc;

use super::starts::paired_starts;
use super::translation::Translation;
use crate::diagnostic::Diagnostic;
use crate::model::answers::{Answer, answer, cases, gaps, guard_of, holds};
use crate::model::trace::Letter;
use crate::model::{Alphabet, Chart, EventId, Start, StateId, Step, position};
use crate::search::explorer::Explorer;
use crate::search::interner::Interner;
use crate::settings::{Budget, Budgeted};

/// Stands for the state of a chart that has refused an event of the history.
const REFUSED: usize = usize::MAX;

/// An event of either chart, with answers to the guards of both, and what it does in each.
#[derive(Clone, Copy, Debug)]
pub(super) struct PairStep {
    /// An event of `Pairs::alphabet`.
    event: EventId,
    answers: usize,
    /// The new side of a dropped event stays where it is.
    pub(super) sides: [Option<Step>; 2],
    pub(super) is_dropped: bool,
}

/// Values of the parameters and answers of the guards, and how each chart starts with them.
#[derive(Clone, Debug)]
pub(super) struct PairStart {
    /// A chart has none if a value is out of its range.
    pub(super) sides: [Option<Start>; 2],
    /// What a run begins with, unless nothing decides either start.
    pub(super) letter: Option<Letter>,
    /// Its number, if the old chart has this start.
    pub(super) pair: Option<usize>,
}

pub(super) struct Pairs<'a> {
    pub(super) charts: [&'a Chart; 2],
    /// The events and guards of both charts, by their new names. Two events that are renamed alike stand apart.
    pub(super) alphabet: Arc<Alphabet>,
    /// For each event of `alphabet`, its id in either chart.
    ids: Vec<[Option<EventId>; 2]>,
    /// For each event of the old chart.
    dropped: Vec<bool>,
    /// Each chart's lists of answers, over the guards of `alphabet`.
    answers: [Vec<Vec<Answer>>; 2],
    shared_answers: Interner,
    /// Pairs of cells, by the answers of their steps. Many states ask alike.
    asked: Interner,
    /// For each of those, its cases: their answers, and the place of the step that each side takes.
    cases: Vec<Vec<(usize, [Option<usize>; 2])>>,
    /// For each output of the old chart, the same one in the new chart, or else a number past those.
    outputs: Vec<usize>,
    /// For each action of the old chart, the same one in the new chart, or else `usize::MAX`.
    actions: Vec<usize>,
    pub(super) starts: Vec<PairStart>,
    pub(super) found: Explorer<(EventId, usize)>,
}

impl<'a> Pairs<'a> {
    /// `from` is a state of each chart to begin with, in place of their starts.
    pub(super) fn new(
        old: &'a Chart,
        new: &'a Chart,
        translation: &Translation,
        from: Option<[StateId; 2]>,
    ) -> Result<Self, Diagnostic> {
        let renamed = translation.apply(old, new)?;
        let mut events: Vec<(&str, [Option<EventId>; 2])> = Vec::new();
        let mut is_matched = vec![false; new.events.len()];
        for (event, &name) in old.events().zip(&renamed.events) {
            let partner = new.find_event(name).inspect(|partner| is_matched[partner.index()] = true);
            events.push((name, [Some(event), partner]));
        }
        events.extend(
            new.events()
                .filter(|event| !is_matched[event.index()])
                .map(|event| (new.event_name(event), [None, Some(event)])),
        );
        events.sort();

        let new_guards: Vec<&str> = new.guards.iter().map(String::as_str).collect();
        let mut guards: Vec<String> = renamed.guards.iter().chain(&new_guards).map(|&name| name.to_owned()).collect();
        guards.sort();
        guards.dedup();
        let answers = [(old, &renamed.guards), (new, &new_guards)].map(|(chart, names)| {
            let shared = |&it: &Answer| answer(position(&guards, names[guard_of(it)]).unwrap_or(0), holds(it));
            chart.answers.iter().map(|answers| answers.iter().map(shared).collect()).collect()
        });

        let mut known = Interner::new();
        for output in &new.outputs {
            known.intern(&output.iter().map(|action| action.index()).collect::<Vec<usize>>());
        }
        let actions: Vec<usize> =
            renamed.actions.iter().map(|name| position(&new.actions, name).unwrap_or(usize::MAX)).collect();
        let outputs = old
            .outputs
            .iter()
            .map(|output| known.intern(&output.iter().map(|action| actions[action.index()]).collect::<Vec<usize>>()))
            .collect();
        let (events, ids) = events.into_iter().map(|(name, ids)| (name.to_owned(), ids)).collect();
        let mut pairs = Self {
            charts: [old, new],
            alphabet: Arc::new(Alphabet::new(events, Vec::new(), guards)),
            ids,
            dropped: renamed.dropped,
            answers,
            shared_answers: Interner::with_empty(),
            asked: Interner::new(),
            cases: Vec::new(),
            outputs,
            actions,
            starts: Vec::new(),
            found: Explorer::empty(),
        };
        match from {
            Some(states) => drop(pairs.found.add_root(None, &states.map(StateId::index))),
            None => pairs.add_starts(translation)?,
        }
        Ok(pairs)
    }

    fn add_starts(&mut self, translation: &Translation) -> Result<(), Diagnostic> {
        let mut settings = Vec::new();
        for (sides, setting, answers) in paired_starts(self.charts, &self.answers, translation)? {
            let event = EventId::new(self.ids.len() + settings.len());
            let label =
                (!setting.is_empty() || !answers.is_empty()).then(|| (event, self.shared_answers.intern(&answers)));
            settings.push(setting);
            let after = sides[1].map_or(REFUSED, |start| start.target.index());
            let pair = sides[0].map(|before| self.found.add_root(label, &[before.target.index(), after]));
            self.starts.push(PairStart { sides, letter: label.map(|_| (event, answers)), pair });
        }
        Arc::make_mut(&mut self.alphabet).settings = settings;
        Ok(())
    }

    /// The old and the new state of the pair with this number.
    pub(super) fn states(&self, pair: usize) -> (StateId, Option<StateId>) {
        let node = self.found.node(pair);
        (StateId::new(node[0]), (node[1] != REFUSED).then(|| StateId::new(node[1])))
    }

    /// What at least one side of a pair handles.
    pub(super) fn steps(&mut self, pair: usize, budget: &mut Budget) -> Budgeted<Vec<PairStep>> {
        let (old, new) = self.states(pair);
        let [old_chart, new_chart] = self.charts;
        let mut paired_steps = Vec::new();
        for index in 0..self.ids.len() {
            let event = EventId::new(index);
            let ids = self.ids[index];
            let (before, is_dropped) = if let Some(id) = ids[0] {
                (old_chart.cell(old, id), self.dropped[id.index()])
            } else {
                (&[][..], false)
            };
            let stay;
            let after = match (new, ids[1]) {
                (Some(target), _) if is_dropped && !before.is_empty() => {
                    stay = [Step { event, target, answers: 0, output: 0 }];
                    &stay[..]
                }
                (Some(state), Some(id)) if !is_dropped => new_chart.cell(state, id),
                _ => &[],
            };
            let paired = PairStep { event, answers: 0, sides: [None; 2], is_dropped };
            match (before, after) {
                ([], []) => {}
                ([] | [Step { answers: 0, .. }], [] | [Step { answers: 0, .. }]) => {
                    paired_steps.push(PairStep { sides: [before.first().copied(), after.first().copied()], ..paired });
                }
                _ => self.split(paired, [before, after], &mut paired_steps, budget)?,
            }
        }
        budget.spend(3 * Budget::LOOKUP + 2 * self.ids.len() + 10 * paired_steps.len())?;
        Ok(paired_steps)
    }

    /// Adds a step for each way that the guards can send the two sides.
    fn split(
        &mut self,
        paired: PairStep,
        cells: [&[Step]; 2],
        paired_steps: &mut Vec<PairStep>,
        budget: &mut Budget,
    ) -> Budgeted<()> {
        let mut key = vec![cells[0].len()];
        key.extend(cells[0].iter().chain(cells[1]).map(|step| step.answers));
        budget.spend(Budget::LOOKUP + 4 * key.len())?;
        let number = self.asked.intern(&key);
        self.cases.resize(self.asked.len(), Vec::new());
        if self.cases[number].is_empty() {
            let [old, new] = [0, 1].map(|side| {
                cells[side].iter().map(|step| &self.answers[side][step.answers][..]).collect::<Vec<&[Answer]>>()
            });
            let mut found = cases(&[], [&old, &new], budget)?;
            found.sort_by_key(|(_, fits)| fits.map(|fit| fit.unwrap_or(usize::MAX)));
            self.cases[number] = found.iter().map(|(list, fits)| (self.shared_answers.intern(list), *fits)).collect();
        }
        for &(answers, [before, after]) in &self.cases[number] {
            if before.is_some() || after.is_some() && !paired.is_dropped {
                let sides = [before.map(|at| cells[0][at]), after.map(|at| cells[1][at])];
                paired_steps.push(PairStep { answers, sides, ..paired });
            }
        }
        Ok(())
    }

    /// Whether the old chart handles a step's event after some dropped steps, which the new one has no need of.
    pub(super) fn old_handles_later(&self, pair: usize, paired: PairStep, budget: &mut Budget) -> Budgeted<bool> {
        let (Some(event), true) = (self.ids[paired.event.index()][0], self.dropped.contains(&true)) else {
            return Ok(false);
        };
        let chart = self.charts[0];
        let mut found = Interner::new();
        let mut handled: Vec<&[Answer]> = Vec::new();
        let mut next = found.intern(&[self.states(pair).0.index()]);
        while next < found.len() {
            budget.spend(Budget::LOOKUP + 4 * chart.events.len())?;
            for step in chart.row(StateId::new(found.get(next)[0])) {
                if step.event == event {
                    handled.push(&self.answers[0][step.answers]);
                } else if self.dropped[step.event.index()] {
                    found.intern(&[step.target.index()]);
                }
            }
            next += 1;
        }
        Ok(gaps(self.shared_answers.get(paired.answers), &handled, budget)?.is_empty())
    }

    /// Whether an old and a new output have the same actions by name.
    pub(super) fn same_output(&self, before: usize, after: usize) -> bool {
        self.outputs[before] == after
    }

    /// The actions of an old and a new output, numbered as in the new chart.
    pub(super) fn actions(&self, [before, after]: [usize; 2]) -> [Vec<usize>; 2] {
        let [old, new] = self.charts;
        [
            old.outputs[before].iter().map(|action| self.actions[action.index()]).collect(),
            new.outputs[after].iter().map(|action| action.index()).collect(),
        ]
    }

    /// Whether each chart has a step's event at all.
    pub(super) fn knows(&self, paired: PairStep) -> [bool; 2] {
        self.ids[paired.event.index()].map(|id| id.is_some())
    }

    /// Notes where a step that the old chart handles leads from `pair`, and gives that pair's number.
    pub(super) fn follow(&mut self, pair: usize, paired: PairStep) -> Option<usize> {
        let [Some(before), after] = paired.sides else { return None };
        let after = if let Some(step) = after { step.target.index() } else { REFUSED };
        Some(self.found.visit(pair, (paired.event, paired.answers), &[before.target.index(), after]))
    }

    /// The same for two rules, of which one that does not receive the step's event stays where it is.
    pub(super) fn follow_or_stay(&mut self, pair: usize, paired: PairStep) {
        let node = self.found.node(pair);
        let targets = [0, 1].map(|side| paired.sides[side].map_or(node[side], |step| step.target.index()));
        self.found.visit(pair, (paired.event, paired.answers), &targets);
    }

    /// How long the history is that leads to `pair` and goes on with `then`, and its last `most` letters.
    pub(super) fn history(&self, pair: usize, then: Option<PairStep>, most: usize) -> (usize, Vec<Letter>) {
        let (length, mut labels) = self.found.tail(pair, most);
        labels.extend(then.map(|paired| (paired.event, paired.answers)));
        let letters = labels.into_iter().map(|(event, answers)| (event, self.shared_answers.get(answers).to_vec()));
        (length + usize::from(then.is_some()), letters.collect())
    }
}
