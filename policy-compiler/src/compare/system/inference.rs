//! Finds one new rule's state from the states of as few old rules as will do.
//!
//! If the histories of a part of the old system say where the rule is, those of the whole do too. Where
//! they do not, the histories are replayed on the whole, which shows a rule to add or a real doubt.

use std::collections::{BTreeMap, BTreeSet};

use super::sides::{Side, narrowed};
use crate::automata::minimize::classes;
use crate::automata::part::Part;
use crate::compare::pairs::Pairs;
use crate::compare::translation::Translation;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Trace};
use crate::model::rules::{Rule, RuleSet};
use crate::model::{EventId, StateId};
use crate::prove::simulation::Simulation;
use crate::prove::system::Refinement;
use crate::settings::{Budget, Budgeted};

pub(super) struct RuleInference<'a> {
    pub(super) old: &'a Side<'a>,
    pub(super) translation: &'a Translation,
    pub(super) rule: &'a Rule,
    /// The old rule that the author can map state by state: the rule's namesake, or a whole flat policy.
    pub(super) anchor: Option<usize>,
    /// What the author says about the anchor's states. `None` refuses.
    pub(super) given: BTreeMap<StateId, Option<StateId>>,
}

/// States of some old rules, and what each such tuple means for the new one.
pub(super) struct Finding {
    pub(super) rules: Vec<usize>,
    pub(super) rows: Vec<(Vec<StateId>, Option<StateId>)>,
    /// Each with the anchor's state that it is about, if there is an anchor.
    pub(super) doubts: Vec<(Option<StateId>, String)>,
}

/// How a part's state is reached, and where the rule is then, or `None` if it has refused.
type Arrival = (usize, Option<StateId>);

impl RuleInference<'_> {
    pub(super) fn run(&self, budget: &mut Budget) -> Result<Finding, Diagnostic> {
        let class = classes(&self.rule.chart, budget)?;
        let mut rules: BTreeSet<usize> = self.anchor.into_iter().collect();
        let received: Vec<EventId> = self.rule.chart.events.iter().filter_map(|name| self.old.event(name)).collect();
        'parts: loop {
            let old = Part::new(self.old.system, &rules, &received, budget)?;
            let new = listening_to(self.old, &old, vec![self.rule.clone()], budget)?;
            let mut pairs = pair_up(&old, &new, self.translation)?;
            // For each state of the part, its first arrival, and one that stands against that.
            let mut arrivals: Vec<Option<(Arrival, Option<Arrival>)>> = vec![None; old.product.chart.states.len()];
            while let Some(next) = pairs.found.dequeue() {
                let (state, partner) = pairs.states(next);
                let arrival = (next, partner.map(|partner| new.own_state(partner, 0)));
                let (first, against) = arrivals[state.index()].get_or_insert((arrival, None));
                if against.is_none()
                    && !matches!((first.1, arrival.1), (Some(one), Some(other)) if class[one.index()] == class[other.index()])
                {
                    *against = Some(arrival);
                }
                for paired in pairs.steps(next, budget)? {
                    pairs.follow(next, paired);
                }
            }
            let mut finding = Finding { rules: old.rules.clone(), rows: Vec::new(), doubts: Vec::new() };
            let mut doubted = BTreeSet::new();
            for (state, arrival) in old.product.chart.states().zip(arrivals) {
                let Some((first, against)) = arrival else { continue };
                let tuple = old.product.tuple(state).to_vec();
                let own = self.anchor.map(|anchor| old.own_state(state, anchor));
                match (own.and_then(|own| self.given.get(&own)), against) {
                    (Some(&given), _) => finding.rows.push((tuple, given)),
                    (None, None) => finding.rows.push((tuple, first.1)),
                    (None, Some(_)) if doubted.contains(&own) => {}
                    (None, Some(against)) => {
                        let mut history =
                            |(pair, _): Arrival| pairs.alphabet.spell(&pairs.history(pair, None, usize::MAX).1, budget);
                        let histories = [history(first)?, history(against)?];
                        match self.examine(histories, [first.1, against.1], &rules, budget)? {
                            Refinement::Done(doubt) => finding.doubts.push((own, doubt)),
                            Refinement::Add(missing) => {
                                rules.insert(missing);
                                continue 'parts;
                            }
                        }
                        doubted.insert(own);
                    }
                }
            }
            return Ok(finding);
        }
    }

    /// The doubt in words if it is real, and otherwise an old rule that can clear it up.
    fn examine(
        &self,
        mut histories: [Trace; 2],
        ends: [Option<StateId>; 2],
        rules: &BTreeSet<usize>,
        budget: &mut Budget,
    ) -> Budgeted<Refinement<String>> {
        let mut states = Vec::new();
        for (history, _) in histories.iter_mut().zip(ends).filter(|(_, end)| end.is_none() || ends[1].is_some()) {
            let mut simulation = Simulation::new(self.old.system);
            budget.spend(simulation.states.len())?;
            for (name, answers) in history.events.iter().zip(&mut history.answers) {
                if let Some(&missing) =
                    self.old.step(&mut simulation, name, answers, budget)?.err().unwrap_or_default().first()
                {
                    return Ok(Refinement::Add(missing));
                }
            }
            states.push(simulation.states);
        }
        let show =
            |history: &Trace| if history.events.is_empty() { "of no event".to_owned() } else { format!("`{history}`") };
        let [Some(one), Some(other)] = ends else {
            return Ok(Refinement::Done(format!(
                "the old policy handled the history {}, and this rule refuses it",
                show(&histories[1])
            )));
        };
        let telling =
            (0..states[0].len()).filter(|&other| states[0][other] != states[1][other] && !rules.contains(&other));
        let shared = |&other: &usize| {
            self.old
                .events_of(&BTreeSet::from_iter(vec![other]))
                .iter()
                .filter(|name| self.rule.chart.find_event(name).is_some())
                .count()
        };
        if let Some(missing) = telling.min_by_key(|other| std::cmp::Reverse(shared(other))) {
            return Ok(Refinement::Add(missing));
        }
        let [one, other] = [one, other].map(|state| quoted(self.rule.chart.state_name(state)));
        Ok(Refinement::Done(format!(
            "the history {} ends in its state {one} and the history {} in {other}, and both left the same snapshot",
            show(&histories[0]),
            show(&histories[1])
        )))
    }
}

/// These new rules alone, staying where they are on those events of an old part that they do not receive.
pub(super) fn listening_to(side: &Side<'_>, old: &Part, rules: Vec<Rule>, budget: &mut Budget) -> Budgeted<Part> {
    let mut events: BTreeSet<String> = rules.iter().flat_map(|rule| &rule.chart.events).cloned().collect();
    let received = events.clone();
    events.extend(old.events.iter().map(|event| side.event_names[event.index()].to_owned()));
    budget.spend(Budget::LOOKUP * events.len() + rules.iter().map(|rule| rule.chart.size()).sum::<usize>())?;
    let ignored = events.iter().map(|event| !received.contains(event)).collect();
    let all: BTreeSet<usize> = (0..rules.len()).collect();
    let system = RuleSet::with_events(Vec::from_iter(events), ignored, rules);
    Part::new(&system, &all, &system.events().collect::<Vec<EventId>>(), budget)
}

/// Walks an old and a new part from their starts.
pub(super) fn pair_up<'a>(old: &'a Part, new: &'a Part, translation: &Translation) -> Result<Pairs<'a>, Diagnostic> {
    let [old, new] = [&old.product.chart, &new.product.chart];
    Pairs::new(old, new, &narrowed(translation, old, new), None)
}
