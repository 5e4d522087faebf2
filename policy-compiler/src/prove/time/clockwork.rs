//! What time means: when a step can be taken, and what it does to the deadlines. It is what a runner does.
//!
//! A state's variables are the present, and then the deadline of each timer that runs there and is followed. A timer that
//! is not followed may fire at any moment, which only adds runs.

use std::cell::Cell;
use std::time::Duration;

use crate::model::statechart::hierarchy::Timer;
use crate::model::{Chart, EventId, StateId, Step};
use crate::prove::subject::{Subject, TimerOf};
use crate::prove::zone::{Constraint, NOW, Source, UNBOUNDED, ZERO, at_most, below, micros};

/// Past this many missed beats, nothing is assumed of the next one but that it comes within a period.
const MOST_MISSED_BEATS: i128 = 8;

/// Timers fire in the order of their deadlines, and never early.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    /// How late they may be.
    pub(crate) latency: Option<Duration>,
    /// Whether a way to a goal counts only if no timer on it is late.
    pub(crate) needs_punctual_ways: bool,
}

/// One way in which a step moves the deadlines. There are several only where an `every` fires.
pub(super) struct Shift {
    /// Over the variables before the step.
    pub(super) guard: Vec<Constraint>,
    /// For each variable after it.
    pub(super) sources: Vec<Source>,
}

pub(in crate::prove) struct Clockwork<'a> {
    subject: Subject<'a>,
    pub(super) chart: &'a Chart,
    pub(super) timing: Timing,
    /// In the order in which equal deadlines fire.
    pub(super) timers: Vec<TimerOf<'a>>,
    /// Whether time can rule out a sequence of steps. A timer that runs alone, and for a while, rules out none.
    pub(in crate::prove) orders_steps: bool,
    /// For each state, the timers that run and are followed.
    running: Vec<Vec<usize>>,
    /// For each event, whether it is a timer's or a follow-up, and so need not come before the deadlines.
    is_own: Vec<bool>,
    /// The most zones that a search has had for one state, and that state.
    crowd: Cell<(usize, StateId)>,
}

impl<'a> Clockwork<'a> {
    pub(super) fn new(subject: Subject<'a>, timing: Timing, is_followed: &dyn Fn(usize) -> bool) -> Self {
        let chart = subject.chart();
        let timers = subject.timers();
        let mut is_own: Vec<bool> = chart.events().map(|event| chart.is_follow_up(event)).collect();
        for timer in &timers {
            is_own[timer.event.index()] = true;
        }
        let followed = |state| subject.running_timers(state).into_iter().filter(|&timer| is_followed(timer)).collect();
        let running: Vec<Vec<usize>> = chart.states().map(followed).collect();
        let orders_steps = running.iter().any(|running| match running[..] {
            [] => false,
            [only] => timers[only].timer.lengths().1 == Some(Duration::ZERO),
            _ => true,
        });
        Self { subject, chart, timing, timers, orders_steps, running, is_own, crowd: Cell::new((0, chart.start)) }
    }

    /// One in which any timer may fire at any moment.
    pub(in crate::prove) fn in_any_order(subject: Subject<'a>) -> Self {
        Self::new(subject, Timing { latency: None, needs_punctual_ways: false }, &|_| false)
    }

    /// For each timer, whether it is an `every` that never changes a state or starts a timer. Nothing has to wait for
    /// such a one, so following it would only cut the zones at each beat.
    pub(super) fn bystanders(&self) -> Vec<bool> {
        let mut bystanders: Vec<bool> = self.timers.iter().map(|it| it.timer.repeats).collect();
        for state in self.chart.states() {
            for &timer in self.running(state) {
                let is_idle = |step: &Step| step.target == state && self.started(state, step).is_empty();
                bystanders[timer] =
                    bystanders[timer] && self.chart.cell(state, self.timers[timer].event).iter().all(is_idle);
            }
        }
        bystanders
    }

    pub(super) fn running(&self, state: StateId) -> &[usize] {
        &self.running[state.index()]
    }

    pub(super) fn started(&self, state: StateId, step: &Step) -> Vec<usize> {
        self.subject.timers_started_by(state, step)
    }

    /// The variable of the timer that `event` fires in `state`.
    pub(super) fn fired(&self, state: StateId, event: EventId) -> Option<usize> {
        self.running(state).iter().position(|&timer| self.timers[timer].event == event).map(|place| 1 + place)
    }

    pub(super) fn timer_at(&self, state: StateId, variable: usize) -> &'a Timer {
        self.timers[self.running(state)[variable - 1]].timer
    }

    pub(in crate::prove) fn is_timer(&self, event: EventId) -> bool {
        self.is_own[event.index()] && !self.chart.is_follow_up(event)
    }

    pub(super) fn is_from_outside(&self, event: EventId) -> bool {
        !self.is_own[event.index()]
    }

    /// Whether time passes in `state`. An outcome or an offer comes at once.
    pub(super) fn rests_in(&self, state: StateId) -> bool {
        self.chart.awaited(state).is_none()
    }

    /// No timer is later than `latency`.
    pub(super) fn invariant(&self, state: StateId, latency: Option<Duration>) -> Vec<Constraint> {
        let Some(latency) = latency else { return Vec::new() };
        self.deadlines(state).map(|deadline| Constraint::new(NOW, deadline, at_most(micros(latency)))).collect()
    }

    /// No timer is due.
    pub(super) fn quiet(&self, state: StateId) -> Vec<Constraint> {
        self.deadlines(state).map(|deadline| Constraint::new(NOW, deadline, below(0))).collect()
    }

    /// When `event` can come in `state`.
    pub(super) fn guard(&self, state: StateId, event: EventId) -> Vec<Constraint> {
        if self.is_from_outside(event) {
            return self.quiet(state);
        }
        let Some(own) = self.fired(state, event) else { return Vec::new() };
        let is_first = |other| Constraint::new(own, other, if own <= other { ZERO } else { below(0) });
        self.deadlines(state).map(is_first).chain([Constraint::new(own, NOW, ZERO)]).collect()
    }

    fn deadlines(&self, state: StateId) -> impl Iterator<Item = usize> + use<> {
        1..=self.running(state).len()
    }

    /// The variables of a machine that has just started in `state`.
    pub(super) fn at_start(&self, state: StateId) -> Vec<Source> {
        let deadlines = self.running(state).iter().map(|&timer| self.afresh(timer));
        [Source::after(NOW, 0)].into_iter().chain(deadlines).collect()
    }

    fn afresh(&self, timer: usize) -> Source {
        let (least, most) = self.timers[timer].timer.lengths();
        Source {
            variable: NOW,
            ahead: most.map_or(UNBOUNDED, |most| at_most(micros(most))),
            behind: at_most(-micros(least)),
        }
    }

    /// The variables after a step, but for the next beat of an `every` that it fires.
    pub(super) fn sources(&self, state: StateId, step: &Step) -> Vec<Source> {
        let started = self.started(state, step);
        let mut sources = vec![Source::after(NOW, 0)];
        for timer in self.running(step.target) {
            sources.push(match self.running(state).binary_search(timer) {
                Ok(place) if !started.contains(timer) => Source::after(1 + place, 0),
                _ => self.afresh(*timer),
            });
        }
        sources
    }

    /// The variable among `sources` of an `every` that fires and goes on, and its period.
    pub(super) fn beat(&self, state: StateId, event: EventId, sources: &[Source]) -> Option<(usize, i128)> {
        let fired = self.fired(state, event)?;
        let variable = sources.iter().position(|source| source.variable == fired)?;
        Some((variable, micros(self.timer_at(state, fired).lengths().0)))
    }

    /// The first misses no beat.
    pub(super) fn shifts(&self, state: StateId, step: &Step) -> Vec<Shift> {
        let sources = self.sources(state, step);
        let Some((variable, period)) = self.beat(state, step.event, &sources) else {
            return vec![Shift { guard: Vec::new(), sources }];
        };
        let last = sources[variable].variable;
        let shift = |guard, next| {
            let mut sources = sources.clone();
            sources[variable] = next;
            Shift { guard, sources }
        };
        let is_within = |periods: i128| Constraint::new(NOW, last, below(periods * period));
        let counted = self.timing.latency.map_or(0, |latency| MOST_MISSED_BEATS.min(micros(latency) / period));
        let on_the_beat = |missed| {
            shift(vec![is_within(missed).negated(), is_within(missed + 1)], Source::after(last, (missed + 1) * period))
        };
        let within_a_period = Source { variable: NOW, ahead: at_most(period), behind: below(0) };
        (0..=counted).map(on_the_beat).chain([shift(vec![is_within(counted + 1).negated()], within_a_period)]).collect()
    }

    /// Whether a step leaves the state and all deadlines as they are.
    pub(super) fn is_idle(&self, state: StateId, step: &Step) -> bool {
        step.target == state && self.fired(state, step.event).is_none() && self.started(state, step).is_empty()
    }

    pub(super) fn note_crowd(&self, zones: usize, state: StateId) {
        let (most, crowded) = self.crowd.get();
        if (zones, self.running(state).len()) > (most, self.running(crowded).len()) {
            self.crowd.set((zones, state));
        }
    }

    /// The events of the timers that run where searches had most zones.
    pub(super) fn multiplying_timers(&self) -> Vec<String> {
        let running = self.running(self.crowd.get().1).iter();
        running.map(|&timer| self.chart.event_name(self.timers[timer].event).to_owned()).collect()
    }
}
