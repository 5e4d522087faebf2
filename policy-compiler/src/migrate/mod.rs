//! The one way from two versions of a policy to a checked mapping of saved states.

pub(crate) mod preview;

use crate::compare::gate::migration::{GateMapping, Inheritance};
use crate::compare::migration::{Overrides, map_states};
use crate::compare::system::migration::{Provenance, SystemMapping};
use crate::compare::system::sides::Versions;
use crate::compare::whole::check_comparable;
use crate::diagnostic::{Diagnostic, Kind, Severity};
use crate::lints;
use crate::model::gate::Gate;
use crate::model::kinds::Model;
use crate::model::rules::{Product, RuleSet};
use crate::model::{Chart, StateId};
use crate::settings::Options;
use crate::settings::warnings::Warnings;

/// A complete mapping of saved states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Migration {
    /// For each old state in order, its new state, or `None` if it is refused.
    pub states: Vec<Option<StateId>>,
    /// About the states that were inferred.
    pub warnings: Vec<Diagnostic>,
}

/// Maps every state of `old`.
///
/// # Errors
/// If a state is neither proved nor overridden, `overrides` does not fit the charts, or a
/// warning is denied.
pub fn migration(old: &Model, new: &Chart, overrides: &Overrides, options: &Options) -> Result<Migration, Diagnostic> {
    let old = match old {
        Model::Single(chart) | Model::Product(Product { chart, .. }) => chart,
        Model::Gate(_) => return Err(only_a_gate()),
        Model::System(_) => {
            let message = "a system has no single state to map, and only a system can open its snapshots";
            return Err(Diagnostic::new(Kind::Migration, message)
                .with_help("put `system { ... }` around this policy's rules, which needs no mapping"));
        }
    };
    let mapping = map_states(old, new, overrides)?;
    let mut warnings = Warnings::new(options);
    lints::migration::check([old, new], &mapping, &overrides.translation, &mut warnings);
    Ok(Migration { states: mapping.states, warnings: unless_denied(warnings)? })
}

/// A complete mapping of saved states to a system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SystemMigration {
    /// For each rule of the new system. None is unknown.
    pub origins: Vec<Provenance>,
    /// About the rules that were inferred.
    pub warnings: Vec<Diagnostic>,
}

/// Maps the snapshots of any policy to the system `new`.
///
/// # Errors
/// Those of [`migration`].
pub fn system_migration(
    old: &Model,
    new: &RuleSet,
    overrides: &Overrides,
    options: &Options,
) -> Result<SystemMigration, Diagnostic> {
    if matches!(old, Model::Gate(_)) {
        return Err(only_a_gate());
    }
    check_comparable(old)?;
    let versions = Versions::new(old, new, &overrides.translation)?;
    let mapping = SystemMapping::new(&versions, overrides)?;
    mapping.undecided(&versions).map_or(Ok(()), Err)?;
    let mut warnings = Warnings::new(options);
    lints::migration::check_system(&versions, &mapping, &mut warnings);
    Ok(SystemMigration { origins: mapping.origins, warnings: unless_denied(warnings)? })
}

/// Says what each rule of `new` gets from a snapshot of the gate `old`. It infers nothing, so no option bears on it.
///
/// # Errors
/// If `old` is no gate, `overrides` does not fit the two, or it is silent about a rule whose past would be forgotten.
pub fn gate_migration(
    old: &Model,
    new: &Gate,
    overrides: &Overrides,
    _: &Options,
) -> Result<Vec<Inheritance>, Diagnostic> {
    GateMapping::new(old, new, overrides)?.decided()
}

fn only_a_gate() -> Diagnostic {
    Diagnostic::new(Kind::Migration, "only a gate can open the snapshots of a gate, which hold keys and times")
        .with_help("remove this `migrate(..)`, and start this policy's machines anew")
}

fn unless_denied(warnings: Warnings<'_>) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut warnings = warnings.finish();
    match warnings.iter().position(|warning| warning.severity() == Severity::Error) {
        Some(denied) => Err(warnings.remove(denied)),
        None => Ok(warnings),
    }
}
