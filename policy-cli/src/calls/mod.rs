//! The calls of a gate: how a row makes one, and how the output shows it.

pub mod arguments;
mod evidence;
mod shown;

pub use self::evidence::CallEvidence;
pub use self::shown::{Keys, Seconds, ShownCall};
