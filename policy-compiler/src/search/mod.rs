//! Breadth-first search on plain numbers.

pub(crate) mod bits;
pub(crate) mod explorer;
pub(crate) mod interner;
