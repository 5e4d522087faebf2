//! What an author sets, and what bounds a compilation.

mod budget;
pub(crate) mod limits;
mod options;
pub(crate) mod warnings;

pub(crate) use self::budget::{Budget, Budgeted, OutOfBudget};
pub use self::options::Options;
