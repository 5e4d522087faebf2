//! Contracts: conditions on data that gate actions.
//!
//! [`compile`] scans the text, parses all of it, and then checks each contract in order.
//! `policy-tools` has an interpreter for the result.

mod ast;
mod blockable;
mod check;
mod check_condition;
mod code;
mod cursor;
mod facts;
mod hint;
mod model;
mod parse;
mod parse_condition;
mod scan;
mod scope;
mod token;

pub use model::{Clause, ClauseKind, Contract, Contracts, Field, Log, Mode, Trigger, Type, Value};
#[doc(hidden)]
pub use model::{Comparison, Condition, LogOn, Operand};

use crate::diagnostic::{Diagnostic, Source};

/// Compiles the contracts in a source. White space and comments alone hold none, which is no mistake.
///
/// # Errors
/// The first mistake found. Its message begins with its code, such as `unsupported[arithmetic]`.
pub fn compile(source: &Source) -> Result<Contracts, Diagnostic> {
    let text = source.whole_text()?;
    scan::scan(text)?;
    check::check(text, &parse::parse(text)?)
}
