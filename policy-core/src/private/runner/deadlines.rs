//! When each timer is due.

use core::marker::PhantomData;
use core::time::Duration;

use super::{Beat, ReadOnlyMachine};
use crate::__private::Backend;
use crate::Symbol;
use crate::composite::{Composite, Timer};
use crate::runner::{Due, Saved, Standing};
use crate::runner_snapshot::{Entry, seal};

/// The rank of a timer without a deadline.
const UNSET: u16 = 0;
/// The rank of a timer whose instant is its deadline. Higher ranks were overdue at a restore, and the highest
/// first: the new clock may have no instant early enough to say so.
const SET: u16 = 1;

/// The deadlines of the timers that run. Those that never run together share a slot, and that of one that does not run
/// means nothing, so a step need not clear it.
#[derive(Clone, Debug)]
pub struct Deadlines<P, Instant, const SLOTS: usize> {
    instants: [Instant; SLOTS],
    ranks: [u16; SLOTS],
    /// No timer is due before this, so most events need one comparison. It may be early, for it stays when a timer stops.
    quiet_until: Instant,
    /// `quiet_until` does not hold yet: a timer that was restored overdue is due at any instant, however early.
    is_unchecked: bool,
    policy: PhantomData<P>,
}

impl<P: Composite, Instant: Copy + PartialOrd, const SLOTS: usize> Deadlines<P, Instant, SLOTS> {
    /// For a machine whose timers are all still to be started. Zeros would link `memclr`.
    #[inline]
    pub fn new(any: Instant) -> Self {
        Self { instants: [any; SLOTS], ranks: [SET; SLOTS], quiet_until: any, is_unchecked: true, policy: PhantomData }
    }

    /// The timer must run.
    #[inline]
    pub fn set(&mut self, timer: usize, deadline: Option<Instant>) {
        let slot = P::Backend::slot(timer);
        let (Some(instant), Some(rank)) = (self.instants.get_mut(slot), self.ranks.get_mut(slot)) else { return };
        let Some(deadline) = deadline else { return *rank = UNSET };
        *instant = deadline;
        *rank = SET;
        if SLOTS == 1 || deadline < self.quiet_until {
            self.quiet_until = deadline;
        }
    }

    /// Gives a timer that repeats its next deadline, if it is due and still runs.
    pub fn repeat(
        &mut self,
        machine: &ReadOnlyMachine<P>,
        timer: usize,
        beat: &mut Beat<Instant>,
        now: Instant,
        after: fn(Instant, Duration) -> Option<Instant>,
    ) {
        let period = P::TIMERS.get(timer).and_then(|timer| timer.duration.fixed());
        let due = self.get(timer).filter(|&(_, last)| last <= now && P::Backend::is_running(&machine.place, timer));
        if let (Some(period), Some((rank, last))) = (period, due) {
            let next = if rank == SET { Some(last) } else { beat.last(after) };
            self.set(
                timer,
                next.and_then(|next| if next > now { Some(next) } else { beat.next(next, period, now, after) }),
            );
        }
    }

    /// The instant of a timer that is due, and whether that is only when it was restored.
    #[inline]
    pub(super) fn due_since(&self, timer: usize) -> Option<(Instant, bool)> {
        self.get(timer).map(|(rank, instant)| (instant, rank != SET))
    }

    /// Brings the deadline of a timer that runs forward to `latest`, unless it is earlier.
    pub fn limit(&mut self, machine: &ReadOnlyMachine<P>, timer: usize, latest: Option<Instant>) {
        let is_later = |latest| self.get(timer).is_none_or(|(_, deadline)| deadline > latest);
        if P::Backend::is_running(&machine.place, timer) && latest.is_some_and(is_later) {
            self.set(timer, latest);
        }
    }

    /// Whether a timer with that event runs.
    pub fn set_by_event(&mut self, machine: &ReadOnlyMachine<P>, event: P::Event, deadline: Option<Instant>) -> bool {
        let timer = running(machine).find(|(_, timer)| timer.event == event);
        timer.map(|(timer, _)| self.set(timer, deadline)).is_some()
    }

    /// The rank and the instant.
    #[inline]
    fn get(&self, timer: usize) -> Option<(u16, Instant)> {
        let slot = P::Backend::slot(timer);
        Some((*self.ranks.get(slot)?, *self.instants.get(slot)?)).filter(|&(rank, _)| rank != UNSET)
    }

    /// Until an unfinished step starts a timer, its slot has an older deadline, which may be another timer's.
    pub fn all(
        &self,
        machine: &ReadOnlyMachine<P>,
        is_started: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = (P::Event, Option<Instant>)> {
        let deadline = move |timer| self.get(timer).filter(|_| is_started(timer)).map(|(_, instant)| instant);
        running(machine).map(move |(number, timer)| (timer.event, deadline(number)))
    }

    /// The timer that fires next, with its rank and instant. The rank is `UNSET` if none has a deadline. Of two that are
    /// due at once, it is the earlier in the text.
    #[inline]
    fn first(&self, machine: &ReadOnlyMachine<P>) -> (usize, u16, Instant) {
        if SLOTS > 1 {
            return self.search(machine);
        }
        match (P::Backend::timer_in(&machine.place, 0), self.ranks.first(), self.instants.first()) {
            (Some(timer), Some(&rank), Some(&instant)) => (timer, rank, instant),
            _ => (0, UNSET, self.quiet_until),
        }
    }

    #[inline(never)]
    fn search(&self, machine: &ReadOnlyMachine<P>) -> (usize, u16, Instant) {
        let mut first = 0;
        let mut best = UNSET;
        let mut earliest = self.quiet_until;
        for (slot, (&rank, &instant)) in self.ranks.iter().zip(&self.instants).enumerate() {
            if let Some(timer) = P::Backend::timer_in(&machine.place, slot)
                && (rank > best || rank == best && instant < earliest)
            {
                (first, best, earliest) = (timer, rank, instant);
            }
        }
        (first, best, earliest)
    }

    #[inline]
    pub fn earliest(&self, machine: &ReadOnlyMachine<P>) -> Option<Instant> {
        let (_, rank, instant) = self.first(machine);
        (rank != UNSET).then_some(instant)
    }

    pub fn earliest_after(&self, machine: &ReadOnlyMachine<P>, now: Instant) -> Option<Instant> {
        let deadlines = self.all(machine, |_| true).filter_map(|(_, deadline)| deadline);
        let later = deadlines.filter(|&deadline| deadline > now);
        later.reduce(|earliest, deadline| if deadline < earliest { deadline } else { earliest })
    }

    /// Whether it is sure that no timer is due.
    #[inline]
    pub fn is_quiet(&self, now: Instant) -> bool {
        !self.is_unchecked && now < self.quiet_until
    }

    /// The timer to fire at `now`, if any. It stays due until a step stops it or starts it again.
    #[inline]
    pub fn due(
        &mut self,
        machine: &ReadOnlyMachine<P>,
        now: Instant,
        after: impl FnOnce(Instant, Duration) -> Option<Instant>,
    ) -> Option<usize> {
        if self.is_quiet(now) {
            return None;
        }
        let (timer, rank, deadline) = self.first(machine);
        self.quiet_until = match rank {
            // A clock has no last instant, so look again in a while.
            UNSET => after(now, Duration::from_secs(1)).unwrap_or(now),
            SET if now < deadline => deadline,
            _ => return Some(timer),
        };
        self.is_unchecked = false;
        None
    }

    pub fn save<const LEN: usize>(
        &self,
        machine: &ReadOnlyMachine<P>,
        now: Instant,
        after: fn(Instant, Duration) -> Option<Instant>,
    ) -> [u8; LEN] {
        let entries = running(machine).map(|(number, timer)| {
            let left = match self.get(number) {
                None => Entry::NEVER,
                Some((SET, deadline)) if now <= deadline => nanoseconds_between(now, deadline, after),
                Some((SET, deadline)) => nanoseconds_between(deadline, now, after).wrapping_neg(),
                Some((rank, _)) => i64::MIN.wrapping_add(u16::MAX.wrapping_sub(rank).into()),
            };
            Entry::new(timer.event.name(), timer.duration.fixed(), left)
        });
        seal(P::Backend::save(&machine.place).as_ref(), entries)
    }

    /// The deadlines that were saved, and for each timer whether the caller has to start it anew.
    pub fn restore<const TIMERS: usize>(
        saved: &Saved<'_, P>,
        now: Instant,
        after: fn(Instant, Duration) -> Option<Instant>,
    ) -> (Self, [bool; TIMERS]) {
        let standings: [Option<Standing>; TIMERS] = core::array::from_fn(|timer| saved.standing(timer));
        let mut deadlines = Self::new(now);
        for (timer, standing) in standings.iter().enumerate() {
            match (*standing, deadlines.ranks.get_mut(P::Backend::slot(timer))) {
                (Some(Standing::Left(left)), _) => deadlines.set(timer, after(now, left)),
                (Some(Standing::Never), _) => deadlines.set(timer, None),
                (Some(Standing::Overdue(own)), Some(rank)) => {
                    let outranked =
                        standings.iter().filter(|it| matches!(it, Some(Standing::Overdue(it)) if *it >= own));
                    *rank = SET.saturating_add(u16::try_from(outranked.count()).unwrap_or(u16::MAX));
                }
                _ => {}
            }
        }
        (deadlines, standings.map(|standing| matches!(standing, Some(Standing::StartsAnew))))
    }
}

/// The timers that run, with their indexes.
fn running<P: Composite>(machine: &ReadOnlyMachine<P>) -> impl Iterator<Item = (usize, &'static Timer<P>)> {
    P::TIMERS.iter().enumerate().filter(|&(timer, _)| P::Backend::is_running(&machine.place, timer))
}

/// The least time that leads from one instant to the other, or `i64::MAX` past 146 years.
///
/// A clock only has to add, so this is an exponential search. It never adds twice the answer, and so overflows
/// no clock that has room for its own deadlines.
pub(super) fn nanoseconds_between<Instant: Copy + PartialOrd>(
    from: Instant,
    to: Instant,
    after: fn(Instant, Duration) -> Option<Instant>,
) -> i64 {
    let reaches =
        |nanoseconds: i64| after(from, Duration::from_nanos(nanoseconds.unsigned_abs())).is_none_or(|it| it >= to);
    if from >= to {
        return 0;
    }
    let Some(mut enough) = (0..63).map(|bit| 1_i64 << bit).find(|&nanoseconds| reaches(nanoseconds)) else {
        return i64::MAX;
    };
    let mut too_few = enough / 2;
    while enough.abs_diff(too_few) > 1 {
        let middle = too_few.midpoint(enough);
        if reaches(middle) { enough = middle } else { too_few = middle }
    }
    enough
}

#[inline]
pub fn deadline<Instant>(
    due: Due<Instant>,
    now: Instant,
    after: impl FnOnce(Instant, Duration) -> Option<Instant>,
) -> Option<Instant> {
    match due {
        Due::In(duration) => after(now, duration),
        Due::At(instant) => Some(instant),
        Due::Never => None,
    }
}

/// The same, but no sooner than `least` after `now`, and no later than `most`.
#[inline]
pub fn deadline_within<Instant: Copy + PartialOrd>(
    due: Due<Instant>,
    (least, most): (Duration, Option<Duration>),
    now: Instant,
    after: fn(Instant, Duration) -> Option<Instant>,
) -> Option<Instant> {
    let earliest = after(now, least)?;
    match (deadline(due, now, after), most.and_then(|most| after(now, most))) {
        (Some(wanted), _) if wanted < earliest => Some(earliest),
        (Some(wanted), Some(latest)) if wanted > latest => Some(latest),
        (wanted, latest) => wanted.or(latest),
    }
}

/// How often each timer may still fire in one call of `handle` or `poll`. A duration of zero must hang neither.
#[derive(Debug)]
pub struct Firings<const TIMERS: usize>([u8; TIMERS]);

impl<const TIMERS: usize> Firings<TIMERS> {
    /// `poll` can leave the rest to its next call, but an event that waits is refused, so that is worth catching up for.
    #[must_use]
    #[inline]
    pub fn new(has_event: bool) -> Self {
        Self([if has_event { u8::MAX } else { 1 }; TIMERS])
    }

    /// Counts one more, unless that is too many.
    #[inline]
    pub fn admit(&mut self, timer: usize) -> bool {
        let Some(left @ 1..) = self.0.get_mut(timer) else { return false };
        *left = left.wrapping_sub(1);
        true
    }
}
