//! Zones: convex sets of instants, as difference-bound matrices (Dill, 1989).
//!
//! A zone bounds the distances between a few instants: the present, the deadlines of the running timers, and where an
//! assertion counts from. Time is dense, so no work depends on the unit. A zone is never empty, and each of its bounds
//! is as tight as the others imply.

use std::time::Duration;

use crate::settings::Budget;

/// An upper bound on a distance: twice its microseconds, plus one if it may be met. So a tighter bound is less.
pub(super) type Bound = i128;

pub(super) const UNBOUNDED: Bound = i128::MAX;
pub(super) const ZERO: Bound = at_most(0);

/// The variable of the present. Those of the running timers' deadlines follow it.
pub(super) const NOW: usize = 0;

pub(super) const fn at_most(micros: i128) -> Bound {
    2 * micros + 1
}

pub(super) const fn below(micros: i128) -> Bound {
    2 * micros
}

pub(super) const fn micros_of(bound: Bound) -> i128 {
    bound >> 1
}

pub(super) const fn is_strict(bound: Bound) -> bool {
    bound & 1 == 0
}

pub(super) const fn sum(one: Bound, other: Bound) -> Bound {
    if one == UNBOUNDED || other == UNBOUNDED { UNBOUNDED } else { one + other - ((one | other) & 1) }
}

pub(super) fn micros(duration: Duration) -> i128 {
    duration.as_micros().cast_signed()
}

/// `later - earlier` keeps to `bound`.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub(super) later: usize,
    pub(super) earlier: usize,
    pub(super) bound: Bound,
}

impl Constraint {
    pub(super) const fn new(later: usize, earlier: usize, bound: Bound) -> Self {
        Self { later, earlier, bound }
    }

    pub(super) const fn negated(self) -> Self {
        Self::new(self.earlier, self.later, 1 - self.bound)
    }
}

/// Where a variable of a new zone comes from: it is at most so far ahead of an old one, and at most so far behind.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub(super) variable: usize,
    pub(super) ahead: Bound,
    pub(super) behind: Bound,
}

impl Source {
    pub(super) const FREE: Self = Self { variable: NOW, ahead: UNBOUNDED, behind: UNBOUNDED };

    pub(super) const fn after(variable: usize, micros: i128) -> Self {
        Self { variable, ahead: at_most(micros), behind: at_most(-micros) }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Zone {
    size: usize,
    /// A row for each later variable.
    bounds: Box<[Bound]>,
}

impl Zone {
    /// The one that has just the present.
    pub(super) fn present() -> Self {
        Self { size: 1, bounds: Box::new([ZERO]) }
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    /// What one pass over a zone of this size costs the work budget.
    pub(super) fn cost(size: usize) -> usize {
        Budget::LOOKUP + 4 * size * size
    }

    pub(super) fn bound(&self, later: usize, earlier: usize) -> Bound {
        self.bounds[later * self.size + earlier]
    }

    pub(super) fn constraints(&self) -> Vec<Constraint> {
        let cells = self.bounds.iter().enumerate().filter(|&(_, &bound)| bound != UNBOUNDED);
        cells.map(|(cell, &bound)| Constraint::new(cell / self.size, cell % self.size, bound)).collect()
    }

    /// The part that keeps to `constraint`, if there is one.
    pub(super) fn with(mut self, Constraint { later, earlier, bound }: Constraint) -> Option<Self> {
        if bound >= self.bound(later, earlier) {
            return Some(self);
        } else if sum(bound, self.bound(earlier, later)) < ZERO {
            return None;
        }
        let size = self.size;
        let bounds = &mut self.bounds[..];
        for row in 0..size {
            let to_earlier = sum(bounds[row * size + later], bound);
            if to_earlier >= bounds[row * size + earlier] {
                continue;
            }
            for column in 0..size {
                let through = sum(to_earlier, bounds[earlier * size + column]);
                if through < bounds[row * size + column] {
                    bounds[row * size + column] = through;
                }
            }
        }
        Some(self)
    }

    pub(super) fn with_all(self, constraints: &[Constraint]) -> Option<Self> {
        constraints.iter().try_fold(self, |zone, &constraint| zone.with(constraint))
    }

    /// A zone with a variable for each source.
    pub(super) fn derived(&self, sources: &[Source]) -> Self {
        let size = sources.len();
        let mut bounds = Vec::with_capacity(size * size);
        for later in sources {
            for earlier in sources {
                bounds.push(sum(sum(later.ahead, self.bound(later.variable, earlier.variable)), earlier.behind));
            }
        }
        for variable in 0..size {
            bounds[variable * size + variable] = ZERO;
        }
        Self { size, bounds: bounds.into() }
    }

    /// With all that waiting leads to.
    pub(super) fn future(mut self) -> Self {
        self.bounds[1..self.size].fill(UNBOUNDED);
        self
    }

    /// With all that leads to it by waiting.
    pub(super) fn past(mut self) -> Self {
        for row in 1..self.size {
            self.bounds[row * self.size + NOW] = UNBOUNDED;
        }
        self
    }

    pub(super) fn includes(&self, other: &Self) -> bool {
        // Searches spend most of their time here, and macros run unoptimized.
        let (own, other) = (&self.bounds[..], &other.bounds[..]);
        let mut cell = 1;
        while cell < own.len() && own[cell] >= other[cell] {
            cell += 1;
        }
        cell >= own.len()
    }

    /// The least zone that includes both.
    pub(super) fn hull(&self, other: &Self) -> Self {
        let bounds = self.bounds.iter().zip(&other.bounds).map(|(&own, &other)| own.max(other)).collect();
        Self { size: self.size, bounds }
    }

    /// Zones that together are all of this one outside `other`.
    pub(super) fn without(&self, other: &Self) -> Vec<Self> {
        let mut pieces = Vec::new();
        let mut rest = self.clone();
        for constraint in other.constraints() {
            if constraint.bound < rest.bound(constraint.later, constraint.earlier) {
                pieces.extend(rest.clone().with(constraint.negated()));
                let Some(inside) = rest.with(constraint) else { return vec![self.clone()] };
                rest = inside;
            }
        }
        pieces
    }
}
