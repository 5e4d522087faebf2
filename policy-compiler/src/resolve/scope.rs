//! Looks up the names in a term, and checks its type.

use std::sync::Arc;

use super::report::unknown;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::condition::{Condition, StateRef, Test, Value, Variable};
use crate::model::position;
use crate::syntax::name::Name;
use crate::syntax::term::{Form, StatePath, Term};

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

    pub(crate) fn value(&self, term: &Term) -> Result<Value, Diagnostic> {
        let both = |pair: &[Term; 2]| Ok::<_, Diagnostic>(Box::new([self.value(&pair[0])?, self.value(&pair[1])?]));
        Ok(match &term.form {
            Form::Number(number) => Value::Number(*number),
            Form::Variable(name) if !self.is_condition(term)? => Value::Variable(self.variable(name)?),
            Form::Sum(terms) => Value::Sum(
                terms.iter().map(|(minus, term)| Ok((*minus, self.value(term)?))).collect::<Result<_, Diagnostic>>()?,
            ),
            Form::Min(pair) => both(pair).map(Value::Min)?,
            Form::Max(pair) => both(pair).map(Value::Max)?,
            Form::Remainder(inner, divisor) => Value::Remainder(Box::new(self.value(inner)?), *divisor),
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

    fn is_condition(&self, term: &Term) -> Result<bool, Diagnostic> {
        Ok(match &term.form {
            Form::Variable(name) => self.variables[self.variable(name)?].range.is_none(),
            Form::Number(_) | Form::Sum(_) | Form::Min(_) | Form::Max(_) | Form::Remainder(..) => false,
            _ => true,
        })
    }
}
