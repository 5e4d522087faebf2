//! The values of parameters in a replay: a key's first row says, or else `--param`.

use policy_compiler::Chart;
use policy_compiler::folded::Variable;
use policy_compiler::text::{printable, quoted};
use policy_log::Row;

use crate::exit::{Failure, Result};
use crate::terminal::suggest;

pub struct Params<'a> {
    declared: Vec<&'a Variable>,
    /// What `--param` gives for each of `declared`.
    flags: Vec<Option<i64>>,
}

/// Reads the value of `--param`.
pub fn setting(text: &str) -> std::result::Result<(String, String), &'static str> {
    let setting = text.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()));
    setting.ok_or("write the parameter's name, `=`, and its value, such as listen_only=true")
}

pub fn declared<'a>(charts: &[&'a Chart]) -> impl Iterator<Item = &'a Variable> {
    charts.iter().flat_map(|chart| chart.variables()).filter(|variable| variable.is_param())
}

impl<'a> Params<'a> {
    pub(super) fn new(charts: &[&'a Chart], given: &[(String, String)]) -> Result<Self> {
        let declared: Vec<&Variable> = declared(charts).collect();
        let flags = read(&declared, given).map_err(|failure| failure.at("`--param`"))?;
        Ok(Self { declared, flags })
    }

    /// The value of each parameter, in the order of the variables, for a key whose first row this is.
    pub fn values(&self, row: &Row<'_>) -> Result<Vec<i64>> {
        let own = read(&self.declared, row.extras.map_or(&[], |extras| &extras.params))?;
        let value = |(at, param): (usize, &&Variable)| own[at].or(self.flags[at]).ok_or_else(|| missing(param));
        self.declared.iter().enumerate().map(value).collect()
    }
}

/// What `given` has for each of `declared`.
fn read(declared: &[&Variable], given: &[(String, String)]) -> Result<Vec<Option<i64>>> {
    let mut values = vec![None; declared.len()];
    for (name, spelling) in given {
        let Some(at) = declared.iter().position(|param| param.name == *name) else {
            let names = declared.iter().map(|param| param.name.as_str());
            let help = if declared.is_empty() { "leave it out".to_owned() } else { suggest(name, names) };
            return Err(Failure::new(format!("the policy has no parameter {}", quoted(name)), help));
        };
        let value = declared[at].read(spelling).ok_or_else(|| {
            let problem = format!("{} is no value of the parameter {}", quoted(spelling), quoted(name));
            Failure::new(problem, format!("give {}", choices(declared[at])))
        })?;
        if values[at].replace(value).is_some_and(|earlier| earlier != value) {
            return Err(Failure::new(format!("the parameter {} has two values", quoted(name)), "keep one"));
        }
    }
    Ok(values)
}

fn missing(param: &Variable) -> Failure {
    Failure::new(
        format!("the start needs the parameter {}, and nothing gives it", quoted(&param.name)),
        format!(
            "pass `--param {}=VALUE` with {}, or give it in the object `params` of a key's first row of JSON",
            printable(&param.name),
            choices(param)
        ),
    )
}

fn choices(param: &Variable) -> String {
    if param.range.is_none() { "true or false".to_owned() } else { format!("one of {}", printable(&param.domain())) }
}
