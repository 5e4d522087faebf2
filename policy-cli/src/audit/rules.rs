//! The rules as tables, and where each keeps its state among the words of a case.
//!
//! A rule's *standing* in a case is its state times two, plus one once the case has broken it.

use policy_compiler::system::Member;
use policy_compiler::{Chart, EventId, Separated, StateId};

use super::pairs::Pairs;
use crate::exit::{Failure, Result};

/// The rule that an `events` line stands for.
const EVENTS_RULE: &str = "events";
/// The bit of a standing that says that the rule was broken.
pub(super) const BROKEN: u32 = 1;
/// A cell is the next standing, with this bit if the step is a violation.
pub(super) const VIOLATES: u32 = 1 << 30;
/// In place of a cell: guards decide.
pub(super) const ASKS: u32 = 1 << 31;

/// Some bits of one word of a case.
#[derive(Clone, Copy)]
pub(super) struct Field {
    word: usize,
    shift: u32,
    mask: u32,
}

impl Field {
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the mask keeps fewer bits still")]
    pub(super) fn get(self, words: &[u64]) -> u32 {
        (words[self.word] >> self.shift) as u32 & self.mask
    }

    #[inline]
    pub(super) fn flip(self, words: &mut [u64], bits: u32) {
        words[self.word] ^= u64::from(bits) << self.shift;
    }
}

pub(super) struct Rule<'a> {
    pub name: &'a str,
    /// `None` for the rule of the `events` line.
    pub member: Option<&'a Member>,
    pub field: Field,
    /// By index.
    states: Vec<StateId>,
}

/// One rule's part in one event.
pub(super) struct Receiver {
    pub rule: usize,
    pub field: Field,
    /// A cell for each standing.
    pub cells: Box<[u32]>,
    /// The rule's own id for the event.
    pub own: Option<EventId>,
}

pub(super) struct Rules<'a> {
    pub chart: &'a Chart,
    pub list: Vec<Rule<'a>>,
    /// For each event of the policy, and then for all others.
    pub receivers: Vec<Vec<Receiver>>,
    /// Likewise, what stands in for the receivers of two states that ask no guard.
    pub pairs: Vec<Vec<Pairs>>,
    /// The words of a new case.
    pub start: Vec<u64>,
    /// Each such rule, with the standing in which it is open.
    pub obligations: Vec<(usize, Field, u32)>,
    /// Whether the policy is one body, and not rules.
    pub is_single: bool,
    /// How many bits of the last word are taken.
    taken: u32,
}

impl<'a> Rules<'a> {
    pub(super) fn new(&Separated { ref chart, has_rules, lists_events, .. }: &'a Separated) -> Result<Self> {
        let receivers = (0..=chart.events().len()).map(|_| Vec::new()).collect();
        let mut rules = Self {
            chart,
            list: Vec::new(),
            receivers,
            pairs: Vec::new(),
            start: vec![0],
            obligations: Vec::new(),
            is_single: !has_rules,
            taken: 0,
        };
        for member in chart.system().iter().flat_map(|system| &system.members) {
            let rule = rules.add(&member.name, Some(member));
            for (own, event) in member.chart.events().zip(&member.events) {
                rules.receive(rule, event.index(), Some(own));
            }
        }
        // A policy without rules refuses a listed event for which it has no step.
        for event in chart.events().filter(|&event| !has_rules && !chart.is_ignored(event)) {
            if rules.receivers[event.index()].is_empty() {
                rules.receive(0, event.index(), None);
            }
        }
        if lists_events {
            if rules.list.iter().any(|rule| rule.name == EVENTS_RULE) {
                return Err(Failure::new(
                    "a rule is called 'events', and so is the rule that an audit makes of the `events` line",
                    "give the rule another name",
                ));
            }
            let rule = rules.add(EVENTS_RULE, None);
            rules.receive(rule, chart.events().len(), None);
        }
        rules.pairs = rules.receivers.iter_mut().map(take_pairs).collect();
        Ok(rules)
    }

    pub(super) fn receive_none(&self, event: EventId) -> bool {
        self.receivers[event.index()].is_empty() && self.pairs[event.index()].is_empty()
    }

    /// The rules whose standings begin at these bits of a word.
    pub(super) fn at_bits(&self, word: usize, bits: u64) -> impl Iterator<Item = usize> {
        let first = self.list.partition_point(|rule| rule.field.word < word);
        let own = (first..).zip(&self.list[first..]).take_while(move |(_, rule)| rule.field.word == word);
        own.filter(move |(_, rule)| bits >> rule.field.shift & 1 != 0).map(|(number, _)| number)
    }

    fn add(&mut self, name: &'a str, member: Option<&'a Member>) -> usize {
        let bits = 1 + member.map_or(0, |member| u32::try_from(member.bits()).expect("a state has at most 16 bits"));
        if self.taken + bits > u64::BITS {
            self.start.push(0);
            self.taken = 0;
        }
        let field = Field { word: self.start.len() - 1, shift: self.taken, mask: (1 << bits) - 1 };
        self.taken += bits;
        field.flip(&mut self.start, member.map_or(0, |member| standing(member.chart.start())));
        if let Some(Member { chart, .. }) = member.filter(|it| it.property.as_ref().is_some_and(|it| it.is_obligation))
        {
            let open = chart.states().filter(|&state| !chart.is_accepting(state));
            self.obligations.extend(open.map(|state| (self.list.len(), field, standing(state))));
        }
        let states = member.iter().flat_map(|member| member.chart.states()).collect();
        self.list.push(Rule { name, member, field, states });
        self.list.len() - 1
    }

    fn receive(&mut self, index: usize, event: usize, own: Option<EventId>) {
        let rule = &self.list[index];
        let standings = (0..).take(2 * rule.states.len().max(1));
        let cells = standings.map(|now| rule.step(now, own, &mut |_| None).unwrap_or(ASKS)).collect();
        self.receivers[event].push(Receiver { rule: index, field: rule.field, cells, own });
    }
}

fn take_pairs(receivers: &mut Vec<Receiver>) -> Vec<Pairs> {
    let mut pairs: Vec<Pairs> = Vec::new();
    receivers.retain(|Receiver { field, cells, .. }| {
        let Some(cells) = <[u32; 4]>::try_from(&cells[..]).ok().filter(|it| !it.contains(&ASKS)) else { return true };
        if pairs.last().is_none_or(|last| last.word != field.word) {
            pairs.push(Pairs::new(field.word));
        }
        pairs
            .last_mut()
            .expect("there is one for this word")
            .add(field.shift, cells.map(|cell| (cell & !VIOLATES, cell & VIOLATES != 0)));
        false
    });
    pairs
}

impl Rule<'_> {
    /// The cell for a standing and an event. `Err` is a guard of the policy that `ask` has no answer to.
    pub(super) fn step(
        &self,
        now: u32,
        own: Option<EventId>,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> std::result::Result<u32, usize> {
        let Some(member) = self.member else { return Ok(BROKEN | VIOLATES) };
        // Nobody knows where a case is once it has left an expression or a chart.
        if now & BROKEN != 0 && member.property.is_none() {
            return Ok(now);
        }
        let Some(own) = own else { return Ok(now | BROKEN | VIOLATES) };
        let state = self.state(now);
        let step = member.chart.step(state, own, &mut |guard| ask(member.guard(guard)));
        Ok(match (step.map_err(|guard| member.guard(guard))?, &member.property) {
            (Some((next, _)), _) => standing(next) | now & BROKEN,
            (None, Some(property)) => {
                standing(property.next[state.index() * member.events.len() + own.index()]) | BROKEN | VIOLATES
            }
            (None, None) => now | BROKEN | VIOLATES,
        })
    }

    fn state(&self, standing: u32) -> StateId {
        self.states[(standing >> 1) as usize]
    }
}

/// In a case that has not broken the rule.
pub(super) fn standing(state: StateId) -> u32 {
    u32::try_from(state.index()).expect("a state has at most 16 bits") << 1
}
