//! The textbook constructions, on numbers. Nothing here knows any syntax.

mod letters;
pub(crate) mod minimize;
pub(crate) mod nfa;
pub(crate) mod part;
pub(crate) mod product;
pub(crate) mod subset;
