//! Looks up the names in a term, and checks its type.

use std::sync::Arc;

use super::report::unknown;
use crate::diagnostic::text::{first_names, quoted, spelled};
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::condition::{Condition, StateRef, Test, Value, Variable};
use crate::model::position;
use crate::syntax::name::Name;
use crate::syntax::term::{Form, StatePath, Term};

/// How many words a message lists.
const LISTED_WORDS: usize = 12;

pub(crate) struct Scope<'a> {
    /// Sorted.
    pub(crate) guards: &'a [String],
    /// Sorted by name.
    pub(crate) variables: &'a [Variable],
    pub(crate) state_ref: &'a dyn Fn(&StatePath) -> Result<StateRef, Diagnostic>,
}

impl Scope<'_> {
    pub(crate) fn condition(&self, term: &Term) -> Result<Condition, Diagnostic> {
        let each = |terms: &[Term]| terms.iter().map(|term| self.condition(term)).collect::<Result<Vec<_>, _>>();
        Ok(match &term.form {
            Form::Truth(holds) => Condition::Always(*holds),
            Form::In(path) => Condition::In((self.state_ref)(path)?),
            Form::Guard(name) => Condition::Guard(
                position(self.guards, &name.text).ok_or_else(|| unknown("the policy", "guard", name, None))?,
            ),
            Form::Not(inner) => Condition::Not(Box::new(self.condition(inner)?)),
            Form::And(parts) => Condition::All(each(parts)?),
            Form::Or(parts) => Condition::Any(each(parts)?),
            Form::Compare(pair, comparison) if pair.iter().any(|side| self.is_word(side)) => {
                let list = pair.iter().find_map(|side| self.listed_variable(side));
                let Some(list) = list.filter(|_| matches!(comparison.symbol(), "==" | "!=")) else {
                    return Err(not_a_comparison_of_words(term));
                };
                let test = Test::Compare(self.word(list, &pair[0])?, *comparison, self.word(list, &pair[1])?);
                Condition::Test(Arc::new(test))
            }
            _ if self.is_word(term) => return Err(not_a_comparison_of_words(term)),
            Form::Compare(pair, comparison)
                if matches!(comparison.symbol(), "==" | "!=") && self.is_condition(&pair[0])? =>
            {
                let same = Condition::Same(Box::new([self.condition(&pair[0])?, self.condition(&pair[1])?]));
                if comparison.symbol() == "==" { same } else { Condition::Not(Box::new(same)) }
            }
            Form::Compare(pair, comparison) => {
                Condition::Test(Arc::new(Test::Compare(self.value(&pair[0])?, *comparison, self.value(&pair[1])?)))
            }
            Form::Variable(name) if self.is_condition(term)? => {
                Condition::Test(Arc::new(Test::Flag(self.variable(name)?)))
            }
            _ => {
                return Err(Diagnostic::new(Kind::Name, "this is a number, and a condition belongs here")
                    .at(term.span.clone())
                    .with_help("compare it, as in `count > 0`"));
            }
        })
    }

    /// A value that the variable of this index can be given. It is no boolean.
    pub(crate) fn value_for(&self, variable: usize, term: &Term) -> Result<Value, Diagnostic> {
        if self.variables[variable].words.is_empty() { self.value(term) } else { self.word(variable, term) }
    }

    pub(crate) fn value(&self, term: &Term) -> Result<Value, Diagnostic> {
        let value = self.part(term)?;
        if value.magnitude(self.variables) < i64::MAX {
            return Ok(value);
        }
        Err(Diagnostic::new(Kind::OutOfRange, "this product may not fit 64 bits")
            .at(term.span.clone())
            .with_help("narrow the ranges of its variables, or work it out in several `set`s"))
    }

    fn part(&self, term: &Term) -> Result<Value, Diagnostic> {
        let both = |pair: &[Term; 2]| Ok::<_, Diagnostic>(Box::new([self.part(&pair[0])?, self.part(&pair[1])?]));
        Ok(match &term.form {
            _ if self.is_word(term) => return Err(not_a_comparison_of_words(term)),
            Form::Product(pair) => both(pair).map(Value::Product)?,
            Form::Number(number) => Value::Number(*number),
            Form::Variable(name) if !self.is_condition(term)? => Value::Variable(self.variable(name)?),
            Form::Sum(terms) => Value::Sum(
                terms.iter().map(|(minus, term)| Ok((*minus, self.part(term)?))).collect::<Result<_, Diagnostic>>()?,
            ),
            Form::Min(pair) => both(pair).map(Value::Min)?,
            Form::Max(pair) => both(pair).map(Value::Max)?,
            Form::Remainder(inner, divisor) => Value::Remainder(Box::new(self.part(inner)?), *divisor),
            _ => {
                return Err(Diagnostic::new(Kind::Name, "this is true or false, and a number belongs here")
                    .at(term.span.clone())
                    .with_help("write a literal, or a variable with a range such as `0..=3`"));
            }
        })
    }

    pub(crate) fn variable(&self, name: &Name) -> Result<usize, Diagnostic> {
        let found = self.variables.binary_search_by(|variable| variable.name.cmp(&name.text));
        found.map_err(|_| unknown("the policy", "variable", name, None))
    }

    /// The variable that `term` is, if that is one of a list of words.
    fn listed_variable(&self, term: &Term) -> Option<usize> {
        let Form::Variable(name) = &term.form else { return None };
        let found = self.variables.binary_search_by(|variable| variable.name.cmp(&name.text));
        found.ok().filter(|&variable| !self.variables[variable].words.is_empty())
    }

    /// Whether `term` is such a variable, or one of its words.
    fn is_word(&self, term: &Term) -> bool {
        let Form::Variable(name) = &term.form else { return false };
        self.listed_variable(term).is_some()
            || self.variables.iter().any(|it| position(&it.words, &name.text).is_some())
    }

    /// One of the words of the variable `list`, or a variable with the same words.
    fn word(&self, list: usize, term: &Term) -> Result<Value, Diagnostic> {
        let variable = &self.variables[list];
        if let Some(other) = self.listed_variable(term).filter(|&other| self.variables[other].words == variable.words) {
            return Ok(Value::Variable(other));
        }
        let word = if let Form::Variable(name) = &term.form { variable.read(&name.text) } else { None };
        word.map(|word| Value::Word(list, word)).ok_or_else(|| {
            let words = first_names(variable.words.iter().map(|word| spelled(word)), LISTED_WORDS);
            Diagnostic::new(Kind::Name, format!("this is none of the words of {}", quoted(&variable.name)))
                .at(term.span.clone())
                .with_help(format!("write one of {words}, or a variable with the same list"))
        })
    }

    fn is_condition(&self, term: &Term) -> Result<bool, Diagnostic> {
        Ok(match &term.form {
            Form::Variable(name) => self.variables[self.variable(name)?].range.is_none(),
            Form::Number(_)
            | Form::Text(_)
            | Form::Sum(_)
            | Form::Product(_)
            | Form::Min(_)
            | Form::Max(_)
            | Form::Remainder(..) => false,
            _ => true,
        })
    }
}

fn not_a_comparison_of_words(term: &Term) -> Diagnostic {
    Diagnostic::new(Kind::Name, "a word is neither a number nor a condition")
        .at(term.span.clone())
        .with_help("compare a variable with one of its words, by `==` or `!=`: `mode == fast`")
}
