//! What no row shows: the timers that the log's clock fires, and the actions that the rules propose.
//!
//! Only a policy with timers, or with an assertion about actions, takes this slower way.

use policy_log::{Ending, Row};

use super::Auditor;
use crate::audit::rules::{BROKEN, Receiver, VIOLATES};
use crate::exit::Result;

impl Auditor<'_> {
    pub(super) fn judge_with_derived(&mut self, row: &Row<'_>) -> Result<()> {
        let case = self.case_of(row)?;
        self.fire_timers(case, row)?;
        let event = self.events.count(row.event).map_err(|failure| self.log.blame(row, failure))?;
        self.take(case, event, row)
    }

    /// A new case starts its timers, and proposes the start's actions.
    pub(super) fn case_of(&mut self, row: &Row<'_>) -> Result<usize> {
        let count = self.keys.count();
        self.batch_cases.clear();
        self.find_case(row).map_err(|failure| self.log.blame(row, failure))?;
        let case = self.batch_cases[0];
        if self.keys.count() > count {
            self.cases.set_place(case, (row.file, row.line));
            if let Some(timers) = &mut self.timers {
                timers.begin(row);
            }
            let system = self.rules.system;
            self.step_monitors(
                case,
                system.start_actions().iter().map(|action| system.events().len() + action.index()),
            );
            self.report_broken(row.key, case)?;
        }
        Ok(case)
    }

    /// A timer breaks no rule of its own, so after a case's last row it matters only to monitors.
    pub(super) fn fire_last_timers(&mut self, ending: &Ending) -> Result<()> {
        if self.timers.is_none() || !self.rules.has_monitors {
            return Ok(());
        }
        let cases: Vec<(Vec<u8>, usize)> = self.keys.in_order().map(|(key, case)| (key.to_vec(), case)).collect();
        for (key, case) in cases {
            self.fire_timers(case, &Row::moment(&key, ending.time.as_ref()))?;
            for &number in &self.rules.monitored {
                let rule = &self.rules.list[number];
                let now = rule.field.get(self.cases.get(case).standings());
                if let Some(timers) = self.timers.as_mut().filter(|_| !rule.is_lost(now)) {
                    timers.rely_on(number, rule.state(now), &key);
                }
            }
        }
        Ok(())
    }

    fn fire_timers(&mut self, case: usize, row: &Row<'_>) -> Result<()> {
        while let Some(timers) = &mut self.timers
            && let Some((name, time)) = timers.next_due(row).map_err(|failure| self.log.blame(row, failure))?
        {
            let event = self.events.number(name);
            self.derived[usize::from(event)] += 1;
            self.take(case, event, &row.implied(name, &time))?;
        }
        Ok(())
    }

    /// One step of all rules. That of a timer stays at the place of the case's last row.
    fn take(&mut self, case: usize, event: u16, row: &Row<'_>) -> Result<()> {
        let rules = self.rules;
        let guards = &self.log.guards;
        let place = self.cases.get(case).place();
        let observed = rules.observed.get(usize::from(event)).map_or(&[][..], Vec::as_slice);
        let standing = |auditor: &Self, rule: usize| rules.list[rule].field.get(auditor.cases.get(case).standings());
        let before: Vec<u32> = observed.iter().map(|&(rule, _)| standing(self, rule)).collect();
        self.step(case, event, row).map_err(|failure| self.log.blame(row, failure))?;
        if row.is_implied() {
            self.cases.set_place(case, place);
        }
        let mut actions = Vec::new();
        for (&(number, own), before) in observed.iter().zip(before) {
            let rule = &rules.list[number];
            let after = standing(self, number);
            let Some(member) = rule.member().filter(|_| !rule.is_lost(before)) else { continue };
            let before = rule.state(before);
            let after = (!rule.is_lost(after)).then(|| rule.state(after));
            if let Some(timers) = &mut self.timers {
                timers.step(number, own, (before, after), row);
                if after.is_none() {
                    timers.cancel(number, row.key);
                }
            }
            if rules.has_monitors
                && let Ok(Some((_, own))) =
                    member.chart.step(before, own, &mut |it| guards.answer(row, member.guard(it)))
            {
                // What an earlier rule proposes keeps its first place.
                let earlier = actions.len();
                for action in own.iter().filter_map(|&it| rules.system.find_action(member.chart.action_name(it))) {
                    actions.extend((!actions[..earlier].contains(&action)).then_some(action));
                }
            }
        }
        if usize::from(event) < self.events.known {
            let actions = actions.iter().map(|action| rules.system.events().len() + action.index());
            self.step_monitors(case, [usize::from(event)].into_iter().chain(actions));
        }
        self.report_broken(row.key, case)
    }

    /// Gives the monitors the letters of a step.
    fn step_monitors(&mut self, case: usize, letters: impl Iterator<Item = usize>) {
        let rules = self.rules;
        let standings = self.cases.standings_mut(case);
        let is_lost = |&number: &usize| rules.list[number].is_lost(rules.list[number].field.get(standings));
        if !rules.has_monitors || rules.monitored.iter().any(is_lost) {
            return;
        }
        for letter in letters {
            self.derived[letter] += u64::from(letter >= self.events.known);
            for Receiver { rule, field, cells, .. } in &rules.monitors[letter] {
                let now = field.get(standings);
                let cell = cells[now as usize];
                field.flip(standings, now ^ (cell & !VIOLATES));
                if cell & self.wanted[*rule] != 0 && (now & BROKEN == 0 || self.output.is_some()) {
                    self.broken.push(*rule);
                }
            }
        }
    }
}
