//! The meaning of `requires` and `never`: one bit of memory, which says whether X may come now.
//! For an obligation the bit says that nothing is owed.
//!
//! An assertion runs the monitor beside the chart. A rule is the monitor itself.

use super::vocabulary::Vocabulary;
use crate::model::{ActionId, Alphabet, EventId};
use crate::syntax::name::Name;
use crate::syntax::tree::{Letter, Relation, Safety};

/// A set of events and actions.
#[derive(Clone)]
pub(crate) struct Letters {
    events: Box<[bool]>,
    actions: Box<[bool]>,
}

/// One letter of a run.
#[derive(Clone, Copy)]
pub(crate) enum RunLetter {
    Event(EventId),
    Action(ActionId),
}

impl Letters {
    fn none(events: usize, actions: usize) -> Self {
        Self { events: vec![false; events].into(), actions: vec![false; actions].into() }
    }

    pub(crate) fn only(letter: RunLetter, alphabet: &Alphabet) -> Self {
        let mut set = Self::of_none(alphabet);
        match letter {
            RunLetter::Event(event) => set.events[event.index()] = true,
            RunLetter::Action(action) => set.actions[action.index()] = true,
        }
        set
    }

    pub(crate) fn of_none(alphabet: &Alphabet) -> Self {
        Self::none(alphabet.events.len(), alphabet.actions.len())
    }

    /// Adds the letters of a step. The start has no event.
    pub(crate) fn add(&mut self, event: Option<EventId>, actions: &[ActionId]) {
        if let Some(event) = event {
            self.events[event.index()] = true;
        }
        for action in actions {
            self.actions[action.index()] = true;
        }
    }

    pub(crate) fn members(&self) -> Vec<RunLetter> {
        let events = (0..self.events.len()).filter(|&event| self.events[event]);
        let actions = (0..self.actions.len()).filter(|&action| self.actions[action]);
        let mut members: Vec<RunLetter> = events.map(|event| RunLetter::Event(EventId::new(event))).collect();
        members.extend(actions.map(|action| RunLetter::Action(ActionId::new(action))));
        members
    }

    /// This set for a chart that has only `events`, and all actions.
    pub(crate) fn projected(&self, events: &[EventId]) -> Self {
        Self { events: events.iter().map(|event| self.events[event.index()]).collect(), actions: self.actions.clone() }
    }

    pub(crate) fn of(letters: &[Letter], vocabulary: &Vocabulary) -> Self {
        let mut set = Self::none(vocabulary.events.len(), vocabulary.actions.len());
        for letter in letters {
            match letter {
                Letter::Event(name) => set.events[vocabulary.event(name).index()] = true,
                Letter::Action(name) => set.actions[vocabulary.action(name).index()] = true,
            }
        }
        set
    }

    pub(crate) fn contains(&self, letter: RunLetter) -> bool {
        match letter {
            RunLetter::Event(event) => self.events[event.index()],
            RunLetter::Action(action) => self.actions[action.index()],
        }
    }

    /// The first letter of a step that is in this set. The start has no event.
    pub(crate) fn first_in(&self, event: Option<EventId>, actions: &[ActionId]) -> Option<RunLetter> {
        match event {
            Some(event) if self.events[event.index()] => Some(RunLetter::Event(event)),
            _ if actions.is_empty() => None,
            _ => actions.iter().find(|action| self.actions[action.index()]).map(|&action| RunLetter::Action(action)),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Monitor {
    pub(crate) relation: Relation,
    pub(crate) x: Letters,
    pub(crate) y: Letters,
    pub(crate) z: Letters,
}

impl Monitor {
    pub(crate) fn new(safety: &Safety<Letter>, vocabulary: &Vocabulary) -> Self {
        let set = |letters: &[Letter]| Letters::of(letters, vocabulary);
        Self { relation: safety.relation, x: set(&safety.x), y: set(&safety.y), z: set(&safety.z) }
    }

    pub(crate) fn permits_at_start(&self) -> bool {
        matches!(self.relation, Relation::After | Relation::LeadsTo)
    }

    /// Whether X is permitted after a step, or the letter of it that breaks the property. The start has no event.
    pub(crate) fn step(
        &self,
        mut permitted: bool,
        event: Option<EventId>,
        actions: &[ActionId],
    ) -> Result<bool, RunLetter> {
        if let Some(event) = event {
            permitted = self.read(permitted, RunLetter::Event(event))?;
        }
        for &action in actions {
            permitted = self.read(permitted, RunLetter::Action(action))?;
        }
        Ok(permitted)
    }

    /// Whether X is permitted after `letter`, or `letter` as an error if it breaks the property.
    ///
    /// A letter in several sets is never earlier than itself, and never permits itself.
    fn read(&self, permitted: bool, letter: RunLetter) -> Result<bool, RunLetter> {
        if self.is_broken_by(permitted, letter) { Err(letter) } else { Ok(self.after(permitted, letter)) }
    }

    pub(crate) fn is_broken_by(&self, permitted: bool, letter: RunLetter) -> bool {
        !permitted && self.x.contains(letter) && !self.relation.is_obligation()
    }

    /// The bit after `letter`, whether or not that breaks the property.
    pub(crate) fn after(&self, permitted: bool, letter: RunLetter) -> bool {
        match self.relation {
            Relation::Requires | Relation::LeadsTo => {
                !self.x.contains(letter) && (permitted || self.y.contains(letter))
            }
            Relation::Never | Relation::OnlyIf | Relation::Before => permitted || self.y.contains(letter),
            Relation::After => !self.y.contains(letter) && (permitted || self.z.contains(letter)),
            Relation::OnlyAfter => !self.z.contains(letter) && (permitted || self.y.contains(letter)),
            Relation::Eventually => permitted || self.x.contains(letter),
        }
    }

    /// What settles an obligation.
    pub(crate) fn owed(&self) -> &Letters {
        if self.relation == Relation::Eventually { &self.x } else { &self.y }
    }

    /// For a rule, which names events alone.
    pub(crate) fn of_rule(safety: &Safety<Name>, vocabulary: &Vocabulary) -> Self {
        Self::new(&safety.map(|names| names.iter().cloned().map(Letter::Event).collect()), vocabulary)
    }

    /// `never X`
    pub(crate) fn never(x: Letters) -> Self {
        let none = Letters::none(x.events.len(), x.actions.len());
        Self { relation: Relation::Never, x, y: none.clone(), z: none }
    }

    pub(crate) fn projected(&self, events: &[EventId]) -> Self {
        Self {
            relation: self.relation,
            x: self.x.projected(events),
            y: self.y.projected(events),
            z: self.z.projected(events),
        }
    }
}
