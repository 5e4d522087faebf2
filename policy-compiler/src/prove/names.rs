//! Looks up the states, guards and variables that a claim names.

use crate::diagnostic::Diagnostic;
use crate::diagnostic::text::nearest;
use crate::model::Chart;
use crate::model::condition::StateRef;
use crate::model::kinds::Model;
use crate::model::rules::Product;
use crate::resolve::claim::Claim;
use crate::resolve::report::unknown;
use crate::resolve::scope::Scope;
use crate::resolve::vocabulary::Vocabulary;
use crate::syntax::term::StatePath;
use crate::syntax::tree;

pub(crate) fn resolve_claim(claim: &tree::Claim, model: &Model, vocabulary: &Vocabulary) -> Result<Claim, Diagnostic> {
    let whole = match model {
        Model::Single(chart) | Model::Product(Product { chart, .. }) => Some(chart),
        Model::System(_) | Model::Gate(_) => None,
    };
    let state_ref = |StatePath { rule, state: name }: &StatePath| {
        let rule = rule.as_ref().and_then(|rule| model.rules().iter().position(|it| it.name == rule.text));
        let chart = rule.map(|rule| &*model.rules()[rule].chart).or(whole);
        // The names were checked with the text. What can still be missing is a number, or a history.
        let missing =
            || unknown("the policy", "state", name, chart.and_then(|it| nearest(&name.text, it.written_states())));
        Ok(StateRef { rule, state: chart.and_then(|chart| chart.find_written(&name.text)).ok_or_else(missing)? })
    };
    let variables = whole.map_or(&[][..], Chart::variables);
    Claim::new(claim, vocabulary, &Scope { guards: &model.guards, variables, state_ref: &state_ref })
}
