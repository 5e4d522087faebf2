//! Two versions of a gate. Rules are matched by name, and no runs are searched.

pub(crate) mod changes;
pub(crate) mod migration;
mod shape;
