//! Where a case begins: at the start, or in the state that `--state-column` gives.

use std::borrow::Cow;

use policy_compiler::text::quoted;

use super::rules::{Kind, Rule, Rules, standing};
use crate::exit::{Failure, Result};
use crate::state_names::StateNames;

pub(super) struct Starts<'a> {
    rules: &'a Rules<'a>,
    /// Made when first needed.
    names: Option<StateNames<'a>>,
}

impl<'a> Starts<'a> {
    pub(super) fn new(rules: &'a Rules<'a>) -> Self {
        Self { rules, names: None }
    }

    /// The standings of a new case, whose first row has this state.
    pub(super) fn standings(&mut self, name: &str) -> Result<Cow<'a, [u64]>> {
        let Rules { list, start, is_single, .. } = self.rules;
        if name.is_empty() {
            return Ok(Cow::Borrowed(start));
        }
        let chart = list.first().and_then(Rule::member).map(|member| &member.chart);
        let Some(chart) = chart.filter(|it| *is_single && it.has_authored_states()) else {
            return Err(Failure::new(
                format!("an audit cannot begin in {}, for the policy is not one chart or statechart", quoted(name)),
                "leave out `--state-column`, and give a log that has each case from its start",
            ));
        };
        if list.iter().any(|rule| matches!(rule.kind, Kind::Assertion(_))) {
            return Err(Failure::new(
                format!("an audit cannot begin in {}, for the assertions need to know what came before", quoted(name)),
                "give a log that has each case from its start, or audit a copy of the policy without its assertions",
            ));
        }
        let state = self.names.get_or_insert_with(|| StateNames::new(chart)).find(name, "the policy has no state")?;
        let mut standings = start.clone();
        list[0].field.flip(&mut standings, standing(chart.start()) ^ standing(state));
        Ok(Cow::Owned(standings))
    }
}
