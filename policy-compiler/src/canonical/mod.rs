//! The canonical YAML of PRML section 3, in which a value has exactly one spelling.
//!
//! Lock files need only the spelling of strings, so that is all that a macro user builds. What
//! needs a parser or Unicode tables, the NFC rule included, is in `prml`.

#[cfg(feature = "prml")]
pub(crate) mod emit;
pub(crate) mod implicit;
#[cfg(feature = "prml")]
mod line;
#[cfg(feature = "prml")]
pub(crate) mod number;
#[cfg(feature = "prml")]
mod recognize;
#[cfg(feature = "prml")]
pub(crate) mod refusal;
mod string;
#[cfg(feature = "prml")]
mod value;

#[cfg(feature = "prml")]
pub(crate) use recognize::recognize;
pub(crate) use string::render_string;
#[cfg(feature = "prml")]
pub(crate) use value::{MAX_DEPTH, MAX_MAPPINGS, Map, Value};
