//! Reads a macro's arguments and the files that they name, and points diagnostics back at them.

pub(crate) mod files;
pub(crate) mod handlers;
mod invocation;
mod migrate;
pub(crate) mod report;
mod strings;
mod tokens;
pub(crate) mod types;
mod words;

pub(crate) use self::invocation::{Invocation, Macro, Text};
pub(crate) use self::words::{last_name, unknown};
