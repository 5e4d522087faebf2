//! Warns of assertions that are true and say nothing.

use crate::diagnostic::text::{first_names, printable, quoted};
use crate::diagnostic::{Diagnostic, Lint};
use crate::prove::ModelChecker;
use crate::prove::vacuity::{Vacuity, vacuity};
use crate::resolve::claim::Claim;
use crate::settings::Budget;
use crate::settings::warnings::Warnings;
use crate::syntax::tree::{self, Letter, Property, Safety};

/// What must be said beside a proved claim, even if the warning is allowed.
pub(crate) fn check(
    property: &Property,
    claim: &Claim,
    checker: &dyn ModelChecker,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Option<String> {
    let Ok(found) = vacuity(claim, checker, budget) else {
        warnings.skipped(Lint::VacuousAssertion, Some(property.span.clone()));
        return Some("not checked for being vacuous".to_owned());
    };
    let vacuity = found?;
    let help = match vacuity {
        Vacuity::NoX | Vacuity::NoY => "check the names and why no run gets there; if none should, say `never X`",
        Vacuity::Lifted => "name in `until` what really lifts the ban, which is usually a later event",
        Vacuity::NoSuchState => "correct the condition: no state that a run reaches meets it",
    };
    let message = format!("this assertion holds only because {}: {}", vacuity.cause(), printable(&property.text));
    warnings.add(Lint::VacuousAssertion, &message, |warning| {
        absent(property, vacuity)
            .into_iter()
            .fold(warning.at(property.span.clone()), Diagnostic::with_note)
            .with_help(help)
    });
    Some(format!("vacuous: {}", vacuity.cause()))
}

/// What never occurs, by name.
fn absent(property: &Property, vacuity: Vacuity) -> Option<String> {
    let letters = match (&property.claim, vacuity) {
        (tree::Claim::Safety(Safety { y, .. }), Vacuity::NoY) => y,
        (
            tree::Claim::Safety(Safety { x, .. }) | tree::Claim::OnlyIf(x, _) | tree::Claim::Ensures(x, _),
            Vacuity::NoX,
        ) => x,
        _ => return None,
    };
    let phrase = |letter: &Letter| match letter {
        Letter::Event(name) => format!("no run handles {}", quoted(&name.text)),
        Letter::Action(name) => format!("no step proposes {}", quoted(&name.text)),
    };
    Some(first_names(letters.iter().map(phrase), 6))
}
