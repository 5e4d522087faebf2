//! Breadth-first search over pairs of a state and a zone.
//!
//! A zone that an earlier one of its state includes is dropped. Nothing is extrapolated, so each path is a real run:
//! deadlines lie a bounded way ahead, and where lateness has no bound, the first zone of a loop includes the later ones.

use super::clockwork::{Clockwork, Shift};
use crate::model::{Start, StateId, Step};
use crate::prove::zone::{NOW, Source, UNBOUNDED, ZERO, Zone};
use crate::settings::{Budget, Budgeted};

/// What an assertion with `within` measures, from a mark that is the last variable of each zone. The zones keep just
/// the bound on it that matters, so that more of them include one another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stopwatch {
    Longest,
    Shortest,
}

/// What a step does to an assertion's monitor.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// The monitor's bit afterwards. The stopwatch runs while it is clear.
    pub(super) permitted: bool,
    pub(super) restarts: bool,
}

impl Reading {
    pub(super) const NONE: Self = Self::of(true);

    pub(super) const fn of(permitted: bool) -> Self {
        Self { permitted, restarts: false }
    }
}

pub(super) struct Node {
    pub(super) state: StateId,
    pub(super) reading: Reading,
    /// From the moment of arrival for as long as the machine can stay.
    pub(super) zone: Zone,
    from: Option<usize>,
    /// A fixed start has none.
    step: Option<Step>,
}

pub(super) struct ZoneSearch {
    stopwatch: Option<Stopwatch>,
    /// In the order found, which is also the queue.
    pub(super) nodes: Vec<Node>,
    /// For each state and bit, the nodes whose zones no other includes.
    widest: Vec<[Vec<usize>; 2]>,
    dequeued: usize,
}

/// The steps that a node can take.
pub(super) struct Moves {
    /// The moments at which no timer is due.
    pub(super) quiet: Option<Zone>,
    /// Each with its moments, or `None` for the quiet ones.
    steps: Vec<(Step, Option<Zone>)>,
}

impl Moves {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&Step, &Zone)> {
        self.steps.iter().filter_map(|(step, zone)| Some((step, zone.as_ref().or(self.quiet.as_ref())?)))
    }
}

impl ZoneSearch {
    pub(super) fn new(clockwork: &Clockwork<'_>, stopwatch: Option<Stopwatch>, budget: &mut Budget) -> Budgeted<Self> {
        let states = clockwork.chart.states.len();
        budget.spend(Budget::LOOKUP * states)?;
        Ok(Self { stopwatch, nodes: Vec::new(), widest: vec![[Vec::new(), Vec::new()]; states], dequeued: 0 })
    }

    pub(super) fn add_start(
        &mut self,
        clockwork: &Clockwork<'_>,
        start: Start,
        reading: Reading,
        budget: &mut Budget,
    ) -> Budgeted<()> {
        let reading = Reading { restarts: true, ..reading };
        let zone = self.arrival(&Zone::present(), clockwork.at_start(start.target), reading, budget)?;
        self.add(clockwork, Node { state: start.target, reading, zone, from: None, step: start.step }, budget)
    }

    /// The number of the next node to expand.
    pub(super) fn dequeue(&mut self) -> Option<usize> {
        let next = Some(self.dequeued).filter(|&next| next < self.nodes.len())?;
        self.dequeued += 1;
        Some(next)
    }

    pub(super) fn moves(&self, clockwork: &Clockwork<'_>, from: usize, budget: &mut Budget) -> Budgeted<Moves> {
        let Node { state, zone, .. } = &self.nodes[from];
        let row = clockwork.chart.row(*state);
        let cost = Zone::cost(zone.size()) * zone.size();
        budget.spend(cost + Budget::LOOKUP * row.len())?;
        let mut moves = Moves { quiet: zone.clone().with_all(&clockwork.quiet(*state)), steps: Vec::new() };
        for step in row {
            if clockwork.is_from_outside(step.event) {
                moves.steps.push((*step, None));
            } else {
                budget.spend(cost)?;
                let moments = zone.clone().with_all(&clockwork.guard(*state, step.event));
                moves.steps.extend(moments.map(|moments| (*step, Some(moments))));
            }
        }
        Ok(moves)
    }

    /// Takes `step` from a node, at any of `moments`.
    pub(super) fn visit(
        &mut self,
        clockwork: &Clockwork<'_>,
        from: usize,
        (step, moments): (&Step, &Zone),
        reading: Reading,
        budget: &mut Budget,
    ) -> Budgeted<()> {
        let Node { state, reading: before, .. } = self.nodes[from];
        budget.spend(2 * Budget::LOOKUP)?;
        if reading.permitted == before.permitted && !reading.restarts && clockwork.is_idle(state, step) {
            return Ok(());
        }
        for Shift { guard, sources } in clockwork.shifts(state, step) {
            budget.spend(2 * Zone::cost(moments.size()))?;
            if let Some(moments) = moments.clone().with_all(&guard) {
                let zone = self.arrival(&moments, sources, reading, budget)?;
                let node = Node { state: step.target, reading, zone, from: Some(from), step: Some(*step) };
                self.add(clockwork, node, budget)?;
            }
        }
        Ok(())
    }

    fn arrival(
        &self,
        moments: &Zone,
        mut sources: Vec<Source>,
        reading: Reading,
        budget: &mut Budget,
    ) -> Budgeted<Zone> {
        let variable = if reading.restarts { NOW } else { moments.size() - 1 };
        sources.extend(self.stopwatch.map(|stopwatch| match stopwatch {
            _ if reading.permitted => Source::FREE,
            Stopwatch::Longest => Source { variable, ahead: UNBOUNDED, behind: ZERO },
            Stopwatch::Shortest => Source { variable, ahead: ZERO, behind: UNBOUNDED },
        }));
        budget.spend(Zone::cost(sources.len()) * (1 + sources.len()))?;
        Ok(moments.derived(&sources))
    }

    fn add(&mut self, clockwork: &Clockwork<'_>, mut node: Node, budget: &mut Budget) -> Budgeted<()> {
        if clockwork.rests_in(node.state) {
            let invariant = clockwork.invariant(node.state, clockwork.timing.latency);
            let Some(zone) = node.zone.future().with_all(&invariant) else { return Ok(()) };
            node.zone = zone;
        }
        let widest = &mut self.widest[node.state.index()][usize::from(node.reading.permitted)];
        clockwork.note_crowd(widest.len(), node.state);
        // Most comparisons end within the first row.
        budget.spend(widest.len() * (4 + node.zone.size()))?;
        if !widest.iter().rev().any(|&other| self.nodes[other].zone.includes(&node.zone)) {
            widest.retain(|&other| !node.zone.includes(&self.nodes[other].zone));
            widest.push(self.nodes.len());
            self.nodes.push(node);
        }
        Ok(())
    }

    /// The nodes from a start to this one.
    fn path(&self, node: usize) -> Vec<&Node> {
        let back = std::iter::successors(Some(node), |&node| self.nodes[node].from);
        let mut path: Vec<&Node> = back.map(|node| &self.nodes[node]).collect();
        path.reverse();
        path
    }

    pub(super) fn trace(&self, node: usize) -> Vec<Step> {
        self.path(node).into_iter().filter_map(|node| node.step).collect()
    }

    /// How many events into a node's trace the stopwatch last started.
    pub(super) fn mark(&self, node: usize) -> usize {
        self.path(node).iter().rposition(|node| node.reading.restarts).unwrap_or(0)
    }
}
