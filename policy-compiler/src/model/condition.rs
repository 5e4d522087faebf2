//! Conditions and values with their names looked up, and what they come to.

use std::sync::Arc;

use super::answers::{Answer, answer, both_ways};
use super::position;
use crate::settings::{Budget, Budgeted};
use crate::syntax::term::Comparison;

/// A variable or a parameter of a statechart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its least and greatest value, or `None` for a boolean, which is 0 or 1.
    pub range: Option<(i64, i64)>,
    /// If it is one of a list of words, those, sorted. Its value is an index into them.
    pub words: Vec<String>,
    /// Its value before the start. A parameter has none, for the program gives that.
    pub initial: Option<i64>,
}

impl Variable {
    /// Its least and greatest value.
    #[must_use]
    pub fn bounds(&self) -> (i64, i64) {
        self.range.unwrap_or((0, 1))
    }

    pub(crate) fn admits(&self, value: i64) -> bool {
        let (least, greatest) = self.bounds();
        least <= value && value <= greatest
    }

    /// How far a value is above the least.
    #[must_use]
    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "a range has at most 2^32 values")]
    pub fn offset_of(&self, value: i64) -> usize {
        (value - self.bounds().0) as usize
    }

    #[expect(clippy::cast_possible_wrap, reason = "a range has at most 2^32 values")]
    pub(crate) fn value_at(&self, offset: usize) -> i64 {
        self.bounds().0 + offset as i64
    }

    /// One of its values, as the language spells it.
    #[must_use]
    pub fn spell(&self, value: i64) -> String {
        match self.range {
            None => (value != 0).to_string(),
            Some(_) if self.words.is_empty() => value.to_string(),
            Some(_) => self.words[self.offset_of(value)].clone(),
        }
    }

    /// The value that the language spells so, if it is one of its own.
    #[must_use]
    pub fn read(&self, spelling: &str) -> Option<i64> {
        match self.range {
            None => spelling.parse::<bool>().ok().map(i64::from),
            Some(_) if self.words.is_empty() => spelling.parse().ok().filter(|&value| self.admits(value)),
            Some(_) => position(&self.words, spelling).map(|offset| self.value_at(offset)),
        }
    }

    /// Whether it is a parameter.
    #[must_use]
    pub fn is_param(&self) -> bool {
        self.initial.is_none()
    }

    /// Its values, as its line gives them: `bool`, `0..=3` or `[fast, slow]`.
    #[must_use]
    pub fn domain(&self) -> String {
        match self.range {
            None => "bool".to_owned(),
            Some((least, greatest)) if self.words.is_empty() => format!("{least}..={greatest}"),
            Some(_) => format!("[{}]", self.words.join(", ")),
        }
    }

    /// The line that declares it. Lock files hold this text, so it never changes.
    #[must_use]
    pub fn line(&self) -> String {
        match self.initial {
            Some(initial) => format!("var {}: {} = {}", self.name, self.domain(), self.spell(initial)),
            None => format!("param {}: {}", self.name, self.domain()),
        }
    }
}

/// A number. No part of one overflows, for one whose [`Value::magnitude`] does is refused.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A literal.
    Number(i64),
    /// The variable of this index.
    Variable(usize),
    /// A word of the variable of this index, and that word's own index.
    Word(usize, i64),
    /// Two factors.
    Product(Box<[Value; 2]>),
    /// Terms, each with whether it is subtracted.
    Sum(Vec<(bool, Value)>),
    /// The lesser.
    Min(Box<[Value; 2]>),
    /// The greater.
    Max(Box<[Value; 2]>),
    /// What is left by a positive divisor. It is never negative.
    Remainder(Box<Value>, i64),
}

impl Value {
    pub(crate) fn given(&self, values: &[i64]) -> i64 {
        match self {
            Self::Number(number) | Self::Word(_, number) => *number,
            Self::Product(pair) => pair[0].given(values) * pair[1].given(values),
            Self::Variable(variable) => values[*variable],
            Self::Sum(terms) => {
                terms.iter().map(|(minus, term)| if *minus { -1 } else { 1 } * term.given(values)).sum()
            }
            Self::Min(pair) => pair[0].given(values).min(pair[1].given(values)),
            Self::Max(pair) => pair[0].given(values).max(pair[1].given(values)),
            Self::Remainder(value, divisor) => value.given(values).rem_euclid(*divisor),
        }
    }

    /// A bound on how far any part of it is from 0, or `i64::MAX` if that may not fit.
    #[must_use]
    pub fn magnitude(&self, variables: &[Variable]) -> i64 {
        let mut greatest = 0;
        self.bound(variables, &mut greatest);
        greatest
    }

    /// A bound on how far its result is from 0. It raises `greatest` to that of each part.
    fn bound(&self, variables: &[Variable], greatest: &mut i64) -> i64 {
        let mut of = |part: &Self| part.bound(variables, greatest);
        let bound = match self {
            Self::Number(number) | Self::Word(_, number) => number.abs(),
            Self::Variable(variable) => {
                let (least, most) = variables[*variable].bounds();
                least.abs().max(most.abs())
            }
            Self::Sum(terms) => terms.iter().fold(0, |sum: i64, (_, term)| sum.saturating_add(of(term))),
            Self::Product(pair) => of(&pair[0]).saturating_mul(of(&pair[1])),
            Self::Min(pair) | Self::Max(pair) => of(&pair[0]).max(of(&pair[1])),
            Self::Remainder(value, divisor) => {
                of(value);
                *divisor
            }
        };
        *greatest = bound.max(*greatest);
        bound
    }

    fn has_only_params(&self, variables: &[Variable]) -> bool {
        match self {
            Self::Number(_) | Self::Word(..) => true,
            Self::Variable(variable) => variables[*variable].is_param(),
            Self::Sum(terms) => terms.iter().all(|(_, term)| term.has_only_params(variables)),
            Self::Product(pair) | Self::Min(pair) | Self::Max(pair) => {
                pair.iter().all(|it| it.has_only_params(variables))
            }
            Self::Remainder(value, _) => value.has_only_params(variables),
        }
    }

    /// How many parts it has.
    pub(crate) fn size(&self) -> usize {
        1 + match self {
            Self::Number(_) | Self::Word(..) | Self::Variable(_) => 0,
            Self::Sum(terms) => terms.iter().map(|(_, term)| term.size()).sum(),
            Self::Product(pair) | Self::Min(pair) | Self::Max(pair) => pair[0].size() + pair[1].size(),
            Self::Remainder(value, _) => value.size(),
        }
    }
}

/// A question about the variables alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    /// Whether the boolean of this index is set.
    Flag(usize),
    /// How two numbers compare.
    Compare(Value, Comparison, Value),
}

impl Test {
    pub(crate) fn given(&self, values: &[i64]) -> bool {
        match self {
            Self::Flag(variable) => values[*variable] != 0,
            Self::Compare(left, comparison, right) => comparison.holds(left.given(values), right.given(values)),
        }
    }

    pub(crate) fn size(&self) -> usize {
        if let Self::Compare(left, _, right) = self { left.size() + right.size() } else { 1 }
    }
}

/// What `in(..)` names: a state of a rule, or else of the policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StateRef {
    pub(crate) rule: Option<usize>,
    pub(crate) state: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Always(bool),
    In(StateRef),
    Guard(usize),
    Test(Arc<Test>),
    Not(Box<Condition>),
    Same(Box<[Condition; 2]>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// What a condition is judged by.
pub(crate) trait Valuation {
    fn is_in(&self, state_ref: StateRef) -> bool;
    fn passes(&mut self, test: &Arc<Test>) -> bool;
}

impl Condition {
    /// `Err` is the first guard without an answer, if the states, variables and other answers do not decide.
    pub(crate) fn evaluate(&self, valuation: &mut dyn Valuation, answers: &[Answer]) -> Result<bool, usize> {
        match self {
            Self::Always(holds) => Ok(*holds),
            Self::In(state_ref) => Ok(valuation.is_in(*state_ref)),
            Self::Guard(guard) => super::answers::answer_to(*guard, answers).ok_or(*guard),
            Self::Test(test) => Ok(valuation.passes(test)),
            Self::Not(inner) => Ok(!inner.evaluate(valuation, answers)?),
            Self::Same(pair) => Ok(pair[0].evaluate(valuation, answers)? == pair[1].evaluate(valuation, answers)?),
            Self::All(parts) | Self::Any(parts) => {
                let decisive = matches!(self, Self::Any(_));
                let mut verdict = Ok(!decisive);
                for part in parts {
                    match part.evaluate(valuation, answers) {
                        Ok(holds) if holds == decisive => return Ok(decisive),
                        Ok(_) => {}
                        open => verdict = verdict.and(open),
                    }
                }
                verdict
            }
        }
    }

    /// The first way to go on from `given` for which this comes to `wanted`.
    pub(crate) fn witness(
        &self,
        wanted: bool,
        valuation: &mut dyn Valuation,
        given: &[Answer],
        budget: &mut Budget,
    ) -> Budgeted<Option<Vec<Answer>>> {
        let size = self.size();
        let mut pending = vec![given.to_vec()];
        while let Some(answers) = pending.pop() {
            budget.spend(Budget::LOOKUP + size * (6 + answers.len()))?;
            match self.evaluate(valuation, &answers) {
                Ok(holds) if holds == wanted => return Ok(Some(answers)),
                Ok(_) => {}
                Err(guard) => pending.extend(both_ways(&answers, answer(guard, true))),
            }
        }
        Ok(None)
    }

    pub(crate) fn parts(&self) -> &[Self] {
        match self {
            Self::Not(inner) => std::slice::from_ref(inner),
            Self::Same(pair) => &pair[..],
            Self::All(parts) | Self::Any(parts) => parts,
            _ => &[],
        }
    }

    pub(crate) fn size(&self) -> usize {
        if let Self::Test(test) = self { test.size() } else { 1 + self.parts().iter().map(Self::size).sum::<usize>() }
    }

    /// Whether it names no state, and no variable but parameters.
    pub(crate) fn has_only_params(&self, variables: &[Variable]) -> bool {
        match self {
            Self::In(_) => false,
            Self::Test(test) => match &**test {
                Test::Flag(variable) => variables[*variable].is_param(),
                Test::Compare(left, _, right) => left.has_only_params(variables) && right.has_only_params(variables),
            },
            _ => self.parts().iter().all(|part| part.has_only_params(variables)),
        }
    }

    pub(crate) fn has_guard(&self) -> bool {
        matches!(self, Self::Guard(_)) || self.parts().iter().any(Self::has_guard)
    }
}

/// For a condition that names no state and no variable.
pub(crate) struct Constants;

impl Valuation for Constants {
    fn is_in(&self, _: StateRef) -> bool {
        false
    }

    fn passes(&mut self, test: &Arc<Test>) -> bool {
        test.given(&[])
    }
}
