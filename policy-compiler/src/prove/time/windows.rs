//! `X leads to Y within D` and `never X after Y within D`: runs the monitor and a stopwatch beside the zones.

use std::time::Duration;

use super::clockwork::Clockwork;
use super::schedule::{Coda, schedule};
use super::search::{Reading, Stopwatch, ZoneSearch};
use crate::model::{ActionId, EventId, Step};
use crate::prove::zone::{Bound, Constraint, NOW, UNBOUNDED, ZERO, at_most, is_strict, micros, micros_of, sum};
use crate::prove::{Counterexample, Ending, Prover, Verdict};
use crate::resolve::claim::Window;
use crate::resolve::monitor::{Monitor, RunLetter};
use crate::settings::Budget;
use crate::syntax::statechart::Delay;

/// The time between an assertion's X and Y in the worst of all runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    AtMost(Duration),
    Unbounded,
    AtLeast(Duration),
    MoreThan(Duration),
}

/// The run that comes closest to breaking a claim, so far.
struct Worst {
    /// On the time since the mark, or for `never` on its negation. So a worse one is greater.
    bound: Bound,
    /// Where it ends, or where its last step begins. The start has none.
    node: Option<usize>,
    last: Vec<Step>,
    /// The X of a `never`, and whether its Y is of the same step.
    culprit: Option<(RunLetter, bool)>,
}

impl Prover<'_> {
    /// A run that breaks the claim. If `seeks_worst`, any run that gives the tightest bound will do.
    pub(in crate::prove) fn window_run(
        &self,
        clockwork: &Clockwork<'_>,
        window: &Window,
        seeks_worst: bool,
        budget: &mut Budget,
    ) -> Verdict {
        let Window { monitor, limit } = window;
        let chart = self.chart;
        let is_deadline = monitor.relation.is_obligation();
        let limit = limit.map(|limit| at_most(micros(limit)));
        let breaks = |bound: Bound| match limit {
            Some(limit) if is_deadline => bound > limit,
            Some(limit) => sum(bound, limit) >= ZERO,
            None => bound == if is_deadline { UNBOUNDED } else { ZERO },
        };
        let stopwatch = if is_deadline { Stopwatch::Longest } else { Stopwatch::Shortest };
        let mut search = ZoneSearch::new(clockwork, Some(stopwatch), budget)?;
        let mut worst: Option<Worst> = None;
        let is_worse = |bound, worst: &Option<Worst>| worst.as_ref().is_none_or(|worst| bound > worst.bound);
        for start in chart.starts() {
            let (reading, culprit) = read(monitor, true, None, chart.start_proposals(start));
            if culprit.is_some() && is_worse(ZERO, &worst) {
                worst = Some(Worst { bound: ZERO, node: None, last: start.run(), culprit });
            }
            search.add_start(clockwork, start, reading, budget)?;
        }
        while !worst.as_ref().is_some_and(|worst| breaks(worst.bound))
            && let Some(node) = search.dequeue()
        {
            let permitted = search.nodes[node].reading.permitted;
            let mark = search.nodes[node].zone.size() - 1;
            let longest = search.nodes[node].zone.bound(NOW, mark);
            if is_deadline && !permitted && is_worse(longest, &worst) {
                worst = Some(Worst { bound: longest, node: Some(node), last: Vec::new(), culprit: None });
            }
            for (step, moments) in search.moves(clockwork, node, budget)?.iter() {
                let (reading, culprit) = read(monitor, permitted, chart.event_of(step), chart.proposals(step));
                if let Some((_, is_at_once)) = culprit {
                    let bound = if is_at_once { ZERO } else { moments.bound(mark, NOW) };
                    if is_worse(bound, &worst) {
                        worst = Some(Worst { bound, node: Some(node), last: vec![*step], culprit });
                    }
                }
                search.visit(clockwork, node, (step, moments), reading, budget)?;
            }
        }
        let Some(worst) = worst.filter(|worst| seeks_worst || breaks(worst.bound)) else { return Ok(None) };
        let limit = limit.filter(|_| breaks(worst.bound));
        self.show(clockwork, &search, &worst, (monitor, limit), budget)
    }

    /// The worst run, timed so that it goes past `limit`, or else as near to its bound as a microsecond.
    fn show(
        &self,
        clockwork: &Clockwork<'_>,
        search: &ZoneSearch,
        worst: &Worst,
        (monitor, limit): (&Monitor, Option<Bound>),
        budget: &mut Budget,
    ) -> Verdict {
        let steps = [worst.node.map_or(Vec::new(), |node| search.trace(node)), worst.last.clone()].concat();
        let end = steps.last().map_or(self.chart.start, |step| step.target);
        let mark = 1 + clockwork.running(end).len();
        let mut coda = Coda { mark: worst.node.map_or(0, |node| search.mark(node)), ..Coda::default() };
        let run = self.chart.letters(&steps);
        let length = Duration::from_micros(u64::try_from(micros_of(worst.bound).unsigned_abs()).unwrap_or(u64::MAX));
        let near = worst.bound - 1;
        let mut found = if let Some((letter, is_at_once)) = worst.culprit {
            if !is_at_once {
                let soon =
                    limit.map_or(Constraint::new(mark, NOW, near).negated(), |it| Constraint::new(NOW, mark, it));
                coda.constraints.push(soon);
            }
            let extent = if is_strict(worst.bound) { Extent::MoreThan(length) } else { Extent::AtLeast(length) };
            let cause = self.culprit(&run, letter) + " too soon after what its `after` names";
            let help = "make the policy wait longer, or correct the assertion";
            Counterexample { ending: Ending::Timed(extent), help, ..Counterexample::handled(run, cause) }
        } else {
            coda.waits = true;
            let past = limit.or((worst.bound != UNBOUNDED).then_some(near));
            coda.constraints.extend(past.map(|past| Constraint::new(NOW, mark, past).negated()));
            let extent = if worst.bound == UNBOUNDED { Extent::Unbounded } else { Extent::AtMost(length) };
            let place = self.subject.describe(end);
            let cause =
                format!("at the end of this counterexample the time is up in {place}, and the obligation is open");
            let is_from_outside =
                |it: &RunLetter| matches!(*it, RunLetter::Event(event) if clockwork.is_from_outside(event));
            let mut since_mark = steps.iter().skip(coda.mark);
            let loops = since_mark.any(|step| step.target == end && clockwork.is_from_outside(step.event));
            let loops =
                loops && steps.iter().skip(coda.mark.saturating_sub(1)).filter(|it| it.target == end).count() > 2;
            let help = if monitor.y.members().iter().all(is_from_outside) {
                "nothing makes an event come: name what happens without it too, as in `leads to test(reply) | act(give_up)`"
            } else if clockwork.running(end).is_empty() {
                "only a timer is sure to come: give that state an `after` that meets the obligation, or correct the assertion"
            } else if loops {
                "an event can start the timer again and again: drop its `goto`, or put the `after` on a state around that loop"
            } else if clockwork.timing.latency.is_none() {
                "a timer may be any amount late: say how late at most, in a line such as `latency 5ms` before the body"
            } else if extent == Extent::Unbounded {
                "a named duration may be any length: give it a range, in a line such as `duration backoff: 1s..=64s`"
            } else {
                "timers in a row add up, and so does their lateness: shorten them, put one `after` around them all, or correct the assertion"
            };
            Counterexample { ending: Ending::Timed(extent), help, ..Counterexample::handled(run, cause) }
        };
        found.cause = found.cause.replace("this shortest ", "this ");
        found.schedule = schedule(clockwork, &found.run, &coda, budget)?;
        Ok(Some(found))
    }
}

/// What a step does to the monitor. For `never`, also its last X that follows a Y, and whether that Y is of this step.
fn read(
    monitor: &Monitor,
    permitted: bool,
    event: Option<EventId>,
    actions: &[ActionId],
) -> (Reading, Option<(RunLetter, bool)>) {
    let mut reading = Reading::of(permitted);
    let mut culprit = None;
    for letter in event.map(RunLetter::Event).into_iter().chain(actions.iter().copied().map(RunLetter::Action)) {
        if monitor.is_broken_by(reading.permitted, letter) {
            culprit = Some((letter, reading.restarts));
        }
        // An obligation counts from the oldest X that no Y has followed, and a ban from the latest Y.
        reading.restarts |= if monitor.relation.is_obligation() {
            monitor.x.contains(letter) && (reading.permitted || monitor.y.contains(letter))
        } else {
            monitor.y.contains(letter)
        };
        reading.permitted = monitor.after(reading.permitted, letter);
    }
    (reading, culprit)
}

/// Such as "at most 100ms".
impl std::fmt::Display for Extent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::AtMost(length) => write!(f, "at most {}", Delay::Fixed(length)),
            Self::Unbounded => f.write_str("none"),
            Self::AtLeast(length) => write!(f, "at least {} apart", Delay::Fixed(length)),
            Self::MoreThan(length) => write!(f, "more than {} apart", Delay::Fixed(length)),
        }
    }
}
