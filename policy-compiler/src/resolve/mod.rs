//! From the tree as written to a policy: fragments are written out, names are checked, and then numbered.

mod backlog;
pub(crate) mod claim;
mod fragments;
pub(crate) mod gate;
pub(crate) mod mentions;
pub(crate) mod monitor;
mod names;
pub(crate) mod policy;
pub(crate) mod read;
pub(crate) mod report;
pub(crate) mod risks;
pub(crate) mod scope;
pub(crate) mod statechart;
pub(crate) mod states;
mod variables;
pub(crate) mod vocabulary;
