//! Canonical manifests, in the serialization of PRML section 3: one text for each value, so that
//! equal manifests have equal hashes.
//!
//! ```
//! use policy_compiler::Source;
//! use policy_tools::prml::{self, Format};
//!
//! let text = prml::emit(&Source::new(r#"{"retries": 3, "audit": "on"}"#), Format::Json)?;
//! assert_eq!(text, "audit: 'on'\nretries: 3\n");
//! prml::verify(text.as_bytes())?;
//! # Ok::<(), policy_compiler::Diagnostic>(())
//! ```

mod emit;
mod json;
mod line;
mod manifest;
mod nfc;
mod number;
mod recognize;
mod refusal;
mod tree;
mod value;
mod yaml;

pub use self::manifest::{Format, emit, verify};
use self::value::{MAX_DEPTH, MAX_MAPPINGS, Map, Value};
