//! `--contract` in `run` and `audit`: asks about the actions of a step, with the facts of its row.

use std::path::Path;

use policy_compiler::contract::{self, Contracts, Field, Mode, Type, Value};
use policy_compiler::text::{printable, quoted};
use policy_compiler::{ActionId, Alphabet};
use policy_log::{Cell, Row};
use policy_tools::contract::evaluate;
use serde::Serialize;

use crate::exit::{Failure, Result};
use crate::input;

/// What the contracts say about one step. The keys are those of `policy eval`.
#[derive(Default, Serialize)]
pub struct Ruling<'a> {
    pub violations: Vec<Violation<'a>>,
    pub logs: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct Violation<'a> {
    pub contract: &'a str,
    pub clause: &'a str,
    source: Option<&'a str>,
    mode: &'static str,
    #[serde(skip)]
    pub blocks: bool,
}

/// Reads the contracts for a policy with these names, whose start proposes `start_actions`.
pub fn load(path: &Path, alphabet: &Alphabet, start_actions: &[ActionId]) -> Result<Contracts> {
    let source = input::contracts(path)?;
    let contracts = contract::compile(&source).map_err(|error| Failure::rejected(&source, [&error]))?;
    let actions: Vec<String> = alphabet.actions().map(|action| alphabet.action_name(action).to_owned()).collect();
    contracts.check_actions(&actions).map_err(|error| Failure::rejected(&source, [&error]))?;
    if let Some(action) = start_actions.iter().map(|it| &actions[it.index()]).find(|it| contracts.triggers.contains(it))
    {
        let problem = format!("the start proposes {}, and has no row to give the contract its facts", quoted(action));
        return Err(Failure::new(
            problem,
            "replay with a contract that does not list it, and ask `policy eval` about it",
        ));
    }
    Ok(contracts)
}

pub fn refuse_for_a_gate(path: Option<&Path>) -> Result<()> {
    let help = "leave out `--contract`, and compare the arguments in a `where`";
    path.map_or(Ok(()), |_| Err(Failure::new("a contract is about actions, and a gate has none", help)))
}

/// The columns that hold the facts.
pub fn columns(contracts: Option<&Contracts>) -> Vec<String> {
    contracts.iter().flat_map(|contracts| &contracts.fields).map(Field::to_string).collect()
}

/// A row needs facts only if a contract lists one of its `actions`.
pub fn ask<'a>(contracts: &'a Contracts, actions: &[&str], row: &Row<'_>) -> Result<Ruling<'a>> {
    let mut ruling = Ruling::default();
    for action in actions.iter().filter(|&action| contracts.triggers.iter().any(|listed| listed == action)) {
        let outcome = evaluate(contracts, action, &facts(contracts, action, row)?);
        let outcome = outcome.expect("the action is listed, and each fact has its type");
        ruling.logs.extend(outcome.logs.iter().map(|(_, log)| log.message.as_str()));
        ruling.violations.extend(outcome.violations.iter().map(|(contract, clause)| Violation {
            contract: &contract.name,
            clause: &clause.text,
            source: clause.source.as_deref(),
            mode: contract.mode.name(),
            blocks: contract.mode == Mode::Enforced,
        }));
    }
    Ok(ruling)
}

fn facts(contracts: &Contracts, action: &str, row: &Row<'_>) -> Result<Vec<Value>> {
    let fact = |(column, field): (usize, &Field)| {
        let name = || quoted(&field.to_string());
        let Some((_, cell)) = row.extras.iter().flat_map(|extras| &extras.facts).find(|(own, _)| *own == column) else {
            let event = quoted(&String::from_utf8_lossy(row.event));
            let (lack, help) = if row.is_implied() {
                ("it has no row to give", "give each timer and offer a row, and pass `--recorded-timers`")
            } else {
                ("the row lacks", "give every declared fact, in a column of its name or as an object of JSON")
            };
            return Err(Failure::new(
                format!("{event} proposes {}, and {lack} the fact {}", quoted(action), name()),
                help,
            ));
        };
        value(field.kind, cell).ok_or_else(|| {
            let problem = format!(
                "the fact {} must have the type {}, but is {}",
                name(),
                field.kind.name(),
                quoted(cell.spelling())
            );
            Failure::new(problem, "correct it; in JSON only a string has quotes")
        })
    };
    contracts.fields.iter().enumerate().map(fact).collect()
}

fn value(kind: Type, cell: &Cell) -> Option<Value> {
    match kind {
        Type::Int => cell.to_integer().ok().map(Value::Int),
        Type::Float => cell.spelling().parse().ok().filter(|float: &f64| float.is_finite()).map(Value::Float),
        Type::Bool => cell.to_bool().map(Value::Bool),
        Type::String => cell.to_text().map(|text| Value::String(text.into())),
    }
}

impl Ruling<'_> {
    pub fn blocks(&self) -> bool {
        self.violations.iter().any(|violation| violation.blocks)
    }

    /// What follows a decision's words.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let violation = |Violation { contract, clause, source, mode, .. }: &Violation<'_>| {
            let tag = source.map(|tag| format!(" [SOURCE:{tag}]")).unwrap_or_default();
            format!("violates {contract} ({mode}): {clause}{tag}")
        };
        let logs = self.logs.iter().map(|log| format!("log: {log}"));
        self.violations.iter().map(violation).chain(logs).map(|remark| printable(&remark))
    }
}
