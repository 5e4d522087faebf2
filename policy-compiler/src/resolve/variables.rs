//! Works out the values of a variable or a parameter, and the one that a variable begins with.

use super::scope::Scope;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::condition::{Constants, Variable};
use crate::syntax::statechart::{Domain, VariableText};
use crate::syntax::term::{Form, Term};

pub(super) fn variable(text: &VariableText) -> Result<Variable, Diagnostic> {
    let mut words: Vec<String> = text.words().iter().map(|word| word.text.clone()).collect();
    words.sort();
    let range = match text.domain {
        Domain::Bool => None,
        Domain::Range(least, greatest) => Some((least, greatest)),
        Domain::Words(_) => Some((0, i64::try_from(words.len() - 1).unwrap_or(0))),
    };
    let variable = Variable { name: text.name.text.clone(), range, words, initial: None };
    let initial = text.initial.as_ref().map(|term| first_value(&variable, &text.domain, term)).transpose()?;
    Ok(Variable { initial, ..variable })
}

fn first_value(variable: &Variable, domain: &Domain, term: &Term) -> Result<i64, Diagnostic> {
    let name = quoted(&variable.name);
    let error =
        |kind: Kind, message: String, help: &str| Diagnostic::new(kind, message).at(term.span.clone()).with_help(help);
    let not_constant = || {
        let wanted = match domain {
            Domain::Bool => "`true` or `false`",
            Domain::Range(..) => "a number",
            Domain::Words(_) => "one of its words",
        };
        let message = format!("the first value of {name} must be {wanted}");
        error(Kind::Name, message, "write a literal; the start can `set` it from others")
    };
    let scope = Scope { guards: &[], variables: &[], state_ref: &|_| Err(not_constant()) };
    let value = match (domain, &term.form) {
        (Domain::Bool, _) => {
            scope.condition(term).ok().map(|it| i64::from(it.evaluate(&mut Constants, &[]) == Ok(true)))
        }
        (Domain::Range(..), _) => term.folded(),
        (Domain::Words(_), Form::Variable(word)) => variable.read(&word.text),
        (Domain::Words(_), _) => None,
    };
    let value = value.ok_or_else(not_constant)?;
    if variable.admits(value) {
        return Ok(value);
    }
    let message = format!("{name} starts at {value}, outside its range {}", variable.domain());
    Err(error(Kind::OutOfRange, message, "correct the value or the range"))
}
