//! Compiles policy text to a state chart.

#![forbid(unsafe_code)]

mod canonical;
pub mod contract;
mod diagnostic;
mod lint;
#[cfg(feature = "prml")]
pub mod prml;
mod render;
mod source;
pub mod text;

pub use diagnostic::{Diagnostic, Kind, Place, Severity};
pub use lint::Lint;
pub use source::{Position, Source};
