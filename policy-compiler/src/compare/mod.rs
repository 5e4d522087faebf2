//! Two versions of a policy: how they differ, and where saved states go.

pub(crate) mod diff;
pub(crate) mod doubt;
pub(crate) mod gate;
pub(crate) mod inference;
pub(crate) mod migration;
mod pairs;
mod past;
pub(crate) mod restarts;
mod starts;
pub(crate) mod surprises;
pub(crate) mod system;
pub(crate) mod targets;
pub(crate) mod translation;
pub(crate) mod whole;
