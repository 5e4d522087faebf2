//! The same rules in Cedar: a `forbid` for each clause, so that the reasons of a denial are the violations.
//!
//! Only `is_authorized` is timed. Policies are parsed and requests are built beforehand.

use std::hint::black_box;

use cedar_policy::{Authorizer, Context, Entities, EntityUid, PolicySet, Request, Response, RestrictedExpression};
use policy_core::Symbol;

use super::rules::{Case, Facts, Rules};
use super::{Checker, Sources};
use crate::timing::Timed;

/// Cedar takes microseconds a case, so it gets only the first ones.
const MOST_CASES: usize = 512;

/// A value of the context, unless it is left out.
pub type Fact = Option<RestrictedExpression>;

pub trait InCedar: Rules {
    const POLICIES: &str;

    fn context(facts: &Facts<Self>) -> Vec<(&'static str, Fact)>;
}

#[expect(clippy::unnecessary_wraps, reason = "every kind of fact has one type")]
pub fn int(value: i64) -> Fact {
    Some(RestrictedExpression::new_long(value))
}

/// Cedar has no floats. Whole thousandths need no extension call, and a NaN is left out.
#[expect(clippy::cast_possible_truncation, reason = "the values are small")]
pub fn float(value: f64) -> Fact {
    if value.is_nan() { None } else { int((value * 1000.0).round() as i64) }
}

#[expect(clippy::unnecessary_wraps, reason = "every kind of fact has one type")]
pub fn flag(value: bool) -> Fact {
    Some(RestrictedExpression::new_bool(value))
}

#[expect(clippy::unnecessary_wraps, reason = "every kind of fact has one type")]
pub fn string(value: &str) -> Fact {
    Some(RestrictedExpression::new_string(value.to_owned()))
}

pub struct Cedar {
    authorizer: Authorizer,
    policies: PolicySet,
    entities: Entities,
    requests: Vec<Request>,
}

impl Cedar {
    pub fn new<R: InCedar>(cases: &[Case<R>]) -> Self {
        let uid = |text: &str| text.parse::<EntityUid>().expect("a valid name");
        let request = |(trigger, facts): &Case<R>| {
            let pairs = R::context(facts).into_iter().filter_map(|(name, fact)| Some((name.to_owned(), fact?)));
            let context = Context::from_pairs(pairs).expect("distinct names");
            let action = uid(&format!("Action::{:?}", trigger.name()));
            Request::new(uid(r#"User::"a""#), action, uid(r#"Thing::"b""#), context, None).expect("no schema to break")
        };
        Self {
            authorizer: Authorizer::new(),
            policies: R::POLICIES.parse().expect("valid policies"),
            entities: Entities::empty(),
            requests: cases.iter().take(MOST_CASES).map(request).collect(),
        }
    }

    fn responses(&self) -> impl Iterator<Item = Response> {
        self.requests.iter().map(|request| self.authorizer.is_authorized(request, &self.policies, &self.entities))
    }
}

impl Timed for Cedar {
    fn run(&mut self) -> usize {
        self.responses().for_each(|response| drop(black_box(response)));
        self.requests.len()
    }
}

impl Checker for Cedar {
    fn violations(&self) -> Vec<Sources<'_>> {
        let sources = |response: Response| {
            assert_eq!(response.diagnostics().errors().next(), None);
            response.diagnostics().reason().filter_map(|id| self.policies.annotation(id, "source")).collect()
        };
        self.responses().map(sources).collect()
    }
}
