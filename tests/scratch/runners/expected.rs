//! What a runner does, by the manual and the model's graph.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;

use super::dice::roll;
use super::program::Program;
use crate::model::graph::{Graph, Step};
use crate::model::interpreter::World;
use crate::model::tree::{ALL_ANSWERS, CALLS, Statechart};

const LENGTH: usize = 80;

/// What the walks must show between them.
pub const FEATS: [&str; 8] = [
    "a call",
    "a call at the start",
    "an outcome's payload",
    "an offer",
    "a kept payload",
    "several kept events",
    "a beat",
    "missed beats",
];

pub struct Walk<'a> {
    chart: &'a Statechart,
    graph: &'a Graph,
    program: &'a Program,
    world: usize,
    now: u64,
    deadlines: BTreeMap<String, u64>,
    /// The payloads of each kept event, the oldest first.
    kept: BTreeMap<String, VecDeque<Option<usize>>>,
    /// When to send which event, or to poll.
    pub script: Vec<(u64, Option<&'static str>)>,
    pub log: Vec<String>,
    pub feats: BTreeSet<&'static str>,
}

impl<'a> Walk<'a> {
    pub fn random(chart: &'a Statechart, graph: &'a Graph, program: &'a Program, rng: &mut Rng) -> Self {
        let mut walk = Self {
            chart,
            graph,
            program,
            world: 0,
            now: 0,
            deadlines: BTreeMap::new(),
            kept: BTreeMap::new(),
            script: Vec::new(),
            log: Vec::new(),
            feats: BTreeSet::new(),
        };
        walk.carry_out(&graph.starts[program.setting * ALL_ANSWERS.len() + walk.answers()], None);
        walk.note("a call at the start", !walk.world().calls.is_empty());
        walk.follow_up(None);
        walk.rest(true);
        for serial in 0..LENGTH {
            walk.now += rng.choice([0, 0, 0, 1, 1, 2, 11]).unwrap();
            let event = rng.choice(&chart.listed).copied().filter(|_| walk.deadlines.is_empty() || rng.u8(..6) > 0);
            walk.script.push((walk.now, event));
            walk.fire_timers();
            let is_taken = event.is_none_or(|event| walk.send(event, program.carries(event).then_some(serial)));
            walk.rest(is_taken);
        }
        walk
    }

    fn world(&self) -> &'a World {
        &self.graph.worlds[self.world]
    }

    fn answers(&self) -> usize {
        roll(self.log.len(), ALL_ANSWERS.len())
    }

    fn note(&mut self, feat: &'static str, is_shown: bool) {
        self.feats.extend(is_shown.then_some(feat));
    }

    fn rest(&mut self, is_taken: bool) {
        let owners = self.program.owners.iter().filter(|state| self.world().active.contains(state));
        let values: Vec<&str> = owners.map(|&state| self.chart.states[state].name.as_str()).collect();
        self.log.push(format!("rest {is_taken} {:?} {values:?}", self.deadlines.values().min()));
    }

    fn fire_timers(&mut self) {
        loop {
            // Equal deadlines go by the order of the text.
            let order = |(event, state, _): &&(String, usize, u64)| {
                (self.deadlines[event], *state, self.chart.timers(*state).position(|timer| timer.0 == event))
            };
            let first = self.world().timers.iter().min_by_key(order);
            let Some((event, state, period)) = first.filter(|it| self.deadlines[&it.0] <= self.now) else { return };
            if self.chart.repeats(*state, event) {
                let beats = (self.now - self.deadlines[event]) / period + 1;
                self.deadlines.insert(event.clone(), self.deadlines[event] + beats * period);
                self.note("a beat", true);
                self.note("missed beats", beats > 1);
            }
            assert!(self.send(event, None));
        }
    }

    /// Whether it is taken.
    fn send(&mut self, event: &str, payload: Option<usize>) -> bool {
        let step = self.step(event, payload);
        if step.target.is_some() && step.letter.is_none() {
            self.kept.entry(event.to_owned()).or_default().push_back(payload);
            self.note("several kept events", self.world().kept.len() > 1);
        }
        self.follow_up(payload);
        step.target.is_some()
    }

    fn follow_up(&mut self, mut payload: Option<usize>) {
        while let Some(awaited) = self.world().awaited(self.chart) {
            if let Some(event) = awaited.strip_suffix(".kept") {
                payload = self.kept.get_mut(event).unwrap().pop_front().unwrap();
                self.note("an offer", true);
                self.note("a kept payload", payload.is_some());
                self.step(&awaited, payload);
                continue;
            }
            let (call, outcomes) = CALLS.into_iter().find(|call| call.0 == awaited).unwrap();
            let outcome = format!("{call}.{}", outcomes[roll(self.log.len(), outcomes.len())]);
            if self.program.carries(&outcome) {
                payload = Some(self.log.len());
                self.note("an outcome's payload", true);
            }
            self.note("a call", true);
            self.step(&outcome, payload);
        }
    }

    fn step(&mut self, event: &str, payload: Option<usize>) -> &'a Step {
        let mut steps = self.graph.steps[self.world].iter();
        let step = steps.find(|step| step.event == event && step.answers == self.answers()).unwrap();
        self.log.push(format!("step {event}"));
        self.carry_out(step, payload);
        step
    }

    fn carry_out(&mut self, step: &Step, payload: Option<usize>) {
        let Some(target) = step.target else { return };
        self.world = target;
        for action in &step.actions {
            self.log.push(if self.program.takes_payload(action) {
                format!("{action} {}", payload.expect("a method is promised a payload that its step lacks"))
            } else {
                (*action).to_owned()
            });
        }
        let deadline = |(event, _, millis): &(String, usize, u64)| {
            (event.clone(), if step.started.contains(event) { self.now + millis } else { self.deadlines[event] })
        };
        self.deadlines = self.world().timers.iter().map(deadline).collect();
    }
}
