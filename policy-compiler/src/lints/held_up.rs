//! Finds proofs that rest on a step which a contract can block, or a fallible action can hold up.

use crate::diagnostic::text::{printable, quoted};
use crate::diagnostic::{Diagnostic, Lint};
use crate::model::Alphabet;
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

/// What must be said beside a proved claim, even if the warnings are allowed.
pub(crate) fn check(
    property: &Property,
    claim: &Claim,
    risks: &Risks,
    (alphabet, checker): (&Alphabet, &dyn ModelChecker),
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Vec<String> {
    if !matches!(claim, Claim::Handles(..) | Claim::Reachable(_) | Claim::Obligation(_)) {
        return Vec::new();
    }
    let mut caveats = Vec::new();
    for reliance in reliances(claim, risks.clone(), checker, budget) {
        if reliance.is_partial || !reliance.found.is_empty() {
            reliance.warn(property, alphabet, warnings);
            caveats.push(format!("unless {}", reliance.mishap(alphabet)));
        }
    }
    caveats
}

/// Takes the risk of each counterexample away until the claim holds. So it holds despite all that are left.
fn reliances(claim: &Claim, mut risks: Risks, checker: &dyn ModelChecker, budget: &mut Budget) -> [Reliance; 2] {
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
        let mut actions: Vec<String> =
            self.found.iter().map(|(risk, _)| quoted(alphabet.action_name(risk.action))).collect();
        if self.is_partial {
            actions.push(if actions.is_empty() { "an action" } else { "another action" }.to_owned());
        }
        let actions = actions.join(" or ");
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
