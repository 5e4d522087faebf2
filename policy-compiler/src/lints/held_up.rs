//! Finds proofs that rest on a step which a contract can block, or a fallible action or a dropped future can hold up.

use crate::diagnostic::text::{printable, quoted};
use crate::diagnostic::{Diagnostic, Lint};
use crate::model::{ActionId, Alphabet};
use crate::prove::{Counterexample, Ending, ModelChecker};
use crate::resolve::claim::Claim;
use crate::resolve::risks::{Cause, Risk, Risks};
use crate::settings::Budget;
use crate::settings::warnings::Warnings;
use crate::syntax::tree::Property;

/// How many actions of one cause are named. Each takes a proof to find.
const NAMED: usize = 4;

/// What a proof needs of the actions that have one cause.
struct Reliance {
    cause: Cause,
    /// A run for each of the first few actions.
    found: Vec<(Risk, Counterexample)>,
    /// Whether it may need more actions than those.
    is_partial: bool,
}

/// What must be said beside a proved claim, even if the warnings are allowed. Futures have a budget of their
/// own, so that their search causes no error.
pub(crate) fn check(
    property: &Property,
    claim: &Claim,
    risks: &Risks,
    (alphabet, checker): (&Alphabet, &dyn ModelChecker),
    (budget, for_futures): (&mut Budget, &mut Budget),
    warnings: &mut Warnings<'_>,
) -> Vec<String> {
    if !claim.asks_for_a_way() && !matches!(claim, Claim::Handles(..) | Claim::Window(_)) {
        return Vec::new();
    }
    let mut caveats = Vec::new();
    let mut left = risks.clone();
    for reliance in reliances(claim, &mut left, checker, budget) {
        if reliance.is_partial || !reliance.found.is_empty() {
            reliance.warn(property, alphabet, warnings);
            caveats.push(format!("unless {}", reliance.mishap(alphabet)));
        }
    }
    let (futures, is_partial) = needed_futures(claim, &left, checker, for_futures);
    if is_partial || !futures.is_empty() {
        caveats.push(format!("unless the future of {} is dropped", any_of(futures, is_partial, alphabet)));
    }
    caveats
}

/// The actions that must be awaited to their end, and whether there may be more. The claim holds despite `harmless`,
/// and a dropped future leaves its step as a failure does.
fn needed_futures(
    claim: &Claim,
    harmless: &Risks,
    checker: &dyn ModelChecker,
    budget: &mut Budget,
) -> (Vec<ActionId>, bool) {
    let mut risks = harmless.clone();
    risks.fallible =
        harmless.fallible.iter().zip(&harmless.awaiting).map(|(&fails, &awaits)| fails || awaits).collect();
    let mut found = Vec::new();
    while risks.fallible != harmless.fallible {
        match checker.refute(&Claim::Despite(Box::new(claim.clone()), risks.clone()), budget) {
            Ok(None) => break,
            Ok(Some(Counterexample { ending: Ending::HeldUp(Risk { cause: Cause::Failed, action }), .. }))
                if found.len() < NAMED && !harmless.fallible[action.index()] =>
            {
                found.push(action);
                risks.fallible[action.index()] = false;
            }
            // Undecided, too many to name, or some future is on the way around another risk.
            _ => return (found, true),
        }
    }
    (found, false)
}

/// Such as "'pay' or 'ship'".
fn any_of(actions: impl IntoIterator<Item = ActionId>, is_partial: bool, alphabet: &Alphabet) -> String {
    let mut names: Vec<String> = actions.into_iter().map(|action| quoted(alphabet.action_name(action))).collect();
    if is_partial {
        names.push(if names.is_empty() { "an action" } else { "another action" }.to_owned());
    }
    names.join(" or ")
}

/// Takes the risk of each counterexample away until the claim holds. So it holds despite all that are left.
fn reliances(claim: &Claim, risks: &mut Risks, checker: &dyn ModelChecker, budget: &mut Budget) -> [Reliance; 2] {
    let mut all = [Cause::Blocked, Cause::Failed].map(|cause| Reliance { cause, found: Vec::new(), is_partial: false });
    while !risks.is_empty() {
        match checker.refute(&Claim::Despite(Box::new(claim.clone()), risks.clone()), budget) {
            Ok(None) => break,
            Ok(Some(found @ Counterexample { ending: Ending::HeldUp(risk), .. })) => {
                let reliance = &mut all[risk.cause as usize];
                if reliance.found.len() < NAMED {
                    reliance.found.push((risk, found));
                    risks.by_cause(risk.cause)[risk.action.index()] = false;
                } else {
                    reliance.is_partial = true;
                    risks.by_cause(risk.cause).fill(false);
                }
            }
            // Undecided, so every risk that is left may matter.
            _ => {
                for reliance in &mut all {
                    reliance.is_partial |= risks.by_cause(reliance.cause).contains(&true);
                }
                break;
            }
        }
    }
    all
}

impl Reliance {
    /// Such as "the contract blocks 'pay' or 'ship'".
    fn mishap(&self, alphabet: &Alphabet) -> String {
        let actions = any_of(self.found.iter().map(|(risk, _)| risk.action), self.is_partial, alphabet);
        match self.cause {
            Cause::Blocked => format!("the contract blocks {actions}"),
            Cause::Failed => format!("{actions} fails"),
        }
    }

    fn warn(&self, property: &Property, alphabet: &Alphabet, warnings: &mut Warnings<'_>) {
        let (lint, option) = match self.cause {
            Cause::Blocked => (Lint::BlockableStep, ""),
            Cause::Failed => (Lint::FallibleStep, ", as `fallible` lets it"),
        };
        let Some((_, found)) = self.found.first() else { return warnings.skipped(lint, Some(property.span.clone())) };
        let message =
            format!("this assertion does not hold if {}{option}: {}", self.mishap(alphabet), printable(&property.text));
        warnings.add(lint, &message, |warning| {
            let trace = alphabet.spell(&found.run, &mut Budget::for_warning());
            trace
                .into_iter()
                .fold(warning.at(property.span.clone()), Diagnostic::with_trace)
                .with_note(&found.cause)
                .with_help(found.help)
        });
    }
}
