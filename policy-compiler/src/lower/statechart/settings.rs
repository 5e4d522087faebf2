//! Every way to set a statechart's parameters.

use crate::diagnostic::{Diagnostic, Kind};
use crate::model::condition::Variable;
use crate::settings::limits::MAX_NAMES;

/// The first values of all variables, for each. The last parameter counts up first.
pub(super) fn settings(variables: &[Variable]) -> Result<Vec<Vec<i64>>, Diagnostic> {
    let choices = |variable: &Variable| variable.initial.map_or(variable.bounds(), |initial| (initial, initial));
    let count = variables
        .iter()
        .map(choices)
        .fold(1_u64, |count, (least, greatest)| count.saturating_mul(greatest.abs_diff(least) + 1));
    if count > MAX_NAMES as u64 {
        return Err(Diagnostic::new(Kind::CombinationLimit, "the parameters can be set in more than 4,096 ways")
            .with_help("the proofs cover each; narrow their ranges, or keep a setting that decides little in the program and ask a guard"));
    }
    let mut all = vec![Vec::new()];
    for (least, greatest) in variables.iter().map(choices) {
        all = all
            .iter()
            .flat_map(|values| (least..=greatest).map(move |value| [&values[..], &[value]].concat()))
            .collect();
    }
    Ok(all)
}

/// The parameters' names and values.
pub(super) fn spelled(variables: &[Variable], values: &[i64]) -> Vec<(String, String)> {
    let params = variables.iter().zip(values).filter(|(variable, _)| variable.is_param());
    params.map(|(param, &value)| (param.name.clone(), param.spell(value))).collect()
}
