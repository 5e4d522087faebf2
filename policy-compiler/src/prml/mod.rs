//! How PRML spells strings, which lock files need. The rest of PRML is in `policy-tools`.

pub mod implicit;
mod string;

pub use self::string::{is_plain, render_string};
