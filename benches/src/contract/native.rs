//! The generated `check` and the `if` chain, in one loop. Each stores its report of every case.

use std::hint::black_box;
use std::rc::Rc;

use policy_core::{Contract, Outcome};

use super::rules::{Case, Rules};
use super::{Checker, Sources};
use crate::timing::Timed;

pub trait Report<R: Rules> {
    fn of(case: &Case<R>) -> Self;
    fn sources(&self) -> Sources<'static>;
}

impl<R: Rules> Report<R> for Outcome<R::Generated> {
    #[inline]
    fn of((trigger, facts): &Case<R>) -> Self {
        R::Generated::check(*trigger, facts)
    }

    fn sources(&self) -> Sources<'static> {
        self.violations().map(|violation| violation.source.expect("every clause has a tag")).collect()
    }
}

pub struct ByHand(u32);

impl<R: Rules> Report<R> for ByHand {
    #[inline]
    fn of((trigger, facts): &Case<R>) -> Self {
        Self(R::by_hand(*trigger, facts))
    }

    fn sources(&self) -> Sources<'static> {
        R::SOURCES.iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 == 1).map(|(_, &source)| source).collect()
    }
}

pub struct Native<R: Rules, T> {
    cases: Rc<[Case<R>]>,
    reports: Vec<T>,
}

impl<R: Rules, T> Native<R, T> {
    pub fn new(cases: &Rc<[Case<R>]>) -> Self {
        Self { cases: Rc::clone(cases), reports: Vec::new() }
    }
}

impl<R: Rules, T: Report<R>> Timed for Native<R, T> {
    fn run(&mut self) -> usize {
        self.reports.clear();
        self.reports.extend(black_box(&self.cases).iter().map(T::of));
        black_box(&self.reports).len()
    }
}

impl<R: Rules, T: Report<R>> Checker for Native<R, T> {
    fn violations(&self) -> Vec<Sources<'_>> {
        self.reports.iter().map(T::sources).collect()
    }
}
