//! Conditions on one call.

use std::cmp::Ordering;

use super::Value;
use crate::syntax::term::Comparison;

/// A condition on the arguments of a call and on guards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Filter {
    /// It holds, or does not.
    Always(bool),
    /// The guard of this index says yes.
    Guard(usize),
    /// The argument of this index compares so. Only numbers are compared for their order.
    Compare(usize, Comparison, Operand),
    /// The opposite.
    Not(Box<Filter>),
    /// Each in turn, until one is false.
    All(Vec<Filter>),
    /// Each in turn, until one is true.
    Any(Vec<Filter>),
}

/// What an argument is compared with. It is of the same kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The argument of this index.
    Argument(usize),
    /// A literal, a constant or a word.
    Literal(Value),
}

impl Filter {
    /// `ask` answers the guard of an index.
    ///
    /// # Errors
    /// The index of a guard that is needed, and that `ask` has no answer to.
    pub fn holds(&self, values: &[Value], ask: &mut dyn FnMut(usize) -> Option<bool>) -> Result<bool, usize> {
        match self {
            Self::Always(holds) => Ok(*holds),
            Self::Guard(guard) => ask(*guard).ok_or(*guard),
            Self::Compare(argument, comparison, Operand::Argument(other)) => {
                Ok(compares(values[*argument].cmp(&values[*other]), *comparison))
            }
            Self::Compare(argument, comparison, Operand::Literal(value)) => {
                Ok(compares(values[*argument].cmp(value), *comparison))
            }
            Self::Not(inner) => Ok(!inner.holds(values, ask)?),
            Self::All(parts) | Self::Any(parts) => {
                let decisive = matches!(self, Self::Any(_));
                for part in parts {
                    if part.holds(values, ask)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
        }
    }

    /// The guards and comparisons in it, from left to right.
    #[must_use]
    pub fn atoms(&self) -> Vec<&Self> {
        match self {
            Self::Always(_) => Vec::new(),
            Self::Guard(_) | Self::Compare(..) => vec![self],
            Self::Not(inner) => inner.atoms(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
        }
    }

    /// All of `parts`, with no more nesting than that needs.
    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Vec::new();
        for part in parts {
            match part {
                Self::Always(true) => {}
                Self::All(inner) => all.extend(inner),
                other => all.push(other),
            }
        }
        if all.len() > 1 { Self::All(all) } else { all.pop().unwrap_or(Self::Always(true)) }
    }

    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Always(holds) => Self::Always(!holds),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

pub(super) fn compares(ordering: Ordering, comparison: Comparison) -> bool {
    comparison.holds(ordering as i64, 0)
}
