//! The contract language, through the public API.

mod checks;
mod docs;
mod grammar;
mod limits;
mod meaning;
mod support;
mod tokens;
