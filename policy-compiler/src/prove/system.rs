//! Proves claims about a system by multiplying only the rules that matter.
//!
//! Leaving rules out only adds runs, so what holds in a part holds in the whole. A counterexample of the
//! part is replayed on all rules: either it is real, or a rule refuses it and joins the part. That some
//! run exists from every state is not kept by leaving rules out, so such a claim takes all that are connected.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::rehearsal::Rehearsal;
use super::{Counterexample, Ending, Judge, Prover, Seen, Subject, Undecided, Verdict};
use crate::automata::part::Part;
use crate::chart::condition::Condition;
use crate::chart::system::System;
use crate::chart::{ActionId, Chart, EventId};
use crate::resolve::claim::Claim;
use crate::resolve::monitor::{Letters, Monitor, RunLetter};
use crate::resolve::risks::Risks;
use crate::settings::{Budget, Budgeted};
use crate::syntax::tree::Relation;

/// What a round of refinement comes to.
pub(crate) enum Refinement<T> {
    /// What the part showed is true of the whole system.
    Done(T),
    /// It was spurious, and this rule has to join the part.
    Add(usize),
}

pub(crate) struct SystemProver<'a> {
    chart: &'a Chart,
    system: &'a System,
    /// What a quick rehearsal came across.
    seen: OnceCell<Seen>,
}

impl Judge for SystemProver<'_> {
    fn refute(&self, claim: &Claim, budget: &mut Budget) -> Verdict {
        budget.spend(3 * (self.chart.events.len() + self.chart.actions.len()))?;
        let mut members: BTreeSet<usize> = claim.spots().iter().filter_map(|spot| spot.rule).collect();
        let mut events = Vec::new();
        for letter in claim.letters().into_iter().flat_map(Letters::members) {
            match letter {
                RunLetter::Event(event) => events.push(event),
                RunLetter::Action(action) => {
                    budget.spend(4 * self.system.members.len())?;
                    members.extend(
                        (0..self.system.members.len())
                            .filter(|&member| self.system.members[member].names_action(action)),
                    );
                }
            }
        }
        match claim {
            Claim::Handles(events, when) => return self.refused_run(events, when, &members, budget),
            Claim::Reachable(_) | Claim::Obligation(_) => self.connect(&mut members, &events),
            Claim::Despite(plain, risks) => {
                if let Claim::Handles(handled, _) = &**plain {
                    events.extend(handled);
                } else {
                    self.connect(&mut members, &events);
                }
                return self.held_up_run(claim, risks, &members, &events, budget);
            }
            _ => {}
        }
        self.refine(claim, members, &events, budget)
    }

    fn has(&self, letter: RunLetter, budget: &mut Budget) -> Budgeted<bool> {
        if self.seen.get_or_init(|| self.survey()).has(letter) {
            return Ok(true);
        }
        Ok(self.refute(&Claim::Safety(Monitor::never(Letters::only(letter, self.chart))), budget)?.is_some())
    }
}

impl<'a> SystemProver<'a> {
    pub(crate) fn new(chart: &'a Chart, system: &'a System) -> Self {
        Self { chart, system, seen: OnceCell::new() }
    }

    /// Tries to reach each event, going on from the last and then from the start. It spares most a proof.
    fn survey(&self) -> Seen {
        let mut seen = Seen::none(self.chart);
        let budget = &mut Budget::for_warning();
        let start = Rehearsal::new(self.chart, self.system);
        let mut onward = start.clone();
        for &action in &start.actions {
            seen.mark(RunLetter::Action(action));
        }
        for event in self.chart.events() {
            let is_new = !seen.has(RunLetter::Event(event));
            let mut watcher = |event: EventId, actions: &[ActionId]| {
                seen.mark(RunLetter::Event(event));
                for &action in actions {
                    seen.mark(RunLetter::Action(action));
                }
            };
            if is_new && onward.reach((event, Vec::new()), None, &mut watcher, budget) == Ok(false) {
                let mut afresh = start.clone();
                if afresh.reach((event, Vec::new()), None, &mut watcher, budget) == Ok(true) {
                    onward = afresh;
                }
            }
        }
        seen
    }

    /// Adds every rule that shared events connect with these rules and events.
    fn connect(&self, members: &mut BTreeSet<usize>, events: &[EventId]) {
        let mut pending: Vec<EventId> = Vec::new();
        let mut seen = vec![false; self.chart.events.len()];
        for &member in members.iter() {
            pending.extend(&self.system.members[member].events);
        }
        pending.extend(events);
        while let Some(event) = pending.pop() {
            if !std::mem::replace(&mut seen[event.index()], true) {
                for &(member, _) in
                    self.system.receivers[event.index()].iter().filter(|&&(member, _)| members.insert(member))
                {
                    pending.extend(&self.system.members[member].events);
                }
            }
        }
    }

    /// `always handles` fails exactly when one rule can be brought to refuse.
    fn refused_run(
        &self,
        events: &[EventId],
        when: &Condition,
        named: &BTreeSet<usize>,
        budget: &mut Budget,
    ) -> Verdict {
        let mut shortest: Option<Counterexample> = None;
        for &event in events {
            let claim = Claim::Handles(vec![event], when.clone());
            let receivers = &self.system.receivers[event.index()];
            for suspect in receivers.iter().map(|&(member, _)| Some(member)).chain(receivers.is_empty().then_some(None))
            {
                match (
                    self.refine(&claim, named.iter().copied().chain(suspect).collect(), &[event], budget),
                    shortest.take(),
                ) {
                    (Ok(Some(found)), Some(known)) if found.run.len() < known.run.len() => shortest = Some(found),
                    (Ok(found), known) => shortest = known.or(found),
                    (Err(_), Some(known)) => {
                        return Ok(Some(Counterexample {
                            cause: known.cause.replace("this shortest ", "this "),
                            ..known
                        }));
                    }
                    (Err(undecided), None) => return Err(undecided),
                }
            }
        }
        Ok(shortest)
    }

    /// Leaving a rule out also hides its actions, and any rule's can stop the runner, connected or not.
    /// One rule is enough for that, so each that has an action at risk joins the part in turn.
    fn held_up_run(
        &self,
        claim: &Claim,
        risks: &Risks,
        named: &BTreeSet<usize>,
        events: &[EventId],
        budget: &mut Budget,
    ) -> Verdict {
        let mut has_tried_named = false;
        for (suspect, member) in self.system.members.iter().enumerate() {
            budget.spend(Budget::LOOKUP * member.chart.outputs.len())?;
            let has_risk = (0..member.chart.outputs.len())
                .any(|output| risks.of(&member.output(output).collect::<Vec<_>>()).is_some());
            if !has_risk || (named.contains(&suspect) && std::mem::replace(&mut has_tried_named, true)) {
                continue;
            }
            let members = named.iter().copied().chain([suspect]).collect();
            if let Some(found) = self.refine(claim, members, events, budget)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn refine(&self, claim: &Claim, mut members: BTreeSet<usize>, events: &[EventId], budget: &mut Budget) -> Verdict {
        loop {
            match self.try_part(claim, &members, events, budget) {
                Ok(Refinement::Done(verdict)) => return Ok(verdict),
                Ok(Refinement::Add(missing)) => members.insert(missing),
                Err(cause) => return Err(Undecided { cause, rules: members }),
            };
        }
    }

    /// Checks the claim on a part, and replays its counterexample on all rules.
    fn try_part(
        &self,
        claim: &Claim,
        members: &BTreeSet<usize>,
        events: &[EventId],
        budget: &mut Budget,
    ) -> Budgeted<Refinement<Option<Counterexample>>> {
        let part = Part::new(self.chart, self.system, members, events, budget)?;
        let subject = Subject::of_part(self.system, &part);
        let Some(mut found) = Prover::new(&subject).refute(&claim.projected(&part.events), budget)? else {
            return Ok(Refinement::Done(None));
        };
        budget.spend(self.system.members.len())?;
        let mut rehearsal = Rehearsal::new(self.chart, self.system);
        let handled = found.run.len() - usize::from(found.ending == Ending::Refused);
        let mut first_refusal = None;
        for (at, (event, answers)) in found.run.iter_mut().enumerate() {
            *event = part.events[event.index()];
            if at == handled {
                break;
            }
            match rehearsal.step(*event, answers, budget)? {
                Ok(all) => *answers = all,
                Err(refusers) => {
                    // The rule that settles the claim may refuse only a late step. Each rule that merely
                    // delays an earlier one would double the part before that is seen.
                    if let Some(member) = self.about_the_claim(&refusers, members, events, budget)? {
                        return Ok(Refinement::Add(member));
                    }
                    first_refusal.get_or_insert_with(|| (rehearsal.clone(), refusers));
                    rehearsal.force(*event, answers);
                }
            }
        }
        if let Some((rehearsal, refusers)) = first_refusal {
            return Ok(Refinement::Add(most_stubborn(&rehearsal, &refusers, claim, budget)?));
        }
        let goes_on =
            |&member: &usize| !self.system.members[member].chart.states[rehearsal.states[member].index()].may_end;
        Ok((0..self.system.members.len())
            .filter(|_| found.ending == Ending::Ended)
            .find(goes_on)
            .map_or(Refinement::Done(Some(found)), Refinement::Add))
    }

    /// Of the refusers outside the part, the one that names most of the claim's events, if it names several.
    fn about_the_claim(
        &self,
        refusers: &[(usize, EventId)],
        members: &BTreeSet<usize>,
        events: &[EventId],
        budget: &mut Budget,
    ) -> Budgeted<Option<usize>> {
        budget.spend(Budget::LOOKUP * refusers.len() * (1 + events.len()))?;
        let named = |member: usize| {
            events.iter().filter(|event| self.system.members[member].events.binary_search(event).is_ok()).count()
        };
        let outside = refusers.iter().map(|&(member, _)| member).filter(|member| !members.contains(member));
        Ok(outside.max_by_key(|&member| named(member)).filter(|&member| named(member) > 1))
    }
}

/// Of the rules that refuse a step, one that seems to need what the claim says is needed. Each other one
/// would double the part in vain.
fn most_stubborn(
    rehearsal: &Rehearsal<'_>,
    refusers: &[(usize, EventId)],
    claim: &Claim,
    budget: &mut Budget,
) -> Budgeted<usize> {
    let banned = match claim {
        Claim::Safety(monitor) => Some(if monitor.relation == Relation::After { &monitor.z } else { &monitor.y }),
        _ => None,
    };
    for &refuser in refusers.iter().filter(|_| refusers.len() > 1) {
        budget.spend(rehearsal.states.len() / 8)?;
        if !rehearsal.clone().placate(refuser, banned, budget)? {
            return Ok(refuser.0);
        }
    }
    // A part handles no event that the whole has no rule for, so some rule refuses.
    Ok(refusers[0].0)
}
