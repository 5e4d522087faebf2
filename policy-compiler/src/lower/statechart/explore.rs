//! Finds every combination that a run reaches, and the decision trees on the way.
//!
//! A step is interpreted only when it takes a path that its configuration's tree lacks, so a wide
//! variable costs a walk down a tree for each value, and no more.

use std::mem::{discriminant, take};

use super::factors::too_many;
use super::forest::{Forest, START, UNKNOWN, Walk};
use super::layout::Layout;
use super::run::{Halt, Interpreter};
use crate::diagnostic::{Diagnostic, Trace};
use crate::lower::facts::Hazard;
use crate::model::answers::Answer;
use crate::model::condition::Variable;
use crate::model::statechart::folded::{Awaited, Tree};
use crate::model::trace::Letter;
use crate::model::{Alphabet, EventId, Sender};
use crate::search::explorer::Explorer;
use crate::search::interner::Interner;
use crate::settings::warnings::MAX_PER_LINT;
use crate::settings::{Budget, Budgeted};

pub(super) struct Exploration<'a> {
    pub(super) layout: &'a Layout<'a>,
    alphabet: &'a Alphabet,
    pub(super) run: Interpreter<'a>,
    pub(super) walk: Walk<'a>,
    /// Each as its key.
    pub(super) configurations: Interner,
    /// Each as its configuration and its variables' offsets. A label is an event and its answers.
    pub(super) combinations: Explorer<(EventId, usize)>,
    answers: Interner,
    /// Each as its `List::tasks`. The first is a start's.
    pub(super) lists: Interner,
    /// With the tests that rule out ambiguity, so that a known path is a checked one.
    checked: Forest,
    pub(super) forest: Forest,
    /// For each of the interpreter's hazards, the combination and the step that showed it. A start has no combination.
    witnesses: Vec<(Option<usize>, Letter)>,
    node: Vec<usize>,
}

impl<'a> Exploration<'a> {
    pub(super) fn new(layout: &'a Layout<'a>, alphabet: &'a Alphabet, budget: &'a mut Budget) -> Self {
        let variables = &layout.hierarchy.variables;
        Self {
            layout,
            alphabet,
            run: Interpreter::new(layout, alphabet, budget),
            walk: Walk { variables, values: vec![0; variables.len()], answers: Vec::new(), cost: 0 },
            configurations: Interner::new(),
            combinations: Explorer::empty(),
            answers: Interner::with_empty(),
            lists: Interner::new(),
            checked: Forest::new(),
            forest: Forest::new(),
            witnesses: Vec::new(),
            node: Vec::new(),
        }
    }

    /// Finds every start. `settings` has the variables' first values for each of the alphabet's.
    pub(super) fn start(&mut self, settings: &[Vec<i64>]) -> Result<(), Diagnostic> {
        let has_params = self.walk.variables.iter().any(Variable::is_param);
        for (setting, values) in settings.iter().enumerate() {
            let event = EventId::new(self.alphabet.events.len() + setting);
            let mut pending = vec![Vec::new()];
            while let Some(answers) = pending.pop() {
                let given = answers.len();
                self.run.answers = answers;
                let outcome = self.run.start(values).map(|()| true);
                self.walk.answers = take(&mut self.run.answers);
                let leaf = self.conclude(outcome, None, event)?;
                let is_fixed = !has_params && self.walk.answers.is_empty();
                if !is_fixed {
                    self.forest.insert(START, &self.run.journal.entries, false, leaf);
                    self.run.budget.spend(500 + 400 * self.run.journal.entries.len() + take(&mut self.walk.cost))?;
                }
                if let Some(answers) = self.fill_node(leaf) {
                    self.combinations.add_root((!is_fixed).then_some((event, answers)), &self.node);
                }
                self.walk.queue_others(given, &mut pending);
            }
        }
        Ok(())
    }

    pub(super) fn explore(&mut self, max_combinations: u16) -> Result<(), Diagnostic> {
        let layout = self.layout;
        let events = self.alphabet.events.len();
        let mut pending = Vec::new();
        while let Some(number) = self.combinations.dequeue() {
            if self.combinations.len() > usize::from(max_combinations) {
                return Err(too_many(layout, &self.configurations, &self.combinations, max_combinations));
            }
            let (configuration, values) = self.combination(number);
            let words = self.configurations.get(configuration).len();
            self.run.budget.spend(100 + 16 * events + words * (8 + events / 4))?;
            if self.forest.trees.len() <= configuration * events {
                self.run.budget.spend(80 * events)?;
                self.add_rows(configuration);
            }
            for event in 0..events {
                if matches!(self.checked.trees[configuration * events + event], Tree::Refuse(_)) {
                    continue;
                }
                pending.push(Vec::new());
                while let Some(answers) = pending.pop() {
                    let given = answers.len();
                    self.take((number, configuration), &values, EventId::new(event), answers)?;
                    self.walk.queue_others(given, &mut pending);
                    self.run.budget.spend(40 + 10 * values.len() + take(&mut self.walk.cost))?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn combination(&self, number: usize) -> (usize, Vec<i64>) {
        let node = self.combinations.node(number);
        (
            node[0],
            self.walk.variables.iter().zip(&node[1..]).map(|(variable, &offset)| variable.value_at(offset)).collect(),
        )
    }

    /// Configurations are first explored in the order of their numbers.
    fn add_rows(&mut self, configuration: usize) {
        let (bits, backlog) = self.layout.split(self.configurations.get(configuration));
        let has_ended = self.layout.has_ended(&bits);
        let awaited = self.layout.awaited(&bits, &backlog);
        for event in self.alphabet.events() {
            let may_handle = match awaited {
                Some(Awaited::Outcome(call)) => self.alphabet.sender(event) == Sender::Call(call),
                Some(Awaited::Offer(offer)) => event == offer,
                None => {
                    !has_ended && (self.layout.listens(event, &bits) || self.layout.capacity(event, &bits).is_some())
                }
            };
            let tree = if self.alphabet.ignored[event.index()] {
                Tree::Go { next: configuration, list: self.lists.intern(&[]) }
            } else if may_handle {
                UNKNOWN
            } else {
                Tree::Refuse(None)
            };
            self.checked.trees.push(tree);
            self.forest.trees.push(tree);
        }
    }

    /// Takes one path from a combination. Its answers are left in `walk`.
    fn take(
        &mut self,
        (number, configuration): (usize, usize),
        values: &[i64],
        event: EventId,
        answers: Vec<Answer>,
    ) -> Result<(), Diagnostic> {
        let cell = configuration * self.alphabet.events.len() + event.index();
        self.walk.values.copy_from_slice(values);
        self.walk.answers = answers;
        let leaf =
            if let Some(leaf) = self.walk.follow(self.checked.trees[cell], &self.checked.nodes, &self.run.journal) {
                leaf
            } else {
                let leaf = self.interpret((number, configuration), values, event)?;
                let entries = &self.run.journal.entries;
                let known = self.checked.nodes.len();
                self.checked.insert(cell, entries, true, leaf);
                self.forest.insert(cell, entries, false, leaf);
                self.walk.cost += 100 + 60 * entries.len() + 8 * self.run.journal.bits.words.len();
                // Nodes are kept, so this bounds the memory.
                self.walk.cost += 400 * (self.checked.nodes.len() - known);
                leaf
            };
        if let Some(answers) = self.fill_node(leaf) {
            self.combinations.visit(number, (event, answers), &self.node);
        }
        Ok(())
    }

    /// Puts the combination that `walk` has come to into `node`, and gives the number of its answers.
    fn fill_node(&mut self, leaf: Tree) -> Option<usize> {
        let Tree::Go { next, .. } = leaf else { return None };
        self.node.clear();
        self.node.push(next);
        for (variable, &value) in self.walk.variables.iter().zip(&self.walk.values) {
            self.node.push(variable.offset_of(value));
        }
        Some(if self.walk.answers.is_empty() { 0 } else { self.answers.intern(&self.walk.answers) })
    }

    fn interpret(
        &mut self,
        (number, configuration): (usize, usize),
        values: &[i64],
        event: EventId,
    ) -> Result<Tree, Diagnostic> {
        self.run.load(self.configurations.get(configuration), values);
        std::mem::swap(&mut self.run.answers, &mut self.walk.answers);
        let handled = self.run.step(event);
        std::mem::swap(&mut self.run.answers, &mut self.walk.answers);
        self.conclude(handled, Some(number), event)
    }

    /// The leaf for what the interpreter did with `event`, from the combination `from` or else as a start.
    fn conclude(
        &mut self,
        handled: Result<bool, Halt>,
        from: Option<usize>,
        event: EventId,
    ) -> Result<Tree, Diagnostic> {
        let handled = match handled {
            Ok(handled) => handled,
            Err(Halt::OutOfBudget(cause)) => return Err(cause.into()),
            Err(Halt::Mistake(error)) => {
                return Err(error.with_trace(self.trace(from, (event, self.walk.answers.clone()))?));
            }
        };
        if self.witnesses.len() < self.run.hazards.found.len() {
            self.witnesses.resize(self.run.hazards.found.len(), (from, (event, self.walk.answers.clone())));
        }
        self.walk.values.copy_from_slice(&self.run.journal.values);
        Ok(if handled { self.leaf() } else { Tree::Refuse(self.run.reason) })
    }

    /// Where the interpreter has ended up.
    fn leaf(&mut self) -> Tree {
        for timer in &self.run.started {
            self.run.actions.push(self.alphabet.actions.len() + timer);
        }
        Tree::Go { next: self.configurations.intern(&self.run.key()), list: self.lists.intern(&self.run.actions) }
    }

    /// The first few hazards of each kind, each with a shortest run that shows it.
    pub(super) fn hazards(&mut self) -> Budgeted<Vec<(Hazard, Trace)>> {
        let mut kept: Vec<(Hazard, Trace)> = Vec::new();
        for (hazard, (from, last)) in take(&mut self.run.hazards.found).into_iter().zip(take(&mut self.witnesses)) {
            let alike = kept.iter().filter(|(known, _)| discriminant(known) == discriminant(&hazard)).count();
            if alike < MAX_PER_LINT && !self.run.hazards.is_harmless(&hazard) {
                kept.push((hazard, self.trace(from, last)?));
            }
        }
        Ok(kept)
    }

    fn trace(&mut self, from: Option<usize>, last: Letter) -> Budgeted<Trace> {
        let before = from
            .into_iter()
            .flat_map(|number| self.combinations.trace(number))
            .map(|(event, answers)| (event, self.answers.get(answers).to_vec()));
        let mut letters: Vec<Letter> = before.collect();
        letters.push(last);
        self.alphabet.spell(&letters, self.run.budget)
    }
}
