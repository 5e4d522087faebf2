//! Audits a gate. Its rules are apart as it is, so this only takes each call as having happened.

use policy_compiler::AuditedGate;
use policy_compiler::gate::{Call, GateRule, Logic, Relation};
use policy_log::{Ending, Row};

use super::doubts;
use super::events::Events;
use super::summary::{FIRST_FINDINGS, Summary, Tally};
use crate::calls::{CallEvidence, Keys, Seconds, ShownCall};
use crate::exit::{Failure, Result};
use crate::finding::{Evidence, Finding, Status};
use crate::gates::Gates;
use crate::log::{Log, shown_key};
use crate::output::Output;

pub(super) struct GateAuditor<'a> {
    policy: &'a AuditedGate,
    gates: Gates<'a>,
    allows_unknown: bool,
    /// Gets every finding, under `--json`.
    output: Option<Output>,
    events: Events,
    /// The gate's rules, and then those that an audit adds.
    rules: Vec<Rule<'a>>,
    /// Among `rules`: the one that a bad argument violates, and the one that an unknown event does.
    arguments_rule: Option<usize>,
    events_rule: Option<usize>,
    /// For each case, whether it does not conform.
    is_faulty: Vec<bool>,
}

struct Rule<'a> {
    name: &'a str,
    message: Option<&'a str>,
    tally: Tally<'a>,
    /// The cases that the tally counts, with the status under which it does.
    counted: foldhash::HashSet<(usize, Status)>,
    /// For its X, its Y and its Z, whether some call was one.
    has_seen: [bool; 3],
}

impl<'a> Rule<'a> {
    fn new(name: &'a str, message: Option<&'a str>) -> Self {
        let tally = Tally { overdue: Some(0), findings: Some(0), ..Tally::default() };
        Self { name, message, tally, counted: foldhash::HashSet::default(), has_seen: [false; 3] }
    }

    /// A property or a budget is not while the log lacks its X, or the Y of its `after`.
    fn is_tested(&self, rule: &GateRule, counts: &[u64]) -> bool {
        let [has_x, has_y, _] = self.has_seen;
        match rule.logic {
            Logic::Property { relation: Relation::Eventually, .. } => true,
            Logic::Property { relation: Relation::After, .. } => has_x && has_y,
            Logic::Property { .. } | Logic::Budget { .. } => has_x,
            Logic::Machine { .. } => rule.receptions.iter().any(|reception| counts[reception.event.index()] > 0),
        }
    }
}

impl<'a> GateAuditor<'a> {
    pub(super) fn new(
        policy: &'a AuditedGate,
        log: &'a Log<'a>,
        allows_unknown: bool,
        output: Option<Output>,
    ) -> Result<Self> {
        let gate = &policy.gate;
        let mut rules: Vec<Rule<'_>> = gate.rules.iter().map(|it| Rule::new(&it.name, it.message.as_deref())).collect();
        let mut add = |name: &'a str| {
            if rules.iter().any(|rule| rule.name == name) {
                let problem =
                    format!("a rule is called '{name}', and so is one that an audit makes of the `events` line");
                return Err(Failure::new(problem, "give the rule another name"));
            }
            rules.push(Rule::new(name, None));
            Ok(rules.len() - 1)
        };
        let has_arguments = gate.arguments.iter().any(|arguments| !arguments.is_empty());
        let arguments_rule = has_arguments.then(|| add("arguments")).transpose()?;
        let events_rule = (policy.lists_events && !allows_unknown).then(|| add("events")).transpose()?;
        Ok(Self {
            policy,
            gates: Gates::new(gate, policy.own_rules, log)?,
            allows_unknown,
            output,
            events: Events::new(gate),
            rules,
            arguments_rule,
            events_rule,
            is_faulty: Vec::new(),
        })
    }

    pub(super) fn judge(&mut self, rows: &[Row<'_>]) -> Result<()> {
        let log = self.gates.log;
        rows.iter().try_for_each(|row| self.judge_row(row).map_err(|failure| log.blame(row, failure)))
    }

    fn judge_row(&mut self, row: &Row<'_>) -> Result<()> {
        let case = self.gates.case_of(row)?;
        self.is_faulty.resize(self.gates.count(), false);
        self.events.count(row.event)?;
        let event = self.gates.event(row);
        self.is_faulty[case] |= !self.allows_unknown && event.is_none_or(|event| self.policy.strays[event.index()]);
        let (rule, bad_argument) = match event.map(|event| self.gates.call(event, row)) {
            Some(Ok(call)) => return self.judge_call(case, &call, row),
            Some(Err(bad)) => (self.arguments_rule, Some(bad)),
            None => (self.events_rule, None),
        };
        let evidence = CallEvidence { call: Some(ShownCall::unread(row.event)), bad_argument, ..Default::default() };
        rule.map_or(Ok(()), |rule| self.report_row(Status::Violated, (case, rule), row, evidence))
    }

    fn judge_call(&mut self, case: usize, call: &Call, row: &Row<'_>) -> Result<()> {
        let gate = self.gates.gate;
        let judgement = self.gates.judge(case, call, row, |_, _| {})?;
        let evidence = |rule: usize, key, late_by| CallEvidence {
            call: Some(ShownCall::new(gate, call)),
            keys: Keys::new(&gate.rules[rule], key),
            late_by,
            ..CallEvidence::default()
        };
        for it in &judgement.objections {
            self.report_row(Status::Violated, (case, it.rule), row, evidence(it.rule, it.key.as_deref(), None))?;
        }
        for it in &judgement.meets {
            if let late_by @ Some(_) = Seconds::past(it.due, self.gates.now(case)) {
                self.report_row(Status::Overdue, (case, it.rule), row, evidence(it.rule, it.key.as_deref(), late_by))?;
            }
        }
        self.note_roles(call, row);
        self.gates.record(case, call, judgement);
        Ok(())
    }

    /// Notes what a call is to each rule, whatever its keys.
    fn note_roles(&mut self, call: &Call, row: &Row<'_>) {
        let gate = self.gates.gate;
        let ask = &mut |guard| self.gates.log.guards.answer(row, guard);
        for &rule in &gate.receivers[call.event.index()] {
            let Some(reception) = gate.rules[rule].reception(call.event) else { continue };
            for (has_seen, role) in self.rules[rule].has_seen.iter_mut().zip(reception.roles) {
                let mut own = reception.mentions.iter().enumerate().filter(|(bit, _)| role >> bit & 1 == 1);
                *has_seen = *has_seen || own.any(|(_, mention)| mention.filter.holds(&call.values, ask) == Ok(true));
            }
        }
    }

    fn report_row(
        &mut self,
        status: Status,
        (case, rule): (usize, usize),
        row: &Row<'_>,
        evidence: CallEvidence<'a>,
    ) -> Result<()> {
        let finding = Finding {
            status,
            rule: self.rules[rule].name,
            message: self.rules[rule].message,
            key: shown_key(row.key),
            file: self.gates.log.name(row.file),
            line: row.line,
            evidence: Evidence::Call(Box::new(evidence)),
        };
        self.report((case, rule), finding)
    }

    fn report(&mut self, (case, rule): (usize, usize), finding: Finding<'a>) -> Result<()> {
        let Rule { tally, counted, .. } = &mut self.rules[rule];
        self.is_faulty[case] = true;
        *tally.findings.get_or_insert(0) += 1;
        let cases = match finding.status {
            Status::Violated => &mut tally.violated,
            Status::Open => &mut tally.open,
            Status::Overdue => tally.overdue.get_or_insert(0),
        };
        *cases += u64::from(counted.insert((case, finding.status)));
        if let Some(output) = &mut self.output {
            return output.write(&finding);
        }
        tally.first.extend((tally.first.len() < FIRST_FINDINGS).then_some(finding));
        Ok(())
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.output.as_mut().map_or(Ok(()), Output::flush)
    }

    /// Ends every case, in the order in which they began.
    pub(super) fn finish(mut self, ending: &Ending) -> Result<Summary<'a>> {
        self.gates.end(ending)?;
        self.is_faulty.resize(self.gates.count(), false);
        for (whose, finding) in self.gates.owed() {
            self.report(whose, finding)?;
        }
        self.flush()?;
        let AuditedGate { gate, own_rules, strays, .. } = self.policy;
        let mut doubts = doubts::about_events(gate, strays, self.allows_unknown, &self.events, self.gates.log);
        doubts.extend(self.gates.doubt_about_keys());
        let untested =
            self.rules.iter().zip(&gate.rules).filter(|(own, rule)| !own.is_tested(rule, &self.events.counts));
        Ok(Summary {
            cases: self.gates.count() as u64,
            conforming: self.is_faulty.iter().filter(|&&is_faulty| !is_faulty).count() as u64,
            untested: untested.map(|(rule, _)| rule.name).collect(),
            assertions: gate.rules[*own_rules..].iter().map(|rule| rule.name.as_str()).collect(),
            rules: self.rules.into_iter().map(|rule| (rule.name, rule.tally)).collect(),
            doubts,
            ..Summary::of_events(gate, strays, &self.events, ending)
        })
    }
}
