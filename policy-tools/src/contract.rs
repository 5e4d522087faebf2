//! Interprets checked contracts. Generated code gives the same outcomes without an interpreter.
//!
//! ```
//! use policy_compiler::Source;
//! use policy_compiler::contract::{Value, compile};
//! use policy_tools::contract::evaluate;
//!
//! let contracts = compile(&Source::new(
//!     "CONTRACT Lift {
//!        CONTEXT { ENTITIES Cabin { load: int } }
//!        TRIGGER { depart }
//!        PROHIBITION { FORBID depart WHEN Cabin.load > 630 }
//!      }",
//! ))?;
//! assert!(evaluate(&contracts, "depart", &[Value::Int(630)])?.permitted());
//! assert!(!evaluate(&contracts, "depart", &[Value::Int(631)])?.permitted());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::cmp::Ordering;

use policy_compiler::contract::{
    Clause, ClauseKind, Comparison, Condition, Contract, Contracts, Log, LogOn, Mode, Operand, Type, Value,
};
use policy_compiler::text::{nearest, quoted};

/// What the contracts say about one action.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome<'a> {
    /// Every violated clause, of any mode, in source order.
    pub violations: Vec<(&'a Contract, &'a Clause)>,
    /// The messages to log, in source order.
    pub logs: Vec<(&'a Contract, &'a Log)>,
}

impl Outcome<'_> {
    /// Whether no enforced contract is violated.
    #[must_use]
    pub fn permitted(&self) -> bool {
        self.violations.iter().all(|(contract, _)| contract.mode != Mode::Enforced)
    }
}

/// Why there is no outcome. None of these permits the action.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EvaluateError {
    /// No `TRIGGER` lists the action.
    #[error("no TRIGGER lists the action {}{}", quoted(.action), did_you_mean(.suggestion.as_deref()))]
    UnknownAction {
        /// The action asked about.
        action: String,
        /// A listed action that it is close to.
        suggestion: Option<String>,
    },
    /// There are fewer facts than fields.
    #[error("the fact {} is missing", quoted(.field))]
    MissingFact {
        /// The first field without a fact, as a condition spells it.
        field: String,
    },
    /// There are more facts than fields.
    #[error("too many facts: expected {expected}, found {found}")]
    ExtraFacts {
        /// How many fields there are.
        expected: usize,
        /// How many facts were given.
        found: usize,
    },
    /// A fact does not have its field's type. An `int` does not pass for a `float`.
    #[error("the fact {} must have the type {}, not {}", quoted(.field), .expected.name(), .found.name())]
    IllTypedFact {
        /// The field, as a condition spells it.
        field: String,
        /// The field's type.
        expected: Type,
        /// The fact's type.
        found: Type,
    },
}

fn did_you_mean(name: Option<&str>) -> String {
    name.map(|name| format!("; did you mean {}?", quoted(name))).unwrap_or_default()
}

/// Asks every contract about `action`. `facts` holds one value for each of [`Contracts::fields`], in order.
///
/// # Errors
/// If no `TRIGGER` lists the action, or the facts do not match the fields, used or not.
pub fn evaluate<'a>(contracts: &'a Contracts, action: &str, facts: &[Value]) -> Result<Outcome<'a>, EvaluateError> {
    if !contracts.triggers.iter().any(|listed| listed == action) {
        let suggestion = nearest(action, contracts.triggers.iter().map(String::as_str)).map(str::to_owned);
        return Err(EvaluateError::UnknownAction { action: action.to_owned(), suggestion });
    }
    check_facts(contracts, facts)?;
    let mut outcome = Outcome { violations: Vec::new(), logs: Vec::new() };
    for contract in &contracts.contracts {
        ask(contract, action, facts, &mut outcome);
    }
    Ok(outcome)
}

fn check_facts(contracts: &Contracts, facts: &[Value]) -> Result<(), EvaluateError> {
    if let Some(field) = contracts.fields.get(facts.len()) {
        return Err(EvaluateError::MissingFact { field: field.to_string() });
    }
    if facts.len() > contracts.fields.len() {
        return Err(EvaluateError::ExtraFacts { expected: contracts.fields.len(), found: facts.len() });
    }
    match contracts.fields.iter().zip(facts).find(|(field, fact)| field.kind != fact.kind()) {
        Some((field, fact)) => {
            Err(EvaluateError::IllTypedFact { field: field.to_string(), expected: field.kind, found: fact.kind() })
        }
        None => Ok(()),
    }
}

/// Adds what one contract says to `outcome`.
fn ask<'a>(contract: &'a Contract, action: &str, facts: &[Value], outcome: &mut Outcome<'a>) {
    let Some(trigger) = contract.triggers.iter().find(|trigger| trigger.action == action) else { return };
    // A NaN in a condition refuses: no comparison with it can be trusted either way.
    let has_nan = trigger.when.as_ref().is_some_and(|when| mentions_nan(when, facts));
    let applies = has_nan || trigger.when.as_ref().is_none_or(|when| holds(when, facts));
    let mut violated = false;
    for clause in &contract.clauses {
        if clause.action == action && (has_nan || is_violated(clause, applies, facts)) {
            violated = true;
            outcome.violations.push((contract, clause));
        }
    }
    for log in &contract.logs {
        let listed = match &log.on {
            LogOn::Action(on) => applies && on == action,
            LogOn::Violation => violated,
        };
        if listed {
            outcome.logs.push((contract, log));
        }
    }
}

fn is_violated(clause: &Clause, applies: bool, facts: &[Value]) -> bool {
    if clause.when.as_ref().is_some_and(|when| mentions_nan(when, facts)) {
        return true;
    }
    applies && clause.when.as_ref().is_none_or(|when| holds(when, facts)) == (clause.kind == ClauseKind::Forbid)
}

fn is_nan(value: &Value) -> bool {
    matches!(value, Value::Float(float) if float.is_nan())
}

fn mentions_nan(condition: &Condition, facts: &[Value]) -> bool {
    match condition {
        Condition::All(parts) | Condition::Any(parts) => parts.iter().any(|part| mentions_nan(part, facts)),
        Condition::Compare(left, _, right) => is_nan(value(left, facts)) || is_nan(value(right, facts)),
    }
}

fn holds(condition: &Condition, facts: &[Value]) -> bool {
    match condition {
        Condition::All(parts) => parts.iter().all(|part| holds(part, facts)),
        Condition::Any(parts) => parts.iter().any(|part| holds(part, facts)),
        Condition::Compare(left, comparison, right) => {
            order(value(left, facts), value(right, facts)).is_some_and(|order| match comparison {
                Comparison::Eq => order.is_eq(),
                Comparison::Ne => order.is_ne(),
                Comparison::Lt => order.is_lt(),
                Comparison::Le => order.is_le(),
                Comparison::Gt => order.is_gt(),
                Comparison::Ge => order.is_ge(),
            })
        }
    }
}

fn value<'a>(operand: &'a Operand, facts: &'a [Value]) -> &'a Value {
    match operand {
        Operand::Field(index) => &facts[*index],
        Operand::Value(value) => value,
    }
}

/// `None` for a NaN or for types that do not compare, both of which are ruled out before this is asked.
fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
        (Value::Float(left), Value::Float(right)) => left.partial_cmp(right),
        (Value::Int(int), Value::Float(float)) => order_exactly(*int, *float),
        (Value::Float(float), Value::Int(int)) => order_exactly(*int, *float).map(Ordering::reverse),
        (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(right)),
        (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
        _ => None,
    }
}

/// Whole parts first, then the fraction: converting the int to a float would round it above 2^53.
fn order_exactly(int: i64, float: f64) -> Option<Ordering> {
    #[expect(clippy::cast_possible_truncation, reason = "drops only the fraction, or saturates beyond every i64")]
    let whole = float as i128;
    Some(i128::from(int).cmp(&whole).then(float.trunc().partial_cmp(&float)?))
}
