//! Replays a timed run of a part on all rules of its system. The timers of the other rules fire as they come due.

use std::collections::BTreeSet;
use std::time::Duration;

use super::schedule::Schedule;
use crate::diagnostic::Timeline;
use crate::model::StateId;
use crate::model::answers::answer_to;
use crate::model::rules::{Receiver, RuleSet};
use crate::model::trace::Letter;
use crate::prove::simulation::{Attempt, Simulation};
use crate::settings::{Budget, Budgeted};
use crate::syntax::statechart::Delay;

/// A deadline with its rule and its timer, and so in the order of firing.
type Due = (Duration, usize, usize);

pub(in crate::prove) struct Replay<'a> {
    system: &'a RuleSet,
    part: &'a BTreeSet<usize>,
    pub(in crate::prove) simulation: Simulation<'a>,
    /// Those of the rules outside the part. A named duration is as long as it can be.
    deadlines: BTreeSet<Due>,
    now: Duration,
    pub(in crate::prove) run: Vec<Letter>,
    pub(in crate::prove) timeline: Timeline,
}

impl<'a> Replay<'a> {
    pub(in crate::prove) fn new(system: &'a RuleSet, part: &'a BTreeSet<usize>) -> Self {
        let mut this = Self {
            system,
            part,
            simulation: Simulation::new(system),
            deadlines: BTreeSet::new(),
            now: Duration::ZERO,
            run: Vec::new(),
            timeline: Timeline::default(),
        };
        for (number, rule) in system.rules.iter().enumerate().filter(|(number, _)| !part.contains(number)) {
            this.start(number, rule.chart.running_timers(rule.chart.start));
        }
        this
    }

    /// Takes the first `handled` events of `run`, and waits for the rest. It gives a rule that refuses one of them.
    pub(in crate::prove) fn follow(
        &mut self,
        run: &[Letter],
        handled: usize,
        schedule: &Schedule,
        budget: &mut Budget,
    ) -> Budgeted<Option<usize>> {
        let mut lengths = schedule.timeline.lengths.iter().peekable();
        for at in 0..=run.len() {
            while let Some((_, timer, length)) = lengths.next_if(|(after, ..)| *after == at) {
                self.timeline.lengths.push((self.run.len(), timer.clone(), *length));
            }
            let Some((letter, &time)) = run.get(at).zip(schedule.timeline.times.get(at)) else { break };
            let own = schedule.deadlines[at].zip(self.system.receivers[letter.0.index()].first());
            self.fire_before(own.map_or((time, usize::MAX, 0), |(deadline, &(rule, _))| (deadline, rule, 0)), budget)?;
            self.now = time;
            if at == handled {
                self.note(letter.clone());
            } else if let Some(refuser) = self.take(letter, budget)? {
                return Ok(Some(refuser));
            }
        }
        if let Some(end) = schedule.timeline.end {
            self.fire_before((end, usize::MAX, 0), budget)?;
            self.timeline.end = Some(end).filter(|&end| end > self.now);
        }
        Ok(None)
    }

    fn fire_before(&mut self, limit: Due, budget: &mut Budget) -> Budgeted<()> {
        while let Some(&due @ (deadline, rule, timer)) = self.deadlines.first().filter(|&&due| due < limit) {
            self.deadlines.remove(&due);
            self.now = self.now.max(deadline);
            let own = &self.system.rules[rule].chart.timers()[timer];
            if own.repeats {
                let period = own.lengths().0;
                let missed = u32::try_from(self.now.saturating_sub(deadline).as_nanos() / period.as_nanos().max(1));
                let next = missed.ok().and_then(|it| deadline.checked_add(period.checked_mul(it.checked_add(1)?)?));
                self.deadlines.extend(next.map(|next| (next, rule, timer)));
            }
            // A timer's event goes to its own rule alone, which always handles it.
            self.take(&(self.system.rules[rule].events[own.event.index()], Vec::new()), budget)?;
        }
        Ok(())
    }

    fn take(&mut self, (event, answers): &Letter, budget: &mut Budget) -> Budgeted<Option<usize>> {
        let system = self.system;
        let outside = system.receivers[event.index()].iter().filter(|(rule, _)| !self.part.contains(rule));
        let before: Vec<(Receiver, StateId)> = outside.map(|&it| (it, self.simulation.states[it.0])).collect();
        budget.spend(Budget::LOOKUP * (10 + before.len() * (1 + self.deadlines.len())))?;
        let answers = match self.simulation.step(*event, answers, budget)? {
            Attempt::Taken(joint) => joint.answers,
            Attempt::Refused(refusers, _) => return Ok(refusers.first().map(|&(rule, _)| rule)),
        };
        self.note((*event, answers.clone()));
        for ((number, own), from) in before {
            let rule = &system.rules[number];
            let started = rule.chart.started_timers(from, own, &mut |guard| answer_to(rule.guard(guard), &answers));
            let running = rule.chart.running_timers(self.simulation.states[number]);
            self.deadlines
                .retain(|(_, it, timer)| *it != number || running.contains(timer) && !started.contains(timer));
            self.start(number, started);
        }
        Ok(None)
    }

    fn note(&mut self, letter: Letter) {
        self.run.push(letter);
        self.timeline.times.push(self.now);
    }

    fn start(&mut self, rule: usize, timers: &[usize]) {
        let chart = &self.system.rules[rule].chart;
        for &number in timers {
            let timer = &chart.timers()[number];
            let Some(length) = timer.lengths().1 else { continue };
            self.deadlines.extend(self.now.checked_add(length).map(|deadline| (deadline, rule, number)));
            if let Delay::Named(_) = timer.delay {
                self.timeline.lengths.push((self.run.len(), chart.event_name(timer.event).to_owned(), length));
            }
        }
    }
}
