//! Compares two policies of any kinds.

use super::diff::{Difference, differences};
use super::gate::changes::GateChanges;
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
/// out. The runs of a gate are not searched, so it can be compared only with one that has the same events and rules.
pub fn diff(old: &Model, new: &Model, translation: &Translation) -> Result<Vec<Difference>, Diagnostic> {
    match (old, new) {
        (
            Model::Single(old) | Model::Product(Product { chart: old, .. }),
            Model::Single(new) | Model::Product(Product { chart: new, .. }),
        ) => differences(old, new, translation, None, &mut Budget::for_comparing()),
        (Model::Gate(old), Model::Gate(new)) if GateChanges::new(old, new, translation)?.is_empty() => Ok(Vec::new()),
        (Model::Gate(_), Model::Gate(_)) => {
            let message = "the events or rules of the two gates differ, and their runs are not searched";
            Err(Diagnostic::new(Kind::Migration, message).with_help("`policy diff` lists what has changed"))
        }
        (Model::Gate(_), _) | (_, Model::Gate(_)) => {
            let message = "only one of the two is a gate, with arguments, keys, budgets or windows";
            Err(Diagnostic::new(Kind::Migration, message).with_help("compare a gate with another gate"))
        }
        (Model::System(_), _) | (_, Model::System(_)) => {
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
