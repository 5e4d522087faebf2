//! Finds one new rule's state from the states of as few old rules as will do.
//!
//! If the histories of a part of the old system say where the rule is, those of the whole do too. Where
//! they do not, the histories are replayed on the whole, which shows a rule to add or a real doubt.

use std::collections::{BTreeMap, BTreeSet};

use super::sides::{Side, narrowed};
use crate::automata::minimize::classes;
use crate::automata::part::Part;
use crate::chart::system::Member;
use crate::chart::{Chart, EventId, StateId};
use crate::compare::pairs::Pairs;
use crate::compare::translation::Translation;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Trace};
use crate::prove::system::Refinement;
use crate::settings::{Budget, Budgeted};

pub(super) struct Inquiry<'a> {
    pub(super) old: &'a Side<'a>,
    pub(super) translation: &'a Translation,
    pub(super) rule: &'a Member,
    /// The old member that the author can map state by state: the rule's namesake, or a whole flat policy.
    pub(super) anchor: Option<usize>,
    /// What the author says about the anchor's states. `None` refuses.
    pub(super) given: BTreeMap<StateId, Option<StateId>>,
}

/// States of some old rules, and what each such tuple means for the new one.
pub(super) struct Finding {
    pub(super) members: Vec<usize>,
    pub(super) rows: Vec<(Vec<StateId>, Option<StateId>)>,
    /// Each with the anchor's state that it is about, if there is an anchor.
    pub(super) doubts: Vec<(Option<StateId>, String)>,
}

/// How a part's state is reached, and where the rule is then, or `None` if it has refused.
type Arrival = (usize, Option<StateId>);

impl Inquiry<'_> {
    pub(super) fn run(&self, budget: &mut Budget) -> Result<Finding, Diagnostic> {
        let class = classes(&self.rule.chart, budget)?;
        let mut members: BTreeSet<usize> = self.anchor.into_iter().collect();
        let received: Vec<EventId> = self.rule.chart.events.iter().filter_map(|name| self.old.event(name)).collect();
        'parts: loop {
            let old = Part::new(self.old.chart, self.old.system, &members, &received, budget)?;
            let new = listening_to(self.old, &old, vec![self.rule.clone()], budget)?;
            let mut pairs = Pairs::new(
                &old.chart,
                &new.chart,
                &narrowed(self.translation, &old.chart, &new.chart),
                [old.chart.start, new.chart.start],
            )?;
            // For each state of the part, its first arrival, and one that stands against that.
            let mut arrivals: Vec<Option<(Arrival, Option<Arrival>)>> = vec![None; old.chart.states.len()];
            let mut next = 0;
            while next < pairs.found.len() {
                let (state, partner) = pairs.states(next);
                let arrival = (next, partner.map(|partner| new.own_states[0][partner.index()]));
                let (first, against) = arrivals[state.index()].get_or_insert((arrival, None));
                if against.is_none()
                    && !matches!((first.1, arrival.1), (Some(one), Some(other)) if class[one.index()] == class[other.index()])
                {
                    *against = Some(arrival);
                }
                for joint in pairs.steps(next, budget)? {
                    pairs.follow(next, joint);
                }
                next += 1;
            }
            let mut finding = Finding { members: old.members.clone(), rows: Vec::new(), doubts: Vec::new() };
            let anchor = self.anchor.map(|anchor| old.members.partition_point(|&member| member < anchor));
            let mut doubted = BTreeSet::new();
            for (state, (first, against)) in
                arrivals.into_iter().enumerate().filter_map(|(state, it)| Some((state, it?)))
            {
                let tuple: Vec<StateId> = old.own_states.iter().map(|own| own[state]).collect();
                let own = anchor.map(|anchor| tuple[anchor]);
                match (own.and_then(|own| self.given.get(&own)), against) {
                    (Some(&given), _) => finding.rows.push((tuple, given)),
                    (None, None) => finding.rows.push((tuple, first.1)),
                    (None, Some(_)) if doubted.contains(&own) => {}
                    (None, Some(against)) => {
                        let mut history =
                            |(pair, _): Arrival| pairs.names().spell(&pairs.history(pair, None, usize::MAX).1, budget);
                        let histories = [history(first)?, history(against)?];
                        match self.examine(histories, [first.1, against.1], &members, budget)? {
                            Refinement::Done(doubt) => finding.doubts.push((own, doubt)),
                            Refinement::Add(missing) => {
                                members.insert(missing);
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
        members: &BTreeSet<usize>,
        budget: &mut Budget,
    ) -> Budgeted<Refinement<String>> {
        let mut states = Vec::new();
        for (history, _) in histories.iter_mut().zip(ends).filter(|(_, end)| end.is_none() || ends[1].is_some()) {
            let mut rehearsal = self.old.rehearsal();
            budget.spend(rehearsal.states.len())?;
            for (name, answers) in history.events.iter().zip(&mut history.answers) {
                if let Some(&missing) =
                    self.old.step(&mut rehearsal, name, answers, budget)?.err().unwrap_or_default().first()
                {
                    return Ok(Refinement::Add(missing));
                }
            }
            states.push(rehearsal.states);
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
            (0..states[0].len()).filter(|&member| states[0][member] != states[1][member] && !members.contains(&member));
        let shared = |&member: &usize| {
            self.old
                .events_of(&BTreeSet::from_iter(vec![member]))
                .iter()
                .filter(|name| self.rule.chart.find_event(name).is_some())
                .count()
        };
        if let Some(missing) = telling.min_by_key(|member| std::cmp::Reverse(shared(member))) {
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
pub(super) fn listening_to(side: &Side<'_>, old: &Part, rules: Vec<Member>, budget: &mut Budget) -> Budgeted<Part> {
    let all = |names: fn(&Chart) -> &[String]| -> BTreeSet<String> {
        rules.iter().flat_map(|rule| names(&rule.chart)).cloned().collect()
    };
    let mut events = all(|chart| &chart.events);
    events.extend(old.events.iter().map(|event| side.event_names[event.index()].to_owned()));
    budget.spend(Budget::LOOKUP * events.len() + rules.iter().map(|rule| rule.chart.size()).sum::<usize>())?;
    let ignored = vec![true; events.len()];
    let mut names = Chart::empty(Vec::from_iter(events), ignored, Vec::from_iter(all(|chart| &chart.actions)));
    names.guards = Vec::from_iter(all(|chart| &chart.guards));
    let members: BTreeSet<usize> = (0..rules.len()).collect();
    let (chart, system) = names.with_members(rules);
    Part::new(&chart, &system, &members, &chart.events().collect::<Vec<EventId>>(), budget)
}
