//! The parameters that only the new version has. An old snapshot has no value for them, so `migrate(..)` must give one.

use policy_compiler::folded::Variable;
use policy_compiler::text::{printable, quoted};
use policy_compiler::{Model, Translation, rust_token};

use crate::exit::{Failure, Result};
use crate::log::params::declared;
use crate::terminal::suggest;

fn added([old, new]: [&Model; 2]) -> Vec<&Variable> {
    let old = old.charts();
    declared(&new.charts()).filter(|param| declared(&old).all(|it| it.name != param.name)).collect()
}

/// Refuses a `--param` for any other name, even where the comparison would not look at it.
pub(super) fn check(models: [&Model; 2], translation: &Translation) -> Result<()> {
    let names: Vec<&str> = added(models).into_iter().map(|param| param.name.as_str()).collect();
    let Some((name, _)) = translation.params.iter().find(|(name, _)| !names.contains(&name.as_str())) else {
        return Ok(());
    };
    let help = if names.is_empty() { "leave it out".to_owned() } else { suggest(name, names.into_iter()) };
    Err(Failure::new(format!("`--param`: {} is no parameter that only the new policy has", quoted(name)), help))
}

/// The least value of each that `--param` leaves out.
pub(super) fn assumed(models: [&Model; 2], translation: &Translation) -> Vec<(String, String)> {
    let open = added(models).into_iter().filter(|param| translation.params.iter().all(|(name, _)| *name != param.name));
    open.map(|param| (param.name.clone(), param.spell(param.bounds().0))).collect()
}

pub(super) fn assumption((name, value): &(String, String)) -> String {
    printable(&format!("assumed for saved states: {name} = {value}; pass `--param {name}=VALUE` for another value"))
}

/// As `migrate(..)` takes it.
pub(super) fn entry((name, value): &(String, String)) -> String {
    let is_literal = value.parse::<i64>().is_ok() || value.parse::<bool>().is_ok();
    format!("param {} = {}", rust_token(name), if is_literal { value.clone() } else { rust_token(value) })
}
