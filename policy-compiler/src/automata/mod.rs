//! The textbook constructions: Thompson's, subsets, minimization and products.

mod alphabet;
pub(crate) mod minimize;
pub(crate) mod product;
pub(crate) mod subset;
pub(crate) mod thompson;
