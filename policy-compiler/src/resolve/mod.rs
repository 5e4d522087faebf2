//! Names to numbers.

pub(crate) mod claim;
pub(crate) mod mentions;
pub(crate) mod monitor;
pub(crate) mod risks;
pub(crate) mod scope;
pub(crate) mod statechart;
pub(crate) mod vocabulary;
