//! Compares two policies of any kinds.

use super::diff::{Difference, differences};
use super::system::diff::system_differences;
use super::translation::Translation;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::kinds::Model;
use crate::model::rules::Product;
use crate::settings::Budget;

/// One difference for each kind of change that there is, in the order of [`Change`](super::diff::Change). None means
/// that both policies handle the same runs with the same actions. Traces have the new names.
///
/// # Errors
/// If `translation` does not fit the policies, or their runs reach so many pairs of states that the work budget runs
/// out.
pub fn diff(old: &Model, new: &Model, translation: &Translation) -> Result<Vec<Difference>, Diagnostic> {
    match (old, new) {
        (
            Model::Single(old) | Model::Product(Product { chart: old, .. }),
            Model::Single(new) | Model::Product(Product { chart: new, .. }),
        ) => differences(old, new, translation, None, &mut Budget::for_comparing()),
        (Model::System(_) | Model::Gate(_), _) | (_, Model::System(_) | Model::Gate(_)) => {
            check_comparable(old)?;
            check_comparable(new)?;
            system_differences(&*old.as_system()?, &*new.as_system()?, translation)
        }
    }
}

/// A system is compared with another policy rule by rule, and no rule can have these.
pub(crate) fn check_comparable(model: &Model) -> Result<(), Diagnostic> {
    if model.charts().into_iter().all(|it| it.has_fixed_start() && !it.defers && !it.has_calls()) {
        return Ok(());
    }
    let message = "a system cannot be compared with a statechart that calls, defers or starts in several ways";
    Err(Diagnostic::new(Kind::Migration, message)
        .with_help("keep the policy one statechart, or start its machines anew"))
}
