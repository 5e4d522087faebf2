//! Proves claims about a system by counterexample-guided abstraction refinement.
//!
//! The abstraction is a part: the product of a few rules. Leaving rules out only adds runs, so what holds in a part
//! holds in the whole. A counterexample of the part is replayed on all rules: either it is real, or it is spurious,
//! and a rule that refuses it joins the part. That some run exists from every state is not kept by leaving rules
//! out, so such a claim takes all that are connected. Before a part gets large, the symbolic prover has a try.

mod replay;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::simulation::Simulation;
use super::symbolic::{SymbolicProver, can_judge};
use super::time::{Schedule, TimedProver, Timing, can_spin};
use super::{Counterexample, ModelChecker, Prover, SHORTEST, Subject, Undecided, Verdict};
use crate::automata::part::Part;
use crate::model::condition::Condition;
use crate::model::rules::RuleSet;
use crate::model::{ActionId, Chart, EventId};
use crate::resolve::claim::Claim;
use crate::resolve::monitor::{Letters, Monitor, RunLetter};
use crate::resolve::risks::Risks;
use crate::settings::{Budget, Budgeted, Options, OutOfBudget};

/// What a round of refinement comes to.
pub(crate) enum Refinement<T> {
    /// What the part showed is true of the whole system.
    Done(T),
    /// It was spurious, and this rule has to join the part.
    Add(usize),
}

pub(crate) struct SystemProver<'a> {
    system: &'a RuleSet,
    /// Without one, any timer may fire at any moment.
    timing: Option<Timing>,
    max_part_size: usize,
    /// The letters that a quick simulation came across.
    seen: OnceCell<Letters>,
    /// The rules that can keep all others from their turn.
    spinning: OnceCell<Vec<usize>>,
}

impl ModelChecker for SystemProver<'_> {
    fn refute(&self, claim: &Claim, budget: &mut Budget) -> Verdict {
        budget.spend(3 * (self.system.events.len() + self.system.actions.len()))?;
        let mut rules: BTreeSet<usize> = claim.state_refs().iter().filter_map(|state_ref| state_ref.rule).collect();
        let mut events = Vec::new();
        for letter in claim.letters().into_iter().flat_map(Letters::members) {
            match letter {
                RunLetter::Event(event) => events.push(event),
                RunLetter::Action(action) => {
                    budget.spend(4 * self.system.rules.len())?;
                    let all = &self.system.rules;
                    rules.extend((0..all.len()).filter(|&rule| all[rule].names_action(action)));
                }
            }
        }
        // Only a timer's own rule knows when it fires.
        for event in events.iter().filter(|&&event| self.timing.is_some() && self.system.is_timer(event)) {
            rules.extend(self.system.receivers[event.index()].iter().map(|&(rule, _)| rule));
        }
        match claim {
            Claim::Handles(events, when) => return self.refused_run(events, when, &rules, budget),
            Claim::Despite(plain, risks) => {
                if let Claim::Handles(handled, _) = &**plain {
                    events.extend(handled);
                } else {
                    self.connect(&mut rules, &events);
                }
                return self.held_up_run(claim, risks, &rules, &events, budget);
            }
            _ => {}
        }
        self.refine(claim, &rules, &events, budget)
    }

    fn has(&self, letter: RunLetter, budget: &mut Budget) -> Budgeted<bool> {
        if self.timing.is_none() && self.seen.get_or_init(|| self.sample()).contains(letter) {
            return Ok(true);
        }
        Ok(self.refute(&Claim::Safety(Monitor::never(Letters::only(letter, self.system))), budget)?.is_some())
    }
}

impl<'a> SystemProver<'a> {
    pub(super) fn new(system: &'a RuleSet, timing: Option<Timing>, options: &Options) -> Self {
        Self { system, timing, max_part_size: options.max_part_size, seen: OnceCell::new(), spinning: OnceCell::new() }
    }

    /// Tries to enable each event, going on from the last and then from the start. A letter that this meets needs no
    /// proof that it can occur.
    fn sample(&self) -> Letters {
        let mut seen = Letters::of_none(self.system);
        let budget = &mut Budget::for_warning();
        let start = Simulation::new(self.system);
        let mut onward = start.clone();
        seen.add(None, self.system.start_actions());
        for event in self.system.events() {
            let is_new = !seen.contains(RunLetter::Event(event));
            let mut observer = |event: EventId, actions: &[ActionId]| seen.add(Some(event), actions);
            if is_new && onward.reach((event, Vec::new()), None, &mut observer, budget) == Ok(false) {
                let mut afresh = start.clone();
                if afresh.reach((event, Vec::new()), None, &mut observer, budget) == Ok(true) {
                    onward = afresh;
                }
            }
            // On a copy and on the side, so that it hides no event from the rest of the sample.
            if !self.system.actions.is_empty() {
                let _ = budget.aside(usize::MAX, &mut |budget| {
                    budget.spend(onward.states.len() / 8)?;
                    onward.clone().vary(event, &mut seen, budget)
                });
            }
        }
        seen
    }

    /// Adds every rule that shared events connect with these rules and events. In time, a rule whose timers can spin bars
    /// every way, though it shares no event.
    fn connect(&self, rules: &mut BTreeSet<usize>, events: &[EventId]) {
        if self.timing.is_some() {
            let all = &self.system.rules;
            rules.extend(self.spinning.get_or_init(|| (0..all.len()).filter(|&it| can_spin(&all[it].chart)).collect()));
        }
        let mut pending: Vec<EventId> = Vec::new();
        let mut seen = vec![false; self.system.events.len()];
        for &rule in rules.iter() {
            pending.extend(&self.system.rules[rule].events);
        }
        pending.extend(events);
        while let Some(event) = pending.pop() {
            if !std::mem::replace(&mut seen[event.index()], true) {
                for &(rule, _) in self.system.receivers[event.index()].iter().filter(|&&(rule, _)| rules.insert(rule)) {
                    pending.extend(&self.system.rules[rule].events);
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
            for suspect in receivers.iter().map(|&(rule, _)| Some(rule)).chain(receivers.is_empty().then_some(None)) {
                let rules = named.iter().copied().chain(suspect).collect();
                match (self.refine(&claim, &rules, &[event], budget), shortest.take()) {
                    (Ok(Some(found)), Some(known)) => {
                        let are_shortest = found.cause.contains(SHORTEST) && known.cause.contains(SHORTEST);
                        let shorter = if found.run.len() < known.run.len() { found } else { known };
                        shortest = Some(if are_shortest { shorter } else { shorter.perhaps_longer() });
                    }
                    (Ok(found), known) => shortest = known.or(found),
                    // A shorter one may be among those that could not be decided.
                    (Err(_), Some(known)) => return Ok(Some(known.perhaps_longer())),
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
        let way_may_wait = self.timing.is_some()
            && matches!(claim, Claim::Despite(plain, _) if plain.asks_for_a_way())
            && named.iter().any(|&rule| !self.system.rules[rule].chart.timers().is_empty());
        let mut has_tried_named = false;
        for (suspect, rule) in self.system.rules.iter().enumerate() {
            budget.spend(Budget::LOOKUP * rule.chart.outputs.len())?;
            let is_at_risk = |output| risks.of(&rule.output(output).collect::<Vec<_>>()).is_some();
            let at_risk: Vec<bool> = (0..rule.chart.outputs.len()).map(is_at_risk).collect();
            if !at_risk.contains(&true) || (named.contains(&suspect) && std::mem::replace(&mut has_tried_named, true)) {
                continue;
            }
            let mut rules = named.iter().copied().chain([suspect]).collect();
            // A way that waits must get around a timer at risk, and other rules may refuse the events for that.
            if way_may_wait && !rule.chart.timers().is_empty() {
                budget.spend(rule.chart.size())?;
                if rule.chart.steps.iter().any(|step| at_risk[step.output] && rule.chart.is_timer(step.event)) {
                    self.connect(&mut rules, &[]);
                }
            }
            if let Some(found) = self.refine(claim, &rules, events, budget)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// `named` are the rules whose states or actions the claim is about.
    fn refine(&self, claim: &Claim, named: &BTreeSet<usize>, events: &[EventId], budget: &mut Budget) -> Verdict {
        let mut rules = named.clone();
        if claim.asks_for_a_way() {
            self.connect(&mut rules, events);
        }
        let times = |size: usize, &rule: &usize| size.saturating_mul(factor(&self.system.rules[rule].chart));
        let mut size = rules.iter().fold(1, times);
        let mut has_tried = !can_judge(claim);
        loop {
            if size > self.max_part_size && rules.len() > named.len() && !std::mem::replace(&mut has_tried, true) {
                let mut search = |budget: &mut Budget| self.try_symbolically(claim, named, events, budget);
                if let Ok(Some(verdict)) = budget.aside(usize::MAX, &mut search) {
                    return verdict;
                }
            }
            match self.try_part(claim, &rules, events, &mut size, budget) {
                Ok(Refinement::Done(verdict)) => return Ok(verdict),
                Ok(Refinement::Add(missing)) => {
                    rules.insert(missing);
                    size = times(size, &missing);
                }
                Err(undecided) => return Err(Undecided { rules, ..undecided }),
            }
        }
    }

    /// It has no verdict where only zones can tell.
    fn try_symbolically(
        &self,
        claim: &Claim,
        named: &BTreeSet<usize>,
        events: &[EventId],
        budget: &mut Budget,
    ) -> Budgeted<Option<Verdict>> {
        let part = Part::new(self.system, named, events, budget)?;
        let prover = SymbolicProver::new(self.system, &part, claim, budget)?;
        let is_timed = self.timing.is_some();
        if is_timed && prover.has_instant_timer() {
            return Ok(None);
        }
        let Some(mut found) = prover.refute(true, budget)? else {
            // Time only takes runs away, and it leaves a way whose timers have no rival, as `Rivalry` argues.
            let needs_zones =
                is_timed && claim.asks_for_a_way() && prover.is_crowded() && prover.refute(false, budget)?.is_some();
            return Ok((!needs_zones).then_some(Ok(None)));
        };
        if is_timed {
            // No timer of the cone is due at the start, so a run that waits for none can all happen there.
            if found.run.iter().any(|&(event, _)| self.system.is_timer(event)) {
                return Ok(None);
            }
            found.schedule = Some(Schedule::at_once(found.run.len()));
        }
        Ok(Some(match self.replay(found, claim, &BTreeSet::new(), events, budget)? {
            Refinement::Done(found) => Ok(found),
            // No rule outside the cone can object. A run that does not replay is still never shown.
            Refinement::Add(_) => Err(OutOfBudget::Compiling.into()),
        }))
    }

    /// Checks the claim on a part, and notes its `size`.
    fn try_part(
        &self,
        claim: &Claim,
        rules: &BTreeSet<usize>,
        events: &[EventId],
        size: &mut usize,
        budget: &mut Budget,
    ) -> Result<Refinement<Option<Counterexample>>, Undecided> {
        let part = Part::new(self.system, rules, events, budget)?;
        *size = factor(&part.product.chart);
        let projected = claim.projected(&part.events);
        let verdict = match self.timing {
            Some(timing) => TimedProver::new(Subject::Part(&part), timing).refute(&projected, budget)?,
            None => Prover::new(Subject::Part(&part)).refute(&projected, budget)?,
        };
        let Some(mut found) = verdict else { return Ok(Refinement::Done(None)) };
        for (event, _) in &mut found.run {
            *event = part.events[event.index()];
        }
        Ok(self.replay(found, claim, rules, events, budget)?)
    }
}

/// By about how much a chart multiplies a part: its states, or more where guards split its steps.
fn factor(chart: &Chart) -> usize {
    chart.states.len().max(chart.steps.len().div_ceil(chart.events.len().max(1)))
}
