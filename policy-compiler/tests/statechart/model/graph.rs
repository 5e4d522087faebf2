//! Every world that a run reaches, and every step between them.

use std::collections::{BTreeMap, BTreeSet};

use super::interpreter::{Fault, Run, World};
use super::tree::{ALL_ANSWERS, Answers, Statechart};

/// Past this many worlds a sample is too slow to be worth it.
const MAX_WORLDS: usize = 600;

#[derive(Clone, Debug)]
pub struct Step {
    pub event: String,
    /// What properties read for the event.
    pub letter: Option<String>,
    pub reason: Option<&'static str>,
    pub answers: Answers,
    /// `None` if the event is refused.
    pub target: Option<usize>,
    pub actions: Vec<&'static str>,
    pub started: BTreeSet<String>,
    pub needed: Answers,
}

pub struct Graph {
    /// By setting and then by answers.
    pub starts: Vec<Step>,
    /// Breadth first.
    pub worlds: Vec<World>,
    /// For each world, by event and then by answers.
    pub steps: Vec<Vec<Step>>,
}

#[derive(Debug)]
pub enum Stop {
    TooLarge,
    /// The length of the shortest runs that go wrong, and how they do.
    Faults(usize, BTreeSet<Fault>),
    /// Every step is sound, but these worlds have no way on.
    DeadEnds(BTreeSet<(Fault, World)>),
}

impl Graph {
    pub fn of(chart: &Statechart) -> Result<Self, Stop> {
        let mut graph = Self { starts: Vec::new(), worlds: Vec::new(), steps: Vec::new() };
        let mut numbers = BTreeMap::new();
        let mut faults = BTreeSet::new();
        for values in chart.settings() {
            for answers in ALL_ANSWERS {
                match Run::start(chart, &values, answers) {
                    Err(fault) => drop(faults.insert(fault)),
                    Ok(run) => {
                        let start = graph.record(&mut numbers, "", answers, run);
                        graph.starts.push(start);
                    }
                }
            }
        }
        let events = chart.events();
        let mut length = 0;
        while faults.is_empty() && graph.steps.len() < graph.worlds.len() {
            if graph.worlds.len() > MAX_WORLDS {
                return Err(Stop::TooLarge);
            }
            length += 1;
            for from in graph.steps.len()..graph.worlds.len() {
                let mut steps: Vec<Step> = Vec::new();
                for (event, answers) in events.iter().flat_map(|event| ALL_ANSWERS.map(move |it| (event, it))) {
                    if let Some(last) = steps.last().filter(|last| last.event == *event && last.needed == 0) {
                        steps.push(Step { answers, ..last.clone() });
                        continue;
                    }
                    match Run::step(chart, &graph.worlds[from], event, answers) {
                        Err(fault) => drop(faults.insert(fault)),
                        Ok(run) => steps.push(graph.record(&mut numbers, event, answers, run)),
                    }
                }
                graph.steps.push(steps);
            }
        }
        if !faults.is_empty() {
            return Err(Stop::Faults(length, faults));
        }
        let dead_ends = graph.dead_ends();
        if dead_ends.is_empty() { Ok(graph) } else { Err(Stop::DeadEnds(dead_ends)) }
    }

    fn record(&mut self, numbers: &mut BTreeMap<World, usize>, event: &str, answers: Answers, run: Run) -> Step {
        let Run { world, handled, reason, letter, actions, started, needed, .. } = run;
        let target = handled.then(|| {
            *numbers.entry(world).or_insert_with_key(|world| {
                self.worlds.push(world.clone());
                self.worlds.len() - 1
            })
        });
        Step { event: event.to_owned(), letter, reason, answers, target, actions, started, needed }
    }

    fn dead_ends(&self) -> BTreeSet<(Fault, World)> {
        let rests = self.leads_to(self.worlds.iter().map(|world| world.calls.is_empty()).collect(), |_| true);
        let restless = self.worlds.iter().zip(rests).filter(|(_, rests)| !rests);
        let mut found: BTreeSet<_> = restless.map(|(world, _)| (Fault::CallsForEver, world.clone())).collect();
        for event in self.worlds.iter().flat_map(|world| &world.kept).collect::<BTreeSet<_>>() {
            let offers = |step: &Step| step.target.is_some() && step.event.strip_suffix(".kept") == Some(event);
            let offered = self.leads_to(self.steps.iter().map(|steps| steps.iter().any(offers)).collect(), |_| true);
            let stuck =
                self.worlds.iter().zip(offered).filter(|(world, offered)| !offered && world.kept.contains(event));
            found.extend(stuck.map(|(world, _)| (Fault::NeverOffered, world.clone())));
        }
        found
    }

    /// For each world, whether steps that are `usable` lead from it to one that is `reached`.
    pub fn leads_to(&self, mut reached: Vec<bool>, usable: impl Fn(&Step) -> bool) -> Vec<bool> {
        loop {
            let before = reached.clone();
            for (world, steps) in self.steps.iter().enumerate().rev() {
                reached[world] |=
                    steps.iter().any(|step| step.target.is_some_and(|target| reached[target]) && usable(step));
            }
            if reached == before {
                return reached;
            }
        }
    }

    /// The forms of the language that its runs show at work, for a test to check that its sample has all [`FORMS`].
    pub fn forms(&self, chart: &Statechart) -> impl Iterator<Item = &'static str> + use<> {
        let text = chart.text();
        let any_world = |shows: &dyn Fn(&World) -> bool| self.worlds.iter().any(shows);
        let shown = [
            any_world(&|world| !world.calls.is_empty()),
            any_world(&|world| world.calls.len() > 1),
            any_world(&|world| !world.raised.is_empty()),
            any_world(&|world| world.offer(chart).is_some()),
            any_world(&|world| world.kept.len() > 1),
            any_world(&|world| world.timers.iter().any(|timer| chart.repeats(timer.1, &timer.0))),
            chart.settings().len() > 1,
            self.starts.iter().any(|start| start.needed != 0),
            self.steps.iter().flatten().any(|step| step.reason.is_some()),
            text.contains("set(m = "),
            text.contains(" * "),
            text.contains("} else {"),
        ];
        FORMS.into_iter().zip(shown).filter_map(|(form, is_shown)| is_shown.then_some(form))
    }
}

pub const FORMS: [&str; 12] = [
    "a call",
    "several calls",
    "a raised event behind a call",
    "an offer",
    "several kept events",
    "every",
    "a parameter",
    "a guard at the start",
    "a reason",
    "a word",
    "a product",
    "effects under a condition",
];

impl Statechart {
    /// The names of the innermost active states, in the order of the text.
    pub fn innermost(&self, world: &World) -> Vec<&str> {
        world.active.iter().filter(|&&it| self.is_atomic(it)).map(|&it| self.states[it].name.as_str()).collect()
    }
}
