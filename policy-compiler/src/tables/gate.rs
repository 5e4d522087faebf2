//! Which of a gate's rules share slots, and the tables of a rule that is a machine. `gate/` of policy-core reads them.

use std::collections::{BTreeMap, BTreeSet};

use super::Numbers;
use crate::model::Chart;
use crate::model::gate::{Gate, GateRule, Logic};

/// How many words of 8 bytes a group may have beyond those of the gate's largest rule with keys.
const MOST_EXTRA_WORDS: u64 = 8;

/// Rules that have the same keys and an event in common share a slot for each value, so that a call has one look-up for them.
/// Every slot is as large as the largest group, so a group stays small. No snapshot depends on this.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Groups {
    /// For each rule that has keys.
    pub of_rule: Vec<Option<usize>>,
    /// For each group, its rules.
    pub members: Vec<Vec<usize>>,
}

impl Groups {
    /// A rule joins the first group that it can. They go by name, so that equal fingerprints need as many slots.
    #[must_use]
    pub fn new(gate: &Gate) -> Self {
        let mut keyed: Vec<_> = gate.rules.iter().enumerate().filter(|(_, rule)| !rule.keys.is_empty()).collect();
        keyed.sort_by_key(|&(_, rule)| &rule.name);
        let most = keyed.iter().map(|(_, rule)| words(rule)).max().unwrap_or(0) + MOST_EXTRA_WORDS;
        let mut groups = Self { of_rule: vec![None; gate.rules.len()], members: Vec::new() };
        let mut sizes: Vec<u64> = Vec::new();
        let mut by_event: Vec<BTreeSet<usize>> = vec![BTreeSet::new(); gate.events().len()];
        for (number, rule) in keyed {
            let naming = rule.receptions.iter().filter(|it| it.mentions.iter().any(|mention| mention.keys.is_some()));
            let events: Vec<usize> = naming.map(|reception| reception.event.index()).collect();
            let fits = |&group: &usize| {
                sizes[group] + words(rule) <= most && gate.rules[groups.members[group][0]].keys == rule.keys
            };
            let group = events.iter().flat_map(|&event| &by_event[event]).copied().filter(fits).min();
            let group = group.unwrap_or_else(|| {
                groups.members.push(Vec::new());
                sizes.push(0);
                sizes.len() - 1
            });
            groups.of_rule[number] = Some(group);
            groups.members[group].push(number);
            sizes[group] += words(rule);
            for event in events {
                by_event[event].insert(group);
            }
        }
        for members in &mut groups.members {
            members.sort_unstable();
        }
        groups
    }
}

/// How many words the runtime keeps for an instance. It lays a slot out by its own count.
fn words(rule: &GateRule) -> u64 {
    let Logic::Budget { limit, within: Some(_) } = rule.logic else { return 1 };
    let sums = rule.receptions.iter().any(|reception| reception.amount.is_some());
    1 + if sums { (3 * limit.clamp(1, 16)).div_ceil(2) } else { limit.max(1) }
}

/// A *node* is 0 to refuse, from 1 for each state to go there, and after those for each question to ask it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packed {
    /// For each column, the index of an event and a mask of its mentions. Sorted.
    pub letters: Vec<(usize, u32)>,
    /// A node for each state and letter.
    pub cells: Numbers,
    /// For each question: the gate's guard, the node for no, and the node for yes.
    pub questions: Numbers,
}

impl Packed {
    /// `chart` and `guards` are those of the rule's logic.
    #[must_use]
    pub fn new(rule: &GateRule, chart: &Chart, guards: &[usize]) -> Self {
        let mut letters = Vec::new();
        let mut columns = Vec::new();
        for reception in &rule.receptions {
            letters.extend(reception.letters.iter().map(|&(mask, _)| (reception.event.index(), mask)));
            columns.extend(reception.letters.iter().map(|&(_, letter)| letter.index()));
        }
        let mut nodes = BTreeMap::new();
        let mut questions = Vec::new();
        let mut cells = Vec::new();
        for state in chart.states() {
            let mut row = vec![0; chart.events().len()];
            // From the last step to the first, so that a wrong answer leads to the next step of the event.
            for (visit, target, _) in chart.steps(state).collect::<Vec<_>>().into_iter().rev() {
                let otherwise = row[visit.event.index()];
                let mut node = target.index() as u64 + 1;
                for &(guard, holds) in visit.answers.iter().rev() {
                    let [no, yes] = if holds { [otherwise, node] } else { [node, otherwise] };
                    node = *nodes.entry([guards[guard] as u64, no, yes]).or_insert_with_key(|question| {
                        questions.extend(question);
                        (chart.states().len() + questions.len() / 3) as u64
                    });
                }
                row[visit.event.index()] = node;
            }
            cells.extend(columns.iter().map(|&letter| row[letter]));
        }
        Self { letters, cells: Numbers::new(&cells), questions: Numbers::new(&questions) }
    }
}
