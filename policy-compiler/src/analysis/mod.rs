//! Questions about charts. Nothing here looks at syntax, except for places in messages.

pub(crate) mod assertion;
pub(crate) mod diff;
pub(crate) mod inference;
pub(crate) mod migration;
pub(crate) mod monitor;
mod pairs;
pub(crate) mod progress;
pub(crate) mod reach;
