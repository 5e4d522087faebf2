//! Gives the cells of a row the types of its event's arguments.

use std::num::IntErrorKind;

use policy_compiler::EventId;
use policy_compiler::gate::{Argument, ArgumentType, Call, Gate, Value};
use policy_compiler::text::{printable, quoted};
use policy_log::{Cell, Extras};
use serde::Serialize;

use crate::terminal::{counted, listed};

pub struct Arguments<'a> {
    gate: &'a Gate,
    /// For each event, where each of its arguments is among the [`names`].
    columns: Vec<Vec<usize>>,
}

/// Why a row makes no call.
#[derive(Clone, Serialize)]
pub struct BadArgument<'a> {
    name: &'a str,
    problem: Problem,
    /// It is safe on a terminal.
    pub message: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Problem {
    Missing,
    Repeated,
    IllTyped,
    OutOfRange,
    Oversized,
}

/// Those of all events, sorted and each once.
pub fn names(gate: &Gate) -> Vec<String> {
    let mut names: Vec<String> = gate.arguments.iter().flatten().map(|argument| argument.name.clone()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

impl<'a> Arguments<'a> {
    pub fn new(gate: &'a Gate) -> Self {
        let names = names(gate);
        let column = |argument: &Argument| names.partition_point(|name| *name < argument.name);
        Self { gate, columns: gate.arguments.iter().map(|own| own.iter().map(column).collect()).collect() }
    }

    pub fn read(&self, event: EventId, extras: Option<&Extras>) -> Result<Call, BadArgument<'a>> {
        let read = |(argument, &column): (&'a Argument, &usize)| {
            only_cell(extras, column).and_then(|cell| value(argument, cell)).map_err(|(problem, what)| BadArgument {
                name: &argument.name,
                problem,
                message: format!("the argument {} {what}", quoted(&argument.name)),
            })
        };
        let values = self.gate.arguments[event.index()].iter().zip(&self.columns[event.index()]).map(read);
        Ok(Call { event, values: values.collect::<Result<_, _>>()? })
    }
}

/// An error ends a sentence that begins with the argument.
fn only_cell(extras: Option<&Extras>, column: usize) -> Result<&Cell, (Problem, String)> {
    let mut cells = extras.iter().flat_map(|extras| &extras.arguments).filter(|(own, _)| *own == column);
    match (cells.next(), cells.next(), extras.and_then(|extras| extras.unreadable_arguments.as_deref())) {
        (Some((_, cell)), None, _) => Ok(cell),
        (Some(_), Some(_), _) => Err((Problem::Repeated, "is given twice".to_owned())),
        (None, _, None) => Err((Problem::Missing, "is missing".to_owned())),
        (None, _, Some(cause)) => Err((Problem::Missing, format!("is missing, for {}", printable(cause)))),
    }
}

/// An error ends a sentence that begins with the argument.
fn value(argument: &Argument, cell: &Cell) -> Result<Value, (Problem, String)> {
    let is_not = |problem, what: &str| (problem, format!("is {}, which is {what}", quoted(cell.spelling())));
    let text = || cell.to_text().ok_or_else(|| is_not(Problem::IllTyped, "no string"));
    match &argument.kind {
        ArgumentType::Bool => {
            cell.to_bool().map(|it| Value::Number(it.into())).ok_or_else(|| is_not(Problem::IllTyped, "no boolean"))
        }
        kind @ (ArgumentType::Int | ArgumentType::Range(..)) => {
            let outside = || is_not(Problem::OutOfRange, &format!("outside `{kind}`"));
            match cell.to_integer().map(Value::Number) {
                Ok(number) if argument.admits(&number) => Ok(number),
                Ok(_) => Err(outside()),
                Err(error) if matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) => {
                    Err(outside())
                }
                Err(_) => Err(is_not(Problem::IllTyped, "no integer")),
            }
        }
        ArgumentType::Words(words) => {
            let text = text()?;
            (0..).zip(words).find(|(_, word)| **word == text).map(|(at, _)| Value::Number(at)).ok_or_else(|| {
                is_not(Problem::OutOfRange, &format!("none of {}", listed(words.iter().map(|word| quoted(word)))))
            })
        }
        ArgumentType::Text(most) => match text()? {
            text if text.len() <= *most => Ok(Value::Text(text)),
            text => {
                Err((Problem::Oversized, format!("has {}, and may have {most}", counted(text.len() as u64, "byte"))))
            }
        },
    }
}
